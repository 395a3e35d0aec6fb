"""What a student's link does: it shows the start page, the paper, or what became of it, and takes the draft."""

from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

from flask import Blueprint, abort, redirect, request

from quizgen.exams.identifiers import cleaned
from quizgen.exams.sittings import HostedSitting
from quizgen.messages import Message
from quizgen.web.sitting import checks, lateness, marks, protocol
from quizgen.web.sitting.visits import Visit, visit_by

pages = Blueprint("hosted", __name__, url_prefix="/s/<secret>")

LONGEST_ID, LONGEST_NAME = 100, 200


@pages.get("")
def show(secret: str) -> Any:
    """It changes nothing, so a mail program that looks at the link starts no clock."""
    visit = visit_by(secret)
    if visit.is_running:
        return visit.page("hosted-paper", questions=_questions(visit), state=_state(visit))
    return page_outside_a_sitting(visit)


def page_outside_a_sitting(visit: Visit) -> Any:
    """The page for a link whose sitting has ended, or that has none: its holder may have sat the exam on paper."""
    if case := marks.case_of(visit):
        return marks.marks_page(visit, case)
    if visit.sitting and visit.has_ended:
        ended = visit.sitting.ended or visit.deadline or visit.now
        verdict = visit.say(*lateness.verdict(visit.sitting, visit.window))
        return visit.page(
            "hosted-receipt", ended=visit.window.text(datetime.fromtimestamp(ended, UTC)), verdict=verdict
        )
    late = visit.say(lateness.notice(visit.window, visit.moment)) if visit.window.lateness(visit.moment) else ""
    return visit.page("hosted-start", minutes=_minutes_left(visit), late=late)


def _minutes_left(visit: Visit) -> int:
    """For one who starts now; 0 if the paper has no duration."""
    used = visit.sitting.used if visit.sitting else 0
    ends = visit.window.ends(datetime.fromtimestamp(visit.now - used, UTC))
    return max(1, round((ends.timestamp() - visit.now) / 60)) if ends and visit.window.minutes else 0


def _questions(visit: Visit) -> str:
    return visit.standing.papers.questions(visit.variant.code, bool(visit.standing.scheme.terms.checks))


@pages.post("/start")
def start(secret: str) -> Any:
    """Start the clock, unless it is running, or the student has been shown the solutions."""
    visit = visit_by(secret)
    if visit.may_start and not marks.case_of(visit):
        _questions(visit)  # The time that typesetting takes is not the student's.
        with visit.hosted.sittings.transaction():
            visit = visit.afresh()
            sitting = visit.sitting or HostedSitting(visit.variant.code, *_identity(visit), None, saved=visit.now)
            if visit.may_start and not _is_another_s(visit):
                visit.hosted.sittings.put(replace(sitting, started=visit.now))
    if _is_another_s(visit):
        return visit.page("hosted-taken"), 409
    return redirect(visit.address, 303)


def _is_another_s(visit: Visit) -> bool:
    """Whether the link's sitting was started under another ID than the one that has just been typed."""
    typed, key = request.form.get("student", "")[:1000], visit.exam.student_key
    return bool(visit.sitting and typed and key(typed) != key(visit.sitting.student))


def _identity(visit: Visit) -> tuple[str, str]:
    if visit.student.id:
        return visit.student.id, visit.student.name
    student, name = (cleaned(request.form.get(field, "")[:1000]) for field in ("student", "name"))
    if not 0 < len(student) <= LONGEST_ID or len(name) > LONGEST_NAME:
        abort(422)
    return student, name


@pages.post("/draft")
def save(secret: str) -> dict[str, Any]:
    """The request of `protocol`."""
    visit = visit_by(secret, patience=0)
    if visit.sitting and visit.sitting.ended is None and visit.has_ended:
        visit = visit_by(secret)  # An extension may have come in this very moment.
    if protocol.posted_draft() != visit.draft_name:  # The page shows a paper that has been redrawn.
        return protocol.reply(protocol.posted_draft(), (), now=visit.now, closed=True)
    post = protocol.read_post(visit.views)
    if post.edits.stamps or post.hand_in or post.late:
        visit = _stored(visit, post)
    if post.check and visit.is_running and visit.standing.scheme.terms.checks:
        remark = checks.check(visit, post.check)
        return _state(visit.afresh(), {post.check: remark})
    return _state(visit)


def _stored(visit: Visit, post: protocol.Post) -> Visit:
    with visit.hosted.sittings.transaction():
        visit = visit.afresh()
        if not visit.sitting or not visit.is_running:
            return visit
        sitting, window = visit.sitting, visit.window
        if post.late and window.due and window.lateness(visit.moment):
            sitting = replace(sitting, late_after=window.due.timestamp())
        sitting = sitting.with_edits(post.edits, window, visit.now)
        if sitting.must_agree(window, visit.now) and sitting.draft.answers != visit.sitting.draft.answers:
            return visit
        if post.hand_in and not sitting.draft.surprises(visit.sitting.draft):
            sitting = replace(sitting, ended=min(visit.now, visit.deadline or visit.now), is_handed_in=True)
        visit.hosted.sittings.put(sitting)
    return replace(visit, sitting=sitting)


def _state(visit: Visit, remarks: dict[int, Message | None] | None = None) -> dict[str, Any]:
    if not visit.sitting:
        return protocol.reply(visit.draft_name, (), now=visit.now, closed=True)
    panels, spent = checks.panels(visit, remarks or {})
    return protocol.reply(
        visit.draft_name,
        visit.views,
        visit.sitting.draft,
        now=visit.now,
        deadline=visit.deadline,
        closed=not visit.is_running,
        checks=panels,
        spent=spent,
        late=lateness.state(visit.sitting, visit.window, visit.moment, visit.say),
    )
