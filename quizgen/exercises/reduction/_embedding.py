"""What the spectral embeddings share: their givens, parts and mistakes, and double centring."""

from fractions import Fraction
from typing import Any

import numpy as np

from quizgen.answers.numbers import is_rational
from quizgen.core import (
    Array,
    Axis,
    Message,
    Mistake,
    Number,
    Part,
    Real,
    Size,
    Vector,
    Work,
    array,
    each,
    exp,
    headings,
    sqrt,
)
from quizgen.core.figures import Points, subscript

POINTS = Size(Message("points"), 3, 8)
FEATURES = Size(Message("features"), 1, 5)
THE_POINTS = Message("The points, one a row")
POINT_SYMBOL = r"(\mathbf{x}_{#1})_{#2}"
WIDTH = Message("The width of the Gaussian")
EIGENVALUE = Number(low=0, trivial=(0,))
VANISHING = 1e-6
"""An eigenvalue below this share of the largest has no eigenvector that can be trusted."""

NOT_SCALED = Mistake(
    "not-scaled",
    Message(r"These are the entries of the unit eigenvector; they must be multiplied by $\sqrt{\lambda}$."),
)
NO_ROOT = Mistake(
    "no-root", Message(r"The unit eigenvector was multiplied by $\lambda$; the factor is $\sqrt{\lambda}$.")
)


def floats(values: Any) -> Any:
    return np.array(values, dtype=float)


def rational_or_floats(matrix: Array) -> Array:
    """`matrix`, in floats unless all of it is rational: sums of roots and exponentials only grow longer."""
    return matrix if all(map(is_rational, matrix.flat)) else each(lambda x: float(x) or Fraction(0), matrix)


def without_noise(values: Array, scale: float) -> Array:
    """`values` with 0 for each float that is only the noise of numbers of size `scale`."""
    cleaned = [Fraction(0) if isinstance(x, float) and abs(x) < 1e-13 * scale else x for x in values.flat]
    return np.array(cleaned, dtype=object).reshape(values.shape)


def means_part(prompt: Message, n: int, kind: Number) -> Part:
    return Part("means", prompt, kind, "#1", (Axis("#", [*headings("r_{#}", n), r"\bar{r}"]),))


def entries(pattern: str, n: int, scale: Real = 1) -> Vector:
    """An eigenvector, whose entries are about as large as `scale`."""
    return Vector(headings(pattern, n), Number(negligible=0.002 * float(scale)), possible=any)


def gaussian(exponent: Real) -> Real:
    """e to the power −`exponent`, or 0 where that is far too small to matter."""
    return Fraction(0) if exponent > 60 else exp(-exponent)


def double_centred(work: Work, matrix: Array) -> tuple[Array, Array]:
    """J·`matrix`·J, and the steps "means": each row's mean, then the mean of those."""
    n = len(matrix)
    means = work.table("means", matrix.sum(axis=1) / Fraction(n))
    grand, direct = means.sum() / Fraction(n), matrix.sum() / Fraction(n * n)
    grand = work.step("means", (n,), grand, also=[direct] if abs(grand - direct) > 1e-12 * abs(direct) else [])
    centred = matrix - means[:, None] - means[None] + grand
    return without_noise(centred, np.abs(floats(matrix)).max()), array([*means, grand])


def scaled_by(work: Work, value: Real) -> Real:
    """The factor √λ that turns a unit eigenvector into coordinates."""
    return Fraction(1) if work.makes(NOT_SCALED) else value if work.makes(NO_ROOT) else sqrt(value)


def named_points(xy: Any, letter: str = "x") -> Points:
    return Points(xy, names=[subscript(letter, i + 1) for i in range(len(xy))])
