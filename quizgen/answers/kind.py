"""What every kind of answer can do."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from random import Random
from typing import Any, ClassVar

from quizgen.answers.entry import Entry
from quizgen.messages import Message

SMALLEST_SLIP = 0.035


class Kind(ABC):
    """The kind of one step's value. A part is one such step, or a table of them."""

    numeric: ClassVar[bool] = False
    """Whether the value is computed, so that a match is evidence of real work."""
    guessable: ClassVar[bool] = False
    """Whether there are so few values that a match may well be luck."""
    fills_row: ClassVar[bool] = False
    """Whether one value may hold commas and spaces, so that a table of them has one a row."""

    @property
    def can_be_rounded(self) -> bool:
        return self.numeric

    @abstractmethod
    def plain(self, value: Any) -> Any:
        """`value` as text, or a list of texts, that reads back as `value`."""

    @abstractmethod
    def latex(self, value: Any) -> str:
        """`value` for print."""

    def marker_latex(self, value: Any) -> str:
        """`value` for a marker's key, which is compared with fractions and decimals alike."""
        return self.latex(value)

    @abstractmethod
    def changed(self, value: Any, rng: Random, least: float = SMALLEST_SLIP) -> Any:
        """`value` after one plain slip, for simulated students. A number moves by at `least` this share."""

    def matches(self, value: Any, target: Any, digits: int) -> bool:
        """Whether `value` and `target` agree to `digits` digits. Which numbers a seed draws depends on this."""
        return bool(value == target)

    def accepts(self, value: Any, target: Any, digits: int) -> bool:
        """Whether a student's `value` counts as `target`. A kind may ask more of it than that it matches."""
        return self.matches(value, target, digits)

    def is_close(self, value: Any, target: Any, digits: int) -> bool:
        """Whether `value` matches without the allowance for a last digit that was rounded the wrong way."""
        return self.accepts(value, target, digits)

    def reaches(self, value: Any, targets: Sequence[Any], digits: int) -> bool:
        """Whether `value` lies in the range that `targets` span."""
        return any(self.matches(value, target, digits) for target in targets)

    def nears(self, value: Any, targets: Sequence[Any], digits: int) -> bool:
        """Whether a few more samples like `targets` might bring `value` into their range."""
        return self.reaches(value, targets, digits)

    def is_coarse(self, entry: Entry, target: Any, digits: int) -> bool:
        """Whether `entry` is `target` with too few digits: one short, or rounded to two or more decimals, and not 0."""
        return False

    def is_possible(self, value: Any) -> bool:
        """Whether later steps may be carried from `value`, though it is wrong."""
        return True

    def may_be_slip(self, value: Any, target: Any, digits: int) -> bool:
        """Whether one slip can turn `target` into `value`. A value of many numbers may be too unlike it for that."""
        return True

    def agrees(self, value: Any, other: Any, scale: float) -> bool:
        """Whether two solvers' values are the same, up to floating-point error in numbers of size `scale`."""
        return self.matches(other, value, 9)

    def instruction(self) -> Message | None:
        """How to write such an answer, where that is not plain."""
        return None

    def typing_hint(self) -> Message | None:
        """How to type such an answer, for pages that take input."""
        return None


class RowKind(Kind):
    """A kind whose one value is typed as a row of `len(headings)` items, and judged whole."""

    def __init__(self, item: Kind, headings: Sequence[str | Message]) -> None:
        self.item = item
        self.headings = list(headings)

    @abstractmethod
    def gather(self, items: Sequence[Any]) -> Any:
        """The value that a row of item values makes."""

    def plain(self, value: Any) -> list[str]:
        return [self.item.plain(item) for item in value]

    def latex(self, value: Any) -> str:
        return _row_latex(map(self.item.latex, value))

    def marker_latex(self, value: Any) -> str:
        return _row_latex(map(self.item.marker_latex, value))


def _row_latex(items: Iterable[str]) -> str:
    return "(" + r",\ ".join(items) + ")"


def headings(pattern: str, count: int) -> list[str]:
    """`pattern` with its `#` replaced by 1 … `count`."""
    return [pattern.replace("#", str(i)) for i in range(1, count + 1)]
