"""The hard-margin linear support vector machine, through its dual."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import combinations_with_replacement, product
from math import gcd
from random import Random

import numpy as np

import quizgen.core as qg
from quizgen.exercises._classes import line
from quizgen.exercises.svm._programming import nonnegative_solution, solution, stationarity, widest_normal
from quizgen.exercises.svm._samples import Samples

GRID = np.array(list(product(range(-3, 5), repeat=2)))
GAPS = [(a, b) for a, b in product(range(-4, 5), repeat=2) if a * b and a * a + b * b in (2, 5, 8, 10, 18, 20)]
LONGEST_DUAL = 7
"""With more samples than this, the dual has too many terms to ask for."""


@dataclass(frozen=True)
class Options:
    points: int = qg.drawn(4, 3, 5)
    support: int = qg.drawn(3, 2)


@dataclass(frozen=True)
class Given(Samples):
    @cached_property
    def optimum(self) -> "Optimum":
        return Optimum(self.x, qg.array(self.y))

    @cached_property
    def signed_products(self) -> qg.Array:
        """yᵢyⱼ xᵢᵀxⱼ for each pair of samples."""
        signed = self.x * qg.array(self.y)[:, None]
        return qg.dot(signed, signed.T)


class Optimum:
    """The widest separating plane, which is unique, and its multipliers, which need not be."""

    def __init__(self, x: qg.Array, y: qg.Array) -> None:
        w = widest_normal(x, y)
        qg.require(w is not None, "the classes are not linearly separable, so there is no hard margin", "x")
        self.A, self.c = stationarity(x, y, w)
        heights = qg.dot(x, w)
        self.on_margin = numbered(y * (heights + 1 - min(heights[y > 0])) == 1)
        self.alpha: qg.Array = self.multipliers_on(self.on_margin)

    def multipliers_on(self, support: frozenset[int]) -> qg.Array | None:
        """Optimal multipliers that are 0 outside `support`, if it lies on the margins and there are any."""
        if not support <= self.on_margin:
            return None
        return nonnegative_solution(self.A * [i + 1 in support for i in range(self.A.shape[1])], self.c)

    def nearest_support(self, entry: frozenset[int]) -> frozenset[int]:
        """Books differ on a point that lies on a margin with a multiplier of 0, so it may be listed or not."""
        return numbered(self.alpha) if self.multipliers_on(entry) is None else entry

    def nearest_multipliers(self, entry: qg.Array) -> qg.Array:
        """The optimal multipliers that differ from `entry` by the least relative amounts."""
        if self.on_margin == numbered(self.alpha):
            return self.alpha
        start = qg.array([Fraction(a) * (i + 1 in self.on_margin) for i, a in enumerate(entry)])
        weighted = self.A * start**2
        shift = solution(weighted @ self.A.T, self.c - self.A @ start)
        return self.alpha if shift is None or min(alpha := start + shift @ weighted) < 0 else alpha


def numbered(values: qg.Array) -> frozenset[int]:
    """The numbers, from 1, of the values that are not 0."""
    return frozenset(int(i) + 1 for i in np.flatnonzero(values))


DUAL_UNSIGNED = qg.Mistake(
    "dual-without-labels", "The labels were left out of the dual; each inner product must be multiplied by $y_i y_j$."
)
PAIRS_ONCE = qg.Mistake(
    "cross-terms-halved",
    "Each pair $i, j$ was counted once. The double sum holds it twice, so its term has no factor $1/2$.",
)
W_UNSIGNED = qg.Mistake(
    "w-without-labels", r"The labels were left out: $\mathbf{w} = \sum_i \alpha_i y_i \mathbf{x}_i$."
)
B_NEGATED = qg.Mistake(
    "bias-negated", r"The bias has the wrong sign: at a support vector, $b = y_s - \mathbf{w}^\mathsf{T}\mathbf{x}_s$."
)
HALF_MARGIN = qg.Mistake(
    "half-margin", "This is the distance from the boundary to one margin; the width between the margins is twice that."
)


def parts(given: Given, options: Options) -> list[qg.Part]:
    count, n = given.x.shape
    dual = "The dual objective $L$ to maximise (or $-L$ to minimise), with no multiplier eliminated"
    support = qg.Subset(qg.Label(range(1, count + 1), points=given.x), never_empty=True)
    alpha = qg.Vector(qg.headings(r"\alpha_{#}", count), qg.Number(low=0), possible=any)
    w = qg.Vector(qg.headings("w_{#}", n), possible=any)
    return [
        qg.Part("dual", dual, qg.Expression(count, alpha=True), "L", weight=2, asked=count <= LONGEST_DUAL),
        qg.Part("support", "The numbers $i$ of the support vectors", support),
        qg.Part("alpha", "The optimal multipliers", alpha, r"\alpha", weight=3),
        qg.Part("w", r"The weight vector $\mathbf{w}$", w, r"\mathbf{w}", weight=2),
        qg.Part("b", "The bias $b$", qg.Number(), "b"),
        qg.Part("margin", r"The width $\rho$ between the two margins", qg.Number(low=0), r"\rho"),
    ]


@lru_cache(maxsize=1024)
def powers(count: int, *factors: int) -> tuple[int, ...]:
    """The monomial that is the product of these multipliers."""
    return tuple(factors.count(i) for i in range(count))


def dual_objective(Q: qg.Array, cross: Fraction) -> qg.Polynomial:
    """Σ αᵢ − ½ Σ Qᵢᵢαᵢ² − `cross` Σ Qᵢⱼαᵢαⱼ, the last sum over i < j."""
    count, factors = len(Q), (-cross, Fraction(-1, 2))
    terms = {powers(count, i): Fraction(1) for i in range(count)}
    for i, j in combinations_with_replacement(range(count), 2):
        terms[powers(count, i, j)] = Q[i, j] * factors[i == j]
    return qg.Polynomial(count, terms)


def stationary_point(L: qg.Polynomial, y: qg.Array, free: list[int]) -> qg.Array | None:
    """The α ≥ 0, if any, with ∂L/∂αᵢ = b yᵢ for the `free` multipliers, the rest at 0, and Σ αᵢyᵢ = 0."""

    def coefficient(*factors: int) -> qg.Array:
        return L.terms.get(powers(L.size, *factors), 0)

    rows = [[*(coefficient(i, j) * (-2 if i == j else -1) for j in free), y[i]] for i in free]
    found = solution(qg.array([*rows, [*y[free], 0]]), qg.array([*map(coefficient, free), 0]))
    if found is None or min(found[:-1]) < 0 or not any(found[:-1]):
        return None
    alpha = qg.zeros(L.size)
    alpha[free] = found[:-1]
    return alpha


def solve(given: Given, options: Options, work: qg.Work) -> None:
    x, y, best = given.x, qg.array(given.y), given.optimum
    Q = work.note("Q", qg.dot(x, x.T) if work.makes(DUAL_UNSIGNED) else given.signed_products)
    L = dual_objective(Q, Fraction(1, 2 if work.makes(PAIRS_ONCE) else 1))
    L = work.step("dual", L, also=[-L])

    support = work.step("support", numbered(best.alpha), nearest=best.nearest_support)
    free = work.note("free", sorted(i - 1 for i in support))
    found = stationary_point(L, y, free)
    alpha = work.step("alpha", best.alpha if found is None else found, nearest=best.nearest_multipliers)

    w = work.step("w", qg.dot(alpha if work.makes(W_UNSIGNED) else alpha * y, x))
    used = sorted({*free, *np.flatnonzero(alpha)})
    biases = (y[used] - work.step("heights", qg.dot(x[used], w))) * (-1 if work.makes(B_NEGATED) else 1)
    b = work.step("b", biases[0], also=[*biases[1:], qg.mean(biases)])
    square, width = work.step("square", w @ w), 1 if work.makes(HALF_MARGIN) else 2
    work.step("margin", width / qg.sqrt(square), also=lambda: [width / qg.sqrt(alpha.sum())])
    if work.exact:
        work.note("distances", qg.squared_distances(x))
        work.note("signs", y[free])
        work.note("margins", y * (qg.dot(x, w) + b))
        work.note("idle", sorted(best.on_margin - support))
        work.note("values", (L(alpha), square / 2))


def validate(given: Given, options: Options) -> None:
    given.require_both_labels()
    _ = given.optimum


def draw(rng: Random, options: Options) -> qg.Written | None:
    """Choose where the classes come closest, put the support vectors there, and the other points behind them."""
    gap, foot = np.array(rng.choice(GAPS)), GRID[rng.randrange(len(GRID))]
    along = np.array([-gap[1], gap[0]]) // gcd(*gap)
    steps = [0] if options.support == 2 else [rng.randint(1, 2), -rng.randint(1, 2)]
    samples = [(foot + step * along, 1) for step in steps] + [(foot - gap, -1)]
    heights = (GRID - foot) @ gap
    behind = {1: GRID[heights > 0], -1: GRID[heights < -(gap @ gap)]}
    if min(map(len, behind.values())) < 4 or max(np.abs(point).max() for point, _ in samples) > 4:
        return None
    first = rng.choice([1, -1])
    for label in [first, -first, first][: options.points - options.support]:
        samples.append((behind[label][rng.randrange(len(behind[label]))], label))
    rng.shuffle(samples)
    x, flip = [tuple(point.tolist()) for point, _ in samples], rng.choice([1, -1])
    return {"x": x, "y": [flip * label for _, label in samples]} if qg.are_distinct(x) else None


def workable(given: Given, options: Options, trace: qg.Trace) -> bool:
    return trace["b"] != 0 and qg.are_simple(trace["alpha"], 20)


def margins(given: Given, options: Options, trace: qg.Trace) -> qg.Plot | None:
    if given.x.shape[1] != 2:
        return None
    alt = "The samples, the boundary, and the margins through the support vectors."
    return qg.Plot(alt, given.street(line([*trace["w"], trace["b"]])))


MISTAKES = DUAL_UNSIGNED, PAIRS_ONCE, W_UNSIGNED, B_NEGATED, HALF_MARGIN
FIGURES = {"margins": margins}
EXERCISE = qg.Exercise(
    "The hard-margin support vector machine", Given, parts, solve, Options, draw, validate, workable, MISTAKES, FIGURES
)
