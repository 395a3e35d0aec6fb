"""The choice between two simple regression models by cross-validation, and the paired t-test on the folds' errors."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import combinations, permutations, product
from random import Random

import quizgen.core as qg

SAMPLES, FOLDS, MODELS = qg.Size("samples", 2, 20), qg.Size("folds", 2, 30), qg.Size("models", 2, 2)
CRITICAL = {3: 4.303, 5: 2.776}
"""For a number of folds, the two-sided 5% point of Student's t with one degree of freedom fewer."""
NEAT_DEVIATIONS = [(-1, -1, 0, 1, 1), (-3, -1, 1, 1, 2), (-5, 0, 1, 1, 3), (-5, -3, 1, 2, 5), (-8, -1, 1, 3, 5)]
"""Each sums to 0, and has a whole standard deviation."""
NEAT_PLACES = [(1, 1, 2), (1, 2, 2), (0, 1, 2), (1, 1, 3)]
NEAT_TRIPLES = [(-1, 1, 2), (-2, -1, 1), (-1, 1, 3), (-3, -1, 1), (-1, 0, 1), (0, 1, 2)]
"""Inputs for three folds of ±x, and for three samples. Any two have a sum of squares that keeps slopes short."""


@dataclass(frozen=True)
class Options:
    models: str = qg.convention("constant-line", "constant-origin", "origin-line")
    t_test: bool = qg.convention(False, True)
    form: str = qg.drawn("leave-one-out", "folds", "errors")


@dataclass(frozen=True)
class Given:
    x: qg.Array = qg.numbers("The input of each sample", SAMPLES, default=None)
    y: qg.Array = qg.numbers("The target of each sample", SAMPLES, default=None)
    folds: tuple[int, ...] | None = qg.integers("Each sample's fold, if not one each", SAMPLES, high=20, default=None)
    errors: qg.Array = qg.numbers(
        "In place of samples: each model's error in each fold", MODELS, FOLDS, low=0, default=None
    )
    critical: Fraction | None = qg.numbers("The critical value of a two-sided t-test", positive=True, default=None)

    @cached_property
    def splits(self) -> list[tuple[list[int], list[int]]]:
        """For each fold, the positions of the samples that are trained on, and of those that are held out."""
        folds = list(enumerate(self.folds or range(1, len(self.x) + 1)))
        last = max(fold for _, fold in folds)
        return [([i for i, f in folds if f != k], [i for i, f in folds if f == k]) for k in range(1, last + 1)]

    @property
    def K(self) -> int:
        return len(self.splits if self.errors is None else self.errors.T)

    def is_tested(self, options: Options) -> bool:
        return options.t_test or self.errors is not None or self.critical is not None


NOT_HELD_OUT = qg.Mistake(
    "fitted-to-all",
    "The models were fitted to all the samples; a fold must be left out of the fit that it tests.",
    lambda given, options: given.errors is None,
)
TRAINING_ERROR = qg.Mistake(
    "training-error",
    "The errors are those on the training samples; a fold's error is measured on the samples that were held out.",
    lambda given, options: given.errors is None,
)
SUMMED = qg.Mistake(
    "errors-summed",
    "A fold's squared errors were only added up; its error is their mean.",
    lambda given, options: given.errors is None and len(given.x) > given.K,
)
REVERSED = qg.Mistake(
    "reversed", "The differences were taken the other way round, as model 2 less model 1.", Given.is_tested
)
DIVISOR = qg.Mistake(
    "divisor-k", "The variance of the differences was divided by $K$, not by $K - 1$.", Given.is_tested
)
NO_ROOT = qg.Mistake(
    "no-root-k", r"The mean difference was divided by $s$, not by its standard error $s/\sqrt{K}$.", Given.is_tested
)


def parts(given: Given, options: Options) -> list[qg.Part]:
    folds, models, size = qg.Axis("k=#", given.K), qg.Axis("m=#", 2), qg.Number(low=0)
    fits = {
        "constant": [qg.Part("c", "The constant that is fitted without each fold", qg.Number(), "c_{#1}", (folds,), 2)],
        "origin": [qg.Part("a", "The factor that is fitted without each fold", qg.Number(), "a_{#1}", (folds,), 2)],
        "line": [
            qg.Part("w", "The slope of the line without each fold", qg.Number(), "w_{#1}", (folds,), 2),
            qg.Part("b", "The intercept of the line without each fold", qg.Number(), "b_{#1}", (folds,), 2),
        ],
    }
    fitting = [part for model in options.models.split("-") for part in fits[model]]
    fitting.append(qg.Part("errors", "Each model's error on each fold", size, "E_{#1,#2}", (models, folds), 8))
    choosing = [
        qg.Part("means", "Each model's mean error", size, r"\bar{E}_{#1}", (models,), 5, aliases=("E_{#1}",)),
        qg.Part("choice", "The model to choose", qg.Label([1, 2]), "m", weight=1),
    ]
    testing = [
        qg.Part("differences", "The differences $d_k$", qg.Number(), "d_{#1}", (folds,), 3),
        qg.Part("mean_difference", "The mean difference", qg.Number(), r"\bar{d}", weight=2, aliases=("d",)),
        qg.Part("s", "The standard deviation of the differences", qg.Number(low=0, trivial=(0,)), "s", weight=4),
        qg.Part("t", "The t statistic", qg.Number(), "t", weight=4),
        *([qg.Part("significant", "Is the difference significant?", qg.YES_OR_NO)] if given.critical else []),
    ]
    return (fitting if given.errors is None else []) + choosing + (testing if given.is_tested(options) else [])


def fit(model: str, x: qg.Array, y: qg.Array, k: int, work: qg.Work) -> Sequence[qg.Real]:
    """The least-squares slope and intercept."""
    if model == "constant":
        return 0, work.step("c", k, qg.mean(y))
    if model == "origin":
        return work.step("a", k, qg.dot(x, y) / qg.dot(x, x)), 0
    mx, my = work.table("centre", [qg.mean(x), qg.mean(y)], k)
    dx, dy = x - mx, y - my
    Sxy, Sxx = work.table("sums", [qg.dot(dx, dy), qg.dot(dx, dx)], k)
    w = work.step("w", k, Sxy / Sxx)
    return w, work.step("b", k, my - w * mx, also=(lambda: list(y - w * x)) if len(x) == 2 else ())


def fold_errors(given: Given, options: Options, work: qg.Work) -> qg.Array:
    errors = qg.zeros(2, given.K)
    for m, model in enumerate(options.models.split("-")):
        for k, (train, test) in enumerate(given.splits):
            seen, used = (
                train + test if work.makes(NOT_HELD_OUT) else train,
                train if work.makes(TRAINING_ERROR) else test,
            )
            w, b = work.note("fits", (m, k), fit(model, given.x[seen], given.y[seen], k, work))
            residuals = given.y[used] - work.table("predictions", w * given.x[used] + b, (m, k))
            errors[m, k] = work.step(
                "errors", (m, k), qg.dot(residuals, residuals) / (1 if work.makes(SUMMED) else len(used))
            )
    return errors


def paired_test(given: Given, errors: qg.Array, means: qg.Array, work: qg.Work) -> None:
    d = work.table("differences", errors[1] - errors[0] if work.makes(REVERSED) else errors[0] - errors[1])
    mean = work.step("mean_difference", qg.mean(d), also=[means[0] - means[1]])
    divisor = given.K if work.makes(DIVISOR) else given.K - 1
    variance = work.step("variance", (d - mean) @ (d - mean) / divisor)
    qg.require(variance, "the difference is the same in every fold, so the t statistic is not defined")
    by_squares = (d @ d - given.K * mean**2) / divisor
    s = work.step("s", qg.sqrt(variance), also=[float(by_squares) ** 0.5] if by_squares > 0 else ())
    t = work.step("t", mean / s * (1 if work.makes(NO_ROOT) else qg.sqrt(given.K)))
    if given.critical:
        work.choose("significant", {"N": given.critical, "Y": abs(t)})


def solve(given: Given, options: Options, work: qg.Work) -> None:
    errors = work.note("table", fold_errors(given, options, work) if given.errors is None else given.errors)
    means = work.table("means", qg.mean(errors.T))
    work.choose("choice", dict(enumerate(means, 1)), pick=min)
    if given.is_tested(options):
        paired_test(given, errors, means, work)


def validate(given: Given, options: Options) -> None:
    present = {name for name in ("x", "y", "folds", "errors") if getattr(given, name) is not None}
    qg.require(
        present in ({"x", "y"}, {"x", "y", "folds"}, {"errors"}), "give x and y, with folds if you like; or only errors"
    )
    for k, (train, test) in enumerate(given.splits if given.errors is None else (), 1):
        qg.require(train and test, "there must be two or more folds, numbered from 1 with no gap", "folds")
        is_fixed = len(set(given.x[train])) > 1 if "line" in options.models else given.x[train].any()
        qg.require(is_fixed, "without fold %(k)s, the inputs that are left do not fix a slope", "x", k=k)


def paired_samples(rng: Random) -> Iterator[tuple[int, int, int]]:
    """x, y and the fold: three pairs at x = ±a, whose rises make the line through any two pairs come out in halves."""
    a = rng.sample(rng.choice(NEAT_PLACES), 3)
    rises = [*product(range(-6, 7, 2), repeat=3), *product(range(-5, 6, 2), repeat=3)]
    for i, j in combinations(range(3), 2):
        rises = [r for r in rises if (a[i] * r[i] + a[j] * r[j]) % (a[i] ** 2 + a[j] ** 2) == 0]
    for k, rise in enumerate(rng.choice(rises)):
        left = rng.randint(-1, 1) - rise // 2
        yield from [(-a[k], left, k + 1), (a[k], left + rise, k + 1)]


def three_samples(rng: Random) -> tuple[tuple[int, ...], tuple[int, ...]]:
    """x and y, such that the line through any two of the samples comes out in halves."""
    x, targets = rng.sample(rng.choice(NEAT_TRIPLES), 3), list(permutations(range(-2, 4), 3))
    for i, j in combinations(range(3), 2):
        targets = [y for y in targets if 2 * (y[i] - y[j]) % (x[i] - x[j]) == 0]
    return tuple(x), rng.choice(targets)


def draw(rng: Random, options: Options) -> qg.Written:
    if options.form == "errors":
        shift, sign = rng.choice([-1, 1]) * rng.randint(1, 7), rng.choice([-1, 1])
        B = [rng.randint(18, 32) for _ in range(5)]
        A = [e + shift + sign * d for e, d in zip(B, rng.sample(rng.choice(NEAT_DEVIATIONS), 5), strict=True)]
        return {"errors": qg.array([A, B]) / 100, "critical": CRITICAL[5]}
    centre = 0 if "origin" in options.models else rng.randint(3, 5)
    if options.form == "folds":
        x, y, folds = zip(*sorted(paired_samples(rng)), strict=True)
    else:
        (x, y), folds = three_samples(rng), ()
    slopes = [-2, -1, 0, 0, 1, 2] if folds else range(-3, 4)  # With these, either model may win.
    trend = rng.choice(slopes) * qg.array(x)
    samples = {"x": qg.array(x) + centre, "y": qg.array(y) + trend + centre + 1, "folds": folds or None}
    return samples | {"critical": CRITICAL[3] if options.t_test else None}


def workable(given: Given, options: Options, trace: qg.Trace) -> bool:
    """Every fit is in halves (or tenths, through the origin), and hardly an answer is 0."""
    fits = {name: qg.array(trace.get(name, [])) for name in "cawb"}
    is_neat = all(qg.are_simple(values * (10 if name == "a" else 2), 1) for name, values in fits.items())
    answers = [*trace["table"].flat, *(value for values in fits.values() for value in values)]
    is_short = qg.is_short_decimal(trace.get("mean_difference", 0)) and max(answers) < 30
    return is_neat and is_short and answers.count(0) + answers.count(1) <= 1


def picture(given: Given, options: Options, trace: qg.Trace) -> qg.Plot:
    layers = [qg.Bars(row, f"m = {m}") for m, row in enumerate(trace["table"], 1)]
    return qg.Plot("The error of each model on each fold.", layers, "k", "E", equal_scales=False)


EXERCISE = qg.Exercise(
    title="Cross-validation and the paired t-test",
    given=Given,
    options=Options,
    validate=validate,
    draw=draw,
    workable=workable,
    parts=parts,
    solve=solve,
    mistakes=(NOT_HELD_OUT, TRAINING_ERROR, SUMMED, REVERSED, DIVISOR, NO_ROOT),
    figures={"errors": picture},
)
