from typing import Any

import numpy as np


def solve(given: Any, options: Any) -> dict[str, Any]:
    """Assign by the linear discriminants of the centres, move them by least squares, and sum the cost over pairs."""
    origin = given.x[0]
    x, centres, k = given.x - origin, given.centres - origin, len(given.centres)
    results: dict[str, Any] = {}
    for t in range(1, options.iterations + 1):
        labels = (2 * x @ centres.T - (centres**2).sum(axis=1)).argmax(axis=1)
        indicators = np.eye(k)[labels]
        centres = centres + np.linalg.lstsq(indicators, x - centres[labels], rcond=None)[0]
        results[f"assignment_{t}"] = labels + 1
        results["final_centres" if t == options.iterations else f"centres_{t}"] = centres + origin
    clusters = [x[labels == j] for j in set(labels)]
    return results | {"cost": sum(((c[:, None] - c) ** 2).sum() / (2 * len(c)) for c in clusters)}
