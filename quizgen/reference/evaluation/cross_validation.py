from typing import Any

import numpy as np

POWERS = {"constant": {"c": 0}, "origin": {"a": 1}, "line": {"w": 1, "b": 0}}
"""Each model's parameters, with the power of x that each multiplies."""


def solve(given: Any, options: Any) -> dict[str, Any]:
    """Every model is one general least-squares problem, and t is the mean difference over its standard error."""
    results: dict[str, Any] = {}
    errors = given.errors
    if errors is None:
        folds, errors = np.array(given.folds or range(len(given.x))), []
        held = [folds == k for k in np.unique(folds)]
        for model in options.models.split("-"):
            design = given.x[:, None] ** list(POWERS[model].values())
            fits = np.array([np.linalg.lstsq(design[~out], given.y[~out], rcond=None)[0] for out in held])
            results |= dict(zip(POWERS[model], fits.T, strict=True))
            errors.append([np.mean((design @ fit - given.y)[out] ** 2) for fit, out in zip(fits, held, strict=True)])
    means, d = np.mean(errors, axis=1), np.subtract(*errors)
    t = d.mean() / np.sqrt(d.var(ddof=1) / len(d))
    results |= {"errors": errors, "means": means, "choice": means.argmin() + 1, "differences": d, "t": t}
    verdict = "Y" if abs(t) > (given.critical or 0) else "N"
    return results | {"mean_difference": d.mean(), "s": d.std(ddof=1), "significant": verdict}
