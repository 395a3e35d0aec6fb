"""Arithmetic on numbers, vectors and matrices. Shapes that do not fit are refused, never stretched to fit."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from quizgen.core import linalg
from quizgen.core.linalg import Array
from quizgen.papers.recipes import scalars
from quizgen.papers.recipes.faults import FormulaError, UndefinedError
from quizgen.papers.recipes.terms import Term

LONGEST_VECTOR = 30
LARGEST_MATRIX = 10
HIGHEST_MATRIX_POWER = 100
NO_VECTOR = "; under [given], [1, 2, 3] means one of these, and { vector = [1, 2, 3] } is a vector"


def shape(value: Any) -> tuple[int, ...]:
    return value.shape if isinstance(value, np.ndarray) else ()


def described(value: Any) -> str:
    match shape(value):
        case (length,):
            return f"a vector of {length}"
        case (rows, columns):
            return f"a {rows}×{columns} matrix"
    return "true or false" if isinstance(value, bool) else "an expression" if isinstance(value, Term) else "a number"


def require_size(sizes: Sequence[int]) -> None:
    if len(sizes) > 2 or not all(1 <= n <= (LONGEST_VECTOR if len(sizes) == 1 else LARGEST_MATRIX) for n in sizes):
        raise FormulaError(
            f"a vector may have 1 to {LONGEST_VECTOR} entries, and a matrix 1 to {LARGEST_MATRIX} rows and columns"
        )


def gathered(items: Sequence[Any]) -> Array:
    """A vector of numbers, or a matrix of rows."""
    if len(set(map(shape, items))) > 1:
        raise FormulaError("the rows of a matrix must be equally long, and a vector holds only numbers")
    require_size((len(items), *(shape(items[0]) if len(items) else ())))
    return np.array(items, dtype=object)


def each(function: Callable[..., Any], *values: Any) -> Any:
    """`function`, entry by entry. A number goes with every entry, and a vector with every row of a matrix."""
    shapes = sorted(set(map(shape, values)) - {()}, key=len)
    if not shapes:
        return function(*values)
    if len(shapes) > 1 and shapes != [shapes[-1][1:], shapes[-1]]:
        raise FormulaError(f"the shapes do not fit: {' and '.join(map(described, values))}")
    return np.frompyfunc(function, len(values), 1)(*(np.array(value, dtype=object) for value in values))


def termwise(function: Callable[[Any, Any], Any], a: Any, b: Any) -> Any:
    """A sum or a difference."""
    if sorted([len(shape(a)), len(shape(b))]) == [0, 2]:
        raise FormulaError("a number cannot be added to a matrix; for A - cI write A - c*identity(n)")
    if sorted([len(shape(a)), len(shape(b))]) == [1, 2] and 1 in max(shape(a), shape(b), key=len):
        raise FormulaError(f"the shapes do not fit: {described(a)} and {described(b)}; transpose one of them")
    return each(function, a, b)


def multiply(a: Any, b: Any) -> Any:
    """`*`: the matrix product if there is a matrix, else entry by entry."""
    is_product = shape(a) and shape(b) and 2 in (a.ndim, b.ndim)
    return dot(a, b) if is_product else each(scalars.multiply, a, b)


def dot(a: Any, b: Any) -> Any:
    """The matrix product. A vector is a column, except to the left of a vector or of a matrix with several rows."""
    if not shape(a) or not shape(b):
        return each(scalars.multiply, a, b)
    is_outer = a.ndim == 1 and b.ndim == 2 and len(b) == 1
    left = a[:, None] if is_outer else np.atleast_2d(a)
    right = b[:, None] if b.ndim == 1 else b
    if left.shape[1] != len(right):
        raise FormulaError(f"the shapes do not fit: {described(a)} cannot multiply {described(b)}")
    rows = [[scalars.total(map(scalars.multiply, row, column)) for column in right.T] for row in left]
    if len(rows) == len(rows[0]) == 1:
        return rows[0][0]
    if b.ndim == 1 or (a.ndim == 1 and not is_outer):
        return gathered([entry for row in rows for entry in row])
    require_size((len(rows), len(rows[0])))
    return np.array(rows, dtype=object)


def divide(a: Any, b: Any) -> Any:
    if len(shape(b)) == 2 or (len(shape(a)) == 2 and shape(b)):
        raise FormulaError("a matrix can be divided only by a number, and nothing by a matrix; use inverse(A)")
    return each(scalars.divide, a, b)


def power(base: Any, exponent: Any) -> Any:
    if len(shape(base)) < 2 and len(shape(exponent)) < 2:
        return each(scalars.power, base, exponent)
    if shape(exponent):
        raise FormulaError("a matrix's exponent must be a number, and a matrix is no exponent")
    count = scalars.whole(exponent, "a matrix's exponent")
    if abs(count) > HIGHEST_MATRIX_POWER:
        raise FormulaError(f"a matrix's exponent may be {HIGHEST_MATRIX_POWER} at most")
    result = linalg.identity(len(square(base, "a power")))
    base = inverse(base) if count < 0 else base
    for bit in f"{abs(count):b}":
        result = dot(dot(result, result), base) if bit == "1" else dot(result, result)
    return result


def transpose(value: Any) -> Any:
    """A vector becomes a matrix of one row, and such a matrix a vector."""
    if not shape(value):
        raise FormulaError(f"only a vector or a matrix can be transposed, and this is {described(value)}{NO_VECTOR}")
    return value[None, :] if value.ndim == 1 else value[0] if len(value) == 1 else value.T


def indexed(value: Any, places: Sequence[Any]) -> Any:
    """An entry, a row or a column, counted from 1. A place that is `None` stands for all."""
    if len(places) > len(shape(value)):
        advice = "" if shape(value) else NO_VECTOR
        raise FormulaError(
            f"{described(value)} does not take {'an index' if len(places) == 1 else 'so many indices'}{advice}"
        )
    index: list[Any] = []
    for place, size in zip(places, value.shape, strict=False):
        if shape(place):
            raise FormulaError("an index must be a single number")
        position = None if place is None else scalars.whole(place, "an index")
        if position is not None and not 1 <= position <= size:
            raise UndefinedError(f"the index {position:g} is not from 1 to {size}")
        index.append(slice(None) if position is None else position - 1)
    return value[tuple(index)]


def square(value: Any, what: str) -> Array:
    if len(shape(value)) != 2 or len(value) != value.shape[1]:
        raise FormulaError(f"{what} needs a square matrix, and this is {described(value)}")
    return value


def det(value: Any) -> Any:
    matrix = square(value, "det")
    if len(matrix) > 3:
        return scalars.bounded(linalg.det(each(scalars.constant, matrix)))
    if len(matrix) == 1:
        return matrix[0, 0]
    minors = (det(np.delete(matrix[1:], j, axis=1)) for j in range(len(matrix)))
    signed = (scalars.negate(minor) if j % 2 else minor for j, minor in enumerate(minors))
    return scalars.total(map(scalars.multiply, matrix[0], signed))


def inverse(value: Any) -> Array:
    matrix = each(scalars.constant, square(value, "inverse"))
    if det(matrix) == 0:
        raise UndefinedError("the matrix is singular, so it has no inverse")
    result = each(scalars.bounded, linalg.inverse(matrix))
    dust = scalars.DUST * max(abs(float(entry)) for entry in result.flat)
    return each(lambda x: Fraction(0) if isinstance(x, float) and abs(x) < dust else x, result)
