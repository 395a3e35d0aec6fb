"""Read scanned pages into an exam's record. Each few pages are committed, so a run that is killed resumes."""

import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from quizgen import staging
from quizgen.errors import InputError
from quizgen.exams import record as exam_record
from quizgen.exams.entries import Contents, Submission
from quizgen.exams.page_marks import PageCode
from quizgen.exams.pages import Page, ScannedBox
from quizgen.exams.prints import PrintedPaper, Prints
from quizgen.exams.record import ExamRecord, locked_record
from quizgen.exams.review import Note
from quizgen.intake.filing import MOST_LISTED, exam_at_hand
from quizgen.intake.scans import formats
from quizgen.intake.scans.pages import read_page
from quizgen.intake.scans.pixels import Grey
from quizgen.intake.scans.sources import ScanFile, find_pages
from quizgen.parallel import Workers

SECONDS_BETWEEN_COMMITS = 2

Wanted = tuple[int, ScanFile, int]
"""A submission's number, its file, and the position of a page in it."""


@dataclass(frozen=True)
class _Read:
    page: Page
    picture: bytes = b""
    crops: Sequence[bytes] = ()


def file_scans(folder: Path, paths: Sequence[Path], workers: Workers) -> tuple[int, list[Note]]:
    """Add the pages that the record lacks; return how many, and notes on the files that were left out."""
    instructor = folder / "instructor"
    with staging.scratch_in(instructor) as scratch, find_pages(paths, scratch) as (files, notes):
        if paths and not files:
            faults = "".join(f"\n  {note.where}: {note.message}" for note in notes[:MOST_LISTED])
            raise InputError(f"there is no scan among these files{faults}")
        with exam_at_hand(folder) as (_, record):
            wanted = list(_wanted(record, files, notes))
            reader = _Reader(Prints(instructor))
        for batch in _every_so_often(workers.map(reader, wanted, "Reading pages")):
            with locked_record(instructor / exam_record.FILE) as record:
                for each in batch:
                    record.add_page(each.page, each.picture, each.crops)
    return len(wanted), notes


def _wanted(record: ExamRecord, files: Sequence[ScanFile], notes: list[Note]) -> Iterator[Wanted]:
    """File each scan that is new, and give the pages that are not yet read. A withdrawn one returns only if it is named."""
    entries, received = record.entries(), datetime.now(UTC).isoformat()
    standing = {submission.digest: submission.number for submission in entries.standing if submission.pages}
    withdrawn = {entries.submissions[number].digest for number in entries.withdrawn} - standing.keys()
    done = {(page.submission, page.position) for page in entries.pages}
    for file in files:
        if file.digest in withdrawn and not file.is_named:
            notes.append(Note("file left out", "This was withdrawn; name it to count it again.", where=file.name))
            continue
        if file.digest not in standing:
            submission = Submission(file.name, file.origin, file.digest, False, received, pages=file.pages)
            standing[file.digest] = record.submit(submission, None, Contents())
        for position in range(1, file.pages + 1):
            if (standing[file.digest], position) not in done:
                done.add((standing[file.digest], position))
                yield standing[file.digest], file, position


def _every_so_often(results: Iterable[_Read]) -> Iterator[list[_Read]]:
    batch, since = [], time.monotonic()
    for result in results:
        batch.append(result)
        if time.monotonic() - since > SECONDS_BETWEEN_COMMITS:
            yield batch
            batch, since = [], time.monotonic()
    yield batch


@dataclass(frozen=True)
class _Reader:
    prints: Prints

    def __call__(self, wanted: Wanted) -> _Read:
        submission, file, position = wanted
        try:
            image = file.image(position - 1)
        except InputError as error:
            return _Read(
                Page(submission, position, "too large" if error.cause == formats.TOO_MANY_PIXELS else "damaged")
            )
        scanned = read_page(image, self._paper, self._blank)
        code, paper = scanned.code, scanned.code and self._paper(scanned.code)
        if not code or not paper:
            return _Read(Page(submission, position, scanned.status), scanned.picture)
        boxes = [ScannedBox(each.box.field, each.box.choice, each.box.holds, each.reading) for each in scanned.boxes]
        page = Page(submission, position, scanned.status, code.variant, code.print, code.page, paper.parts, boxes)
        return _Read(page, scanned.picture, [each.crop for each in scanned.boxes])

    def _paper(self, code: PageCode) -> PrintedPaper | None:
        paper = self.prints.paper(code.variant, code.print)
        return paper if paper and paper.exam_number == code.exam else None

    def _blank(self, code: PageCode) -> Grey | None:
        try:
            return formats.printed_page(self.prints.pdf(code.variant, code.print), code.page)
        except InputError:
            return None
