"""Write a built exam's variants for an LMS."""

from functools import partial
from pathlib import Path

from quizgen import files
from quizgen.classroom.exam import Exam, Variant, open_exam
from quizgen.classroom.marker import still_holds
from quizgen.classroom.scheme import Scheme, read_scheme
from quizgen.errors import InputError, KeyMismatchError, unknown
from quizgen.lms import canvas, moodle
from quizgen.parallel import Workers
from quizgen.render.documents import templates_of
from quizgen.render.views import QuestionView


def export_exam(folder: Path, lms: str, output: Path, workers: Workers) -> Path:
    if lms not in ("moodle", "canvas"):
        raise unknown("LMS", lms, ["moodle", "canvas"])
    exam = open_exam(folder)
    if output.resolve().is_relative_to((folder / "students").resolve()):
        raise InputError("an export holds the keys, so it cannot go among the files to hand out", str(output))
    if output.exists() and output.resolve().is_relative_to(folder.resolve()) and output.suffix not in (".xml", ".zip"):
        raise InputError("this is one of the exam's own files", str(output))
    scheme, title = read_scheme(exam, folder / "instructor"), exam.paper.title or "Exam"
    if lms == "canvas":
        quizzes = workers.map(partial(_canvas_quiz, exam, scheme, title), exam.variants, "Exporting")
        return files.replace(output, canvas.package(exam.id, quizzes))
    variants = list(workers.map(partial(_moodle_questions, exam, scheme), exam.variants, "Exporting"))
    return files.replace(output, moodle.quiz(title, {n: [variant[n] for variant in variants] for n in variants[0]}))


def _views(exam: Exam, scheme: Scheme, variant: Variant) -> list[QuestionView]:
    """The questions that count, with today's points."""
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
                    scheme.applied(n, question),
                    templates_of(exam.paper),
                    exam.paper.calculator,
                    policy=scheme.policy,
                )
            )
    return views


def _canvas_quiz(exam: Exam, scheme: Scheme, title: str, variant: Variant) -> canvas.Quiz:
    return canvas.quiz(_views(exam, scheme, variant), title, exam.id, variant.code)


def _moodle_questions(exam: Exam, scheme: Scheme, variant: Variant) -> dict[int, str]:
    return {view.number: moodle.question_xml(view, variant.code) for view in _views(exam, scheme, variant)}
