from collections import defaultdict
from itertools import combinations_with_replacement, product
from typing import Any

import numpy as np


def solve(given: Any, options: Any) -> dict[str, Any]:
    """A monomial is a choice of one entry from each factor. The values come from the brackets, unexpanded."""
    x = np.array([[*point, 1] for points in given.classes for point in points])
    bias = x.shape[1] - 1
    degree = max(len(rows) for rows in given.products)
    monomials = [m for r in range(degree, -1, -1) for m in combinations_with_replacement(range(bias), r)]
    weights = defaultdict[tuple[int, ...], float](float, {(): given.constant})
    for rows in given.products:
        for picks in product(range(bias + 1), repeat=len(rows)):
            weights[tuple(sorted(k for k in picks if k != bias))] += rows[range(len(rows)), picks].prod()
    values = given.constant + sum((x @ rows.T).prod(axis=1) for rows in given.products)
    sizes = abs(given.constant) + sum((np.abs(x) @ np.abs(rows).T).prod(axis=1) for rows in given.products)
    values[np.abs(values) <= 2e-15 * sizes] = 0
    is_right = np.sign(values) == np.repeat([1, -1], [len(points) for points in given.classes])
    return {
        "w": [weights[m] for m in monomials],
        "mapped": [[point[list(m)].prod() for m in monomials] for point in x],
        "values": values,
        "correct": frozenset((np.flatnonzero(is_right) + 1).tolist()),
        "in_region": "Y" if is_right.all() else "N",
    }
