from typing import Any

import numpy as np


def solve(given: Any, options: Any) -> dict[str, Any]:
    """Stagewise minimisation of the exponential loss: weights and normalisers come from the running score."""
    x, y = given.x, np.array(given.y)
    candidates = [
        (feature + 1, threshold, side)
        for feature, values in enumerate(map(np.unique, x.T))
        for threshold in (values[1:] + values[:-1]) / 2
        for side in (1, -1)
    ]

    def margins(stump: Any) -> Any:
        return y * stump[2] * np.where(x[:, int(stump[0]) - 1] <= stump[1], 1, -1)

    rows: dict[str, Any] = {name: [] for name in ("stumps", "error", "alpha", "Z", "D")}
    score = np.zeros(len(y))
    for m in range(options.rounds if given.stumps is None else len(given.stumps)):
        loss = np.exp(-score)
        edges = [round(loss @ margins(stump) / loss.sum(), 11) for stump in candidates]
        stump = candidates[int(np.argmax(edges))] if given.stumps is None else given.stumps[m]
        edge = loss @ margins(stump) / loss.sum()
        score += np.arctanh(edge) * margins(stump)
        after = np.exp(-score)
        found = stump, (1 - edge) / 2, np.arctanh(edge), after.sum() / loss.sum(), after / after.sum()
        for row, value in zip(rows.values(), found, strict=True):
            row.append(value)
    return rows | {"final_errors": set(np.flatnonzero(score < 1e-12) + 1)}
