from typing import Any

import numpy as np


def solve(given: Any, options: Any) -> dict[str, Any]:
    """The singular value decomposition of the centred samples, or of the covariance matrix."""
    if given.x is None:
        mean, C, divisor = given.mean, given.C, 1
        _, values, axes = np.linalg.svd(C)
    else:
        mean, divisor = given.x.mean(axis=0), len(given.x) - (options.divisor == "n-1")
        C = np.cov(given.x.T, ddof=len(given.x) - divisor)
        _, singular, axes = np.linalg.svd(given.x - mean)
        values = np.pad(singular**2 / divisor, (0, len(C) - len(singular)))
    u = axes[0] * np.sign(axes[0][np.abs(axes[0]) > 1e-9][0])
    shares = np.cumsum(values)[:-1] / values.sum()
    key = {"mean": mean, "C": C, "eigenvalues": values, "direction": u, "proportion": shares}
    key["error"] = values[1:].sum() * divisor
    if given.x is not None:
        key["projections"] = (given.x - mean) @ u
    if given.threshold is not None:
        key["k"] = 1 + int((shares < given.threshold - 1e-12).sum())
    if given.test is not None:
        whitened = np.linalg.solve(np.linalg.cholesky(C), given.test - mean)
        key["distance"] = whitened @ whitened
        key["outlier"] = "Y" if key["distance"] > given.limit * (1 + 1e-9) else "N"
    return key
