from typing import Any

import numpy as np

from quizgen.reference.reduction._embedding import centred, distances, leading, means


def solve(given: Any, options: Any) -> dict[str, Any]:
    """Centre by matrix products; project the new point as its offset from the mean, a sum of feature vectors."""

    def kernel(points: Any) -> Any:
        if options.kernel == "gaussian":
            return np.exp(-0.5 * (distances(points, given.x) / given.sigma) ** 2)
        return (np.inner(points, given.x) + (given.c or 0)) ** given.degree

    K = kernel(given.x)
    (value,), (v,) = leading(centred(K), 1)
    alpha = (v - v.mean()) / np.sqrt(value)
    found = {"K": K, "means": means(K), "centred": centred(K), "eigenvalue": value, "v": v}
    found["projections"] = (K - K.mean(axis=0)) @ alpha
    if given.new is not None:
        found["new_projection"] = (kernel([given.new])[0] - K.mean(axis=0)) @ alpha
    return found
