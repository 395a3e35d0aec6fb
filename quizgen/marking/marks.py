"""What marking a question gives."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from quizgen.answers.shapes import Index
from quizgen.core.parts import Place, nested
from quizgen.marking.policy import Policy, Verdict
from quizgen.messages import Message

FROM_BEST = list(Verdict)


@dataclass(frozen=True)
class Cell:
    """One cell of an answer. A fixed or mirrored one does not count."""

    verdict: Verdict
    text: str = ""
    counts: bool = True


@dataclass(frozen=True)
class PartMarks:
    """A part's cells. A run that stops early has `unseen` more steps, which are not shown, to keep its length secret."""

    cells: Mapping[Index, Cell]
    unseen: int = 0
    unreadable: Message | None = None

    @property
    def verdicts(self) -> Any:
        return nested({index: cell.verdict.value for index, cell in self.cells.items()})

    @property
    def worst(self) -> Verdict:
        return max((cell.verdict for cell in self.cells.values()), key=FROM_BEST.index, default=Verdict.CORRECT)

    def share(self, policy: Policy) -> Fraction:
        """The share of the part's points that is earned."""
        verdicts = [cell.verdict for cell in self.cells.values() if cell.counts]
        earned = sum(policy.credit(verdict) * verdicts.count(verdict) for verdict in set(verdicts))
        return Fraction(earned, len(verdicts) + self.unseen) if verdicts else Fraction(1)


@dataclass(frozen=True)
class Guidance:
    """The feedback for a student who will try again. It gives away no right value."""

    on_the_slip: tuple[Message, ...] = ()
    """Where the first slip is, why, and what was carried from it."""
    remarks: tuple[Message, ...] = ()
    stopped: frozenset[Place] = frozenset()
    """The first missing row of each run that ends early. An exam marks it wrong; in practice it may be yet to come."""


@dataclass(frozen=True)
class Marks:
    """Each asked part's marks, the feedback, the first wrong step, and the name of a recognised mistake or slip."""

    parts: Mapping[str, PartMarks]
    feedback: tuple[Message, ...] = ()
    first_slip: Place | None = None
    mistake: str | None = None
    guidance: Guidance = Guidance()

    def score(self, points: Mapping[str, Fraction], policy: Policy) -> Fraction:
        return sum((worth * self.parts[name].share(policy) for name, worth in points.items()), Fraction(0))
