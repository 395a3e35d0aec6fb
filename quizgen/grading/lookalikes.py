"""Find scripts that fit another variant far better than their own: a swapped paper, a mistyped ID, or a copy."""

from collections.abc import Sequence
from fractions import Fraction

from quizgen.exams.exam import Variant
from quizgen.exams.review import Note, waiting
from quizgen.exams.scheme import Scheme
from quizgen.grading.key_index import KeyIndex
from quizgen.grading.marker import MarkedQuestion
from quizgen.papers.points import points_text
from quizgen.papers.question import Question

FAR_BETTER = Fraction(3, 10)
"""Of the points that quizgen marked in the questions that were answered."""


def better_fit(
    index: KeyIndex, scheme: Scheme, student: str, own: Variant, marked: Sequence[MarkedQuestion]
) -> list[Note]:
    answered = {n: (each, parts) for n, each in enumerate(marked, 1) if (parts := _answered_parts(each))}
    results = [each.result.parts[name] for each, parts in answered.values() for name in parts]
    points, score = sum(part.points for part in results), sum(part.score for part in results)
    if not points or score > (1 - FAR_BETTER) * points:
        return []
    entered = [each.entered.parts[name] for each, parts in answered.values() for name in parts]
    other = index.likelier({field: text for part in entered for field, text in part.fields.items()}, own)
    if other is None:
        return []
    printed = index.exam.questions(other)
    would_earn = sum(
        _score(scheme, scheme.applied(other.code, n, printed[n - 1]), each, parts)
        for n, (each, parts) in answered.items()
    )
    if would_earn - score < FAR_BETTER * points or would_earn < points / 2:
        return []
    owner = f" ({other.student.id})" if other.student.id and not other.form else ""
    message = f"These answers earn {points_text(score)} on {own.code}, but would earn {points_text(would_earn)} on {other.form or other.code}{owner}."
    return [waiting("fits another variant", message, student)]


def _answered_parts(marked: MarkedQuestion) -> list[str]:
    """The parts that quizgen marked, if any of them has an answer."""
    parts = [name for name, part in marked.result.parts.items() if part.by == "quizgen" and part.points]
    return parts if any(marked.entered.parts[name].fields for name in parts) else []


def _score(scheme: Scheme, question: Question, marked: MarkedQuestion, parts: Sequence[str]) -> Fraction:
    """What the answers to these parts would earn on another variant's `question`."""
    points = {name: worth for name, worth in question.calculated_points.items() if name in parts}
    answers = {name: answer for name, answer in marked.entered.answers.items() if name in points}
    return question.mark(answers, scheme.policy.digits).score(points, scheme.policy) if answers else Fraction(0)
