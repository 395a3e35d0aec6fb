"""Screens of tiles: scanned boxes, IDs and unreadable answers, many at a time."""

import base64
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, cast

from flask import Blueprint, abort, request

from quizgen.errors import InputError
from quizgen.exams.entries import Decision
from quizgen.exams.identifiers import cleaned
from quizgen.exams.record import reading
from quizgen.grading.tasks import Queue, Task, Tile
from quizgen.grading.unreadable import unread_pieces
from quizgen.intake.box_tables import ID_BOX
from quizgen.web.desk import queues
from quizgen.web.desk.actions import Change, change
from quizgen.web.desk.exam_files import printed_question
from quizgen.web.desk.queues import QUEUES
from quizgen.web.desk.site import (
    Shown,
    desk,
    exam,
    go,
    page,
    pass_over,
    read_shown,
    reply,
    save,
    shown,
    undone_decisions,
)

pages = Blueprint("tiles", __name__)

TILES = 36
MOST_ALIKE = 1000
"""On one screen, which keeps its form within what the server takes."""
LONGEST_ENTRY = 1000
BLANK, WRONG = "(blank)", "(wrong)"
"""What a tile's box holds for nothing written, and for writing that earns nothing. An empty one leaves it waiting."""


@dataclass(frozen=True)
class TileView:
    tile: Tile
    alike: Sequence[dict[str, Any]]
    crops: Sequence[str]
    value: str


def _queue() -> Queue:
    queue = cast(Queue, request.values.get("queue"))
    return queue if queue in QUEUES and QUEUES[queue].screen == "tiles" else abort(404)


@pages.get("/tiles")
def show() -> Any:
    """With `undone`, the tiles of that action, with what it had entered."""
    queue, entered = _queue(), entries_of(undone_decisions())
    left = list(queues.open_tasks(queue))
    offers = [offer for offer in left if entered and (offer[0].student, offer[0].field) in entered] or left
    groups = queues.hand_out(offers, TILES, _likeness, again=bool(entered) or "again" in request.args)
    if not groups:
        return go("next")
    groups.sort(key=lambda group: group[0][0].order)
    views, room = [], MOST_ALIKE
    with reading(desk().files.record) as record:
        for group in groups:
            tile, alike = cast(Tile, group[0][0]), group[: max(room, 1)]
            crops = [base64.b64encode(record.crop(number)).decode() for number in tile.crops]
            value = entered.get((tile.student, tile.field), BLANK if tile.proposal == "" else tile.proposal or "")
            views.append(TileView(tile, [shown(*offer) for offer in alike], crops, value))
            room -= len(alike)
    return page(
        "tiles",
        queue=queue,
        heading=QUEUES[queue],
        views=views,
        left=len(left),
        held=[task["key"] for view in views for task in view.alike],
        students=exam().students if queue == "ids" else (),
        assigned=exam().assigned,
        words={"blank": BLANK, "wrong": WRONG},
    )


def _likeness(task: Task) -> str:
    return cast(Tile, task).likeness or task.key


def entries_of(decisions: Iterable[Decision]) -> dict[tuple[str, str], str]:
    """What an action entered, by the student and field of each tile."""
    found = {}
    for decision in decisions:
        if decision.kind == "variant":
            found[decision.value, ID_BOX] = decision.student
        elif decision.kind in ("answer", "blank", "cross"):
            text = {"blank": BLANK, "cross": WRONG}.get(decision.kind, decision.value)
            found[decision.student, decision.field] = text
    return found


@pages.post("/tiles")
def settle() -> Any:
    queue, changes, done, left = _queue(), list[Change](), list[Shown](), list[Shown]()
    for n, (listed, typed) in enumerate(zip(*map(request.form.getlist, ("shown", "entry")), strict=False)):
        tasks, text = read_shown(listed), typed.strip()
        if text.strip("?？"):
            try:
                if queue == "unreadable":
                    _require_readable(tasks[0], _decisions(queue, tasks[0], text))
                changes += [change(t.seen, *_decisions(queue, t, text), writing=(t.field, t.token)) for t in tasks]
            except InputError as error:
                return {"error": f"Nothing was saved: {error}.", "tile": n}, 400
        (done if text.strip("?？") else left).extend(tasks)
    notices = save(f"{QUEUES[queue].title}: settled {{count}}", changes, done)
    pass_over([task.key for task in left])
    if left:
        notices.append(f"You left {len(left)} waiting. The overview leads back to them.")
    return reply(queues.screen_of(queue), notices)


def _decisions(queue: Queue, task: Shown, text: str) -> list[Decision]:
    if len(text) > LONGEST_ENTRY:
        raise InputError(f"an entry may have {LONGEST_ENTRY:,} characters at most")
    if task.field == ID_BOX:
        return [Decision("variant", known_student(text), value=task.student)]
    if text == WRONG:
        return [Decision("cross", task.student, task.field)]
    if text in (BLANK, "-") and queue != "unreadable":
        return [Decision("blank", task.student, task.field, "-")]
    entries = [entry.strip() for entry in re.split("[,;，]", text.strip("()[]"))] if task.boxes else [text]
    if text == BLANK:
        entries = ["-"] * max(len(task.boxes), 1)
    if task.boxes and len(entries) != len(task.boxes):
        raise InputError(f"“{text[:40]}” must be {len(task.boxes)} values with commas between them")
    fields = task.boxes or [task.field]
    return [Decision("answer", task.student, name, entry or "-") for name, entry in zip(fields, entries, strict=True)]


def _require_readable(task: Shown, decisions: Sequence[Decision]) -> None:
    """Or the marker's text would come back in place of the student's."""
    row = desk().board.rows.get(exam().student_key(task.student))
    if row and row.standing.variant and decisions[0].kind == "answer":
        problem = printed_question(desk().files.contents(), row.standing.variant, task.field).problem
        name, fields = task.field.split(".")[1], {decision.field: decision.value for decision in decisions}
        for piece in unread_pieces(problem, name, fields) if name in problem.parts else ():
            raise InputError(f"“{piece.text[:40]}” cannot be read either. {piece.reason.rstrip('.')}")


def known_student(typed: str) -> str:
    """The ID as the roster has it. An exam with no roster takes any."""
    variant = exam().assigned(typed)
    if not variant and (exam().students or not cleaned(typed) or typed in (BLANK, WRONG)):
        raise InputError(f"“{typed[:40]}” is not an ID on the roster" if exam().students else "an ID is needed")
    return variant.student.id if variant else cleaned(typed)[:200]
