"""Feature embedding: the eigenpairs of XXᵀ, found from those of XᵀX."""

from dataclasses import dataclass
from functools import cache
from itertools import product
from random import Random
from typing import Any

import numpy as np

import quizgen.core as qg
from quizgen.exercises.reduction import _embedding

FEATURES = qg.Size("features", 2, 5)
SLOPES = [(1, 1), (2, 1), (1, 2), (3, 1), (1, 3), (3, 2), (2, 3), (4, 3), (3, 4)]
REACH = 5


@dataclass(frozen=True)
class Options:
    dimensions: int = qg.convention(1, 2)
    points: int = qg.drawn(4, 3, 5)


@dataclass(frozen=True)
class Given:
    X: qg.Array = _embedding.points(features=FEATURES, symbol="X_{#1#2}")


DIVIDED = qg.Mistake(
    "divided-by-n", r"The sums were divided by $N$, as for a covariance; $X^\mathsf{T}X$ has no divisor."
)
SMALLEST = qg.Mistake(
    "smallest-first", "The eigenvectors were taken from the smallest eigenvalue up; the largest comes first."
)
NOT_UNIT = qg.Mistake(
    "not-unit", r"$X\mathbf{w}$ is an eigenvector, but its length is $\sqrt{\lambda}$; it must be divided by that."
)


def parts(given: Given, options: Options) -> list[qg.Part]:
    (n, d), m, size = given.X.shape, options.dimensions, qg.Number(low=0)
    entry, mu = (
        qg.Number(exact=_embedding.are_whole(given.X)),
        qg.Vector(qg.headings(r"\mu_{#}", n), size, possible=any),
    )
    w = r"The unit eigenvector $\mathbf{w}_k$ of $S$ for $\lambda_k$ (either sign is right)"
    v = r"The unit eigenvector $\mathbf{v}_k$ of $XX^\mathsf{T}$ for $\mu_k$ (either sign is right)"
    return [
        qg.symmetric_part("S", r"The matrix $S = X^\mathsf{T}X$", "S", d, 2, entry),
        qg.row_part("eigenvalues", "The eigenvalues of $S$, largest first", r"\lambda_{#}", d, 2, size),
        qg.row_part("w", w, r"\mathbf{w}_{#}", m, 1, _embedding.entries("j=#", d)),
        qg.Part("dual_eigenvalues", r"All the eigenvalues of $XX^\mathsf{T}$, largest first", mu, r"\mu"),
        qg.row_part("v", v, r"\mathbf{v}_{#}", m, 2, _embedding.entries("i=#", n)),
        _embedding.coordinates_part(n, m, np.abs(given.X).max(), 2),
    ]


def solve(given: Given, options: Options, work: qg.Work) -> None:
    X, (n, d), axes = given.X, given.X.shape, range(options.dimensions)
    S = work.table("S", qg.dot(X.T, X) / (n if work.makes(DIVIDED) else 1))
    values = qg.spectrum(work, "eigenvalues", S)
    if work.exact:
        qg.eigen.note_working(work, S, values[0])
    ranks = [d - 1 - k if work.makes(SMALLEST) else k for k in axes]
    small = qg.eigen.Eigenproblem(work, S)
    w = [small.vector("w", rank, values[rank], at=k) for k, rank in enumerate(ranks)]
    work.step("dual_eigenvalues", qg.array([*values, *[0] * n][:n]))

    gram = work.note("gram", qg.dot(X, X.T))
    units, scaled = qg.eigen.Eigenproblem(work, gram), qg.eigen.Eigenproblem(work, gram)
    for k, value in enumerate(values[rank] for rank in ranks):
        image = work.step("images", k, qg.without_noise(qg.tidy(X @ w[k]), float(np.abs(X).max())))
        by_norm = qg.floats(image) / (np.linalg.norm(qg.floats(image)) or 1)
        v = image if work.makes(NOT_UNIT) else image / qg.sqrt(value)
        v = units.equivalent("v", k, v, [by_norm], at=k, unless=[NOT_UNIT])
        z = v * _embedding.scaled_by(work, value)
        z = scaled.equivalent("coordinates", k, z, [image], at=k, unless=_embedding.UNSCALED)
        if work.exact:
            work.note("applied", k, qg.without_noise(gram @ _embedding.rational_or_floats(z), units.scale**1.5))


def validate(given: Given, options: Options) -> None:
    qg.require(given.X.any(), "every entry is 0, so there is nothing to place", "X")
    values = np.linalg.svd(qg.floats(given.X), compute_uv=False) ** 2
    cause = "these points give no second axis; set the option dimensions to 1"
    qg.require(values[options.dimensions - 1] > qg.eigen.VANISHING * values[0], cause, "X")


@cache
def centred_columns(n: int) -> Any:
    columns = np.array([(*head, -sum(head)) for head in product(range(-REACH, REACH + 1), repeat=n - 1)])
    return columns[np.abs(columns[:, -1]) <= REACH]


def draw(rng: Random, options: Options) -> qg.Written | None:
    """Choose an axis (p, q) and the first feature, then a second that makes the axis an eigenvector of XᵀX."""
    columns, (p, q) = centred_columns(options.points), rng.choice(SLOPES)
    first = columns[rng.randrange(len(columns))]
    along, across = p * first + q * columns, p * columns - q * first
    fitting = columns[((along * across).sum(axis=1) == 0) & (columns @ first != 0)]
    if not len(fitting):
        return None
    return {"X": np.column_stack([first, fitting[rng.randrange(len(fitting))] * rng.choice([1, -1])]).tolist()}


def workable(given: Given, options: Options, trace: qg.Trace) -> bool:
    large, small = trace["eigenvalues"]
    return bool(large / 20 < small < large * 0.7) and qg.are_distinct([*given.X, (0, 0)])


MISTAKES = DIVIDED, SMALLEST, NOT_UNIT, *_embedding.UNSCALED
EXERCISE = qg.Exercise("Feature embedding", Given, parts, solve, Options, draw, validate, workable, MISTAKES)
