"""Scanned pages that could not be read, and students of whom nothing has come in."""

from typing import Any

from flask import Blueprint, abort, request

from quizgen.exams.entries import Decision
from quizgen.grading.tasks import task_key
from quizgen.web.desk import queues
from quizgen.web.desk.actions import change
from quizgen.web.desk.site import PATIENCE, desk, exam, go, page, pass_over, reply, save, typed
from quizgen.web.desk.tiles import known_student

pages = Blueprint("strays", __name__)


@pages.get("/stray")
def show_page() -> Any:
    groups = queues.hand_out(queues.open_tasks("pages"), 1, again="again" in request.args)
    if not groups:
        return go("next")
    ((task, row),), board = groups[0], desk().board
    lacking = [each.standing.student for each in board.rows.values() if "missing page" in each.standing.waits]
    return page("stray", task=task, seen=row.seen, lacking=lacking, students=exam().students, held=[task.key])


@pages.post("/stray")
def place_page() -> Any:
    number = str(request.form.get("page", type=int) or abort(400))
    if "later" in request.form:
        pass_over([task_key("", number)])
        return reply("stray")
    owner = "" if "nobody" in request.form else known_student(typed("owner", 200))
    summary = f"{f'Gave {owner} the page' if owner else 'Set aside the page'} {typed('place', 2000)[:200]}"
    notices = save(summary, [change(request.form.get("seen", 0, type=int), Decision("placement", owner, number))])
    desk().board.decided([("", number)])
    return reply("stray", notices)


@pages.get("/absent")
def show_absent() -> Any:
    groups = queues.hand_out(queues.open_tasks("absent"), 1, lambda task: "", again="again" in request.args)
    if not groups:
        return go("next")
    students = sorted((row.standing.student for _, row in groups[0]), key=lambda student: student.id)
    return page("absent", students=students, held=[task.key for task, _ in groups[0]])


@pages.post("/absent")
def accept_absence() -> Any:
    """Those who are not ticked go on waiting."""
    desk().board.catch_up(PATIENCE, [])
    offers, ticked = list(queues.open_tasks("absent")), set(request.form.getlist("student"))
    changes = [change(row.seen, *row.standing.acceptances) for task, row in offers if task.student in ticked]
    notices = save("Recorded {count} as absent", changes)
    desk().board.decided((student, "") for student in ticked)
    pass_over([task.key for task, _ in offers if task.student not in ticked])
    return reply("next", notices)
