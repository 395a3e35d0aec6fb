"""The perceptron's fixed-increment rule for two classes."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import count, pairwise
from operator import mul
from random import Random

import numpy as np

import quizgen.core as qg
from quizgen.exercises._classes import (
    CLASSES,
    POINTS,
    SAMPLE_SYMBOL,
    SAMPLES,
    labelled,
    labelled_points,
    line,
    require_separable,
)
from quizgen.exercises._exactness import number_from
from quizgen.exercises.discriminants._regions import require_bias

FEATURES = qg.Size("features", 1, 6)
WEIGHTS = qg.Size("weights", 2, 7)
ROWS = qg.Size("samples", 2, 2 * POINTS.most)
DIVERGENT_ROWS = 4
"""How long a student is taken to go on with a rule that never converges."""


@dataclass(frozen=True)
class Options:
    order: str = qg.convention("cyclic", "restart", "batch")
    zero: str = qg.convention("wrong", "positive", "negative")
    """What wᵀx = 0 means: a mistake in either class, class 1, or class 2."""
    points: int = qg.drawn(4, 6, 8)
    dimension: int = qg.drawn(2, 3)
    start: str = qg.drawn("zero", "random")
    layout: str = qg.drawn("classes", "table")


@dataclass(frozen=True)
class Given:
    classes: tuple[qg.Array, ...] = qg.numbers(SAMPLES, CLASSES, POINTS, FEATURES, symbol=SAMPLE_SYMBOL, default=None)
    w0: qg.Array = qg.numbers("Starting weights, bias last", WEIGHTS, symbol="w_{0,#1}", default=None)
    step: Fraction = qg.numbers("Step size", positive=True, symbol="c", default=Fraction(1))
    x: qg.Array = qg.numbers(
        "In place of classes: the samples in the order of their visits, one a row",
        ROWS,
        FEATURES,
        symbol="x_{#1,#2}",
        default=None,
    )
    y: tuple[int, ...] | None = qg.integers(
        "The class of each row: 1 for the positive class, and -1, 0 or 2 for the other",
        ROWS,
        low=-1,
        high=CLASSES,
        default=None,
    )
    class_names: tuple[str, ...] | None = qg.names("Names for the classes, the positive one first", CLASSES)

    @cached_property
    def samples(self) -> tuple[qg.Array, list[int]]:
        """The points in the order of their visits, and their labels: +1 for class 1, −1 for class 2."""
        return labelled(self.classes) if self.y is None else (self.x, [1 if c == 1 else -1 for c in self.y])

    @cached_property
    def start(self) -> qg.Array:
        return qg.zeros(self.samples[0].shape[1] + 1) if self.w0 is None else self.w0

    @cached_property
    def signed(self) -> qg.Array:
        """The augmented samples, those of class 2 negated."""
        x, y = self.samples
        return np.array([z if label > 0 else -z for z, label in zip(qg.augmented(x), y, strict=True)])

    def passes_at_zero(self, options: Options) -> list[bool]:
        """For each sample, whether it is classified correctly when wᵀx = 0."""
        return [options.zero == ("positive" if label > 0 else "negative") for label in self.samples[1]]


NOT_AT_ZERO = qg.Mistake(
    "no-correction-at-zero",
    r"A sample with $\mathbf{w}^\mathsf{T}\mathbf{z} = 0$ was let pass; it needs a correction too.",
    when=lambda _, options: options.zero == "wrong",
)
ALWAYS_AT_ZERO = qg.Mistake(
    "correction-at-zero",
    r"Every sample with $\mathbf{w}^\mathsf{T}\mathbf{x} = 0$ was corrected; here that is the right side for one of the classes.",
    when=lambda _, options: options.zero != "wrong",
)
BY_CLASS = qg.Mistake(
    "class-by-class",
    "The samples were visited one class after the other; they must be taken in the order of the table.",
    when=lambda given, options: options.order != "batch" and given.samples[1] != sorted(given.samples[1], reverse=True),
)
NOT_NEGATED = qg.Mistake("class-2-not-negated", "The samples of class 2 were not multiplied by $-1$.")
ADDED = qg.Mistake(
    "class-2-added", "A misclassified sample of class 2 was added to the weights; it must be subtracted."
)
ONE_PASS = qg.Mistake(
    "no-clean-pass",
    "The run stops after one pass. It must go on until every sample passes with the same weights.",
    when=lambda _, options: options.order == "cyclic",
)


def parts(given: Given, options: Options) -> list[qg.Part]:
    weights = qg.Vector(qg.headings("w_{#}", len(given.start)), number_from(given.signed, given.start, given.step))
    after, run = "The weight vector after each correction", (qg.Axis(r"\mathbf{w}(#)"),)
    return [
        qg.Part("updates", after, weights, r"\mathbf{w}(#1)", run, 4, start=given.start, ends_in_bias=True),
        qg.Part("w", "The final weight vector", weights, r"\mathbf{w}", ends_in_bias=True),
    ]


def solve(given: Given, options: Options, work: qg.Work) -> None:
    x, y = given.samples
    order = sorted(range(len(y)), key=lambda k: -y[k]) if work.makes(BY_CLASS) else list(range(len(y)))
    z = qg.augmented(x) if work.makes(NOT_NEGATED) else given.signed
    corrections = qg.augmented(x) if work.makes(ADDED) else z
    passes = [False] * len(y) if work.makes(ALWAYS_AT_ZERO) else given.passes_at_zero(options)
    w, start = given.start, 0
    for n in count():
        values, lenient = qg.dot(z, w), work.makes(NOT_AT_ZERO) and any(w)
        visits = order[start:] + ([] if work.makes(ONE_PASS) else order[:start])
        failing = [k for k in visits if qg.sign(values[k]) < (0 if lenient or passes[k] else 1)]
        if options.order != "batch" and failing:
            visits, failing = visits[: visits.index(failing[0]) + 1], failing[:1]
        work.note("checks", n, {"w": w, "scores": {k: values[k] for k in visits}, "numbers": [k + 1 for k in failing]})
        if not work.goes_on("updates", n, needed=bool(failing) and not (work.makes(ADDED) and n >= DIVERGENT_ROWS)):
            break
        correction = corrections[failing].sum(axis=0)
        w = work.step("updates", n, w + (correction if given.step == 1 else given.step * correction))
        if options.order == "cyclic":
            start = work.resume(order.index(failing[0]) if failing else 0, range(len(y))) + 1
    work.step("w", w)


def validate(given: Given, options: Options) -> None:
    is_one_layout = (given.classes is None) == (given.x is not None) == (given.y is not None)
    qg.require(is_one_layout, "give either the classes, or the table x with its classes y", "classes")
    has_two = not given.y or (len(set(given.y)) == 2 and 1 in given.y)
    qg.require(has_two, "there must be two classes: 1, and one of -1, 0 and 2", "y")
    require_bias(given.start, given.samples[0], "w0")
    require_separable(given.signed)
    signs = np.array(list(map(qg.sign, qg.dot(given.signed, given.start))))
    passing = (signs > 0) | ((signs == 0) & given.passes_at_zero(options))
    qg.require(not passing.all(), "these weights already separate the classes, so there is nothing to correct", "w0")


def draw(rng: Random, options: Options) -> qg.Written | None:
    """Choose a separating plane, then sort points to its two sides."""
    normal = [rng.randint(-3, 3) for _ in range(options.dimension + 1)]
    points = qg.lattice_points(rng, 2 * options.points, -2, 3, options.dimension)
    heights = {p: sum(map(mul, (*p, 1), normal)) for p in points}
    classes = [[p for p in points if side * heights[p] > 0][: options.points // 2] for side in (1, -1)]
    if min(map(len, classes)) < options.points // 2:
        return None
    w0 = [0 if options.start == "zero" else rng.randint(-1, 1) for _ in normal]
    if options.layout == "classes":
        return {"classes": classes, "w0": w0}
    rows = [(point, label) for own, label in zip(classes, (1, -1), strict=True) for point in own]
    x, y = zip(*rng.sample(rows, len(rows)), strict=True)
    return {"x": x, "y": y, "w0": w0} if sum(a != b for a, b in pairwise(y)) > 1 else None


def workable(given: Given, options: Options, trace: qg.Trace) -> bool:
    updates = trace.get("updates", [])
    return 4 <= len(updates) <= 8 and all(any(w) and max(map(abs, w)) <= 15 for w in updates)


def final_line(given: Given, options: Options, trace: qg.Trace) -> qg.Plot | None:
    if len(given.start) != 3:
        return None
    layers: list[qg.Layer] = [qg.Contour(line(trace["w"]), "d(x) = 0", shade=True), *labelled_points(*given.samples)]
    return qg.Plot("The samples and the final line. The grey side is class 1.", layers)


MISTAKES = NOT_AT_ZERO, ALWAYS_AT_ZERO, NOT_NEGATED, ADDED, ONE_PASS, BY_CLASS
FIGURES = {"line": final_line}
EXERCISE = qg.Exercise("The perceptron", Given, parts, solve, Options, draw, validate, workable, MISTAKES, FIGURES)
