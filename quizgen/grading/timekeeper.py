"""Tell when a script came in, from the time that it carries and the time at which the record received it.

Each way of reading a script's time gives a span in which it may have come. Spans that cannot be true are dropped. If
lateness costs the same throughout those that are left, the script is judged; if not, it has a doubt.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime, timedelta, timezone
from functools import cached_property
from typing import NamedTuple

from quizgen.exams.deadlines import DAY, HOUR, MINUTE, Window
from quizgen.exams.entries import HOST, Entries, Script
from quizgen.grading.clocks import DAY_FIRST, MONTH_FIRST, Timestamp, timestamp
from quizgen.grading.handing_in import Clock, HandedIn
from quizgen.papers.terms import Terms
from quizgen.papers.times import with_offset, zone_named

EASTMOST, WESTMOST = timezone(14 * HOUR), timezone(-12 * HOUR)
DRIFT = 10 * MINUTE
"""How fast a personal computer's clock may run without anybody noticing."""
LONGEST_SET = 366 * DAY
"""With no opening time, a time that lies further than this before the due time has been misread."""
USUAL_SPREAD, FEWEST_ROWS, MAJORITY = 7 * DAY, 5, 4
"""A class hands in within a week of the due time. That shows the order of day and month if it holds for five rows,
and for four times as many in one order as in the other."""
ORDERS = {"month-first": [MONTH_FIRST], "day-first": [DAY_FIRST]}


class Span(NamedTuple):
    earliest: datetime
    likeliest: datetime
    latest: datetime


class Timekeeper:
    def __init__(self, entries: Entries, terms: Terms) -> None:
        self.entries, self.terms = entries, terms
        self._form_zone = zone_named(terms.form_timezone) if terms.form_timezone else terms.zone
        self._tables: dict[int, tuple[list[int], bool]] = {}

    def scanned(self, script: Script, window: Window) -> HandedIn:
        """A paper was collected by a person, so it is never late."""
        return HandedIn(window, "record", self._received(script)) if window.due else HandedIn(window)

    def typed(self, script: Script, window: Window) -> HandedIn:
        clock, stamp = self._clock(script), timestamp(script.time) if script.time else None
        told = HandedIn(window, clock if script.time else "", written=script.time)
        exact = stamp.readings[0] if stamp and stamp.readings[0].tzinfo and len(set(stamp.readings)) == 1 else None
        if not window.due or (clock == "server" and exact):
            return replace(told, time=exact if exact and 1 < exact.year < 9999 else None, is_judged=bool(window.due))
        received = self._received(script)
        spans = [span for span in self._spans(script, stamp) if self._is_possible(span, received, window.due)]
        if not spans:
            is_untimed_table = clock == "form" and not self._stamps[script.submission]
            cause = f"Its time, “{script.time}”, cannot be {'right' if stamp else 'read'}" * bool(script.time)
            doubt = f"{cause or 'It carries no time'}, and it was received after the due time."
            is_in_doubt = window.cost(received) and not is_untimed_table
            return replace(told, clock="record", time=received, doubt=doubt if is_in_doubt else "")
        time = min(span.likeliest for span in spans)
        costs = [[window.cost(min(moment, received)) for moment in span] for span in spans]
        told = replace(told, time=min(time, received), clock=clock if time <= received else "record", is_judged=True)
        if len({likeliest for _, likeliest, _ in costs}) > 1:
            advice = 'set form_dates = "day-first" or "month-first" in marking.toml'
            return replace(told, doubt=f"In “{script.time}”, day and month could be either way round: {advice}.")
        if stamp and len({cost for span in costs for cost in span}) > 1:
            return replace(told, doubt=self._vagueness(script, stamp))
        return told

    def _vagueness(self, script: Script, stamp: Timestamp) -> str:
        if not stamp.has_hour:
            return f"“{script.time}” has no time of day."
        if self._clock(script) == "student":
            return "That is by the student's own clock, which may be some minutes fast."
        zone = self.terms.timezone or "Europe/Berlin"
        return f'“{script.time}” does not show its time zone: give the form\'s in marking.toml, as form_timezone = "{zone}".'

    def _clock(self, script: Script) -> Clock:
        submission = self.entries.submissions[script.submission]
        if submission.origin.startswith(HOST):
            return "server"
        return "student" if script.place == submission.name else "form"

    def _received(self, script: Script) -> datetime:
        return datetime.fromisoformat(self.entries.submissions[script.submission].received)

    def _is_possible(self, span: Span, received: datetime, due: datetime) -> bool:
        opens = self.terms.opening_time
        return span.earliest <= received + DRIFT and span.latest >= (opens - DAY if opens else due - LONGEST_SET)

    def _spans(self, script: Script, stamp: Timestamp | None) -> Iterator[Span]:
        if not stamp or not 1 < stamp.readings[0].year < 9999:
            return
        if script.submission not in self._tables:
            stamps = [stamp for stamp in self._stamps[script.submission] if stamp]
            self._tables[script.submission] = self._orders(stamps), _is_half_converted(stamps)
        orders, is_half_converted = self._tables[script.submission]
        readings = [stamp.readings[order] for order in orders]
        if is_half_converted and not stamp.is_year_last:
            readings.append(readings[0].replace(month=readings[0].day, day=readings[0].month))
        for reading in dict.fromkeys(readings):
            span = self._span(reading, stamp)
            yield span._replace(earliest=span.earliest - DRIFT) if self._clock(script) == "student" else span

    def _span(self, reading: datetime, stamp: Timestamp) -> Span:
        """A time with no zone is likeliest in the paper's. It is not questioned for being in time there, or a whole
        class would wait; but nobody loses points by it that they would keep in another zone.
        """
        length = timedelta(0) if stamp.has_hour else DAY - MINUTE
        if reading.tzinfo:
            return Span(with_offset(reading), with_offset(reading), with_offset(reading) + length)
        local = reading.replace(tzinfo=self._form_zone)
        time = with_offset(local)
        if self.terms.form_timezone or stamp.zone_name == local.tzname():
            return Span(time, time, time + length)
        latest = reading.replace(tzinfo=WESTMOST) if stamp.zone_name else time
        return Span(reading.replace(tzinfo=EASTMOST), time, latest + length)

    @cached_property
    def _stamps(self) -> dict[int, list[Timestamp | None]]:
        """By submission, one for each row that has a digit in its time: a column `Submitted` may only say yes."""
        found: dict[int, list[Timestamp | None]] = {number: [] for number in self.entries.submissions}
        for script in self.entries.scripts:
            if any(map(str.isdecimal, script.time)):
                found[script.submission].append(timestamp(script.time))
        return found

    def _orders(self, stamps: Sequence[Timestamp]) -> list[int]:
        """Those in which one table may write day and month."""
        shown = {stamp.order for stamp in stamps if stamp.order is not None}
        if shown:
            return sorted(shown)
        if self.terms.form_dates:
            return ORDERS[self.terms.form_dates]
        due = self.terms.due_time
        near = Counter(
            order
            for stamp in stamps
            for order, reading in enumerate(stamp.readings)
            if due and len(set(stamp.readings)) > 1 and abs(reading.date() - due.date()) <= USUAL_SPREAD
        )
        both = [MONTH_FIRST, DAY_FIRST]
        return [order for order in both if near[order] >= max(FEWEST_ROWS, MAJORITY * near[1 - order])] or both


def _is_half_converted(stamps: Sequence[Timestamp]) -> bool:
    """A spreadsheet that expects the other order swaps day and month where it can, and leaves the other rows as text."""
    texts = [stamp for stamp in stamps if stamp.is_year_last]
    dates = [stamp for stamp in stamps if not stamp.is_year_last]
    return bool(texts) and all(t.order is not None for t in texts) and all(d.readings[0].day <= 12 for d in dates)
