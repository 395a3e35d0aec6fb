from itertools import combinations
from typing import Any

import numpy as np


def solve(given: Any, options: Any) -> dict[str, Any]:
    """Keep no table of cluster distances: take each from its definition, over the block of point distances."""
    D = np.linalg.norm(given.x[:, None] - given.x, axis=2) if given.D is None else given.D
    clusters, merges, heights = [[i] for i in range(len(D))], [], []
    while len(clusters) > 1:
        blocks = [(D[np.ix_(a, b)], a, b) for a, b in combinations(clusters, 2)]
        height, a, b = min(
            ({"single": block.min(), "complete": block.max(), "average": block.mean()}[options.linkage], a, b)
            for block, a, b in blocks
        )
        clusters = [cluster for cluster in clusters if cluster not in (a, b)] + [a + b]
        merges.append({i + 1 for i in a + b})
        heights.append(height)
    return {"merges": merges, "heights": heights}
