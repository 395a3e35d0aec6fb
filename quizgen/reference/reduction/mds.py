from typing import Any

import numpy as np

from quizgen.reference.reduction._embedding import distances, inner_products, leading, means


def solve(given: Any, options: Any) -> dict[str, Any]:
    """Inner products by the law of cosines, then `eigh`."""
    B = inner_products(given.D)
    values, vectors = leading(B, options.dimensions)
    found = {
        "means": means(given.D**2),
        "B": B,
        "eigenvalues": values,
        "coordinates": np.sqrt(values)[:, None] * vectors,
    }
    if given.map is not None:
        upper = np.triu_indices(len(B), 1)
        found["stress"] = np.sum((distances(given.map, given.map)[upper] / given.D[upper] - 1) ** 2)
    return found
