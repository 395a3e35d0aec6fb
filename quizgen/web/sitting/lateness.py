"""What a hosted sitting tells its student about lateness: beforehand, while they work, and on the receipt."""

from collections.abc import Callable, Iterator
from datetime import datetime, timedelta
from typing import Any

from quizgen.exams.deadlines import REST_OF_MINUTE, Window
from quizgen.exams.sittings import HostedSitting
from quizgen.grading.handing_in import delay_text
from quizgen.messages import Message
from quizgen.papers.points import percentage


def rules(window: Window) -> Iterator[Message]:
    if not (penalty := window.penalty) or not window.due:
        return
    if penalty.grace:
        yield Message("Work is not late in the first %(minutes)s minutes after that.", minutes=penalty.grace)
    if window.last_in_time == window.last_taken:
        return
    if window.closes:
        yield Message("Late work is taken until %(time)s.", time=window.text(window.closes))
    else:
        yield Message("Late work is taken.")
    if penalty.once:
        yield Message("Being late at all costs %(share)s of the paper's points.", share=percentage(penalty.once))
    if penalty.per_day:
        yield Message("Each day begun costs %(share)s of the paper's points.", share=percentage(penalty.per_day))
    if penalty.per_hour:
        yield Message("Each hour begun costs %(share)s of the paper's points.", share=percentage(penalty.per_hour))
    if not (penalty.once or penalty.per_day or penalty.per_hour):
        yield Message("It costs no points.")


def notice(window: Window, moment: datetime) -> Message:
    """For one who works at a moment that is late."""
    if cost := window.cost(moment):
        return Message("Changes are now late: they cost %(share)s of the paper's points.", share=percentage(cost))
    return Message("Changes are now late, but cost no points.")


def state(
    sitting: HostedSitting, window: Window, now: datetime, say: Callable[[Message], str]
) -> dict[str, Any] | None:
    """For the page, which has the notice before it is needed. Changes are late `after` the due time and any grace."""
    if not (window.penalty and window.due and (limit := window.last_in_time)):
        return None
    return {
        "due": round(1000 * (window.due + REST_OF_MINUTE).timestamp()),
        "after": round(1000 * limit.timestamp()),
        "notice": say(notice(window, max(now, limit + timedelta(seconds=1)))),
        "agreed": sitting.has_agreed(window),
        "refused": sitting.must_agree(window, now.timestamp()),
    }


def verdict(sitting: HostedSitting, window: Window) -> Iterator[Message]:
    if not window.due:
        return
    time = window.text(sitting.time)
    if not (late := window.lateness(sitting.time)):
        yield Message("This is in time: your answers date from %(time)s.", time=time)
        return
    yield Message("This is late: your answers date from %(time)s.", time=time)
    yield Message("That is %(delay)s after the due time, %(due)s.", delay=delay_text(late), due=window.text(window.due))
    if cost := window.cost(sitting.time):
        yield Message("It costs %(share)s of the paper's points.", share=percentage(cost))
    else:
        yield Message("It costs no points.")
