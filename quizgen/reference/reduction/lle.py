from typing import Any

import numpy as np

from quizgen.reference.reduction._embedding import distances, nearest


def solve(given: Any, options: Any) -> dict[str, Any]:
    """Least squares without a constraint, the last weight being what the others leave of 1."""
    rows = np.sort(nearest(distances([given.new], given.x)[0], given.k))
    offsets = given.x[rows] - given.new
    design = np.vstack([offsets.T, np.sqrt(given.ridge or 0) * np.eye(given.k)])
    free = np.linalg.lstsq(design[:, :-1] - design[:, -1:], -design[:, -1], rcond=None)[0]
    w = np.append(free, 1 - free.sum())
    return {
        "neighbours": frozenset((rows + 1).tolist()),
        "C": np.inner(offsets, offsets),
        "weights": w,
        "error": np.sum((w @ offsets) ** 2),
        "place": w @ given.z[rows],
    }
