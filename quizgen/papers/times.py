"""Times and time zones, as an instructor writes them and as quizgen prints them."""

import re
import unicodedata
from datetime import date, datetime, time, timezone, tzinfo
from difflib import get_close_matches
from functools import cache
from typing import Any
from zoneinfo import ZoneInfo, available_timezones

from quizgen.errors import InputError

START_OF_DAY, END_OF_DAY = time(0, 0), time(23, 59)
YEARS = range(2000, 2200)
WRITTEN_TIME = re.compile(
    r"(?P<year>\d{4})[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)"
    r"(?:[T ] *(?P<hour>\d\d?)(?P<rest>:\d\d(?::\d\d(?:\.\d+)?)?) *(?P<offset>Z|UTC|[-+]\d\d(?::?\d\d)?)?)?"
)


def written_time(value: Any, time_of_day: time) -> datetime:
    """A TOML date-time, or text with the year first. A date alone gets `time_of_day`. It may still lack a zone."""
    text = value.isoformat() if isinstance(value, date) else unicodedata.normalize("NFKC", str(value)[:80]).strip()
    fault = InputError(f"“{text}” is not a time; write it with the year first and 24 hours, as 2027-03-08 23:59:00")
    if not (found := WRITTEN_TIME.fullmatch(text.upper())):
        raise fault
    clock = f"{found['hour']:0>2}{found['rest']}" if found["hour"] else time_of_day.isoformat()
    offset = (found["offset"] or "").replace("UTC", "Z")
    try:
        moment = datetime.fromisoformat(f"{found['year']}-{found['month']:0>2}-{found['day']:0>2}T{clock}{offset}")
    except ValueError:
        raise fault from None
    if moment.year not in YEARS:
        raise InputError(f"the year {moment.year} is not from {YEARS[0]} to {YEARS[-1]}")
    return moment.replace(microsecond=0)


@cache
def zone_named(name: str) -> ZoneInfo:
    """A zone of the IANA database. Its name may be in any case, and have spaces for underscores."""
    known = {zone.casefold(): zone for zone in available_timezones() if "/" in zone or zone == "UTC"}
    plain = name.strip().replace(" ", "_").casefold()
    if plain in known:
        return ZoneInfo(known[plain])
    cities = {zone.rpartition("/")[2]: zone for zone in sorted(known)} | {"beijing": "asia/shanghai"}
    nearest = get_close_matches(plain.rpartition("/")[2][:80], cities, n=1, cutoff=0.8)
    advice = f"did you mean '{known[cities[nearest[0]]]}'?" if nearest else 'name a city, as in "Europe/Berlin"'
    raise InputError(f"unknown time zone '{name[:80]}'; {advice}")


def placed(moment: datetime, zone: tzinfo | None) -> datetime:
    """A written time with its offset: its own, or the one that `zone` has then."""
    if moment.tzinfo:
        return moment
    if zone is None:
        raise InputError(
            f'this time has no time zone; add a line such as timezone = "Europe/Berlin", or write {moment.isoformat()}+01:00'
        )
    first, second = (with_offset(moment.replace(tzinfo=zone, fold=fold)) for fold in (0, 1))
    if first != second:
        raise InputError(f"the clocks change at this time; give its offset, as in {second.isoformat()}")
    return first


def with_offset(moment: datetime) -> datetime:
    """The same time with a fixed offset. Python adds and compares times of one named zone by the clock on the wall."""
    offset = moment.utcoffset()
    return moment if offset is None else moment.replace(tzinfo=timezone(offset), fold=0)


def time_text(moment: datetime, zone: tzinfo) -> str:
    """Such as `2027-03-08 23:59 (Europe/Berlin)`, which reads the same in every language."""
    return f"{moment.astimezone(zone):%Y-%m-%d %H:%M} ({zone})"
