"""The recorder that a solver passes each result through."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache, partial
from typing import Any, TypeVar

import numpy as np

from quizgen.answers.numbers import Real, rounded
from quizgen.answers.polynomial import Polynomial
from quizgen.answers.shapes import LONGEST_RUN, Index
from quizgen.core import arithmetic, partitions
from quizgen.core.parts import Part, Place, nested
from quizgen.errors import InputError
from quizgen.messages import Message, Wording, make_message

T = TypeVar("T")
Alternatives = Iterable[Any] | Callable[[], Iterable[Any]]
Nearest = Callable[[Any], Any]
_ABSENT: Any = object()


@dataclass(frozen=True)
class Mistake:
    """A rule that students get wrong. `when(given, options)` says whether it can show in a problem."""

    name: str
    feedback: Wording
    when: Callable[[Any, Any], bool] = lambda given, options: True

    def __post_init__(self) -> None:
        make_message(self, "feedback")


class Trace:
    """What a solver recorded. `trace["alpha"]` is that step's value, or nested lists of its values."""

    def __init__(self) -> None:
        self.steps: dict[Place, Any] = {}
        self.notes: dict[Place, Any] = {}
        self.runs: set[str] = set()
        """The runs whose length the solver asked about."""
        self.lookups: dict[tuple[str, Real], float] = {}
        self.closest_call = 1.0
        """The least relative gap between the best and the next score of any choice."""
        self.alternatives: dict[Place, tuple[Alternatives, Nearest | None]] = {}

    def cells(self, name: str) -> dict[Index, Any]:
        return {place[1]: kept[place] for kept in (self.notes, self.steps) for place in kept if place[0] == name}

    def __contains__(self, name: str) -> bool:
        return bool(self.cells(name))

    def get(self, name: str, default: Any = None) -> Any:
        cells = self.cells(name)
        return nested(cells) if cells else default

    def __getitem__(self, name: str) -> Any:
        cells = self.cells(name)
        if not cells:
            raise KeyError(name)
        return nested(cells)


class Work:
    """Run plainly, it records the solution. Subclasses put a student's values in the solver's hands."""

    exact = False
    digits = 3
    """The significant digits to which a student rounds; in marking, those that the paper asks for."""

    def __init__(self, parts: Mapping[str, Part], mistake: Mistake | None = None) -> None:
        self.parts = parts
        self.mistake = mistake
        self.trace = Trace()

    def step(
        self,
        name: str,
        index: Any = (),
        value: Any = _ABSENT,
        *,
        also: Alternatives = (),
        nearest: Nearest | None = None,
        shortcuts: Alternatives = (),
        unless: Collection[Mistake] | None = None,
    ) -> Any:
        """Record a value that a student would write down, asked for or not, and return the value to go on with.

        A single value needs no `index`. `also` gives other right values: ties, the other sign, other textbook
        formulas. Where there are too many to list, `nearest(entry)` gives the right value that is closest to a
        student's entry. `shortcuts` are formulas that hold `unless` one of those mistakes is made (by default, any).
        """
        index, value = _placed(index, value)
        return self.record((name, index), value, self._with(also, shortcuts, unless) if shortcuts else also, nearest)

    def table(
        self,
        name: str,
        values: Any,
        at: Index | int = (),
        *,
        also: Alternatives = (),
        shortcuts: Alternatives = (),
        unless: Collection[Mistake] | None = None,
    ) -> Any:
        """Record each number of a vector or matrix as its own step, with `at` before its index.

        `also` and `shortcuts` give the whole array by other formulas.
        """
        result, part, at = np.array(values, dtype=object), self.parts.get(name), _index(at)
        others = self._with(also, shortcuts, unless)
        alternatives = _by_cell(others) if others else None
        for cell in _cells(result.shape):
            if part and part.symmetric and part.step_of(cell) != cell:
                result[cell] = result[part.step_of(cell)]
                self.note(name, cell, result[cell])
            else:
                result[cell] = self.record(
                    (name, at + cell), result[cell], alternatives(cell) if alternatives else (), None
                )
        return result

    def distribution(
        self, name: str, values: Any, at: Index | int = (), *, also: Alternatives = (), unless: Collection[Mistake] = ()
    ) -> Any:
        """Record a row of numbers that sum to 1, and return it. `also` gives the whole row by other formulas.

        Any of them may be found as 1 less the others, rounded or not, `unless` one of those mistakes is made.
        """
        row, alternatives = np.array(values, dtype=object), _by_cell(also)
        is_whole = len(row) > 1 and self.mistake not in unless
        for k, value in enumerate(row):
            rest = arithmetic.total(row[:k]) if k == len(row) - 1 else 1 - value
            others = alternatives((k,))
            if is_whole:
                others = partial(_or_what_is_left, others, rest, self.digits)
            row[k] = self.record((name, (*_index(at), k)), value, others, None)
        return row

    def partition(self, name: str, allowed: partitions.Allowed, count: int) -> tuple[tuple[int, ...], Sequence[int]]:
        """Record each item's cluster, given those of the `count` clusters that it may join; several in a tie.

        Any numbering of the clusters is right. Returns the clusters, and the number that each has in `allowed`.
        """
        lowest = tuple(homes[0] for homes in allowed)
        chosen = self.record(
            (name, ()),
            lowest,
            partial(partitions.other_assignments, allowed, count),
            lambda entry: entry if partitions.origins(entry, allowed, count) else lowest,
        )
        return chosen, partitions.origins(chosen, allowed, count) or range(1, count + 1)

    def up_to_scale(self, name: str, vector: Any) -> Any:
        """Record a direction, and return it at the scale that the student chose, on which later steps may depend."""
        return self.record((name, ()), vector, (), partial(_scaled_like, vector))

    def equation(self, name: str, g: Polynomial, *, also: Alternatives = ()) -> Polynomial:
        """Record the surface g = 0, which is right at any scale. The one returned is positive on the same side as g.

        A student's surface at right angles to g faces neither way. Then 0 is returned, which puts every point in a tie.
        """
        surface: Polynomial = self.record((name, ()), g, also, None)
        facing = sum(float(c) * float(surface.terms.get(powers, 0)) for powers, c in g.terms.items() if any(powers))
        return surface if surface is g else surface.map(lambda c: c * arithmetic.sign(facing))

    def choose(self, name: str, index: Any = (), scores: Any = _ABSENT, pick: Callable[..., Real] = max) -> Any:
        """Record and return the label with the `max` (or `min`) of these `scores`, a mapping. Any tied one is right."""
        index, scores = _placed(index, scores)
        best, *ties = arithmetic.tied_best(scores, pick)
        for label, score in scores.items():
            if label != best:
                a, b = float(score), float(scores[best])
                self.trace.closest_call = min(self.trace.closest_call, abs(a - b) / (max(abs(a), abs(b)) or 1))
        return self.record((name, index), best, ties, None)

    def note(self, name: str, index: Any = (), value: Any = _ABSENT) -> Any:
        """Record something for the worked solution only. Students are not thought to write or round it."""
        index, value = _placed(index, value)
        self.trace.notes[name, index] = arithmetic.tidy(value) if self.exact else value
        return value

    def makes(self, mistake: Mistake, *others: Mistake) -> bool:
        """Whether this run is to make `mistake`, or one of the `others`."""
        return self.mistake is mistake or self.mistake in others

    def goes_on(self, name: str, rows: int, *, needed: bool) -> bool:
        """Whether the run `name`, now `rows` long, gets another row. A student's may stop early or go on too long."""
        self.trace.runs.add(name)
        if needed and rows >= LONGEST_RUN:
            raise InputError(Message("the run does not end within %(limit)s steps", limit=LONGEST_RUN))
        return needed

    def resume(self, position: T, others: Iterable[T]) -> T:
        """Where a run goes on from: `position`, or after a wrong step whichever of `others` explains what follows."""
        return position

    def _with(self, also: Alternatives, shortcuts: Alternatives, unless: Collection[Mistake] | None) -> Alternatives:
        if not shortcuts or (self.mistake and (unless is None or self.mistake in unless)):
            return also
        return (lambda: [*listing(shortcuts), *listing(also)]) if also else shortcuts

    def record(self, place: Place, value: Any, also: Alternatives, nearest: Nearest | None) -> Any:
        """What every kind of step comes down to."""
        if also or nearest:
            self.trace.alternatives[place] = also, nearest
        result = self.trace.steps[place] = self.settle(place, value, also, nearest)
        return result

    def settle(self, place: Place, value: Any, also: Alternatives, nearest: Nearest | None) -> Any:
        """The value that a step takes."""
        return value

    def lookup(self, function: str, argument: Real, value: float) -> Real:
        """The value that an irrational square root, logarithm or exponential takes."""
        self.trace.lookups[function, argument] = value
        return value


class ExactWork(Work):
    """The run that makes the key."""

    exact = True

    def settle(self, place: Place, value: Any, also: Alternatives, nearest: Nearest | None) -> Any:
        return arithmetic.tidy(value)

    def lookup(self, function: str, argument: Real, value: float) -> Real:
        return arithmetic.symbolic(function, argument, super().lookup(function, argument, value))


def listing(also: Alternatives) -> list[Any]:
    return list(also() if callable(also) else also)


def _index(index: Any) -> Index:
    return index if isinstance(index, tuple) else (int(index),)


def _placed(index: Any, value: Any) -> tuple[Index, Any]:
    """The index and the value of a call that may have left the index out."""
    return ((), index) if value is _ABSENT else (_index(index), value)


@lru_cache(maxsize=256)
def _cells(shape: tuple[int, ...]) -> tuple[Index, ...]:
    return tuple(np.ndindex(shape))


def _by_cell(also: Alternatives) -> Callable[[Index], Alternatives]:
    """The alternatives for each cell, from those for a whole array. They are worked out once, if at all."""
    arrays: list[Any] = []

    def listed(cell: Index) -> list[Any]:
        arrays[:] = arrays or [np.array(other, dtype=object) for other in listing(also)]
        return [other[cell] for other in arrays]

    return lambda cell: partial(listed, cell) if also else ()


def _or_what_is_left(also: Alternatives, rest: Real, digits: int) -> list[Any]:
    return [*listing(also), 1 - rest, 1 - rounded(rest, digits)]


def _scaled_like(vector: Any, entry: Any) -> Any:
    """The multiple of `vector` that is nearest to `entry`, in relative terms as rounding errors are."""
    ratios = [a / b for a, b in zip(entry, vector, strict=True) if a and b]
    return vector * ((sum(ratios) / Fraction(len(ratios)) if ratios else 0) or 1)
