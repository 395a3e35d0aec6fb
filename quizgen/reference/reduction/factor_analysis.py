from itertools import combinations
from typing import Any

import numpy as np


def solve(given: Any, options: Any) -> dict[str, Any]:
    """x as one linear map of unit sources; or the loadings by least squares on ln|σᵢⱼ| = ln|vᵢ| + ln|vⱼ|."""
    if given.V is not None:
        mixing = np.hstack([given.V, np.diag(np.sqrt(given.psi))])
        Sigma, h = mixing @ mixing.T, np.linalg.norm(given.V, axis=1) ** 2
        return {"Sigma": Sigma, "communalities": h, "proportion": h.sum() / Sigma.trace()}
    Sigma, unit = given.Sigma, np.eye(len(given.Sigma))
    pairs = [pair for pair in combinations(range(len(Sigma)), 2) if Sigma[pair]]
    logs = np.linalg.lstsq([unit[i] + unit[j] for i, j in pairs], [np.log(abs(Sigma[p])) for p in pairs], rcond=None)[0]
    v = np.exp(logs) * np.sign(Sigma[0])
    return {"loadings": v, "communalities": v**2, "psi": Sigma.diagonal() - v**2, "proportion": v @ v / Sigma.trace()}
