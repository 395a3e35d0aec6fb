"""A function of x₁ … xₙ, held as text."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from quizgen.answers import grammar, spelling
from quizgen.answers.numbers import Real


def bind(letters: Sequence[str], values: Sequence[Real]) -> dict[str, Real]:
    """Each spelling of each variable, with its value. x, y and z stand for x₁, x₂ and x₃."""
    bound = {f"{letter}{i}": value for letter in letters for i, value in enumerate(values, 1)}
    return bound | dict(zip("xyz", values, strict=False)) if letters[0] == "x" else bound


def plain_variable(name: str) -> str:
    """A variable as the grammar knows it: `theta_1` is θ1."""
    letters = name.rstrip("0123456789")
    return spelling.greek(letters.rstrip("_")).lower() + name[len(letters) :]


def bind_named(variables: Sequence[str], values: Sequence[Real]) -> dict[str, Real]:
    """Like `bind`, for variables with names of their own. Without any, they are x₁ … xₙ."""
    return dict(zip(map(plain_variable, variables), values, strict=True)) if variables else bind(["x"], values)


def parse_formula(text: str) -> grammar.Tree:
    indexed = re.sub(r"\b([xX])[(\[](\d)[)\]]", r"\1\2", text)
    return grammar.parse(spelling.decimal_points(indexed).strip().rstrip(".;,"))


@dataclass(frozen=True)
class Formula:
    """A function of x₁ … xₙ, or of other `variables`, as text that the reader takes and as LaTeX."""

    text: str
    latex: str = ""
    variables: tuple[str, ...] = ()

    def __call__(self, point: Sequence[float]) -> float:
        return float(grammar.evaluate(parse_formula(self.text), bind_named(self.variables, point)))
