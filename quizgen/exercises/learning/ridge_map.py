"""Ridge regression as the MAP estimate under a Gaussian prior."""

from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from itertools import combinations
from random import Random
from typing import Any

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
    Real,
    Size,
    Trace,
    Work,
    Written,
    drawn,
    numbers,
)
from quizgen.core.figures import Curve, Plot, Points
from quizgen.core.linalg import det, identity, inverse, rank

SAMPLES = Size(Message("samples"), 1, 30)
FEATURES = Size(Message("features"), 1, 6)
WORST_CONDITION = 1e8
RATIOS = [Fraction(k, 2) for k in (1, 3, 4, 5, 6, 8, 10, 12)]
VARIANCES = [Fraction(k, 20) for k in (2, 4, 5, 8, 10, 40, 60, 80)]


@dataclass(frozen=True)
class Options:
    features: int = drawn(2, 1, 3)
    samples: int = drawn(4, 3, 5)


@dataclass(frozen=True)
class Given:
    X: Array = numbers(Message("The samples, one a row"), SAMPLES, FEATURES, symbol="X_{#1,#2}")
    y: Array = numbers(Message("Their target values"), SAMPLES, symbol="y_{#1}")
    sigma2: Fraction = numbers(Message("The variance of the noise"), positive=True, symbol=r"\sigma^2")
    tau: Fraction = numbers(Message("The prior variance of each weight"), positive=True, symbol=r"\tau")
    query: Array = numbers(Message("A point to predict at"), FEATURES, symbol="x^*_{#1}", default=None)

    @property
    def d(self) -> int:
        return len(self.X.T)

    @property
    def least_squares(self) -> Array:
        """The maximum-likelihood weights; `None` if many fit equally well."""
        return inverse(self.X.T @ self.X) @ self.X.T @ self.y if rank(self.X) == self.d else None


INVERTED = Mistake(
    "lambda-inverted",
    Message(r"This is $\tau / \sigma^2$. A wider prior penalises less, so $\lambda = \sigma^2 / \tau$."),
    when=lambda given, _: given.sigma2 != given.tau,
)
SQUARED = Mistake(
    "tau-squared",
    Message(r"$\tau$ was squared, but it is a variance already: $\lambda = \sigma^2 / \tau$."),
    when=lambda given, _: given.tau != 1,
)
NO_PRIOR = Mistake(
    "least-squares",
    Message(r"These are the least-squares weights; the prior adds $\lambda I$ to $X^\mathsf{T} X$."),
    when=lambda given, _: rank(given.X) == given.d,
)
EVERY_ENTRY = Mistake(
    "lambda-everywhere",
    Message(r"$\lambda$ was added to every entry of $X^\mathsf{T} X$; $\lambda I$ adds it to the diagonal only."),
    when=lambda given, _: given.d > 1,
)


def parts(given: Given, options: Options) -> list[Part]:
    rows, columns, has_query = Axis("i=#", given.d), Axis("j=#", given.d), given.query is not None
    gram = Number(exact=not (given.X % 1).any())
    moments = Number(exact=gram.exact and not (given.y % 1).any())
    prediction = Part(
        "prediction", Message(r"The prediction at $\mathbf{x}^*$ with these weights"), Number(), r"\hat{y}"
    )
    return [
        Part("lambda", Message(r"The coefficient $\lambda$"), Number(low=0, trivial=(0,)), r"\lambda", weight=2),
        Part(
            "gram",
            Message(r"The matrix $X^\mathsf{T} X$"),
            gram,
            r"(X^\mathsf{T} X)_{#1#2}",
            (rows, columns),
            2,
            symmetric=True,
        ),
        Part(
            "moments",
            Message(r"The vector $X^\mathsf{T} \mathbf{y}$"),
            moments,
            r"(X^\mathsf{T} \mathbf{y})_{#1}",
            (rows,),
            2,
        ),
        Part("w", Message("The MAP weights"), Number(), "w_{#1}", (Axis("w_{#}", given.d),), 4 - has_query),
        *([prediction] if has_query else []),
    ]


def solve(given: Given, options: Options, work: Work) -> None:
    X, ratio = given.X, given.sigma2 / given.tau ** (2 if work.makes(SQUARED) else 1)
    penalty = work.step("lambda", (), 1 / ratio if work.makes(INVERTED) else ratio)
    gram, b = work.table("gram", X.T @ X), work.table("moments", X.T @ given.y)
    pattern = 0 if work.makes(NO_PRIOR) else 1 if work.makes(EVERY_ENTRY) else identity(given.d)
    A = work.step("A", (), gram + penalty * pattern)
    w = weights(A, b, work)
    if given.query is not None:
        work.step("prediction", (), given.query @ w)
    if work.exact:
        work.note("det", (), det(A))
        work.note("adjugate", (), inverse(A) * det(A))
        work.note("least_squares", (), given.least_squares)
        residuals = work.note("residuals", (), given.y - X @ w)
        work.note("pull", (), X.T @ residuals)


def weights(A: Array, b: Array, work: Work) -> Array:
    """Solve A w = b. A weight may also come from the earlier ones, as substitution in any order would give it."""
    w: Array = work.step("inverse", (), inverse(A)) @ b
    for j in range(len(w)):
        w[j] = work.step("w", (j,), w[j], also=partial(firsts, A[:, j:], b - A[:, :j] @ w[:j]) if j else ())
    return w


def firsts(A: Array, b: Array) -> list[Real]:
    """The first unknown of A w = b, by each choice of just enough of the equations."""
    choices = map(list, combinations(range(len(A)), len(A.T)))
    return [inverse(A[rows])[0] @ b[rows] for rows in choices if det(A[rows])]


def validate(given: Given, options: Options) -> None:
    A = np.array(given.X.T @ given.X + given.sigma2 / given.tau * identity(given.d), dtype=float)
    if np.linalg.cond(A / np.sqrt(np.outer(A.diagonal(), A.diagonal()))) > WORST_CONDITION:
        cause = Message(
            "the features are so nearly dependent, and the prior so weak, that rounding would decide the weights"
        )
        raise InputError(cause, "X")


def draw(rng: Random, options: Options) -> Written | None:
    """For any vector a, the targets y = X w + λ a have the MAP weights w = Xᵀa."""
    n, d, penalty, tau = options.samples, options.features, rng.choice(RATIOS), rng.choice(VARIANCES)
    entries = {1: [-3, -2, -1, 1, 2, 3, 4], 2: [-2, -1, 0, 1, 1, 2, 3], 3: [-1, 0, 0, 1, 1, 2]}[d]
    X = np.array([rng.choices(entries, k=d) for _ in range(n)])
    if len(set(map(tuple, X))) < n or not X.any(axis=1).all() or np.linalg.matrix_rank(X) < d:
        return None
    halves = np.array([rng.choices(range(-3, 4), k=n) for _ in range(40)])
    for w, y in zip(halves @ X / 2, (halves @ X @ X.T + float(penalty) * halves) / 2, strict=True):
        if w.all() and np.abs(w).max() <= 4 and np.abs(y).max() <= 12 and not (y % 1).any():
            query = rng.sample([-3, -2, -1, 2, 3, 4, 5], d)
            return {"X": X.tolist(), "y": y.astype(int).tolist(), "sigma2": penalty * tau, "tau": tau, "query": query}
    return None


def workable(given: Given, options: Options, trace: Trace) -> bool:
    """The features are correlated, but not so much that the inverse magnifies rounding."""
    A = np.array(trace["A"], dtype=float)
    is_coupled = given.d == 1 or np.triu(A, 1).any()
    is_small = det(trace["A"]) <= {1: 40, 2: 200, 3: 600}[given.d]
    return bool(
        is_coupled and is_small and np.linalg.cond(A) < 5 and all(trace["moments"]) and trace["prediction"] != 0
    )


def shrinkage(given: Given, options: Options, trace: Trace) -> Plot | None:
    if given.d > 2 or given.least_squares is None or not any(trace["w"]):
        return None
    X, y, w, ml = (np.array(values, dtype=float) for values in (given.X, given.y, trace["w"], given.least_squares))
    return fitted_lines(X[:, 0], y, w[0], ml[0]) if given.d == 1 else contours(X.T @ X, w, ml)


def fitted_lines(x: Any, y: Any, w: float, ml: float) -> Plot:
    ends = min(x.min(), 0), max(x.max(), 0)
    lines = [
        Curve([(end, slope * end) for end in ends], name, k) for k, (name, slope) in enumerate([("MAP", w), ("ML", ml)])
    ]
    alt = Message("The samples, the least-squares line, and the flatter MAP line.")
    return Plot(alt, [*lines, Points(np.column_stack([x, y]))], "x", "y", equal_scales=False)


def contours(gram: Any, w: Any, ml: Any) -> Plot:
    """The contours of the prior and of the likelihood that pass through the MAP weights, where they touch."""
    angles = np.linspace(0, 2 * np.pi, 121)
    circle = np.column_stack([np.cos(angles), np.sin(angles)])
    spreads, axes = np.linalg.eigh(gram)
    ellipse = ml + circle * np.sqrt(abs((w - ml) @ gram @ (w - ml)) / spreads.clip(1e-12 * spreads[-1])) @ axes.T
    layers: list[Curve | Points] = [
        Curve(circle * np.linalg.norm(w), Message("prior"), 1),
        Curve(ellipse, Message("likelihood")),
        Points([w], "MAP"),
        Points([ml], "ML", 1),
    ]
    return Plot(Message("A contour of the prior touches one of the likelihood at the MAP weights."), layers, "w₁", "w₂")


EXERCISE = Exercise(
    title=Message("Ridge regression as a MAP estimate"),
    given=Given,
    options=Options,
    validate=validate,
    draw=draw,
    workable=workable,
    parts=parts,
    solve=solve,
    mistakes=(INVERTED, SQUARED, NO_PRIOR, EVERY_ENTRY),
    figures={"shrinkage": shrinkage},
)
