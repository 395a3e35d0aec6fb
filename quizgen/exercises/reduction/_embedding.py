"""What the spectral embeddings share: double centring, and eigenproblems that a symmetry cuts in half."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import combinations, product
from math import lcm
from typing import Any

import numpy as np

from quizgen.answers.numbers import is_rational
from quizgen.answers.tables import Index
from quizgen.core import (
    Array,
    Axis,
    InputError,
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
from quizgen.core.arithmetic import tidy
from quizgen.core.eigen import SAME_EIGENVALUE, eigenvalues, eigenvector_step, from_rows, quadratic_roots, rank_meant
from quizgen.core.figures import Curve, Plot, Points, subscript
from quizgen.core.linalg import det

POINTS = Size(Message("points"), 3, 8)
FEATURES = Size(Message("features"), 1, 5)
THE_POINTS = Message("The points, one a row")
POINT_SYMBOL = r"(\mathbf{x}_{#1})_{#2}"
RADIUS = Message("The distance up to which points are neighbours")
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


def squared_distances(points: Array) -> Array:
    return ((points[:, None] - points[None]) ** 2).sum(axis=2)


def rational_or_floats(matrix: Array) -> Array:
    """`matrix`, in floats unless all of it is rational: sums of roots and exponentials only grow longer."""
    return matrix if all(map(is_rational, matrix.flat)) else each(lambda x: float(x) or Fraction(0), matrix)


def without_noise(values: Array, scale: float) -> Array:
    """`values` with 0 for each float that is only the noise of numbers of size `scale`."""
    cleaned = [Fraction(0) if isinstance(x, float) and abs(x) < 1e-13 * scale else x for x in values.flat]
    return np.array(cleaned, dtype=object).reshape(values.shape)


def matrix_part(
    name: str, prompt: Message, letter: str, n: int, weight: int, kind: Number = Number(), **more: Any
) -> Part:
    axes = Axis("i=#", n), Axis("j=#", n)
    return Part(name, prompt, kind, letter + "_{#1#2}", axes, weight, symmetric=True, **more)


def means_part(prompt: Message, n: int, kind: Number) -> Part:
    return Part("means", prompt, kind, "#1", (Axis("#", [*headings("r_{#}", n), r"\bar{r}"]),))


def entries(pattern: str, n: int, scale: Real = 1) -> Vector:
    """An eigenvector, whose entries are about as large as `scale`."""
    return Vector(headings(pattern, n), Number(negligible=0.002 * float(scale)), possible=any)


@dataclass(frozen=True)
class Mirror:
    """Swaps of points that leave a matrix as it is: point i goes to `image[i]`.

    The matrix then has a full set of eigenvectors that are even (side 1) or odd (side −1) under the swaps.
    """

    image: tuple[int, ...]

    @cached_property
    def pairs(self) -> list[tuple[int, int]]:
        return [(i, j) for i, j in enumerate(self.image) if i < j]

    def orbits(self, side: int) -> list[tuple[int, ...]]:
        """For each free entry of a vector, the places that hold it."""
        return [(i, j) if i < j else (i,) for i, j in enumerate(self.image) if i < j or (i == j and side > 0)]

    def unfolding(self, side: int) -> Any:
        """The matrix that makes a whole vector of its free entries."""
        columns = np.zeros((len(self.image), len(self.orbits(side))), dtype=int)
        for column, orbit in enumerate(self.orbits(side)):
            columns[list(orbit), column] = (1, side)[: len(orbit)]
        return columns

    def halves(self, matrix: Array, side: int) -> Iterator[Array]:
        """What `matrix` does to the free entries, read off either row of each pair. A slip makes these differ."""
        columns = self.unfolding(side)
        applied = matrix @ columns.astype(matrix.dtype)
        for rows in map(list, product(*self.orbits(side))):
            yield applied[rows] * columns[rows].diagonal()[:, None].astype(matrix.dtype)

    def side_of(self, vector: Any) -> int:
        return 1 if vector @ vector[list(self.image)] >= 0 else -1


def mirror_of(matrix: Array) -> Mirror | None:
    """The symmetry of `matrix` that leaves at most one point in place, if it has one."""
    rows = matrix.tolist()

    def completed(image: dict[int, int], spare: int) -> Iterator[dict[int, int]]:
        left = [i for i in range(len(rows)) if i not in image]
        if not left:
            yield image
        for j in left[0 if spare else 1 :]:
            i = left[0]
            longer = image | {i: j, j: i}
            if all(rows[i][a] == rows[j][b] for a, b in longer.items()):
                yield from completed(longer, spare - (i == j))

    image = next(completed({}, len(rows) % 2), None)
    return Mirror(tuple(image[i] for i in range(len(rows)))) if image else None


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


class Eigenproblem:
    """The eigenpairs of a symmetric matrix as steps. A pair's `rank` counts from the largest eigenvalue, from 0."""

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
        listed = sorted(without_noise(array(listed), self.scale), key=float, reverse=True)
        return self.work.note("spectrum", (), listed)

    def _half_roots(self, mirror: Mirror, side: int) -> list[Real]:
        at = (int(side < 0),)
        half = self.work.step("half", at, without_noise(next(mirror.halves(self.matrix, side)), self.scale))
        if len(half) == 2:
            trace = self.work.step("half_trace", at, half.trace())
            determinant = self.work.step("half_det", at, without_noise(array([det(half)]), self.scale**2)[0])
            roots = quadratic_roots(self.work, "half", at, trace, determinant)
        else:
            roots = [half[0, 0]] if len(half) == 1 else eigenvalues(half)
        return list(self.work.note("half_roots", at, without_noise(tidy(array(roots)), self.scale)))

    def value(self, name: str, index: Index, rank: int, also: Iterable[Real] = ()) -> Real:
        """Record an eigenvalue. After a slip that breaks the symmetry, any choice of rows is followed."""
        root, others = self.roots[rank], [self.falling[rank], *also]
        if self.mirror and not self._is_mirrored(self.mirror):
            even, odd = (np.linalg.eigvals(list(self.mirror.halves(self.floats, side))).real for side in (1, -1))
            others += [sorted([*a, *b], reverse=True)[rank] for a, b in zip(even, odd, strict=True)]
        others = [float(other) for other in dict.fromkeys(others) if abs(other - float(root)) > 1e-9 * self.scale]
        return self.work.step(name, index, root, also=others)

    def least_odd(self) -> list[float]:
        """The least eigenvalue of the odd half, by each choice of rows."""
        halves = list(self.mirror.halves(self.floats, -1)) if self.mirror else []
        return [float(np.linalg.eigvals(half).real.min()) for half in halves]

    def _is_mirrored(self, mirror: Mirror) -> bool:
        return bool(np.abs(self.floats[np.ix_(mirror.image, mirror.image)] - self.floats).max() <= 1e-12 * self.scale)

    def vector(
        self, name: str, index: Index, rank: int, value: Real, length: Real = 1, also: Sequence[Array] = ()
    ) -> Array:
        """Record the eigenvector for the student's eigenvalue `value`, scaled to `length`. Either sign is right.

        A student who took the wrong root is followed to its eigenvector, unless that root is 0.
        """
        direction = self.work.note(f"{name}_direction", index, self._simplest(self._guide(rank)))
        unit = without_noise(direction / sqrt(direction @ direction), 1)
        unit = (
            self.work.note(f"{name}_unit", index, unit) if length == 1 else self.work.step(f"{name}_unit", index, unit)
        )
        if self.work.exact:
            self._note_working(name, index, direction, value)
        meant = rank_meant(self.falling.tolist(), rank, value)
        ranks = [rank, meant] if meant != rank and self.falling[meant] > VANISHING * self.scale else [rank]
        solved = [other * float(length) for k in ranks for other in self._from_rows(self._guide(k), float(value))]
        return self.equivalent(name, index, rank, unit * length, [*solved, *also])

    def equivalent(self, name: str, index: Index, rank: int, vector: Array, others: Sequence[Array] = ()) -> Array:
        """Record an eigenvector found by any route, with all that is equally right.

        For a repeated eigenvalue that is any vector of its space which is perpendicular to those found before.
        """
        space = self._projector(rank, self.found) if self._projector(rank, []).trace() > 1.5 else None
        chosen = eigenvector_step(self.work, name, index, vector, others, space)
        self.found.append(floats(chosen))
        return chosen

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

    def _simplest(self, vector: Any) -> Array:
        """A multiple of `vector`: in whole numbers where it has small ones, else with 1 as its largest entry."""
        ratios = vector / np.abs(vector).max()
        fractions = [Fraction(ratio).limit_denominator(500) for ratio in ratios]
        if np.abs(floats(fractions) - ratios).max() < 1e-12:
            return array(fractions) * lcm(*(fraction.denominator for fraction in fractions))
        return array([round(ratio) if abs(ratio - round(ratio)) < 1e-12 else ratio for ratio in ratios.tolist()])

    def _from_rows(self, guide: Any, value: float) -> Iterator[Any]:
        """The unit vectors near `guide` that solve all rows but one of (M − `value`·I) v = 0, or of its half."""
        systems = [(self.floats, np.eye(len(guide)))]
        if self.mirror:
            side = self.mirror.side_of(guide)
            systems += [(half, self.mirror.unfolding(side)) for half in self.mirror.halves(self.floats, side)]
        for matrix, unfolding in systems:
            for solution in from_rows(matrix, value) @ unfolding.T:
                unit = solution / np.linalg.norm(solution)
                if abs(unit @ guide) > 0.8:
                    yield unit

    def _note_working(self, name: str, index: Index, direction: Array, value: Real) -> None:
        matrix, side = self.matrix, 0
        if self.mirror:
            mirrored, vector = floats(direction)[list(self.mirror.image)], floats(direction)
            side = next((side for side in (1, -1) if np.allclose(mirrored * side, vector)), 0)
            matrix = next(self.mirror.halves(matrix, side)) if side else matrix
        shifted = matrix - np.diag([value if is_rational(value) else float(value)] * len(matrix))
        self.work.note(f"{name}_side", index, side)
        self.work.note(f"{name}_shifted", index, without_noise(shifted, self.scale))


def named_points(xy: Any, letter: str = "x") -> Points:
    return Points(xy, names=[subscript(letter, i + 1) for i in range(len(xy))])


def graph_plot(points: Array, edges: Iterable[tuple[int, int]]) -> Plot | None:
    if points.shape[1] != 2:
        return None
    lines = [Curve([points[i], points[j]], style=2) for i, j in edges]
    return Plot(Message("The points, with a line between each two neighbours."), [*lines, named_points(points)])


def require_connected(joined: Any, place: str) -> None:
    reached = np.linalg.matrix_power(floats(joined) + np.eye(len(joined)), len(joined))[0] > 0
    if not reached.all():
        cause = Message(
            "the graph is not connected: no path leads from point 1 to point %(point)s", point=reached.argmin() + 1
        )
        raise InputError(cause, place)


def nearest_sets(distances: dict[int, Real], k: int) -> list[frozenset[int]]:
    """Each way to choose the `k` nearest; there are several where the last place is tied."""
    last = sorted(distances.values())[k - 1]
    nearer = [i for i, d in distances.items() if d < last]
    tied = [i for i, d in distances.items() if d == last]
    return [frozenset([*nearer, *chosen]) for chosen in combinations(tied, k - len(nearer))]
