from typing import Any

import numpy as np


def distances(a: Any, b: Any) -> Any:
    return np.array([np.linalg.norm(point - b, axis=1) for point in a])


def centred(gram: Any) -> Any:
    """The inner products of the points about their mean, from those about any origin."""
    J = np.eye(len(gram)) - 1 / len(gram)
    return J @ gram @ J


def inner_products(D: Any) -> Any:
    """By the law of cosines about the first point, then centred."""
    return centred((D[0, :, None] ** 2 + D[0] ** 2 - D**2) / 2)


def leading(matrix: Any, count: int) -> tuple[Any, Any]:
    """The largest eigenvalues, and their unit eigenvectors as rows."""
    values, vectors = np.linalg.eigh(matrix)
    return values[::-1][:count], vectors.T[::-1][:count]


def means(matrix: Any) -> Any:
    return np.append(matrix.mean(axis=0), matrix.mean())


def nearest(lengths: Any, k: int) -> Any:
    """The places of the `k` least; of those that differ only by noise, the first."""
    return np.argsort([float(f"{length:.10e}") for length in lengths], kind="stable")[:k]
