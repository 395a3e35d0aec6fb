"""`instructor/overrides.csv`: scores set by hand, each with its reason. They hold through every regrade."""

import re
from dataclasses import dataclass
from fractions import Fraction

from quizgen.answers.numbers import is_short_decimal
from quizgen.core.reading import rational
from quizgen.errors import InputError
from quizgen.exams.scheme import Scheme
from quizgen.exams.scores import share_of

FILE = "overrides.csv"
HEADER = ["student", "question", "score", "out of", "reason"]


@dataclass(frozen=True)
class Override:
    """If the question's points change from `out_of`, the score keeps its `share` of them."""

    student: str
    question: int
    share: Fraction
    out_of: Fraction
    reason: str


def make_override(scheme: Scheme, student: str, question: str, score: str, out_of: str, reason: str) -> Override:
    """The override that these texts spell. With no `out_of`, it is out of the question's points when it counts."""
    number = question.lower().removeprefix("q")
    if number not in map(str, range(1, len(scheme.points) + 1)):
        raise InputError(f"'{question[:40]}' is not one of the questions q1 to q{len(scheme.points)}")
    if not student or not reason:
        raise InputError("an override needs a student and a reason")
    most = rational(out_of or 0) or scheme.full_points[int(number) - 1]
    return Override(student, int(number), _share(score, most), most, reason)


def _share(score: str, most: Fraction) -> Fraction:
    """The file holds a score that has no exact decimal as a fraction of a point, such as 10/3."""
    exact = re.fullmatch(r"\d{1,30}/([1-9]\d{0,30})", score)
    if exact and int(exact[1]) != most and not is_short_decimal(Fraction(score), 14) and Fraction(score) <= most:
        return Fraction(score) / most
    return share_of(score, most) if most or rational(score) else Fraction(0)
