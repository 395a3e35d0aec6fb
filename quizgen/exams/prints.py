"""Where each box of a paper was printed. `instructor/boxes/` has a file for each command that printed papers."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from quizgen import files, staging
from quizgen.answers.fields import part_of
from quizgen.errors import InputError

FOLDER = "boxes"
FORMAT = 1
LARGEST_FILE = 500
NOT_PRINTED = (
    "this exam's papers cannot be scanned, as they were printed by an earlier release or not as PDF; "
    "it needs a `quizgen reprint`, as PDF, before the sitting"
)

Holds = Literal["number", "label", "numbers", "text", "prose", "bubble", "id"]


@dataclass(frozen=True)
class PrintedBox:
    """A box's outline, in points from the top left corner of its `page`, which counts from 1.

    `field` is named as in an answers file. It `holds` a number; a label, which is a small whole number; numbers with
    commas between them; a line of text or a formula; prose; or one character of a student's ID. A bubble is a circle
    in its outline, and stands for one `choice` of its field.
    """

    field: str
    page: int
    x: float
    y: float
    width: float
    height: float
    holds: Holds = "number"
    choice: str = ""


@dataclass(frozen=True)
class PrintedPaper:
    """One variant's paper, as one command printed it. `size` is a4 or letter."""

    size: str
    pages: int
    boxes: Sequence[PrintedBox]
    exam_number: int = 0
    """As its pages' codes have it."""

    @property
    def parts(self) -> dict[int, list[str]]:
        """The parts, such as q1.alpha, that have boxes on each page."""
        found: dict[int, dict[str, None]] = {}
        for box in (box for box in self.boxes if box.holds != "id"):
            found.setdefault(box.page, {})[part_of(box.field)] = None
        return {page: list(parts) for page, parts in found.items()}


def write_print(instructor: Path, number: int, papers: Mapping[str, PrintedPaper]) -> None:
    """Keep the papers that one command printed, by variant. Those with the same boxes share an entry."""
    alike: dict[PrintedPaper, dict[str, int]] = {}
    for code, paper in papers.items():
        alike.setdefault(replace(paper, exam_number=0), {})[code] = paper.exam_number
    layouts = [
        {
            "variants": codes,
            "size": paper.size,
            "pages": paper.pages,
            "boxes": [[*vars(box).values()] for box in paper.boxes],
        }
        for paper, codes in alike.items()
    ]
    staging.write_durably(instructor / FOLDER / f"{number}.json", json.dumps({"format": FORMAT, "layouts": layouts}))


class Prints:
    """Every paper of an exam that has been printed as a PDF. Each print's file is read when it is first needed."""

    def __init__(self, instructor: Path) -> None:
        self._folder = instructor / FOLDER
        self._read: dict[int, dict[str, PrintedPaper]] = {}
        self.numbers = sorted(int(path.stem) for path in self._folder.glob("*.json") if path.stem.isdecimal())

    def paper(self, variant: str, number: int) -> PrintedPaper | None:
        if number in self.numbers and number not in self._read:
            self._read[number] = _read_print(self._folder / f"{number}.json")
        return self._read.get(number, {}).get(variant)

    def pdf(self, variant: str, number: int) -> Path:
        """A copy of the paper, against which a scan shows what is handwritten."""
        return self._folder / str(number) / f"{variant}.pdf"

    def latest(self, variant: str) -> PrintedPaper | None:
        return next(filter(None, (self.paper(variant, number) for number in reversed(self.numbers))), None)


def _read_print(path: Path) -> dict[str, PrintedPaper]:
    try:
        stored = json.loads(files.read_bytes(path, LARGEST_FILE))
        if stored["format"] > FORMAT:
            raise InputError("this was written by a newer quizgen; upgrade quizgen", str(path))
        papers = [
            (
                each["variants"],
                PrintedPaper(each["size"], each["pages"], tuple(PrintedBox(*box) for box in each["boxes"])),
            )
            for each in stored["layouts"]
        ]
    except (ValueError, LookupError, TypeError):
        raise InputError("this file is damaged; restore it from a copy", str(path)) from None
    return {code: replace(paper, exam_number=number) for codes, paper in papers for code, number in codes.items()}
