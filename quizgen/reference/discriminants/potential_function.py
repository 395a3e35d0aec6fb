import math
from typing import Any

import numpy as np
from numpy.polynomial.hermite import hermvander

from quizgen.reference._fitting import interpolate


def solve(given: Any, options: Any) -> dict[str, Any]:
    """Keep the list of corrections, and evaluate the kernel afresh each time: the Hermite one as a product of sums."""
    x = np.vstack(given.classes)
    y = np.repeat([1, -1], [len(points) for points in given.classes])

    def kernel(a: Any, b: Any) -> float:
        if options.kernel == "exponential":
            return math.exp(-given.alpha * round(math.dist(a, b) ** 2, 11))
        return float((hermvander(a, options.degree) * hermvander(b, options.degree)).sum(axis=1).prod())

    corrected: list[int] = []

    def bumps(point: Any) -> float:
        """Unrounded: the kernel's rounding keeps ties between samples, but shows where close bumps cancel."""
        return math.fsum(y[j] * math.exp(-given.alpha * math.dist(point, x[j]) ** 2) for j in corrected)

    def d(point: Any) -> float:
        terms = [y[j] * kernel(np.asarray(point), x[j]) for j in corrected]
        is_noise = options.kernel == "hermite" and abs(math.fsum(terms)) < 1e-12 * sum(map(abs, terms))
        return 0.0 if is_noise else math.fsum(terms)

    potentials: list[float] = []
    last_correction = 0
    while len(potentials) <= min(last_correction + len(x), 1000):
        j = len(potentials) % len(x)
        potentials.append(d(x[j]))
        if y[j] * potentials[-1] <= 0:
            corrected.append(j)
            last_correction = len(potentials) - 1
    return {
        "potentials": potentials,
        "coefficients": np.bincount(corrected, minlength=len(x)) * y,
        "d": bumps if options.kernel == "exponential" else interpolate(d, x.shape[1], options.degree),
    }
