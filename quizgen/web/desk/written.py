"""Marking a written part across the class, by its rubric, with names hidden."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from typing import Any, cast

from flask import Blueprint, request

from quizgen.core.reading import rational
from quizgen.errors import InputError
from quizgen.exams.entries import Decision
from quizgen.exams.record import reading
from quizgen.exams.rubrics import Rubric, Rubrics, line_decision, ticks_decision, ticks_in
from quizgen.exams.scores import share_of
from quizgen.grading.tasks import Essay, Task
from quizgen.papers.points import points_text
from quizgen.render.documents import templates_of
from quizgen.render.views import QuestionView
from quizgen.web.desk import queues
from quizgen.web.desk.actions import change
from quizgen.web.desk.exam_files import Contents, printed_question
from quizgen.web.desk.queues import Offer
from quizgen.web.desk.site import (
    LONGEST_COMMENT,
    PATIENCE,
    address,
    desk,
    exam,
    go,
    marker,
    page,
    pass_over,
    read_shown,
    reply,
    save,
    shown,
    shown_points,
    typed,
    undone_decisions,
)

pages = Blueprint("written", __name__)

COMMENT_KEYS = "qwerty"
MOST_COMMENTS_OFFERED = 30
MOST_LINES = 40
MOST_BLANKS = 1000
LONGEST_LINE = 300


@lru_cache(maxsize=64)
def _view(contents: Contents, code: str, number: int) -> QuestionView:
    frozen, printed = contents.exam, printed_question(contents, code, f"q{number}")
    templates = templates_of(frozen.paper)
    return QuestionView(number, printed, templates, frozen.paper.calculator, draws_plots=False, shows_rubrics=False)


def _question(essay: Essay) -> tuple[QuestionView, str]:
    number, name = essay.field.split(".")
    return _view(desk().files.contents(), essay.variant, int(number[1:])), name


def _rubric(essay: Essay) -> tuple[Rubric, int]:
    """The rubric as it stands, and how many decisions the record has."""
    view, name = _question(essay)
    with reading(desk().files.record) as record:
        return Rubrics(exam().paper, record.decisions("line")).of(view.number, view.question, name), record.extent[1]


def _find(key: str) -> Offer | None:
    return next((offer for offer in desk().board.tasks("written") if offer[0].key == key), None)


def _likeness(task: Task) -> str:
    """Typed answers that are empty are marked all at once."""
    essay = cast(Essay, task)
    return essay.field if essay.is_blank and not essay.pages and not essay.is_done else essay.key


@pages.get("/written")
def show() -> Any:
    """The answer with the key `task`; or else the next that is not marked, in the `part` if it has one."""
    if wanted := _find(request.args.get("task", "")):
        desk().board.catch_up(PATIENCE, [exam().student_key(wanted[0].student)])
        wanted = _find(wanted[0].key)
    groups = queues.hand_out([wanted], 1, again=True) if wanted else []
    if not groups:
        offers, again = list(queues.open_tasks("written")), "again" in request.args
        in_part = [offer for offer in offers if offer[0].field == request.args.get("part")]
        groups = queues.hand_out(in_part, 1, _likeness, again=again) or queues.hand_out(offers, 1, _likeness)
    if not groups:
        return go("next")
    alike, essay = groups[0][:MOST_BLANKS], cast(Essay, groups[0][0][0])
    (view, name), (rubric, seen) = _question(essay), _rubric(essay)
    row = sorted(
        (offer for offer in desk().board.tasks("written") if offer[0].field == essay.field), key=lambda o: o[0].key
    )
    ticked, comment = _undone() or (essay.ticked, essay.comment)
    return page(
        "written",
        essay=essay,
        view=view,
        part=next(part for part in view.parts if part.part.name == name),
        rubric=rubric,
        seen=seen,
        ticked=ticked,
        comment=comment,
        alike=[shown(*offer) for offer in alike],
        held=[task.key for task, _ in alike],
        marked=sum(not desk().board.is_open(*offer) for offer in row),
        total=len(row),
        neighbours=_neighbours([task for task, _ in row], essay),
        comments=_comments(essay.field),
        comment_keys=COMMENT_KEYS,
        is_taken=bool(wanted) and essay.key != request.args["task"],
    )


def _neighbours(row: Sequence[Task], essay: Essay) -> tuple[str, str]:
    """The keys of the answers before and after this one, passing over those that other markers have."""
    claims, name = desk().markers.claims(), marker().name
    keys = [task.key for task in row if claims.get(task.key, name) == name]
    before, after = [key for key in keys if key < essay.key], [key for key in keys if key > essay.key]
    return "".join(before[-1:]), "".join(after[:1])


def _undone() -> tuple[frozenset[str] | None, str] | None:
    """The ticks and the comment of an action that has been undone, from which the marker goes on."""
    kinds = {decision.kind: decision for decision in undone_decisions()}
    if "rubric" not in kinds or "comment" not in kinds:
        return None
    return ticks_in(kinds["rubric"])[1], kinds["comment"].value


def _comments(field: str) -> list[str]:
    """The paragraphs of the comments on this part, in the order in which they were first used, so that keys stay put."""
    with reading(desk().files.record) as record:
        comments = [decision.value for decision in record.decisions("comment") if decision.field == field]
    used = Counter(line.strip() for comment in comments for line in comment.splitlines() if line.strip())
    common = dict(used.most_common(MOST_COMMENTS_OFFERED))
    return [line for line in used if line in common]


def _posted_essay(key: str) -> Essay:
    is_current = bool(_find(key)) or desk().board.catch_up(PATIENCE)
    if not (offer := _find(key)):
        gone = "this answer no longer needs a mark: its question was dropped or scored, or its script is in doubt"
        raise InputError(gone if is_current else "quizgen has not reached this script yet; try again in a moment")
    return cast(Essay, offer[0])


@pages.post("/written")
def mark() -> Any:
    tasks = read_shown(request.form.get("shown", ""))
    following = address("written", part=tasks[0].field)
    if "later" in request.form:
        pass_over([task.key for task in tasks])
        return reply(following)
    essay = _posted_essay(tasks[0].key)
    (rubric, _), score, comment = _rubric(essay), typed("score", 40), typed("comment", LONGEST_COMMENT)
    ticked = [line.id for line in rubric.lines if line.id in request.form.getlist("line")]
    if not (ticked or score or "nothing" in request.form):
        raise InputError("tick the lines that this answer earns, or press 0 if it earns nothing")
    share = share_of(score, shown_points()) if score else rubric.share(ticked)
    changes = [
        change(
            task.seen,
            Decision("share", task.student, task.field, str(share))
            if score or len(tasks) > 1  # Blank answers may be to questions with different rubrics.
            else ticks_decision(task.student, task.field, rubric, ticked),
            Decision("comment", task.student, task.field, comment),
            writing=(task.field, task.token),
        )
        for task in tasks
    ]
    what = "an answer" if len(tasks) == 1 else "{count} blank answers"
    notices = save(
        f"Marked {what} to {essay.field}: {points_text(share * essay.points)} of {points_text(essay.points)}",
        changes,
        tasks,
    )
    if notices and comment:
        notices.append(f"Your comment was: {comment}")
    if essay.is_done and (after := request.form.get("after")):
        following = address("written", task=after)
    return reply(following, notices)


@pages.post("/rubric")
def change_rubric() -> Any:
    """Add a line, and change those whose words or points are not as the form showed them."""
    essay = _posted_essay(request.form.get("task", ""))
    (rubric, _), seen, changes = _rubric(essay), request.form.get("seen", 0, type=int), []
    for line in [*(line.id for line in rubric.lines if f"points-{line.id}" in request.form), ""]:
        text, worth = " ".join(typed(f"text-{line}", LONGEST_LINE).split()), typed(f"points-{line}", 20)
        if [text, worth] != [request.form.get(f"was-{name}-{line}", "") for name in ("text", "points")]:
            if not line and (not text or len(rubric.lines) >= MOST_LINES):
                raise InputError(f"a new line needs its words, and a rubric has {MOST_LINES} lines at most")
            is_as_it_was = line and worth == request.form.get(f"was-points-{line}")
            share = (
                next(each.share for each in rubric.lines if each.id == line)
                if is_as_it_was
                else _share(worth, shown_points())
            )
            changes.append(change(seen, line_decision(rubric, line, text, share)))
    notices = save(f"Changed the rubric of {essay.field}", changes)
    return reply(address("written", task=essay.key), notices)


def _share(typed_points: str, points: Fraction) -> Fraction:
    try:
        share = rational(typed_points) / points
    except (InputError, ZeroDivisionError):
        share = Fraction(2)
    if abs(share) > 1:
        most = points_text(points)
        raise InputError(f"“{typed_points}” is not a number of points from -{most} to {most}")
    return share
