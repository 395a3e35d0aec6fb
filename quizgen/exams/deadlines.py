"""One student's window for an exam: the paper's terms, with the roster's extra time and any extension."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta, tzinfo
from fractions import Fraction
from math import ceil

from quizgen.exams.entries import Decision
from quizgen.exams.identifiers import id_key
from quizgen.exams.roster import Student
from quizgen.papers.terms import LatePenalty, Terms
from quizgen.papers.times import time_text, with_offset

MINUTE, HOUR, DAY = timedelta(minutes=1), timedelta(hours=1), timedelta(days=1)
REST_OF_MINUTE = MINUTE - timedelta(milliseconds=1)
"""From a limit to the last moment that meets it, as its minute counts whole."""


@dataclass(frozen=True)
class Window:
    """When one student may work. Each time has an offset, and is `None` where there is no such limit."""

    opens: datetime | None = None
    due: datetime | None = None
    closes: datetime | None = None
    """After this nothing is taken. Between `due` and this, work is taken with the `penalty`."""
    minutes: int = 0
    """Allowed from the student's start, extra time included; 0 if there is no limit."""
    penalty: LatePenalty | None = None
    zone: tzinfo = UTC

    def ends(self, started: datetime) -> datetime | None:
        """When a sitting that began at `started` is over."""
        timed = with_offset(started) + self.minutes * MINUTE if self.minutes else None
        return min(filter(None, [timed, self.last_taken]), default=None)

    @property
    def last_taken(self) -> datetime | None:
        """The last moment at which work is taken."""
        return self.closes and self.closes + REST_OF_MINUTE

    @property
    def last_in_time(self) -> datetime | None:
        """The last moment at which work is not late."""
        return self.due and self.due + (self.penalty.grace if self.penalty else 0) * MINUTE + REST_OF_MINUTE

    def text(self, moment: datetime) -> str:
        """A time as the paper prints it, with its zone."""
        return time_text(moment, self.zone)

    def lateness(self, moment: datetime) -> timedelta:
        """In whole minutes, so that 23:59:40 is in time for 23:59. It is 0 within the grace."""
        late = (moment - self.due) // MINUTE if self.due else 0
        return late * MINUTE if late > (self.penalty.grace if self.penalty else 0) else timedelta(0)

    def is_closed(self, moment: datetime) -> bool:
        """Whether work of that time is not taken. As in `lateness`, the last minute counts whole."""
        return self.closes is not None and moment >= self.closes + MINUTE

    def cost(self, moment: datetime) -> Fraction:
        """The share of the paper's points that work of that time loses."""
        if not self.due or not (late := self.lateness(moment)):
            return Fraction(0)
        if not self.penalty or self.is_closed(moment):
            return Fraction(1)
        on_the_wall = moment.astimezone(self.zone) - self.due.astimezone(self.zone)  # A day may have 23 or 25 hours.
        days = max(1, ceil(on_the_wall // MINUTE * MINUTE / DAY))
        share = self.penalty.once + self.penalty.per_day * days + self.penalty.per_hour * ceil(late / HOUR)
        return min(share, Fraction(1))


def window(terms: Terms, duration: int, student: Student, decisions: Iterable[Decision] = ()) -> Window:
    """`decisions` may be of any kind and about anyone.

    Extra time moves the due time too, or it could not be used in an exam that ends at a fixed hour. A due time of the
    student's own is exact, but never earlier than the one that they would have without it.
    """
    own = {d.field: d.value for d in decisions if d.kind == "extension" and id_key(d.student) == id_key(student.id)}
    opens, due = terms.opening_time, terms.due_time
    one_sitting = (due - opens) // MINUTE if opens and due and due - opens <= DAY else 0
    extra = extra_minutes(duration or one_sitting, own.get("extra_time") or student.extra_time)
    granted = datetime.fromisoformat(own["due"]) if own.get("due") else None
    due = due and max(due + extra * MINUTE, granted or due)
    closes = due and _closing_time(due, terms.late_penalty, terms.zone)
    return Window(opens, due, closes, duration and duration + extra, terms.late_penalty, terms.zone)


def extra_minutes(duration: int, extra_time: str) -> int:
    """What a `Student.extra_time` adds to `duration`, rounded up."""
    return ceil(duration * Fraction(extra_time[:-1]) / 100) if extra_time.endswith("%") else int(extra_time or 0)


def _closing_time(due: datetime, penalty: LatePenalty | None, zone: tzinfo) -> datetime | None:
    """When the penalty's `days` are over, or it has grown to all of the points."""
    if penalty is None:
        return due

    def after(days: int) -> datetime:
        return with_offset(due.astimezone(zone) + days * DAY)

    left = 1 - penalty.once
    limits = [
        None if penalty.days is None else after(penalty.days),
        None if left else due,
        after(ceil(left / penalty.per_day) - 1) if penalty.per_day else None,
        due + (ceil(left / penalty.per_hour) - 1) * HOUR if penalty.per_hour else None,
    ]
    last = min(filter(None, limits), default=None)
    return last and max(last, due + penalty.grace * MINUTE)
