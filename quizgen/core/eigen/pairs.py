"""Eigenvalues and eigenvectors: exact for the key, and in floats otherwise."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from quizgen.answers.numbers import Real, is_rational, to_float
from quizgen.core.arithmetic import array, is_exact, sqrt, tidy
from quizgen.core.linalg import Array, det, dot, floats, identity, null_space
from quizgen.core.rationals import numerators

SAME_EIGENVALUE = 1e-7
CANCELLED = 1e-6
VANISHING = 1e-6
"""An eigenvalue below this share of the largest has no eigenvector that can be trusted."""
COARSEST_ROUNDING = 0.1
"""The share of its size by which a value may be off and still match, at two digits."""


def eigenvalues(matrix: Array) -> list[Real]:
    """The eigenvalues, which must be real, falling and repeated by multiplicity."""
    if len(matrix) == 2:
        half_trace = (matrix[0, 0] + matrix[1, 1]) / Fraction(2)
        half_gap = (matrix[0, 0] - matrix[1, 1]) / Fraction(2)
        root = sqrt(half_gap * half_gap + matrix[0, 1] * matrix[1, 0])
        return uncancelled(tidy(half_trace + root), tidy(half_trace - root), det(matrix))
    if is_exact() and all(map(is_rational, matrix.flat)):
        return sorted(_exact_roots(matrix), key=float, reverse=True)
    M = floats(matrix)
    values = np.linalg.eigvalsh(M) if np.allclose(M, M.T, 1e-12, 0) else np.linalg.eigvals(M).real
    noise = 1e-12 * np.abs(M).max()
    tiny = int((np.abs(values) < 1000 * noise).sum())
    is_plain = tiny and all(is_rational(x) and max(abs(x.numerator), x.denominator) < 10**30 for x in matrix.flat)
    if is_plain and tiny > len(null_space(matrix)):  # Too small for floats, yet not 0.
        return sorted(_exact_roots(matrix), key=float, reverse=True)
    return [_recognised(float(value), noise) for value in sorted(values, reverse=True)]


def characteristic(matrix: Array) -> list[Real]:
    """The coefficients of det(λI − `matrix`), highest power first, by the Faddeev-LeVerrier recurrence."""
    coefficients, power = [Fraction(1)], matrix
    for k in range(1, len(matrix) + 1):
        coefficients.append(-power.trace() / Fraction(k))
        if k < len(matrix):
            power = dot(matrix, power + identity(len(matrix)) * coefficients[-1])
    return coefficients


def uncancelled(first: Real, second: Real, product: Real) -> list[Real]:
    """Two roots. A float that is tiny beside the other has lost its digits, so it is taken from their product."""
    if isinstance(second, float) and abs(second) < CANCELLED * abs(first):
        return [first, product / first]
    if isinstance(first, float) and abs(first) < CANCELLED * abs(second):
        return [product / second, second]
    return [first, second]


def rank_meant(falling: Sequence[Real], rank: int, value: Real) -> int:
    """Which eigenvalue `value` stands for: the one asked for if it may be a rounding of that, else the nearest."""
    gaps = [abs(to_float(true) - to_float(value)) for true in falling]
    return rank if gaps[rank] <= COARSEST_ROUNDING * abs(to_float(falling[rank])) else gaps.index(min(gaps))


def _recognised(value: float, noise: float) -> Real:
    """A float that is a simple fraction but for noise, as that fraction."""
    fraction = Fraction(value).limit_denominator(1000)
    return fraction if abs(fraction - value) <= (min(noise, 1e-9 * abs(value)) if fraction else noise) else value


def _exact_roots(matrix: Array) -> Iterator[Real]:
    """The roots of the characteristic polynomial: exact for its linear and quadratic factors."""
    import sympy

    for factor, multiplicity in sympy.Poly(characteristic(matrix), sympy.Symbol("x")).factor_list()[1]:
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
    if len(matrix) == 2 and np.abs(floats(shifted)).max() > SAME_EIGENVALUE * abs(to_float(value)):
        a, b = max(shifted, key=lambda row: abs(to_float(row[0])) + abs(to_float(row[1])))
        return [array([b, -a])]
    return null_space(shifted, SAME_EIGENVALUE) or [array(np.linalg.svd(floats(shifted))[2][-1].tolist())]


def from_rows(matrix: Any, value: float) -> Any:
    """For each row of (`matrix` − `value`·I) v = 0, a unit vector that solves all the others. In floats."""
    eye = np.eye(len(matrix))
    return np.linalg.svd((matrix - value * eye) * (1 - eye)[:, :, None])[2][:, -1]


def in_whole_numbers(vector: Array) -> Array:
    """The least positive multiple of `vector` that is whole; `vector` itself if there is no short one."""
    if not all(map(is_rational, vector)):
        return vector
    tops = numerators(vector)[0]
    common = math.gcd(*tops)
    whole = [top // common for top in tops]
    return array(whole) if max(map(abs, whole)) < 1000 else vector


def simplest_multiple(vector: Any) -> Array:
    """A multiple of these floats: exact where their ratios are simple fractions, else with 1 as its largest entry."""
    ratios = vector / np.abs(vector).max()
    fractions = array([Fraction(ratio).limit_denominator(500) for ratio in ratios])
    if np.abs(floats(fractions) - ratios).max() < 1e-12:
        return in_whole_numbers(fractions)
    return array([round(ratio) if abs(ratio - round(ratio)) < 1e-12 else ratio for ratio in ratios.tolist()])
