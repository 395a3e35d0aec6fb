"""A scanned page as the record holds it, with what was read in each of its boxes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from quizgen.exams.prints import Holds
from quizgen.exams.readings import Reading

Status = Literal["read", "blank", "foreign", "unidentified", "unaligned", "damaged", "too large"]


@dataclass(frozen=True)
class ScannedBox:
    """A box, or the bubble of one `choice`. The record has its crop under its `number`."""

    field: str
    choice: str
    holds: Holds
    reading: Reading
    number: int = 0


@dataclass(frozen=True)
class Page:
    """The page at `position`, counted from 1, in a submitted file. Its code, if that was read, gives the next three."""

    submission: int
    position: int
    status: Status
    variant: str = ""
    print: int = 0
    page: int = 0
    parts: Mapping[int, Sequence[str]] = field(default_factory=dict)
    """The parts, such as q1.alpha, that have boxes on each page of the paper that this page is of."""
    boxes: Sequence[ScannedBox] = ()
    number: int = 0

    @property
    def is_written(self) -> bool:
        return any(box.reading.text == "1" if box.choice else box.reading.doubt != "blank" for box in self.boxes)
