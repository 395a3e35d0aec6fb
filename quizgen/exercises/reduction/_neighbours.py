"""Neighbour graphs."""

from collections.abc import Iterable
from itertools import combinations
from typing import Any

import numpy as np

from quizgen.core import Array, InputError, Message, Real
from quizgen.core.figures import Curve, Plot
from quizgen.exercises.reduction._embedding import (
    floats,
    named_points,
)

RADIUS = Message("The distance up to which points are neighbours")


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
