"""A polynomial's coefficients from its values."""

from collections.abc import Callable
from itertools import product
from typing import Any

import numpy as np


def interpolate(function: Callable[[Any], Any], dimension: int, degree: int) -> dict[tuple[int, ...], float]:
    """The coefficients, by powers, of `function`: a polynomial of at most `degree` in each variable."""
    powers = np.array(list(product(range(degree + 1), repeat=dimension)))
    grid = powers - degree // 2
    design = np.prod(grid[:, None, :] ** powers, axis=2)
    coefficients = np.linalg.solve(design, [function(point.astype(float)) for point in grid])
    return {tuple(map(int, p)): float(c) for p, c in zip(powers, coefficients, strict=True)}
