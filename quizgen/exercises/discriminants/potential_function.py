"""The method of potential functions."""

import math
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from itertools import product
from random import Random

import numpy as np

import quizgen.core as qg
from quizgen.answers import numbers as shown
from quizgen.exercises._classes import (
    CLASSES,
    POINTS,
    SAMPLE_SYMBOL,
    SAMPLES,
    class_points,
    labelled,
    require_separable,
    surface,
)
from quizgen.exercises._exactness import number_from

FEATURES = qg.Size("features", 1, 3)
DIVERGENT_ROWS = 8
"""How long a student is taken to go on with a rule that never converges."""


@dataclass(frozen=True)
class Options:
    kernel: str = qg.convention("hermite", "exponential")
    degree: int = qg.convention(1, 2)
    points: int = qg.drawn(4, 6)


@dataclass(frozen=True)
class Given:
    classes: tuple[qg.Array, qg.Array] = qg.numbers(
        SAMPLES, CLASSES, POINTS, FEATURES, low=-100, high=100, symbol=SAMPLE_SYMBOL
    )
    alpha: Fraction = qg.numbers(
        "Width constant of the exponential potential", positive=True, symbol=r"\alpha", default=Fraction(1)
    )

    def basis(self, degree: int) -> list[qg.Polynomial]:
        return hermite_basis(self.classes[0].shape[1], degree)


WRONG_SIGN = qg.Mistake(
    "class-2-added", "The potential of a misclassified sample of class 2 was added; it must be subtracted."
)
TERM_DROPPED = qg.Mistake(
    "basis-term-dropped",
    "The last basis function, the product of all the variables' polynomials, was left out of the potential.",
    when=lambda _, options: options.kernel == "hermite",
)
NOT_SQUARED = qg.Mistake(
    "distance-not-squared",
    "The exponent has the distance itself; it needs the squared distance.",
    when=lambda _, options: options.kernel == "exponential",
)


@lru_cache
def hermite_basis(dimension: int, degree: int) -> list[qg.Polynomial]:
    """All products of one Hermite polynomial, up to `degree`, in each variable."""
    hermite = [[x**0, x * 2, x * x * 4 - 2][: degree + 1] for x in qg.Polynomial.variables(dimension)]
    return [math.prod(factors[1:], start=factors[0]) for factors in product(*reversed(hermite))]


@lru_cache(maxsize=256)
def features(point: tuple[Fraction, ...], degree: int) -> qg.Array:
    return qg.array([phi(point) for phi in hermite_basis(len(point), degree)])


def parts(given: Given, options: Options) -> list[qg.Part]:
    x, is_hermite, reach = np.vstack(given.classes), options.kernel == "hermite", 0.5 / math.sqrt(given.alpha)
    probes = [point + shift * reach for point in x for shift in (0, 1, -np.arange(1, x.shape[1] + 1))]
    potential, d = (number_from(x), qg.Expression(x.shape[1])) if is_hermite else (qg.Number(), qg.Function(probes))
    visited = "The accumulated potential at each sample visited, before any correction"
    counts = qg.Vector(qg.headings("c_{#}", len(x)), qg.Number(exact=True))
    return [
        qg.Part("potentials", visited, potential, r"d_{#1}", (qg.Axis("k=#"),), 7, fixed={(0,): Fraction(0)}),
        qg.Part("coefficients", "The final coefficient $c_j$ of each sample", counts, r"\mathbf{c}"),
        qg.Part("d", "The discriminant function", d, r"d(\mathbf{x})", weight=2),
    ]


def solve(given: Given, options: Options, work: qg.Work) -> None:
    x, y = labelled(given.classes)
    if options.kernel == "hermite":
        kept = slice(-1 if work.makes(TERM_DROPPED) else None)
        phi = work.note("features", qg.array([features(tuple(point), options.degree)[kept] for point in x]))
        c = train(qg.dot(phi, phi.T), y, work)
        work.step("d", work.note("weights", qg.dot(c, phi)) @ given.basis(options.degree)[kept])
    else:
        squares = work.note("squares", qg.squared_distances(x))
        exponents = -given.alpha * (qg.each(qg.sqrt, squares) if work.makes(NOT_SQUARED) else squares)
        c = train(qg.each(qg.exp, exponents), y, work)
        work.step("d", sum_of_bumps(x, c, given.alpha, squared=not work.makes(NOT_SQUARED)))


def train(K: qg.Array, y: list[int], work: qg.Work) -> qg.Array:
    """Visit the samples, between which the potentials are `K`, until all pass in a row. Returns their coefficients."""
    work.note("K", K)
    c, passed, k, diverges = [0] * len(y), 0, 0, work.makes(WRONG_SIGN, TERM_DROPPED)
    while work.goes_on("potentials", k, needed=passed < len(y) and not (diverges and k >= DIVERGENT_ROWS)):
        j = k % len(y)
        terms = [K[i, j] * c[i] for i in range(len(y)) if c[i]]
        fails = y[j] * qg.sign(work.step("potentials", k, qg.total(terms))) <= 0
        work.note("visits", k, {"sample": j, "before": list(c), "terms": terms, "correction": y[j] * fails})
        c[j] += fails * (1 if work.makes(WRONG_SIGN) else y[j])
        passed, k = 0 if fails else passed + 1, k + 1
    final = work.step("coefficients", qg.array(c))
    if work.exact:
        work.note("at_samples", qg.array([qg.total(final * column) for column in K.T]))
    return final


def sum_of_bumps(x: qg.Array, coefficients: qg.Array, alpha: qg.Real, *, squared: bool) -> qg.Formula:
    """Σ cⱼ exp(−α ‖x − xⱼ‖²), written out in the coordinates."""
    texts, latex = [], []
    for point, c in zip(x, coefficients, strict=True):
        shifts = [
            variable - centre for variable, centre in zip(qg.Polynomial.variables(len(point)), point, strict=True)
        ]
        distance = " + ".join(f"({s.text()})^2" if s.constant else f"{s.text()}^2" for s in shifts)
        typeset = " + ".join(f"({s.latex()})^2" if s.constant else f"{s.latex()}^2" for s in shifts)
        factor, rate = {1: "", -1: "-"}.get(c, f"{c}*"), "" if alpha == 1 else f"{alpha}*"
        texts += [f"{factor}exp(-{rate}{'' if squared else 'sqrt'}({distance}))"] if c else []
        latex.append((c, f"e^{{-{'' if alpha == 1 else shown.latex(alpha)}[{typeset}]}}"))
    return qg.Formula(shown.join_terms(texts), shown.combination_latex(latex))


def validate(given: Given, options: Options) -> None:
    (x, y), (first, second) = labelled(given.classes), (set(map(tuple, points)) for points in given.classes)
    qg.require(first.isdisjoint(second), "a point is in both classes, so the run never stops", "classes")
    if options.kernel == "hermite":
        rows = [features(tuple(point), options.degree) * label for point, label in zip(x, y, strict=True)]
        require_separable(rows, qg.Message("these basis functions cannot separate the classes, so the run never stops"))
    else:
        cause = "the points lie so far apart that their potentials vanish; choose a smaller alpha"
        qg.require(qg.squared_distances(x).max() * given.alpha <= 200, cause, "alpha")


def draw(rng: Random, options: Options) -> qg.Written:
    if options.kernel == "hermite":
        reach = 2 if options.degree == 1 else 1
        points, extra = qg.lattice_points(rng, options.points, -reach, reach), {}
    else:
        points, extra = qg.lattice_points(rng, options.points, -1, 2), {"alpha": rng.choice([1, Fraction(1, 2)])}
    return {"classes": [points[: options.points // 2], points[options.points // 2 :]]} | extra


def workable(given: Given, options: Options, trace: qg.Trace) -> bool:
    values, count = trace["potentials"], sum(map(len, given.classes))
    corrections = sum(visit["correction"] != 0 for visit in trace["visits"])
    is_clear = all(0.002 < abs(value) < 600 for value in values[1:])
    return is_clear and 2 * count - 1 <= len(values) <= 3 * count and 3 <= corrections <= 5


def regions(given: Given, options: Options, trace: qg.Trace) -> qg.Plot | None:
    x, _ = labelled(given.classes)
    if x.shape[1] != 2:
        return None
    bumps = list(zip(x.astype(float), trace["coefficients"].astype(float), strict=True))

    def d(x1: qg.Array, x2: qg.Array) -> qg.Array:
        if options.kernel == "hermite":
            return surface(trace["d"])(x1, x2)
        return sum(c * np.exp(-float(given.alpha) * ((x1 - a) ** 2 + (x2 - b) ** 2)) for (a, b), c in bumps)

    layers: list[qg.Layer] = [qg.Contour(d, "d(x) = 0", shade=True), *class_points(given.classes, named=True)]
    return qg.Plot("The samples and the decision regions. The grey region is class 1.", layers)


MISTAKES = WRONG_SIGN, TERM_DROPPED, NOT_SQUARED
FIGURES = {"regions": regions}
EXERCISE = qg.Exercise(
    "The method of potential functions", Given, parts, solve, Options, draw, validate, workable, MISTAKES, FIGURES
)
