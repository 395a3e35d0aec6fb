"""Underfitting, overfitting or shifted data, told from the gaps between a classifier's error rates."""

from dataclasses import dataclass
from fractions import Fraction
from itertools import accumulate
from random import Random
from string import ascii_uppercase

import numpy as np

from quizgen.core import (
    Array,
    Axis,
    Choice,
    Exercise,
    InputError,
    Message,
    Mistake,
    Number,
    Part,
    Size,
    Trace,
    Work,
    Written,
    drawn,
    numbers,
    text,
)
from quizgen.core.figures import Bars, Plot, subscript
from quizgen.errors import at, unknown

CLASSIFIERS = Size(Message("classifiers"), 1, 6)
LISTED = Size(Message("remedies"), 3, 8)

UNDERFIT, OVERFIT, SHIFTED = "ABC"
DIAGNOSES = {
    UNDERFIT: Message("Underfitting (high bias)"),
    OVERFIT: Message("Overfitting (high variance)"),
    SHIFTED: Message("Shifted data (it is used on another distribution than it learnt from)"),
}
"""In the order of the gaps that show them."""

REMEDIES = {
    "larger-model": (UNDERFIT, Message("Use a model with more capacity.")),
    "weaker-penalty": (UNDERFIT, Message("Weaken the regularisation.")),
    "nonlinear-features": (UNDERFIT, Message("Add nonlinear features, such as products of the inputs.")),
    "more-data": (OVERFIT, Message("Collect more training samples from the same source as before.")),
    "stronger-penalty": (OVERFIT, Message("Strengthen the regularisation.")),
    "bagging": (OVERFIT, Message("Average several models trained on bootstrap samples.")),
    "field-data": (SHIFTED, Message("Replace part of the training set with samples from the place of use.")),
    "reweighting": (SHIFTED, Message("Weight the training samples by how typical they are of the place of use.")),
    "larger-test": (None, Message("Enlarge the test set.")),
    "larger-validation": (None, Message("Enlarge the validation set.")),
}
"""Each remedy's name, the diagnosis that it treats, and its wording."""


@dataclass(frozen=True)
class Options:
    classifiers: int = drawn(3, 2, 4)
    gaps: str = drawn("clear", "mixed")
    """Mixed gaps have three decimals, a sizeable runner-up, and may be negative."""


@dataclass(frozen=True)
class Given:
    training: Array = numbers(Message("Training error rates"), CLASSIFIERS, low=0, high=1)
    validation: Array = numbers(Message("Validation error rates"), CLASSIFIERS, low=0, high=1)
    test: Array = numbers(Message("Test error rates"), CLASSIFIERS, low=0, high=1)
    attainable: Array = numbers(Message("Lowest attainable error rates"), CLASSIFIERS, low=0, high=1, repeats=True)
    remedies: tuple[str, ...] = text(
        Message("The remedies to choose from"),
        LISTED,
        default=("more-data", "larger-test", "field-data", "larger-model"),
    )

    @property
    def errors(self) -> Array:
        """A row a classifier: the attainable, training, validation and test error."""
        return np.column_stack([self.attainable, self.training, self.validation, self.test])

    @property
    def treats(self) -> dict[str, str | None]:
        """The diagnosis that the remedy with each letter treats."""
        return {letter: REMEDIES[name][0] for letter, name in zip(ascii_uppercase, self.remedies, strict=False)}


FROM_ZERO = Mistake(
    "attainable-ignored",
    Message(r"The whole training error was taken as $\Delta_1$. Only its excess over the attainable error counts."),
    when=lambda given, _: any(given.attainable),
)
FROM_ATTAINABLE = Mistake(
    "all-from-attainable",
    Message("Every gap was measured from the attainable error. Each is measured from the error just before it."),
)
FROM_TRAINING = Mistake(
    "test-against-training",
    Message(r"$\Delta_3$ was measured from the training error, so it includes $\Delta_2$. Use the validation error."),
)


def parts(given: Given, options: Options) -> list[Part]:
    rows = Axis("h_#", len(given.training))
    remedies = Choice([REMEDIES[name][1] for name in given.remedies])
    most_direct = Message("The remedy that treats each classifier's main problem most directly")
    return [
        Part("gaps", Message("The three gaps"), Number(-1, 1), r"\Delta_{#2}(h_{#1})", (rows, Axis(r"\Delta_#", 3)), 6),
        Part("diagnosis", Message("The main problem of each classifier"), Choice(DIAGNOSES), "", (rows,), 2),
        Part("remedy", most_direct, remedies, "", (rows,), 2),
    ]


def solve(given: Given, options: Options, work: Work) -> None:
    before = given.errors[:, :3]
    if work.makes(FROM_ZERO):
        before[:, 0] = 0
    if work.makes(FROM_ATTAINABLE):
        before = before[:, [0, 0, 0]]
    if work.makes(FROM_TRAINING):
        before = before[:, [0, 1, 1]]
    for i, gaps in enumerate(work.table("gaps", given.errors[:, 1:] - before)):
        diagnosis = work.choose("diagnosis", (i,), dict(zip(DIAGNOSES, gaps, strict=True)))
        work.choose("remedy", (i,), {letter: int(treated == diagnosis) for letter, treated in given.treats.items()})
        if work.exact:
            work.note("findings", (i,), findings(given, gaps))
            work.note("excess", (i,), given.test[i] - given.attainable[i])


def findings(given: Given, gaps: Array) -> list[dict[str, object]]:
    """For the largest gap, and any that ties with it: its number, its size and the remedies for it."""
    return [
        {
            "gap": number,
            "size": gap,
            "remedies": {
                letter: REMEDIES[name][1]
                for letter, name in zip(given.treats, given.remedies, strict=True)
                if given.treats[letter] == diagnosis
            },
        }
        for number, (diagnosis, gap) in enumerate(zip(DIAGNOSES, gaps, strict=True), 1)
        if gap == max(gaps)
    ]


def validate(given: Given, options: Options) -> None:
    with at("remedies"):
        for name in given.remedies:
            if name not in REMEDIES:
                raise unknown("remedy", name, REMEDIES)
        if len(set(given.remedies)) < len(given.remedies):
            raise InputError(Message("a remedy is listed twice"))
        if not set(DIAGNOSES) <= set(given.treats.values()):
            raise InputError(Message("list a remedy for each of underfitting, overfitting and shifted data"))
    for number, (test, attainable) in enumerate(zip(given.test, given.attainable, strict=True), 1):
        if test <= attainable:
            cause = Message("this is not above the attainable error, so there is nothing to diagnose")
            raise InputError(cause, "test", f"[{number}]")


def draw(rng: Random, options: Options) -> Written | None:
    """Choose each classifier's problem, then gaps that show it."""
    problems = rng.choices(range(3), k=options.classifiers)
    if len(set(problems)) == 1:
        return None
    attainable, training, validation, test = zip(*(draw_errors(rng, k, options) for k in problems), strict=True)
    remedies = [
        rng.choice([name for name, (treated, _) in REMEDIES.items() if treated == diagnosis])
        for diagnosis in (*DIAGNOSES, None)
    ]
    rng.shuffle(remedies)
    return {
        "training": training,
        "validation": validation,
        "test": test,
        "attainable": attainable,
        "remedies": remedies,
    }


def draw_errors(rng: Random, largest: int, options: Options) -> list[Fraction]:
    """The four errors of a classifier whose gap at position `largest` dominates. They are drawn in thousandths."""
    if options.gaps == "clear":
        attainable, main = rng.randrange(10, 160, 10), rng.randrange(100, 250, 10)
        gaps = rng.sample(range(5, main // 2, 5), 2)
    else:
        attainable, main = rng.randint(30, 180), rng.randint(50, 160)
        gaps = rng.sample([rng.randint(main // 2, 3 * main // 4), rng.randint(2, 20)], 2)
    gaps.insert(largest, main)
    if options.gaps == "mixed" and gaps[0] <= 20 and largest == 1:
        gaps[0] = -gaps[0]  # A model that fits the noise beats the attainable error on its training set.
    return [Fraction(error, 1000) for error in accumulate([attainable, *gaps])]


def bars(given: Given, options: Options, trace: Trace) -> Plot:
    return Plot(
        Message("The three gaps of each classifier."),
        [Bars(gaps, subscript("Δ", k)) for k, gaps in enumerate(zip(*trace["gaps"], strict=True), 1)],
        x="",
        y=Message("gap in error rate"),
        equal_scales=False,
        ticks={i: subscript("h", i) for i in range(1, len(given.training) + 1)},
    )


EXERCISE = Exercise(
    title=Message("Diagnosing a classifier's errors"),
    given=Given,
    options=Options,
    validate=validate,
    draw=draw,
    parts=parts,
    solve=solve,
    mistakes=(FROM_ZERO, FROM_ATTAINABLE, FROM_TRAINING),
    figures={"bars": bars},
)
