"""Run a solver over a student's entries."""

import math
from collections.abc import Hashable, Iterable
from contextlib import suppress
from enum import Enum, auto
from fractions import Fraction
from itertools import starmap
from typing import Any, TypeVar

import numpy as np

from quizgen.answers.entry import Entry
from quizgen.answers.tables import LONGEST_RUN
from quizgen.core.exercise import BREAKDOWNS, Problem
from quizgen.core.parts import Place
from quizgen.core.work import Alternatives, Mistake, Nearest, Work, listing
from quizgen.marking.transcript import Fork, Transcript

T = TypeVar("T")


class Carry(Enum):
    """Which of a student's entries later steps are computed from."""

    CHOICES = auto()
    """None but free choices: the key, under the student's own signs and ties."""
    ACCEPTED = auto()
    """Those that match or only lack digits, as written."""
    WRITTEN = auto()
    """All, as written."""
    IN_FULL = auto()
    """All; those that match or only lack digits with every digit, as a calculator holds them."""
    BLINDLY = auto()
    """All, as written, even impossible ones. It earns nothing, but shows what the student did."""


class _EnoughError(Exception):
    pass


class Replay(Work):
    """One run of the solver. Afterwards `targets` holds the right values of each entry that it reached."""

    def __init__(
        self,
        problem: Problem,
        transcript: Transcript,
        digits: int,
        carry: Carry,
        mistake: Mistake | None = None,
        pinned: frozenset[Entry] = frozenset(),
    ) -> None:
        super().__init__(problem.parts, mistake)
        self.problem, self.transcript, self.digits, self.carry = problem, transcript, digits, carry
        self.key = problem.sketch.steps
        self.pinned = pinned
        self.follows = carry not in (Carry.CHOICES, Carry.ACCEPTED)
        self.keeps_digits = carry in (Carry.CHOICES, Carry.IN_FULL)
        self.targets: dict[Place, list[Any]] = {}
        self.fits: dict[Place, int] = {}
        """For each entry that matches a target, that target's position."""
        self.coarse: set[Place] = set()
        self.forks: dict[Fork, int] = {}
        """How many ways each fork can go."""
        self.stopped: set[Place] = set()
        """The first missing row of each run that ends early."""
        self._slip: Place | None = None
        self._awaited: set[Place] = set()
        self._choices_read: list[tuple[Fork, list[Any]]] = []
        self._bars_read: set[Place] = set()
        self._matches: list[tuple[Any, Any]] = []
        """Each value that was matched, as written and in full."""

    def play(self, given: Any = None, until: Iterable[Place] = ()) -> "Replay":
        """Run the solver to its end, or only `until` these steps are reached."""
        self._awaited = set(until)
        with suppress(*BREAKDOWNS, _EnoughError):
            self.problem.run(self, given)
        return self

    @property
    def setting(self) -> Hashable:
        """All that decides how it runs, but for its transcript and whether it keeps digits."""
        return id(self.problem), id(self.mistake), self.digits, self.pinned, self.follows, self.carry is Carry.BLINDLY

    def is_repeated_by(self, other: "Replay") -> bool:
        """Whether `other`, of the same `setting`, differs in nothing that this one read, and so would run alike."""
        ours, theirs = self.transcript, other.transcript
        return (
            ours.entries is theirs.entries
            and ours.lengths == theirs.lengths
            and all(self._goes_alike(theirs, fork, ways) for fork, ways in self._choices_read)
            and self._bars_read.isdisjoint(ours.barred ^ theirs.barred)
            and (self.keeps_digits == other.keeps_digits or all(starmap(_are_identical, self._matches)))
        )

    def _goes_alike(self, other: Transcript, fork: Fork, ways: list[Any]) -> bool:
        """Whether `other` takes the same way, or one that leads to the very value that this took for want of a choice."""
        ours, theirs = self.transcript.choices.get(fork), other.choices.get(fork)
        return ours == theirs or (ours is None and _are_identical(ways[0], ways[(theirs or 0) % len(ways)]))

    def record(self, place: Place, value: Any, also: Alternatives, nearest: Nearest | None) -> Any:
        result = self.trace.steps[place] = self.settle(place, value, also, nearest)
        if place in self._awaited:
            self._awaited.remove(place)
            if not self._awaited:
                raise _EnoughError
        return result

    def settle(self, place: Place, value: Any, also: Alternatives, nearest: Nearest | None) -> Any:
        self._slip = None
        entry = self.transcript.entries.get(place)
        if entry is None:
            return self.unwritten(place, self._chosen(place, [value, *listing(also)]) if also else value)
        kind = self.parts[place[0]].kind
        targets = self.targets[place] = [self._without_noise(place, value)]
        accepts = kind.is_close if entry in self.pinned else kind.accepts
        if accepts(entry.value, targets[0], self.digits):
            self.fits[place] = 0
            return self.matched(place, entry, targets[0])
        targets += listing(also)
        if nearest and kind.is_possible(entry.value):
            targets.append(nearest(entry.value))
        for position, target in enumerate(targets[1:], 1):
            if accepts(entry.value, target, self.digits):
                self.fits[place] = position
                return self.matched(place, entry, target)
        return self.missed(place, entry, targets)

    def missed(self, place: Place, entry: Entry, targets: list[Any]) -> Any:
        """What to go on with after an entry that matches none of its `targets`."""
        kind = self.parts[place[0]].kind
        for target in targets:
            if kind.is_coarse(entry, target, self.digits):
                self.coarse.add(place)
                return self.matched(place, entry, target)
        if not self.follows or not self.is_usable(place, entry):
            return self.unwritten(place, self._chosen(place, targets))
        self._slip = place
        if place in self.key and kind.matches(entry.value, self.key[place], self.digits):
            return self.matched(place, entry, self.key[place])
        return entry.value

    def matched(self, place: Place, entry: Entry, target: Any) -> Any:
        self._matches.append((entry.value, target))
        return target if self.keeps_digits else entry.value

    def is_usable(self, place: Place, entry: Entry) -> bool:
        """Whether later steps may be carried from this wrong entry."""
        self._bars_read.add(place)
        return self.carry is Carry.BLINDLY or (
            place not in self.transcript.barred and self.parts[place[0]].kind.is_possible(entry.value)
        )

    def unwritten(self, place: Place, value: Any) -> Any:
        return value

    def goes_on(self, name: str, rows: int, *, needed: bool) -> bool:
        written = self.transcript.lengths.get(name)
        if written is None:
            return super().goes_on(name, rows, needed=needed)
        if rows >= written and needed and self.follows:
            self.stopped.add((name, (rows,)))
            return False
        return rows < written or (needed and rows < LONGEST_RUN)

    def resume(self, position: T, others: Iterable[T]) -> T:
        if self._slip is None:
            return position
        return self._way(("resume", self._slip), [position, *(other for other in others if other != position)])

    def _chosen(self, place: Place, values: list[Any]) -> Any:
        """Which of a step's right values the student took, unseen. Formulas that agree leave nothing to choose."""
        is_open = ("choice", place) in self.transcript.choices or not all(are_alike(values[0], v) for v in values[1:])
        return self._way(("choice", place), values, is_open=is_open)

    def _way(self, fork: Fork, ways: list[T], *, is_open: bool = True) -> T:
        self._choices_read.append((fork, ways))
        if is_open:
            self.forks[fork] = len(ways)
        return ways[self.transcript.choices.get(fork, 0) % len(ways)]

    def _without_noise(self, place: Place, value: Any) -> Any:
        """`value`, with 0 for floating-point noise where the key has exactly 0."""
        key = self.problem.exact_zeros.get(place)
        if key is None:
            return value
        if isinstance(value, np.ndarray):
            return np.where(key & (np.abs(value.astype(float)) < 1e-11), 0, value)
        return 0 if isinstance(value, float) and abs(value) < 1e-11 else value


def are_alike(first: Any, second: Any) -> bool:
    if isinstance(first, Fraction | float | int) and isinstance(second, Fraction | float | int):
        return math.isclose(first, second, rel_tol=1e-9)
    if isinstance(first, np.ndarray) and isinstance(second, np.ndarray):
        return first.shape == second.shape and all(map(are_alike, first.flat, second.flat))
    return first is second


def _are_identical(first: Any, second: Any) -> bool:
    """Whether no solver could tell the two apart: 3 and 3.0 are not, as they divide differently."""
    if type(first) is not type(second):
        return False
    if isinstance(first, np.ndarray | tuple | frozenset):
        return len(first) == len(second) and all(map(_are_identical, first, second))
    return isinstance(first, Fraction | int | str) and first == second
