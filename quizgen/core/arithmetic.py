"""Functions that are exact while a key is made, and floats while a student's work is replayed."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from fractions import Fraction
from functools import lru_cache
from typing import Any, TypeVar

import numpy as np

from quizgen.answers.numbers import Real, is_rational, to_float
from quizgen.answers.polynomial import Polynomial
from quizgen.core.rationals import numerators, ratio

LONGEST_EXACT_FORM = 14
"""Operations in a symbolic value; a longer one becomes a float."""

PLAIN = frozenset({int, Fraction, float})
"""The usual types of a number. Looking one up here is far quicker than `isinstance`, as `Fraction` is abstract."""

T = TypeVar("T")
Lookup = Callable[[str, Real, float], Real]
"""From a function's name, its argument and its irrational value, to the value to go on with."""


def keep_float(name: str, argument: Real, value: float) -> Real:
    return value


_lookup: ContextVar[Lookup] = ContextVar("lookup", default=keep_float)
_exact: ContextVar[bool] = ContextVar("exact", default=False)


@contextmanager
def using(lookup: Lookup, *, exact: bool) -> Iterator[None]:
    tokens = _lookup.set(lookup), _exact.set(exact)
    try:
        yield
    finally:
        _lookup.reset(tokens[0])
        _exact.reset(tokens[1])


def is_exact() -> bool:
    return _exact.get()


def sqrt(x: Real) -> Real:
    x = tidy(x)
    if is_rational(x) and x >= 0:
        root = Fraction(math.isqrt(x.numerator), math.isqrt(x.denominator))
        if root * root == x:
            return root
    return _lookup.get()("sqrt", x, math.sqrt(x))


def ln(x: Real) -> Real:
    x = tidy(x)
    return Fraction(0) if x == 1 else _lookup.get()("ln", x, math.log(x))


def log2(x: Real) -> Real:
    x = tidy(x)
    value = math.log2(x)
    power = round(value)
    is_whole = abs(value - power) < 1e-9 and x == (ratio(2**power, 1) if power > 0 else ratio(1, 2**-power))
    return ratio(power, 1) if is_whole else _lookup.get()("log2", x, value)


def exp(x: Real) -> Real:
    x = tidy(x)
    return Fraction(1) if x == 0 else _lookup.get()("exp", x, math.exp(x))


@lru_cache(maxsize=4096, typed=True)
def symbolic(name: str, argument: Real, value: float) -> Real:
    """The exact form of a function's value, or the float where that form would not be short."""
    if name == "log2" or isinstance(argument, float):
        return value
    import sympy

    if is_rational(argument):
        if max(abs(argument.numerator), argument.denominator) > 10**12:
            return value
    elif name != "exp" or not argument.has(sympy.log):
        return value
    return tidy({"sqrt": sympy.sqrt, "ln": sympy.log, "exp": sympy.exp}[name](sympy.sympify(argument, strict=True)))


def tidy(value: Any) -> Any:
    """`value` with each sympy number in it simplified: to a `Fraction` if it can be, to a float if it is long."""
    if type(value) in PLAIN:
        return value
    if isinstance(value, np.ndarray):
        return _tidy_each(value) if value.dtype == object else value
    if isinstance(value, Polynomial):
        return value.map(tidy)
    return _simplified(value) if hasattr(value, "is_Rational") else value


_tidy_each = np.frompyfunc(tidy, 1, 1)


@lru_cache(maxsize=4096, typed=True)
def _simplified(value: Any) -> Real:
    import sympy

    if not value.is_finite or not value.is_real:
        raise ZeroDivisionError
    if value.has(sympy.Float):
        return float(value)
    value = value if value.is_Rational else sympy.expand(value, log=False, power_exp=False)
    if value.is_Rational:
        return Fraction(value.p, value.q)
    is_long = sympy.count_ops(value) > LONGEST_EXACT_FORM or any(
        max(abs(r.p), r.q) > 10**9 for r in value.atoms(sympy.Rational)
    )
    return float(value) if is_long else value


def each(function: Callable[[Real], Real], values: Any) -> Any:
    """`function` applied to every number of an array."""
    return np.frompyfunc(function, 1, 1)(np.asarray(values, dtype=object))


def array(values: Any) -> Any:
    """An array that keeps its numbers exact. Integers become fractions, so that dividing them stays exact too."""
    return _exact_each(np.asarray(values, dtype=object))


_INTEGER = int | np.integer
_exact_each = np.frompyfunc(lambda value: ratio(int(value), 1) if isinstance(value, _INTEGER) else value, 1, 1)


def total(terms: Iterable[Real]) -> Real:
    """A sum in which equal and opposite floats cancel completely."""
    listed = list(terms)
    types = set(map(type, listed))
    if float in types or np.float64 in types:
        return math.fsum(listed)
    if types <= PLAIN:
        tops, common = numerators(listed)
        return ratio(sum(tops), common)
    return tidy(sum(listed, Fraction(0)))


def sign(x: Real) -> int:
    size = x.numerator if is_rational(x) else to_float(x)
    return int(size > 0) - int(size < 0)


def tied_best(scores: Mapping[T, Real], pick: Callable[..., Real] = max) -> list[T]:
    """The labels whose score is the `max` (or `min`), in their given order."""
    sizes = {label: score if is_rational(score) else to_float(score) for label, score in scores.items()}
    best = pick(sizes.values())
    if all(map(is_rational, sizes.values())):
        return [label for label, size in sizes.items() if size == best]
    return [label for label, size in sizes.items() if math.isclose(size, best, rel_tol=1e-10)]


def are_simple(values: Any, denominator: int) -> bool:
    """Whether every number is a fraction whose denominator is at most `denominator`."""
    flat = np.asarray(values, dtype=object).flat
    return all((is_rational(x) and x.denominator <= denominator) or _is_simple(float(x), denominator) for x in flat)


@lru_cache(maxsize=4096)
def _is_simple(x: float, denominator: int) -> bool:
    return math.isclose(x, Fraction(x).limit_denominator(denominator), rel_tol=1e-10, abs_tol=1e-14)
