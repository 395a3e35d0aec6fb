"""Results as a workbook, as CSV, and as the files that Moodle and Canvas import."""

from collections.abc import Sequence
from fractions import Fraction
from html import escape

from quizgen.exams.exam import Exam
from quizgen.exams.roster import Student
from quizgen.exams.scheme import Scheme
from quizgen.grading.results import QuestionResult, Results, StudentResult
from quizgen.messages import Translate
from quizgen.papers.points import points_text
from quizgen.render.documents import templates_of
from quizgen.spreadsheets import Row, as_csv, as_xlsx, inert

TIMING = ["handed in", "clock", "due", "minutes late", "penalty"]


def gradebooks(exam: Exam, scheme: Scheme, results: Results) -> dict[str, bytes]:
    """The files, by name. Those for an LMS hold only settled grades."""
    scores, title = _scores(exam, results), exam.paper.title or "Exam"
    translate = templates_of(exam.paper).translate
    review: list[Row] = [["kind", "student", "where", "message", "status"]]
    review += [[note.kind, note.student, note.where, note.message, note.status] for note in results.review]
    return {
        "moodle.csv": _csv(_moodle(exam.students, title, results.released, translate), for_excel=False),
        "canvas.csv": _csv(_canvas(title, scheme.total, results.released), for_excel=False),
        "results.xlsx": as_xlsx({"Scores": scores, "Points lost": _points_lost(results), "Review": review}),
        "results.csv": _csv(scores),
        "review.csv": _csv(review),
    }


def _moodle(roster: Sequence[Student], title: str, results: Sequence[StudentResult], translate: Translate) -> list[Row]:
    """Moodle matches all rows by one column, so it is one that the whole class has."""
    kinds = {student.id_kind for student in roster}
    heading, field = "ID number", "id"
    if kinds - {"number"} and all(student.email for student in roster):
        heading, field = "Email address", "email"
    elif kinds - {"number"} and all(student.login for student in roster):
        heading, field = "Username", "login"
    rows = [[getattr(result.student, field), _number(result.score), _summary(result, translate)] for result in results]
    return [[heading, title, "Feedback"], *rows]


def _canvas(title: str, total: Fraction, results: Sequence[StudentResult]) -> list[Row]:
    """Each ID goes in the column of its kind. Canvas would take a student number under ID for another person's."""
    positions = {"canvas": 0, "number": 1, "login": 2, "email": 2}
    rows: list[Row] = [["Student", "ID", "SIS User ID", "SIS Login ID", "Section", title]]
    rows.append(["Points Possible", "", "", "", "", _number(total)])
    for result in results:
        student = result.student
        ids = [student.id if n == positions[student.id_kind] else "" for n in range(3)]
        rows.append([student.name or student.id, *ids, "", _number(result.score)])
    return rows


def _scores(exam: Exam, results: Results) -> list[Row]:
    """A question that nobody has marked has no score, and nor has a student who handed in nothing."""
    numbers, waiting = range(1, len(exam.points) + 1), results.waiting

    def state(student: Student) -> list[str]:
        notes = waiting.get(student.id, [])
        return ["no" if notes else "yes", ", ".join(dict.fromkeys(note.kind for note in notes))]

    rows: list[Row] = [
        ["student", "name", "variant", *(f"q{n}" for n in numbers), "score", "points", "settled", "waits for", *TIMING]
    ]
    for s in results.students:
        scores = [None if q.by == "nobody yet" and not q.settled else _number(q.score) for q in s.questions]
        rows.append(
            [
                s.student.id,
                s.student.name,
                s.variant,
                *scores,
                _number(s.score),
                _number(s.points),
                *state(s.student),
                *_timing(s),
            ]
        )
    graded = {result.student.id for result in results.students}
    absent = [variant for variant in exam.variants if variant.student.id and variant.student.id not in graded]
    return rows + [
        [v.student.id, v.student.name, v.code, *[None] * (len(numbers) + 2), *state(v.student), *[None] * len(TIMING)]
        for v in absent
    ]


def _timing(result: StudentResult) -> Row:
    told = result.handed_in.data()
    time, due = (moment and moment.replace("T", " ") for moment in (told["time"], told["due"]))
    return [time or told["written"], told["clock"], due, told["minutes_late"], _number(result.penalty)]


def _points_lost(results: Results) -> list[Row]:
    rows: list[Row] = [["student", "question", "exercise", "score", "points", "marked by", "mistake", "feedback"]]
    for result in results.students:
        for n, q in enumerate(result.questions, 1):
            if q.share < 1 or q.by == "override":
                remarks = " ".join(filter(None, [q.reason, *_comments(q), *q.feedback]))
                mistake = q.mistake[0] if q.mistake else ""
                rows.append(
                    [result.student.id, n, q.exercise, _number(q.score), _number(q.points), q.by, mistake, remarks]
                )
        if result.penalty:
            late = f"Handed in {result.handed_in.delay.plain()} late."
            rows.append([result.student.id, None, "late penalty", -_number(result.penalty), None, "quizgen", "", late])
    return rows


def _comments(question: QuestionResult) -> list[str]:
    return [text for text in (question.comment, *(part.comment for part in question.parts.values())) if text]


def _number(value: Fraction) -> float | int:
    shown = float(points_text(value))
    return int(shown) if shown.is_integer() else shown


def _summary(student: StudentResult, translate: Translate) -> str:
    """Moodle shows this to the student as HTML."""
    scores = "; ".join(
        f"q{n} {points_text(q.score)}/{points_text(q.points)}"
        + "".join(f" ({escape(' '.join(text.split()), quote=False)})" for text in _comments(q))
        for n, q in enumerate(student.questions, 1)
    )
    late = " ".join(escape(sentence.plain(translate), quote=False) for sentence in student.timeliness)
    return f"{scores}. {late}" if student.handed_in.late else scores


def _csv(rows: Sequence[Row], *, for_excel: bool = True) -> bytes:
    return as_csv(
        ([inert(cell) if isinstance(cell, str) else cell for cell in row] for row in rows), for_excel=for_excel
    )
