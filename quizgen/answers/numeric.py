"""Numbers, counts, vectors and directions."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from random import Random
from typing import Any

import numpy as np

from quizgen.answers import numbers
from quizgen.answers.entry import Entry
from quizgen.answers.kind import SMALLEST_SLIP, Kind, RowKind
from quizgen.answers.numbers import Real, is_whole, tolerance
from quizgen.messages import Message

Span = tuple[float, float]

SMALLEST_TELLING_ITEM = Fraction(1, 10)
"""A direction needs an item this large to be judged at two decimals: (0.01, 0.02) is a rounding of too many."""


@dataclass(frozen=True)
class Number(Kind):
    """A real number.

    Nothing is carried from a wrong entry outside `low` … `high`, or among `trivial`. An `exact` number is the
    result of whole-number arithmetic and has no tolerance. A target below `negligible` may be written as 0.
    The other right values of a `tabulated` number are those that printed tables give, and no ties.
    """

    low: float = -math.inf
    high: float = math.inf
    exact: bool = False
    negligible: float = 0.0
    trivial: tuple[float, ...] = ()
    tabulated: bool = False
    numeric = True

    @property
    def can_be_rounded(self) -> bool:
        return not self.exact

    def matches(self, value: Real, target: Real, digits: int) -> bool:
        entered, wanted = float(value), float(target)
        if entered == wanted and not self.exact:
            return True
        if self.exact or (wanted.is_integer() and is_whole(value) and is_whole(target) and abs(wanted) < 10**digits):
            return bool(value == target) if is_whole(target) else math.isclose(entered, wanted, rel_tol=1e-10)
        return abs(entered - wanted) <= tolerance(wanted, digits) or max(abs(entered), abs(wanted)) < self.negligible

    def is_close(self, value: Real, target: Real, digits: int) -> bool:
        entered, wanted = float(value), float(target)
        is_near = math.isclose(entered, wanted, rel_tol=numbers.relative_tolerance(digits))
        return self.matches(value, target, digits) and (is_near or abs(wanted) < self.negligible)

    def reaches(self, value: Real, targets: Sequence[Real], digits: int) -> bool:
        low, high = span(targets)
        inside = not self.exact and -math.inf < low <= float(value) <= high < math.inf
        return inside or any(self.matches(value, target, digits) for target in targets)

    def nears(self, value: Real, targets: Sequence[Real], digits: int) -> bool:
        return self.reaches(value, widened(span(targets)), digits)

    def is_coarse(self, entry: Entry, target: Real, digits: int) -> bool:
        if self.exact or entry.digits is None or entry.digits >= digits:
            return False
        entered, wanted = float(entry.value), float(target)
        if not entered * wanted > 0 or math.isinf(wanted):
            return False
        step = numbers.unit(wanted, digits - 1)
        return (
            numbers.is_rounding(entered, wanted, step)
            or numbers.is_rounding(entered, wanted - math.copysign(step * 0.49999, wanted), step)  # truncated
            or numbers.is_rounding(entered, wanted, numbers.decimal_step(entered, entry.digits))
        )

    def is_possible(self, value: Real) -> bool:
        return self.low <= value <= self.high and float(value) not in self.trivial

    def agrees(self, value: Real, other: Real, scale: float) -> bool:
        noise = 1e-9 * max(scale, 1) if value == 0 or isinstance(value, float) else 1e-12 * scale
        return math.isclose(numbers.to_float(value), float(other), rel_tol=1e-7, abs_tol=noise)

    def plain(self, value: Real) -> str:
        return numbers.text(value)

    def marker_latex(self, value: Real) -> str:
        shown = self.latex(value)
        is_fraction = numbers.is_rational(value) and shown == numbers.fraction_latex(value) and r"\frac" in shown
        return numbers.result_latex(value).removeprefix("= ") if is_fraction else shown

    def latex(self, value: Real) -> str:
        """A short exact form, with its decimal where that is hard to see."""
        is_plain = isinstance(value, float) or (numbers.is_rational(value) and value.denominator < 10)
        return (
            numbers.latex(value)
            if is_plain
            else numbers.result_latex(value).removeprefix("= ").removeprefix(r"\approx ")
        )

    def changed(self, value: Real, rng: Random, least: float = SMALLEST_SLIP) -> Real:
        if (self.exact and is_whole(value)) or abs(float(value)) <= self.negligible:
            slips = [value + step for step in (-2, -1, Fraction(1, 2), 1, 2) if is_whole(step) or not self.exact]
        else:
            sizes = [rng.uniform(least, least + 0.065), rng.uniform(least + 0.065, 0.5)]
            slips = [numbers.rounded(float(value) * (1 + sign * size), 4) for size in sizes for sign in (-1, 1)]
        return rng.choice([slip for slip in slips if self.is_possible(slip)] or slips)


class Count(Number):
    """A whole number of things. It matches exactly, and a comma in it groups thousands."""

    def __init__(self) -> None:
        super().__init__(low=0, exact=True)


PROBABILITY = Number(low=0, high=1)
POSTERIOR = Number(low=0, high=1, negligible=1e-4)
"""A share of a sum of probabilities. A tiny one may be written as 0."""


class Vector(RowKind):
    """A row of numbers that is right or wrong as a whole, such as a weight vector."""

    numeric = True
    item: Number

    def __init__(
        self,
        headings: Sequence[str | Message],
        item: Number = Number(),
        possible: Callable[[Any], bool] = lambda _: True,
    ) -> None:
        super().__init__(item, headings)
        self.possible = possible

    @property
    def can_be_rounded(self) -> bool:
        return self.item.can_be_rounded

    def gather(self, items: Sequence[Real]) -> Any:
        return np.array(items, dtype=object)

    def matches(self, value: Any, target: Any, digits: int) -> bool:
        return all(self.item.matches(a, b, digits) for a, b in zip(value, target, strict=True))

    def is_close(self, value: Any, target: Any, digits: int) -> bool:
        return all(self.item.is_close(a, b, digits) for a, b in zip(value, target, strict=True))

    def reaches(self, value: Any, targets: Sequence[Any], digits: int) -> bool:
        return all(self.item.reaches(a, column, digits) for a, *column in zip(value, *targets, strict=True))

    def nears(self, value: Any, targets: Sequence[Any], digits: int) -> bool:
        bounds = zip(*(widened(span(column)) for column in zip(*targets, strict=True)), strict=True)
        return self.reaches(value, list(bounds), digits)

    def is_coarse(self, entry: Entry, target: Any, digits: int) -> bool:
        pairs = zip(items_of(entry), target, strict=True)
        return all(self.item.matches(a.value, b, digits) or self.item.is_coarse(a, b, digits) for a, b in pairs)

    def is_possible(self, value: Any) -> bool:
        return all(map(self.item.is_possible, value)) and self.possible(value)

    def agrees(self, value: Any, other: Any, scale: float) -> bool:
        return len(value) == len(other) and all(
            self.item.agrees(a, b, scale) for a, b in zip(value, other, strict=True)
        )

    def changed(self, value: Any, rng: Random, least: float = SMALLEST_SLIP) -> Any:
        for _ in range(20):
            items, place = list(value), rng.randrange(len(value))
            items[place] = self.item.changed(items[place], rng, least)
            if self.is_possible(items) and any(items) and not self.matches(items, value, 3):
                break
        return self.gather(items)


class Direction(Vector):
    """A vector of which every non-zero multiple is right."""

    def matches(self, value: Any, target: Any, digits: int) -> bool:
        return is_multiple(value, [tolerance(float(item), digits) for item in value], [span([item]) for item in target])

    def accepts(self, value: Any, target: Any, digits: int) -> bool:
        return self.reaches(value, [target], digits)

    is_close = accepts

    def reaches(self, value: Any, targets: Sequence[Any], digits: int) -> bool:
        room = [slack(item, digits) for item in value]
        return is_multiple(value, room, [span(column) for column in zip(*targets, strict=True)])

    def is_coarse(self, entry: Entry, target: Any, digits: int) -> bool:
        """At the target's own scale each item is judged as a number; at another, one scale must round to them all."""
        if any(Vector.is_coarse(self, entry, [sign * item for item in target], digits) for sign in (1, -1)):
            return True
        by_decimals = max(abs(item) for item in entry.value) >= SMALLEST_TELLING_ITEM
        room = [coarse_slack(item, digits, by_decimals=by_decimals) for item in items_of(entry)]
        # Whoever writes a 1 has divided by that item, which leaves the scale no freedom.
        anchored = [[*room[:i], 0.0, *room[i + 1 :]] for i, item in enumerate(entry.value) if abs(item) == 1]
        return any(is_multiple(entry.value, each, [span([item]) for item in target]) for each in anchored or [room])

    def agrees(self, value: Any, other: Any, scale: float) -> bool:
        a, b = (np.array(vector, dtype=float) / np.linalg.norm(np.array(vector, float)) for vector in (value, other))
        return bool(min(np.abs(a - b).max(), np.abs(a + b).max()) < 1e-7)

    def instruction(self) -> Message:
        return Message("Any non-zero multiple is right.")


def span(values: Iterable[Real]) -> Span:
    floats = [float(value) for value in values]
    return min(floats), max(floats)


def widened(bounds: Span) -> Span:
    low, high = bounds
    return low - 2 * (high - low), high + 2 * (high - low)


def items_of(entry: Entry) -> Sequence[Entry]:
    """The numbers of a row as they were typed. Where that is not known, each is the shortest decimal that it is."""
    return entry.items or [Entry(value, "", numbers.fewest_digits(value)) for value in entry.value]


def slack(value: Real, digits: int) -> float:
    """How far an item of a direction may be off. Its error spreads to all others through the free scale.

    So a whole number, which the student most likely scaled to, has only the half unit that rounding could hide.
    """
    return numbers.unit(float(value), digits) / 2 if is_whole(value) else tolerance(float(value), digits)


def coarse_slack(item: Entry, digits: int, *, by_decimals: bool) -> float:
    """An item's slack, widened to what rounding hides where it is a decimal with too few digits."""
    value = float(item.value)
    if not value or item.digits is None or item.digits >= digits:
        return slack(item.value, digits)
    step = numbers.unit(value, digits if is_whole(item.value) else digits - 1)
    return max(step, numbers.decimal_step(value, item.digits) if by_decimals else 0) / 2


def is_multiple(values: Sequence[Real], slacks: Sequence[float], spans: Sequence[Span]) -> bool:
    """Whether one non-zero scale brings every span within the slack of its value."""
    noise = 1e-12 * max((max(-low, high) for low, high in spans), default=0)
    for sign in (1, -1):
        least, most = 0.0, math.inf
        for value, room, (low, high) in zip(values, slacks, spans, strict=True):
            centre = sign * float(value)
            for factor, bound in ((low, centre + room), (-high, room - centre)):  # scale × factor ≤ bound
                if factor > noise:
                    most = min(most, bound / factor)
                elif factor < -noise:
                    least = max(least, bound / factor)
                elif bound < 0:
                    most = -1.0
        if 0 < least <= most:
            return True
    return False
