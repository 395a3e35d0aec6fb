"""Feature embedding: the eigenpairs of XXᵀ, found from those of XᵀX."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from itertools import product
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
    Size,
    Trace,
    Vector,
    Work,
    Written,
    array,
    convention,
    drawn,
    headings,
    numbers,
    sqrt,
    symmetric_part,
)
from quizgen.core.arithmetic import tidy
from quizgen.core.eigen import spectrum
from quizgen.exercises.reduction._eigenproblem import Eigenproblem
from quizgen.exercises.reduction._embedding import (
    NO_ROOT,
    NOT_SCALED,
    POINTS,
    THE_POINTS,
    VANISHING,
    entries,
    floats,
    rational_or_floats,
    scaled_by,
    without_noise,
)

FEATURES = Size(Message("features"), 2, 5)
SLOPES = [(1, 1), (2, 1), (1, 2), (3, 1), (1, 3), (3, 2), (2, 3), (4, 3), (3, 4)]
REACH = 5


@dataclass(frozen=True)
class Options:
    dimensions: int = convention(1, 2)
    points: int = drawn(4, 3, 5)


@dataclass(frozen=True)
class Given:
    X: Array = numbers(THE_POINTS, POINTS, FEATURES, low=-10_000, high=10_000, symbol="X_{#1#2}")


DIVIDED = Mistake(
    "divided-by-n", Message(r"The sums were divided by $N$, as for a covariance; $X^\mathsf{T}X$ has no divisor.")
)
SMALLEST = Mistake(
    "smallest-first", Message("The eigenvectors were taken from the smallest eigenvalue up; the largest comes first.")
)
NOT_UNIT = Mistake(
    "not-unit",
    Message(r"$X\mathbf{w}$ is an eigenvector, but its length is $\sqrt{\lambda}$; it must be divided by that."),
)


def parts(given: Given, options: Options) -> list[Part]:
    (n, d), m = given.X.shape, options.dimensions
    is_whole = all(x.denominator == 1 for x in given.X.flat)
    return [
        symmetric_part("S", Message(r"The matrix $S = X^\mathsf{T}X$"), "S", d, 2, Number(exact=is_whole)),
        Part(
            "eigenvalues",
            Message("The eigenvalues of $S$, largest first"),
            Number(low=0),
            r"\lambda_{#1}",
            (Axis(r"\lambda_{#}", d),),
            2,
        ),
        Part(
            "w",
            Message(r"The unit eigenvector $\mathbf{w}_k$ of $S$ for $\lambda_k$ (either sign is right)"),
            entries("j=#", d),
            r"\mathbf{w}_{#1}",
            (Axis(r"\mathbf{w}_{#}", m),),
        ),
        Part(
            "dual_eigenvalues",
            Message(r"All the eigenvalues of $XX^\mathsf{T}$, largest first"),
            Vector(headings(r"\mu_{#}", n), Number(low=0), possible=any),
            r"\mu",
        ),
        Part(
            "v",
            Message(r"The unit eigenvector $\mathbf{v}_k$ of $XX^\mathsf{T}$ for $\mu_k$ (either sign is right)"),
            entries("i=#", n),
            r"\mathbf{v}_{#1}",
            (Axis(r"\mathbf{v}_{#}", m),),
            2,
        ),
        Part(
            "coordinates",
            Message(r"The coordinates $\mathbf{z}_k$ of the points on each axis (either sign is right)"),
            entries("i=#", n, np.abs(given.X).max()),
            r"\mathbf{z}_{#1}",
            (Axis(r"\mathbf{z}_{#}", m),),
            2,
        ),
    ]


def solve(given: Given, options: Options, work: Work) -> None:
    X, (n, d), axes = given.X, given.X.shape, range(options.dimensions)
    divisor = n if work.makes(DIVIDED) else 1
    S = work.table("S", X.T @ X / divisor)
    values = spectrum(work, "eigenvalues", S)
    ranks = [d - 1 - k if work.makes(SMALLEST) else k for k in axes]
    small = Eigenproblem(work, S)
    w = [small.vector("w", (k,), ranks[k], values[ranks[k]]) for k in axes]
    work.step("dual_eigenvalues", (), array([*values, *[Fraction(0)] * n][:n]))

    gram = X @ X.T
    units, scaled = Eigenproblem(work, gram), Eigenproblem(work, gram)
    for k in axes:
        value = values[ranks[k]]
        image = work.step("images", (k,), without_noise(tidy(X @ w[k]), float(np.abs(X).max())))
        by_norm = floats(image) / (np.linalg.norm(floats(image)) or 1)
        if work.makes(NOT_UNIT):
            v = units.equivalent("v", (k,), k, image)
        else:
            v = units.equivalent("v", (k,), k, image / sqrt(value), [by_norm])
        is_mistaken = work.makes(NOT_SCALED) or work.makes(NO_ROOT)
        z = scaled.equivalent("coordinates", (k,), k, v * scaled_by(work, value), [] if is_mistaken else [image])
        if work.exact:
            work.note("applied", (k,), without_noise(gram @ rational_or_floats(z), units.scale**1.5))
    work.note("gram", (), gram)


def validate(given: Given, options: Options) -> None:
    if not given.X.any():
        raise InputError(Message("every entry is 0, so there is nothing to place"), "X")
    values = np.linalg.svd(floats(given.X), compute_uv=False) ** 2
    if values[options.dimensions - 1] <= VANISHING * values[0]:
        raise InputError(Message("these points give no second axis; set the option dimensions to 1"), "X")


@cache
def centred_columns(n: int) -> Any:
    columns = np.array([(*head, -sum(head)) for head in product(range(-REACH, REACH + 1), repeat=n - 1)])
    return columns[np.abs(columns[:, -1]) <= REACH]


def draw(rng: Random, options: Options) -> Written | None:
    """Choose an axis (p, q) and the first feature, then a second that makes the axis an eigenvector of XᵀX."""
    columns, (p, q) = centred_columns(options.points), rng.choice(SLOPES)
    first = columns[rng.randrange(len(columns))]
    along, across = p * first + q * columns, p * columns - q * first
    fitting = columns[((along * across).sum(axis=1) == 0) & (columns @ first != 0)]
    if not len(fitting):
        return None
    return {"X": np.column_stack([first, fitting[rng.randrange(len(fitting))] * rng.choice([1, -1])]).tolist()}


def workable(given: Given, options: Options, trace: Trace) -> bool:
    large, small = trace["eigenvalues"]
    points = set(map(tuple, given.X))
    return bool(large / 20 < small < large * 0.7) and len(points - {(0, 0)}) == len(given.X)


EXERCISE = Exercise(
    title=Message("Feature embedding"),
    given=Given,
    options=Options,
    validate=validate,
    draw=draw,
    workable=workable,
    parts=parts,
    solve=solve,
    mistakes=(DIVIDED, SMALLEST, NOT_UNIT, NOT_SCALED, NO_ROOT),
)
