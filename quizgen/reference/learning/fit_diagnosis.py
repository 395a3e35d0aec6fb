from typing import Any

import numpy as np

CURES = [
    {"larger-model", "weaker-penalty", "nonlinear-features"},
    {"more-data", "stronger-penalty", "bagging"},
    {"field-data", "reweighting"},
]


def solve(given: Any, options: Any) -> dict[str, Any]:
    """Each error exceeds the attainable one by a running sum of the gaps: solve that triangular system."""
    excess = np.array([given.training, given.validation, given.test]) - given.attainable
    gaps = np.linalg.solve(np.tri(3), excess).T.round(15)
    largest = gaps.argmax(axis=1)
    remedies = [np.isin(given.remedies, list(CURES[k])).argmax() for k in largest]
    return {"gaps": gaps, "diagnosis": ["ABC"[k] for k in largest], "remedy": ["ABCDEFGH"[k] for k in remedies]}
