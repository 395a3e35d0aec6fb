from typing import Any

import numpy as np


def solve(given: Any, options: Any) -> dict[str, Any]:
    """The dual form: count how often each class gains or loses each sample, and score through the Gram matrix."""
    x = np.array([[*point, 1] for points in given.classes for point in points])
    member = np.repeat(np.eye(len(given.classes), dtype=bool), [len(points) for points in given.classes], axis=0)
    start = np.zeros((len(given.classes), x.shape[1])) if given.W0 is None else given.W0
    gram, counts, last = given.step * x @ x.T, np.zeros(member.shape), -1
    history: list[Any] = []
    while len(history) < 1000:
        scores = x @ start.T + gram @ counts
        sizes = np.abs(x) @ (np.abs(start).T + given.step * np.abs(x).T @ np.abs(counts))
        rivals = ~member & (scores >= scores[member][:, None] - 1e-14 * sizes.max(axis=1, keepdims=True))
        failing = np.flatnonzero(rivals.any(axis=1))
        if not len(failing):
            break
        last = failing[((failing - last - 1) % len(x)).argmin()]
        counts[last] += 1.0 * member[last] - (rivals if options.punish == "rivals" else ~member)[last]
        history.append(start + given.step * counts.T @ x)
    return {"updates": [W.ravel() for W in history], "W": history[-1]}
