"""Read givens as a user writes them, and check them against their declarations."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from typing import Any

import numpy as np

from quizgen.answers import grammar, spelling
from quizgen.answers.numbers import Real, decimal
from quizgen.core import triangles, words
from quizgen.core.arithmetic import array, total
from quizgen.core.givens import LISTS, Declaration, G, Size, declarations, naming, plain_number, required
from quizgen.core.rationals import ratio
from quizgen.core.roots import Root, exact_root
from quizgen.errors import InputError, at, require, unknown
from quizgen.messages import Message

LARGEST_DENOMINATOR = 10**12
LONGEST_TEXT = 4000
SPELT = float | str | int | Decimal | np.integer | Fraction
PLAIN_NUMBER = re.compile(r"-?[0-9]{1,20}(\.[0-9]{1,20}|/[1-9][0-9]{0,20})?")
"""Such as 0.25 or -1/3. Most givens are like this, and the grammar takes long to load."""


@dataclass
class _Context:
    """What the givens read so far have settled, and the later ones must agree with."""

    naming: Mapping[Size | float, str]
    values: dict[str, Any] = field(default_factory=dict)
    lengths: dict[Size, int] = field(default_factory=dict)


def read_given(declared: type[G], written: Mapping[str, Any]) -> G:
    """Check `written` against the declarations, and make the givens. Names come first, as others may use them."""
    known = declarations(declared)
    for name in written:
        if name not in known:
            raise unknown("given", name, known)
    context, needed = _Context(naming(declared)), required(declared)
    for name, declaration in sorted(known.items(), key=lambda item: item[1].holds != "names"):
        if written.get(name) is not None:
            with at(name):
                value = _read_whole(written[name], declaration, context)
            context.values[name] = _packed(value, declaration.holds, declaration.sizes)
        elif name in needed:
            raise InputError(Message("this is missing (%(about)s)", about=declaration.about), name)
    return declared(**context.values)


def _read_whole(value: Any, declared: Declaration, context: _Context) -> Any:
    value = _read(value, declared, declared.sizes, context)
    if declared.holds == "names":
        words.require_answerable(value)
    for position, item in enumerate(value if declared.distinct else ()):
        require(item not in value[:position], "this repeats an earlier entry", position + 1)
    return value


def _read_symmetric(value: Any, declared: Declaration, sizes: tuple[Size, ...], context: _Context) -> Any:
    entries = replace(declared, matrix="")
    if triangles.is_triangle(value):
        side = Size(sizes[0].what, 0, sizes[0].most, ragged=True)
        rows = _read(value, entries, (side, side), context)
        value = triangles.mirrored(rows, zero_diagonal=declared.matrix == "distances")
    matrix = _read(value, entries, sizes, context)
    if declared.matrix == "distances":
        triangles.check_distances(matrix)
    elif declared.matrix == "covariance":
        triangles.check_covariance(array(matrix), singular=declared.singular)
    return matrix


def _read(value: Any, declared: Declaration, sizes: tuple[Size, ...], context: _Context) -> Any:
    if declared.matrix and len(sizes) == 2:
        return _read_symmetric(value, declared, sizes, context)
    if not sizes:
        return _read_one(value, declared, context)
    size, inner, lengths = sizes[0], sizes[1:], context.lengths
    if not isinstance(value, LISTS):
        if inner or not (declared.repeats or lengths.get(size, size.least) == 1):
            raise InputError(
                Message("a list is expected here, with one entry for each of the %(what)s", what=size.what)
            )
        value = [value] * lengths.get(size, 1)
    _check_length(len(value), size, lengths)
    items = []
    try:
        for item in value:
            items.append(_read(item, declared, inner, context) if inner else _read_one(item, declared, context))
    except InputError as error:
        raise InputError(error.cause, f"[{len(items) + 1}]", *error.place) from None
    if declared.sums_to_one and not inner:
        check_sum(total(items))
    return items


def _read_one(value: Any, declared: Declaration, context: _Context) -> Any:
    if isinstance(value, LISTS):
        raise InputError(Message("one value is expected here, not a list"))
    if declared.holds == "text":
        return _read_text(value)
    if declared.holds == "truth":
        require(isinstance(value, bool), "true or false is expected here, without quotes")
        return value
    if declared.holds == "names" or (declared.holds == "categories" and words.is_word(value)):
        return words.read_word(value)
    if declared.high in context.naming and words.is_word(value):
        word, source = words.read_word(value), context.naming[declared.high]
        if source not in context.values:
            cause = Message(
                "“%(word)s” is a word, so list the words in their order as %(name)s", word=word, name=source
            )
            raise InputError(cause)
        return words.number_of(word, context.values[source])
    return _read_number(value, declared, context.lengths)


def check_sum(found: Fraction) -> None:
    if found != 1:
        raise InputError(Message('these sum to %(total)s, not 1 (a third is written "1/3")', total=plain_number(found)))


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
    number = _number(value)
    if isinstance(number, Fraction):
        return number
    raise _not_rational(value, number)


def _not_rational(value: Any, number: Real | None) -> InputError:
    text = grammar.excerpt(str(value))
    if number is None:
        return InputError(Message("“%(text)s” is not a whole number, a decimal or a fraction", text=text))
    return InputError(
        Message(
            "“%(text)s” cannot be used exactly here; round it to a decimal, such as %(rounded)s",
            text=text,
            rounded=decimal(number, 5),
        )
    )


def _number(value: Any) -> Fraction | float | None:
    if type(value) is int:
        return ratio(value, 1)
    if type(value) is Fraction or type(value) is Root:
        return value
    is_spelt = isinstance(value, SPELT) and not isinstance(value, bool)
    return _spelt(str(value)[:200]) if is_spelt else None


@lru_cache(maxsize=4096)
def _spelt(typed: str) -> Fraction | float | None:
    """The value of an expression: a fraction or a `Root` if it is one, else a float."""
    if PLAIN_NUMBER.fullmatch(typed):
        return Fraction(typed)
    try:
        tree = grammar.parse(spelling.decimal_points(spelling.normalise(typed)))
        exact = exact_root(tree)
        return float(grammar.evaluate(tree, {})) if exact is None else exact
    except grammar.UnreadableError:
        return None


def _read_number(value: Any, declared: Declaration, lengths: dict[Size, int]) -> Fraction | Root | int:
    number = _number(value)
    if type(number) is not Fraction and not (declared.roots and isinstance(number, Root)):
        raise _not_rational(value, number)
    high = lengths.get(declared.high, declared.high.most) if isinstance(declared.high, Size) else declared.high
    top, bottom = number.as_integer_ratio()
    if declared.among and number not in declared.among:
        choices = ", ".join(map(str, declared.among))
        raise InputError(Message("%(value)s is not one of %(choices)s", value=_shown(value), choices=choices))
    if declared.positive and top <= 0:
        raise InputError(Message("%(value)s is not positive", value=_shown(value)))
    if not (declared.low * bottom < top < high * bottom or declared.low <= number <= high):  # The first is quicker.
        raise InputError(
            Message("%(value)s is not from %(low)s to %(high)s", value=_shown(value), low=declared.low, high=high)
        )
    denominator = number.square.denominator if isinstance(number, Root) else bottom
    if declared.holds != "numbers" and denominator != 1:
        raise InputError(Message("%(value)s is not a whole number", value=_shown(value)))
    if denominator > LARGEST_DENOMINATOR:
        raise InputError(Message("%(value)s has more than 12 decimals", value=_shown(value)))
    return number if declared.holds == "numbers" else int(number)


def _shown(value: Any) -> str:
    return str(value)[:40]


def _packed(value: Any, holds: str, sizes: tuple[Size, ...]) -> Any:
    """Nested lists as the solver takes them."""
    if not isinstance(value, list):
        return value
    if holds == "numbers" and not any(size.ragged for size in sizes[1:]):
        return np.array(value, dtype=object)
    return tuple(_packed(item, holds, sizes[1:]) for item in value)
