from typing import Any

import numpy as np

from quizgen.reference.reduction._linear import within


def solve(given: Any, options: Any) -> dict[str, Any]:
    """Whiten by the Cholesky factor of Sw; there J is the squared distance between the means."""
    means = np.array([points.mean(axis=0) for points in given.classes])
    Sw = within(given, options)
    root = np.linalg.cholesky(Sw)
    gap = np.linalg.solve(root, means[0] - means[1])
    w = np.linalg.solve(root.T, gap)
    key = {"means": means, "Sw": Sw, "w": w, "J": gap @ gap, "threshold": (means @ w).mean()}
    if given.x is not None:
        key["decision"] = int(np.abs((given.x - means) @ w).argmin()) + 1
    return key
