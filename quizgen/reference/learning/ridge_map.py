from typing import Any

import numpy as np


def solve(given: Any, options: Any) -> dict[str, Any]:
    """Plain least squares, with the prior as one more observation of each weight and every row over its own noise."""
    d, sigma = given.X.shape[1], np.sqrt(given.sigma2)
    design = np.vstack([given.X / sigma, np.eye(d) / np.sqrt(given.tau)])
    lengths = np.linalg.norm(design, axis=0)
    fit, targets = np.linalg.pinv(design / lengths) / lengths[:, None], np.append(given.y / sigma, np.zeros(d))
    w = fit @ targets
    for _ in range(2):  # Newton steps restore the digits of a weight that is far smaller than the others.
        w += fit @ (fit.T @ (design.T @ (targets - design @ w)))
    return {
        "lambda": (design[-1, -1] * sigma) ** 2,
        "gram": sum(np.outer(x, x) for x in given.X),
        "moments": sum(x * y for x, y in zip(given.X, given.y, strict=True)),
        "w": w,
        "prediction": None if given.query is None else w @ given.query,
    }
