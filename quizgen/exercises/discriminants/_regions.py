"""Linear discriminants, and figures of the regions that they give to several classes."""

from collections.abc import Sequence

import numpy as np

from quizgen.core import Array, Polynomial
from quizgen.core.figures import Contour, Field, Points, subscript


def linear(w: Array) -> Polynomial:
    """The function with the weights `w`, bias last."""
    powers = map(tuple, np.eye(len(w), len(w) - 1, dtype=int).tolist())
    return Polynomial(len(w) - 1, dict(zip(powers, w, strict=True)))


def winning_regions(W: Array, owners: Sequence[int]) -> list[Field]:
    """For each class, a field that is positive where one of its rows of `W` scores highest."""
    weights, classes = np.array(W, dtype=float), np.array(owners)

    def lead(i: int) -> Field:
        def field(x1: Array, x2: Array) -> Array:
            d = np.array([line(w)(x1, x2) for w in weights])
            return d[classes == i].max(axis=0) - d[classes != i].max(axis=0)

        return field

    return [lead(i) for i in sorted(set(owners))]


def borders(W: Array, owners: Sequence[int]) -> list[Contour]:
    return [Contour(field) for field in winning_regions(W, owners)[:-1]]


def line(w: Array) -> Field:
    a, b, c = map(float, w)
    return lambda x1, x2: a * x1 + b * x2 + c


def region_names(fields: Sequence[Field], points: Array) -> Points:
    """ω₁, ω₂… without markers, each well inside its region and clear of `points`, in the box that these span."""
    xy = np.array(points, dtype=float)
    grid = np.stack(np.meshgrid(*np.linspace(xy.min(axis=0), xy.max(axis=0), 25).T), axis=-1).reshape(-1, 2)
    places = {}
    for i, field in enumerate(fields, 1):
        inside = field(*grid.T) > 0
        if inside.any():
            clearance = np.linalg.norm(grid[inside, None] - np.vstack([xy, grid[~inside]]), axis=2).min(axis=1)
            places[subscript("ω", i)] = grid[inside][clearance.argmax()]
    return Points(list(places.values()), names=list(places), sizes=[0] * len(places))
