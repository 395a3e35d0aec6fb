"""Significant digits, and numbers as text and as LaTeX."""

import math
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache, wraps
from typing import Any, TypeAlias, TypeVar

Real: TypeAlias = Any
"""An `int`, a `Fraction`, a `float` or a constant sympy expression. sympy is untyped, hence `Any`."""
T = TypeVar("T")

SHOWN_DIGITS = 4
LONGEST_DECIMAL = 7
LARGEST_SHOWN_DENOMINATOR = 9999
FEWEST_DECIMALS = 2
"""Rounding to this many decimals is a habit that books teach, however few significant digits it leaves."""


def is_rational(value: Real) -> bool:
    return type(value) is Fraction or isinstance(value, int)


def is_whole(value: Real) -> bool:
    return is_rational(value) and value.denominator == 1


def to_float(value: Real) -> float:
    """`float(value)`. sympy takes as long for that as for a whole step, so its results are kept."""
    return _evaluated(value) if hasattr(value, "is_Rational") else float(value)


_evaluated = lru_cache(maxsize=4096, typed=True)(float)


def unit(value: float, digits: int) -> float:
    """One unit in the last of `digits` significant digits."""
    return 10.0 ** (math.floor(math.log10(abs(value)) + 1e-12) - digits + 1) if value and math.isfinite(value) else 0.0


@lru_cache(maxsize=4096, typed=True)
def tolerance(target: float, digits: int) -> float:
    """How far an entry may lie from `target`: at three digits, 0.5% or one unit of the third."""
    if not math.isfinite(target):
        return 0.0
    return max(relative_tolerance(digits) * abs(target), unit(target, digits)) * (1 + 1e-9)


def relative_tolerance(digits: int) -> float:
    """The largest share of a value that rounding it to `digits` digits can take."""
    return 5 * 10.0**-digits


def rounded(value: Real, digits: int) -> Fraction:
    """`value` to `digits` significant digits, halves away from zero."""
    return Fraction(f"{float(value) * (1 + 1e-14):.{digits - 1}e}")


def is_rounding(value: float, target: float, step: float) -> bool:
    """Whether `value` is a nearest multiple of `step` to `target`. A half may go either way."""
    return abs(value - target) < step * 0.500001 and abs(math.remainder(value, step)) < step * 1e-6


def fewest_digits(value: Real) -> int | None:
    """The significant digits of the shortest decimal that is `value`; `None` if there is no short one."""
    number = float(value)
    return next((digits for digits in range(1, LONGEST_DECIMAL + 1) if has_digits(number, digits)), None)


def decimal_step(value: float, digits: int) -> float:
    """One unit in the last decimal of a value written with `digits` digits. 0.1 may be 0.10 without its zero."""
    return min(unit(value, digits), 10.0**-FEWEST_DECIMALS)


def has_digits(value: float, digits: int) -> bool:
    """Whether `digits` significant digits hold `value` in full."""
    return abs(float(f"{value:.{digits - 1}e}") - value) <= 1e-11 * abs(value)


def decimal(value: Real, digits: int = SHOWN_DIGITS) -> str:
    """`value` rounded, in positional notation, with no trailing zeros."""
    return f"{Decimal(f'{float(value) * (1 + 1e-14):.{digits - 1}e}').normalize() + 0:f}"


def is_short_decimal(value: Real, digits: int = LONGEST_DECIMAL) -> bool:
    """Whether `value` is a decimal that ends within `digits` significant digits."""
    if not is_rational(value):
        return False
    shifted, rest = divmod(abs(value.numerator) * 10 ** value.denominator.bit_length(), value.denominator)
    return not rest and len(str(shifted).rstrip("0")) <= digits


def text(value: Real) -> str:
    """Text that the reader takes back: exact where that is short, else 12 significant digits."""
    if is_whole(value) or (is_rational(value) and len(str(value)) <= 24):
        return str(value)
    if isinstance(value, float | Fraction):
        return f"{float(value) + 0.0:.12g}"
    return _symbolic_text(value)


@lru_cache(maxsize=4096, typed=True)
def _symbolic_text(value: Real) -> str:
    return str(value).replace("log", "ln").replace("**", "^").replace("E", "exp(1)")


def by_value(show: Callable[[Real], T]) -> Callable[[Real], T]:
    """Remember a function of a number. A fraction is slow to hash, so its two whole numbers stand for it."""
    of_ratio = lru_cache(maxsize=8192)(lambda ratio: show(Fraction(*ratio)))
    of_other = lru_cache(maxsize=8192, typed=True)(show)

    @wraps(show)
    def remembered(value: Real) -> T:
        return of_ratio(value.as_integer_ratio()) if type(value) is Fraction else of_other(value)

    return remembered


@by_value
def latex(value: Real) -> str:
    """The exact form where it is short (a decimal if it ends, else a fraction or a formula), else rounded."""
    if is_whole(value):
        return str(value.numerator)
    if is_short_decimal(value):
        return decimal_latex(value, LONGEST_DECIMAL)
    if isinstance(value, float) or not is_shown_exactly(value):
        return decimal_latex(value)
    if is_rational(value):
        return fraction_latex(value)
    import sympy

    return str(sympy.latex(value, ln_notation=True)).replace(r"\left(", "(").replace(r"\right)", ")")


def is_shown_exactly(value: Real) -> bool:
    if is_rational(value):
        return value.denominator <= LARGEST_SHOWN_DENOMINATOR or is_short_decimal(value)
    return not isinstance(value, float) or has_digits(value, SHOWN_DIGITS)


def fraction_latex(value: Real) -> str:
    """Like `latex`, but a rational is a fraction even where its decimal ends."""
    if not is_rational(value) or is_whole(value) or value.denominator > LARGEST_SHOWN_DENOMINATOR:
        return latex(value)
    return rf"{'-' if value < 0 else ''}\frac{{{abs(value.numerator)}}}{{{value.denominator}}}"


def decimal_latex(value: Real, digits: int = SHOWN_DIGITS) -> str:
    number = float(value)
    if 1e-5 <= abs(number) < 1e9 or value == 0:
        return decimal(number, max(digits, len(str(int(abs(number))))))
    mantissa, exponent = f"{number:.{digits - 1}e}".split("e")
    return rf"{mantissa.rstrip('0').rstrip('.')} \times 10^{{{int(exponent)}}}"


@by_value
def result_latex(value: Real) -> str:
    """The end of a line of working: `= 0.5`, `= 3/14 ≈ 0.2143` or `≈ 0.2143`."""
    if not is_shown_exactly(value):
        return rf"\approx {decimal_latex(value)}"
    plain = is_whole(value) or is_short_decimal(value) or isinstance(value, float)
    return f"= {latex(value)}" if plain else rf"= {latex(value)} \approx {decimal_latex(value)}"


def is_sum(value: Real) -> bool:
    return bool(getattr(value, "is_Add", False))


def join_terms(terms: list[str]) -> str:
    """Signed terms as one sum; an empty sum is 0."""
    joined = "".join(f" - {term[1:].lstrip()}" if term.startswith("-") else f" + {term}" for term in terms)
    return "0" if not terms else joined[3:] if joined.startswith(" +") else f"-{joined[3:]}"


def combination_latex(terms: list[tuple[Real, str]], show: Callable[[Real], str] = latex) -> str:
    """The sum of coefficient × symbol over the terms whose coefficient is not 0."""
    shown = []
    for coefficient, symbol in terms:
        if symbol and coefficient in (1, -1):
            shown.append(symbol if coefficient == 1 else f"-{symbol}")
        elif coefficient != 0:
            number = f"({show(coefficient)})" if symbol and is_sum(coefficient) else show(coefficient)
            shown.append(rf"{number}\,{symbol}" if symbol and not is_rational(coefficient) else f"{number} {symbol}")
    return join_terms([term.strip() for term in shown])
