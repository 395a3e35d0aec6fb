"""Eigenvalues, and the step that records an eigenvector with all that is equally right."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

import numpy as np

from quizgen.answers.numbers import Real, is_rational
from quizgen.answers.tables import Index
from quizgen.core.arithmetic import array, is_exact, sqrt, tidy
from quizgen.core.linalg import Array, det, identity, null_space, unit_vector, with_leading_plus
from quizgen.core.work import Work

SAME_EIGENVALUE = 1e-7
LEAST_COSINE = 0.5


def eigenvalues(matrix: Array) -> list[Real]:
    """The eigenvalues, which must be real, falling and repeated by multiplicity."""
    if len(matrix) == 2:
        half_trace = (matrix[0, 0] + matrix[1, 1]) / Fraction(2)
        half_gap = (matrix[0, 0] - matrix[1, 1]) / Fraction(2)
        root = sqrt(half_gap * half_gap + matrix[0, 1] * matrix[1, 0])
        return [tidy(half_trace + root), tidy(half_trace - root)]
    if is_exact() and all(map(is_rational, matrix.flat)):
        return sorted(_exact_roots(matrix), key=float, reverse=True)
    floats = np.array(matrix, dtype=float)
    values = np.linalg.eigvalsh(floats) if np.allclose(floats, floats.T, 1e-12, 0) else np.linalg.eigvals(floats).real
    noise = 1e-12 * np.abs(floats).max()
    return [_recognised(float(value), noise) for value in sorted(values, reverse=True)]


def spectrum(work: Work, name: str, matrix: Array, count: int | None = None) -> list[Real]:
    """Record and return the `count` largest eigenvalues (all by default) as the steps `name` (0,), (1,) …

    For a 2×2 matrix they come from the steps `name`_trace and `name`_det, as by hand.
    """
    values = eigenvalues(matrix)
    trace = work.step(f"{name}_trace", (), matrix.trace())
    if len(matrix) == 2:
        determinant = work.step(f"{name}_det", (), det(matrix))
        root = sqrt(max(work.step(f"{name}_discriminant", (), trace * trace - 4 * determinant), Fraction(0)))
        values = [(trace + root) / 2, (trace - root) / 2]
    found: list[Real] = []

    def from_the_others() -> Iterator[Real]:
        yield trace - sum(found)
        if len(matrix) == 2 and found[0] != 0:
            yield determinant / found[0]

    for k, value in enumerate(values[:count]):
        found.append(work.step(name, (k,), value, also=from_the_others if 0 < k == len(matrix) - 1 else ()))
    return found


def _recognised(value: float, noise: float) -> Real:
    """A float that is a simple fraction but for noise, as that fraction."""
    fraction = Fraction(value).limit_denominator(1000)
    return fraction if abs(fraction - value) <= noise else value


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
            roots = [float(sympy.re(root)) for root in factor.nroots(n=20, maxsteps=500)]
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
    work: Work, name: str, index: Index, matrix: Array, value: Real, *, length: Real = 1, across: Sequence[Array] = ()
) -> Array:
    """Record and return the eigenvector of `matrix` for `value`, of the given length, first non-zero entry positive.

    Equally right are its negative, any vector of a repeated eigenvalue's space that is perpendicular to those in
    `across`, and (after a slip in `value`) what any n − 1 rows of `matrix` − `value`·I give.
    """
    nearest = min(eigenvalues(matrix), key=lambda true: abs(float(true) - float(value)))
    basis = eigenspace(matrix, nearest)
    if len(basis) > 1 and across:
        columns = array(basis).T
        overlap = np.array(array(list(across)) @ columns, dtype=float)
        inside = [v for v, row in zip(across, overlap, strict=True) if np.abs(row).max() > 0.02 * np.abs(v).max()]
        basis = [columns @ weights for weights in null_space(array(inside) @ columns)] if inside else basis
    vector = tidy(with_leading_plus(unit_vector(basis[0])) * length)

    def alternatives() -> Iterator[Array]:
        yield -vector
        if value != nearest:
            for other in _from_rows(matrix - identity(len(matrix)) * value):
                # A row that is nearly 0 points anywhere, even along another eigenvector.
                if abs(float(unit_vector(other) @ unit_vector(basis[0]))) > LEAST_COSINE:
                    yield from (unit_vector(other) * length * side for side in (1, -1))

    def nearest_in_space(entry: Array) -> Array:
        columns = np.array(basis, dtype=float).T
        inside = columns @ np.linalg.lstsq(columns, np.array(entry, dtype=float), rcond=None)[0]
        size = np.linalg.norm(inside)
        return array((np.round(inside / size, 12) * float(length)).tolist()) if size > 1e-9 else vector

    return work.step(name, index, vector, also=alternatives, nearest=nearest_in_space if len(basis) > 1 else None)


def _from_rows(shifted: Array) -> Iterator[Array]:
    """The solution of each choice of n − 1 rows, by cofactors."""
    size = len(shifted)
    for dropped in range(size if 1 < size <= 4 else 0):
        rest = np.delete(shifted, dropped, axis=0)
        solution = array([(-1) ** j * det(np.delete(rest, j, axis=1)) for j in range(size)])
        if np.abs(np.array(solution, dtype=float)).max() > 1e-9:
            yield with_leading_plus(solution)
