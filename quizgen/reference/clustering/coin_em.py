from typing import Any

import numpy as np


def solve(given: Any, options: Any) -> dict[str, Any]:
    """Add up the log odds toss by toss; each new bias is a weighted mean of single tosses."""
    pi, p, q = given.theta
    is_head = np.arange(given.tosses) < np.array(given.y)[:, None]
    odds = np.log(pi / (1 - pi)) + np.where(is_head, np.log(p / q), np.log((1 - p) / (1 - q))).sum(axis=1)
    from_b, from_c = 1 / (1 + np.exp(-odds)), 1 / (1 + np.exp(odds))
    biases = [np.average(is_head, axis=0, weights=share).mean() for share in (from_b, from_c)]
    _, firsts = np.unique(given.y, return_index=True)
    return {"mu": from_b[firsts[::-1]], "new_theta": [from_b.mean(), *biases]}
