"""Eigenvalues, and the step that records an eigenvector with all that is equally right."""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from quizgen.answers.numbers import Real, is_rational
from quizgen.answers.tables import Index
from quizgen.core.arithmetic import array, is_exact, sqrt, tidy
from quizgen.core.linalg import Array, det, identity, null_space, unit_vector, with_leading_plus
from quizgen.core.work import Work

SAME_EIGENVALUE = 1e-7
CANCELLED = 1e-6
LEAST_COSINE = 0.5
COARSEST_ROUNDING = 0.1
"""The share of its size by which a value may be off and still match, at two digits."""


def eigenvalues(matrix: Array) -> list[Real]:
    """The eigenvalues, which must be real, falling and repeated by multiplicity."""
    if len(matrix) == 2:
        half_trace = (matrix[0, 0] + matrix[1, 1]) / Fraction(2)
        half_gap = (matrix[0, 0] - matrix[1, 1]) / Fraction(2)
        root = sqrt(half_gap * half_gap + matrix[0, 1] * matrix[1, 0])
        return _uncancelled(tidy(half_trace + root), tidy(half_trace - root), det(matrix))
    if is_exact() and all(map(is_rational, matrix.flat)):
        return sorted(_exact_roots(matrix), key=float, reverse=True)
    floats = np.array(matrix, dtype=float)
    values = np.linalg.eigvalsh(floats) if np.allclose(floats, floats.T, 1e-12, 0) else np.linalg.eigvals(floats).real
    noise = 1e-12 * np.abs(floats).max()
    tiny = int((np.abs(values) < 1000 * noise).sum())
    is_plain = tiny and all(is_rational(x) and max(abs(x.numerator), x.denominator) < 10**30 for x in matrix.flat)
    if is_plain and tiny > len(null_space(matrix)):  # Too small for floats, yet not 0.
        return sorted(_exact_roots(matrix), key=float, reverse=True)
    return [_recognised(float(value), noise) for value in sorted(values, reverse=True)]


def spectrum(work: Work, name: str, matrix: Array, count: int | None = None) -> list[Real]:
    """Record and return the `count` largest eigenvalues (all by default) as the steps `name` (0,), (1,) …

    For a 2×2 matrix they come from the steps `name`_trace and `name`_det, as by hand.
    """
    values = eigenvalues(matrix)
    trace = work.step(f"{name}_trace", (), matrix.trace())
    if len(matrix) == 2:
        determinant = work.step(f"{name}_det", (), det(matrix))
        values = quadratic_roots(work, name, (), trace, determinant)
    found: list[Real] = []

    def from_the_others() -> Iterator[Real]:
        yield trace - sum(found)
        if len(matrix) == 2 and found[0] != 0:
            yield determinant / found[0]

    for k, value in enumerate(values[:count]):
        found.append(work.step(name, (k,), value, also=from_the_others if 0 < k == len(matrix) - 1 else ()))
    return found


def quadratic_roots(work: Work, name: str, index: Index, trace: Real, determinant: Real) -> list[Real]:
    """The eigenvalues of a 2×2 matrix, falling, by way of the step `name`_discriminant."""
    root = sqrt(max(work.step(f"{name}_discriminant", index, trace * trace - 4 * determinant), Fraction(0)))
    return _uncancelled((trace + root) / 2, (trace - root) / 2, determinant)


def _uncancelled(first: Real, second: Real, product: Real) -> list[Real]:
    """Two roots. A float that is tiny beside the other has lost its digits, so it is taken from their product."""
    if isinstance(second, float) and abs(second) < CANCELLED * abs(first):
        return [first, product / first]
    if isinstance(first, float) and abs(first) < CANCELLED * abs(second):
        return [product / second, second]
    return [first, second]


def rank_meant(falling: Sequence[Real], rank: int, value: Real) -> int:
    """Which eigenvalue `value` stands for: the one asked for if it may be a rounding of that, else the nearest."""
    gaps = [abs(float(true) - float(value)) for true in falling]
    return rank if gaps[rank] <= COARSEST_ROUNDING * abs(float(falling[rank])) else gaps.index(min(gaps))


def _recognised(value: float, noise: float) -> Real:
    """A float that is a simple fraction but for noise, as that fraction."""
    fraction = Fraction(value).limit_denominator(1000)
    return fraction if abs(fraction - value) <= (min(noise, 1e-9 * abs(value)) if fraction else noise) else value


def _exact_roots(matrix: Array) -> Iterator[Real]:
    """The roots of the characteristic polynomial: exact for its linear and quadratic factors."""
    import sympy

    for factor, multiplicity in sympy.Matrix(matrix.tolist()).charpoly().factor_list()[1]:
        coefficients = [tidy(c) for c in factor.monic().all_coeffs()]
        if len(coefficients) == 2:
            roots = [-coefficients[1]]
        elif len(coefficients) == 3:
            roots = eigenvalues(array([[0, -coefficients[2]], [1, -coefficients[1]]]))
        else:
            roots = [float(root.evalf(20)) for root in factor.real_roots()]
            if len(roots) < factor.degree():
                raise ValueError("an eigenvalue is not real")
        yield from roots * multiplicity


def eigenspace(matrix: Array, value: Real) -> list[Array]:
    """A basis of the eigenvectors of the eigenvalue `value`."""
    if len(matrix) > 2 and not is_rational(value):
        value = float(value)
    shifted = tidy(matrix - identity(len(matrix)) * value)
    if len(matrix) == 2 and np.abs(np.array(shifted, dtype=float)).max() > SAME_EIGENVALUE * abs(float(value)):
        a, b = max(shifted, key=lambda row: abs(float(row[0])) + abs(float(row[1])))
        return [array([b, -a])]
    return null_space(shifted, SAME_EIGENVALUE) or [array(np.linalg.svd(np.array(shifted, float))[2][-1].tolist())]


def eigenvector(
    work: Work, name: str, index: Index, matrix: Array, value: Real, *, rank: int = 0, length: Real = 1
) -> Array:
    """Record and return the eigenvector of `matrix` for `value`, of the given length, first non-zero entry positive.

    `rank` says which eigenvalue was asked for, from 0 for the largest. After a slip or a rounding in `value`, what
    any n − 1 rows of `matrix` − `value`·I give is right too.
    """
    falling = eigenvalues(matrix)
    meant = falling[rank_meant(falling, rank, value)]
    basis = eigenspace(matrix, meant)
    unit = with_leading_plus(unit_vector(basis[0]))
    columns = np.array(basis, dtype=float).T

    def solved() -> Iterator[Any]:
        rivals = [v for other in falling if other != meant for v in eigenspace(matrix, other)]
        for solution in from_rows(np.array(matrix, dtype=float), float(value)):
            # A row that is nearly 0 points anywhere, even along another eigenvector.
            own, *others = (abs(solution @ v) / np.linalg.norm(v) for v in np.array([unit, *rivals], dtype=float))
            if own > LEAST_COSINE and max(others, default=0) <= max(own, 0.99):
                yield solution * float(length)

    space = columns @ np.linalg.pinv(columns) if len(basis) > 1 else None
    return eigenvector_step(work, name, index, tidy(unit * length), solved() if value != meant else (), space)


def eigenvector_step(
    work: Work, name: str, index: Index, vector: Array, also: Iterable[Any] = (), space: Any = None
) -> Array:
    """Record and return an eigenvector found by any route. Those of `also` are right too, and all with either sign.

    For a repeated eigenvalue, `space` is the matrix that projects on the vectors that may be chosen.
    """
    first = np.array(vector, dtype=float)
    length, pending, seen = float(np.linalg.norm(first)), iter(also), [first]

    def alternatives() -> Iterator[Array]:
        for other in (np.array(other, dtype=float) for other in pending):
            other = np.where(np.abs(other) < 1e-12 * length, 0, other) * (1 if other @ first >= 0 else -1)
            if all(np.abs(other - known).max() > 1e-9 * length for known in seen):
                seen.append(other)
        yield -vector
        yield from ((other * side).astype(object) for other in seen[1:] for side in (1, -1))

    def nearest(entry: Array) -> Array:
        written = np.array(entry, dtype=float)
        inside = space @ written
        if np.linalg.norm(inside) <= 1e-9 * length:
            return vector
        inside *= length / np.linalg.norm(inside)
        return (written if np.abs(inside - written).max() <= 0.004 * length else inside).astype(object)

    return work.step(name, index, vector, also=alternatives, nearest=None if space is None else nearest)


def from_rows(matrix: Any, value: float) -> Any:
    """For each row of (`matrix` − `value`·I) v = 0, a unit vector that solves all the others. In floats."""
    eye = np.eye(len(matrix))
    return np.linalg.svd((matrix - value * eye) * (1 - eye)[:, :, None])[2][:, -1]
