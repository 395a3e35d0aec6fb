"""Linear discriminant analysis for several classes."""

from dataclasses import dataclass
from random import Random

import numpy as np

import quizgen.core as qg
from quizgen.exercises import _classes
from quizgen.exercises.reduction import _embedding, _linear

CLASSES = qg.Size("classes", 2, 6)
PAIR = qg.Size("counts", 2, 2)
REACH = 4
PLACEMENTS = 1500


@dataclass(frozen=True)
class Options:
    within: str = qg.convention(*_linear.WITHIN)
    classes: int = qg.drawn(3, 4)
    points: int = qg.drawn(3, 2)
    sizes: str = qg.drawn("equal", "unequal")


@dataclass(frozen=True)
class Given(_linear.Samples):
    classes: tuple[qg.Array, ...] = _linear.samples(CLASSES)
    priors: qg.Array = _linear.prior_probabilities(CLASSES)
    other: tuple[int, int] | None = qg.integers(
        "The numbers of classes and of features in another task", PAIR, default=None
    )

    @property
    def task(self) -> tuple[int, int]:
        """The numbers of classes and features whose rank bound is asked."""
        return self.other or (len(self.classes), self.dimension)


def between_weights(given: Given, options: Options) -> qg.Array:
    return given.weights if options.within in _linear.WITH_PRIORS else given.sizes


MEAN_OF_MEANS = qg.Mistake(
    "mean-of-means",
    r"The class means were averaged alike; in $\mathbf{m}$ each has the weight that it has in $S_B$.",
    when=lambda given, options: len(set(between_weights(given, options))) > 1,
)
UNWEIGHTED = qg.Mistake(
    "between-unweighted", "The terms of $S_B$ were added as they are; each must be multiplied by its weight."
)
BETWEEN_ONLY = qg.Mistake("between-only", "The eigenproblem of $S_B$ was solved; it must be that of $S_W^{-1} S_B$.")
WRONG_ORDER = qg.Mistake("wrong-order", "This is an eigenvector of $S_B S_W^{-1}$; the order is $S_W^{-1} S_B$.")
SMALLEST = qg.Mistake(
    "smallest-eigenvalue", "This is the eigenvector of the smallest eigenvalue; the largest separates best."
)
ONE_PER_CLASS = qg.Mistake(
    "rank-of-classes",
    r"The weighted differences $\mathbf{m}_k - \mathbf{m}$ sum to zero, so $K$ classes give at most $K - 1$.",
    when=lambda given, _: given.task[0] <= given.task[1],
)


def parts(given: Given, options: Options) -> list[qg.Part]:
    d, (classes, features) = given.dimension, given.task
    rank = qg.Message(
        "The highest rank that $S_B$ can have in any task with %(classes)s classes and %(features)s features",
        classes=classes,
        features=features,
    )
    values, w = "The eigenvalues of $S_W^{-1} S_B$, largest first", qg.Direction(qg.headings("w_{#}", d), possible=any)
    return [
        *_linear.scatter_parts(given, (1, 2)),
        qg.row_part("mean", r"The overall mean $\mathbf{m}$", "m_{#}", d),
        qg.symmetric_part("Sb", "The between-class scatter matrix $S_B$", "(S_B)", d, 2),
        qg.row_part("eigenvalues", values, r"\lambda_{#}", d, 2, qg.Number(low=0)),
        qg.Part("w", r"The direction $\mathbf{w}$ that maximises $J$", w, r"\mathbf{w}"),
        qg.Part("rank", rank, qg.Count(), r"\operatorname{rank} S_B"),
    ]


def solve(given: Given, options: Options, work: qg.Work) -> None:
    means, Sw = _linear.within_scatter(given, options.within, work)
    weights = work.note("weights", between_weights(given, options))
    m = qg.mean(means) if work.makes(MEAN_OF_MEANS) else weights @ means / work.note("weight", weights.sum())
    pooled = () if options.within in _linear.WITH_PRIORS else lambda: [qg.mean(given.points)]
    m = work.table("mean", m, shortcuts=pooled, unless=[MEAN_OF_MEANS])
    terms = [work.step("outer", k, np.outer(row, row)) for k, row in enumerate(work.step("apart", means - m))]
    Sb = work.table("Sb", sum(terms) if work.makes(UNWEIGHTED) else np.tensordot(weights, terms, 1))
    classes, features = given.task
    work.step("rank", min(classes if work.makes(ONE_PER_CLASS) else classes - 1, features))

    inverted = work.step("inverse", qg.inverse(Sw))
    M = work.step("M", Sb if work.makes(BETWEEN_ONLY) else inverted @ Sb)
    values = qg.spectrum(work, "eigenvalues", M)
    value, M = values[-1 if work.makes(SMALLEST) else 0], M.T if work.makes(WRONG_ORDER) else M
    w = qg.eigenvector(work, "w", (), M, value, length=neat_length(M, value) if work.exact else 1)
    if work.exact:
        qg.eigen.note_working(work, M, value)
        work.note("adjugate", inverted * work.note("det", qg.det(Sw)))
        w = _embedding.rational_or_floats(w)
        work.note("quotient", qg.array([w @ Sb @ w, w @ Sw @ w, (w @ Sb @ w) / (w @ Sw @ w)]))


def neat_length(M: qg.Array, value: qg.Real) -> qg.Real:
    """The length at which the eigenvector has whole entries, if it can have."""
    v = qg.eigen.in_whole_numbers(qg.eigen.eigenspace(M, value)[0])
    return qg.norm(v) if all(qg.is_rational(entry) and entry.denominator == 1 for entry in v) else 1


def validate(given: Given, options: Options) -> None:
    _linear.validate_classes(given, options)
    qg.require(given.task[0] >= 2, "a task has at least two classes", "other")


def draw(rng: Random, options: Options) -> qg.Written | None:
    """Shape the classes, then place their means so that a chosen direction solves Sb w = λ Sw w."""
    K = options.classes
    shares, multiples = (rng.sample([2] + [1] * (K - 1), K) for _ in range(2))
    counts = [options.points * (n if options.sizes == "unequal" else 1) for n in multiples]
    priors = qg.array(shares) / (K + 1)
    factors = _linear.within_factors(qg.array(counts), priors, options.within)
    offsets, whole, denominator = _linear.class_shapes(rng, counts, factors, 2)
    if denominator > 6 or not whole[0, 1] or not 0 < qg.det(whole) <= 50 * sum(counts):
        return None
    weights = np.array(shares if options.within in _linear.WITH_PRIORS else counts)
    apart = class_means(rng, whole, weights, denominator / (K + 1 if options.within in _linear.WITH_PRIORS else 1))
    if apart is None:
        return None
    m = np.array(rng.sample([-3, -2, -1, 1, 2, 3, 4, 5], 2))
    return {
        "classes": [(m + centre + shape).tolist() for centre, shape in zip(apart, offsets, strict=True)],
        "priors": list(priors) if options.within in _linear.WITH_PRIORS else None,
        "other": [rng.randint(4, 26), rng.randint(3, 40)],
    }


def class_means(rng: Random, Sw: qg.Array, weights: qg.Array, scale: float) -> qg.Array | None:
    """Whole vectors of weighted sum 0, for which `scale` · Sw⁻¹Sb has a short eigenvector and simple eigenvalues."""
    grid = np.indices([2 * REACH + 1] * 2).reshape(2, -1).T - REACH
    free = grid[np.random.default_rng(rng.getrandbits(32)).integers(len(grid), size=(PLACEMENTS, len(weights) - 1))]
    last, rest = np.divmod(-(weights[:-1] @ free), weights[-1])
    means = np.concatenate([free, last[:, None]], axis=1)[~rest.any(axis=1) & (np.abs(last).max(axis=1) <= REACH + 1)]
    Sb = means.transpose(0, 2, 1) @ (means * weights[:, None])
    M = scale * np.linalg.inv(Sw) @ Sb
    traces, finest = M.trace(axis1=1, axis2=2), 2 if scale == 1 and weights.sum() < 7 else 6
    for w in np.array(rng.sample(_linear.AXES, len(_linear.AXES))):
        within, between = Sw @ w, Sb[..., 0] * w[0] + Sb[..., 1] * w[1]
        along = np.flatnonzero((between[:, 0] * within[1] == between[:, 1] * within[0]) & (Sb[:, 0, 1] != 0))
        large = scale * (between[along] @ w) / (within @ w)
        steady = are_steady(M[along], large, traces[along] - large)
        for n, value in zip(along[steady], large[steady], strict=True):
            if qg.are_simple([value, traces[n] - value, traces[n]], finest) and qg.are_distinct(means[n]):
                return means[n]
    return None


def are_steady(M: qg.Array, large: qg.Array, small: qg.Array) -> qg.Array:
    """Whether rounding moves the answers little: neither the second eigenvalue nor a row of M − λI is a near miss of 0."""
    least = np.abs(M - large[:, None, None] * np.eye(2)).min(axis=(1, 2))
    return (0.2 * large < small) & (small < 0.6 * large) & (0.6 * large < 60) & (least > 0.1 * large)


def workable(given: Given, options: Options, trace: qg.Trace) -> bool:
    return qg.are_distinct(given.points)


def axis(given: Given, options: Options, trace: qg.Trace) -> qg.Plot | None:
    if given.dimension != 2:
        return None
    m, w = qg.floats(trace["mean"]), qg.floats(trace["w"])
    along = (qg.floats(given.points) - m) @ w / (w @ w)
    line = qg.Curve(m + np.outer([along.min(), along.max()], 1.15 * w), "w", arrow=True)
    return qg.Plot("The samples and the best discriminant direction.", [line, *_classes.class_points(given.classes)])


MISTAKES = *_linear.WITHIN_MISTAKES, MEAN_OF_MEANS, UNWEIGHTED, BETWEEN_ONLY, WRONG_ORDER, SMALLEST, ONE_PER_CLASS
FIGURES = {"axis": axis}
EXERCISE = qg.Exercise(
    "Discriminant analysis of several classes",
    Given,
    parts,
    solve,
    Options,
    draw,
    validate,
    workable,
    MISTAKES,
    FIGURES,
)
