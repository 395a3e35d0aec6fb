from typing import Any

import numpy as np


def solve(given: Any, options: Any) -> dict[str, Any]:
    """Square the core points' adjacency matrix until it holds every path. A shared border point joins the last cluster."""
    distances = np.linalg.norm(given.x[:, None] - given.x, ord=2 if options.metric == "euclidean" else 1, axis=2)
    near = distances <= given.eps + 1e-15 * (given.eps + np.abs(given.x).max())
    counts = near.sum(axis=1)
    core = counts >= given.min_points
    paths = near & np.outer(core, core)
    for _ in range(len(core).bit_length()):
        paths = paths @ paths
    roots = np.where(core, paths.argmax(axis=1) + 1, 0)
    clusters = (near * roots).max(axis=1)
    kinds = {"core": core, "border": ~core & (clusters > 0), "noise": clusters == 0}
    return {"counts": counts, "clusters": clusters} | {
        name: set(np.flatnonzero(mask) + 1) for name, mask in kinds.items()
    }
