"""The times that forms and answers files give, in whatever way they write them."""

import re
import unicodedata
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import lru_cache

MONTH_FIRST, DAY_FIRST = 0, 1
YEAR_LAST = re.compile(r"(?<![\d/.:-])(\d\d?)([-/.]) ?(\d\d?)\2 ?\d{2,4}")
SERIAL_ZERO = datetime(1899, 12, 30)
"""The day from which spreadsheets count."""
UNDATED = datetime(2000, 1, 1)
"""It fills in what a text leaves out, so that one with no year is never taken for a recent time."""


@dataclass(frozen=True)
class Timestamp:
    """What a text says by itself."""

    readings: tuple[datetime, datetime]
    """If the month comes first, and if the day does. They have a zone only if the text gives its offset."""
    has_hour: bool = True
    zone_name: str = ""
    """An abbreviation such as CST, which stands for several zones."""
    is_year_last: bool = False
    order: int | None = None
    """`MONTH_FIRST` or `DAY_FIRST`, if a number above 12 shows it."""


@lru_cache(maxsize=65536)
def timestamp(text: str) -> Timestamp | None:
    """Nothing if it cannot be read."""
    text = unicodedata.normalize("NFKC", text).strip(" '")
    if serial := re.fullmatch(r"[3-6]\d{4}([.,]\d+)?", text):
        moment = SERIAL_ZERO + timedelta(seconds=round(86400 * float(text.replace(",", "."))))
        return Timestamp((moment, moment), has_hour=bool(serial[1]))
    text = re.sub(r"(\d+) ?年 ?(\d+) ?月 ?(\d+) ?日 ?(?:(?:星期|周)\w)?", r"\1-\2-\3 ", text)
    text = re.sub(r"(上午|下午) ?([\d:]+)", lambda m: f"{m[2]} {'AM' if m[1] == '上午' else 'PM'}", text)
    text = re.sub(r"([\d:]+) ?(上午|下午)", lambda m: f"{m[1]} {'AM' if m[2] == '上午' else 'PM'}", text)
    text = re.sub(r"(?:GMT|UTC)([-+]\d)", r"\1", text)  # dateutil reads GMT+8 as eight hours behind.
    numbers, name = YEAR_LAST.search(text), re.search(r"\b[A-Z]{3,5}$", text)
    try:
        usual = _parsed(text, is_day_first=bool(numbers and numbers[2] == "."))  # Nobody writes 12.31.2027.
        readings = usual, _parsed(text, is_day_first=True) if numbers else usual
        usual.utcoffset()  # It raises for an offset of a day or more.
    except (ValueError, ArithmeticError):
        return None
    order = numbers and (DAY_FIRST if int(numbers[1]) > 12 else MONTH_FIRST if int(numbers[3]) > 12 else None)
    has_hour = bool(re.search(r"\d[:T]\d\d", text)) or usual.time() != UNDATED.time()
    return Timestamp(readings, has_hour, name[0] if name and not usual.tzinfo else "", bool(numbers), order)


def _parsed(text: str, *, is_day_first: bool) -> datetime:
    from dateutil.parser import parse

    moment: datetime = parse(text, default=UNDATED, dayfirst=is_day_first, tzinfos=lambda name, offset: offset)
    return moment


def moments(text: str) -> tuple[datetime, datetime] | None:
    """A text's two readings, in this computer's zone if it has none, to be compared with others of its file."""
    if not (stamp := timestamp(text)):
        return None
    try:
        return stamp.readings[MONTH_FIRST].astimezone(), stamp.readings[DAY_FIRST].astimezone()
    except (ValueError, OverflowError, OSError):
        return None


def are_one_time(first: str, second: str) -> bool:
    """A spreadsheet may save a time in another order, and without its seconds."""
    if first == second:
        return True
    ours, theirs = (
        {moment.replace(second=0, microsecond=0) for moment in moments(text) or ()} for text in (first, second)
    )
    return bool(ours & theirs)
