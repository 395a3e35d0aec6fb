from typing import Any

import numpy as np


def priors(given: Any) -> Any:
    return np.full(len(given.classes), 1 / len(given.classes)) if given.priors is None else given.priors


def pairwise_scatter(points: Any, weights: Any) -> Any:
    """Σ wᵢ(xᵢ − m)(xᵢ − m)ᵀ about the weighted mean, from the differences of all pairs: no mean is taken."""
    differences = points[:, None] - points
    return np.einsum("i,j,ijk,ijl->kl", weights, weights, differences, differences) / (2 * weights.sum())


def within(given: Any, options: Any) -> Any:
    terms = []
    for points, prior in zip(given.classes, priors(given), strict=True):
        weight = {"scatter": 1, "covariance": 1 / len(points), "priors": prior / len(points)}[options.within]
        terms.append(pairwise_scatter(points, np.full(len(points), weight)))
    return sum(terms)
