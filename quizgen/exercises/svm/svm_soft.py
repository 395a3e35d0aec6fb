"""The slacks, objective and multipliers of a soft-margin support vector machine."""

from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import product
from operator import mul
from random import Random

import numpy as np

import quizgen.core as qg
from quizgen.exercises._classes import line
from quizgen.exercises._exactness import number_from
from quizgen.exercises.svm._programming import nonnegative_solution, stationarity
from quizgen.exercises.svm._samples import FEATURES, Samples

GRID = np.array([(*point, 1) for point in product(range(-3, 5), repeat=2)])
NORMALS = [(2, 2), (2, 1), (1, 2), (1, 1), (3, 1), (1, 3), (3, 2), (2, 3), (4, 1), (1, 4), (4, 2), (2, 4)]
"""Weights, in quarters."""
TRIES_A_PLANE = 40
MULTIPLIER = qg.Choice(["it must be 0", "it may be anywhere from 0 to $C$", "it must be $C$"])


@dataclass(frozen=True)
class Options:
    points: int = qg.drawn(6, 5, 8)


@dataclass(frozen=True)
class Given(Samples):
    w: qg.Array = qg.numbers("The weight vector", FEATURES, symbol="w_{#1}")
    b: Fraction = qg.numbers("The bias", symbol="b")
    C: Fraction = qg.numbers("The penalty on slack", positive=True, symbol="C")


NEGATIVE_SLACK = qg.Mistake("negative-slack", "A slack is never negative: beyond its margin, a sample has the slack 0.")
UNSIGNED = qg.Mistake(
    "slack-without-label", r"The label was left out: the slack is $\max(0, 1 - y_i f(\mathbf{x}_i))$."
)
NO_PENALTY = qg.Mistake(
    "no-penalty", "The sum of the slacks must be multiplied by $C$.", when=lambda given, _: given.C != 1
)
NO_HALF = qg.Mistake("no-half", r"The factor $1/2$ before $\lVert \mathbf{w} \rVert^2$ was left out.")


def parts(given: Given, options: Options) -> list[qg.Part]:
    each, number = (qg.Axis("i=#", len(given.y)),), number_from(given.x, given.w, given.b)
    wrong = qg.Subset(qg.Label(range(1, len(given.y) + 1), points=given.x))
    required = r"What complementary slackness alone says of each multiplier $\alpha_i$"
    return [
        qg.Part("f", "The decision value of each sample", number, r"f(\mathbf{x}_{#1})", each, 3),
        qg.Part("slack", "The least slack that each sample needs", replace(number, low=0), r"\xi_{#1}", each, 2),
        qg.Part("objective", "The objective $J$", qg.Number(low=0), "J", weight=3),
        qg.Part("multiplier", required, MULTIPLIER, r"\alpha_{#1}", each),
        qg.Part("misclassified", "The numbers $i$ of the misclassified samples", wrong),
    ]


def requirement(margin: qg.Real) -> str:
    """What the KKT conditions leave for the multiplier of a sample with this y f(x)."""
    return "ABC"[1 + qg.sign(1 - margin)]


def solve(given: Given, options: Options, work: qg.Work) -> None:
    f = work.table("f", qg.dot(given.x, given.w) + given.b)
    margins = work.note("margins", f if work.makes(UNSIGNED) else f * qg.array(given.y))
    slack = work.table("slack", [1 - m if work.makes(NEGATIVE_SLACK) else max(Fraction(0), 1 - m) for m in margins])
    square = work.step("square", given.w @ given.w)
    penalty = work.step("penalty", slack.sum() * (1 if work.makes(NO_PENALTY) else given.C))
    work.step("objective", square / (1 if work.makes(NO_HALF) else 2) + penalty)

    for i, (m, xi) in enumerate(zip(margins, slack, strict=True)):
        by_slack = requirement(1 - xi if xi > 0 else max(m, 1))
        work.step("multiplier", i, requirement(m), also={by_slack} - {requirement(m)})
    wrong, by_slacks = (frozenset(i + 1 for i, m in enumerate(row) if m < 0) for row in (margins, 1 - slack))
    work.step("misclassified", wrong, also={by_slacks} - {wrong})
    if work.exact and (alpha := work.note("alpha", multipliers(given, margins))) is not None:
        work.note("dual", alpha.sum() - square / 2)


def multipliers(given: Given, margins: qg.Array) -> qg.Array | None:
    """Multipliers that meet the KKT conditions, which exist just if the given plane is optimal."""
    A, c = stationarity(given.x, qg.array(given.y), given.w)
    alpha, free = qg.array([given.C * (m < 1) for m in margins]), np.flatnonzero(margins == 1)
    box = np.hstack([qg.identity(len(free))] * 2)  # αᵢ + (C − αᵢ) = C
    system = np.vstack([np.hstack([A[:, free], qg.zeros(len(A), len(free))]), box])
    found = nonnegative_solution(system, qg.array([*(c - A @ alpha), *[given.C] * len(free)]))
    if found is None:
        return None
    alpha[free] = found[: len(free)]
    return alpha


def validate(given: Given, options: Options) -> None:
    given.require_both_labels()
    qg.require(any(given.w), "the weights are all 0, so there is no boundary", "w")


def draw(rng: Random, options: Options) -> qg.Written | None:
    """Choose the plane and samples on, within and beyond its margins; then solve for the C that makes it optimal."""
    v = np.array([*(w * rng.choice([1, -1]) for w in rng.choice(NORMALS)), rng.choice([-6, -4, -2, -1, 1, 2, 4, 6])])
    z = np.vstack([GRID, -GRID])
    m = z @ v
    on, inside, wrong, beyond = (z[k].tolist() for k in (m == 4, (m > 0) & (m < 4), (m < 0) & (m > -7), m > 4))
    if min(map(len, (on, inside, wrong))) < 3:
        return None
    for _ in range(TRIES_A_PLANE):
        free = rng.sample(on, 2)
        bound = [rng.choice(inside), rng.choice(wrong), *rng.sample(inside + wrong, options.points // 2 - 2)]
        if (C := optimal_penalty(free, bound, v[:2] / 4)) is not None:
            rows = free + bound + rng.sample(beyond, options.points - 2 - len(bound))
            rng.shuffle(rows)
            *w, b = qg.array(v) / 4
            return {"x": [(p * y, q * y) for p, q, y in rows], "y": [y for *_, y in rows], "w": w, "b": b, "C": C}
    return None


def optimal_penalty(free: list[list[int]], bound: list[list[int]], w: qg.Array) -> Fraction | None:
    """A neat C, if any, with Σ αz = (w, 0) for 0 < α < C on the `free` rows z = y(x, 1) and α = C on the `bound`."""
    (a, b, c), (d, e, f), total = *free, [sum(column) for column in zip(*bound, strict=True)]
    normal = b * f - c * e, c * d - a * f, a * e - b * d
    det = sum(map(mul, normal, total))
    if not det or 20 * sum(map(mul, normal, w.tolist())) % det:  # By Cramer's rule, 20 C is not whole.
        return None
    *alpha, C = np.linalg.solve(np.array([*free, total]).T, [*w, 0])
    is_neat = min(alpha) > 0.01 and max(alpha) < C - 0.01 and abs(C - 1) > 0.01
    return Fraction(C).limit_denominator(20) if is_neat else None


def workable(given: Given, options: Options, trace: qg.Trace) -> bool:
    return qg.are_distinct(given.x) and min(map(given.y.count, (1, -1))) >= 2


def margins_plot(given: Given, options: Options, trace: qg.Trace) -> qg.Plot | None:
    alt = "The samples, the boundary and its margins."
    return qg.Plot(alt, given.street(line([*given.w, given.b]))) if len(given.w) == 2 else None


MISTAKES = NEGATIVE_SLACK, UNSIGNED, NO_PENALTY, NO_HALF
FIGURES = {"margins": margins_plot}
EXERCISE = qg.Exercise(
    "The soft-margin support vector machine", Given, parts, solve, Options, draw, validate, workable, MISTAKES, FIGURES
)
