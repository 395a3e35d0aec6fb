from typing import Any

import numpy as np


def solve(given: Any, options: Any) -> dict[str, Any]:
    """Smoothing as made-up samples, one of each class and of each value; then plain means, and scores in logarithms."""
    x, y, copies = np.array(given.x), np.array(given.y), options.smoothing
    classes = np.unique(y)
    levels = given.levels or [len(np.union1d(column, [value])) for column, value in zip(x.T, given.query, strict=True)]
    prior = (np.append(y, classes.repeat(copies))[:, None] == classes).mean(axis=0)
    hits = x == given.query
    made_up = [(np.arange(count) == 0).repeat(copies) for count in levels]
    conditional = np.array(
        [[np.append(hits[y == c, j], more).mean() for j, more in enumerate(made_up)] for c in classes]
    )
    logs = np.log(prior) + np.log(conditional).sum(axis=1)
    return {
        "prior": prior,
        "conditional": conditional,
        "scores": np.exp(logs),
        "posterior": np.exp(logs - np.logaddexp.reduce(logs)),
        "decision": classes[logs.argmax()],
    }
