"""Replays that round as students do, to tell lost digits from slips."""

import math
import sys
from collections.abc import Callable, Hashable
from fractions import Fraction
from random import Random
from typing import Any

import numpy as np

from quizgen.answers import numbers
from quizgen.answers.entry import Entry
from quizgen.answers.kind import Kind
from quizgen.answers.numbers import Real
from quizgen.answers.polynomial import Polynomial
from quizgen.core.arithmetic import each
from quizgen.core.exercise import Problem
from quizgen.core.parts import Place
from quizgen.core.work import Alternatives, Nearest, listing
from quizgen.marking.replay import Carry, Replay, are_alike
from quizgen.marking.transcript import Transcript

Rounding = Callable[[Real], Real]

EVERY_DIGIT = 9
"""Matching to this many digits leaves room only for floating-point error."""


class RoundingReplay(Replay):
    """A replay as an honest student might work it: unwritten values rounded, matched ones kept in full or not."""

    def __init__(self, guide: Replay, transcript: Transcript, accepted: set[Place], seed: int, kept: int) -> None:
        super().__init__(guide.problem, transcript, guide.digits, Carry.WRITTEN, guide.mistake, guide.pinned)
        self.kept = kept
        """The significant digits to which unwritten values are rounded."""
        self.guide, self.accepted, self.rng = guide, accepted, Random(seed)
        self.as_written = self.rng.choice([0.1, 0.5, 0.9])
        self.course: list[Any] = []
        """The labels that unwritten choices took; ranges are spanned only within one course."""
        self.is_random = False
        """Whether there was anything to round. If not, every seed gives this same replay."""
        self._moved: dict[float, float] = {}

    def settle(self, place: Place, value: Any, also: Alternatives, nearest: Nearest | None) -> Any:
        if place not in self.accepted:
            return super().settle(place, value, also, nearest)
        self._slip = None
        entry, position, kind = self.transcript.entries[place], self.guide.fits.get(place), self.parts[place[0]].kind
        if position is None or not kind.can_be_rounded:
            return entry.value
        self.is_random = self.is_random or position > 0 or not are_alike(entry.value, value)
        if self.rng.random() < self.as_written:
            return entry.value
        return self._behind(
            entry, kind, [value, *listing(also), entry.value][: position + 1][-1] if position else value
        )

    def missed(self, place: Place, entry: Entry, targets: list[Any]) -> Any:
        """The last step that is awaited has given its targets, and nothing is worked from it."""
        is_done = self._awaited == {place} and self.is_usable(place, entry)
        return entry.value if is_done else super().missed(place, entry, targets)

    def _behind(self, entry: Entry, kind: Kind, value: Any) -> Any:
        """The nearest to `value` that a calculator could have held when the student wrote `entry`."""
        if not isinstance(value, Fraction | float):
            return value if kind.matches(entry.value, value, self.digits - 1) else entry.value
        room = numbers.unit(float(entry.value), max(entry.digits or 0, self.digits))
        return min(max(value, entry.value - room), entry.value + room) if entry.value else value

    def unwritten(self, place: Place, value: Any) -> Any:
        if isinstance(value, np.ndarray) and place[0] in self.parts and not self.parts[place[0]].kind.can_be_rounded:
            self.course.append(value.tolist())
            return value
        if isinstance(value, np.ndarray):
            return each(self._rounded, value)
        if isinstance(value, Polynomial):
            return value.map(self._rounded)
        if isinstance(value, int | str | tuple | frozenset):
            self.course.append(value)
            return value
        return self._rounded(value)

    def lookup(self, function: str, argument: Real, value: float) -> Real:
        return self._rounded(value)

    def _rounded(self, value: Any) -> Any:
        """`value` moved by up to ¾ of a unit in its last digit. Equal values move alike, as they round alike."""
        if not numbers.is_rational(value) and not isinstance(value, float):
            return value
        size = abs(float(value))
        if numbers.is_whole(value) or numbers.has_digits(size, self.kept):
            return value
        self.is_random = True
        move = self._moved.setdefault(float(f"{size:.10e}"), self.rng.uniform(-0.75, 0.75))
        return (size + move * numbers.unit(size, self.kept)) * (1 if value > 0 else -1)


class DecimalReplay(Replay):
    """A replay by a student who rounds every value to a fixed number of decimals, the unwritten ones too."""

    def __init__(self, problem: Problem, transcript: Transcript, digits: int, decimals: int, *, to_even: bool) -> None:
        super().__init__(problem, transcript, digits, Carry.WRITTEN)
        self.decimals, self.halves_to_even = decimals, to_even
        self.met_half = False
        """Whether the way of rounding halves made a difference."""

    @property
    def setting(self) -> Hashable:
        return super().setting, self.decimals, self.halves_to_even

    def gives(self, place: Place) -> bool:
        """Whether this student would have written the entry at `place`, to the last decimal. Zero shows nothing."""
        kind, value = self.parts[place[0]].kind, self.transcript.entries[place].value
        written = (with_numbers(target, self._rounded, kind) for target in self.targets.get(place, ()))
        return any(numbers_in(value)) and any(kind.matches(value, target, EVERY_DIGIT) for target in written)

    def unwritten(self, place: Place, value: Any) -> Any:
        return with_numbers(value, self._rounded, self.parts[place[0]].kind if place[0] in self.parts else None)

    def lookup(self, function: str, argument: Real, value: float) -> Real:
        return self._rounded(value)

    def _rounded(self, value: Real) -> Real:
        """`value` to so many decimals, unless that is 0: nothing is excused by rounding a value away."""
        if isinstance(value, float) and not math.isfinite(value):
            return value
        scale = 10**self.decimals
        top, bottom = value.as_integer_ratio()
        units, rest = divmod(abs(top) * scale, bottom)
        if not rest:
            return value
        is_disputed = 2 * rest == bottom and units % 2 == 0
        self.met_half = self.met_half or is_disputed
        units += 2 * rest >= bottom and not (is_disputed and self.halves_to_even)
        return Fraction(units if top > 0 else -units, scale) if units else value


def decimals_kept(problem: Problem, transcript: Transcript, digits: int) -> int | None:
    """The number of decimals that no entry goes beyond, if there are some, but so few that small values lose digits."""
    entries = [entry for (name, _), entry in transcript.entries.items() if problem.parts[name].kind.can_be_rounded]
    values = [number for entry in entries for number in numbers_in(entry.value)]
    values = [value for value in values if numbers.is_short_decimal(value, sys.float_info.dig)]
    if all(map(numbers.is_whole, values)):
        return None
    common = math.lcm(*(value.denominator for value in values))
    return next((n for n in range(numbers.FEWEST_DECIMALS, digits + 2) if 10**n % common == 0), None)


def numbers_in(value: Any) -> list[Real]:
    """The numbers of a number, a vector or a polynomial."""
    if isinstance(value, Polynomial):
        return list(value.terms.values())
    if isinstance(value, np.ndarray):
        return [number for item in value.flat for number in numbers_in(item)]
    return [value] if isinstance(value, Fraction | float | int) else []


def floats_in(value: Any) -> list[float]:
    """The same as floats, less those that work on wrong entries has made too large for one."""
    return [float(number) for number in numbers_in(value) if abs(number) < sys.float_info.max]


def with_numbers(value: Any, change: Rounding, kind: Kind | None = None) -> Any:
    """`value` with `change` applied to each number in it that is neither whole nor of an exact kind."""
    if kind and not kind.can_be_rounded:
        return value
    if isinstance(value, np.ndarray):
        return each(lambda item: with_numbers(item, change), value)
    if isinstance(value, Polynomial):
        return value.map(lambda item: with_numbers(item, change))
    is_number = numbers.is_rational(value) or isinstance(value, float)
    return change(value) if is_number and not numbers.is_whole(value) else value
