"""What the desk's pages share: its state, the marker who is asking, rendering, and the reply to a form."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from fractions import Fraction
from typing import Any, TypeVar
from urllib.parse import urlencode

from flask import Response, current_app, g, jsonify, redirect, request
from pydantic import TypeAdapter, ValidationError

from quizgen.core.reading import rational
from quizgen.errors import InputError
from quizgen.exams.entries import Decision
from quizgen.exams.exam import Exam
from quizgen.exams.record import reading
from quizgen.grading.tasks import Task
from quizgen.intake.box_tables import ID_BOX
from quizgen.intake.columns import column_of
from quizgen.papers.points import points_text
from quizgen.render.html import HTML
from quizgen.render.templating import Templates, templates
from quizgen.web.desk import actions
from quizgen.web.desk.actions import Change
from quizgen.web.desk.board import Board, Row
from quizgen.web.desk.exam_files import ExamFiles
from quizgen.web.desk.jobs import Jobs
from quizgen.web.desk.markers import Marker, Markers

T = TypeVar("T")

PATIENCE = 5
"""Seconds for which a page waits for a script to be marked again, where it has nothing to show until then."""
MOST_REFUSALS_SHOWN = 5
LONGEST_COMMENT = 5000


@dataclass(frozen=True)
class Desk:
    """`passed` are the keys of the tasks that each marker has left for later."""

    files: ExamFiles
    board: Board
    markers: Markers
    jobs: Jobs
    names: tuple[str, ...] = ()
    passed: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))


@dataclass(frozen=True)
class Shown:
    """A task as it was when a screen showed it. The screen's form sends this back with what was decided."""

    key: str
    student: str
    field: str
    token: str
    seen: int
    boxes: Sequence[str] = ()


def shown(task: Task, row: Row) -> dict[str, Any]:
    return vars(Shown(task.key, task.student, task.field, task.token, row.seen, getattr(task, "boxes", ())))


_SHOWN = TypeAdapter(list[Shown])


def read_shown(text: str) -> list[Shown]:
    try:
        tasks = _SHOWN.validate_json(text)
    except ValidationError:
        tasks = []
    if not tasks or not all(task.field == ID_BOX or column_of(exam(), task.field) for task in tasks):
        raise InputError("this form is not one of this exam's; reload the page")
    return tasks


def desk() -> Desk:
    state: Desk = current_app.extensions["quizgen"]
    return state


def exam() -> Exam:
    """As it was when the request first needed it."""
    frozen: Exam = g.get("exam") or g.setdefault("exam", desk().files.contents().exam)
    return frozen


def marker() -> Marker:
    who: Marker = g.marker
    return who


def require_lead() -> None:
    if not marker().is_lead:
        raise InputError(f"only {desk().markers.all()[0].name}, who started the desk, can do this")


def address(page: str, /, **query: object) -> str:
    """Every page stands directly under the marker's secret, so an address is relative and does not hold it."""
    asked = urlencode({name: value for name, value in query.items() if value})
    return f"{page}?{asked}" if asked else page


def go(following: str) -> Any:
    return redirect(f"/{marker().secret}/{following}")


def desk_templates() -> Templates:
    return templates("en")


def page(name: str, **values: Any) -> str:
    with reading(desk().files.record) as record:
        undone = record.withdrawals()
        latest = record.actions(marker=marker().name, most=len(undone) + 1)
    return desk_templates().render(
        f"desk/{name}.html.j2",
        out=HTML,
        marker=marker(),
        last=next((action for action in latest if action.number not in undone), None),
        address=address,
        points=points_text,
        when=local_time,
        **{"held": ()} | values,
    )


def local_time(moment: str) -> str:
    return datetime.fromisoformat(moment).astimezone().strftime("%Y-%m-%d %H:%M")


def typed(name: str, longest: int) -> str:
    """A field of the posted form."""
    text = request.form.get(name, "").replace("\r\n", "\n").strip()
    if len(text) > longest:
        raise InputError(f"this may have {longest:,} characters at most, and has {len(text):,}", name)
    return text


def shown_points() -> Fraction:
    """What the posted form said that its part is worth. A typed score is out of that, whatever it is worth by now."""
    return rational(request.form.get("points", ""))


def undone_decisions() -> list[Decision]:
    """Those of the action that the address names as `undone`, from which the marker goes on."""
    if not (action := request.args.get("undone", 0, type=int)):
        return []
    with reading(desk().files.record) as record:
        return record.decided_in(action)


def save(summary: str, changes: Sequence[Change], tasks: Iterable[Shown] = ()) -> list[str]:
    """Store the changes as one action, and give up the `tasks` that they settle. Return a word on each that was refused."""
    state, tasks = desk(), list(tasks)
    refused = actions.save(state.files.record, exam(), marker().name, summary, changes)
    state.board.decided((task.student, task.field) for task in tasks)
    state.markers.release(marker().name, [task.key for task in tasks])
    more = [f"And {len(refused) - MOST_REFUSALS_SHOWN} more were not saved."] * (len(refused) > MOST_REFUSALS_SHOWN)
    return [*map(_refusal, refused[:MOST_REFUSALS_SHOWN]), *more]


def _refusal(first: Decision) -> str:
    who = "you, in another tab," if first.who == marker().name else first.who
    place = first.field.partition("/")[0] if first.field.startswith("q") else "this"
    what = f" as “{first.value[:60]}”" if first.kind in ("answer", "score", "variant") else ""
    source = who if first.is_from_the_desk else first.why or first.who
    return f"Not saved: {source} had decided {place}{what} since this screen was made. That decision stands."


def pass_over(keys: Sequence[str]) -> None:
    desk().passed[marker().name].update(keys)
    desk().markers.release(marker().name, keys)


def reply(following: str, notices: Sequence[str] = ()) -> Response:
    """Tells the page's script that the form was taken, which screen to show next, and what to say on it."""
    return jsonify(next=following, notices=list(notices))
