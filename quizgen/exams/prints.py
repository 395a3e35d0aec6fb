"""Where each box of a paper was printed."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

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
