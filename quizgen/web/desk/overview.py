"""The desk's front page, the way to the next task, and the markers' links."""

from collections import Counter
from typing import Any

from flask import Blueprint, request

from quizgen.web.desk import queues
from quizgen.web.desk.queues import QUEUES
from quizgen.web.desk.site import PATIENCE, desk, exam, go, marker, page, reply, require_lead, typed

pages = Blueprint("overview", __name__)

GLANCE = 0.1
"""Seconds for which the overview waits for the latest decisions to be marked. After that it says so, and refreshes."""


@pages.get("/")
def show() -> str:
    board, name = desk().board, marker().name
    is_current, claims = board.catch_up(GLANCE), desk().markers.claims()
    tasks = [task for task, _ in queues.open_tasks()]
    taken = [task for task in tasks if claims.get(task.key, name) != name]
    standings = [board.rows[key].standing for key in board.survey.students if key in board.rows]
    written = Counter(task.field for task, _ in sorted(board.tasks("written"), key=lambda offer: offer[0].order))
    return page(
        "overview",
        title=exam().paper.title or "Exam",
        is_current=is_current,
        board=board,
        standings=standings,
        settled=sum(each.is_settled for each in standings),
        unsettled=sum(bool(each.waits) for each in standings),
        queues=QUEUES,
        screen_of=queues.screen_of,
        left=Counter(task.queue for task in tasks),
        others={queue: Counter(claims[task.key] for task in taken if task.queue == queue) for queue in QUEUES},
        written=written,
        unmarked=Counter(task.field for task in tasks if task.queue == "written"),
        following=queues.next_queue(),
        notes=[note for note in board.survey.notes if not note.kind.endswith(" page")],
    )


@pages.get("/next")
def following() -> Any:
    """Before it goes past the written parts, it lets the last decisions be marked, which may bring up more."""
    order, queue = list(QUEUES), queues.next_queue()
    if not queue or order.index(queue) > order.index("written"):
        desk().board.catch_up(PATIENCE / 5)
        queue = queues.next_queue()
    return go(queues.screen_of(queue) if queue and not desk().board.fault else "")


@pages.post("/hold")
def hold() -> Any:
    """An open screen keeps its tasks by this."""
    desk().markers.renew(marker().name, request.form.get("held", "").split())
    return "", 204


@pages.get("/markers")
def show_markers() -> str:
    require_lead()
    return page("markers", markers=desk().markers.all(), is_shared=bool(desk().names))


@pages.post("/markers")
def change_markers() -> Any:
    require_lead()
    if "remove" in request.form:
        desk().markers.remove(request.form["remove"])
    else:
        desk().markers.add(typed("name", 200))
    return reply("markers")
