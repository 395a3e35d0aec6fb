from typing import Any

import numpy as np

from quizgen.reference.reduction._embedding import distances, inner_products, leading, nearest


def solve(given: Any, options: Any) -> dict[str, Any]:
    """Dijkstra's algorithm from each point, the law of cosines, then `eigh`."""
    D = distances(given.x, given.x)
    np.fill_diagonal(D, np.inf)
    lists = [nearest(row, given.k) if given.k else np.flatnonzero(row <= given.radius * (1 + 1e-11)) for row in D]
    edges = np.full_like(D, np.inf)
    for i, chosen in enumerate(lists):
        edges[i, chosen] = edges[chosen, i] = D[i, chosen]
    G = np.array([dijkstra(edges, start) for start in range(len(D))])
    B = inner_products(G)
    (value,), (vector,) = leading(B, 1)
    neighbours = [frozenset((chosen + 1).tolist()) for chosen in lists]
    return {"neighbours": neighbours, "G": G, "B": B, "eigenvalue": value, "embedding": np.sqrt(value) * vector}


def dijkstra(edges: Any, start: int) -> Any:
    best, left = np.full(len(edges), np.inf), set(range(len(edges)))
    best[start] = 0
    while left:
        closest = min(left, key=best.__getitem__)
        left.remove(closest)
        best = np.minimum(best, best[closest] + edges[closest])
    return best
