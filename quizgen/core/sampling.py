"""Small numbers for generators."""

from fractions import Fraction
from itertools import pairwise, product
from random import Random

from quizgen.core.rationals import ratio


def distribution(rng: Random, size: int, denominator: int = 10, least: int = 1) -> list[Fraction]:
    """`size` multiples of 1/`denominator` that sum to 1, each at least `least`/`denominator`."""
    spare = denominator - size * (least - 1)
    cuts = [0, *sorted(rng.sample(range(1, spare), size - 1)), spare]
    return [ratio(high - low + least - 1, denominator) for low, high in pairwise(cuts)]


def lattice_points(rng: Random, count: int, low: int, high: int, dimension: int = 2) -> list[tuple[int, ...]]:
    """`count` different points whose coordinates are whole numbers from `low` to `high`."""
    return rng.sample(list(product(range(low, high + 1), repeat=dimension)), count)
