"""The method of potential functions."""

import math
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from itertools import product
from random import Random

import numpy as np

from quizgen.answers import numbers as shown
from quizgen.core import (
    Array,
    Axis,
    Exercise,
    Expression,
    Formula,
    Function,
    InputError,
    Message,
    Mistake,
    Number,
    Part,
    Polynomial,
    Real,
    Size,
    Trace,
    Vector,
    Work,
    Written,
    are_simple,
    array,
    convention,
    drawn,
    each,
    exp,
    headings,
    numbers,
    sign,
    sqrt,
    total,
)
from quizgen.core.figures import Contour, Layer, Plot
from quizgen.core.linalg import squared_distances
from quizgen.core.sampling import lattice_points
from quizgen.exercises._classes import (
    CLASSES,
    POINTS,
    SAMPLE_SYMBOL,
    SAMPLES,
    class_points,
    labelled,
    require_separable,
)

FEATURES = Size(Message("features"), 1, 3)
DIVERGENT_ROWS = 8
"""How long a student is taken to go on with a rule that never converges."""


@dataclass(frozen=True)
class Options:
    kernel: str = convention("hermite", "exponential")
    degree: int = convention(1, 2)
    points: int = drawn(4, 6)


@dataclass(frozen=True)
class Given:
    classes: tuple[Array, Array] = numbers(SAMPLES, CLASSES, POINTS, FEATURES, low=-100, high=100, symbol=SAMPLE_SYMBOL)
    alpha: Fraction = numbers(
        Message("Width constant of the exponential potential"), positive=True, symbol=r"\alpha", default=Fraction(1)
    )

    def basis(self, degree: int) -> list[Polynomial]:
        return hermite_basis(self.classes[0].shape[1], degree)


WRONG_SIGN = Mistake(
    "class-2-added", Message("The potential of a misclassified sample of class 2 was added; it must be subtracted.")
)
TERM_DROPPED = Mistake(
    "basis-term-dropped",
    Message("The last basis function, the product of all the variables' polynomials, was left out of the potential."),
    when=lambda _, options: options.kernel == "hermite",
)
NOT_SQUARED = Mistake(
    "distance-not-squared",
    Message("The exponent has the distance itself; it needs the squared distance."),
    when=lambda _, options: options.kernel == "exponential",
)


@lru_cache
def hermite_basis(dimension: int, degree: int) -> list[Polynomial]:
    """All products of one Hermite polynomial, up to `degree`, in each variable."""
    hermite = [[x**0, x * 2, x * x * 4 - 2][: degree + 1] for x in Polynomial.variables(dimension)]
    return [math.prod(factors[1:], start=factors[0]) for factors in product(*reversed(hermite))]


@lru_cache(maxsize=256)
def features(point: tuple[Fraction, ...], degree: int) -> Array:
    return array([phi(point) for phi in hermite_basis(len(point), degree)])


def parts(given: Given, options: Options) -> list[Part]:
    x, _ = labelled(given.classes)
    is_hermite = options.kernel == "hermite"
    reach = 0.5 / math.sqrt(given.alpha)
    probes = [point + shift * reach for point in x for shift in (0, 1, -np.arange(1, x.shape[1] + 1))]
    visited = Message("The accumulated potential at each sample visited, before any correction")
    potential = Number(exact=is_hermite and are_simple(x, 1))
    counts = Vector(headings("c_{#}", len(x)), Number(exact=True))
    return [
        Part("potentials", visited, potential, r"d_{#1}", (Axis("k=#"),), 7, fixed={(0,): Fraction(0)}),
        Part("coefficients", Message("The final coefficient $c_j$ of each sample"), counts, r"\mathbf{c}"),
        Part(
            "d",
            Message("The discriminant function"),
            Expression(x.shape[1]) if is_hermite else Function(probes),
            r"d(\mathbf{x})",
            weight=2,
        ),
    ]


def solve(given: Given, options: Options, work: Work) -> None:
    x, y = labelled(given.classes)
    kept = slice(-1 if work.makes(TERM_DROPPED) else None)
    if options.kernel == "hermite":
        phi = work.note("features", (), array([features(tuple(point), options.degree)[kept] for point in x]))
        K = phi @ phi.T
    else:
        squares = work.note("squares", (), squared_distances(x))
        K = each(exp, (each(sqrt, squares) if work.makes(NOT_SQUARED) else squares) * -given.alpha)
    work.note("K", (), K)

    c, passed, k = [0] * len(x), 0, 0
    diverges = work.makes(WRONG_SIGN) or work.makes(TERM_DROPPED)
    while work.goes_on("potentials", k, needed=passed < len(x) and not (diverges and k >= DIVERGENT_ROWS)):
        j = k % len(x)
        value = work.step("potentials", (k,), total(K[i, j] * c[i] for i in range(len(x)) if c[i]))
        fails = y[j] * sign(value) <= 0
        work.note("visits", (k,), {"sample": j, "before": list(c), "correction": y[j] * fails})
        c[j] += fails * (1 if work.makes(WRONG_SIGN) else y[j])
        passed, k = 0 if fails else passed + 1, k + 1

    final = work.step("coefficients", (), array(c))
    if options.kernel == "hermite":
        weights = work.note("weights", (), final @ phi)
        terms = (function * weight for function, weight in zip(given.basis(options.degree), weights, strict=False))
        work.step("d", (), sum(terms, Polynomial(x.shape[1])))
    else:
        work.step("d", (), sum_of_bumps(x, final, given.alpha, squared=not work.makes(NOT_SQUARED)))
    if work.exact:
        work.note("at_samples", (), array([total(final * column) for column in K.T]))


def sum_of_bumps(x: Array, coefficients: Array, alpha: Real, *, squared: bool) -> Formula:
    texts, latex = [], []
    for point, c in zip(x, coefficients, strict=True):
        shifts = [variable - centre for variable, centre in zip(Polynomial.variables(len(point)), point, strict=True)]
        distance = " + ".join(f"({s.text()})^2" if s.constant else f"{s.text()}^2" for s in shifts)
        typeset = " + ".join(f"({s.latex()})^2" if s.constant else f"{s.latex()}^2" for s in shifts)
        factor, rate = {1: "", -1: "-"}.get(c, f"{c}*"), "" if alpha == 1 else f"{alpha}*"
        texts += [f"{factor}exp(-{rate}{'' if squared else 'sqrt'}({distance}))"] if c else []
        latex.append((c, f"e^{{-{'' if alpha == 1 else shown.latex(alpha)}[{typeset}]}}"))
    return Formula(shown.join_terms(texts), shown.combination_latex(latex))


def validate(given: Given, options: Options) -> None:
    x, y = labelled(given.classes)
    if set(map(tuple, given.classes[0])) & set(map(tuple, given.classes[1])):
        raise InputError(Message("a point is in both classes, so the run never stops"), "classes")
    if options.kernel == "hermite":
        rows = [features(tuple(point), options.degree) * label for point, label in zip(x, y, strict=True)]
        require_separable(rows, Message("these basis functions cannot separate the classes, so the run never stops"))
    elif squared_distances(x).max() * given.alpha > 200:
        raise InputError(
            Message("the points lie so far apart that their potentials vanish; choose a smaller alpha"), "alpha"
        )


def draw(rng: Random, options: Options) -> Written:
    if options.kernel == "hermite":
        reach = 2 if options.degree == 1 else 1
        points, extra = lattice_points(rng, options.points, -reach, reach), {}
    else:
        points, extra = lattice_points(rng, options.points, -1, 2), {"alpha": rng.choice([1, Fraction(1, 2)])}
    return {"classes": [points[: options.points // 2], points[options.points // 2 :]]} | extra


def workable(given: Given, options: Options, trace: Trace) -> bool:
    values, count = trace["potentials"], sum(map(len, given.classes))
    corrections = sum(visit["correction"] != 0 for visit in trace["visits"])
    is_clear = all(0.002 < abs(value) < 600 for value in values[1:])
    return is_clear and 2 * count - 1 <= len(values) <= 3 * count and 3 <= corrections <= 5


def regions(given: Given, options: Options, trace: Trace) -> Plot | None:
    x, _ = labelled(given.classes)
    if x.shape[1] != 2:
        return None
    bumps = list(zip(x.astype(float), trace["coefficients"].astype(float), strict=True))

    def d(x1: Array, x2: Array) -> Array:
        if options.kernel == "hermite":
            return trace["d"].map(float)([x1, x2])
        return sum(c * np.exp(-float(given.alpha) * ((x1 - a) ** 2 + (x2 - b) ** 2)) for (a, b), c in bumps)

    layers: list[Layer] = [Contour(d, "d(x) = 0", shade=True), *class_points(given.classes, named=True)]
    return Plot(Message("The samples and the decision regions. The grey region is class 1."), layers)


EXERCISE = Exercise(
    title=Message("The method of potential functions"),
    given=Given,
    options=Options,
    validate=validate,
    draw=draw,
    workable=workable,
    parts=parts,
    solve=solve,
    mistakes=(WRONG_SIGN, TERM_DROPPED, NOT_SQUARED),
    figures={"regions": regions},
)
