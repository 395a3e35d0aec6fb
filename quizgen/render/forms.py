"""A part as tables of boxes: blank for an answer, filled with the key, or filled with a student's marked entries."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import ceil
from typing import Any, NamedTuple
from unicodedata import east_asian_width

from quizgen.answers.discrete import Subset
from quizgen.answers.kind import Kind, RowKind
from quizgen.answers.shapes import LONGEST_RUN, Index
from quizgen.core.parts import Part
from quizgen.marking.marks import PartMarks
from quizgen.messages import Math, Message
from quizgen.render import formulas
from quizgen.render.html import plain

MOST_COLUMNS = 10
LINE_WIDTH = 92
SPARE_ROWS = 12
SPARE_CELLS = 20
NARROWEST_INPUT, CHARACTER, PADDING = 5.2, 0.5, 1.0
"""On a screen, in rem. The narrowest box still shows the whole of -3/sqrt(10)."""

Say = Callable[[object], str]


class Box(NamedTuple):
    """`position` is its place in the answer's nested lists, and `step` the step that it is (part of)."""

    position: Index
    step: Index
    math: str = ""
    typed: str = ""
    verdict: str = ""

    def field(self, part: str) -> str:
        """Its name in an answers file, as in q1.alpha.0.2."""
        return ".".join([part, *map(str, self.position)])


@dataclass(frozen=True)
class BoxGrid:
    """Headings are Markdown. A `wide` box holds a formula or a list."""

    columns: Sequence[str]
    rows: Sequence[tuple[str, Sequence[Box]]]
    wide: bool = False

    @property
    def has_columns(self) -> bool:
        return any(self.columns)

    @property
    def has_headings(self) -> bool:
        return any(heading for heading, _ in self.rows)

    @property
    def least_width(self) -> float:
        """About how many rem a screen needs to show these as a table of boxes to type in."""

        def width(heading: str) -> float:
            characters = sum(2 if east_asian_width(character) in "WF" else 1 for character in plain(heading))
            return CHARACTER * characters + PADDING if heading else 0

        columns = sum(
            max(NARROWEST_INPUT, width(column), *(width(f"${row[n].math}$") for _, row in self.rows if row[n].math))
            for n, column in enumerate(self.columns)
        )
        return round(max((width(heading) for heading, _ in self.rows), default=0) + columns, 1)

    def across(self, most: int) -> int:
        """The boxes on each line, when a row is wrapped into lines of about equal length."""
        return ceil(len(self.columns) / ceil(len(self.columns) / most))


class InputTable(NamedTuple):
    """All that a part's boxes to type in depend on. It is a plain value, so variants can share its HTML.

    `steps` has the name of each box's step, row by row.
    """

    name: str
    label: str
    prompt: str
    is_run: bool
    grid: BoxGrid
    steps: tuple[tuple[str, ...], ...]

    def box_name(self, row: str, column: str) -> str:
        """What a screen reader calls the box under these headings."""
        return f"{self.label} {', '.join(filter(None, (row, column))) or self.prompt}".strip()


def blank(part: Part, length: int, say: Say) -> list[BoxGrid]:
    return _wrapped(whole_blank(part, length, say))


def whole_blank(part: Part, length: int, say: Say) -> BoxGrid:
    """Empty boxes, in one table. A run of `length` rows gets a round number of them, with some to spare."""
    block = SPARE_ROWS if isinstance(part.kind, RowKind) or part.kind.fills_row or len(part.axes) > 1 else SPARE_CELLS
    return whole_filled(
        part, dict(part.fixed), min(block * -(-(length + 2) // block), part.longest or LONGEST_RUN), say
    )


def filled(part: Part, values: dict[Index, Any], length: int, say: Say) -> list[BoxGrid]:
    """Boxes that show `values`, by step."""
    return _wrapped(whole_filled(part, values, length, say))


def whole_filled(part: Part, values: dict[Index, Any], length: int, say: Say, *, for_marker: bool = False) -> BoxGrid:
    kind = part.kind

    def latex(of: Kind, value: Any) -> str:
        return of.marker_latex(value) if for_marker else of.latex(value)

    def box(step: Index, item: int | None) -> Box:
        if item is None or not isinstance(kind, RowKind):
            return Box(step, step, latex(kind, values[step]) if step in values else "")
        return Box((*step, item), step, latex(kind.item, values[step][item]) if step in values else "")

    return _arranged(part, length, box, say, kind.headings if isinstance(kind, RowKind) else None)


def marked(part: Part, marks: PartMarks, say: Say) -> list[BoxGrid]:
    def box(step: Index, item: int | None) -> Box:
        cell = marks.cells.get(step)
        return Box(step, step, typed=cell.text, verdict=cell.verdict.value) if cell else Box(step, step)

    return _wrapped(_arranged(part, max((step[0] + 1 for step in marks.cells if step), default=0), box, say, None))


def _arranged(
    part: Part, length: int, box: Callable[[Index, int | None], Box], say: Say, items: Sequence[str | Message] | None
) -> BoxGrid:
    """One column an item if `items` names them; else one box a step."""
    sizes = [length if size is None else size for size in part.shape]
    titles = [[say(axis.title(n)) for n in range(size)] for axis, size in zip(part.axes, sizes, strict=True)]
    name = say(Math(part.symbol)) if part.symbol and not part.axes else ""
    rows = list(zip(titles[0], ((n,) for n in range(sizes[0])), strict=True)) if part.axes else [(name, ())]
    if items is not None:
        columns = [say(item if isinstance(item, Message) else Math(item)) for item in items]
        return _grid(columns, [(title, [box(step, k) for k in range(len(items))]) for title, step in rows])
    if len(sizes) == 2:
        return _grid(titles[1], [(title, [box((*step, k), None) for k in range(sizes[1])]) for title, step in rows])
    is_short_set = isinstance(part.kind, Subset) and len(part.kind.members) <= 8
    is_wide = (part.kind.fills_row and not is_short_set) or isinstance(part.kind, RowKind)
    if not part.axes or is_wide or sum(map(len, titles[0])) > 22 * len(titles[0]):
        return _grid([""], [(title, [box(step, None)]) for title, step in rows], is_wide)
    return _grid(titles[0], [("", [box(step, None) for _, step in rows])])


def _grid(columns: list[str], rows: list[tuple[str, list[Box]]], wide: bool = False) -> BoxGrid:
    """One that can be hashed."""
    return BoxGrid(tuple(columns), tuple([(title, tuple(boxes)) for title, boxes in rows]), wide)


def _wrapped(grid: BoxGrid) -> list[BoxGrid]:
    columns, rows = grid.columns, grid.rows
    if len(columns) == 1:
        return [grid]
    widest = max((formulas.width(box.math) for _, boxes in rows for box in boxes), default=0)
    count = -(-len(columns) // max(2, min(MOST_COLUMNS, int(LINE_WIDTH / (widest + 3)))))
    width = -(-len(columns) // count) if count else 1
    spans = [slice(start, start + width) for start in range(0, len(columns), width)]
    return [BoxGrid(columns[span], [(title, boxes[span]) for title, boxes in rows]) for span in spans]
