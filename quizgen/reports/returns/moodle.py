"""Zips of the returned PDFs for a Moodle assignment's “Upload multiple feedback files in a zip”.

Moodle cuts a file's name at its first four underscores. It ignores the first piece, takes the second for the
participant's number and the next two for one of its plug-ins, and gives the student the rest as the file's name.
"""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from quizgen import files, seals
from quizgen.exams.entries import Entries
from quizgen.exams.exam import Exam
from quizgen.grading.results import Results
from quizgen.intake import participants
from quizgen.printing.papers import file_name
from quizgen.reports.returns.copies import carry_over, place_of

STEM = "moodle-feedback"
HEADERS = 500
"""At most this many bytes go with each file in a zip."""

Members = Mapping[str, tuple[str, Path]]
"""The student and the PDF under each name in the zips."""


def members_of(exam: Exam, entries: Entries, results: Results, folder: Path) -> Members:
    """For the students who have both a PDF in `folder` and a participant's number."""
    pdfs = {result.student.id: folder / place_of(result.student.id, "pdf") for result in results.released}
    present = {student: path for student, path in pdfs.items() if path.is_file()}
    numbers = _numbers(exam, entries.counted, results) if present else {}
    return {
        f"{file_name(student).replace('_', '-')}_{numbers[student]}_assignsubmission_file_marked.pdf": (student, path)
        for student, path in present.items()
        if student in numbers
    }


def _numbers(exam: Exam, entries: Entries, results: Results) -> dict[str, int]:
    """From the last worksheet; if there is none, from the folders that the scripts came in."""
    if worksheets := [decision for decision in entries.decisions if decision.kind == "participants"]:
        return participants.by_worksheet(exam.students or [each.student for each in results.students], worksheets[-1])
    typed: dict[str, set[int]] = {}
    for script in entries.scripts:
        typed.setdefault(exam.student_key(script.student), set()).add(script.submission)
    scanned = {page.number: page.submission for page in entries.pages}
    origins = {
        result.student: [
            entries.submissions[number].origin
            for number in typed.get(exam.student_key(result.student.id), set()) | {scanned[n] for n in result.pages}
        ]
        for result in results.students
    }
    return participants.by_folders(origins)


def write_zips(members: Members, folder: Path, megabytes: int) -> None:
    """As few as keep each within the limit."""
    batches = list(_batches(members, megabytes * files.MEGABYTE))
    for n, names in enumerate(batches, 1):
        file = io.BytesIO()
        with zipfile.ZipFile(file, "w") as archive:
            for name in names:
                student, path = members[name]
                member = zipfile.ZipInfo(name)
                member.comment = student.encode()
                archive.writestr(member, path.read_bytes())
        suffix = f"-{n}-of-{len(batches)}" if len(batches) > 1 else ""
        files.write(folder / f"{STEM}{suffix}.zip", seals.sealed(file.getvalue()))


def _batches(members: Members, limit: int) -> Iterator[list[str]]:
    names: list[str] = []
    size = 0
    for name, (_, path) in members.items():
        if names and size + path.stat().st_size + HEADERS > limit:
            yield names
            names, size = [], 0
        names.append(name)
        size += path.stat().st_size + HEADERS
    if names:
        yield names


def keep_zips(members: Members, earlier: Path, new: Path) -> None:
    """Carry over each zip of the `earlier` results in which every PDF is still current, and still that participant's."""
    for path in zips_in(earlier):
        with suppress(OSError), zipfile.ZipFile(path) as archive:
            if all(
                each.filename in members and zlib.crc32(members[each.filename][1].read_bytes()) == each.CRC
                for each in archive.infolist()
            ):
                carry_over(path, new / path.name)


def zips_in(results: Path) -> list[Path]:
    """Those that are as quizgen wrote them."""
    found = []
    for path in sorted(results.glob(f"{STEM}*.zip"), key=lambda path: (len(path.name), path.name)):
        with suppress(OSError):
            if re.fullmatch(rf"{STEM}(-\d+-of-\d+)?", path.stem) and seals.is_intact(path.read_bytes()):
                found.append(path)
    return found


def students_in(zips: Sequence[Path]) -> set[str]:
    students = set()
    for path in zips:
        with zipfile.ZipFile(path) as archive:
            students |= {member.comment.decode() for member in archive.infolist()}
    return students
