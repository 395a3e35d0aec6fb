"""From a learner's attempts to their standing in each topic, their recurring mistakes, and what to do next."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from quizgen.web.progress import Attempt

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


def standings(attempts: Sequence[Attempt], by: str) -> dict[str, Standing]:
    """By "topic" or by "exercise". A problem scores the mean of its first and last check; a helped one counts half."""
    problems: dict[str, list[Attempt]] = {}
    for attempt in attempts:
        problems.setdefault(attempt.problem, []).append(attempt)
    found: dict[str, Standing] = {}
    for checks in problems.values():
        score = sum(check.share / (1 + check.helped) for check in (checks[0], checks[-1])) / 2
        before = found.get(getattr(checks[0], by), Standing(mastery=score))
        found[getattr(checks[0], by)] = Standing(
            before.problems + 1, (before.mastery + score) / 2, max(before.last, checks[-1].time)
        )
    return found


def neediest(names: Sequence[str], known: dict[str, Standing], now: float) -> list[str]:
    return sorted(names, key=lambda name: -known.get(name, Standing()).need(now))


def recurring_mistakes(attempts: Sequence[Attempt]) -> list[tuple[str, str, int]]:
    """Each exercise and named mistake, with the number of problems in which it was made, commonest first."""
    made = dict.fromkeys(
        (attempt.exercise, attempt.mistake, attempt.problem) for attempt in attempts if attempt.mistake
    )
    counts = Counter((exercise, mistake) for exercise, mistake, _ in made)
    return [(exercise, mistake, count) for (exercise, mistake), count in counts.most_common()]
