"""The naive Bayes classifier on discrete features."""

from dataclasses import dataclass
from functools import cached_property
from random import Random

from quizgen.core import (
    PROBABILITY,
    Array,
    Axis,
    Exercise,
    InputError,
    Label,
    Message,
    Mistake,
    Part,
    Size,
    Trace,
    Work,
    Written,
    array,
    convention,
    drawn,
    integers,
)
from quizgen.exercises._posterior import POSTERIOR, distribution_steps

SAMPLES = Size(Message("samples"), 2, 60)
FEATURES = Size(Message("features"), 1, 8)
MOST_CLASSES = 6


@dataclass(frozen=True)
class Options:
    smoothing: int = convention(0, 1)
    classes: int = drawn(2, 3)
    features: int = drawn(3, 2, 4)


@dataclass(frozen=True)
class Given:
    x: tuple[tuple[int, ...], ...] = integers(Message("The samples, one a row"), SAMPLES, FEATURES, low=-999, high=999)
    y: tuple[int, ...] = integers(Message("Their classes"), SAMPLES, low=-999, high=999)
    query: tuple[int, ...] = integers(Message("A point to classify"), FEATURES, low=-999, high=999)
    levels: tuple[int, ...] | None = integers(
        Message("How many values each feature can take, if more than those that occur"), FEATURES, high=60, default=None
    )

    @cached_property
    def classes(self) -> list[int]:
        return sorted(set(self.y))

    @cached_property
    def values(self) -> list[list[int]]:
        """The values of each feature that occur, in the samples or in the query."""
        return [sorted(set(column)) for column in zip(*self.x, self.query, strict=True)]

    @cached_property
    def S(self) -> Array:
        return array(self.levels or [len(values) for values in self.values])

    @cached_property
    def sizes(self) -> Array:
        return array([self.y.count(c) for c in self.classes])

    @cached_property
    def matches(self) -> Array:
        """For each class and feature, the number of samples that have the query's value."""
        return array([[self.count(c, j, value) for j, value in enumerate(self.query)] for c in self.classes])

    def count(self, c: int, j: int, value: int) -> int:
        return sum(label == c and row[j] == value for row, label in zip(self.x, self.y, strict=True))


def is_smoothed(given: Given, options: Options) -> bool:
    return options.smoothing > 0


NO_PRIOR = Mistake(
    "no-prior", Message("The prior was left out of the scores; it multiplies the conditional probabilities.")
)
OVER_ALL = Mistake(
    "divided-by-all",
    Message("The counts were divided by the number of all samples; a conditional probability counts within its class."),
)
UNSMOOTHED = Mistake(
    "not-smoothed", Message("These are plain frequencies; Laplace smoothing adds 1 to every count."), is_smoothed
)
RAW_PRIOR = Mistake(
    "prior-not-smoothed", Message("The prior is a plain frequency; here it is smoothed too."), is_smoothed
)
CLASSES_FOR_VALUES = Mistake(
    "classes-for-values",
    Message(
        "The number of classes was added to the denominator; a conditional probability needs the feature's number of values, $S_j$."
    ),
    when=lambda given, options: is_smoothed(given, options) and any(len(given.classes) != given.S),
)


def parts(given: Given, options: Options) -> list[Part]:
    classes = Axis("c=#", given.classes)
    return [
        Part("prior", Message("The priors $P(y = c)$"), PROBABILITY, "P(y = #1)", (classes,), 2),
        Part(
            "conditional",
            Message(r"The conditional probabilities $P(x_j = a_j \mid y = c)$"),
            PROBABILITY,
            r"P(x_{#2} = a_{#2} \mid y = #1)",
            (classes, Axis("j=#", len(given.query))),
            3,
        ),
        Part(
            "scores",
            Message(r"The scores $s_c = P(y = c,\ \mathbf{x} = \mathbf{a})$"),
            PROBABILITY,
            "s_{#1}",
            (classes,),
            2,
        ),
        Part(
            "posterior",
            Message(r"The posteriors $P(y = c \mid \mathbf{x} = \mathbf{a})$"),
            POSTERIOR,
            r"P(y = #1 \mid \mathbf{a})",
            (classes,),
            2,
        ),
        Part("decision", Message(r"The class of $\mathbf{a}$"), Label(given.classes), r"\hat{y}"),
    ]


def solve(given: Given, options: Options, work: Work) -> None:
    N, K = len(given.y), len(given.classes)
    extra = 0 if work.makes(UNSMOOTHED) else options.smoothing
    prior_extra = 0 if work.makes(RAW_PRIOR) else extra
    prior = distribution_steps(work, "prior", (given.sizes + prior_extra) / (N + prior_extra * K))

    within = N if work.makes(OVER_ALL) else given.sizes[:, None]
    S = K if work.makes(CLASSES_FOR_VALUES) else given.S
    conditional = work.table("conditional", (given.matches + extra) / (within + extra * S))
    likelihood = work.step("likelihood", (), conditional.prod(axis=1))
    scores = work.table("scores", likelihood if work.makes(NO_PRIOR) else prior * likelihood)
    posterior = distribution_steps(work, "posterior", scores / work.step("evidence", (), scores.sum()))
    by_score = work.choose("largest", (), dict(zip(given.classes, scores, strict=True)))
    best = [c for c, p in zip(given.classes, posterior, strict=True) if p == max(posterior)]
    decision = work.step("decision", (), by_score, also=[c for c in best if c != by_score])
    if work.exact:
        work.note("best", (), best)
        for j in range(len(given.query)):
            estimates = work.note("estimates", (j,), all_estimates(given, decision, j, extra))
            work.note("sums", (j,), estimates.sum())


def all_estimates(given: Given, c: int, j: int, extra: int) -> Array:
    """The probability in class `c` of every value of feature `j`."""
    counts = [given.count(c, j, value) for value in given.values[j]]
    unseen = [0] * (int(given.S[j]) - len(counts))
    return (array(counts + unseen) + extra) / (given.y.count(c) + extra * given.S[j])


def validate(given: Given, options: Options) -> None:
    if not 2 <= len(given.classes) <= MOST_CLASSES:
        raise InputError(Message("there must be from 2 to %(most)s different classes", most=MOST_CLASSES), "y")
    for j, values in enumerate(given.values):
        if given.S[j] < len(values):
            cause = Message("%(count)s different values of this feature occur", count=len(values))
            raise InputError(cause, "levels", f"[{j + 1}]")
    if not options.smoothing and not any(map(all, given.matches)):
        cause = Message("every class lacks one of these values, so all the scores are 0; set smoothing = 1")
        raise InputError(cause, "query")


def draw(rng: Random, options: Options) -> Written:
    """Choose how many samples of each class match the query, then fill in the other values."""
    classes = rng.choice([(-1, 1), (0, 1), (1, 2)]) if options.classes == 2 else (1, 2, 3)
    sizes = rng.sample(range(3, 10 if options.classes == 2 else 8), options.classes)
    levels = [3, *(rng.choice([2, 3]) for _ in range(options.features - 1))]
    rng.shuffle(levels)
    query = [rng.randint(1, S) for S in levels]

    def column(size: int, S: int, wanted: int) -> list[int]:
        matching = rng.randint(1 - options.smoothing, size - 1)
        others = [value for value in range(1, S + 1) if value != wanted]
        return rng.sample([wanted] * matching + rng.choices(others, k=size - matching), size)

    samples = [
        (row, c)
        for c, size in zip(classes, sizes, strict=True)
        for row in zip(*(column(size, S, wanted) for S, wanted in zip(levels, query, strict=True)), strict=True)
    ]
    x, y = zip(*rng.sample(samples, len(samples)), strict=True)
    return {"x": x, "y": y, "query": query}


def workable(given: Given, options: Options, trace: Trace) -> bool:
    is_varied = min(given.S) > 1 and max(given.S) > 2
    is_short = max(score.denominator for score in trace["scores"]) <= 250 * 4 ** (
        options.features - 2 + options.smoothing
    )
    return is_varied and is_short and len(given.y) <= 16 and min(trace["posterior"]) > 0.02


EXERCISE = Exercise(
    title=Message("Naive Bayes"),
    given=Given,
    options=Options,
    validate=validate,
    draw=draw,
    workable=workable,
    parts=parts,
    solve=solve,
    mistakes=(NO_PRIOR, OVER_ALL, UNSMOOTHED, RAW_PRIOR, CLASSES_FOR_VALUES),
)
