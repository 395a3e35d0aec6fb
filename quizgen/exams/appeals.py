"""What students have written against their marks, and the markers' replies."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from quizgen.exams.entries import Decision
from quizgen.exams.identifiers import cleaned
from quizgen.exams.review import Note

LONGEST = 2000
"""In characters."""
MOST_ON_A_QUESTION = 3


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


def open_appeals(decisions: Iterable[Decision]) -> list[Note]:
    """For the review list. They hold no grade up."""
    unanswered = (appeal for appeal in appeals(decisions) if not appeal.reply)
    return [Note("appeal", cleaned(appeal.text), appeal.student, appeal.question) for appeal in unanswered]
