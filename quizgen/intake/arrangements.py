"""Read what a roster arranges for one student: which of the A and B papers, extra time, and large print."""

import re
import unicodedata
from collections.abc import Iterable
from decimal import Decimal
from difflib import get_close_matches

from quizgen.errors import InputError
from quizgen.exams.forms import LETTERS

LARGE_PRINT, SMALLEST_TYPE, LARGEST_TYPE = 18, 11, 24
MOST_MINUTES = 1440
FEWEST_MINUTES = 5
YES = re.compile(r"y|yes|true|x|1|1\.0|[✓✔☑✅√]\ufe0f?|large( print)?|是|需要|大字")
NO = re.compile(r"|n|no|none|false|0|0\.0+|0 ?%|n/?a|[-–—/]|standard|normal|否|无|不需要")
AMOUNT = re.compile(r"\+? ?(?P<before>[x×])? ?(?P<number>\d{1,4}(?:[.,]\d+)?) ?(?P<unit>[^\d\s]*)(?: extra(?: time)?)?")
UNITS = {
    "%": "%|percent",
    "minutes": r"m|mins?\.?|minutes?|分钟?",
    "hours": "h|hrs?|hours?|小时",
    "times": "[x×倍]|times",
}


def require_no_misspelt_heading(unknown: Iterable[str]) -> None:
    """A column that is not read would cost a student what was arranged for them, unseen."""
    for heading in unknown:
        for meant in get_close_matches(_plain(heading), ["extra time", "large print", "variant"], n=1, cutoff=0.8):
            raise InputError(f"the column “{heading[:40]}” is not read; call it “{meant}”, or something unlike that")


def form_of(text: str) -> str:
    """`b`, `Paper B`, `B卷` and `2` are all B."""
    name = re.sub(r"^(paper|variant|version|form|group)\b|卷|\.0$", "", _plain(text)).strip()
    if name.isdecimal() and 1 <= int(name[:9]) <= len(LETTERS):
        return LETTERS[int(name) - 1]
    return "".join(filter(str.isalnum, name.upper()))[:20]


def extra_time_of(text: str, heading: str) -> str:
    """Minutes, or a percentage with its sign. A bare number takes its unit from the heading, or else from its size."""
    if NO.fullmatch(_plain(text)):
        return ""
    fault = InputError(f"the extra time “{text[:40]}” is not clear; write it as 25%, 30 min or 1.25x")
    if not (amount := AMOUNT.fullmatch(_plain(text))):
        raise fault
    number, written = Decimal(amount["number"].replace(",", ".")), amount["before"] or amount["unit"]
    words = [written] if written else re.findall(r"%|[^\W\d_]+", _plain(heading))
    unit = next((unit for word in words for unit, pattern in UNITS.items() if re.fullmatch(pattern, word)), "")
    if not written and unit in ("", "%") and number < 1:  # A spreadsheet stores 25% as 0.25.
        unit, number = "%", 100 * number
    elif not written and not unit:
        unit = "minutes" if number >= FEWEST_MINUTES else "times" if 1 < number < 2 else ""
    percentage = number if unit == "%" else 100 * (number - 1) if unit == "times" else None
    minutes = number if unit == "minutes" else 60 * number if unit == "hours" else None
    if percentage is not None and 0 <= percentage <= 300:
        return f"{float(percentage):g}%" if percentage else ""
    if minutes is not None and minutes <= MOST_MINUTES and minutes == int(minutes):
        return str(int(minutes)) if minutes else ""
    raise fault


def type_size_of(text: str) -> float:
    """In points; 0 for the usual size."""
    plain = _plain(text)
    if NO.fullmatch(plain) or YES.fullmatch(plain):
        return LARGE_PRINT if YES.fullmatch(plain) else 0
    size = re.fullmatch(r"(\d\d(?:\.\d+)?) ?-?(?:pt|points?|磅)?", plain)
    if not size or not SMALLEST_TYPE <= float(size[1]) <= LARGEST_TYPE:
        cause = f"the large print “{text[:40]}” is not clear; write yes, no, or a size from {SMALLEST_TYPE} to {LARGEST_TYPE} pt"
        raise InputError(cause)
    return float(size[1])


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text[:200]).casefold().strip()
