"""Answers in variables that have names of their own, such as t or θ, in place of x₁ … xₙ."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from statistics import median
from typing import Any

from quizgen.answers import numbers
from quizgen.answers.entry import Entry
from quizgen.answers.formula import Formula, plain_variable
from quizgen.answers.grammar import UnreadableError
from quizgen.answers.polynomial import Polynomial, Powers, monomial_latex
from quizgen.answers.symbolic import Equation, Expression, Function
from quizgen.messages import Message

DECIMAL = re.compile(r"(?<![\w.])(\d*\.\d+)(?:e[-+]?\d+)?")
FARTHEST_ROUNDING = 0.1
"""The share of a value that rounded constants may excuse. Huge ones that cancel would excuse anything."""
TWIN_POINTS = ((0.7, 1.3, 1.9, 0.4), (-1.7, 0.6, -0.9, 2.3), (2.9, -2.1, 0.3, -1.1))
"""Where a polynomial is compared with a twin's function."""


def _typing_hint(variables: Sequence[str]) -> Message:
    return Message(
        "Type a formula in %(variables)s, with * for a product and ^ for a power.", variables=", ".join(variables)
    )


class NamedExpression(Expression):
    """A polynomial in the variables that `symbols` maps to their LaTeX. A twin gives it as a function of a point."""

    def __init__(self, symbols: Mapping[str, str]) -> None:
        super().__init__(len(symbols))
        self.variables, self.symbols = tuple(symbols), tuple(symbols.values())

    def monomial(self, powers: Powers) -> str:
        return monomial_latex(powers, symbols=self.symbols)

    def agrees(self, value: Polynomial, other: Any, scale: float) -> bool:
        size = value.map(abs)
        return all(
            abs(value(point) - other(point)) <= 1e-8 * (size([abs(x) for x in point]) or 1)
            for point in (whole[: self.size] for whole in TWIN_POINTS)
        )

    def plain(self, value: Polynomial) -> str:
        return value.text(names=[plain_variable(name) for name in self.variables])

    def latex(self, value: Polynomial) -> str:
        return numbers.combination_latex([(c, self.monomial(powers)) for powers, c in value.ordered()])

    def typing_hint(self) -> Message:
        return _typing_hint(self.variables)


class NamedEquation(Equation, NamedExpression):
    """The surface on which such a polynomial is 0."""


class NamedFunction(Function):
    """Any other function. Each probe is judged by its own value, so that a large one hides no error at the others."""

    def __init__(self, symbols: Mapping[str, str], probes: Sequence[Sequence[float]]) -> None:
        super().__init__(probes)
        self.variables, self.symbols = tuple(symbols), tuple(symbols.values())

    def point_latex(self, probe: Sequence[float]) -> str:
        return r",\ ".join(f"{symbol} = {numbers.decimal(x)}" for symbol, x in zip(self.symbols, probe, strict=True))

    def matches(self, value: Formula, target: Formula, digits: int) -> bool:
        return self._is_near(value, target, digits, digits)

    def is_coarse(self, entry: Entry, target: Formula, digits: int) -> bool:
        return self._is_near(entry.value, target, digits, digits - 1)

    def _is_near(self, value: Formula, target: Formula, digits: int, fewest: int) -> bool:
        """Whether the two agree, but for what rounding the decimals of `fewest` or more digits in `value` can do."""
        try:
            entered, wanted = self.sample(value), self.sample(target)
            moved = [self.sample(other) for other in _nudged(value, fewest)]
        except UnreadableError:
            return False
        noise, usual = 1e-12 * max(map(abs, wanted)), median(map(abs, wanted))
        farthest = FARTHEST_ROUNDING * 4 ** (digits - fewest)
        for a, b, *others in zip(entered, wanted, *moved, strict=True):
            rounding = min(sum(abs(c - a) for c in others), farthest * max(abs(b), usual))
            if abs(a - b) > max(numbers.relative_tolerance(digits) * abs(b), noise, rounding):
                return False
        return True

    def agrees(self, value: Formula, other: Any, scale: float) -> bool:
        ours = self.sample(value)
        noise = 1e-9 * max(map(abs, ours))
        return all(
            math.isclose(a, other(x), rel_tol=1e-7, abs_tol=noise) for a, x in zip(ours, self.probes, strict=True)
        )

    def typing_hint(self) -> Message:
        return _typing_hint(self.variables)


def _nudged(formula: Formula, fewest: int) -> list[Formula]:
    """The formula once for each decimal that may be a rounding, with that one moved by half a unit in its last digit."""
    text = formula.text
    rounded = [found for found in DECIMAL.finditer(text) if len(found[1].replace(".", "").lstrip("0")) >= fewest]
    return [replace(formula, text=f"{text[: found.end(1)]}55{text[found.end(1) :]}") for found in rounded]
