from math import comb
from typing import Any

import numpy as np


def solve(given: Any, options: Any) -> dict[str, Any]:
    """Walk downhill on the cube of bit masks, and count the corners that were looked at."""
    d, is_forward = max(map(max, given.subsets)), options.search == "forward"
    E = np.full(2**d, np.inf)
    E[[sum(1 << (j - 1) for j in subset) for subset in given.subsets]] = given.errors
    mask, rounds = 0 if is_forward else 2**d - 1, []
    seen = {mask}
    while True:
        neighbours = mask ^ (1 << np.arange(d))
        is_open = (neighbours > mask) == is_forward
        seen |= set(neighbours[is_open].tolist())
        errors = np.where(is_open, E[neighbours], np.inf)
        if errors.min() >= E[mask]:
            break
        mask = int(neighbours[errors.argmin()])
        rounds.append({j + 1 for j in range(d) if mask >> j & 1})
    key = {"rounds": rounds, "selected": rounds[-1], "error": E[mask], "models": len(seen - {0})}
    if given.other:
        n, k = given.other
        key["other_models"] = n * k - comb(k, 2) if is_forward else 1 + comb(n + 1, 2) - comb(k + 1, 2)
    return key
