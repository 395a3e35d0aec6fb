"""What the linear reductions share: samples of classes, and their within-class scatter."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from typing import Any

import numpy as np

import quizgen.core as qg
from quizgen.exercises import _classes

FEATURES = qg.Size("features", 2, 5)
AXES = [(a, side * b) for a in (1, 2, 3) for b in (1, 2, 3) for side in (1, -1) if math.gcd(a, b) == 1]
LEAST_CORRELATION_EIGENVALUE = 1e-7
"""Below this a matrix is singular to a student's three digits, and nearly so to a twin's floats."""
POOL = 6
WITHIN = "scatter", "covariance", "priors", "covariance-n-1", "priors-n-1", "pooled"
"""The ways to make the within-class matrix from each class's scatter; `within_factors` defines them."""
WITH_PRIORS = "priors", "priors-n-1"
OTHER_WITHIN = {"covariance-n-1": "covariance", "priors-n-1": "priors"}
"""For each way that divides by one less than a class's size, the way that divides by its size."""

TOTAL_SCATTER = qg.Mistake(
    "total-scatter",
    "The points were centred on the overall mean; for $S_W$ each is centred on the mean of its own class.",
)
DIVIDED = qg.Mistake(
    "scatter-divided",
    "Each class's scatter was divided by its number of points; this $S_W$ adds the plain sums.",
    when=lambda _, options: options.within == "scatter",
)
UNDIVIDED = qg.Mistake(
    "scatter-not-divided",
    "The plain sums were added; this $S_W$ divides each class's scatter by its number of points.",
    when=lambda _, options: options.within in OTHER_WITHIN.values(),
)
PLAIN_SUMS = qg.Mistake(
    "scatter-not-scaled",
    "The plain sums were added; each class's scatter has a factor in this $S_W$.",
    when=lambda _, options: options.within in (*OTHER_WITHIN, "pooled"),
)
OVER_N = qg.Mistake(
    "divided-by-n",
    "Each class's scatter was divided by $N_k$; this $S_W$ divides it by $N_k - 1$.",
    when=lambda _, options: options.within in OTHER_WITHIN,
)
WITHIN_MISTAKES = TOTAL_SCATTER, DIVIDED, UNDIVIDED, PLAIN_SUMS, OVER_N


def samples(classes: qg.Size) -> Any:
    return qg.numbers(_classes.SAMPLES, classes, _classes.POINTS, FEATURES, symbol=_classes.SAMPLE_SYMBOL)


def prior_probabilities(classes: qg.Size) -> Any:
    return qg.numbers("Prior probabilities", classes, sums_to_one=True, positive=True, symbol="P_{#1}", default=None)


@dataclass(frozen=True)
class Samples:
    classes: tuple[qg.Array, ...] = samples(_classes.CLASSES)
    priors: qg.Array = prior_probabilities(_classes.CLASSES)

    @property
    def weights(self) -> qg.Array:
        """The priors, which are equal unless given."""
        return qg.array([1] * len(self.classes)) / len(self.classes) if self.priors is None else self.priors

    @property
    def sizes(self) -> qg.Array:
        return qg.array([len(points) for points in self.classes])

    @property
    def points(self) -> qg.Array:
        return np.vstack(self.classes)

    @property
    def dimension(self) -> int:
        return len(self.classes[0].T)


def scatter_parts(given: Samples, weights: tuple[int, int], names: Sequence[str] | None = None) -> list[qg.Part]:
    """The class means and the within-class scatter."""
    axes = qg.Axis(r"\mathbf{m}_{#}", len(given.classes), names), qg.Axis("x_{#}", given.dimension)
    return [
        qg.Part("means", "The mean of each class", qg.Number(), "m_{#1,#2}", axes, weights[0]),
        qg.symmetric_part("Sw", "The within-class scatter matrix $S_W$", "(S_W)", given.dimension, weights[1]),
    ]


def within_factors(counts: qg.Array, priors: qg.Array, within: str) -> qg.Array:
    """What each class's scatter is multiplied by in the within-class matrix."""
    if within in ("scatter", "pooled"):
        return counts / counts / (1 if within == "scatter" else counts.sum() - len(counts))
    return (priors if within in WITH_PRIORS else 1) / (counts - (within in OTHER_WITHIN))


def within_scatter(given: Samples, within: str, work: qg.Work) -> tuple[qg.Array, qg.Array]:
    """Record and return the class means and the within-class matrix."""
    means = work.table("means", [qg.mean(points) for points in given.classes])
    if work.makes(UNDIVIDED) or work.makes(PLAIN_SUMS):
        within = "scatter"
    elif work.makes(DIVIDED) or work.makes(OVER_N):
        within = OTHER_WITHIN.get(within, "covariance")
    factors = work.note("factors", within_factors(given.sizes, given.weights, within))
    terms = []
    for k, points in enumerate(given.classes):
        centre = qg.mean(given.points) if work.makes(TOTAL_SCATTER) else means[k]
        centred = work.step("centred", k, points - centre)
        terms.append(work.step("term", k, work.step("scatter", k, qg.dot(centred.T, centred)) * factors[k]))
    return means, work.table("Sw", sum(terms))


def is_nearly_singular(matrix: qg.Array) -> bool:
    """Of a covariance or scatter matrix, whatever the units of its features."""
    s = np.sqrt(qg.floats(matrix.diagonal()))
    return not s.all() or np.linalg.eigvalsh(qg.floats(matrix) / np.outer(s, s))[0] < LEAST_CORRELATION_EIGENVALUE


def validate_classes(given: Samples, options: Any) -> None:
    unused = 'priors are used only with the option within = "priors" or "priors-n-1"'
    qg.require(given.priors is None or options.within in WITH_PRIORS, unused, "priors")
    if options.within in OTHER_WITHIN:
        _classes.require_two_points(given.classes)
    means = {tuple(qg.mean(points)) for points in given.classes}
    qg.require(len(means) > 1, "the classes have the same mean, so no direction separates them", "classes")
    singular = "the within-class scatter is singular, or nearly: add points, or drop a redundant feature"
    qg.require(not is_nearly_singular(sum(qg.scatter(x, qg.mean(x)) for x in given.classes)), singular, "classes")


def class_shapes(rng: Random, counts: Sequence[int], factors: qg.Array, d: int) -> tuple[list[qg.Array], qg.Array, int]:
    """Each class's offsets from its mean, and the within-class matrix as whole numbers over a denominator.

    Of a few shapes for each class, it takes the combination with the least denominator.
    """
    reach = 1 if d > 2 and min(counts) > 3 else 2
    pools = [np.array([_classes.balanced_offsets(rng, count, reach, d) for _ in range(POOL)]) for count in counts]
    denominator = math.lcm(*(factor.denominator for factor in factors))
    sums = np.zeros((d, d), dtype=int)
    for pool, factor in zip(pools, factors, strict=True):
        sums = sums[..., None, :, :] + pool.transpose(0, 2, 1) @ pool * int(factor * denominator)
    common = np.gcd(np.gcd.reduce(sums, axis=(-1, -2)), denominator)
    picks = np.unravel_index(common.argmax(), common.shape)
    offsets = [pool[pick] for pool, pick in zip(pools, picks, strict=True)]
    return offsets, sums[picks] // common[picks], denominator // int(common[picks])
