"""One student's whole script: say which counts and whose it is, change a mark or an answer, and reply to an appeal."""

from datetime import UTC, datetime
from typing import Any, cast

from flask import Blueprint, abort, request

from quizgen.errors import InputError
from quizgen.exams import codes
from quizgen.exams.entries import Decision
from quizgen.exams.scores import share_of
from quizgen.grading.tasks import Queue, task_key
from quizgen.intake.columns import column_of
from quizgen.papers.points import points_text
from quizgen.web.desk import queues
from quizgen.web.desk.actions import change
from quizgen.web.desk.queues import QUEUES
from quizgen.web.desk.site import (
    LONGEST_COMMENT,
    PATIENCE,
    address,
    desk,
    exam,
    go,
    page,
    pass_over,
    reply,
    save,
    shown_points,
    typed,
)
from quizgen.web.desk.tiles import LONGEST_ENTRY, known_student

pages = Blueprint("scripts", __name__)


def _queue() -> Queue | None:
    """The queue that the marker is working through, if they did not ask for this script by name."""
    queue = cast(Queue, request.args.get("queue"))
    return queue if queue in QUEUES and QUEUES[queue].screen == "script" else None


@pages.get("/script")
def show() -> Any:
    student, queue = request.args.get("student", ""), _queue()
    if queue:
        offers = list(queues.open_tasks(queue))
        own = [offer for offer in offers if offer[0].student == student]
        groups = queues.hand_out(own, 1, again=True) or queues.hand_out(offers, 1, again="again" in request.args)
        if not groups:
            return go("next")
        student = groups[0][0][0].student
    number = request.args.get("question", 0, type=int) if student == request.args.get("student") else 0
    view = desk().board.script(exam().student_key(student), number)
    held = [task_key(view.student, queue)] if queue else []
    here = {"student": view.student, "queue": queue}
    return page("script", view=view, queue=queue and QUEUES[queue], held=held, here=here, students=exam().students)


def _student() -> str:
    return request.args.get("student") or abort(400)


def _field() -> str:
    """The question or part that the form is about."""
    field = request.form.get("field", "")
    return field if column_of(exam(), f"{field}.score") else abort(400)


def _decide(summary: str, *decisions: Decision, student: str = "") -> Any:
    """Save, and go back to the script, or on through the queue once nothing of it is left there."""
    writing = request.form.get("field", ""), typed("token", 40)
    notices = save(summary, [change(request.form.get("seen", 0, type=int), *decisions, writing=writing)])
    if _queue():
        desk().board.catch_up(PATIENCE, [exam().student_key(_student())])
    following = address("script", student=student or _student(), queue=_queue(), question=request.args.get("question"))
    return reply(following, notices)


@pages.post("/later")
def leave() -> Any:
    pass_over([task_key(_student(), _queue() or "")])
    return reply(address("script", queue=_queue()))


@pages.post("/accept")
def accept() -> Any:
    matters = zip(*map(request.form.getlist, ("matter", "what")), strict=False)
    decisions = [Decision("acceptance", _student(), matter, what) for matter, what in matters] or abort(400)
    return _decide(f"Accepted for {_student()}: {decisions[0].value[:200]}", *decisions)


@pages.post("/excuse")
def excuse_lateness() -> Any:
    """An extension until now covers whatever has come in, however its time is to be read."""
    now = datetime.now(UTC).isoformat(timespec="minutes")
    return _decide(f"Excused the lateness of {_student()}", Decision("extension", _student(), "due", now))


@pages.post("/choose")
def choose() -> Any:
    decision = Decision("choice", _student(), typed("script", 40), typed("known", 100_000))
    return _decide(f"Chose the script of {_student()}: {typed('place', 2000)[:200]}", decision)


@pages.post("/owner")
def give_paper() -> Any:
    """A scanned paper is known by its `code`, and a typed script by the `rows` that it is made of."""
    owner, code = known_student(typed("owner", 200)), typed("code", 20)
    if not code:
        rows = zip(*map(request.form.getlist, ("rows", "under")), strict=False)
        decisions = [Decision("owner", owner, fingerprint, under) for fingerprint, under in rows] or abort(400)
        return _decide(f"Gave {owner} a script that came in under {_student()}", *decisions, student=owner)
    return _decide(f"Gave the paper {code} to {owner}", Decision("variant", owner, value=code), student=owner)


@pages.post("/variant")
def give_variant() -> Any:
    code = codes.as_code(typed("code", 20))
    if code not in exam().by_code and code not in exam().forms:
        raise InputError(f"no paper of this exam has the code “{code}”")
    return _decide(f"Said that {_student()} sat {code}", Decision("variant", _student(), value=code))


@pages.post("/score")
def change_score() -> Any:
    """With no score, only the comment changes. The comment is the reason for a score, and the student sees it."""
    field, score, comment = _field(), typed("score", 40), typed("comment", LONGEST_COMMENT)
    remark = Decision("comment", _student(), field, comment)
    if "automatic" in request.form:
        return _decide(f"Took the score off {field} of {_student()}", *_without_score(field))
    if not score:
        return _decide(f"Commented on {field} of {_student()}", remark)
    points = shown_points()
    share = share_of(score, points)
    if not comment:
        raise InputError("give the reason for this score; the student will see it")
    summary = f"Gave {_student()} {points_text(share * points)} of {points_text(points)} in {field}"
    return _decide(summary, Decision("share", _student(), field, str(share)), remark)


@pages.post("/answer")
def enter_answer() -> Any:
    """The form replaces the part's whole answer, and so any score that a person gave for the last one."""
    field = _field()
    boxes = {name: typed(name, LONGEST_ENTRY) for name in request.form if name.startswith(f"{field}.")}
    entries = {field: typed(field, 5 * LONGEST_ENTRY) or "-"} | {name: text for name, text in boxes.items() if text}
    decisions = [Decision("answer", _student(), name, text) for name, text in entries.items()]
    lapsed = _without_score(field) if "is_scored" in request.form else []
    return _decide(f"Entered the answer of {_student()} to {field}", *decisions, *lapsed)


def _without_score(field: str) -> list[Decision]:
    """quizgen's mark holds again, and the reason for the person's goes with it."""
    return [Decision("share", _student(), field), Decision("comment", _student(), field)]


@pages.post("/reply")
def answer_appeal() -> Any:
    field, text = _field(), typed("reply", LONGEST_COMMENT)
    if not text:
        raise InputError("write a reply; the student will see it")
    return _decide(f"Replied to the appeal of {_student()} on {field}", Decision("reply", _student(), field, text))
