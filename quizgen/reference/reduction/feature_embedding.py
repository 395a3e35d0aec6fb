from typing import Any

import numpy as np


def solve(given: Any, options: Any) -> dict[str, Any]:
    """The singular value decomposition of X."""
    (n, d), m = given.X.shape, options.dimensions
    left, singular, right = np.linalg.svd(given.X)
    squares = np.append(singular**2, np.zeros(n + d))
    return {
        "S": np.einsum("ij,ik->jk", given.X, given.X),
        "eigenvalues": squares[:d],
        "w": right[:m],
        "dual_eigenvalues": squares[:n],
        "v": left.T[:m],
        "coordinates": left.T[:m] * singular[:m, None],
    }
