"""Many fractions at once, as whole numbers over one denominator.

`Fraction` makes and reduces a new object at every operation, which is most of a solver's time. A sum or a matrix product
of whole numbers needs that only once, at its end.
"""

import math
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from typing import Any

import numpy as np


@lru_cache(maxsize=4096)
def ratio(numerator: int, denominator: int) -> Fraction:
    """The fraction. Numbers that are fit to work by hand come up again and again, so they are kept."""
    return Fraction(int(numerator), int(denominator))


ratios: Any = np.frompyfunc(ratio, 2, 1)
"""`ratio` for each of an array of numerators."""


def numerators(numbers: Sequence[int | Fraction]) -> tuple[list[int], int]:
    """The numerators over the least common denominator, and that. They are Python's integers, which cannot overflow."""
    pairs = [number.as_integer_ratio() for number in numbers]
    common = math.lcm(*[bottom for _, bottom in pairs])
    return [int(top) * (common // int(bottom)) for top, bottom in pairs], common


def scaled(values: Any) -> tuple[Any, int] | None:
    """The same for an array, if it holds nothing but fractions."""
    flat = values.ravel().tolist()
    if set(map(type, flat)) != {Fraction}:
        return None
    tops, common = numerators(flat)
    return np.fromiter(tops, object, len(tops)).reshape(values.shape), common
