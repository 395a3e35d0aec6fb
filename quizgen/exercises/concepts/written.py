"""A question that asks for an explanation or a derivation, which a person marks against a rubric."""

from dataclasses import dataclass

from quizgen.core import Exercise, Message, NoOptions, Part, Prose, Size, Trace, Work, integers, text
from quizgen.exercises.concepts._text import QUESTION, require_text

PASSAGES = Size(Message("passages of the answer"), 1, 30)
LINES = Size(Message("rubric lines"), 1, 20)


@dataclass(frozen=True)
class Given:
    prompt: str = text(QUESTION, prose=True)
    answer: tuple[str, ...] = text(Message("The model answer: one text, or a list of passages"), PASSAGES, prose=True)
    rubric: tuple[str, ...] = text(Message("What earns marks, a line for each thing"), LINES, prose=True)
    marks: tuple[int, ...] = integers(Message("The share of each rubric line, a whole number"), LINES, high=100)


def parts(given: Given, options: NoOptions) -> list[Part]:
    return [Part("text", Message("Write your answer in full, with the reason for each step."), Prose())]


def solve(given: Given, options: NoOptions, work: Work) -> None:
    work.step("text", (), "\n\n".join(given.answer))


def rubric(given: Given, trace: Trace, part: str) -> list[tuple[Message, int]]:
    return list(zip(map(Message, given.rubric), given.marks, strict=True))


def validate(given: Given, options: NoOptions) -> None:
    require_text(given, "prompt", "answer", "rubric")


EXERCISE = Exercise(
    title=Message("Written question"), given=Given, validate=validate, parts=parts, solve=solve, rubric=rubric
)
