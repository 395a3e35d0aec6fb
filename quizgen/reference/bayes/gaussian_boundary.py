from typing import Any

import numpy as np

from quizgen.reference._fitting import interpolate


def solve(given: Any, options: Any) -> dict[str, Any]:
    """Evaluate the log-odds numerically, and recover the boundary's coefficients from its values on a grid."""
    means, covariances = given.means, given.covariances
    if given.classes is not None:
        means = [x.mean(axis=0) for x in given.classes]
        covariances = [np.atleast_2d(np.cov(x.T, ddof=options.divisor == "n-1")) for x in given.classes]
    priors = [0.5, 0.5] if given.priors is None else given.priors
    roots = [np.linalg.cholesky(C) for C in covariances]

    def log_odds(x: Any) -> float:
        first, second = (
            np.log(prior) - np.log(np.diag(root)).sum() - (np.linalg.solve(root, x - m) ** 2).sum() / 2
            for prior, m, root in zip(priors, means, roots, strict=True)
        )
        return float(first - second)

    return {
        "m1": means[0],
        "m2": means[1],
        "C1": covariances[0],
        "C2": covariances[1],
        "boundary": interpolate(log_odds, len(means[0]), 2),
        "decision": 1 if given.x is None or log_odds(given.x) >= 0 else 2,
    }
