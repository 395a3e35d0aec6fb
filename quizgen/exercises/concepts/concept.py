"""A choice question whose text is written in the bank or in a paper."""

import re
from dataclasses import dataclass
from random import Random
from string import ascii_uppercase

from quizgen.core import (
    Choice,
    Exercise,
    InputError,
    Message,
    Part,
    Size,
    Subset,
    Work,
    Written,
    convention,
    integers,
    text,
)
from quizgen.core.reading import read_given
from quizgen.exercises.concepts._text import QUESTION, require_text

CHOICES = Size(Message("choices"), 2, 10)
RIGHT_CHOICES = Size(Message("right choices"), 1, 10)
POSITIONAL = re.compile(r"\b(all|none|both|neither) of the above\b|(以上|上述)(选项|说法)?[都均皆]", re.IGNORECASE)


@dataclass(frozen=True)
class Options:
    all_that_apply: bool = convention(False, True)
    """Ask for all that apply even though only one choice is right. With several right ones this is always so."""


@dataclass(frozen=True)
class Given:
    prompt: str = text(QUESTION, prose=True)
    choices: tuple[str, ...] = text(Message("The choices, without letters"), CHOICES, prose=True)
    correct: tuple[int, ...] = integers(
        Message("The number of the right choice, from 1, or a list of them"), RIGHT_CHOICES, high=CHOICES
    )
    explanation: str = text(Message("Why each choice is right or wrong"), prose=True, default="")

    @property
    def right(self) -> dict[str, str]:
        """The right choices, by letter."""
        return {ascii_uppercase[number - 1]: self.choices[number - 1] for number in sorted(self.correct)}


def takes_several(given: Given, options: Options) -> bool:
    return options.all_that_apply or len(given.correct) > 1


def parts(given: Given, options: Options) -> list[Part]:
    choice = Choice([Message(wording) for wording in given.choices])
    if takes_several(given, options):
        return [Part("choice", Message("One or more choices are right."), Subset(choice, never_empty=True))]
    return [Part("choice", Message("Exactly one choice is right."), choice)]


def solve(given: Given, options: Options, work: Work) -> None:
    work.step("choice", (), frozenset(given.right) if takes_several(given, options) else min(given.right))


def validate(given: Given, options: Options) -> None:
    require_text(given, "prompt", "choices")
    for name, items in (("choices", [" ".join(c.split()) for c in given.choices]), ("correct", given.correct)):
        for position, item in enumerate(items):
            if item in items[:position]:
                raise InputError(Message("this repeats an earlier entry"), name, f"[{position + 1}]")


def shuffle(rng: Random, written: Written) -> Written:
    given = read_given(Given, written)
    for number, choice in enumerate(given.choices, 1):
        if POSITIONAL.search(choice):
            cause = Message("the choices are shuffled, so none may refer to those above it; write “none of the others”")
            raise InputError(cause, "choices", f"[{number}]")
    order = rng.sample(range(len(given.choices)), len(given.choices))
    correct = sorted(order.index(number - 1) + 1 for number in given.correct)
    return {**written, "choices": [given.choices[k] for k in order], "correct": correct}


EXERCISE = Exercise(
    title=Message("Concept question"),
    given=Given,
    options=Options,
    validate=validate,
    shuffle=shuffle,
    parts=parts,
    solve=solve,
)
