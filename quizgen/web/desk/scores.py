"""Scores as markers type them at the desk: out of what the part is worth today."""

from fractions import Fraction

from quizgen.exams.entries import Decision
from quizgen.exams.scores import share_of

__all__ = ["LONGEST_COMMENT", "decision", "share_of"]

LONGEST_COMMENT = 5000


def decision(student: str, field: str, share: Fraction) -> Decision:
    """A recorded score is out of the printed points, which may not be today's, so this one is a percentage."""
    return Decision("score", student, field, f"{float(100 * share):.12f}".rstrip("0").rstrip(".") + "%")
