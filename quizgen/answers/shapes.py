"""Where the cells of an answer stand, and a table of them as one text.

Solving and printing need only this much of `tables`, whose reader is slow to import.
"""

from itertools import groupby
from typing import Any

LONGEST_RUN = 200

Index = tuple[int, ...]
Shape = tuple[int | None, ...]
"""The length of each axis. The first is `None` for a run, whose length the student finds."""


class Boxes(dict[Index, str]):
    """The text in a form's boxes, by position. Unlike a typed table, it leaves no doubt where each value stands."""


def as_text(answer: Any) -> str:
    """Nested lists of text as one line, which reads back the same: commas in a row, semicolons between rows."""
    if isinstance(answer, Boxes):
        rows = groupby(sorted(answer), lambda index: index[:-1])
        return "; ".join(", ".join(answer[index] for index in row) for _, row in rows)
    if not isinstance(answer, list | tuple):
        return "" if answer is None else str(answer)
    cells = [as_text(item) or "_" for item in answer]
    has_rows = any(isinstance(item, list | tuple) or "," in str(item) for item in answer)
    return ("; " if has_rows else ", ").join(cells)
