"""The perceptron for several classes, with one weight vector for each."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from random import Random

import numpy as np

import quizgen.core as qg
from quizgen.exercises._classes import SAMPLE_SYMBOL, SAMPLES, class_points, require_separable
from quizgen.exercises._exactness import number_from
from quizgen.exercises.discriminants import perceptron
from quizgen.exercises.discriminants._regions import borders, require_bias

CLASSES = qg.Size("classes", 2, 5)
POINTS = qg.Size("points of a class", 1, 10, ragged=True)
FEATURES = qg.Size("features", 1, 4)
WEIGHTS = qg.Size("weights", 2, 5)
DRAWN_ROWS = range(4, 8)
DIVERGENT_ROWS = 10
"""How long a student is taken to go on with a wrong rule that has not converged."""


@dataclass(frozen=True)
class Options:
    punish: str = qg.convention("rivals", "all")
    classes: int = qg.drawn(3, 4)
    points: int = qg.drawn(1, 2)
    start: str = qg.drawn("zero", "random")


@dataclass(frozen=True)
class Given:
    classes: tuple[qg.Array, ...] = qg.numbers(SAMPLES, CLASSES, POINTS, FEATURES, symbol=SAMPLE_SYMBOL)
    W0: qg.Array = qg.numbers(
        "Starting weights of each class, bias last", CLASSES, WEIGHTS, symbol="w_{#1#2}(0)", default=None
    )
    step: Fraction = qg.numbers("Step size", positive=True, symbol="c", default=Fraction(1))

    @cached_property
    def x(self) -> qg.Array:
        """The augmented samples."""
        return qg.augmented(np.vstack(self.classes))

    @property
    def y(self) -> list[int]:
        """Their classes, counted from 0."""
        return [i for i, points in enumerate(self.classes) for _ in points]

    @property
    def start(self) -> qg.Array:
        return qg.zeros(len(self.classes), self.x.shape[1]) if self.W0 is None else self.W0


@dataclass(frozen=True)
class Visit:
    """Sample `k` of class `own`, its scores, and the other classes that score at least as high."""

    k: int
    own: int
    d: qg.Array
    rivals: list[int]


TIE_PASSES = qg.Mistake(
    "no-correction-at-tie",
    "A class that only ties with the sample's own was let pass; the own class must score strictly highest.",
)
ALL_PUNISHED = qg.Mistake(
    "all-punished",
    "The sample was subtracted from every other class, not only from those that score at least as high.",
    when=lambda given, options: options.punish == "rivals" and len(given.classes) > 2,
)
RIVALS_PUNISHED = qg.Mistake(
    "only-rivals-punished",
    "The sample was subtracted only from the classes that score at least as high, not from every other class.",
    when=lambda given, options: options.punish == "all" and len(given.classes) > 2,
)
NONE_PUNISHED = qg.Mistake(
    "none-punished", "The sample was added to its own class's weights, but not subtracted from any others."
)
ONE_PASS = qg.Mistake(perceptron.ONE_PASS.name, perceptron.ONE_PASS.feedback)
WRONG_RULES = {ALL_PUNISHED: "all", RIVALS_PUNISHED: "rivals", NONE_PUNISHED: "none"}
MISTAKES = TIE_PASSES, *WRONG_RULES, ONE_PASS


def visits(W: qg.Array, x: qg.Array, y: Sequence[int], order: range, *, lenient: bool = False) -> Iterator[Visit]:
    """The samples in cyclic `order`, up to the first that fails. With `lenient`, a tie is no failure."""
    for k in (position % len(x) for position in order):
        d, own = qg.dot(W, x[k]), y[k]
        rivals = [j for j in range(len(W)) if j != own and (d[j] > d[own] if lenient else d[j] >= d[own])]
        yield Visit(k, own, d, rivals)
        if rivals:
            return


def signs(visit: Visit, punish: str) -> list[int]:
    """How many times the sample is added to each class's weights."""
    punished = {"rivals": visit.rivals, "all": range(len(visit.d)), "none": ()}[punish]
    return [1 if j == visit.own else -int(j in punished) for j in range(len(visit.d))]


def parts(given: Given, options: Options) -> list[qg.Part]:
    count, size = given.start.shape
    weight = number_from(given.x, given.start, given.step)
    row = qg.Vector([name for i in range(1, count + 1) for name in qg.headings(f"w_{{{i}#}}", size)], weight)
    after = r"All the weights after each correction $n$, on one row: $w_{ik}$ is entry $k$ of $\mathbf{w}_i$"
    final, classes = qg.Vector(qg.headings("w_{i#}", size), weight), qg.Axis(r"\mathbf{w}_{#}", count)
    return [
        qg.Part("updates", after, row, "W(#1)", (qg.Axis("n=#"),), 4, start=given.start.ravel()),
        qg.Part("W", "The final weight vectors", final, r"\mathbf{w}_{#1}", (classes,), ends_in_bias=True),
    ]


def solve(given: Given, options: Options, work: qg.Work) -> None:
    punish = next((rule for mistake, rule in WRONG_RULES.items() if work.makes(mistake)), options.punish)
    W, x, start = given.start, given.x, 0
    for n in itertools.count():
        order = range(start, len(x) if work.makes(ONE_PASS) else start + len(x))
        seen = list(visits(W, x, given.y, order, lenient=work.makes(TIE_PASSES) and (W[0] != W).any()))
        fault = seen[-1] if seen and seen[-1].rivals else None
        k, change = (fault.k, signs(fault, punish)) if fault else (0, [0] * len(W))
        work.note("rounds", n, {"W": W, "visits": seen, "signs": change})
        if not work.goes_on("updates", n, needed=bool(fault) and not (work.makes(*MISTAKES) and n >= DIVERGENT_ROWS)):
            break
        W = work.step("updates", n, (W + np.outer(change, x[k] * given.step)).ravel()).reshape(W.shape)
        start = work.resume(k, range(len(x))) + 1
    for i, w in enumerate(W):
        work.step("W", i, w)


def validate(given: Given, options: Options) -> None:
    require_bias(given.start, given.classes[0], "W0")
    unit, samples = np.eye(len(given.classes)), zip(given.x.astype(float), given.y, strict=True)
    require_separable([np.kron(unit[i] - unit[j], x) for x, i in samples for j in range(len(unit)) if j != i])
    *_, last = visits(given.start, given.x, given.y, range(len(given.x)))
    qg.require(last.rivals, "these weights already separate the classes, so there is nothing to correct", "W0")


def draw(rng: Random, options: Options) -> qg.Written | None:
    """Give each class the points nearest to a centre of its own, which makes the classes separable."""
    points = np.array(qg.lattice_points(rng, options.classes * (3 * options.points - 2), -2, 2))
    nearest = qg.squared_distances(points, points[: options.classes]).argmin(axis=1)
    classes = [points[nearest == i][: options.points] for i in range(options.classes)]
    W0 = np.array([[0 if options.start == "zero" else rng.randint(-1, 1) for _ in range(3)] for _ in classes])
    if min(map(len, classes)) < options.points or not is_short(classes, W0, options.punish):
        return None
    return {"classes": [members.tolist() for members in classes], "W0": W0.tolist()}


def is_short(classes: Sequence[qg.Array], W: qg.Array, punish: str) -> bool:
    """Whether the run has a workable length and outlasts the first pass; in machine integers, for speed."""
    x = np.array([[*point, 1] for points in classes for point in points])
    y, visited = [i for i, points in enumerate(classes) for _ in points], 0
    for rows in range(DRAWN_ROWS.stop):
        seen = list(visits(W, x, y, range(visited, visited + len(x))))
        if not seen[-1].rivals:
            return rows in DRAWN_ROWS and visited > len(x)
        W, visited = W + np.outer(signs(seen[-1], punish), x[seen[-1].k]), visited + len(seen)
    return False


def regions(given: Given, options: Options, trace: qg.Trace) -> qg.Plot | None:
    if given.x.shape[1] != 3:
        return None
    layers: list[qg.Layer] = [*borders(trace["W"], range(len(given.classes))), *class_points(given.classes, named=True)]
    return qg.Plot("The samples, and the boundaries between the regions of the final weights.", layers)


EXERCISE = qg.Exercise(
    title="The perceptron for several classes",
    given=Given,
    parts=parts,
    solve=solve,
    options=Options,
    draw=draw,
    validate=validate,
    mistakes=MISTAKES,
    figures={"regions": regions},
)
