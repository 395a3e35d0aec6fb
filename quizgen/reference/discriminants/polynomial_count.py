from typing import Any

import numpy as np


def solve(given: Any, options: Any) -> dict[str, Any]:
    """The series of 1/(1 − t)ⁿ, a feature at a time: no binomial formula."""
    by_degree = np.ones(given.degree + 1)
    for _ in range(given.n - 1):
        by_degree = by_degree.cumsum()
    return {"terms": by_degree[1:], "count": by_degree.sum()}
