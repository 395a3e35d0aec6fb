"""AdaBoost with decision stumps."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import accumulate, compress, pairwise
from random import Random

import numpy as np

import quizgen.core as qg

SAMPLES = qg.Size("samples", 2, 30)
FEATURES = qg.Size("features", 1, 5)
ROUNDS = qg.Size("rounds", 1, 6)
STUMP = qg.Size("entries of a stump (feature, threshold, sign)", 3, 3)
MOST_LABELLINGS = 400
MOST_BARS = 60


@dataclass(frozen=True)
class Options:
    rounds: int = qg.quantity(2, 1, 3, 4, low=ROUNDS.least, high=ROUNDS.most, whole=True)
    points: int = qg.drawn(10, 6, 7, 8, 9)
    features: int = qg.drawn(1, 2)
    stumps: str = qg.drawn("found", "given")


@dataclass(frozen=True)
class Given:
    x: qg.Array = qg.numbers("The samples, one a row", SAMPLES, FEATURES, symbol="x_{#1,#2}")
    y: tuple[int, ...] = qg.integers("Their labels, 1 or -1", SAMPLES, among=(1, -1))
    stumps: qg.Array = qg.numbers("A stump for each round: feature, threshold, sign", ROUNDS, STUMP, default=None)

    def rounds(self, options: Options) -> int:
        return options.rounds if self.stumps is None else len(self.stumps)

    def votes(self, stump: qg.Array) -> qg.Array:
        feature, threshold, side = stump
        return np.where(self.x[:, int(feature) - 1] <= threshold, int(side), -int(side))

    @cached_property
    def splits(self) -> list[tuple[int, qg.Real, qg.Array]]:
        """Each feature and midpoint, in order, and which samples the stump with sign 1 gets wrong there."""
        return [
            (feature, threshold, self.votes((feature, threshold, 1)) != self.y)
            for feature, column in enumerate(self.x.T, 1)
            for threshold in ((low + high) / 2 for low, high in pairwise(sorted(set(column))))
        ]

    def is_stump(self, stump: qg.Array) -> bool:
        return stump[0] in range(1, self.x.shape[1] + 1) and stump[2] in (1, -1)


NOT_NORMALISED = qg.Mistake("not-normalised", "The new weights were not divided by $Z$, so they do not sum to 1.")
NO_HALF = qg.Mistake("no-half", r"The factor $\frac12$ is missing from $\alpha$.")
EXPONENT_SIGN = qg.Mistake(
    "exponent-sign", "The exponent has the wrong sign: the weight of a misclassified sample must grow."
)
UNWEIGHTED = qg.Mistake(
    "unweighted-error",
    "The error counts the misclassified samples; it must add up their weights.",
    when=lambda given, options: given.rounds(options) > 1,
)
OTHER_EXPONENT = NO_HALF, EXPONENT_SIGN
"""The mistakes under which Z and the new weights no longer follow from the error alone."""


def parts(given: Given, options: Options) -> list[qg.Part]:
    M, N = given.rounds(options), len(given.y)
    rounds, after = (qg.Axis("m=#", M),), (qg.Axis("D_{#}", range(2, M + 2)), qg.Axis("i=#", N))
    stump = qg.Vector(["j", r"\theta", "s"], qg.Number(exact=True), given.is_stump)
    found = r"Each round's stump: feature $j$, threshold $\theta$, sign $s$"
    error, start = qg.Number(0, 1, trivial=(0, 0.5, 1)), [Fraction(1, N)] * N
    errs = "The numbers of the samples that the final classifier gets wrong"
    return [
        *([qg.Part("stumps", found, stump, "h_{#1}", rounds, 4)] if given.stumps is None else []),
        qg.Part("error", r"The weighted errors $\varepsilon_m$", error, r"\varepsilon_{#1}", rounds),
        qg.Part("alpha", r"The coefficients $\alpha_m$", qg.Number(trivial=(0,)), r"\alpha_{#1}", rounds),
        qg.Part("Z", "The normalisers $Z_m$", qg.Number(low=0, trivial=(0, 1)), "Z_{#1}", rounds),
        qg.Part("D", "The sample weights after each round", qg.PROBABILITY, "D_{#1}(#2)", after, 2, start=start),
        qg.Part("final_errors", errs, qg.Subset(qg.Label(range(1, N + 1), points=given.x))),
    ]


def best_stump(given: Given, work: qg.Work, m: int, D: qg.Array) -> qg.Array:
    """Record the stump of least weighted error. Any stump that does as well is right, wherever its threshold lies."""
    errors: dict[tuple[int, int], qg.Real] = {}
    table: dict[int, list[tuple[qg.Real, qg.Real, qg.Real]]] = {}
    weights = D if work.exact else D.astype(float).tolist()
    whole = qg.total(weights)
    for n, (feature, threshold, wrong) in enumerate(given.splits):
        error = qg.total(compress(weights, wrong))
        errors |= {(n, 1): error, (n, -1): whole - error}
        table.setdefault(feature, []).append((threshold, error, whole - error))
    work.note("candidates", m, table)
    best, *ties = (qg.array([*given.splits[n][:2], side]) for n, side in qg.tied_best(errors, min))
    work.note("ties", m, len(ties))

    def nearest(entry: qg.Array) -> qg.Array:
        return entry if any((given.votes(entry) == given.votes(stump)).all() for stump in (best, *ties)) else best

    return work.step("stumps", m, best, also=ties, nearest=nearest)


def boost(given: Given, work: qg.Work, m: int, D: qg.Array, wrong: qg.Array) -> tuple[qg.Real, qg.Array]:
    """One round, given which samples its stump gets `wrong`: the stump's coefficient and the new weights."""
    weighted = Fraction(int(wrong.sum()), len(D)) if work.makes(UNWEIGHTED) else qg.total(D[wrong])
    error = work.step("error", m, weighted, shortcuts=lambda: [1 - qg.total(D[~wrong])])
    cause = "the stump of round %(m)s has error %(error)s, so its coefficient is infinite"
    qg.require(error not in (0, 1), cause, m=m + 1, error=error)
    odds = work.note("odds", m, (1 - error) / error)
    alpha = work.step("alpha", m, qg.ln(odds) / (1 if work.makes(NO_HALF) else 2))

    exponent = -alpha if work.makes(EXPONENT_SIGN) else alpha
    up, down = work.step("factors", m, qg.array([qg.exp(exponent), qg.exp(-exponent)]))
    scaled = work.step("scaled", m, D * np.where(wrong, up, down))
    Z = work.step(
        "Z",
        m,
        qg.total(scaled),
        also=lambda: [error * up + (1 - error) * down],
        shortcuts=lambda: [2 * qg.sqrt(error * (1 - error))],
        unless=OTHER_EXPONENT,
    )
    if work.makes(NOT_NORMALISED):
        return alpha, work.table("D", scaled, at=m)
    multipliers = work.note("multipliers", m, qg.array([1 / (2 * error), 1 / (2 - 2 * error)]))
    return alpha, work.table(
        "D",
        scaled / Z,
        at=m,
        also=lambda: [scaled / qg.total(scaled)],
        shortcuts=lambda: [D * np.where(wrong, *multipliers)],
        unless=OTHER_EXPONENT,
    )


def solve(given: Given, options: Options, work: qg.Work) -> None:
    D, terms = qg.array([Fraction(1, len(given.y))] * len(given.y)), []
    for m in range(given.rounds(options)):
        stump = best_stump(given, work, m, D) if given.stumps is None else given.stumps[m]
        votes = given.votes(stump)
        wrong = votes != given.y
        work.note(
            "rounds", m, {"stump": stump, "D": D, "wrong": wrong, "numbers": wrong.nonzero()[0] + 1, "votes": votes}
        )
        alpha, D = boost(given, work, m, D, wrong)
        terms.append(float(alpha) * votes)
        work.note("sums", m, qg.array([qg.total(D), qg.total(D[wrong])]))
    f = work.note("f", [value if abs(value) > 1e-12 else 0 for value in map(qg.total, zip(*terms, strict=True))])
    work.step("final_errors", frozenset(i + 1 for i, y in enumerate(given.y) if qg.sign(f[i]) != y))


def validate(given: Given, options: Options) -> None:
    if given.stumps is None:
        qg.require(given.splits, "all the samples are the same, so there is no threshold between them", "x")
    for m, stump in enumerate([] if given.stumps is None else given.stumps, 1):
        cause = "a stump is a feature's number, a threshold, and the sign 1 or -1"
        qg.require(given.is_stump(stump), cause, "stumps", m)


def draw(rng: Random, options: Options) -> qg.Written | None:
    """Choose how many samples the first stump misses, so that variants differ from the first round on."""
    count = options.points
    misses = rng.randint(1, count * 3 // 8)
    for _ in range(MOST_LABELLINGS):
        columns = [sorted(rng.sample(range(count + 6), count)), [rng.choice((1, 2, 3, 4)) for _ in range(count)]]
        y = [rng.choice([1, -1]) for _ in range(count)]
        lefts, ones = list(accumulate(y[:-1])), y.count(1)
        errors = [ones - left for left in lefts] + [count - ones + left for left in lefts]
        if min(errors) != misses or errors.count(misses) > 1:
            continue
        written = {"x": list(zip(*columns[: options.features], strict=True)), "y": y}
        problem = EXERCISE.problem(written, options)
        if workable(problem.given, options, problem.sketch):
            return written if options.stumps == "found" else written | {"stumps": problem.sketch["stumps"]}
    return None


def workable(given: Given, options: Options, trace: qg.Trace) -> bool:
    is_clear = "ties" not in trace or sum(trace["ties"]) <= max(0, options.rounds - 2)
    is_mixed = min(given.y.count(1), given.y.count(-1)) >= 2
    return is_clear and is_mixed and max(trace["error"]) < 0.42 and all(abs(value) > 0.03 for value in trace["f"])


def weights(given: Given, options: Options, trace: qg.Trace) -> qg.Plot | None:
    rows = [trace["rounds"][0]["D"], *trace["D"]]
    if len(rows) * len(given.y) > MOST_BARS:
        return None
    bars = [qg.Bars(row, qg.subscript("D", m)) for m, row in enumerate(rows, 1)]
    alt = "The weight of each sample, at the start and after each round."
    return qg.Plot(alt, bars, "i", "D(i)", equal_scales=False)


MISTAKES, FIGURES = (NOT_NORMALISED, NO_HALF, EXPONENT_SIGN, UNWEIGHTED), {"weights": weights}
EXERCISE = qg.Exercise("AdaBoost", Given, parts, solve, Options, draw, validate, workable, MISTAKES, FIGURES)
