"""Sequential forward and backward selection of features."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import combinations, count
from random import Random

from quizgen.core import (
    Array,
    Axis,
    Count,
    Exercise,
    InputError,
    Label,
    Message,
    Mistake,
    Number,
    Part,
    Size,
    Subset,
    Trace,
    Work,
    Written,
    convention,
    drawn,
    integers,
    numbers,
    tied_best,
)
from quizgen.core.figures import Curve, Plot, Points

MOST_FEATURES = 8
SUBSETS = Size(Message("subsets"), 3, 2**MOST_FEATURES - 1)
MEMBERS = Size(Message("features of a subset"), 1, MOST_FEATURES, ragged=True)
PAIR = Size(Message("counts"), 2, 2)

Features = frozenset[int]


@dataclass(frozen=True)
class Options:
    search: str = convention("forward", "backward")
    features: int = drawn(5, 4)


@dataclass(frozen=True)
class Given:
    subsets: tuple[tuple[int, ...], ...] = integers(
        Message("Subsets of the features"), SUBSETS, MEMBERS, high=MOST_FEATURES
    )
    errors: Array = numbers(Message("The validation error of each subset"), SUBSETS, low=0)
    other: tuple[int, int] | None = integers(
        Message("The numbers of features to choose from and to keep in another task"), PAIR, high=1000, default=None
    )

    @cached_property
    def table(self) -> dict[Features, Fraction]:
        return dict(zip(map(frozenset, self.subsets), self.errors, strict=True))

    @property
    def dimension(self) -> int:
        return max(map(max, self.subsets))


RANKED_ONCE = Mistake(
    "ranked-once",
    Message(
        "The features were taken in the order of the first round; each round must compare the remaining ones anew."
    ),
)
NO_STOP = Mistake("no-stop", Message("The search went on to the end; it stops as soon as no step lowers the error."))
EXHAUSTIVE = Mistake(
    "best-of-the-table", Message("This is the best subset of the whole table, but the greedy search never reaches it.")
)
LAST_ROUND = Mistake(
    "last-round-not-counted", Message("The models of the last round, which brings no gain, are trained too and count.")
)
FULL_MODEL = Mistake(
    "full-model-not-counted",
    Message("The model with all the features is trained too and counts."),
    when=lambda _, options: options.search == "backward",
)


def parts(given: Given, options: Options) -> list[Part]:
    subset, first = Subset(Label(range(1, given.dimension + 1)), never_empty=True), start(given.dimension, options)
    after = Message("The subset after each round that changes it")
    listed = [
        Part(
            "rounds",
            after,
            subset,
            "F_{#1}",
            (Axis("F_{#}"),),
            5 if given.other else 7,
            start=first,
            longest=given.dimension,
        ),
        Part("selected", Message("The features that are selected in the end"), subset, "F"),
        Part("error", Message("Their validation error"), Number(low=0), "E(F)"),
        Part("models", Message("The number of models that this search trains"), Count(), "M"),
    ]
    if given.other:
        prompt = Message(
            "The number of models trained in another task, where the same search runs until it has %(k)s of %(d)s features, whatever the errors",
            d=given.other[0],
            k=given.other[1],
        )
        listed.append(Part("other_models", prompt, Count(), "M'", weight=2))
    return listed


def start(d: int, options: Options) -> Features:
    return frozenset(() if options.search == "forward" else range(1, d + 1))


def moves(F: Features, d: int, options: Options) -> dict[int, Features]:
    """The subset that each feature's addition, or removal, would lead to."""
    return {j: F ^ {j} for j in range(1, d + 1) if (j in F) == (options.search == "backward") and F ^ {j}}


def improves(scores: Mapping[int, Fraction], F: Features, given: Given) -> bool:
    return bool(scores) and (not F or min(scores.values()) < given.table[F])


def solve(given: Given, options: Options, work: Work) -> None:
    d, E = given.dimension, given.table
    F = start(d, options)
    full = int(bool(F) and not work.makes(FULL_MODEL))
    first = {j: E[subset] for j, subset in moves(F, d, options).items()}
    trained = []
    for row in count():
        subsets = moves(F, d, options)
        scores = {j: E[subset] for j, subset in subsets.items()}
        if work.makes(RANKED_ONCE) and scores:
            scores = {j: scores[j] for j in sorted(scores, key=first.__getitem__)[:1]}
        trained.append(len(subsets))
        work.note("seen", (row,), {"F": F, "error": E.get(F), "subsets": subsets, "scores": scores})
        needed = bool(scores) if work.makes(NO_STOP) else improves(scores, F, given)
        if not work.goes_on("rounds", row, needed=needed):
            break
        F = work.choose("rounds", (row,), {subsets[j]: scores[j] for j in scores} if needed else {F: 0}, min)

    best = work.note("best", (), min(E, key=E.__getitem__))
    selected = work.step("selected", (), best if work.makes(EXHAUSTIVE) else F)
    work.step("error", (), E.get(selected, E[F]), also=[] if work.makes(EXHAUSTIVE) else [E[F]])
    counted = work.note("trained", (), [n for n in [full, *(trained[:-1] if work.makes(LAST_ROUND) else trained)] if n])
    work.step("models", (), sum(counted))
    if given.other:
        many, kept = given.other
        rounds = work.note("other_rounds", (), range(many, many - kept if options.search == "forward" else kept, -1))
        work.step("other_models", (), full + sum(rounds))


def validate(given: Given, options: Options) -> None:
    seen = set()
    for n, subset in enumerate(given.subsets, 1):
        if len(set(subset)) < len(subset) or frozenset(subset) in seen:
            raise InputError(Message("this repeats a feature, or an earlier subset"), "subsets", f"[{n}]")
        seen.add(frozenset(subset))
    if given.other and given.other[1] >= given.other[0]:
        raise InputError(Message("the second number, of features to keep, must be less than the first"), "other")
    first = start(given.dimension, options)
    reached = {first}
    while reached:  # Every way through ties, as a student may take any.
        reached = {subset for F in reached for subset in successors(F, given, options)}
    if not successors(first, given, options):
        raise InputError(Message("no removal lowers the error, so the search has no step to take"), "errors")


def successors(F: Features, given: Given, options: Options) -> list[Features]:
    """The subsets that the search may go on to from `F`. The table must hold all that it compares."""
    subsets = moves(F, given.dimension, options)
    for subset in [F, *subsets.values()]:
        if subset and subset not in given.table:
            cause = Message("the search needs the error of the subset %(subset)s", subset=str(sorted(subset)))
            raise InputError(cause, "subsets")
    scores = {j: given.table[subset] for j, subset in subsets.items()}
    return [subsets[j] for j in tied_best(scores, min)] if improves(scores, F, given) else []


def draw(rng: Random, options: Options) -> Written:
    """Rank the subsets so that the search takes a chosen path and misses the best, then give out errors by rank."""
    d = options.features
    subsets = [frozenset(subset) for size in range(1, d + 1) for subset in combinations(range(1, d + 1), size)]
    loss = {subset: rng.random() + (1 / len(subset) if len(subset) < d else 0.7) for subset in subsets}
    F, rounds = start(d, options), rng.randint(2, d - 1 - (options.search == "backward"))
    visited = {F}
    for j in rng.sample(range(1, d + 1), rounds):
        rivals = set(moves(F, d, options).values())
        visited |= rivals
        loss[F ^ {j}] = min(loss[subset] for subset in rivals | {F} if subset) - rng.uniform(0.01, 0.1)
        F ^= {j}
    for subset in moves(F, d, options).values():
        visited.add(subset)
        loss[subset] = max(loss[subset], loss[F] + rng.uniform(0.01, 0.2))
    unseen = [subset for subset in subsets if subset not in visited]
    loss[rng.choice([subset for subset in unseen if len(subset) > 1] or unseen)] = -1
    least = rng.randint(2, 14)
    percent = dict(
        zip(sorted(loss, key=loss.__getitem__), sorted(rng.sample(range(least, 50), len(loss))), strict=True)
    )
    many = rng.randint(10, 30)
    steps = rng.randint(3, 7)
    return {
        "subsets": [sorted(subset) for subset in subsets],
        "errors": [Fraction(percent[subset], 100) for subset in subsets],
        "other": [many, steps if options.search == "forward" else many - steps],
    }


def path(given: Given, options: Options, trace: Trace) -> Plot:
    def place(subset: Features) -> tuple[int, Fraction]:
        return len(subset), given.table[subset]

    tried = {subset for seen in trace["seen"] for subset in [seen["F"], *seen["subsets"].values()] if subset}
    # Set to one side, where they hide no trained subset of the same size.
    untried = [(len(subset) + 0.2, error) for subset, error in given.table.items() if subset not in tried]
    return Plot(
        Message("Each subset's error against its size, and the path of the search."),
        [
            Curve([place(seen["F"]) for seen in trace["seen"] if seen["F"]], Message("path of the search")),
            Points(sorted(map(place, tried)), Message("trained")),
            *([Points(untried, Message("not trained"), 1)] if untried else []),
        ],
        Message("number of features"),
        "E",
        equal_scales=False,
        ticks={size: str(size) for size in range(1, given.dimension + 1)},
    )


EXERCISE = Exercise(
    title=Message("Sequential feature selection"),
    given=Given,
    options=Options,
    validate=validate,
    draw=draw,
    parts=parts,
    solve=solve,
    mistakes=(RANKED_ONCE, NO_STOP, EXHAUSTIVE, LAST_ROUND, FULL_MODEL),
    figures={"path": path},
)
