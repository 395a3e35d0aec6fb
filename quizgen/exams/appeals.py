"""What students have written against their marks, and the markers' replies."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from quizgen.exams.entries import Decision


@dataclass(frozen=True)
class Appeal:
    """`question` is named as in q3. It is open until it has a `reply`."""

    student: str
    question: str
    text: str
    made: str
    reply: Decision | None = None


def appeals(decisions: Iterable[Decision]) -> list[Appeal]:
    """From decisions in the order in which they were made. A reply answers all that is open in its question."""
    found: list[Appeal] = []
    for decision in decisions:
        if decision.kind == "appeal":
            found.append(Appeal(decision.student, decision.field, decision.value, decision.made))
        elif decision.kind == "reply":
            subject = decision.student, decision.field
            found = [
                replace(each, reply=decision) if not each.reply and (each.student, each.question) == subject else each
                for each in found
            ]
    return found
