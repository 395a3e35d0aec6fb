from typing import Any

import numpy as np


def solve(given: Any, options: Any) -> dict[str, Any]:
    """One matrix over all the points: inner products by polarisation, Gaussians as products over the features."""
    points, count = np.vstack([given.x, given.z]), len(given.x)
    sums, differences = points[:, None] + given.x, points[:, None] - given.x
    if options.kernel == "polynomial":
        K = ((sums**2 - differences**2).sum(axis=2) / 4 + given.c) ** given.degree
    else:
        K = np.exp(-given.gamma * differences**2).prod(axis=2)
    positive = np.array(given.y) > 0
    f = K[count:, positive] @ given.alpha[positive] - K[count:, ~positive] @ given.alpha[~positive] + given.b
    return {"gram": K[:count], "k": K[count:], "f": f, "label": np.where(f >= 0, 1, -1)}
