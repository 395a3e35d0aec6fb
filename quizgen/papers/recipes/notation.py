"""Values as LaTeX, in the manner of the question's own numbers."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Any, Literal

from quizgen.answers import numbers
from quizgen.answers.discrete import text_latex
from quizgen.answers.numbers import Real, is_rational, is_short_decimal
from quizgen.papers.recipes.arrays import shape
from quizgen.papers.recipes.terms import Term, bracketed

GIVEN_DIGITS = 14
LONGEST_WHOLE = 10**13
INEXACT_GIVEN_DIGITS = 6


@dataclass(frozen=True)
class Notation:
    """A question that is set in decimals is worked in decimals, and one in fractions in fractions."""

    style: Literal["decimals", "fractions", "either", "rounded"] = "either"
    in_full: bool = False
    """A given is never rounded if that can be helped, as the key is made from all its digits."""

    def is_exact(self, value: Any) -> bool:
        """Whether `latex` loses nothing of it."""
        if shape(value):
            return all(map(self.is_exact, value.flat))
        if isinstance(value, str | bool | Term) or (numbers.is_whole(value) and abs(value) < LONGEST_WHOLE):
            return True
        if isinstance(value, float) or self.style == "rounded":
            return numbers.has_digits(float(value), numbers.SHOWN_DIGITS)
        if self.in_full or is_short_decimal(value):
            return True
        return self.style != "decimals" and not numbers.is_whole(value) and numbers.is_shown_exactly(value)

    def latex(self, value: Any, *, as_column: bool = False) -> str:
        if len(shape(value)) == 2 or (as_column and shape(value)):
            return matrix_latex([[self.latex(x) for x in row] for row in value.reshape(len(value), -1)])
        if shape(value):
            return row_latex([self.latex(entry) for entry in value])
        if isinstance(value, str | bool):
            return text_latex(str(value).lower() if isinstance(value, bool) else value)
        return value.latex if isinstance(value, Term) else self._number(value)

    def _number(self, value: Real) -> str:
        if isinstance(value, float) or not self.is_exact(value):
            is_given = self.in_full and self.style != "rounded"
            return numbers.decimal_latex(value, INEXACT_GIVEN_DIGITS if is_given else numbers.SHOWN_DIGITS)
        if not is_rational(value):
            return numbers.latex(value)
        if not 1e-9 <= abs(value) < LONGEST_WHOLE and is_short_decimal(value, 12):
            return numbers.decimal_latex(value, 12)
        if is_short_decimal(value, GIVEN_DIGITS) and (self.style != "fractions" or value.denominator > 1000):
            return f"{Decimal(value.numerator) / value.denominator:f}"
        return _fraction(value)


def _fraction(value: Real) -> str:
    if value.denominator == 1:
        return str(value)
    return rf"{'-' if value < 0 else ''}\frac{{{abs(value.numerator)}}}{{{value.denominator}}}"


def row_latex(entries: list[str]) -> str:
    joined = r",\ ".join(entries)
    return bracketed(joined) if len(entries) <= 4 else f"({joined})"  # Stretched brackets keep a line from breaking.


def matrix_latex(rows: list[list[str]]) -> str:
    return r"\begin{pmatrix} " + r" \\ ".join(" & ".join(row) for row in rows) + r" \end{pmatrix}"
