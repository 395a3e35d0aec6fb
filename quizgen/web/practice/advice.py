"""From a learner's checks to their standing in each topic, their recurring mistakes, and what to do next."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from quizgen.web.practice.progress import Check

DAY = 86_400
DAYS_TO_FORGET = 14
UNSEEN_NEED = 0.7
"""A topic never tried ranks after a weak one, and before one that is known and fresh."""


@dataclass(frozen=True)
class Standing:
    problems: int = 0
    mastery: float = 0.0
    """From 0 to 1: each new problem counts as much as all before it."""
    last: float = 0.0

    def need(self, now: float) -> float:
        if not self.problems:
            return UNSEEN_NEED
        return 1 - self.mastery + 0.8 * min(1, (now - self.last) / DAY / DAYS_TO_FORGET)

    @property
    def level(self) -> str:
        return "easy" if self.mastery < 0.5 else "medium" if self.mastery < 0.85 or self.problems < 2 else "hard"


def standings(checks: Sequence[Check], by: str) -> dict[str, Standing]:
    """By "topic" or by "exercise". A problem scores the mean of its first and last check; a helped one counts half."""
    problems: dict[str, list[Check]] = {}
    for check in checks:
        problems.setdefault(check.problem, []).append(check)
    found: dict[str, Standing] = {}
    for tries in problems.values():
        score = sum(check.share / (1 + check.helped) for check in (tries[0], tries[-1])) / 2
        before = found.get(getattr(tries[0], by), Standing(mastery=score))
        found[getattr(tries[0], by)] = Standing(
            before.problems + 1, (before.mastery + score) / 2, max(before.last, tries[-1].time)
        )
    return found


def neediest(names: Sequence[str], known: dict[str, Standing], now: float) -> list[str]:
    return sorted(names, key=lambda name: -known.get(name, Standing()).need(now))


def recurring_mistakes(checks: Sequence[Check]) -> list[tuple[str, str, int]]:
    """Each exercise and named mistake, with the number of problems in which it was made, commonest first."""
    made = dict.fromkeys((check.exercise, check.mistake, check.problem) for check in checks if check.mistake)
    counts = Counter((exercise, mistake) for exercise, mistake, _ in made)
    return [(exercise, mistake, count) for (exercise, mistake), count in counts.most_common()]
