"""Pack a paper's boxes into the lines of a dense answer sheet."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from quizgen.render.answer_boxes import GAP, AnswerGrid, Room, answer_grids
from quizgen.render.views import PartView, QuestionView

BETWEEN = 2
"""Millimetres between two tables on a line."""
OVERESTIMATE = 7.5
"""By about so many millimetres, the estimates of the headings on a line are too generous."""


@dataclass(frozen=True)
class Item:
    """One of a part's tables, under the part's `number`. A written part has no `grid`, and a line to itself."""

    part: PartView
    number: str
    grid: AnswerGrid | None

    @property
    def width(self) -> float:
        if not self.grid:
            return float("inf")
        return self.grid.heading + len(self.grid.columns) * (self.grid.pitch + GAP) + BETWEEN


def sheet_groups(questions: Sequence[QuestionView], room: Room) -> list[list[Sequence[Item]]]:
    """The lines of each question. A run of questions that are one choice each counts as one."""
    groups: list[list[Item]] = []
    for view, before in zip(questions, [None, *questions], strict=False):
        if not (before and before.is_one_choice and view.is_one_choice):
            groups.append([])
        for part in view.parts:
            grids: Sequence[AnswerGrid | None] = [None] if part.control == "prose" else answer_grids(part, room)
            groups[-1] += [Item(part, f"{view.number}{part.letter}", grid) for grid in grids]
    return [_lowest_lines(items, room.width) for items in groups]


def _lowest_lines(items: Sequence[Item], width: float) -> list[Sequence[Item]]:
    """Break the items, in their order, into the lines that are least high together."""

    @cache
    def best(start: int) -> tuple[float, tuple[int, ...]]:
        options: list[tuple[float, tuple[int, ...]]] = []
        used = tallest = 0.0
        for end, item in enumerate(items[start:], start + 1):
            used, tallest = used + item.width, max(tallest, item.grid.total_height if item.grid else 0)
            if options and used > width + OVERESTIMATE:
                break
            rest, ends = best(end)
            options.append((tallest + rest, (end, *ends)))
        return min(reversed(options), key=lambda option: round(option[0], 1), default=(0, ()))

    for start in reversed(range(len(items))):
        best(start)
    ends = best(0)[1]
    return [items[start:end] for start, end in zip([0, *ends], ends, strict=False)]
