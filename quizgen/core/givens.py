"""An exercise's givens: how they are declared, read from a user's file, and written back."""

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import MISSING, dataclass, field, fields, replace
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from typing import Any, Literal, TypeVar

import numpy as np

from quizgen.answers import grammar, spelling
from quizgen.answers.numbers import is_short_decimal
from quizgen.answers.tables import Index
from quizgen.core.arithmetic import array
from quizgen.errors import InputError, at, unknown
from quizgen.messages import Message

LARGEST_GIVEN = 10**6
LARGEST_DENOMINATOR = 10**12
LONGEST_TEXT = 4000

G = TypeVar("G")


@dataclass(frozen=True, eq=False)
class Size:
    """The length of an axis, from `least` to `most`. Givens that share a `Size` must agree on it, unless `ragged`."""

    what: Message
    least: int
    most: int
    ragged: bool = False


@dataclass(frozen=True)
class Declaration:
    holds: Literal["numbers", "integers", "text"]
    sizes: tuple[Size, ...]
    about: Message
    low: float = -LARGEST_GIVEN
    high: float | Size = LARGEST_GIVEN
    positive: bool = False
    among: tuple[int, ...] = ()
    sums_to_one: bool = False
    repeats: bool = False
    symbol: str = ""
    prose: bool = False

    def allows(self, number: Fraction) -> bool:
        return (
            self.low <= number
            and (isinstance(self.high, Size) or number <= self.high)
            and (number > 0 or not self.positive)
        )


def numbers(
    about: Message,
    *sizes: Size,
    low: float = -LARGEST_GIVEN,
    high: float = LARGEST_GIVEN,
    positive: bool = False,
    sums_to_one: bool = False,
    repeats: bool = False,
    symbol: str = "",
    default: Any = MISSING,
) -> Any:
    """A `Fraction`, or an array of them; with a ragged size, a tuple of arrays.

    With `sums_to_one` each row is a distribution. With `repeats` one number stands for a row of equal ones.
    `symbol` names one number in feedback: LaTeX with `#1`, `#2`, `#3` for its position.
    """
    declared = Declaration(
        "numbers", sizes, about, 0 if sums_to_one else low, high, positive, (), sums_to_one, repeats, symbol
    )
    return field(default=default, metadata={"given": declared})


def integers(
    about: Message,
    *sizes: Size,
    low: int = 1,
    high: int | Size = LARGEST_GIVEN,
    among: tuple[int, ...] = (),
    default: Any = MISSING,
) -> Any:
    """An `int` or nested tuples of them: counts and labels. `high` may be a size that an earlier given fixes."""
    declared = Declaration("integers", sizes, about, min(among, default=low), high, among=among)
    return field(default=default, metadata={"given": declared})


def text(about: Message, *sizes: Size, prose: bool = False, default: Any = MISSING) -> Any:
    """A string, or nested tuples of them. `prose` is an author's Markdown, which catalogues may translate."""
    return field(default=default, metadata={"given": Declaration("text", sizes, about, prose=prose)})


def declarations(given: Any) -> dict[str, Declaration]:
    return {entry.name: entry.metadata["given"] for entry in fields(given)}


def required(given: Any) -> list[str]:
    return [entry.name for entry in fields(given) if entry.default is MISSING]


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


def _mapped(value: Any, change: Callable[[Any], Any]) -> Any:
    return [_mapped(item, change) for item in value] if isinstance(value, list | tuple | np.ndarray) else change(value)


def plain_number(value: Any) -> Any:
    if isinstance(value, str):
        return value
    if value == math.floor(value):
        return int(value)
    return float(value) if is_short_decimal(value, 14) else str(value)


def plain_given(given: Any) -> dict[str, Any]:
    """The givens as a paper writes them."""
    values = {name: getattr(given, name) for name in declarations(given)}
    return {name: _mapped(value, plain_number) for name, value in values.items() if value is not None}


def in_floats(given: G) -> G:
    """The givens with floats for fractions, as a twin takes them."""

    def convert(value: Any) -> Any:
        if isinstance(value, tuple):
            return tuple(map(convert, value))
        return (
            value.astype(float)
            if isinstance(value, np.ndarray)
            else float(value)
            if isinstance(value, Fraction)
            else value
        )

    return type(given)(**{name: convert(getattr(given, name)) for name in declarations(given)})


def given_numbers(given: Any) -> Iterator[tuple[str, Index, Fraction]]:
    """Each measured number among the givens (not counts or labels), with its name and position."""

    def walk(value: Any, index: Index) -> Iterator[tuple[Index, Fraction]]:
        if isinstance(value, tuple | np.ndarray):
            for position, item in enumerate(value):
                yield from walk(item, (*index, position))
        elif value is not None:
            yield index, value

    for name, declared in declarations(given).items():
        if declared.holds == "numbers":
            yield from ((name, index, value) for index, value in walk(getattr(given, name), ()))


def with_number(given: G, name: str, index: Index, number: Fraction) -> G:
    """The givens with one number changed, unchecked."""

    def put(value: Any, rest: Index) -> Any:
        if isinstance(value, tuple):
            return tuple(put(item, rest[1:]) if position == rest[0] else item for position, item in enumerate(value))
        if not rest:
            return number
        changed = value.copy()
        changed[rest] = number
        return changed

    values = {other: getattr(given, other) for other in declarations(given)}
    return type(given)(**values | {name: put(values[name], index)})
