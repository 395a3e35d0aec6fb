"""The terms on which a paper is sat: when it opens and is due, what lateness costs, and how often answers are checked."""

import re
from dataclasses import dataclass, fields, replace
from datetime import UTC, datetime, time, tzinfo
from decimal import Decimal
from fractions import Fraction
from typing import Annotated, Any

from pydantic import BeforeValidator, PlainValidator, model_validator

from quizgen.core.reading import rational
from quizgen.errors import InputError, at
from quizgen.papers.schema import Schema, chosen, read_by, whole
from quizgen.papers.times import END_OF_DAY, START_OF_DAY, placed, written_time, zone_named

SMALLEST_SHARE = Fraction(1, 10_000)


def _share(value: Any) -> Fraction:
    percentage = re.fullmatch(r"\s*(\d{1,3}(?:\.\d{1,6})?)\s*[%％]\s*", str(value))
    try:
        share = Fraction(Decimal(percentage[1])) / 100 if percentage else rational(value)
    except InputError:
        share = None
    if share is None or not (share == 0 or SMALLEST_SHARE <= share <= 1):
        raise ValueError('a share of the points is expected, such as "10%" or 0.1')
    return share


_Share = Annotated[Fraction, PlainValidator(_share)]


class LatePenalty(Schema):
    """Shares of the paper's points, which add up: one for being late at all, and one for each day or hour begun."""

    once: _Share = Fraction(0)
    per_day: _Share = Fraction(0)
    per_hour: _Share = Fraction(0)
    days: Annotated[int, whole(0, 366)] | None = None
    """For how many days after the due time work is still taken."""
    grace: Annotated[int, whole(0, 1440)] = 0
    """For how many minutes after the due time work is not yet late."""

    @model_validator(mode="after")
    def _has_one_rate(self) -> "LatePenalty":
        if self.per_day and self.per_hour:
            raise ValueError("give per_day or per_hour, not both")
        return self

    def stored(self) -> dict[str, Any]:
        """The keys that differ from their defaults, as a paper may write them."""
        changed = {key: value for key, value in self if value != type(self).model_fields[key].default}
        return {key: _share_text(value) if isinstance(value, Fraction) else value for key, value in changed.items()}


def _share_text(share: Fraction) -> str:
    text = f"{float(100 * share):g}%"
    return text if Fraction(text[:-1]) == 100 * share else str(share)


@dataclass(frozen=True)
class Terms:
    """`opens` and `due` are as they were written, so they may need `timezone`. `exams.deadlines` applies them."""

    timezone: str = ""
    opens: datetime | None = None
    due: datetime | None = None
    late_penalty: LatePenalty | None = None
    """With none, nothing is taken after the due time."""
    checks: int = 0
    """How many times a student may have each question checked while they sit a hosted paper."""
    form_timezone: str = ""
    """That of the timestamps in tables, where they do not show it."""
    form_dates: str = ""
    """`day-first` or `month-first`, for tables that do not show it."""

    @property
    def zone(self) -> tzinfo:
        """The one in which times are shown."""
        offsets = (moment.tzinfo for moment in (self.due, self.opens) if moment and moment.tzinfo)
        return zone_named(self.timezone) if self.timezone else next(offsets, UTC)

    @property
    def opening_time(self) -> datetime | None:
        return self.opens and self._placed(self.opens, "opens")

    @property
    def due_time(self) -> datetime | None:
        return self.due and self._placed(self.due, "due")

    def _placed(self, moment: datetime, key: str) -> datetime:
        with at(key):
            return placed(moment, zone_named(self.timezone) if self.timezone else None)

    def stored(self) -> dict[str, Any]:
        return vars(self) | {
            "opens": self.opens and self.opens.isoformat(),
            "due": self.due and self.due.isoformat(),
            "late_penalty": self.late_penalty and self.late_penalty.stored(),
        }


def _time(time_of_day: time) -> PlainValidator:
    return read_by(lambda value: None if value is None or value is False else written_time(value, time_of_day))


def _zone(value: Any) -> str:
    return "" if value == "" else zone_named(str(value)).key


def _order(value: Any) -> str:
    return "" if value == "" else chosen(re.sub("[ _]", "-", str(value)), ["day-first", "month-first"])


def _penalty(value: Any) -> Any:
    """A share alone is for each day."""
    if value is None or value is False:
        return None
    return value if isinstance(value, dict) else {"per_day": _share(value)}


class TermsTable(Schema):
    """The keys of a paper, or of an exam's marking.toml, that set the terms. `false` stands for none."""

    timezone: Annotated[str, read_by(_zone)] = ""
    opens: Annotated[datetime | None, _time(START_OF_DAY)] = None
    due: Annotated[datetime | None, _time(END_OF_DAY)] = None
    late_penalty: Annotated[LatePenalty | None, BeforeValidator(_penalty)] = None
    checks: Annotated[int, whole(0, 100)] = 0
    form_timezone: Annotated[str, read_by(_zone)] = ""
    form_dates: Annotated[str, read_by(_order)] = ""

    def terms(self, default: Terms = Terms()) -> Terms:
        """`default`, with what these keys change."""
        written = self.model_fields_set & {field.name for field in fields(Terms)}
        terms = replace(default, **{key: getattr(self, key) for key in written})
        opens, due = terms.opening_time, terms.due_time
        if opens and due and due <= opens:
            raise InputError(f"this must be after `opens`, which is {opens.isoformat(' ')}", "due")
        if self.late_penalty and not due and "due" not in written:
            raise InputError("this needs a due time; add a line such as due = 2027-03-08 23:59:00", "late_penalty")
        return terms
