"""Results as a workbook, as CSV, and as the files that Moodle and Canvas import."""

from fractions import Fraction
from typing import Any

from quizgen.classroom.exam import Exam
from quizgen.classroom.results import Results, StudentResult
from quizgen.classroom.scheme import Scheme
from quizgen.classroom.spreadsheets import Row, as_csv, as_xlsx, inert
from quizgen.render.views import points_text


def gradebooks(exam: Exam, scheme: Scheme, results: Results) -> dict[str, bytes]:
    scores, review = _scores(exam, results), [["kind", "student", "where", "message"]]
    review += [[note.kind, note.student, note.where, note.message] for note in results.review]
    details: list[Row] = [["student", "question", "exercise", "score", "points", "marked by", "mistake", "feedback"]]
    details += [
        [
            student.student.id,
            n,
            q.exercise,
            _number(q.score),
            _number(q.points),
            q.by,
            q.mistake[0] if q.mistake else "",
            " ".join([q.reason, *q.feedback]).strip(),
        ]
        for student in results.students
        for n, q in enumerate(student.questions, 1)
        if q.share < 1 or q.by == "override"
    ]
    enrolled, title = [student for student in results.students if student.is_enrolled], exam.paper.title or "Exam"
    moodle = [["ID number", title, "Feedback"], *([s.student.id, _number(s.score), _summary(s)] for s in enrolled)]
    canvas = [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", title],
        ["Points Possible", "", "", "", "", _number(scheme.total)],
        *([s.student.name or s.student.id, "", s.student.id, "", "", _number(s.score)] for s in enrolled),
    ]
    return {
        "results.xlsx": as_xlsx({"Scores": scores, "Points lost": details, "Review": review}),
        "results.csv": _csv(scores),
        "review.csv": _csv(review),
        "moodle.csv": _csv(moodle, for_excel=False),
        "canvas.csv": _csv(canvas, for_excel=False),
    }


def _scores(exam: Exam, results: Results) -> list[Row]:
    """A student who handed in nothing has a row with no scores."""
    numbers = range(1, len(exam.points) + 1)
    rows: list[Row] = [
        [
            s.student.id,
            s.student.name,
            s.variant,
            *(_number(q.score) for q in s.questions),
            _number(s.score),
            _number(s.points),
        ]
        for s in results.students
    ]
    graded = {result.student.id for result in results.students}
    absent = [variant for variant in exam.variants if variant.student.id and variant.student.id not in graded]
    rows += [[v.student.id, v.student.name, v.code, *[None] * (len(numbers) + 2)] for v in absent]
    return [["student", "name", "variant", *(f"q{n}" for n in numbers), "score", "points"], *rows]


def _number(value: Fraction) -> float | int:
    shown = float(points_text(value))
    return int(shown) if shown.is_integer() else shown


def _summary(student: StudentResult) -> str:
    return "; ".join(f"q{n} {points_text(q.score)}/{points_text(q.points)}" for n, q in enumerate(student.questions, 1))


def _csv(rows: list[Any], *, for_excel: bool = True) -> bytes:
    return as_csv(
        ([inert(cell) if isinstance(cell, str) else cell for cell in row] for row in rows), for_excel=for_excel
    )
