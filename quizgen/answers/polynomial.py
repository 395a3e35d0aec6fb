"""A polynomial, held as its coefficients."""

import math
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction

from quizgen.answers import numbers
from quizgen.answers.numbers import Real

Powers = tuple[int, ...]


class Polynomial:
    """A map from each monomial's powers, such as (2, 0) for x₁², to its non-zero coefficient."""

    def __init__(self, size: int, terms: Mapping[Powers, Real] | None = None) -> None:
        self.size = size
        self.terms = {powers: value for powers, value in (terms or {}).items() if value != 0}

    @classmethod
    def variables(cls, size: int) -> list["Polynomial"]:
        """x₁ … xₙ, to build other polynomials from."""
        return [cls(size, {tuple(int(i == j) for j in range(size)): Fraction(1)}) for i in range(size)]

    @property
    def degree(self) -> int:
        return max(map(sum, self.terms), default=0)

    @property
    def constant(self) -> Real:
        return self.terms.get((0,) * self.size, Fraction(0))

    def map(self, change: Callable[[Real], Real]) -> "Polynomial":
        return Polynomial(self.size, {powers: change(value) for powers, value in self.terms.items()})

    def ordered(self) -> list[tuple[Powers, Real]]:
        """The terms by falling degree."""
        return sorted(self.terms.items(), key=lambda term: (sum(term[0]), term[0]), reverse=True)

    def __call__(self, point: Sequence[Real]) -> Real:
        terms = self.terms.items()
        return sum((c * math.prod(x**p for x, p in zip(point, powers, strict=True)) for powers, c in terms), Fraction())

    def _lift(self, other: Real) -> "Polynomial":
        return other if isinstance(other, Polynomial) else Polynomial(self.size, {(0,) * self.size: other})

    def __add__(self, other: Real) -> "Polynomial":
        terms = dict(self.terms)
        for powers, value in self._lift(other).terms.items():
            terms[powers] = terms[powers] + value if powers in terms else value
        return Polynomial(self.size, terms)

    def __mul__(self, other: Real) -> "Polynomial":
        if not isinstance(other, Polynomial):
            return self.map(lambda value: value * other)
        terms: dict[Powers, Real] = {}
        for left, a in self.terms.items():
            for right, b in other.terms.items():
                powers = tuple(p + q for p, q in zip(left, right, strict=True))
                terms[powers] = terms[powers] + a * b if powers in terms else a * b
        return Polynomial(self.size, terms)

    __radd__ = __add__
    __rmul__ = __mul__

    def __neg__(self) -> "Polynomial":
        return self.map(lambda value: -value)

    def __sub__(self, other: Real) -> "Polynomial":
        return self + -self._lift(other)

    def __rsub__(self, other: Real) -> "Polynomial":
        return -self + self._lift(other)

    def __truediv__(self, divisor: Real) -> "Polynomial":
        return self.map(lambda value: value / divisor)

    def __pow__(self, exponent: int) -> "Polynomial":
        return math.prod([self] * exponent, start=self._lift(Fraction(1)))

    def __repr__(self) -> str:
        return self.text()

    def text(self, letter: str = "x", names: Sequence[str] = ()) -> str:
        terms, names = [], names or [f"{letter}{i + 1}" for i in range(self.size)]
        for powers, value in self.ordered():
            factors = [name + (f"^{p}" if p > 1 else "") for name, p in zip(names, powers, strict=True) if p]
            number = f"({numbers.text(value)})" if factors and numbers.is_sum(value) else numbers.text(value)
            if factors and value in (1, -1):
                terms.append(("-" if value == -1 else "") + "*".join(factors))
            else:
                terms.append("*".join([number, *factors]))
        return numbers.join_terms(terms)

    def latex(self, letter: str = "x", show: Callable[[Real], str] = numbers.latex) -> str:
        return numbers.combination_latex([(c, monomial_latex(powers, letter)) for powers, c in self.ordered()], show)


def monomial_latex(powers: Powers, letter: str = "x", symbols: Sequence[str] = ()) -> str:
    symbols = symbols or [f"{letter}_{{{i + 1}}}" for i in range(len(powers))]
    return " ".join(symbol + (f"^{{{p}}}" if p > 1 else "") for symbol, p in zip(symbols, powers, strict=True) if p)
