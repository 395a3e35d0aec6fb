"""The recorder that a solver passes each result through."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np

from quizgen.answers.numbers import Real
from quizgen.answers.tables import LONGEST_RUN, Index
from quizgen.core import arithmetic
from quizgen.core.parts import Part, Place, nested
from quizgen.errors import InputError
from quizgen.messages import Message

T = TypeVar("T")
Alternatives = Iterable[Any] | Callable[[], Iterable[Any]]
Nearest = Callable[[Any], Any]


@dataclass(frozen=True)
class Mistake:
    """A rule that students get wrong. `when(given, options)` says whether it can show in a problem."""

    name: str
    feedback: Message
    when: Callable[[Any, Any], bool] = lambda given, options: True


class Trace:
    """What a solver recorded. `trace["alpha"]` is that step's value, or nested lists of its values."""

    def __init__(self) -> None:
        self.steps: dict[Place, Any] = {}
        self.notes: dict[Place, Any] = {}
        self.lookups: dict[tuple[str, Real], float] = {}
        self.closest_call = 1.0
        """The least relative gap between the best and the next score of any choice."""
        self.alternatives: dict[Place, tuple[Alternatives, Nearest | None]] = {}

    def cells(self, name: str) -> dict[Index, Any]:
        return {index: value for (step, index), value in (self.notes | self.steps).items() if step == name}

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

    def __init__(self, parts: Mapping[str, Part], mistake: Mistake | None = None) -> None:
        self.parts = parts
        self.mistake = mistake
        self.trace = Trace()

    def step(
        self, name: str, index: Index, value: Any, *, also: Alternatives = (), nearest: Nearest | None = None
    ) -> Any:
        """Record a value that a student would write down, asked for or not, and return the value to go on with.

        `also` gives other right values: ties, the other sign, other textbook formulas. Where there are too many
        to list, `nearest(entry)` gives the right value that is closest to a student's entry.
        """
        if also or nearest:
            self.trace.alternatives[name, index] = also, nearest
        result = self.trace.steps[name, index] = self.settle((name, index), value, also, nearest)
        return result

    def table(self, name: str, values: Any, at: Index = (), *, also: Alternatives = ()) -> Any:
        """Record each number of a vector or matrix as its own step, with `at` before its index.

        `also` gives the whole array by other formulas.
        """
        result = np.array(values, dtype=object)
        part = self.parts.get(name)
        others: list[Any] = []

        def alternatives(cell: Index) -> Alternatives:
            def listed() -> list[Any]:
                others[:] = others or [np.array(other, dtype=object) for other in listing(also)]
                return [other[cell] for other in others]

            return listed if also else ()

        for cell in np.ndindex(result.shape):
            if part and part.step_of(cell) != cell:
                result[cell] = result[part.step_of(cell)]
                self.note(name, cell, result[cell])
            else:
                result[cell] = self.step(name, at + cell, result[cell], also=alternatives(cell))
        return result

    def choose(self, name: str, index: Index, scores: Mapping[T, Real], pick: Callable[..., Real] = max) -> T:
        """Record and return the label with the `max` (or `min`) score. Any tied label is right."""
        best, *ties = arithmetic.tied_best(scores, pick)
        for label, score in scores.items():
            if label != best:
                a, b = float(score), float(scores[best])
                self.trace.closest_call = min(self.trace.closest_call, abs(a - b) / (max(abs(a), abs(b)) or 1))
        chosen: T = self.step(name, index, best, also=ties)
        return chosen

    def note(self, name: str, index: Index, value: T) -> T:
        """Record something for the worked solution only. Students are not thought to write or round it."""
        self.trace.notes[name, index] = arithmetic.tidy(value) if self.exact else value
        return value

    def makes(self, mistake: Mistake) -> bool:
        """Whether this run is to make `mistake`."""
        return self.mistake is mistake

    def goes_on(self, name: str, rows: int, *, needed: bool) -> bool:
        """Whether the run `name`, now `rows` long, gets another row. A student's may stop early or go on too long."""
        if needed and rows >= LONGEST_RUN:
            raise InputError(Message("the run does not end within %(limit)s steps", limit=LONGEST_RUN))
        return needed

    def resume(self, position: T, others: Iterable[T]) -> T:
        """Where a run goes on from: `position`, or after a wrong step whichever of `others` explains what follows."""
        return position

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
