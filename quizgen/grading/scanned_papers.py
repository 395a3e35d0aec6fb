"""Sort scanned pages into papers: which copy of a page counts, which are missing, and whose the paper is."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from hashlib import sha256
from itertools import groupby

from quizgen.exams.codes import LETTERS
from quizgen.exams.entries import Entries
from quizgen.exams.exam import Exam, Variant
from quizgen.exams.pages import Page, ScannedBox
from quizgen.exams.prints import Holds
from quizgen.exams.readings import SURE, Doubt, Reading
from quizgen.exams.review import Concern, Note, waiting

UNPLACED: dict[str, tuple[Concern, str]] = {
    "foreign": ("foreign page", "This page is of another exam, or of a print that this exam's folder does not have."),
    "unidentified": (
        "unidentified page",
        "No code could be read on this page. If it is a script's, scan it again, or place it at the desk.",
    ),
    "unaligned": ("unreadable page", "This page could not be straightened. Scan it again."),
    "too large": ("unreadable page", "This page has more pixels than the limit. Scan it again, at 600 dpi or less."),
    "damaged": ("unreadable page", "This page of the file cannot be opened. Scan it again."),
}


@dataclass(frozen=True)
class Handwriting:
    """What is in a field: one box, or the bubbles of one choice. `crops` are their numbers in the record."""

    holds: Holds
    reading: Reading
    crops: Sequence[int]


@dataclass
class ScannedPaper:
    variant: Variant
    pages: list[Page] = field(default_factory=list)
    """The copies that count."""
    notes: list[Note] = field(default_factory=list)

    @cached_property
    def _all_fields(self) -> dict[str, Handwriting]:
        """Where pages of two prints have one field, writing comes before a blank, and then the later page."""
        found: dict[str, Handwriting] = {}
        for name, writing in (pair for page in self.pages for pair in _fields(page).items()):
            if name not in found or writing.reading.doubt != "blank":
                found[name] = writing
        return found

    @cached_property
    def fields(self) -> dict[str, Handwriting]:
        return {name: each for name, each in self._all_fields.items() if each.holds != "id"}

    def token(self, field: str) -> str:
        """Stands for this paper's box and its best reading."""
        reading = self.fields[field].reading
        return token_of(self.variant.code, field, reading.text, reading.doubt == "blank")

    def page_of(self, field: str) -> Page:
        return self._pages_by_crop[self.fields[field].crops[0]]

    @cached_property
    def _pages_by_crop(self) -> dict[int, Page]:
        return {box.number: page for page in self.pages for box in page.boxes}

    @property
    def id_boxes(self) -> list[Handwriting]:
        return [each for each in self._all_fields.values() if each.holds == "id"]

    @property
    def is_blank(self) -> bool:
        return all(each.reading.doubt == "blank" for each in self.fields.values())

    @property
    def is_unused(self) -> bool:
        return self.is_blank and not self.missing

    @cached_property
    def missing(self) -> dict[int, Sequence[str]]:
        """The pages with boxes that have not been scanned, and the parts on each."""
        printed = self.pages[-1].print
        present = {page.page for page in self.pages if page.print == printed}
        elsewhere = {part for page in self.pages if page.print != printed for part in page.parts.get(page.page, ())}
        lacking = {number: parts for number, parts in self.pages[-1].parts.items() if number not in present}
        return {number: parts for number, parts in lacking.items() if not set(parts) <= elsewhere}

    def written_id(self, exam: Exam) -> tuple[str, bool]:
        """The best reading of the ID's boxes, and whether it is clear and, if there is a roster, on it."""
        readings = [each.reading for each in self.id_boxes if each.reading.doubt != "blank"]
        text = "".join(reading.text or "?" for reading in readings)
        is_clear = bool(readings) and all(reading.is_sure for reading in readings)
        return text, is_clear and (not exam.students or exam.assigned(text) is not None)


def token_of(*facts: object) -> str:
    """A short name for these facts. It is all letters, which no spreadsheet changes."""
    return "".join(LETTERS[byte % len(LETTERS)] for byte in sha256(repr(facts).encode()).digest()[:6])


def place_of(page: Page, entries: Entries) -> str:
    submission = entries.submissions[page.submission]
    return f"{submission.name}, page {page.position}" if submission.pages > 1 else submission.name


def scanned_papers(exam: Exam, entries: Entries) -> list[ScannedPaper]:
    """The papers of which a page has been read."""
    papers: dict[str, ScannedPaper] = {}
    read = sorted(
        (page for page in entries.pages if page.status == "read" and page.variant in exam.by_code), key=_sheet
    )
    for (code, _, _), copies in groupby(read, _sheet):
        paper = papers.setdefault(code, ScannedPaper(exam.by_code[code]))
        first, *others = copies
        paper.pages.append(first)
        for other in others:
            _take_copy(paper, other, entries)
    for paper in papers.values():
        paper.pages.sort(key=lambda page: page.number)
    return list(papers.values())


def _sheet(page: Page) -> tuple[str, int, int]:
    return page.variant, page.print, page.page


def unfinished_scans(entries: Entries) -> Iterator[Note]:
    counts = Counter(page.submission for page in entries.pages)
    for file in (file for number, file in entries.submissions.items() if counts[number] < file.pages):
        message = (
            f"Only {counts[file.number]} of its {file.pages} pages have been read. Pass it to `quizgen scan` again."
        )
        yield Note("unfinished scan", message, where=file.name)


def stray_pages(entries: Entries) -> Iterator[tuple[Page, Note]]:
    """The pages that could not be read, and have not been read in another scan, each with the reason."""
    read = {_sheet(page) for page in entries.pages if page.status == "read"}
    for page in entries.pages:
        if page.status in UNPLACED and not (page.status == "unaligned" and _sheet(page) in read):
            kind, message = UNPLACED[page.status]
            known = f" It is page {page.page} of {page.variant}." if page.status == "unaligned" else ""
            yield page, Note(kind, message + known, where=place_of(page, entries))


def _take_copy(paper: ScannedPaper, later: Page, entries: Entries) -> None:
    """A later copy mends the earlier, unless it is an unused sheet or shows fewer of the boxes."""
    earlier = paper.pages[-1]
    first, second = _fields(earlier), _fields(later)
    if _worth(second) >= _worth(first):
        paper.pages[-1] = later
    pairs = [(first[name].reading, second[name].reading) for name in first.keys() & second.keys()]
    is_other_sheet = any(a.is_sure and b.is_sure and a.text and b.text and a.text != b.text for a, b in pairs)
    message = f"Page {later.page} of {later.variant} is also {place_of(earlier, entries)}"
    used = f"{place_of(paper.pages[-1], entries)} is used"
    if is_other_sheet:
        advice = (
            f"{message}, with other answers: was the paper changed since, or copied for two students? For now {used}."
        )
        paper.notes.append(waiting("doubled page", advice, where=place_of(later, entries)))
    else:
        paper.notes.append(Note("doubled page", f"{message}; {used}.", where=place_of(later, entries)))


def _worth(fields: Mapping[str, Handwriting]) -> tuple[bool, int]:
    doubts = [each.reading.doubt for each in fields.values()]
    return any(doubt not in ("blank", "not found") for doubt in doubts), -doubts.count("not found")


def _fields(page: Page) -> dict[str, Handwriting]:
    grouped: dict[str, list[ScannedBox]] = {}
    for box in page.boxes:
        grouped.setdefault(box.field, []).append(box)
    return {name: _together(boxes) for name, boxes in grouped.items()}


def _together(boxes: Sequence[ScannedBox]) -> Handwriting:
    crops = [box.number for box in boxes]
    if boxes[0].holds != "bubble":  # A long written answer has several boxes.
        reading = next((box.reading for box in boxes if box.reading.doubt != "blank"), boxes[0].reading)
        return Handwriting(boxes[0].holds, reading, crops)
    filled = ", ".join(box.choice for box in boxes if box.reading.text == "1")
    doubt: Doubt = next((box.reading.doubt for box in boxes if box.reading.doubt not in ("", "blank")), "")
    probability = math.prod(box.reading.candidates[0][1] for box in boxes if box.reading.candidates)
    is_blank = not filled and probability >= SURE
    return Handwriting("bubble", Reading(((filled, probability),), doubt or ("blank" if is_blank else "")), crops)
