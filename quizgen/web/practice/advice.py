"""What a learner should do next and why, and which of the bank's problems to give them for it."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Literal

from quizgen.papers import bank
from quizgen.papers.bank import LEVELS, Source
from quizgen.papers.catalogue import Catalogue
from quizgen.web.practice import mistakes, schedule
from quizgen.web.practice.course import Unit
from quizgen.web.practice.mistakes import Habit
from quizgen.web.practice.progress import Progress


@dataclass(frozen=True)
class Step:
    unit: Unit
    reason: Literal["due", "mistake", "unsolved", "first", "new", "ahead"]
    habit: Habit | None = None


class Adviser:
    """One learner's history, as it stands on one day."""

    def __init__(self, progress: Progress, learner: str, catalogue: Catalogue, today: date) -> None:
        self.catalogue, self.today = catalogue, today
        self._progress, self._learner = progress, learner
        known, helped = bank.problems(catalogue), progress.helped(learner)
        self.attempts = schedule.attempts(progress.checks(learner), helped, known)
        self.standings = schedule.standings(self.attempts)
        self._latest = {attempt.problem: attempt for attempt in self.attempts}
        self._seen = {schedule.identity(name, known): date.fromtimestamp(moment) for name, moment in helped.items()}
        self._seen |= {name: max(last.day, self._seen.get(name, date.min)) for name, last in self._latest.items()}

    def due(self, units: Sequence[Unit]) -> list[Unit]:
        """Those to revise today, the longest overdue first."""
        waiting = [unit for unit in units if unit in self.standings and self.standings[unit].due <= self.today]
        return sorted(waiting, key=lambda unit: self.standings[unit].due)

    def solved(self, units: Sequence[Unit]) -> int:
        return sum(self.standings[unit].box > 0 for unit in units if unit in self.standings)

    def step(self, units: Sequence[Unit]) -> Step:
        """Revision, then a recurring mistake, then the unit in hand until it is solved, then the course's next one."""
        units = [unit for unit in units if self._has_more(unit)] or units
        made = [attempt for attempt in self.attempts if attempt.unit in units]
        if due := self.due(units):
            return Step(due[0], "due")
        recurring = mistakes.habits(self._progress, self._learner, made, self.catalogue, mistakes.RECURRING)
        if habit := next((habit for habit in recurring if habit.unit in units), None):
            return Step(habit.unit, "mistake", habit)
        if made and not self.standings[made[-1].unit].box:
            return Step(made[-1].unit, "unsolved")
        if new := [unit for unit in units if unit not in self.standings]:
            nearby = [unit for unit in new if self.attempts and unit.topic == self.attempts[-1].unit.topic]
            return Step((nearby or new)[0], "new" if self.attempts else "first")
        return Step(min(units, key=lambda unit: (self.standings[unit].latest.day, self.standings[unit].due)), "ahead")

    def _has_more(self, unit: Unit) -> bool:
        return bool(self.choices(bank.select(self.catalogue, unit.exercise, unit.topic)))

    def unseen(self, sources: Sequence[Source]) -> list[Source]:
        """The problems that draw new numbers, and the fixed ones that were neither answered nor helped."""
        return [source for source in sources if source.given is None or source.id not in self._seen]

    def choices(self, sources: Sequence[Source], after: str = "") -> list[Source]:
        """The problems of one unit that are worth giving, the best first. `after` is the one just left."""
        sources = sorted(sources, key=lambda source: LEVELS.index(source.level))
        fresh = self.unseen(sources)
        if any(source.given is None for source in sources):
            standing = self.standings.get(Unit(sources[0].topic, sources[0].exercise))
            fresh = [source for source in fresh if source.given is None or source.id != after]
            wanted = standing.difficulty if standing else 0
            return sorted(fresh, key=lambda source: (abs(LEVELS.index(source.level) - wanted), source.id == after))
        if after:
            # From a skipped question go only forwards, so that skipping comes to an end.
            names = [source.id for source in fresh]
            return fresh[names.index(after) + 1 :] if after in names else fresh
        return fresh or [source for source in self.for_revision(sources) if self._seen[source.id] < self.today]

    def for_revision(self, sources: Sequence[Source]) -> list[Source]:
        """The fixed problems that were seen: those not solved alone first, then the longest ago."""
        known = {name for name, attempt in self._latest.items() if attempt.outcome == "alone"}
        seen = [source for source in sources if source.id in self._seen]
        return sorted(seen, key=lambda source: (source.id in known, self._seen[source.id]))
