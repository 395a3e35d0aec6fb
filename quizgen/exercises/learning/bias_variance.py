"""The expected squared error of a learning method, split into squared bias, variance and noise."""

from dataclasses import dataclass
from fractions import Fraction
from random import Random

import numpy as np

from quizgen.core import (
    Array,
    Axis,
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
)
from quizgen.core.figures import Curve, Plot, Points, subscript

MODELS = Size(Message("fitted models"), 2, 10)
INPUTS = Size(Message("test inputs"), 1, 8)
TARGETS = Size(Message("values of the target"), 2, 8)
SQUARE = Number(low=0)


@dataclass(frozen=True)
class Options:
    inputs: int = drawn(3, 2, 4)
    models: int = drawn(4, 5)
    targets: int = drawn(2, 4, 0)
    """The values that the target takes at each input. With 0, the true function and the noise are given instead."""


@dataclass(frozen=True)
class Given:
    predictions: Array = numbers(Message("Predictions, a row a model"), MODELS, INPUTS, symbol="g_{#1}(x_{#2})")
    y: Array = numbers(
        Message("Equally likely targets, a column an input"), TARGETS, INPUTS, symbol="y_{#1}(x_{#2})", default=None
    )
    f: Array = numbers(Message("The true function at each input"), INPUTS, symbol="f(x_{#1})", default=None)
    noise: Fraction = numbers(Message("The variance of the noise about f"), low=0, symbol=r"\sigma^2", default=None)


UNSQUARED = Mistake(
    "bias-not-squared", Message(r"The distance between $\bar{g}$ and $f$ was not squared. The error holds its square.")
)
ABOUT_TRUTH = Mistake(
    "variance-about-truth",
    Message(r"The spread was measured about $f$, which counts the bias again. Variance is the spread about $\bar{g}$."),
)
ONE_FEWER = Mistake(
    "divisor-one-fewer",
    Message(
        "A sum of squares was divided by one less than the number of its terms. Here every average is a plain mean."
    ),
)
NO_NOISE = Mistake(
    "noise-left-out",
    Message("The noise was left out of the expected error. No model can remove it, but it is part of the error."),
    when=lambda given, _: given.noise != 0,
)


def parts(given: Given, options: Options) -> list[Part]:
    each = (Axis("x_#", given.predictions.shape[1]),)
    is_observed = given.y is not None
    terms = Axis(r"\overline{#}", ["B", "V", "N"] if is_observed else ["B", "V"])
    listed = [
        Part("f", Message("The mean target $f$"), Number(), "f(x_{#1})", each),
        Part("mean", Message(r"The mean prediction $\bar{g}$"), Number(), r"\bar{g}(x_{#1})", each, 2 - is_observed),
        Part("bias2", Message("The squared bias $B$"), SQUARE, "B(x_{#1})", each, 2),
        Part("variance", Message("The variance $V$ of the predictions"), SQUARE, "V(x_{#1})", each, 3 - is_observed),
        Part("noise", Message("The noise $N$"), SQUARE, "N(x_{#1})", each),
        Part("averages", Message("Their averages over the inputs"), SQUARE, r"\overline{#1}", (terms,), 2),
        Part("error", Message("The expected squared error $E$, averaged over the inputs"), SQUARE, "E"),
    ]
    return [part for part in listed if is_observed or part.name not in ("f", "noise")]


def solve(given: Given, options: Options, work: Work) -> None:
    g, y = given.predictions, given.y
    f = given.f if y is None else work.table("f", average(y))
    mean = work.table("mean", average(g))
    bias = work.table("bias", mean - f)
    terms = [
        work.table("bias2", abs(bias) if work.makes(UNSQUARED) else bias**2),
        spread("variance", g, f if work.makes(ABOUT_TRUTH) else mean, work),
    ]
    if y is not None:
        terms.append(spread("noise", y, f, work))
    averages = [*work.table("averages", [average(term) for term in terms]), given.noise][:3]
    work.step("error", (), sum(averages[:2] if work.makes(NO_NOISE) else averages))
    if work.exact:
        work.note("terms", (), averages)
        direct = average((g - f) ** 2) if y is None else average(average((g[:, None] - y) ** 2))
        work.note("direct", (), {"each": direct, "mean": average(direct)})


def average(rows: Array) -> Array:
    return rows.sum(axis=0) / Fraction(len(rows))


def spread(name: str, values: Array, centre: Array, work: Work) -> Array:
    """Each column's mean squared deviation from its `centre`, or its mean square less the centre's square."""
    deviations = work.note(f"{name} deviations", (), values - centre)
    if work.makes(ONE_FEWER):
        return work.table(name, (deviations**2).sum(axis=0) / Fraction(len(values) - 1))
    return work.table(name, average(deviations**2), also=lambda: [average(values**2) - centre**2])


def validate(given: Given, options: Options) -> None:
    if given.y is not None and (given.f is not None or given.noise is not None):
        raise InputError(Message("the targets fix f and the noise, so give either y, or f and noise"), "y")
    for name in ("f", "noise") if given.y is None else ():
        if getattr(given, name) is None:
            raise InputError(Message("this is missing; give either y, or f and noise (which may be 0)"), name)


def draw(rng: Random, options: Options) -> Written:
    """Choose whole means and biases, then deviations that sum to 0."""
    f = np.array(sorted(rng.sample(range(9, 30), options.inputs), reverse=rng.random() < 0.5))
    bias = np.array([size * rng.choice([-1, 1]) for size in rng.sample(range(1, 7), options.inputs)])
    predictions = (f + bias + deviations(rng, options.models, options.inputs)).tolist()
    if not options.targets:
        return {"predictions": predictions, "f": f.tolist(), "noise": Fraction(rng.randint(1, 12), 4)}
    return {"predictions": predictions, "y": (f + deviations(rng, options.targets, options.inputs)).tolist()}


def deviations(rng: Random, rows: int, columns: int) -> Array:
    """Whole numbers from -4 to 4. Each column sums to 0 and is not all 0."""
    found: list[list[int]] = []
    while len(found) < columns:
        free = [rng.randint(-4, 4) for _ in range(rows - 1)]
        if any(free) and abs(sum(free)) <= 4:
            found.append([*free, -sum(free)])
    return np.array(found).T


def scatter(given: Given, options: Options, trace: Trace) -> Plot:
    places = range(1, given.predictions.shape[1] + 1)
    f = trace.get("f", given.f)
    return Plot(
        Message("The predictions at each input, their mean, and the mean target."),
        [
            Points(
                [(i, value) for row in given.predictions for i, value in enumerate(row, 1)], Message("one model"), 1
            ),
            *levels(trace["mean"], Message("mean prediction"), 1),
            *levels(f, Message("mean target f"), 0),
        ],
        x="",
        y="y",
        equal_scales=False,
        ticks={i: subscript("x", i) for i in places},
    )


def levels(heights: Array, label: Message, style: int) -> list[Curve]:
    """A short level line at each input; the first carries the label."""
    return [Curve([(i - 0.3, h), (i + 0.3, h)], label if i == 1 else "", style) for i, h in enumerate(heights, 1)]


EXERCISE = Exercise(
    title=Message("Bias, variance and noise"),
    given=Given,
    options=Options,
    validate=validate,
    draw=draw,
    parts=parts,
    solve=solve,
    mistakes=(UNSQUARED, ABOUT_TRUTH, ONE_FEWER, NO_NOISE),
    figures={"scatter": scatter},
)
