from typing import Any

import numpy as np


def solve(given: Any, options: Any) -> dict[str, Any]:
    """A softmax of log densities from Cholesky factors, then numpy's weighted mean and covariance."""
    x, (n, d) = given.x, given.x.shape
    labels = np.array(given.labels or [0] * n)
    count = labels.max() if given.weights is None else len(given.weights)
    gamma = (labels[:, None] == np.arange(1, count + 1)).astype(float)
    if not labels.all():
        sigmas = given.variances[:, None, None] * np.eye(d) if given.covariances is None else given.covariances
        roots = np.linalg.cholesky(sigmas)
        whitened = np.linalg.solve(roots, (x[labels == 0] - given.means[:, None]).transpose(0, 2, 1))
        logs = np.log(given.weights) - np.linalg.slogdet(roots)[1] - (whitened**2).sum(axis=1).T / 2
        gamma[labels == 0] = np.exp(logs - np.logaddexp.reduce(logs, axis=1, keepdims=True))
    means = np.array([np.average(x, axis=0, weights=column) for column in gamma.T])
    spreads = [np.cov(x.T, aweights=column, bias=True).reshape(d, d)[np.triu_indices(d)] for column in gamma.T]
    results = {"responsibilities": gamma[labels == 0], "new_weights": gamma.mean(axis=0)}
    if d == 1:
        return results | {"new_means": means.ravel(), "new_variances": np.ravel(spreads)}
    return results | {"new_means": means, "new_covariances": spreads}
