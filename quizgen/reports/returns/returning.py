"""`quizgen return`: grade an exam, and write each settled student's marked script as a PDF."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from quizgen.grading.results import Results
from quizgen.intake.filing import exam_at_hand
from quizgen.intake.participants import read_worksheet
from quizgen.reports.returns import moodle
from quizgen.reports.returns.copies import FOLDERS, CopiedResult, place_of
from quizgen.reports.runs import RESULTS, Run


@dataclass(frozen=True)
class Returned:
    """What there is to hand back. The mappings are by student's ID."""

    results: Results
    folder: Path
    files: Mapping[str, Path]
    made: Sequence[str]
    """Whose PDFs were typeset now. The others' were current already."""
    left_out: Mapping[str, str]
    """Why each student who has no PDF has none."""
    unprintable: Mapping[str, str]
    """The characters that a new PDF shows by their numbers, as no font on this computer has them."""
    zips: Sequence[Path]
    """For Moodle: one, or several if one would be too large to upload. There is none until participants are known."""
    not_in_zips: Sequence[str]
    """Who has a PDF, but no participant's number that is surely theirs."""

    def data(self) -> dict[str, Any]:
        return {
            "files": {student: str(path) for student, path in self.files.items()},
            "made": list(self.made),
            "left_out": dict(self.left_out),
            "unprintable": dict(self.unprintable),
            "zips": list(map(str, self.zips)),
            "not_in_zips": list(self.not_in_zips),
        }


def keep_worksheet(folder: Path, worksheet: Path) -> None:
    """Put a Moodle assignment's participants in the record, in place of any earlier ones."""
    listed = read_worksheet(worksheet)
    with exam_at_hand(folder) as (_, record):
        if [earlier.value for earlier in record.decisions("participants")[-1:]] != [listed.value]:
            record.decide([listed])


def return_scripts(run: Run) -> Returned:
    """`run` must ask for `copies` as PDF."""
    results, folder = run.grade([], []), run.folder / RESULTS
    copied = {result.student.id: result for result in results.students if isinstance(result, CopiedResult)}
    left_out = {result.student.id: "not on the roster" for result in results.students if not result.is_enrolled}
    for student, notes in results.waiting.items():
        left_out[student] = f"not settled: {', '.join(dict.fromkeys(note.kind for note in notes))}"
    left_out |= {student: result.fault for student, result in copied.items() if result.fault}
    pdfs = {student: folder / place_of(student, "pdf") for student in copied if student not in left_out}
    zips = moodle.zips_in(folder)
    zipped = moodle.students_in(zips)
    return Returned(
        results,
        folder / FOLDERS["pdf"],
        pdfs,
        [student for student, result in copied.items() if result.is_new],
        left_out,
        {student: result.unprintable for student, result in copied.items() if result.unprintable},
        zips,
        [student for student in pdfs if student not in zipped],
    )
