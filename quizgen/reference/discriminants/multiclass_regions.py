from typing import Any

import numpy as np


def solve(given: Any, options: Any) -> dict[str, Any]:
    """Count positive signs, or the wins in a tournament of the classes."""
    x = np.column_stack([given.x, np.ones(len(given.x))])
    values, noise = x @ given.W.T, 1e-14 * np.abs(x) @ np.abs(given.W).T
    values[np.abs(values) <= noise] = 0
    return {"values": values, "decisions": [_decision(d, options.scheme) for d in values]}


def _decision(d: Any, scheme: str) -> int:
    if scheme == "argmax":
        return int(d.argmax()) + 1
    if scheme == "one-vs-rest":
        return int(d.argmax()) + 1 if d.all() and (d > 0).sum() == 1 else 0
    count = int(np.ceil(np.sqrt(2 * len(d))))
    first, second = np.triu_indices(count, 1)
    wins = np.bincount(np.concatenate([first[d > 0], second[d < 0]]), minlength=count)
    return int(wins.argmax()) + 1 if wins.max() == count - 1 else 0
