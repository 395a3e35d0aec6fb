"""What the spectral embeddings share: their givens, parts and mistakes, and double centring."""

from fractions import Fraction
from typing import Any

import numpy as np

import quizgen.core as qg
from quizgen.answers.numbers import to_float

POINTS = qg.Size("points", 3, 8)
FEATURES = qg.Size("features", 1, 5)
POINT_SYMBOL = r"(\mathbf{x}_{#1})_{#2}"
WIDTH = qg.Message("The width of the Gaussian")
EIGENVALUE = qg.Number(low=0, trivial=(0,))

NOT_SCALED = qg.Mistake(
    "not-scaled", r"These are the entries of the unit eigenvector; they must be multiplied by $\sqrt{\lambda}$."
)
NO_ROOT = qg.Mistake("no-root", r"The unit eigenvector was multiplied by $\lambda$; the factor is $\sqrt{\lambda}$.")
UNSCALED = NOT_SCALED, NO_ROOT


def points(
    count: qg.Size = POINTS, features: qg.Size = FEATURES, reach: int = 10_000, symbol: str = POINT_SYMBOL, **more: Any
) -> Any:
    """The declaration of points whose coordinates are at most `reach` in size."""
    return qg.numbers("The points, one a row", count, features, low=-reach, high=reach, symbol=symbol, **more)


def are_whole(*values: Any) -> bool:
    return all(number.denominator == 1 for value in values for number in np.ravel(qg.array(value)))


def rational_or_floats(matrix: qg.Array) -> qg.Array:
    """`matrix`, in floats unless all of it is rational: sums of roots and exponentials only grow longer."""
    return matrix if all(map(qg.is_rational, matrix.flat)) else qg.each(lambda x: to_float(x) or Fraction(0), matrix)


def means_part(prompt: qg.Message, n: int, kind: qg.Number) -> qg.Part:
    return qg.Part("means", prompt, kind, "#1", (qg.Axis("#", [*qg.headings("r_{#}", n), r"\bar{r}"]),))


def entries(pattern: str, n: int, scale: qg.Real = 1) -> qg.Vector:
    """An eigenvector, whose entries are about as large as `scale`."""
    return qg.Vector(qg.headings(pattern, n), qg.Number(negligible=0.002 * float(scale)), possible=any)


def coordinates_part(n: int, axes: int, scale: qg.Real, weight: int) -> qg.Part:
    prompt = r"The coordinates $\mathbf{z}_k$ of the points on each axis (either sign is right)"
    return qg.row_part("coordinates", prompt, r"\mathbf{z}_{#}", axes, weight, entries("i=#", n, scale))


def embedding_part(n: int, scale: qg.Real, weight: int) -> qg.Part:
    prompt = r"The embedding $\mathbf{z}$ (either sign is right)"
    return qg.Part("embedding", prompt, entries("z_{#}", n, scale), r"\mathbf{z}", weight=weight)


def gaussian(exponent: qg.Real) -> qg.Real:
    """e to the power −`exponent`, or 0 where that is far too small to matter."""
    return Fraction(0) if exponent > 60 else qg.exp(-exponent)


def double_centred(work: qg.Work, matrix: qg.Array) -> tuple[qg.Array, qg.Array]:
    """J·`matrix`·J, and the steps "means": each row's mean, then the mean of those."""
    n = len(matrix)
    means = work.table("means", matrix.sum(axis=1) / Fraction(n))
    grand, direct = means.sum() / Fraction(n), matrix.sum() / Fraction(n * n)
    grand = work.step("means", n, grand, also=[direct] if abs(grand - direct) > 1e-12 * abs(direct) else [])
    centred = matrix - means[:, None] - means[None] + grand
    return qg.without_noise(centred, np.abs(qg.floats(matrix)).max()), qg.array([*means, grand])


def centred_floats(matrix: qg.Array) -> Any:
    """J·`matrix`·J, or that of each in a stack, in floats and with no steps."""
    J = np.eye(matrix.shape[-1]) - 1 / matrix.shape[-1]
    return J @ qg.floats(matrix) @ J


def scaled_by(work: qg.Work, value: qg.Real) -> qg.Real:
    """The factor √λ that turns a unit eigenvector into coordinates."""
    return Fraction(1) if work.makes(NOT_SCALED) else value if work.makes(NO_ROOT) else qg.sqrt(value)


def named_points(xy: Any, letter: str = "x") -> qg.Points:
    return qg.Points(xy, names=[qg.subscript(letter, i + 1) for i in range(len(xy))])
