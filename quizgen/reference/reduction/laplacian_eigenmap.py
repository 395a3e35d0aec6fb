from typing import Any

import numpy as np

from quizgen.reference.reduction._embedding import distances


def solve(given: Any, options: Any) -> dict[str, Any]:
    """The singular value decomposition of the weighted incidence matrix, whose Gram matrix is L."""
    B = given.B
    if B is None:
        D = distances(given.x, given.x)
        B = np.exp(-0.5 * (D / given.sigma) ** 2) * ((given.radius or np.inf) * (1 + 1e-11) >= D)
        np.fill_diagonal(B, 0)
    unit = np.eye(len(B))
    incidence = np.array([np.sqrt(B[i, j] / 2) * (unit[i] - unit[j]) for i, j in np.ndindex(B.shape)])
    _, singular, right = np.linalg.svd(incidence, full_matrices=False)
    return {
        "B": B[np.triu_indices(len(B), 1)],
        "L": incidence.T @ incidence,
        "eigenvalue": singular[-2] ** 2,
        "embedding": right[-2],
    }
