"""The Bayes decision boundary between two Gaussian classes."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from random import Random

import numpy as np

import quizgen.core as qg
from quizgen.exercises._classes import (
    CLASS_NAMES,
    CLASSES,
    POINTS,
    SAMPLE_SYMBOL,
    SAMPLES,
    balanced_offsets,
    class_points,
    priors_or_equal,
    surface,
)

FEATURES = qg.Size("features", 1, 5)


@dataclass(frozen=True)
class Options:
    divisor: str = qg.convention("n", "n-1")
    dimension: int = qg.drawn(2, 3)
    source: str = qg.drawn("points", "parameters")
    covariances: str = qg.drawn("equal", "unequal")
    priors: str = qg.drawn("equal", "unequal")


@dataclass(frozen=True)
class Given:
    classes: tuple[qg.Array, qg.Array] = qg.numbers(
        SAMPLES, CLASSES, POINTS, FEATURES, symbol=SAMPLE_SYMBOL, default=None
    )
    means: qg.Array = qg.numbers("The mean of each class", CLASSES, FEATURES, symbol="m_{#1,#2}", default=None)
    covariances: qg.Array = qg.covariance(
        "The covariance matrix of each class", CLASSES, FEATURES, symbol="(C_{#1})_{#2#3}", default=None
    )
    priors: qg.Array = qg.numbers(
        "Prior probabilities", CLASSES, sums_to_one=True, positive=True, symbol="P_{#1}", default=None
    )
    x: qg.Array = qg.numbers("A point to classify", FEATURES, symbol="x_{#1}", default=None)
    class_names: tuple[str, ...] | None = qg.names(CLASS_NAMES, CLASSES)

    @property
    def weights(self) -> qg.Array:
        return priors_or_equal(self.priors)

    @property
    def dimension(self) -> int:
        return int((self.classes or [self.means])[0].shape[1])

    def parameters(self, options: Options) -> list[tuple[qg.Array, qg.Array]]:
        """Each class's mean and covariance."""
        if self.classes is None:
            return list(zip(self.means, self.covariances, strict=True))
        return [(m, S / (count - (options.divisor == "n-1"))) for count, m, S in self._moments]

    @cached_property
    def _moments(self) -> list[tuple[int, qg.Array, qg.Array]]:
        return [(len(x), qg.mean(x), qg.scatter(x, qg.mean(x))) for x in self.classes or ()]


def _from_points(given: Given, options: Options) -> bool:
    return given.classes is not None


def _priors_differ(given: Given, options: Options) -> bool:
    return bool(given.weights[0] != given.weights[1])


def _dets_differ(given: Given, options: Options) -> bool:
    return len({qg.det(C) for _, C in given.parameters(options)}) == 2


OTHER_DIVISOR = qg.Mistake(
    "other-divisor",
    "The covariances use the other divisor; the question says whether it is $N$ or $N-1$.",
    _from_points,
)
NO_DIVISOR = qg.Mistake("no-divisor", "The sums of products were not divided by anything.", _from_points)
NOT_INVERTED = qg.Mistake("not-inverted", "$C$ was used where the discriminant has its inverse $C^{-1}$.")
NO_PRIOR = qg.Mistake("no-prior", r"The prior term $\ln P(\omega_i)$ was left out.", _priors_differ)
PRIOR_SIGN = qg.Mistake("prior-sign", r"The prior term $\ln P(\omega_i)$ has the wrong sign.", _priors_differ)
NO_DET = qg.Mistake("no-determinant", r"The term $-\frac12 \ln \lvert C_i \rvert$ was left out.", _dets_differ)
DET_SIGN = qg.Mistake(
    "determinant-sign", r"The term $-\frac12 \ln \lvert C_i \rvert$ has the wrong sign.", _dets_differ
)


def parts(given: Given, options: Options) -> list[qg.Part]:
    n, means, matrices = given.dimension, [], []
    for k in (1, 2) if given.classes else ():
        mean = qg.Message(r"The mean $\mathbf{m}_%(k)s$", k=k)
        means.append(qg.Part(f"m{k}", mean, qg.Number(), f"m_{{{k},#1}}", (qg.Axis("x_{#}", n),)))
        matrices.append(
            qg.symmetric_part(f"C{k}", qg.Message("The covariance matrix $C_%(k)s$", k=k), f"(C_{k})", n, 2)
        )
    boundary = qg.Part("boundary", "The equation of the decision boundary", qg.Equation(n), weight=3)
    which = "The class of the test point" if given.class_names else "The class of the test point (1 or 2)"
    decision = qg.Part("decision", which, qg.numbered(2, given.class_names), r"\omega")
    return [*means, *matrices, boundary, *([] if given.x is None else [decision])]


def estimate(given: Given, options: Options, work: qg.Work) -> tuple[list[qg.Array], list[qg.Array]]:
    if given.classes is None:
        return list(given.means), list(given.covariances)
    means = [work.table(f"m{k}", qg.mean(x)) for k, x in enumerate(given.classes, 1)]
    covariances = []
    for k, (x, m) in enumerate(zip(given.classes, means, strict=True)):
        less = (options.divisor == "n-1") != work.makes(OTHER_DIVISOR)
        divisor = work.note("divisor", k, 1 if work.makes(NO_DIVISOR) else len(x) - less)
        centred = work.note("centred", k, x - m)
        covariances.append(work.table(f"C{k + 1}", work.note("scatter", k, qg.dot(centred.T, centred)) / divisor))
    return means, covariances


def quadratic_form(m: qg.Array, W: qg.Array, w: qg.Array, constant: qg.Real) -> qg.Polynomial:
    """−½ (x − m)ᵀ W (x − m), from w = Wm and the constant mᵀWm."""
    n = len(m)
    terms = {(0,) * n: -constant / 2}
    for i in range(n):
        terms[tuple(int(k == i) for k in range(n))] = w[i]
        for j in range(i, n):
            terms[tuple((k == i) + (k == j) for k in range(n))] = -W[i, j] / (2 if i == j else 1)
    return qg.Polynomial(n, terms)


def is_never_zero(g: qg.Polynomial, means: list[qg.Array], inverses: list[qg.Array]) -> bool:
    """Whether g = g₁ − g₂ has a single lowest point, above 0, or a single highest point, below 0."""
    curvature = inverses[1] - inverses[0]
    slope = inverses[0] @ means[0] - inverses[1] @ means[1]
    return any(
        qg.is_positive_definite(curvature * side) and qg.sign(g(-qg.inverse(curvature) @ slope)) == side
        for side in (1, -1)
    )


def solve(given: Given, options: Options, work: qg.Work) -> None:
    means, covariances = estimate(given, options, work)
    forms, dets, inverses = [], [], []
    for k, (m, C) in enumerate(zip(means, covariances, strict=True)):
        dets.append(work.step("det", k, qg.det(C)))
        inverses.append(W := work.step("inverse", k, C if work.makes(NOT_INVERTED) else qg.inverse(C)))
        w = work.step("linear", k, qg.dot(W, m))
        forms.append(work.note("form", k, quadratic_form(m, W, w, work.step("constant", k, m @ w))))

    prior = work.step("prior_term", qg.ln(given.weights[0] / given.weights[1]))
    prior *= 0 if work.makes(NO_PRIOR) else -1 if work.makes(PRIOR_SIGN) else 1
    volume = work.step("det_term", qg.ln(dets[1] / dets[0]) / 2)
    volume *= 0 if work.makes(NO_DET) else -1 if work.makes(DET_SIGN) else 1
    g = forms[0] - forms[1] + prior + volume

    def by_the_linear_rule() -> list[qg.Polynomial]:
        """Where the true covariances are equal, a student goes on with either of their own."""
        (_, first), (_, second) = given.parameters(options)
        return [
            quadratic_form(means[0], W, W @ means[0], means[0] @ W @ means[0])
            - quadratic_form(means[1], W, W @ means[1], means[1] @ W @ means[1])
            + prior
            for W in (inverses if (first == second).all() and (inverses[0] != inverses[1]).any() else [])
        ]

    surface = work.equation("boundary", g, also=by_the_linear_rule)
    if work.exact:
        work.note("at_means", qg.array([g(m) for m in means]))
        work.note("never_zero", is_never_zero(g, means, inverses))
    if given.x is not None:
        side = qg.sign(work.note("at_x", g(given.x)))
        sides = {side, qg.sign(surface(given.x))}
        work.step("decision", 2 if side < 0 else 1, also=[k for k, s in ((1, 1), (2, -1)) if sides & {s, 0}])


def validate(given: Given, options: Options) -> None:
    is_one = (given.means is None) == (given.covariances is None) != (given.classes is None)
    qg.require(is_one, "give either classes, or both means and covariances")
    if given.classes:
        is_enough = min(map(len, given.classes)) > given.dimension
        qg.require(
            is_enough, "the covariance is singular: a class needs more points than there are features", "classes"
        )
    (m1, C1), (m2, C2) = given.parameters(options)
    field = "covariances" if given.classes is None else "classes"
    for k, C in enumerate((C1, C2), 1):
        qg.require(qg.det(C), "the covariance is singular, so the class has no Gaussian density", field, k)
    differ = (m1 != m2).any() or (C1 != C2).any()
    qg.require(differ, "the two classes have the same distribution, so there is no boundary", field)


def draw(rng: Random, options: Options) -> qg.Written | None:
    n = options.dimension
    offsets = [_offsets_with_simple_inverse(rng, n) for _ in range(2)]
    if options.covariances == "equal":
        offsets[1] = rng.choice([1, -1]) * np.array(rng.sample(offsets[0].tolist(), 4))
    scatters = [o.T @ o for o in offsets]
    means = np.array([[rng.randint(-3, 5) for _ in range(n)] for _ in range(2)])
    are_equal = (scatters[0] == scatters[1]).all()
    if are_equal != (options.covariances == "equal") or not 3 <= abs(means[0] - means[1]).sum() <= 8:
        return None
    first = Fraction("1/2" if options.priors == "equal" else rng.choice(["1/3", "2/3", "1/4", "3/4", "1/5", "4/5"]))
    x = [int(c) + rng.randint(-1, 1) for c in means.sum(axis=0) // 2]
    common = {"priors": [first, 1 - first], "x": x}
    if options.source == "points":
        return common | {"classes": [(m + o).tolist() for m, o in zip(means, offsets, strict=True)]}
    return common | {"means": means.tolist(), "covariances": (qg.array(scatters) / 2).tolist()}


def _offsets_with_simple_inverse(rng: Random, n: int) -> qg.Array:
    while True:
        offsets = balanced_offsets(rng, 4, 3 if n == 2 else 2, n)
        S = offsets.T @ offsets
        det = round(np.linalg.det(S))  # If 48 S⁻¹ is whole, so is its determinant. Few pass that.
        if det and 48**n % det == 0 and qg.are_simple(4 * np.linalg.inv(S).round(12), 4):
            return offsets


def workable(given: Given, options: Options, trace: qg.Trace) -> bool:
    coefficients = [c for powers, c in trace["boundary"].terms.items() if any(powers)]
    first, second = (trace["boundary"](m) for m, _ in given.parameters(options))
    is_clear = abs(trace["at_x"]) > 0.4 and first > 0 > second
    return is_clear and len(coefficients) >= 2 and qg.are_simple(coefficients, 16) and max(map(abs, coefficients)) <= 30


def contours(given: Given, options: Options, trace: qg.Trace) -> qg.Plot | None:
    if given.dimension != 2:
        return None
    layers: list[qg.Layer] = [qg.Contour(surface(trace["boundary"]), "g₁ = g₂", shade=True)]
    for m, C in given.parameters(options):
        layers += [qg.Curve(qg.ellipse(m, C, radius), style=2) for radius in (1, 2)]
    layers += class_points(given.classes or [[m] for m in given.means])
    layers += [] if given.x is None else [qg.Points([given.x], "x", 4)]
    alt = "Each class's contours at one and two standard deviations, and the boundary. The grey side is class 1."
    return qg.Plot(alt, layers)


TITLE, FIGURES = "The boundary between two Gaussian classes", {"contours": contours}
MISTAKES = OTHER_DIVISOR, NO_DIVISOR, NOT_INVERTED, NO_PRIOR, PRIOR_SIGN, NO_DET, DET_SIGN
EXERCISE = qg.Exercise(TITLE, Given, parts, solve, Options, draw, validate, workable, MISTAKES, FIGURES)
