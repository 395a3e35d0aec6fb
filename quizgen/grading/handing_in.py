"""When a script came in, by what clock, and how late that was: as results give it, and as a student reads it."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from fractions import Fraction
from typing import Any, Literal

from quizgen.exams.deadlines import DAY, HOUR, MINUTE, Window
from quizgen.messages import Message
from quizgen.papers.points import percentage, points_text

Clock = Literal["server", "form", "student", "record", ""]
"""`quizgen host`'s; a table's timestamp; that of the computer that saved an answers file; when `grade` or `scan` was
given the file, which is only the latest that it can have been; or none."""

CLOCKS = {
    "server": Message("the server's clock"),
    "form": Message("the form's clock"),
    "student": Message("your computer's clock"),
    "record": Message("the time of its receipt"),
}


@dataclass(frozen=True)
class HandedIn:
    """`time` is `None` where the script has none, or where no due time helps to read what is `written`."""

    window: Window = Window()
    clock: Clock = ""
    time: datetime | None = None
    written: str = ""
    is_judged: bool = False
    """Whether `time` is held against the due time. That of a scanned paper is not, nor of a script that carries none."""
    doubt: str = ""
    """Why its lateness may cost more or less than `share`, and how to settle that."""

    @property
    def late(self) -> timedelta:
        return self.window.lateness(self.time) if self.time and self.is_judged else timedelta(0)

    @property
    def share(self) -> Fraction:
        """Of the paper's points, which its lateness costs."""
        return self.window.cost(self.time) if self.time and self.is_judged else Fraction(0)

    @property
    def is_refused(self) -> bool:
        """Whether it came after the last time at which work is taken."""
        return bool(self.time and self.is_judged and self.window.is_closed(self.time))

    @property
    def delay(self) -> Message:
        return delay_text(self.late)

    def account(self, earned: Fraction, penalty: Fraction) -> list[Message]:
        """Sentences for the student, in plain text; none unless the script was held against a due time."""
        if not (self.time and self.is_judged and self.window.due):
            return []
        time, due = self.window.text(self.time), self.window.text(self.window.due)
        said = [Message("Handed in at %(time)s, by %(clock)s.", time=time, clock=CLOCKS[self.clock])]
        if self.late:
            said.append(Message("That is %(delay)s after the due time, %(due)s.", delay=self.delay, due=due))
        if penalty:
            sums = {"penalty": points_text(penalty), "earned": points_text(earned)}
            said.append(
                Message("Work is no longer taken by then, so %(penalty)s is taken off the %(earned)s earned.", **sums)
                if self.is_refused
                else Message(
                    "The late penalty is %(share)s of the paper's points, so %(penalty)s is taken off the %(earned)s earned.",
                    share=percentage(self.share),
                    **sums,
                )
            )
        return said

    def data(self) -> dict[str, Any]:
        def iso(moment: datetime | None) -> str | None:
            return moment.astimezone(self.window.zone).isoformat(timespec="seconds") if moment else None

        return {
            "time": iso(self.time),
            "written": self.written,
            "clock": self.clock,
            "due": iso(self.window.due),
            "minutes_late": self.late // MINUTE,
        }


def delay_text(late: timedelta) -> Message:
    days, hours, minutes = late // DAY, late % DAY // HOUR, late % HOUR // MINUTE
    if days:
        return Message("%(days)s d %(hours)s h %(minutes)s min", days=days, hours=hours, minutes=minutes)
    if hours:
        return Message("%(hours)s h %(minutes)s min", hours=hours, minutes=minutes)
    return Message("%(minutes)s min", minutes=minutes)
