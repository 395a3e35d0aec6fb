"""Arithmetic on single numbers: exact where it can be, bounded in size, and free of floating-point dust."""

import math
from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import reduce
from typing import Any

from quizgen.answers import grammar
from quizgen.answers.numbers import Real, is_rational, is_whole
from quizgen.core import arithmetic
from quizgen.papers.recipes import tabulated, terms
from quizgen.papers.recipes.faults import FormulaError, UndefinedError, divides_by_zero, not_real, out_of_bounds
from quizgen.papers.recipes.terms import Term

DUST = 1e-13
"""Two inexact numbers that differ by less than this share are equal, so that sin(pi) and ln(4) − 2 ln(2) are 0."""
HIGHEST_EXACT_POWER = 400
HIGHEST_SYMBOLIC_POWER = 4
LARGEST_COUNT = 1000
"""The most things that a factorial or a binomial coefficient may count."""


def bounded(value: Real) -> Real:
    value = arithmetic.tidy(value)
    return grammar.bounded(Fraction(value) if isinstance(value, int) else value, tiny=False)


def _holds_variable(*values: Any) -> bool:
    return any(isinstance(value, Term) for value in values)


def constant(value: Any) -> Real:
    if isinstance(value, Term):
        raise FormulaError(f"an expression may hold its variables only in + - * / ^ and {', '.join(terms.FUNCTIONS)}")
    return value


def negate(value: Any) -> Any:
    return terms.negate(value) if isinstance(value, Term) else -value


def add(a: Any, b: Any) -> Any:
    if _holds_variable(a, b):
        return terms.add(a, b)
    if not (is_rational(a) and is_rational(b)) and abs(float(a) + float(b)) <= DUST * abs(float(a)):
        return Fraction(0)
    return bounded(a + b)


def subtract(a: Any, b: Any) -> Any:
    return add(a, negate(b))


def total(values: Iterable[Any]) -> Any:
    return reduce(add, values, Fraction(0))


def multiply(a: Any, b: Any) -> Any:
    if _holds_variable(a, b):
        return terms.multiply(a, b)
    return Fraction(0) if a == 0 or b == 0 else _not_vanished(a * b)


def divide(a: Any, b: Any) -> Any:
    if b == 0:
        raise divides_by_zero()
    if _holds_variable(a, b):
        return terms.divide(a, b)
    return Fraction(0) if a == 0 else _not_vanished(bounded(a) / b)


def _not_vanished(value: Real) -> Real:
    if value == 0:
        raise out_of_bounds()
    return bounded(value)


def power(base: Any, exponent: Any) -> Any:
    if _holds_variable(base, exponent):
        return terms.power(base, exponent)
    if base == 0:
        return divide(Fraction(1), base) if exponent < 0 else Fraction(int(exponent == 0))
    if is_whole(exponent) and abs(exponent) <= (HIGHEST_EXACT_POWER if is_rational(base) else HIGHEST_SYMBOLIC_POWER):
        return _not_vanished(bounded(base) ** int(exponent))
    if is_rational(exponent) and exponent.denominator == 2:
        return power(arithmetic.sqrt(base), Fraction(exponent.numerator))
    if base < 0 and is_rational(exponent) and exponent.denominator in (3, 5, 7):
        return multiply(Fraction(-1 if exponent.numerator % 2 else 1), power(-base, exponent))
    value = _recognised(_not_vanished(math.pow(base, exponent)))
    tabulated.note_power(base, exponent, value)
    return value


def _recognised(value: float) -> Real:
    """A float that is a whole number but for dust, such as 8^(1/3), as that number."""
    return Fraction(round(value)) if abs(value) < 1e9 and math.isclose(value, round(value), rel_tol=DUST) else value


def compare(a: Any, b: Any) -> int:
    """−1, 0 or 1."""
    return arithmetic.sign(subtract(constant(a), constant(b)))


def whole(value: Any, what: str) -> int:
    value = _recognised(value) if isinstance(constant(value), float) else value
    if not is_whole(value):
        raise UndefinedError(f"{what} must be a whole number, not {float(value):g}")
    return int(value)


def floor(value: Real) -> Fraction:
    return Fraction(math.floor(value if is_rational(value) else _recognised(float(constant(value)))))


def rounded(value: Real, decimals: Real = 0) -> Real:
    """Halves go away from zero, as they do by hand."""
    scale = power(Fraction(10), Fraction(whole(decimals, "the number of decimals")))
    sign = compare(value, 0)
    return divide(sign * floor(add(multiply(sign * value, scale), Fraction(1, 2))), scale)


def modulo(a: Real, b: Real) -> Real:
    return subtract(a, multiply(b, floor(divide(a, b))))


def _counted(value: Real) -> int:
    count = whole(value, "a number of things")
    if not 0 <= count <= LARGEST_COUNT:
        raise UndefinedError(f"a number of things must be from 0 to {LARGEST_COUNT}, not {float(count):g}")
    return count


def factorial(n: Real) -> Real:
    return bounded(math.factorial(_counted(n)))


def choose(n: Real, k: Real) -> Real:
    return bounded(math.comb(_counted(n), _counted(k)))


def _typeable(name: str, function: Callable[[Real], Real]) -> Callable[[Any], Any]:
    return lambda x: terms.call(name, x) if isinstance(x, Term) else bounded(function(x))


def _near_one(x: Real) -> Real:
    return Fraction(1) if compare(x, 1) == 0 else x


def _exp(x: Real) -> Real:
    if not math.exp(x):
        raise out_of_bounds()
    return arithmetic.exp(x)


def _log10(x: Real) -> Real:
    value = _recognised(math.log10(x))
    return value if is_whole(value) else divide(arithmetic.ln(x), arithmetic.ln(Fraction(10))) * 1.0


sqrt = _typeable("sqrt", arithmetic.sqrt)
exp = _typeable("exp", _exp)
ln = _typeable("ln", lambda x: arithmetic.ln(_near_one(x)))
log2 = _typeable("log2", lambda x: arithmetic.log2(_near_one(x)))
log10 = _typeable("log10", lambda x: _log10(_near_one(x)))


def log(x: Any, base: Any = None) -> Any:
    if base is None or base == 2:
        return ln(x) if base is None else log2(x)
    ratio = divide(ln(x), ln(base))
    return ratio if isinstance(ratio, Term) else _recognised(float(ratio))


def sigmoid(x: Any) -> Any:
    return divide(Fraction(1), add(Fraction(1), exp(negate(x))))


def tanh(x: Any) -> Any:
    twice = exp(multiply(Fraction(2), x))
    return divide(subtract(twice, Fraction(1)), add(twice, Fraction(1)))


def in_floats(name: str, *, has_zeros: bool = False) -> Callable[[Any], Real]:
    """A function with no exact values. If it `has_zeros` away from 0, dust beside them is dropped."""

    def apply(value: Any) -> Real:
        x = float(constant(value))
        if has_zeros and abs(x) > 1e6:
            raise not_real()
        y = tabulated.FUNCTIONS[name](x)
        result = Fraction(0) if has_zeros and abs(y) < DUST * abs(x) else _recognised(bounded(y))
        tabulated.note(name, value, result)
        return result

    return apply


sin, cos = in_floats("sin", has_zeros=True), in_floats("cos", has_zeros=True)
