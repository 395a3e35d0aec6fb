"""What a formula gives while it still holds a variable: text that a student could type, and its LaTeX."""

from dataclasses import dataclass
from enum import IntEnum
from typing import Any

from quizgen.answers import numbers
from quizgen.papers.recipes.faults import FormulaError

LONGEST_TERM = 300
FUNCTIONS = {"sqrt": r"\sqrt{#}", "exp": "e^{#}", "ln": r"\ln(#)", "log2": r"\log_2(#)", "log10": r"\log_{10}(#)"}
"""Those that an answer may hold."""


class Rank(IntEnum):
    """How tightly something holds together. It needs brackets where more is called for."""

    CONDITION = 0
    SUM = 1
    PRODUCT = 2
    FRACTION = 3
    POWER = 4
    ATOM = 5


def bracketed(latex: str) -> str:
    return rf"\left({latex}\right)" if r"\frac" in latex or r"\begin" in latex else f"({latex})"


@dataclass(frozen=True)
class Term:
    text: str
    latex: str
    rank: Rank = Rank.ATOM

    def __post_init__(self) -> None:
        if len(self.text) > LONGEST_TERM:
            raise FormulaError(f"this expression grows longer than the limit of {LONGEST_TERM} characters")

    def within(self, rank: Rank) -> "Term":
        is_loose = self.rank < rank or (rank > Rank.SUM and self.text.startswith("-"))
        return Term(f"({self.text})", bracketed(self.latex)) if is_loose else self


def term(value: Any) -> Term:
    if isinstance(value, Term):
        return value
    is_decimal = numbers.is_short_decimal(value)
    text, latex = numbers.decimal(value, 12) if is_decimal else numbers.text(value), numbers.latex(value)
    if text.lstrip("-").replace(".", "").isdecimal() and r"\times" not in latex:
        return Term(text, latex)
    return Term(text, latex, Rank.SUM if numbers.is_sum(value) else Rank.PRODUCT)


def _is(value: Any, number: int) -> bool:
    return not isinstance(value, Term) and bool(value == number)


def negate(value: Any) -> Term:
    inner = term(value)
    if inner.rank > Rank.SUM and inner.text.startswith("-") and inner.latex.startswith("-"):
        return Term(inner.text[1:], inner.latex[1:], inner.rank)
    inner = inner.within(Rank.PRODUCT)
    return Term(f"-{inner.text}", f"-{inner.latex}", min(inner.rank, Rank.PRODUCT))


def add(left: Any, right: Any) -> Any:
    if _is(left, 0) or _is(right, 0):
        return right if _is(left, 0) else left
    a, b = term(left), term(right)
    return Term(numbers.join_terms([a.text, b.text]), numbers.join_terms([a.latex, b.latex]), Rank.SUM)


def multiply(left: Any, right: Any) -> Any:
    if not isinstance(right, Term):
        left, right = right, left
    if _is(left, 0) or _is(left, 1):
        return left if _is(left, 0) else right
    if _is(left, -1):
        return negate(right)
    a = term(left)
    if a.rank > Rank.SUM and a.text.startswith("-") and a.latex.startswith("-"):
        return negate(multiply(-left if not isinstance(left, Term) else negate(a), right))
    a, b = a.within(Rank.PRODUCT), right.within(Rank.PRODUCT)
    gap = r" \cdot " if b.latex[0].isdigit() or b.latex.startswith(r"\frac") else r"\,"
    return Term(f"{a.text}*{b.text}", a.latex + gap + b.latex, Rank.PRODUCT)


def divide(left: Any, right: Any) -> Any:
    if _is(left, 0) or _is(right, 1):
        return left
    a, b = term(left), term(right)
    text = f"{a.within(Rank.PRODUCT).text}/{b.within(Rank.POWER).text}"
    return Term(text, rf"\frac{{{a.latex}}}{{{b.latex}}}", Rank.FRACTION)


def power(base: Any, exponent: Any) -> Any:
    if _is(exponent, 0) or _is(exponent, 1):
        return exponent + 1 if _is(exponent, 0) else base
    a, b = term(base).within(Rank.ATOM), term(exponent)
    return Term(f"{a.text}^{b.within(Rank.ATOM).text}", f"{a.latex}^{{{b.latex}}}", Rank.POWER)


def call(function: str, argument: Term) -> Term:
    return Term(f"{function}({argument.text})", FUNCTIONS[function].replace("#", argument.latex), Rank.POWER)
