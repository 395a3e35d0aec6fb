"""An exercise's givens: how they are declared, and the forms in which they are handed on."""

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import MISSING, dataclass, field, fields, replace
from fractions import Fraction
from functools import lru_cache
from typing import Any, Literal, TypeVar

import numpy as np

from quizgen.answers.numbers import is_rational, is_short_decimal
from quizgen.answers.shapes import Index
from quizgen.core.roots import Root
from quizgen.messages import Wording, make_message

LARGEST_GIVEN = 10**6
LISTS = list, tuple, np.ndarray

G = TypeVar("G")


@dataclass(frozen=True, eq=False)
class Size:
    """The length of an axis, from `least` to `most`. Givens that share a `Size` must agree on it, unless `ragged`."""

    what: Wording
    least: int
    most: int
    ragged: bool = False

    def __post_init__(self) -> None:
        make_message(self, "what")


@dataclass(frozen=True)
class Declaration:
    holds: Literal["numbers", "integers", "categories", "names", "text", "truth"]
    sizes: tuple[Size, ...]
    about: Wording
    low: float = -LARGEST_GIVEN
    high: float | Size = LARGEST_GIVEN
    positive: bool = False
    among: tuple[int, ...] = ()
    sums_to_one: bool = False
    repeats: bool = False
    symbol: str = ""
    prose: bool = False
    roots: bool = False
    matrix: Literal["", "symmetric", "distances", "covariance"] = ""
    distinct: bool = False
    singular: bool = False

    def __post_init__(self) -> None:
        make_message(self, "about")

    def allows(self, number: Fraction) -> bool:
        return (
            self.low <= number
            and (isinstance(self.high, Size) or number <= self.high)
            and (number > 0 or not self.positive)
        )


def numbers(
    about: Wording,
    *sizes: Size,
    low: float = -LARGEST_GIVEN,
    high: float = LARGEST_GIVEN,
    positive: bool = False,
    sums_to_one: bool = False,
    repeats: bool = False,
    symbol: str = "",
    roots: bool = False,
    symmetric: bool = False,
    distinct: bool = False,
    default: Any = MISSING,
) -> Any:
    """A `Fraction`, or an array of them; with a ragged size, a tuple of arrays.

    With `sums_to_one` each row is a distribution. With `repeats` one number stands for a row of equal ones.
    `symbol` names one number in feedback: LaTeX with `#1`, `#2`, `#3` for its position.
    With `roots` a number may be a `Root` such as `sqrt(10)`. A `symmetric` matrix may be written as one triangle.
    With `distinct` no two entries, or rows, are the same.
    """
    declared = Declaration(
        "numbers", sizes, about, 0 if sums_to_one else low, high, positive, (), sums_to_one, repeats, symbol
    )
    declared = replace(declared, roots=roots, matrix="symmetric" if symmetric else "", distinct=distinct)
    return field(default=default, metadata={"given": declared})


def covariance(about: Wording, *sizes: Size, singular: bool = False, symbol: str = "", default: Any = MISSING) -> Any:
    """A covariance matrix whose side is the last of the `sizes`; with a size before that, a list of them.

    It is symmetric, so one triangle is enough, and positive definite; or, if it may be `singular`, semidefinite.
    """
    declared = Declaration("numbers", (*sizes, sizes[-1]), about, symbol=symbol, matrix="covariance", singular=singular)
    return field(default=default, metadata={"given": declared})


def distances(about: Wording, points: Size, *, symbol: str = "", default: Any = MISSING) -> Any:
    """The matrix of the distances between points, which may be `Root`s. One triangle of it is enough."""
    declared = Declaration("numbers", (points, points), about, 0, symbol=symbol, roots=True, matrix="distances")
    return field(default=default, metadata={"given": declared})


def integers(
    about: Wording,
    *sizes: Size,
    low: int = 1,
    high: int | Size = LARGEST_GIVEN,
    among: tuple[int, ...] = (),
    default: Any = MISSING,
) -> Any:
    """An `int` or nested tuples of them: counts and labels.

    `high` may be a size that an earlier given fixes. If that size has `names`, they may be written for the numbers.
    """
    declared = Declaration("integers", sizes, about, min(among, default=low), high, among=among)
    return field(default=default, metadata={"given": declared})


def categories(about: Wording, *sizes: Size, default: Any = MISSING) -> Any:
    """A `Category`, which is an `int` or a word, or nested tuples of them."""
    return field(default=default, metadata={"given": Declaration("categories", sizes, about)})


def names(about: Wording, size: Size) -> Any:
    """A tuple with a word for each of the things that `size` counts, or `None` if the user gives no words."""
    return field(default=None, metadata={"given": Declaration("names", (size,), about)})


def text(about: Wording, *sizes: Size, prose: bool = False, default: Any = MISSING) -> Any:
    """A string, or nested tuples of them. `prose` is an author's Markdown, which catalogues may translate."""
    return field(default=default, metadata={"given": Declaration("text", sizes, about, prose=prose)})


def truth(about: Wording, *, default: Any = MISSING) -> Any:
    """A `bool`, written as TOML's `true` or `false`."""
    return field(default=default, metadata={"given": Declaration("truth", (), about)})


def declarations(given: Any) -> Mapping[str, Declaration]:
    """Those of a class of givens, or of one of its instances."""
    return _declarations(given if isinstance(given, type) else type(given))


@lru_cache(maxsize=256)
def _declarations(given: type) -> Mapping[str, Declaration]:
    return {entry.name: entry.metadata["given"] for entry in fields(given)}


def naming(given: Any) -> dict[Size | float, str]:
    """For each size whose items can have names, the given that holds them."""
    return {declared.sizes[0]: name for name, declared in declarations(given).items() if declared.holds == "names"}


def required(given: Any) -> list[str]:
    return [entry.name for entry in fields(given) if entry.default is MISSING]


def _mapped(value: Any, change: Callable[[Any], Any]) -> Any:
    return [_mapped(item, change) for item in value] if isinstance(value, LISTS) else change(value)


def plain_number(value: Any) -> Any:
    if isinstance(value, (str, Root)):
        return str(value)
    if value.denominator == 1 if is_rational(value) else value == math.floor(value):
        return int(value)
    return float(value) if is_short_decimal(value, 14) else str(value)


def plain_given(given: Any) -> dict[str, Any]:
    """The givens as a paper writes them."""
    words = {size: dict(enumerate(getattr(given, name) or (), 1)) for size, name in naming(given).items()}

    def plain(value: Any, declared: Declaration) -> Any:
        if declared.holds == "truth":
            return value
        names = words.get(declared.high)
        return _mapped(value, (lambda item: names.get(item) or plain_number(item)) if names else plain_number)

    values = {name: (getattr(given, name), declared) for name, declared in declarations(given).items()}
    return {name: plain(value, declared) for name, (value, declared) in values.items() if value is not None}


def in_floats(given: G) -> G:
    """The givens with floats for fractions, as a twin takes them."""

    def convert(value: Any) -> Any:
        if isinstance(value, tuple):
            return tuple(map(convert, value))
        return (
            value.astype(float)
            if isinstance(value, np.ndarray)
            else float(value)
            if isinstance(value, Fraction | Root)
            else value
        )

    return type(given)(**{name: convert(getattr(given, name)) for name in declarations(given)})


def given_numbers(given: Any) -> Iterator[tuple[str, Index, Fraction]]:
    """Each measured number among the givens (not counts, labels or roots), with its name and position."""

    def walk(value: Any, index: Index) -> Iterator[tuple[Index, Fraction]]:
        if isinstance(value, tuple | np.ndarray):
            for position, item in enumerate(value):
                yield from walk(item, (*index, position))
        elif value is not None and not isinstance(value, Root):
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
