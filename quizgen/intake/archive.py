"""`results/submitted.zip`: a copy of the record's files. In an exam of format 1 it is the only one."""

import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path

from quizgen.errors import InputError
from quizgen.exams.entries import Entries
from quizgen.exams.record import reading
from quizgen.intake.inbox import Upload

FILE = "submitted.zip"


def write_archive(entries: Entries, record: Path, path: Path) -> None:
    """Each file is in a folder named after its number, under `students`, `own` or `withdrawn`. Scans are left out."""
    with zipfile.ZipFile(path, "w") as archive:
        for submission in (submission for submission in entries.files if not submission.pages):
            number = submission.number
            side = "withdrawn" if number in entries.withdrawn else "own" if submission.is_own else "students"
            name = submission.name.replace("\\", "_").replace("..", "_")
            with reading(record) as kept:
                data = kept.data(submission)
            archive.writestr(zipfile.ZipInfo(f"{side}/{number}/{name}"), data, zipfile.ZIP_DEFLATED, compresslevel=1)


def read_archive(path: Path) -> Iterator[Upload]:
    """The files that count. A member's comment says why it could not be read."""
    try:
        with zipfile.ZipFile(path) as archive:
            for member in archive.infolist():
                side, _, name = member.filename.split("/", 2)
                if side != "withdrawn":
                    origin = member.filename
                    yield Upload(name, origin, side == "own", data=archive.read(member), fault=member.comment.decode())
    except (zipfile.BadZipFile, zlib.error, ValueError):
        raise InputError("this is damaged; move it away, and pass the submissions again", str(path)) from None
