"""The steps that record eigenvalues and eigenvectors, with all that is equally right and all that follows from a slip."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np

from quizgen.answers.numbers import Real, is_rational, to_float
from quizgen.answers.shapes import Index
from quizgen.core.arithmetic import array, sqrt, tidy
from quizgen.core.eigen.mirror import Mirror
from quizgen.core.eigen.pairs import (
    SAME_EIGENVALUE,
    VANISHING,
    characteristic,
    eigenspace,
    eigenvalues,
    from_rows,
    in_whole_numbers,
    rank_meant,
    simplest_multiple,
    uncancelled,
)
from quizgen.core.linalg import Array, det, floats, identity, norm, unit_vector, with_leading_plus, without_noise
from quizgen.core.work import Mistake, Work

LEAST_COSINE = 0.5


def spectrum(work: Work, name: str, matrix: Array, count: int | None = None) -> list[Real]:
    """Record and return the `count` largest eigenvalues (all by default) as the steps `name` (0,), (1,) …

    For a 2×2 matrix they come from the steps `name`_trace and `name`_det, as by hand.
    """
    values = eigenvalues(matrix)
    trace = work.step(f"{name}_trace", matrix.trace())
    if len(matrix) == 2:
        determinant = work.step(f"{name}_det", det(matrix))
        values = quadratic_roots(work, name, (), trace, determinant)
    found: list[Real] = []

    def from_the_others() -> Iterator[Real]:
        yield trace - sum(found)
        if len(matrix) == 2 and found[0] != 0:
            yield determinant / found[0]

    for k, value in enumerate(values[:count]):
        found.append(work.step(name, k, value, also=from_the_others if 0 < k == len(matrix) - 1 else ()))
    return found


def quadratic_roots(work: Work, name: str, index: Index | int, trace: Real, determinant: Real) -> list[Real]:
    """The eigenvalues of a 2×2 matrix, falling, by way of the step `name`_discriminant."""
    root = sqrt(max(work.step(f"{name}_discriminant", index, trace * trace - 4 * determinant), Fraction(0)))
    return uncancelled((trace + root) / 2, (trace - root) / 2, determinant)


def eigenvector(
    work: Work, name: str, index: Index | int, matrix: Array, value: Real, *, rank: int = 0, length: Real = 1
) -> Array:
    """Record and return the eigenvector of `matrix` for `value`, of the given length, first non-zero entry positive.

    `rank` says which eigenvalue was asked for, from 0 for the largest. After a slip or a rounding in `value`, what
    any n − 1 rows of `matrix` − `value`·I give is right too.
    """
    falling = eigenvalues(matrix)
    meant = falling[rank_meant(falling, rank, value)]
    basis = eigenspace(matrix, meant)
    unit = with_leading_plus(unit_vector(basis[0]))
    columns = floats(basis).T

    def solved() -> Iterator[Any]:
        rivals = [v for other in falling if other != meant for v in eigenspace(matrix, other)]
        for solution in from_rows(floats(matrix), float(value)):
            # A row that is nearly 0 points anywhere, even along another eigenvector.
            own, *others = (abs(solution @ v) / np.linalg.norm(v) for v in floats([unit, *rivals]))
            if own > LEAST_COSINE and max(others, default=0) <= max(own, 0.99):
                yield solution * float(length)

    space = columns @ np.linalg.pinv(columns) if len(basis) > 1 else None
    return eigenvector_step(work, name, index, tidy(unit * length), solved() if value != meant else (), space)


def eigenvector_step(
    work: Work, name: str, index: Index | int, vector: Array, also: Iterable[Any] = (), space: Any = None
) -> Array:
    """Record and return an eigenvector found by any route. Those of `also` are right too, and all with either sign.

    For a repeated eigenvalue, `space` is the matrix that projects on the vectors that may be chosen.
    """
    first = floats(vector)
    length, pending, seen = float(np.linalg.norm(first)), iter(also), [first]

    def alternatives() -> Iterator[Array]:
        for other in (floats(other) for other in pending):
            other = np.where(np.abs(other) < 1e-12 * length, 0, other) * (1 if other @ first >= 0 else -1)
            if all(np.abs(other - known).max() > 1e-9 * length for known in seen):
                seen.append(other)
        yield -vector
        yield from ((other * side).astype(object) for other in seen[1:] for side in (1, -1))

    def nearest(entry: Array) -> Array:
        written = floats(entry)
        inside = space @ written
        if np.linalg.norm(inside) <= 1e-9 * length:
            return vector
        inside *= length / np.linalg.norm(inside)
        return (written if np.abs(inside - written).max() <= 0.004 * length else inside).astype(object)

    return work.step(name, index, vector, also=alternatives, nearest=None if space is None else nearest)


def note_working(work: Work, matrix: Array, value: Real) -> None:
    """For a solution: the characteristic polynomial with a factor for each block, and how `value` gives its vector."""
    d, basis = len(matrix), eigenspace(matrix, value)
    alone = [i for i in range(d) if not any(matrix[i, j] for j in range(d) if j != i)]
    blocks = [[i] for i in alone] + [[i for i in range(d) if i not in alone]]
    work.note("characteristic", [characteristic(matrix[np.ix_(block, block)]) for block in blocks if block])
    work.note("shifted", matrix - identity(d) * value)
    work.note("along", with_leading_plus(in_whole_numbers(basis[0])))
    work.note("is_tied", len(basis) > 1)


class Eigenproblem:
    """Single eigenpairs of a symmetric matrix as steps, for one that is too large to solve whole by hand.

    A `mirror` halves the problem, as the student is told to. A pair's `rank` counts from the largest eigenvalue,
    from 0, and `at` is its step's index.
    """

    def __init__(self, work: Work, matrix: Array, mirror: Mirror | None = None) -> None:
        self.work, self.matrix, self.mirror = work, matrix, mirror
        self.floats = floats(matrix)
        rising, vectors = np.linalg.eigh(self.floats)
        self.falling, self.vectors = rising[::-1], vectors[:, ::-1]
        self.scale = float(np.abs(rising).max())
        self.found: list[Any] = []

    @cached_property
    def roots(self) -> list[Real]:
        if self.mirror:
            listed = [*self._half_roots(self.mirror, 1), *self._half_roots(self.mirror, -1)]
        else:
            listed = eigenvalues(self.matrix)
            self._note_polynomial((), self.matrix)
        listed = sorted(without_noise(array(listed), self.scale), key=to_float, reverse=True)
        return list(self.work.note("spectrum", listed))

    def _half_roots(self, mirror: Mirror, side: int) -> list[Real]:
        at = (int(side < 0),)
        half = self.work.step("half", at, without_noise(next(mirror.halves(self.matrix, side)), self.scale))
        if len(half) == 2:
            trace = self.work.step("half_trace", at, half.trace())
            determinant = self.work.step("half_det", at, without_noise(det(half), self.scale**2))
            roots = quadratic_roots(self.work, "half", at, trace, determinant)
        else:
            roots = [half[0, 0]] if len(half) == 1 else eigenvalues(half)
        self._note_polynomial(at, half)
        return list(self.work.note("half_roots", at, without_noise(tidy(array(roots)), self.scale)))

    def _note_polynomial(self, at: Index, matrix: Array) -> None:
        if self.work.exact:
            terms = [without_noise(c, self.scale**k) for k, c in enumerate(characteristic(matrix))]
            self.work.note("polynomial", at, terms)

    def value(self, name: str, rank: int, also: Iterable[Real] = (), *, at: Index | int = ()) -> Real:
        """Record an eigenvalue. After a slip that breaks the symmetry, any choice of rows is followed."""
        root, others = self.roots[rank], [self.falling[rank], *also]
        if self.mirror and not self._is_mirrored(self.mirror):
            even, odd = (np.linalg.eigvals(list(self.mirror.halves(self.floats, side))).real for side in (1, -1))
            others += [sorted([*a, *b], reverse=True)[rank] for a, b in zip(even, odd, strict=True)]
        others = [float(other) for other in dict.fromkeys(others) if abs(other - float(root)) > 1e-9 * self.scale]
        return self.work.step(name, at, root, also=others)

    def least_odd(self) -> list[float]:
        """The least eigenvalue of the odd half, by each choice of rows."""
        halves = list(self.mirror.halves(self.floats, -1)) if self.mirror else []
        return [float(np.linalg.eigvals(half).real.min()) for half in halves]

    def _is_mirrored(self, mirror: Mirror) -> bool:
        return bool(np.abs(self.floats[np.ix_(mirror.image, mirror.image)] - self.floats).max() <= 1e-12 * self.scale)

    def vector(
        self,
        name: str,
        rank: int,
        value: Real,
        length: Real = 1,
        *,
        at: Index | int = (),
        also: Sequence[Array] = (),
        shortcuts: Sequence[Array] = (),
        unless: Collection[Mistake] = (),
    ) -> Array:
        """Record the eigenvector for the student's eigenvalue `value`, scaled to `length`. Either sign is right.

        A student who took the wrong root is followed to its eigenvector, unless that root is 0. The keywords are as
        for `Work.step`.
        """
        direction = self.work.note(f"{name}_direction", at, simplest_multiple(self._guide(rank)))
        unit = without_noise(direction / norm(direction), 1)
        unit = (self.work.note if length == 1 else self.work.step)(f"{name}_unit", at, unit)
        if self.work.exact:
            self._note_working(name, at, direction, value)
        meant = rank_meant(self.falling.tolist(), rank, value)
        ranks = [rank, meant] if meant != rank and self.falling[meant] > VANISHING * self.scale else [rank]
        guides = [self._guide(k) for k in ranks]  # They depend on what has been found by now. The rest can wait.
        solved = (other * float(length) for guide in guides for other in self._from_rows(guide, float(value)))
        others = chain(solved, self._holding(shortcuts, unless), also)
        return self.equivalent(name, rank, unit * length, others, at=at)

    def equivalent(
        self,
        name: str,
        rank: int,
        vector: Array,
        shortcuts: Iterable[Array],
        *,
        at: Index | int = (),
        unless: Collection[Mistake] = (),
    ) -> Array:
        """Record an eigenvector found by any route, with all that is equally right.

        That is the `shortcuts`, `unless` one of those mistakes is made; and for a repeated eigenvalue, any vector of its
        space which is perpendicular to those found before.
        """
        space = self._projector(rank, self.found) if self._projector(rank, []).trace() > 1.5 else None
        chosen = eigenvector_step(self.work, name, at, vector, self._holding(shortcuts, unless), space)
        self.found.append(floats(chosen))
        return chosen

    def _holding(self, shortcuts: Iterable[Array], unless: Collection[Mistake]) -> Iterable[Array]:
        return () if any(map(self.work.makes, unless)) else shortcuts

    def _guide(self, rank: int) -> Any:
        """A unit eigenvector in floats, perpendicular to those found before."""
        column = next(column for column in self._projector(rank, self.found) if column @ column > 0.01)
        return column / np.linalg.norm(column)

    def _projector(self, rank: int, across: Sequence[Any]) -> Any:
        """Onto an eigenvalue's space, less the vectors of `across` that lie in it."""
        basis = self.vectors[:, np.abs(self.falling - self.falling[rank]) <= SAME_EIGENVALUE * self.scale]
        projector = basis @ basis.T
        for vector in across:
            inside = projector @ vector
            if projector.trace() > 1.5 and inside @ inside > 0.25 * (vector @ vector):
                projector = projector - np.outer(inside, inside) / (inside @ inside)
        return projector

    def _from_rows(self, guide: Any, value: float) -> Iterator[Any]:
        """The unit vectors near `guide` that solve all rows but one of (M − `value`·I) v = 0, or of its half."""
        systems = [(self.floats, np.eye(len(guide)))]
        if self.mirror:
            side = self.mirror.side_of(guide)
            systems += [(half, self.mirror.unfolding(side)) for half in self.mirror.halves(self.floats, side)]
        for matrix, unfolding in systems:
            for dropped, solution in enumerate(from_rows(matrix, value)):
                unit = unfolding @ solution / np.linalg.norm(unfolding @ solution)
                # Without the row of a small entry, a large system no longer pins that entry down.
                if abs(unit @ guide) > 0.8 and (len(matrix) <= 4 or abs(guide[dropped]) > 0.2):
                    yield unit

    def _note_working(self, name: str, at: Index | int, direction: Array, value: Real) -> None:
        matrix, side = self.matrix, 0
        if self.mirror:
            mirrored, vector = floats(direction)[list(self.mirror.image)], floats(direction)
            side = next((side for side in (1, -1) if np.allclose(mirrored * side, vector)), 0)
            matrix = next(self.mirror.halves(matrix, side)) if side else matrix
        shifted = matrix - np.diag([value if is_rational(value) else float(value)] * len(matrix))
        self.work.note(f"{name}_side", at, side)
        self.work.note(f"{name}_shifted", at, without_noise(shifted, self.scale))
