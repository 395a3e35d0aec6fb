"""The linear systems and small quadratic programmes behind a support vector machine, solved exactly."""

from fractions import Fraction

import numpy as np

import quizgen.core as qg
from quizgen.core.linalg import echelon


def solution(A: qg.Array, c: qg.Array) -> qg.Array | None:
    """A solution of A u = c with its free unknowns at 0, if there is one."""
    rows, pivots, _ = echelon(np.column_stack([A, c]))
    if A.shape[1] in pivots:
        return None
    u = qg.zeros(A.shape[1])
    u[pivots] = rows[: len(pivots), -1]
    return u


def least_nonnegative(A: qg.Array, c: qg.Array) -> qg.Array:
    """The u ≥ 0 with the least ‖A u − c‖, by Lawson and Hanson's method. The columns that it uses are independent."""
    u = qg.zeros(A.shape[1])
    while len(u) and max(pull := qg.dot(A.T, c - qg.dot(A, u))) > 0:
        free = [*np.flatnonzero(u), pull.argmax()]
        while True:
            aim = qg.zeros(len(u))
            aim[free] = solution(qg.dot(A[:, free].T, A[:, free]), qg.dot(A[:, free].T, c))
            reach = min((u[i] / (u[i] - aim[i]) for i in free if aim[i] < 0), default=Fraction(1))
            if reach == 1:
                u = aim
                break
            u = u + (aim - u) * reach
            free = list(np.flatnonzero(u))
    return u


def nonnegative_solution(A: qg.Array, c: qg.Array) -> qg.Array | None:
    u = least_nonnegative(A, c)
    return u if (qg.dot(A, u) == c).all() else None


def stationarity(x: qg.Array, y: qg.Array, w: qg.Array) -> tuple[qg.Array, qg.Array]:
    """Σ αᵢyᵢxᵢ = w and Σ αᵢyᵢ = 0, as the A and c of A α = c."""
    return qg.augmented(x).T * y, qg.array([*w, 0])


def widest_normal(x: qg.Array, y: qg.Array) -> qg.Array | None:
    """The w of the widest separating plane, if there is one.

    It is the shortest w with wᵀd ≥ 2 for each difference d of a positive and a negative sample. Such a problem of
    least distance is solved by the residual of the best non-negative mix of the columns (d, 2) for (0, …, 0, 1).
    """
    A = qg.array([[*(p - q), 2] for p in x[y > 0] for q in x[y < 0]]).T
    c = qg.array([0] * x.shape[1] + [1])
    residual = qg.dot(A, least_nonnegative(A, c)) - c
    return residual[:-1] / -residual[-1] if residual[-1] else None
