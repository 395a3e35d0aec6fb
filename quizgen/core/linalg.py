"""Linear algebra on arrays of exact numbers, floats, or both."""

from fractions import Fraction
from typing import Any, TypeAlias

import numpy as np

from quizgen.answers.numbers import Real, to_float
from quizgen.core.arithmetic import array, each, sign, sqrt, tidy
from quizgen.core.rationals import ratio, ratios, scaled

Array: TypeAlias = Any
"""A numpy array of dtype object, so that `@`, `.T` and `sum` stay exact."""


def identity(size: int) -> Array:
    return array(np.eye(size, dtype=int))


def zeros(*shape: int) -> Array:
    return np.full(shape, Fraction(0), dtype=object)


def floats(values: Any) -> Any:
    """A numpy array of floats, for drawing and plotting."""
    listed = np.asarray(values)
    return np.array(_float_each(listed) if listed.dtype == object else listed, dtype=float)


_float_each = np.frompyfunc(lambda value: np.nan if value is None else to_float(value), 1, 1)


def without_noise(values: Any, scale: float) -> Any:
    """A number or an array, with 0 for each float that is only the noise of numbers of size `scale`."""
    return each(lambda x: Fraction(0) if isinstance(x, float) and abs(x) < 1e-13 * scale else x, values)


def dot(left: Array, right: Array) -> Any:
    """`left @ right`, but several times as quick where both hold only fractions."""
    if (a := scaled(left)) and (b := scaled(right)):
        return ratios(a[0] @ b[0], a[1] * b[1])
    return left @ right


def mean(points: Array) -> Array:
    if whole := scaled(points):
        return ratios(whole[0].sum(axis=0), whole[1] * len(points))
    return points.sum(axis=0) / Fraction(len(points))


def scatter(points: Array, centre: Array) -> Array:
    """Σ (x − centre)(x − centre)ᵀ over the rows x of `points`."""
    offsets = points - centre
    return dot(offsets.T, offsets)


def augmented(points: Array) -> Array:
    """`points` with a last column of ones."""
    return array([[*point, ratio(1, 1)] for point in points])


def norm(vector: Array) -> Real:
    return sqrt(dot(vector, vector))


def unit_vector(vector: Array) -> Array:
    return tidy(vector / norm(vector))


def with_leading_plus(vector: Array) -> Array:
    """`vector` or its negative, whichever has a positive first non-zero entry."""
    sizes = list(map(to_float, vector))
    largest = max(map(abs, sizes))
    return vector * next((sign(size) for size in sizes if abs(size) > 1e-9 * largest), 1)


def echelon(matrix: Array, noise: float = 1e-11) -> tuple[Array, list[int], Real]:
    """The reduced row echelon form, its pivot columns, and the signed product of the pivots.

    An inexact entry below `noise` times the largest counts as 0.
    """
    start = array(matrix)
    floor = noise * max((abs(float(entry)) for entry in start.flat), default=0)
    rows = start.tolist()
    pivots: list[int] = []
    product: Real = Fraction(1)
    for column in range(start.shape[1]):
        top = len(pivots)
        live = [i for i in range(top, len(rows)) if _is_nonzero(rows[i][column], floor)]
        if not live:
            continue
        best = max(live, key=lambda i: abs(float(rows[i][column])))
        rows[top], rows[best] = rows[best], rows[top]
        pivot = rows[top][column]
        product = product * pivot if best == top else -product * pivot
        rows[top] = [tidy(entry / pivot) for entry in rows[top]]
        for i, row in enumerate(rows):
            if i != top and row[column] != 0:
                rows[i] = [_less_multiple(a, b, row[column]) for a, b in zip(row, rows[top], strict=True)]
        pivots.append(column)
    return np.array(rows, dtype=object).reshape(start.shape), pivots, tidy(product)


def _less_multiple(a: Real, b: Real, factor: Real) -> Real:
    """a − b · `factor`. Most of the b are 0."""
    return a if type(a) is type(b) is type(factor) is Fraction and not b else tidy(a - b * factor)


def _is_nonzero(value: Real, floor: float) -> bool:
    return bool(value != 0) if isinstance(value, Fraction) else abs(float(value)) > floor


def rank(matrix: Array) -> int:
    return len(echelon(matrix)[1])


def det(matrix: Array) -> Real:
    if len(matrix) == 2:
        return tidy(matrix[0, 0] * matrix[1, 1] - matrix[0, 1] * matrix[1, 0])
    _, pivots, product = echelon(matrix)
    return product if len(pivots) == len(matrix) else Fraction(0)


def inverse(matrix: Array) -> Array:
    """Raises `ZeroDivisionError` if `matrix` is singular."""
    size = len(matrix)
    if size == 2:
        (a, b), (c, d) = matrix
        return tidy(array([[d, -b], [-c, a]]) * (Fraction(1) / det(matrix)))
    rows, pivots, _ = echelon(np.hstack([matrix, identity(size)]))
    if pivots[:size] != list(range(size)):
        raise ZeroDivisionError
    return rows[:, size:]


def null_space(matrix: Array, noise: float = 1e-11) -> list[Array]:
    rows, pivots, _ = echelon(matrix, noise)
    basis = []
    for free in (column for column in range(rows.shape[1]) if column not in pivots):
        vector = zeros(rows.shape[1])
        vector[free], vector[pivots] = Fraction(1), -rows[: len(pivots), free]
        basis.append(vector)
    return basis


def is_symmetric(matrix: Array) -> bool:
    return bool((matrix == matrix.T).all())


def is_positive_definite(matrix: Array) -> bool:
    return is_symmetric(matrix) and all(det(matrix[:k, :k]) > 0 for k in range(1, len(matrix) + 1))


def is_positive_semidefinite(matrix: Array) -> bool:
    """For a symmetric matrix, by elimination: each pivot is positive, or it and its whole row are 0."""
    while len(matrix):
        pivot, row, rest = matrix[0, 0], matrix[0, 1:], matrix[1:, 1:]
        if pivot < 0 or (pivot == 0 and row.any()):
            return False
        matrix = rest - np.outer(row, row) / pivot if pivot else rest
    return True


def are_distinct(rows: Any) -> bool:
    return len(set(map(tuple, rows))) == len(rows)


def squared_distances(points: Array, others: Array = None) -> Array:
    """A row for each of `points`, and a column for each of `others`, or of `points` again."""
    others, scale = points if others is None else others, 0
    if (a := scaled(points)) and (b := scaled(others)):
        points, others, scale = a[0] * b[1], b[0] * a[1], a[1] * b[1]
    differences = points[:, None] - others
    squares = (differences * differences).sum(axis=2)
    return ratios(squares, scale * scale) if scale else squares
