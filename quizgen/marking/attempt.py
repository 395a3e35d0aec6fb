"""Find the reading of a script that leaves the fewest errors."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from quizgen.answers.entry import Entry
from quizgen.core.exercise import Problem
from quizgen.core.parts import Place
from quizgen.core.work import Mistake
from quizgen.marking.precision import MORE_DIGITS, doubtful_long_entries, precise_parts
from quizgen.marking.replay import Carry, Replay
from quizgen.marking.replays import Replays
from quizgen.marking.rounding import DecimalReplay, RoundingReplay, decimals_kept
from quizgen.marking.transcript import Transcript

ROUNDING_REPLAYS = 40
SCREENING_REPLAYS = 5
"""A few replays show whether an entry is a near miss; only then are the rest run."""
LOOKS = (1, 2, 3, 4, 7, 10, 15, 22, 30)
"""After so many replays, it is worth looking whether the rest are needed."""
MOST_READINGS = 60
ERRORS_LOOKED_PAST = 3

Samples = dict[tuple[Place, str, int], list[Any]]
"""What rounding replays gave for a step, by the course that they took and the position of the target."""


@dataclass(frozen=True, eq=False)
class Attempt:
    """A script, judged by replays that are run only when needed. With a `mistake`, the solver makes it too."""

    problem: Problem
    transcript: Transcript
    digits: int
    mistake: Mistake | None = None
    given: Any = None
    pinned: frozenset[Entry] = frozenset()
    """Entries beside which the student's others are so precise that rounding is no excuse."""
    replays: Replays = field(default_factory=Replays)
    """Shared by all the attempts that are derived from one."""

    def replay(self, carry: Carry, until: Collection[Place] = ()) -> Replay:
        replay = Replay(self.problem, self.transcript, self.digits, carry, self.mistake, self.pinned)
        return self.replays.played(replay, self.given, until)

    @cached_property
    def key(self) -> Replay:
        return self.replay(Carry.CHOICES)

    @cached_property
    def accepted(self) -> Replay:
        return self.replay(Carry.ACCEPTED)

    @cached_property
    def written(self) -> Replay:
        return self.replay(Carry.WRITTEN)

    @cached_property
    def in_full(self) -> Replay:
        return self.replay(Carry.IN_FULL)

    @cached_property
    def unmatched(self) -> list[Place]:
        """The entries that match no target of any replay, in the order of the work."""
        left = set(self.transcript.entries) - set(self.key.fits)
        for name in ("written", "in_full"):
            left = left and left - set(getattr(self, name).fits)
        return self.in_order(left)

    @cached_property
    def _off_target(self) -> list[Place]:
        """The unmatched entries that are not even a target with too few digits."""
        return [p for p in self.unmatched if not any(p in r.coarse for r in (self.key, self.written, self.in_full))]

    @cached_property
    def by_few_decimals(self) -> set[Place]:
        """The entries that are off because unwritten values were rounded to as few decimals as the written ones."""
        is_a_trial = self.mistake is not None or self.given is not None  # Diagnosis makes too many to afford this.
        places = [] if is_a_trial else self._roundable(self._off_target)
        found: set[Place] = set()
        if places and (decimals := decimals_kept(self.problem, self.transcript, self.digits)):
            for halves_to_even in (False, True):
                replay = DecimalReplay(self.problem, self.transcript, self.digits, decimals, to_even=halves_to_even)
                replay = self.replays.played(replay, until=places)
                found |= set(filter(replay.gives, places))
                if not replay.met_half:
                    break
        return found

    def _roundable(self, places: list[Place]) -> list[Place]:
        return [place for place in places if self.problem.parts[place[0]].kind.can_be_rounded]

    @cached_property
    def misfits(self) -> list[Place]:
        """The unmatched entries that too few digits do not explain."""
        return [place for place in self._off_target if place not in self.by_few_decimals]

    @cached_property
    def stopped(self) -> set[Place]:
        """The first missing row of each run that ends before it should."""
        lengths = self.transcript.lengths.items()
        is_short = any((name, (rows,)) in self.key.trace.steps for name, rows in lengths)
        if not self.unmatched and not self.transcript.surplus and len(self.key.fits) == len(self.transcript.entries):
            return {(name, (rows,)) for name, rows in lengths if (name, (rows,)) in self.key.trace.steps}
        if not lengths or (not is_short and all(place in self.key.fits for place in self._last_rows())):
            return set()
        return self.written.stopped & self.in_full.stopped

    def _last_rows(self) -> list[Place]:
        return [(name, (rows - 1,)) for name, rows in self.transcript.lengths.items()]

    @property
    def errors(self) -> int:
        return len(self.misfits) + len(self.stopped) + len(self.transcript.skipped) + len(self.transcript.surplus)

    def in_order(self, places: set[Place]) -> list[Place]:
        if len(places) < 2:
            return list(places)
        order = {place: n for n, place in enumerate({**self.written.trace.steps, **self.key.trace.steps})}
        return sorted(places, key=lambda place: (order.get(place, len(order)), place))

    @cached_property
    def within_rounding(self) -> set[Place]:
        """The unmatched entries that honest rounding can reach."""
        return self.reached(set(self.unmatched))

    def reached(self, wanted: set[Place]) -> set[Place]:
        """The same, among the `wanted` ones."""
        doubtful = self._roundable(self.unmatched)
        pinned = [place for place in doubtful if self.transcript.entries[place] in self.pinned]
        others = [place for place in doubtful if place not in pinned]
        return self._reached(others, wanted, self.digits) | self._reached(pinned, wanted, self.digits + MORE_DIGITS)

    def _reached(self, doubtful: list[Place], wanted: set[Place], kept: int) -> set[Place]:
        """Those of the `doubtful` entries that are `wanted`, and lie in the range of replays which keep so many digits."""
        accepted = set(self.transcript.entries) - set(self.unmatched)
        samples: Samples = {}
        for seed in range(ROUNDING_REPLAYS):
            if seed == SCREENING_REPLAYS:
                near = self._holding("nears", samples, kept) | set(doubtful).difference(self.misfits)
                doubtful = list(near - self._holding("reaches", samples, kept))
            undecided = wanted.intersection(doubtful)
            # A range only widens, so an entry that it has reached needs no more replays.
            if not undecided or (seed in LOOKS and undecided <= self._holding("reaches", samples, kept)):
                break
            replay = RoundingReplay(self.in_full, self.transcript, accepted, seed, kept)
            replay.play(self.given, until=doubtful)
            course = repr(replay.course)
            for place in doubtful:
                for position, target in enumerate(replay.targets.get(place, ())):
                    samples.setdefault((place, course, position), []).append(target)
            if not replay.is_random:
                break
        return self._holding("reaches", samples, kept) & wanted

    def _holding(self, test: str, samples: Samples, digits: int) -> set[Place]:
        return {
            place
            for (place, _, _), targets in samples.items()
            if getattr(self.problem.parts[place[0]].kind, test)(self.transcript.entries[place].value, targets, digits)
        }

    def barring(self, places: frozenset[Place]) -> "Attempt":
        """The attempt with nothing carried from `places`, nor from the entries that merely follow from them."""
        if not places:
            return self
        # Barring bites only on an entry that misfits, so of those that fit now it stops just the followers.
        fitting = self.transcript.entries.keys() - set(self.misfits)
        return replace(self, transcript=replace(self.transcript, barred=places | fitting))


def pins(attempt: Attempt) -> frozenset[Entry]:
    """Each long entry that stands among precise ones, and is not close to the key."""
    doubtful = doubtful_long_entries(attempt.key)
    if not doubtful:
        return frozenset()
    precise = set(precise_parts({name for name, _ in doubtful}, [attempt.key, attempt.written]))
    return frozenset(attempt.transcript.entries[place] for place in doubtful if place[0] in precise)


def best_reading(attempt: Attempt) -> Attempt:
    """Settle, one at a time, what the script does not show: unwritten choices, and where a run went on from."""
    budget = MOST_READINGS
    while attempt.errors and budget > 0:
        best = attempt
        for transcript in _other_readings(attempt):
            other = replace(attempt, transcript=transcript)
            best = other if other.errors < best.errors else best
            budget -= 1
            if best.errors == 0 or budget == 0:
                break
        if best is attempt:
            break
        attempt = best
    return attempt


def _other_readings(attempt: Attempt) -> Iterator[Transcript]:
    transcript, early = attempt.transcript, attempt.misfits[:ERRORS_LOOKED_PAST]
    for fork, ways in (attempt.key.forks | attempt.written.forks).items():
        if fork not in transcript.choices and (fork[0] == "choice" or (attempt.errors > 1 and fork[1] in early)):
            yield from (transcript.choosing(fork, way) for way in range(1, ways))
    if attempt.errors > 1:
        edited = [place for place, _ in transcript.surplus] + list(transcript.skipped)
        for place in early:
            if place[0] in transcript.lengths and all(place >= other for other in edited):
                yield transcript.with_row_skipped(place)
                yield transcript.with_row_surplus(place)
        if len(attempt.misfits) <= 4:  # A miscopied entry is not the one that the student went on with.
            yield from (
                replace(transcript, barred=transcript.barred | {p}) for p in early[:-1] if p not in transcript.barred
            )
