from typing import Any


def solve(given: Any, options: Any) -> dict[str, Any]:
    """Variances from the differences between pairs, and the error from its definition, without the decomposition."""
    g = given.predictions
    y = given.f[None] if given.y is None else given.y
    misses = g[:, None] - y
    terms = {"bias2": misses.mean(axis=(0, 1)) ** 2, "variance": _half_mean_square_difference(g)}
    if given.y is not None:
        terms["noise"] = _half_mean_square_difference(y)
    return terms | {
        "f": y.mean(axis=0),
        "mean": g.mean(axis=0),
        "averages": [term.mean() for term in terms.values()],
        "error": (misses**2).mean() + (given.noise or 0),
    }


def _half_mean_square_difference(rows: Any) -> Any:
    return ((rows[:, None] - rows) ** 2).mean(axis=(0, 1)) / 2
