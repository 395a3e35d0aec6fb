from typing import Any

import numpy as np


def solve(given: Any, options: Any) -> dict[str, Any]:
    """An exact line search on the whole dual, along the one direction that moves the pair and keeps Σ αy."""
    y, (i, j) = np.array(given.y), np.array(given.pair) - 1
    z = given.x * y[:, None]
    direction = np.zeros(len(y))
    direction[[i, j]] = -y[i] * y[j], 1
    curvature = np.linalg.norm(direction @ z) ** 2
    best = direction @ (1 - z @ (given.alpha @ z)) / curvature
    walls = np.sort([(np.array([0, given.C]) - given.alpha[k]) / direction[k] for k in (i, j)])
    low, high = walls[:, 0].max(), walls[:, 1].min()
    alpha = given.alpha + np.clip(best, low, high) * direction
    biases = (y - given.x @ (alpha @ z))[[i, j]]
    is_free = np.minimum(alpha, given.C - alpha)[[i, j]] > 1e-12 * alpha[[i, j]].max() + 1e-14 * given.alpha.max()
    return {
        "E": (given.x @ (given.alpha @ z) + given.b - y)[[i, j]],
        "eta": curvature,
        "bounds": given.alpha[j] + np.array([low, high]),
        "unclipped": given.alpha[j] + best,
        "new_alpha": alpha[[i, j]],
        "new_b": (biases[is_free] if is_free.any() else biases).mean(),
    }
