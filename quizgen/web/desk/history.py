"""Every action at the desk, with who and when, and undoing one."""

from typing import Any

from flask import Blueprint, request

from quizgen.exams.record import reading
from quizgen.web.desk import actions, queues
from quizgen.web.desk.site import PATIENCE, address, desk, exam, marker, page, reply
from quizgen.web.desk.tiles import entries_of

pages = Blueprint("history", __name__)

ROWS = 100


@pages.get("/history")
def show() -> str:
    """With `open`, that action's decisions are listed too."""
    opened = request.args.get("open", 0, type=int)
    with reading(desk().files.record) as record:
        listed = record.actions(up_to=request.args.get("from", 0, type=int), most=ROWS + 1)
        undone, decisions = record.withdrawals(), record.decided_in(opened) if opened else []
    return page(
        "history", actions=listed[:ROWS], older=listed[ROWS:], undone=undone, opened=opened, decisions=decisions
    )


@pages.post("/undo")
def undo() -> Any:
    """Unless the marker is in the history, they are taken back to what they had decided."""
    board, number = desk().board, request.form.get("action", 0, type=int)
    action, decisions = actions.undo(desk().files.record, marker(), number)
    notices = [f"Undone: {action.name}"]
    if "stay" in request.form:
        return reply(address("history", **{"from": request.form["stay"]}), notices)
    students = {decision.student for decision in decisions if decision.student}
    is_of_papers = any(decision.kind == "variant" for decision in decisions)
    board.catch_up(PATIENCE, None if is_of_papers else list(map(exam().student_key, students)))
    subjects = entries_of(decisions).keys() | {(d.student, d.field) for d in decisions if d.kind in ("rubric", "share")}
    for task, _ in board.tasks():
        if (task.student, task.field) in subjects:
            return reply(
                queues.screen_of(task.queue, undone=number, task=task.key * (task.queue == "written")), notices
            )
    if len(students) == 1 and (key := exam().student_key(*students)) in board.rows:
        question = decisions[0].field.partition(".")[0].removeprefix("q") if decisions[0].field.startswith("q") else ""
        return reply(address("script", student=board.rows[key].standing.student.id, question=question), notices)
    return reply("./", notices)
