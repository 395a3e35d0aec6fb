"""Slips of the pen that show in a single entry."""

from fractions import Fraction
from typing import Any

import numpy as np

from quizgen.answers import numbers
from quizgen.answers.kind import Entry, Kind
from quizgen.answers.numeric import Number, Vector
from quizgen.messages import Message


def name_slip(kind: Kind, entry: Entry, target: Any, digits: int) -> tuple[str, Message] | None:
    """The name of the slip that turns `target` into `entry`, and its feedback."""
    if isinstance(kind, Vector):
        differing = [(a, b) for a, b in zip(entry.value, target, strict=True) if not kind.item.matches(a, b, digits)]
        if len(differing) == 1:
            return name_slip(kind.item, Entry(differing[0][0], ""), differing[0][1], digits)
        return _FLIPPED if kind.matches(-np.asarray(entry.value), target, digits) else None
    if not isinstance(kind, Number) or entry.value == 0 or target == 0:
        return None
    if kind.matches(-entry.value, target, digits):
        return _FLIPPED
    if any(kind.matches(entry.value * Fraction(10) ** shift, target, digits) for shift in (-3, -2, -1, 1, 2, 3)):
        return "decimal-point", Message("The digits are right, but the decimal point has slipped.")
    typed = numbers.decimal(entry.value, 9)
    for i in range(len(typed) - 1):
        j = i + 2 if typed[i + 1] == "." else i + 1
        if typed[i].isdigit() and typed[:i].strip("-0.") + typed[i].strip("0") and typed[j].strip("0"):
            swapped = typed[:i] + typed[j] + typed[i + 1 : j] + typed[i] + typed[j + 1 :]
            shown = len(typed.lstrip("-0.").replace(".", ""))
            if Fraction(swapped) == (target if shown < digits else numbers.rounded(target, shown)):
                return "swapped-digits", Message("Two digits have changed places.")
    return None


_FLIPPED = "flipped-sign", Message("The size is right, but the sign is wrong.")
