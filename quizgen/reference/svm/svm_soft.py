from typing import Any

import numpy as np


def solve(given: Any, options: Any) -> dict[str, Any]:
    """The hinge loss in augmented coordinates; a multiplier over C is minus a slope of the hinge at its sample."""
    terms = np.column_stack([given.x, np.ones(len(given.y))]) * np.append(given.w, given.b)
    f, noise = terms.sum(axis=1), 1e-14 * np.abs(terms).sum(axis=1)
    shortfall = 1 - f * given.y
    hinge = (shortfall + np.abs(shortfall)) / 2
    return {
        "f": f,
        "slack": hinge,
        "objective": np.linalg.norm(given.w) ** 2 / 2 + given.C * hinge[shortfall > noise].sum(),
        "multiplier": np.select([shortfall > noise, shortfall < -noise], ["C", "A"], "B").tolist(),
        "misclassified": frozenset(np.flatnonzero(hinge > 1 + noise) + 1),
    }
