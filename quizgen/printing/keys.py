"""A variant's questions as its key and its solutions show them: with the key that grading uses, and what has changed."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from quizgen.exams.amendments import Amendment, amendment
from quizgen.exams.exam import Exam, Variant
from quizgen.exams.scheme import Scheme
from quizgen.messages import Message
from quizgen.papers.points import points_text
from quizgen.papers.question import Question
from quizgen.render.views import QuestionView


def amended_views(exam: Exam, scheme: Scheme, variant: Variant, printed: Sequence[QuestionView]) -> list[QuestionView]:
    """Their points stay as printed, since markers' scores are out of those."""
    shown = []
    for view in printed:
        if (change := amendment(exam, scheme, variant, view.number)) != Amendment():
            graded = scheme.applied(variant.code, view.number, view.question)
            said = [message.plain(view.templates.translate) for message in _remarks(change, view, graded)]
            question = replace(view.question, problem=graded.problem)
            view = replace(view, question=question, amendments=list(filter(None, [*said, change.reason])))
        shown.append(view)
    return shown


def _remarks(change: Amendment, view: QuestionView, graded: Question) -> Iterator[Message]:
    labels = {part.part.name: part.label for part in view.parts}
    if change.key is not None:
        yield Message("This key has been corrected.")
    for name, answer in change.accepted:
        yield Message("Also accepted: %(answer)s", answer=f"{labels[name]} {answer}".strip())
    if change.points is None:
        return
    if not graded.points:
        yield Message("This question does not count.")
        return
    for name in (name for name, weight in graded.weights.items() if not weight):
        yield Message("Part %(part)s does not count.", part=labels[name])
    worths = [f"{labels[name]} {points_text(worth)}".strip() for name, worth in graded.part_points.items()]
    yield Message(
        "Mark out of the printed points. They are then scaled to: %(points)s",
        points=", ".join(worths) if change.weights else points_text(graded.points),
    )
