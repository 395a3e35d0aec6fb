from collections.abc import Iterator
from itertools import combinations
from typing import Any

import numpy as np


def solve(given: Any, options: Any) -> dict[str, Any]:
    """The primal quadratic programme, by trying each set of active constraints against the KKT conditions."""
    x, y = given.x, np.array(given.y)
    _, w, b, alpha = min(_candidates(x, y), key=lambda candidate: candidate[0])
    unit, z = np.eye(len(y), dtype=int), x * y[:, None]
    dual = {tuple(row): 1.0 for row in unit}
    for i, j in np.ndindex(len(y), len(y)):
        powers = tuple(unit[i] + unit[j])
        dual[powers] = dual.get(powers, 0.0) - z[i] @ z[j] / 2
    support = frozenset(int(i) + 1 for i in np.flatnonzero(alpha))
    return {"dual": dual, "support": support, "alpha": alpha, "w": w, "b": b, "margin": 2 / np.linalg.norm(w)}


def _candidates(x: Any, y: Any) -> Iterator[tuple[float, Any, float, Any]]:
    """For each set of independent active constraints with positive multipliers: the worst violation, w, b and α."""
    for size in range(2, x.shape[1] + 2):
        for first, *rest in combinations(range(len(y)), size):
            edges, rises = x[rest] - x[first], y[rest] - y[first]
            if not rises.any() or np.linalg.matrix_rank(edges) < len(rest):
                continue
            inverse = np.linalg.pinv(edges)
            w = inverse @ rises
            signed = inverse.T @ w
            alpha = np.zeros(len(y))
            alpha[[first, *rest]] = np.array([-signed.sum(), *signed]) * y[[first, *rest]]
            if alpha[[first, *rest]].min() > 1e-12 * alpha.max():
                yield (1 - y * ((x - x[first]) @ w + y[first])).max(), w, y[first] - x[first] @ w, alpha
