import math
from itertools import combinations
from typing import Any

import numpy as np


def solve(given: Any, options: Any) -> dict[str, Any]:
    """Each boundary is the plane through the midpoint of two prototypes, normal to the line that joins them."""
    means = [np.array([math.fsum(column) for column in points.T]) / len(points) for points in given.classes]
    groups = [[m] for m in means] if options.prototypes == "means" else given.classes
    prototypes = [(label, m) for label, group in enumerate(groups, 1) for m in group]
    x = [] if given.x is None else given.x
    distances = [[math.dist(point, m) ** 2 for _, m in prototypes] for point in x]
    return {
        "means": means,
        "boundaries": [_bisector(a, b) for (i, a), (j, b) in combinations(prototypes, 2) if i != j],
        "distances": distances,
        "decisions": [prototypes[np.argmin(row)][0] for row in distances],
    }


def _bisector(a: Any, b: Any) -> dict[tuple[int, ...], float]:
    powers = map(tuple, np.eye(len(a) + 1, len(a), dtype=int).tolist())
    return dict(zip(powers, [*(a - b), (b - a) @ (a + b) / 2], strict=True))
