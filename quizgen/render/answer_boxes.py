"""The boxes and bubbles that a printed paper has for a part, sized for handwriting. Lengths are in millimetres.

A box's size comes from the kind of answer and the digits asked for, so that it says nothing about the key.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from math import ceil
from typing import TYPE_CHECKING

from quizgen.answers.discrete import Choice, Label, Subset
from quizgen.answers.kind import Kind, RowKind
from quizgen.answers.numeric import Count, Number
from quizgen.answers.shapes import as_text
from quizgen.answers.symbolic import Equation
from quizgen.exams import page_marks
from quizgen.exams.prints import Holds
from quizgen.papers.paper import Paper
from quizgen.render import extents
from quizgen.render.forms import Box, BoxGrid

if TYPE_CHECKING:
    from quizgen.render.views import PartView

GAP = 1.5
BUBBLE, BUBBLE_PITCH = 4.5, 12
BESIDES_DIGITS = 6
"""A sign, a point and four more characters, as in -0.000123 or -1.23e-10."""
CHARACTERS_OF_A_COUNT = 12
WIDEST_HEADING = 42
MOST_ROWS_ABREAST = 6
NO_CHOICE = "none"


@dataclass(frozen=True)
class Room:
    """The `width` that a part's boxes may take, and the size of the type, in points, that they go with."""

    width: float
    size: float
    is_dense: bool

    @property
    def scale(self) -> float:
        return min(max(self.size / 12, 1), 1.5)

    @property
    def line(self) -> float:
        return (9 if self.is_dense else 10) * self.scale

    @property
    def character(self) -> float:
        return (8 / 3 if self.is_dense else 3) * self.scale

    def heading(self, texts: Sequence[str]) -> float:
        """The width of the widest of these printed headings. Longer words wrap."""
        widest = max((extents.cell_width(text) for text in texts if text), default=0)
        return min(widest * self.size * 0.18 + 2, WIDEST_HEADING * self.scale) if widest else 0


def room_on(paper: Paper, size: float) -> Room:
    width = (page_marks.PAGE_SIZES[paper.page][0] - 2 * page_marks.SIDE_MARGIN) / page_marks.MM
    is_dense = paper.layout == "compact"
    return Room(width - (0 if is_dense else size * 0.7), size, is_dense)


@dataclass(frozen=True)
class AnswerGrid:
    """A table of equal boxes, each in a column of `pitch`. Where it `holds` bubbles, a cell has one for each choice."""

    holds: Holds
    width: float
    height: float
    pitch: float
    heading: float
    """The width of the column of row titles; in a dense sheet, the part's number stands above them."""
    columns: Sequence[str]
    rows: Sequence[tuple[str, Sequence[Box]]]
    choices: Sequence[str] = ()

    @property
    def has_columns(self) -> bool:
        return any(self.columns)

    @property
    def wraps(self) -> bool:
        """Whether the row titles are words that may need several lines."""
        return self.heading > WIDEST_HEADING / 2

    @property
    def total_height(self) -> float:
        return len(self.rows) * (self.height + GAP) + self.height * (1 if self.has_columns else 0.5)


@lru_cache(maxsize=32)  # A part is sized, and then printed.
def answer_grids(view: "PartView", room: Room) -> Sequence[AnswerGrid]:
    """The part's boxes, cut into tables that each fit the page."""
    kind, whole = view.part.kind, view.whole_blank
    item = kind.item if isinstance(kind, RowKind) else kind
    if room.is_dense and len(whole.rows) == 1 and not whole.has_columns and not view.choices:
        whole = BoxGrid([whole.rows[0][0]], [("", whole.rows[0][1])])
    label = room.heading(["0" * (len(str(view.owner.number)) + 1)]) + 1 if room.is_dense else 0
    heading = max(room.heading([title for title, _ in whole.rows]), label)
    choices = bubble_choices(view)
    holds: Holds
    holds, width, lines = (
        ("bubble", BUBBLE_PITCH * room.scale * len(choices), 0.7) if choices else _size(view, item, room)
    )
    if NO_CHOICE in choices:
        width += 2 * BUBBLE_PITCH * room.scale
    widest = room.width - heading - GAP - 1
    if holds == "text":
        lines = max(lines, ceil(lines * _longest_key(view) * room.character / (2 * widest)))
    elif width > widest:
        lines *= ceil(width / widest)
    width = min(width, widest)
    apart = BUBBLE_PITCH * room.scale / 2 if choices and len(whole.columns) > 1 else 0
    pitch = min(max(width + apart, room.heading(whole.columns) - 1), widest)
    grid = AnswerGrid(holds, width, min(lines, 8) * room.line, pitch, heading, whole.columns, whole.rows, choices)
    across = _even_slices(len(whole.columns), int((widest + GAP) // (pitch + GAP)))
    down = _even_slices(len(whole.rows), MOST_ROWS_ABREAST if room.is_dense else len(whole.rows))
    return [
        replace(grid, columns=grid.columns[span], rows=[(title, boxes[span]) for title, boxes in grid.rows[rows]])
        for span in across
        for rows in down
    ]


def bubble_choices(view: "PartView") -> list[str]:
    may_be_none = view.choices and isinstance(view.part.kind, Subset) and not view.part.kind.never_empty
    return [letter for letter, _ in view.choices] + ([NO_CHOICE] if may_be_none else [])


def _size(view: "PartView", kind: Kind, room: Room) -> tuple[Holds, float, float]:
    """What a box for this kind holds, its width, and its height in lines."""
    assert not isinstance(kind, Choice)
    if isinstance(kind, Number):
        characters = CHARACTERS_OF_A_COUNT if isinstance(kind, Count) else view.owner.policy.digits + BESIDES_DIGITS
        longest = max(_longest_key(part) for part in view.owner.parts if _is_exact(part.part.kind)) if kind.exact else 0
        return "number", room.character * (characters if longest <= characters else 6 * ceil(longest / 6)), 1
    if isinstance(kind, Label):
        longest = max(map(len, kind.by_text))
        return "text" if kind.names else "label", room.character * max(4, longest + 2), 1
    if isinstance(kind, Subset):
        longest = len(kind.plain(kind.members))
        return "text" if getattr(kind.member, "names", ()) else "numbers", room.character * max(9, 0.8 * longest), 1
    return ("text", 45 * room.character, 1.2) if isinstance(kind, Equation) else ("text", room.width, 2)


def _is_exact(kind: Kind) -> bool:
    """Such a number cannot be rounded to fit its box."""
    item = kind.item if isinstance(kind, RowKind) else kind
    return isinstance(item, Number) and item.exact


def _longest_key(view: "PartView") -> int:
    kind, cells = view.part.kind, view.owner.question.problem.sketch.cells(view.part.name)
    texts = [kind.plain(value) for value in cells.values()]
    return max(
        (len(as_text(item)) for text in texts for item in (text if isinstance(text, list) else [text])), default=0
    )


def _even_slices(count: int, most: int) -> list[slice]:
    size = ceil(count / ceil(count / max(most, 1))) if count else 1
    return [slice(start, start + size) for start in range(0, count, size)]


FOR_TEMPLATES = {
    "answer_grids": answer_grids, "bubble_choices": bubble_choices,
    "GAP": GAP, "BUBBLE": BUBBLE, "BUBBLE_PITCH": BUBBLE_PITCH, "NO_CHOICE": NO_CHOICE,
}  # fmt: skip
