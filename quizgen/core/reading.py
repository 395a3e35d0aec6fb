"""Read givens as a user writes them, and check them against their declarations."""

from collections.abc import Mapping
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from typing import Any

import numpy as np

from quizgen.answers import grammar, spelling
from quizgen.core.arithmetic import array
from quizgen.core.givens import Declaration, G, Size, declarations, plain_number, required
from quizgen.errors import InputError, at, unknown
from quizgen.messages import Message

LARGEST_DENOMINATOR = 10**12
LONGEST_TEXT = 4000


def read_given(declared: type[G], written: Mapping[str, Any]) -> G:
    """Check `written` against the declarations, and make the givens."""
    known = declarations(declared)
    for name in written:
        if name not in known:
            raise unknown("given", name, known)
    lengths: dict[Size, int] = {}
    values = {}
    for name, declaration in known.items():
        with at(name):
            if written.get(name) is not None:
                values[name] = _packed(_read(written[name], declaration, declaration.sizes, lengths), declaration)
            elif name in required(declared):
                raise InputError(Message("this is missing (%(about)s)", about=declaration.about))
    return declared(**values)


def _read(value: Any, declared: Declaration, sizes: tuple[Size, ...], lengths: dict[Size, int]) -> Any:
    is_list = isinstance(value, list | tuple | np.ndarray)
    if not sizes:
        if is_list:
            raise InputError(Message("one value is expected here, not a list"))
        return _read_text(value) if declared.holds == "text" else _read_number(value, declared, lengths)
    size = sizes[0]
    if not is_list:
        if len(sizes) > 1 or not (declared.repeats or lengths.get(size, size.least) == 1):
            raise InputError(
                Message("a list is expected here, with one entry for each of the %(what)s", what=size.what)
            )
        value = [value] * lengths.get(size, 1)
    _check_length(len(value), size, lengths)
    items = []
    for position, item in enumerate(value, 1):
        with at(f"[{position}]"):
            items.append(_read(item, declared, sizes[1:], lengths))
    if declared.sums_to_one and len(sizes) == 1:
        check_sum(sum(items, Fraction(0)))
    return items


def check_sum(total: Fraction) -> None:
    if total != 1:
        raise InputError(Message('these sum to %(total)s, not 1 (a third is written "1/3")', total=plain_number(total)))


def _check_length(length: int, size: Size, lengths: dict[Size, int]) -> None:
    if not size.least <= length <= size.most:
        raise InputError(
            Message(
                "the number of %(what)s must be from %(least)s to %(most)s, not %(length)s",
                what=size.what,
                least=size.least,
                most=size.most,
                length=length,
            )
        )
    if not size.ragged and lengths.setdefault(size, length) != length:
        raise InputError(
            Message(
                "this has %(length)s entries, but the number of %(what)s is %(expected)s",
                length=length,
                what=size.what,
                expected=lengths[size],
            )
        )


def _read_text(value: Any) -> str:
    if not isinstance(value, str) or len(value) > LONGEST_TEXT:
        raise InputError(Message("text of at most %(limit)s characters is expected", limit=LONGEST_TEXT))
    return value


def rational(value: Any) -> Fraction:
    """A number from a file, exactly: 0.1 is 1/10, and so is "1/10"."""
    if isinstance(value, Fraction):
        return value
    if isinstance(value, int | float | Decimal | str | np.integer) and not isinstance(value, bool):
        number = _spelt(str(value)[:200])
        if isinstance(number, Fraction):
            return number
    raise InputError(
        Message("“%(text)s” is not a whole number, a decimal or a fraction", text=grammar.excerpt(str(value)))
    )


@lru_cache(maxsize=4096)
def _spelt(typed: str) -> Any:
    try:
        return grammar.evaluate(grammar.parse(spelling.decimal_points(spelling.normalise(typed))), {})
    except grammar.UnreadableError:
        return None


def _read_number(value: Any, declared: Declaration, lengths: dict[Size, int]) -> Fraction | int:
    number = Fraction(value) if type(value) is int else rational(value)
    shown = str(value)[:40]
    high = lengths[declared.high] if isinstance(declared.high, Size) else declared.high
    if declared.among and number not in declared.among:
        choices = ", ".join(map(str, declared.among))
        raise InputError(Message("%(value)s is not one of %(choices)s", value=shown, choices=choices))
    if declared.positive and number <= 0:
        raise InputError(Message("%(value)s is not positive", value=shown))
    if not declared.low <= number <= high:
        raise InputError(Message("%(value)s is not from %(low)s to %(high)s", value=shown, low=declared.low, high=high))
    if declared.holds == "integers" and number.denominator != 1:
        raise InputError(Message("%(value)s is not a whole number", value=shown))
    if number.denominator > LARGEST_DENOMINATOR:
        raise InputError(Message("%(value)s has more than 12 decimals", value=shown))
    return int(number) if declared.holds == "integers" else number


def _packed(value: Any, declared: Declaration) -> Any:
    """Nested lists as the solver takes them."""
    if not isinstance(value, list):
        return value
    if declared.holds == "numbers" and not any(size.ragged for size in declared.sizes[1:]):
        return array(value)
    return tuple(_packed(item, replace(declared, sizes=declared.sizes[1:])) for item in value)
