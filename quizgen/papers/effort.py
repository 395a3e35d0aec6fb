"""How much work a question is, to keep variants alike and to estimate an exam's length."""

from functools import lru_cache
from typing import Any

import numpy as np

from quizgen.answers import numbers
from quizgen.answers.polynomial import Polynomial
from quizgen.core.exercise import Problem
from quizgen.core.givens import given_numbers
from quizgen.papers.question import Question

LOOKUP = 4
SECONDS = {"question": 80, "given number": 6, "step": 15, "digit": 4, "digit of working": 2, "written point": 70}
WITHOUT_A_CALCULATOR = 1.5


def effort(problem: Problem) -> int:
    """The digits of all the steps, up to five a number, and a few more for each root, logarithm or exponential."""
    return sum(map(_digits, problem.sketch.steps.values())) + LOOKUP * len(problem.sketch.lookups)


def outline(question: Question) -> tuple[int, ...]:
    """The number of steps in each asked part."""
    return tuple(len(question.problem.sketch.cells(name)) for name in question.weights)


def minutes(question: Question, *, calculator: bool) -> float:
    """A rule of thumb, not fitted to real timings."""
    written = float(sum(question.part_points[name] for name in question.written))
    seconds = SECONDS["question"] + SECONDS["written point"] * written
    if question.is_marked_by_hand:
        return seconds / 60
    problem = question.problem
    seconds += SECONDS["given number"] * len(list(given_numbers(problem.given)))
    # A page has the exact solution anyway. Only roots and logarithms have to be counted as the decimals that people write.
    for (name, _), value in (problem.sketch if problem.trace.lookups else problem.trace).steps.items():
        is_asked, digits = name in question.weights, _digits(value) * (1 if calculator else WITHOUT_A_CALCULATOR)
        seconds += SECONDS["step"] + SECONDS["digit"] * digits if is_asked else SECONDS["digit of working"] * digits
    return seconds / 60


def _digits(value: Any) -> int:
    if numbers.is_rational(value):
        return _fraction_digits(*value.as_integer_ratio())
    if isinstance(value, np.ndarray):
        return sum(map(_digits, set(value.flat)))
    if isinstance(value, Polynomial):
        return sum(map(_digits, value.terms.values()))
    return _float_digits(value) if isinstance(value, float) else 1


@lru_cache(maxsize=4096)
def _fraction_digits(numerator: int, denominator: int) -> int:
    """As a decimal or as a fraction, whichever is shorter."""
    written = f"{abs(numerator)}" if denominator == 1 else f"{abs(numerator)}/{denominator}"
    return min(_float_digits(numerator / denominator), len(written))


def _float_digits(value: float) -> int:
    return len(f"{abs(value):.4e}"[:6].replace(".", "").rstrip("0")) or 1
