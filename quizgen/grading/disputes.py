"""Frozen keys that today's solver does not reach."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from quizgen.answers.tables import as_text
from quizgen.errors import KeyMismatchError
from quizgen.exams.exam import Exam, Variant, still_holds
from quizgen.papers.question import Question
from quizgen.papers.verification import verify

MOST_SHOWN = 5


@dataclass(frozen=True)
class Dispute:
    variant: str
    question: int
    frozen: Mapping[str, Any]
    key: Mapping[str, Any]


def disputes_of(variant: Variant, printed: Sequence[Question]) -> list[Dispute]:
    found = []
    for n, (question, record) in enumerate(zip(printed, variant.questions, strict=True), 1):
        if not still_holds(question, record):
            verify(question.problem)
            found.append(Dispute(variant.code, n, record["key"], question.key))
    return found


def refusal(disputes: Sequence[Dispute]) -> KeyMismatchError:
    lines = [
        f"  variant {d.variant}, q{d.question}.{name}: frozen {as_text(d.frozen[name])}; today {as_text(key)}"
        for d in disputes[:MOST_SHOWN]
        for name, key in d.key.items()
        if key != d.frozen[name]
    ]
    count = len({(dispute.variant, dispute.question) for dispute in disputes})
    heading = f"nothing was graded, because today's solver disagrees with {count} frozen key(s):"
    return KeyMismatchError("\n".join([heading, *lines, "To grade with today's keys, add --corrected-key."]))


def with_today_s_keys(exam: Exam) -> Exam:
    """On every paper, graded or not. Each first key stays beside its correction."""
    disputes = [each for variant in exam.variants for each in disputes_of(variant, exam.questions(variant))]
    keys = {(dispute.variant, dispute.question): dispute.key for dispute in disputes}
    variants = [
        replace(
            variant,
            questions=[
                {"first_key": record["key"]} | record | {"key": keys[variant.code, n]}
                if (variant.code, n) in keys
                else record
                for n, record in enumerate(variant.questions, 1)
            ],
        )
        for variant in exam.variants
    ]
    return replace(exam, variants=variants)
