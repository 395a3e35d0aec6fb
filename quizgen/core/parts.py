"""The parts of a question: what is asked, in what shape, and for how much."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import product
from typing import Any

from quizgen.answers.kind import Kind
from quizgen.answers.numeric import Number
from quizgen.answers.shapes import Index, Shape
from quizgen.messages import Math, Message, Wording, make_message

Place = tuple[str, Index]
"""Where a step stands: its part's name, and its index counted from 0."""


class Axis:
    """The rows or the columns of a table.

    `heading` is LaTeX in which `#` stands for each label. `labels` lists them, or counts them from 1; a label may
    be a message. With no labels the axis is a run, whose length depends on the solution. `names` are words
    that a student may type for the labels, in order.
    """

    def __init__(
        self,
        heading: str,
        labels: int | Iterable[int | str | Message] | None = None,
        names: Iterable[str] | None = None,
    ) -> None:
        self.heading, self.names = heading, list(names or ())
        self.labels = None if labels is None else list(range(1, labels + 1) if isinstance(labels, int) else labels)

    def label(self, position: int) -> int | str | Message:
        return position + 1 if self.labels is None else self.labels[position]

    def title(self, position: int) -> Math | Message:
        label = self.label(position)
        return label if isinstance(label, Message) else Math(self.heading.replace("#", str(label)))


@dataclass(frozen=True, eq=False)
class Part:
    """One thing that a question asks for: a single step, or a table of steps along one or two `axes`.

    `symbol` is a step's name in LaTeX, with `#1` and `#2` for its labels. `fixed` cells are printed and worth
    nothing. Mirrored cells of a `symmetric` table are one step. `start` is the given row that comes before the
    first; a student who copies it in loses nothing, nor, in a run, one who repeats an unchanged row.
    """

    name: str
    prompt: Wording
    kind: Kind
    symbol: str = ""
    axes: tuple[Axis, ...] = ()
    weight: int | Fraction = 1
    asked: bool = True
    fixed: Mapping[Any, Any] = field(default_factory=dict)
    symmetric: bool = False
    start: Any = None
    needs: tuple[str, ...] = ()
    """Parts without which this one cannot be asked, as it depends on a choice that is made there."""
    longest: int | None = None
    """The most rows that a run can have, whatever the numbers; no more blank ones are printed."""
    aliases: tuple[str, ...] = ()
    """Other names that students may give the quantity, written like `symbol`."""
    ends_in_bias: bool = False
    """Whether the last entry of each row is a bias, so that `w = (-2, 0), b = 1` is the row (-2, 0, 1)."""
    spellings: Mapping[Index, Sequence[str]] = field(default_factory=dict)
    """Names that fit no symbol, spelt out, for a cell or, under `()`, for the whole part. Cells may share a name."""
    padded_axes: tuple[Axis, ...] = ()
    """The `axes` with further labels at the end, whose cells are 0 by definition. A student may write those too."""

    def __post_init__(self) -> None:
        make_message(self, "prompt")

    @cached_property
    def shape(self) -> Shape:
        return tuple(None if axis.labels is None else len(axis.labels) for axis in self.axes)

    @cached_property
    def padded(self) -> "Part | None":
        """This part along its `padded_axes`, if it has any."""
        if not self.padded_axes:
            return None
        zeros = [0] * (len(self.padded_axes[-1].labels or ()) - (self.shape[-1] or 0))
        start = None if self.start is None else [*self.start, *zeros]
        return replace(self, axes=self.padded_axes, padded_axes=(), start=start)

    @property
    def is_run(self) -> bool:
        return None in self.shape

    def indices(self, length: int = 0) -> list[Index]:
        """Every cell, row by row; a run has `length` rows."""
        return list(product(*(range(length if size is None else size) for size in self.shape)))

    def step_of(self, index: Index) -> Index:
        """The step that a cell belongs to."""
        return tuple(sorted(index)) if self.symmetric else index

    def own_symbol(self, index: Index) -> str:
        """The LaTeX that names this cell and no other, if there is any."""
        name = self.cell_name(index)
        return name.latex if isinstance(name, Math) and self.symbol.count("#") >= len(index) else ""

    def cell_name(self, index: Index) -> Math | Message:
        """What feedback calls a cell."""
        labels = [axis.label(position) for axis, position in zip(self.axes, index, strict=True)]
        if self.symbol and not any(isinstance(label, Message) for label in labels):
            return _with_labels(self.symbol, *labels)
        name: Math | Message = (
            Math(self.symbol) if self.symbol and "#" not in self.symbol else Message("“%(prompt)s”", prompt=self.prompt)
        )
        for axis, position in zip(self.axes, index, strict=True):
            name = Message("%(name)s (%(where)s)", name=name, where=axis.title(position))
        return name


@lru_cache(maxsize=4096, typed=True)
def _with_labels(symbol: str, *labels: object) -> Math:
    return Math(re.sub(r"#(\d)", lambda slot: str(labels[int(slot[1]) - 1]), symbol))


def nested(cells: Mapping[Index, Any]) -> Any:
    """Values by index, as nested lists. An axis whose positions have gaps is a dict."""
    if () in cells:
        return cells[()]
    rows: dict[int, dict[Index, Any]] = {}
    for index in sorted(cells):
        rows.setdefault(index[0], {})[index[1:]] = cells[index]
    values = {position: nested(row) for position, row in rows.items()}
    return list(values.values()) if list(values) == list(range(len(values))) else values


def row_part(name: str, prompt: Wording, symbol: str, size: int, weight: int = 1, kind: Kind = Number()) -> Part:
    """A row of steps, each called `symbol` with its number in place of `#`."""
    return Part(name, prompt, kind, symbol.replace("#", "#1"), (Axis(symbol, size),), weight)


def symmetric_part(
    name: str, prompt: Wording, letter: str, size: int, weight: int, kind: Number = Number(), **more: Any
) -> Part:
    """A symmetric matrix, whose cells are called `letter` with two indices."""
    axes = Axis("i=#", size), Axis("j=#", size)
    return Part(name, prompt, kind, letter + "_{#1#2}", axes, weight, symmetric=True, **more)
