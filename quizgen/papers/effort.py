"""How much work a question is, to keep variants alike and to estimate an exam's length."""

from typing import Any

import numpy as np

from quizgen.answers import numbers
from quizgen.answers.polynomial import Polynomial
from quizgen.core.exercise import Problem
from quizgen.papers.question import Question

LOOKUP = 4
READING_MINUTES = 1.5
WRITING_MINUTES_A_POINT = 1.0
SECONDS_A_DIGIT = {True: 7, False: 11}
"""With and without a calculator."""


def effort(problem: Problem) -> int:
    """The digits of all the steps, up to five a number, and a few more for each root, logarithm or exponential."""
    return sum(map(_digits, problem.sketch.steps.values())) + LOOKUP * len(problem.sketch.lookups)


def outline(question: Question) -> tuple[int, ...]:
    """The number of steps in each asked part."""
    return tuple(len(question.problem.sketch.cells(name)) for name in question.weights)


def minutes(question: Question, *, calculator: bool) -> float:
    """A rule of thumb, not fitted to real timings."""
    if question.is_marked_by_hand:
        return READING_MINUTES + WRITING_MINUTES_A_POINT * float(question.points)
    return READING_MINUTES + effort(question.problem) * SECONDS_A_DIGIT[calculator] / 60


def _digits(value: Any) -> int:
    if isinstance(value, np.ndarray):
        return sum(map(_digits, set(value.flat)))
    if isinstance(value, Polynomial):
        return sum(map(_digits, value.terms.values()))
    if not numbers.is_rational(value) and not isinstance(value, float):
        return 1
    written = len(f"{abs(float(value)):.4e}"[:6].replace(".", "").rstrip("0")) or 1
    return written if isinstance(value, float) else min(written, len(str(abs(value))))
