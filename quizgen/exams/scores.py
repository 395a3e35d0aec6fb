"""Scores as people type them."""

import re
import unicodedata
from fractions import Fraction

from quizgen.core.reading import rational
from quizgen.errors import InputError
from quizgen.papers.points import points_text


def share_of(typed: str, points: Fraction) -> Fraction:
    """The share of `points` that a score such as 4, 4.5, 4/5 or 80% gives.

    A fraction must be out of `points`: 4/5 of ten points could mean 0.8 or 8. And 0 out of 0 could mean any share.
    """
    text, printed = typed.strip().replace("％", "%").replace("／", "/"), points_text(points)
    if printed == "0" and "%" not in text:
        raise InputError(f"“{text[:40]}” is out of 0 points, so it says nothing; give a percentage")
    score, slash, out_of = text.partition("/")
    try:
        if re.fullmatch(r"[\d.,]+ *%", unicodedata.normalize("NFKC", text)):
            share = rational(text)
        elif text in (printed, str(points)):
            share = Fraction(1)
        elif "%" in text or (slash and points_text(rational(out_of)) != printed):
            share = Fraction(-1)
        else:
            share = Fraction(1) if rational(score) == Fraction(printed) else rational(score) / points
    except (InputError, ZeroDivisionError):
        share = Fraction(-1)
    if not 0 <= share <= 1:
        raise InputError(f"“{text[:40]}” is not a score from 0 to {printed}, nor a percentage")
    return share


def as_percentage(typed: str, out_of: str) -> str:
    """A score out of other points than the printed ones. A number that is out of range becomes no score at all."""
    try:
        return f"{float(100 * share_of(typed, Fraction(out_of))):.12f}".rstrip("0").rstrip(".") + "%"
    except InputError:
        return f"{typed.strip()} out of {out_of}" if any(map(str.isnumeric, typed)) else typed
