"""What a link shows once its student's grade is released: the marked script, its PDF, and appeals against its marks.

Nothing is graded here. The script is the copy in `results/`, and is shown only if it has the marks that were released.
"""

import io
import re
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from flask import Blueprint, abort, redirect, request, send_file
from markupsafe import Markup

from quizgen.errors import InputError
from quizgen.exams import record
from quizgen.exams.appeals import LONGEST, MOST_ON_A_QUESTION, Appeal, appeals
from quizgen.exams.entries import Decision
from quizgen.exams.record import ExamRecord
from quizgen.exams.releases import releases
from quizgen.messages import Message
from quizgen.reports.returns.copies import Format, place_of, read_copy
from quizgen.reports.runs import RESULTS
from quizgen.web.sitting.hosting import log
from quizgen.web.sitting.visits import Visit, visit_by

pages = Blueprint("marks", __name__, url_prefix="/s/<secret>")

PLACE_FOR_APPEALS = re.compile(r"<!--appeals q\d+-->")
"""What follows each question in a copy. No student's or marker's text can hold it, as that is escaped."""
PATIENCE = 3
"""Seconds for which an appeal waits while a command has the record."""
EMPTY = Message("Write what you think was marked wrongly.")
TOO_LONG = Message("This was not sent. Shorten it to %(count)s characters.", count=LONGEST)
TOO_MANY = Message("This was not sent: a question takes %(count)s appeals at most.", count=MOST_ON_A_QUESTION)
BUSY = Message("This was not sent, as the site is busy. Send it again in a moment.")
NOT_RELEASED = Message("This was not sent, as your marks are not released at present. Copy it, to send it later.")


@dataclass(frozen=True)
class Case:
    """The release to a link's student, and their appeals."""

    release: Decision
    appeals: list[Appeal]

    def on(self, question: str) -> list[Appeal]:
        return [appeal for appeal in self.appeals if appeal.question == question]


@dataclass(frozen=True)
class Unsent:
    """An appeal that was not taken. The page gives its text back."""

    question: str
    text: str
    cause: Message


def case_of(visit: Visit) -> Case | None:
    """None unless something is released to this link's student, and they are not sitting the exam again."""
    if not visit.standing.has_releases:
        return None
    with record.reading(visit.hosted.instructor / record.FILE) as stored:
        return _case_in(stored, visit)


def _case_in(stored: ExamRecord, visit: Visit) -> Case | None:
    """With no roster, anyone may have typed the ID, so the script must also be of this link's paper."""
    if not visit.student.id or (visit.sitting and not visit.has_ended):
        return None
    key = visit.exam.student_key
    own = [
        each for each in stored.decisions("release", "appeal", "reply") if key(each.student) == key(visit.student.id)
    ]
    release = next(iter(releases(own).values()), None)
    is_theirs = release and (visit.variant.student.id or release.field == visit.variant.code)
    return Case(release, appeals(own)) if release and is_theirs else None


def _copy(visit: Visit, case: Case | None, form: Format) -> bytes | None:
    copy = case and read_copy(visit.hosted.folder / RESULTS / place_of(case.release.student, form))
    return copy.content if case and copy and copy.fingerprint == case.release.value else None


def marks_page(visit: Visit, case: Case | None, unsent: Unsent | None = None) -> str:
    """Where the marks have changed since their release, it has only the appeals and their replies."""
    copy = _copy(visit, case, "html")
    return visit.page(
        "hosted-marks",
        case=case,
        pieces=list(map(Markup, PLACE_FOR_APPEALS.split(copy.decode()))) if copy else [],
        unsent=unsent,
        when=lambda made: visit.window.text(datetime.fromisoformat(made)),
        longest=LONGEST,
        most=MOST_ON_A_QUESTION,
    )


@pages.get("/marks.pdf")
def download(secret: str) -> Any:
    visit = visit_by(secret)
    pdf = _copy(visit, case_of(visit), "pdf")
    return send_file(io.BytesIO(pdf), download_name="marks.pdf") if pdf else redirect(visit.address, 303)


@pages.post("/appeal")
def appeal(secret: str) -> Any:
    visit = visit_by(secret)
    question, text = request.form.get("question", ""), request.form.get("text", "")
    if question not in [f"q{n + 1}" for n in range(len(visit.exam.points))]:
        abort(400)
    text = "\n".join(text.replace("\0", "").strip().splitlines())
    case = case_of(visit)
    cause = _file(visit, question, text) if case else NOT_RELEASED
    if not cause:
        return redirect(f"{visit.address}#appeals-{question}", 303)
    page = marks_page(visit, None if cause is NOT_RELEASED else case, Unsent(question, text, cause))
    return page, 503 if cause is BUSY else 422


def _file(visit: Visit, question: str, text: str) -> Message | None:
    """Put an appeal in the record, or say why not. One that is there already, as after a double click, is left at that."""
    if not 0 < len(text) <= LONGEST:
        return TOO_LONG if text else EMPTY
    try:
        with record.locked_record(visit.hosted.instructor / record.FILE, PATIENCE) as stored:
            case = _case_in(stored, visit)
            if not case:
                return NOT_RELEASED
            if any(earlier.text == text for earlier in case.on(question)):
                return None
            if len(case.on(question)) >= MOST_ON_A_QUESTION:
                return TOO_MANY
            student = case.release.student
            stored.decide([Decision("appeal", student, question, text)], who=student)
    except InputError as error:
        log.error("quizgen: an appeal was not taken: %s", error)
        return BUSY
    return None
