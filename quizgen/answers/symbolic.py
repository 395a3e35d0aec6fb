"""Answers in the variables x₁ … xₙ: polynomials, equations of surfaces, and other functions."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction
from random import Random
from typing import Any

from quizgen.answers.entry import Entry
from quizgen.answers.formula import Formula
from quizgen.answers.kind import SMALLEST_SLIP, Kind
from quizgen.answers.numbers import Real, decimal, tolerance
from quizgen.answers.numeric import Direction, Number, Vector, items_of
from quizgen.answers.polynomial import Polynomial, Powers, monomial_latex
from quizgen.messages import Math, Message

ALPHA = ("a", "α", "alpha", "λ", "lambda")
ZERO = Fraction(0)


class Expression(Kind):
    """A polynomial in `size` variables, called x or (with `alpha`) α. Any way of writing it is right."""

    numeric = True
    fills_row = True
    coefficients: Vector = Vector([])
    variables: tuple[str, ...] = ()
    """The variables' own names, if they have any."""

    def __init__(self, size: int, *, alpha: bool = False) -> None:
        self.size = size
        self.letters = ALPHA if alpha else ("x",)
        self.symbol = r"\alpha" if alpha else "x"

    def monomial(self, powers: Powers) -> str:
        return monomial_latex(powers, self.symbol)

    def aligned(self, *polynomials: Any) -> list[list[Real]]:
        """The coefficients of each polynomial, over the monomials that any of them has."""
        terms = [getattr(polynomial, "terms", polynomial) for polynomial in polynomials]
        monomials = sorted({(0,) * self.size}.union(*terms))
        return [[each.get(powers, ZERO) for powers in monomials] for each in terms]

    def matches(self, value: Polynomial, target: Polynomial, digits: int) -> bool:
        entered, wanted = self.aligned(value, target)
        return self.coefficients.matches(entered, wanted, digits)

    def accepts(self, value: Polynomial, target: Polynomial, digits: int) -> bool:
        entered, wanted = self.aligned(value, target)
        return self.coefficients.accepts(entered, wanted, digits)

    def reaches(self, value: Polynomial, targets: Sequence[Polynomial], digits: int) -> bool:
        entered, *wanted = self.aligned(value, *targets)
        return self.coefficients.reaches(entered, wanted, digits)

    def nears(self, value: Polynomial, targets: Sequence[Polynomial], digits: int) -> bool:
        entered, *wanted = self.aligned(value, *targets)
        return self.coefficients.nears(entered, wanted, digits)

    def is_coarse(self, entry: Entry, target: Polynomial, digits: int) -> bool:
        entered, wanted = self.aligned(entry.value, target)
        row = Entry(entered, entry.text)
        return self.coefficients.is_coarse(replace(row, items=tuple(items_of(row))), wanted, digits)

    def is_possible(self, value: Polynomial) -> bool:
        return value.degree > 0

    def agrees(self, value: Polynomial, other: Any, scale: float) -> bool:
        ours, theirs = self.aligned(value, other)
        return Vector([]).agrees(ours, theirs, max(scale, *(abs(float(c)) for c in ours)))

    def plain(self, value: Polynomial) -> str:
        return value.text(self.letters[0])

    def latex(self, value: Polynomial) -> str:
        return value.latex(self.symbol)

    def changed(self, value: Polynomial, rng: Random, least: float = SMALLEST_SLIP) -> Polynomial:
        for _ in range(20):
            powers = rng.choice(sorted({(0,) * self.size, *value.terms}))
            slip = Polynomial(
                self.size, value.terms | {powers: Number().changed(value.terms.get(powers, 0), rng, least)}
            )
            if not self.matches(slip, value, 3):
                break
        return slip

    def typing_hint(self) -> Message:
        return Message(
            "Type %(variable)s as %(typed)s.", variable=Math(f"{self.symbol}_1"), typed=f"{self.letters[0]}1"
        )


class Equation(Expression):
    """The surface on which a polynomial is 0. Any equation of that surface is right."""

    coefficients = Direction([])

    def latex(self, value: Polynomial) -> str:
        return f"{super().latex(value)} = 0"

    def instruction(self) -> Message:
        return Message("Any equation of the same surface is right.")


class Function(Kind):
    """A `Formula` that is right if it takes the key's values at every one of the `probes`."""

    numeric = True
    fills_row = True
    variables: tuple[str, ...] = ()
    """The variables' own names, if they have any."""

    def __init__(self, probes: Sequence[Sequence[Real]]) -> None:
        self.probes = [[float(coordinate) for coordinate in probe] for probe in probes]
        self._sampled: dict[Any, list[float]] = {}

    def sample(self, function: Callable[[Sequence[float]], float]) -> list[float]:
        if function not in self._sampled:
            self._sampled[function] = [float(function(probe)) for probe in self.probes]
        return self._sampled[function]

    def point_latex(self, probe: Sequence[float]) -> str:
        return r"\mathbf{x} = (" + ", ".join(map(decimal, probe)) + ")"

    def matches(self, value: Formula, target: Formula, digits: int) -> bool:
        entered, wanted = self.sample(value), self.sample(target)
        room = tolerance(max(map(abs, wanted)), digits)
        return all(abs(a - b) <= room for a, b in zip(entered, wanted, strict=True))

    def plain(self, value: Formula) -> str:
        return value.text

    def latex(self, value: Formula) -> str:
        return value.latex

    def changed(self, value: Formula, rng: Random, least: float = SMALLEST_SLIP) -> Formula:
        shift = max(map(abs, self.sample(value))) * rng.uniform(0.1, 1) + 0.1
        return Formula(f"{value.text} + {shift:.2f}", variables=self.variables)

    def typing_hint(self) -> Message:
        return Message("Type %(variable)s as %(typed)s.", variable=Math("x_1"), typed="x1")
