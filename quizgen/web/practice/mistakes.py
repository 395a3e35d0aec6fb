"""The mistakes that a learner has made and not yet avoided."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date

from quizgen.marking.slips import SLIPS
from quizgen.messages import Wording
from quizgen.papers import bank
from quizgen.papers.bank import Source
from quizgen.papers.catalogue import Catalogue
from quizgen.web.practice import revealing
from quizgen.web.practice.course import Unit
from quizgen.web.practice.progress import Progress
from quizgen.web.practice.schedule import Attempt, identity, under_present_topics

RECURRING = 2
"""The number of problems from which a mistake is worth a problem of its own."""
SEEDS_TRIED = 4


@dataclass(frozen=True)
class Habit:
    """A named mistake, with the number of problems in which it was made."""

    unit: Unit
    name: str
    feedback: Wording
    count: int


def habits(
    progress: Progress, learner: str, made: Sequence[Attempt], catalogue: Catalogue, least: int = 1
) -> Iterator[Habit]:
    """Those made in at least so many problems and not avoided since, commonest first. Each is looked into only when asked for."""
    known = bank.problems(catalogue)
    last_made: dict[tuple[Unit, str], dict[str, float]] = {}
    for check in under_present_topics(progress.mistaken_checks(learner), known):
        key = Unit(check.topic, check.exercise), check.mistake
        last_made.setdefault(key, {})[identity(check.problem, known)] = check.time
    for (unit, name), when in sorted(last_made.items(), key=lambda item: (-len(item[1]), -max(item[1].values()))):
        if len(when) < least or not bank.select(catalogue, unit.exercise, unit.topic):
            continue
        listed = {mistake.name: mistake.feedback for mistake in catalogue.exercise(unit.exercise).mistakes}
        since = [later.problem for later in made if later.unit == unit and _is_clear_of(later, when, known)]
        feedback = (SLIPS | listed).get(name)
        if feedback and not (since and _is_avoided(progress, catalogue, unit, name, since)):
            yield Habit(unit, name, feedback, len(when))


def _is_clear_of(attempt: Attempt, when: Mapping[str, float], known: Mapping[str, Source]) -> bool:
    """Whether it was solved alone after a mistake was last made, and without it. `when` has that time for each problem."""
    if attempt.outcome != "alone" or attempt.time <= max(when.values()):
        return False
    if attempt.problem not in when:
        return True
    return attempt.problem in known and attempt.day > date.fromtimestamp(when[attempt.problem])  # A fixed one, anew.


def _is_avoided(progress: Progress, catalogue: Catalogue, unit: Unit, mistake: str, solved: Sequence[str]) -> bool:
    """Whether it would have shown in one of the `solved` problems. Any will do if the bank has none that shows it."""
    known = bank.problems(catalogue)
    if mistake in SLIPS:
        return True
    for problem in solved:
        name, _, seed = (problem, "", "0") if problem in known else problem.rpartition("/")
        if name in known and revealing.shows(progress, catalogue, mistake, known[name], int(seed)):
            return True
    sources = bank.select(catalogue, unit.exercise, unit.topic)
    return not revealing.in_the_bank(progress, catalogue, mistake, sources, range(SEEDS_TRIED))
