"""A statement to be judged true or false, whose text is written in the bank or in a paper."""

from dataclasses import dataclass

import quizgen.core as qg
from quizgen.exercises.concepts._text import require_text

HINTS = ("principle", "approach")


@dataclass(frozen=True)
class Given:
    prompt: str = qg.text("The statement", prose=True)
    correct: bool = qg.truth("Whether the statement is true")
    principle: str = qg.text("The first hint: the principle to recall", prose=True, default="")
    approach: str = qg.text("The second hint: how to try it on this statement", prose=True, default="")
    explanation: str = qg.text("Why the statement is true or false", prose=True, default="")


def parts(given: Given, options: qg.NoOptions) -> list[qg.Part]:
    return [qg.Part("choice", "True or false?", qg.TRUE_OR_FALSE)]


def solve(given: Given, options: qg.NoOptions, work: qg.Work) -> None:
    work.step("choice", "T" if given.correct else "F")


def validate(given: Given, options: qg.NoOptions) -> None:
    require_text(given, "prompt")


EXERCISE = qg.Exercise("True or false", Given, parts, solve, validate=validate)
