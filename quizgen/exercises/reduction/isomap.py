"""Isomap: a graph of neighbours, the shortest paths through it, and their embedding on a line."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import accumulate, combinations, pairwise
from math import isqrt
from random import Random
from typing import Any

import numpy as np

import quizgen.core as qg
from quizgen.exercises.reduction import _embedding, _neighbours

STEPS = [(x, y) for x in range(-6, 7) for y in range(-6, 7) if x * x + y * y in (4, 9, 16, 25, 36)]
"""The steps between lattice points whose lengths are whole."""


@dataclass(frozen=True)
class Options:
    points: int = qg.drawn(5, 4, 6)
    graph: str = qg.drawn("radius", "nearest")


@dataclass(frozen=True)
class Given:
    x: qg.Array = _embedding.points(distinct=True)
    radius: Fraction = _neighbours.radius()
    k: int = qg.integers("The number of nearest neighbours", high=_embedding.POINTS, default=None)

    @cached_property
    def squares(self) -> qg.Array:
        return qg.squared_distances(self.x)

    def neighbours(self, i: int) -> list[frozenset[int]]:
        """Each right set of neighbours of the point with index `i`, numbered from 1."""
        others = {j + 1: square for j, square in enumerate(self.squares[i]) if j != i}
        if self.radius is None:
            return _neighbours.nearest_sets(others, self.k)
        reach = self.radius**2
        return [frozenset(j for j, square in others.items() if square <= reach)]

    @cached_property
    def joined(self) -> Any:
        return adjacency([self.neighbours(i)[0] for i in range(len(self.x))])

    @cached_property
    def is_line(self) -> bool:
        """Whether the geodesic distances are those of points on a line."""
        G = shortest_paths(np.where(self.joined, np.sqrt(qg.floats(self.squares)), np.inf))
        along = G[G.max(axis=1).argmax()]
        return bool(np.allclose(np.abs(along[:, None] - along), G, rtol=1e-12, atol=0))


STRAIGHT = qg.Mistake(
    "straight-lines", "These are straight-line distances; a geodesic distance must follow the edges of the graph."
)
HOPS = qg.Mistake("edges-counted", "The edges of each path were counted; their lengths must be added.")
SQUARED_EDGES = qg.Mistake(
    "squared-edges", "Squared lengths were added along each path; take each edge's square root first."
)


def parts(given: Given, options: Options) -> list[qg.Part]:
    n, subset = len(given.x), _neighbours.subset_of(given.x)
    distance, diagonal = qg.Number(low=0, trivial=(0,)), {(i, i): 0 for i in range(n)}
    return [
        qg.row_part("neighbours", "The indices of each point's neighbours", "N_{#}", n, 2, subset),
        qg.symmetric_part("G", "The geodesic distances", "g", n, 4, distance, fixed=diagonal),
        qg.symmetric_part("B", "The matrix $B$", "b", n, 3, asked=False),
        qg.Part("eigenvalue", r"The largest eigenvalue $\lambda$ of $B$", _embedding.EIGENVALUE, r"\lambda"),
        _embedding.embedding_part(n, float(given.squares.max()) ** 0.5, 3),
    ]


def adjacency(neighbours: list[frozenset[int]]) -> Any:
    points = range(len(neighbours))
    return np.array([[i != j and (j + 1 in neighbours[i] or i + 1 in neighbours[j]) for j in points] for i in points])


def shortest_paths(lengths: Any) -> Any:
    """Floyd's algorithm, in floats. A missing edge is infinitely long."""
    G = lengths.copy()
    np.fill_diagonal(G, 0)
    for m in range(len(G)):
        G = np.minimum(G, G[:, m, None] + G[m])
    return G


def geodesics(work: qg.Work, joined: Any, lengths: qg.Array) -> qg.Array:
    """Record the shortest paths from the shortest up. Each is an edge, or the sum of any two that make it up."""
    n, guide = len(joined), shortest_paths(np.where(joined, qg.floats(lengths), np.inf))
    if np.isinf(guide).any():
        raise ValueError("the graph is not connected")
    G, afresh = qg.zeros(n, n), qg.zeros(n, n)
    routes: dict[tuple[int, int], list[int]] = {}
    for i in range(n):
        work.step("G", (i, i), Fraction(0))
    for i, j in sorted(combinations(range(n), 2), key=lambda pair: guide[pair]):
        stops = [m for m in range(n) if G[i, m] and G[m, j] and guide[i, m] + guide[m, j] <= guide[i, j] * (1 + 1e-12)]
        if joined[i, j] and (not stops or float(lengths[i, j]) <= guide[i, j] * (1 + 1e-12)):
            ways, direct, route = [lengths[i, j]], lengths[i, j], [i, j]
        else:
            m = stops[0]
            ways, direct, route = [], afresh[i, m] + afresh[m, j], routes[i, m] + routes[m, j][1:]
        first, *others = dict.fromkeys([*ways, *(G[i, m] + G[m, j] for m in stops), direct])
        G[i, j] = work.step("G", (i, j), first, also=others)
        G[j, i] = work.note("G", (j, i), G[i, j])
        afresh[i, j] = afresh[j, i] = direct
        routes[i, j], routes[j, i] = route, route[::-1]
    if work.exact:
        paths = [routes[pair] for pair in combinations(range(n), 2) if len(routes[pair]) > 2]
        work.note("paths", [([i + 1 for i in path], [G[edge] for edge in pairwise(path)]) for path in paths])
    return G


def edge_lengths(given: Given, work: qg.Work, joined: Any) -> qg.Array:
    lengths = qg.zeros(*joined.shape)
    for i, j in work.note("edges", [pair for pair in combinations(range(len(joined)), 2) if joined[pair]]):
        square = Fraction(1) if work.makes(HOPS) else given.squares[i, j]
        lengths[i, j] = lengths[j, i] = square if work.makes(SQUARED_EDGES) else qg.sqrt(square)
    return lengths


def solve(given: Given, options: Options, work: qg.Work) -> None:
    n, choices = len(given.x), map(given.neighbours, range(len(given.x)))
    neighbours = [work.step("neighbours", i, first, also=tied) for i, (first, *tied) in enumerate(choices)]
    joined = ~np.eye(n, dtype=bool) if work.makes(STRAIGHT) else adjacency(neighbours)
    G = _embedding.rational_or_floats(geodesics(work, joined, edge_lengths(given, work, joined)))
    B = work.table("B", _embedding.double_centred(work, work.step("squares", G * G))[0] / -2)

    eigen = qg.eigen.Eigenproblem(work, B)
    shortcuts = on_a_line(qg.floats(G), eigen.floats) if given.is_line else []
    traces = [eigen.floats.trace(), *(z @ z for z in shortcuts[:2])] if shortcuts else []
    value = eigen.value("eigenvalue", 0, traces)
    length = _embedding.scaled_by(work, value)
    rescaled = [z * float(length) / np.linalg.norm(z) for z in shortcuts]
    z = eigen.vector("embedding", 0, value, length, also=rescaled, shortcuts=shortcuts, unless=_embedding.UNSCALED)
    if work.exact:
        end, _ = work.note("ends", divmod(int(qg.floats(G).argmax()), n))
        work.note("middle", G[end].sum() / n)
        work.note("length", z @ z)


def on_a_line(G: Any, B: Any) -> list[Any]:
    """The embedding by each shortcut that a line allows: centred distances from an end, or a column of B = zzᵀ."""
    ends = divmod(int(G.argmax()), len(G))
    columns = [B[i] / np.sqrt(B[i, i]) for i in range(len(B)) if B[i, i] > 0.2 * B.max() > 0]
    roots = np.sqrt(np.abs(B.diagonal())) * np.sign(B[ends[0]])
    if columns:  # Near 0, the root of a rounded diagonal could be anything.
        roots = np.where(columns[0] ** 2 > 0.05 * B.max(), roots, columns[0] * np.sign(columns[0] @ roots))
    return [z for z in (*(G[end] - G[end].mean() for end in ends), roots, *columns) if z.any()]


def validate(given: Given, options: Options) -> None:
    n, cause = len(given.x), "give either radius or k, to say which points are neighbours"
    qg.require((given.radius is None) != (given.k is None), cause, "radius")
    qg.require(given.k != n, "a point has only %(count)s others to be its neighbours", "k", count=n - 1)
    _neighbours.require_connected(given.joined, "radius" if given.k is None else "k")


def draw(rng: Random, options: Options) -> qg.Written | None:
    """A bent chain with links of whole length. For two nearest neighbours it runs straight at both ends."""
    n, is_nearest = options.points, options.graph == "nearest"
    k = 1 if n == 4 else 2
    steps = [rng.choice(STEPS)]
    for link in range(1, n - 1):
        x, y = steps[-1]
        if is_nearest and k == 2 and link in (1, n - 2):
            steps.append(rng.choice([(a, b) for a, b in STEPS if a * y == b * x and a * x + b * y > 0]))
        else:
            steps.append(rng.choice([(a, b) for a, b in STEPS if a * y > b * x and a * x + b * y >= 0]))
    links = [isqrt(x * x + y * y) for x, y in steps]
    if len(set(links)) < 3 or 2 * sum(accumulate(links)) % n:
        return None
    chain = np.cumsum([(0, 0), *steps], axis=0)
    points = (chain - chain.min(axis=0) + [rng.randint(0, 2), rng.randint(0, 2)]).tolist()
    rng.shuffle(points)
    return {"x": points, "k": k} if is_nearest else {"x": points, "radius": max(links) + Fraction(1, 2)}


def workable(given: Given, options: Options, trace: qg.Trace) -> bool:
    if given.radius is None:
        is_clear = all(len(given.neighbours(i)) == 1 for i in range(len(given.x)))
    else:
        is_clear = all(abs(square / given.radius**2 - 1) > 0.04 for square in set(given.squares.flat))
    return is_clear and given.is_line and qg.are_simple(trace["embedding"], 2)


MISTAKES = STRAIGHT, HOPS, SQUARED_EDGES, *_embedding.UNSCALED
FIGURES = {"graph": lambda given, options, trace: _neighbours.graph_plot(given.x, trace["edges"])}
EXERCISE = qg.Exercise("Isomap", Given, parts, solve, Options, draw, validate, workable, MISTAKES, FIGURES)
