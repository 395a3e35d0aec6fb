"""Write a built exam's variants for an LMS."""

from functools import partial
from pathlib import Path

from quizgen import seals, staging
from quizgen.errors import KeyMismatchError, unknown
from quizgen.exams.corrections import Correction
from quizgen.exams.exam import Exam, Variant, open_exam, require_not_handed_out, still_holds
from quizgen.exams.scheme import Scheme, read_scheme
from quizgen.lms import canvas, moodle
from quizgen.parallel import Workers
from quizgen.render.documents import templates_of
from quizgen.render.views import QuestionView


def export_exam(folder: Path, lms: str, output: Path, workers: Workers) -> Path:
    if lms not in ("moodle", "canvas"):
        raise unknown("LMS", lms, ["moodle", "canvas"])
    exam = open_exam(folder)
    require_not_handed_out(output)
    seals.require_replaceable(output)
    scheme, title = read_scheme(exam, folder / "instructor"), exam.paper.title or "Exam"
    if lms == "canvas":
        quizzes = workers.map(partial(_canvas_quiz, exam, scheme, title), exam.distinct, "Exporting")
        content = canvas.package(exam.id, quizzes)
    else:
        content = moodle.quiz(title, workers.map(partial(_moodle_questions, exam, scheme), exam.distinct, "Exporting"))
    return staging.replace(output, seals.sealed(content))


def _questions(exam: Exam, scheme: Scheme, variant: Variant) -> list[tuple[QuestionView, Correction]]:
    """The questions that count, with today's points and keys."""
    views = []
    for n, (question, record) in enumerate(zip(exam.questions(variant), variant.questions, strict=True)):
        if not still_holds(question, record):
            raise KeyMismatchError(
                f"variant {variant.code}, q{n + 1}: today's solver disagrees with the frozen key; build the exam again"
            )
        if scheme.points[n]:
            views.append(
                QuestionView(
                    n + 1,
                    scheme.applied(variant.code, n + 1, question),
                    templates_of(exam.paper),
                    exam.paper.calculator,
                    policy=scheme.policy,
                )
            )
    return [(view, scheme.correction(variant.code, view.number)) for view in views]


def _canvas_quiz(exam: Exam, scheme: Scheme, title: str, variant: Variant) -> canvas.Quiz:
    return canvas.quiz(_questions(exam, scheme, variant), title, exam.id, variant.form or variant.code)


def _moodle_questions(exam: Exam, scheme: Scheme, variant: Variant) -> list[moodle.QuizItem]:
    questions, code = _questions(exam, scheme, variant), variant.form or variant.code
    return [item for view, correction in questions for item in moodle.items(view, code, correction)]
