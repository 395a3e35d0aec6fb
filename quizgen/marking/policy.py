"""Verdicts, and what a paper gives for them."""

from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction


class Verdict(StrEnum):
    """From best to worst."""

    CORRECT = "correct"
    CARRIED = "carried"
    IMPRECISE = "imprecise"
    BLANK = "blank"
    WRONG = "wrong"
    UNREADABLE = "unreadable"


@dataclass(frozen=True)
class Policy:
    """The significant digits that a paper asks for, and the share of a step's points that each verdict earns."""

    digits: int = 3
    carried: Fraction = Fraction(1)
    imprecise: Fraction = Fraction(1, 2)

    def credit(self, verdict: Verdict) -> Fraction | int:
        credits: dict[Verdict, Fraction | int] = {
            Verdict.CORRECT: 1,
            Verdict.CARRIED: self.carried,
            Verdict.IMPRECISE: self.imprecise,
        }
        return credits.get(verdict, 0)
