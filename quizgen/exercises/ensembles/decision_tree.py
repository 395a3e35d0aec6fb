"""A whole decision tree, grown by information gain, gain ratio or the Gini index."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from random import Random

import quizgen.core as qg
from quizgen.core.rationals import ratio, ratios
from quizgen.exercises.ensembles._trees import Node, Split, Table, picture

NOISE = 1e-12
"""A gain below this is floating-point error in the difference of two equal entropies."""


@dataclass(frozen=True)
class Options:
    criterion: str = qg.convention("gain", "gain-ratio", "gini")
    numeric: bool = qg.drawn(True, False)


@dataclass(frozen=True)
class Trial:
    """A split that was tried at a node: each branch's counts of the classes and its impurity, and their weighted mean."""

    split: Split
    counts: list[list[int]]
    impurities: list[qg.Real]
    remaining: qg.Real


PLAIN_MEAN = qg.Mistake(
    "branches-averaged", "The branches were averaged equally; each is weighted by its share of the samples."
)
NATS = qg.Mistake(
    "natural-logarithm",
    r"Natural logarithms were used; entropy in bits takes $\log_2$.",
    lambda given, options: options.criterion != "gini",
)
PLAIN_GAIN = qg.Mistake(
    "gain-for-ratio",
    "The gains were not divided by the split information.",
    lambda given, options: options.criterion == "gain-ratio",
)
PURITY = qg.Mistake(
    "purity-for-gini",
    r"The Gini index was taken as $\sum_k p_k^2$; it is $1$ less that sum.",
    lambda given, options: options.criterion == "gini",
)


def parts(given: Table, options: Options) -> list[qg.Part]:
    count, is_gini = len(given.columns), options.criterion == "gini"
    names: list[int | str] = [*map(qg.category_latex, given.feature_names or ())] or [*range(1, count + 1)]
    A, heading = ("#1", "#") if given.feature_names else ("A_{#1}", "A_{#}")
    impurity = qg.Message("The Gini index of the classes") if is_gini else qg.Message("The entropy of the classes")
    prompt, symbol = {
        "gain": (qg.Message("The information gain of each feature at the root"), f"g(D, {A})"),
        "gain-ratio": (qg.Message("The gain ratio of each feature at the root"), f"g_R(D, {A})"),
        "gini": (qg.Message("The Gini index of each feature at the root"), rf"\mathrm{{Gini}}(D, {A})"),
    }[options.criterion]
    numeric, feature = (qg.Axis(heading, names[given.first_numeric :]),), qg.numbered(count, given.feature_names)
    leaves, below = qg.Grouping(qg.headings("i=#", len(given.y)), range(1, len(given.y) + 1)), ("splits",)
    tested = qg.Message("The feature that each split tests, the root first")
    homes = qg.Message("The leaf of each sample; number the leaves in the order of their first samples")
    weight = 9 if given.numeric is None else 7
    found = [
        qg.Part("impurity", impurity, qg.Number(0, trivial=(0,)), r"\mathrm{Gini}(D)" if is_gini else "H(D)", weight=2),
        qg.Part("thresholds", "The best threshold at the root", qg.Number(), f"t({A})", numeric, 2),
        qg.Part("scores", prompt, qg.Number(negligible=NOISE), symbol, (qg.Axis(heading, names),), weight),
        qg.Part("splits", tested, feature, axes=(qg.Axis("n=#"),), weight=3, longest=given.most_splits),
        qg.Part("leaves", homes, leaves, weight=4, needs=below),
        qg.Part("error", "The training error rate", qg.PROBABILITY, needs=below),
        qg.Part("prediction", "The class of the new sample", given.classes.kind, r"\hat{y}", needs=below),
    ]
    absent = {"thresholds": given.numeric is None, "prediction": not given.point}
    return [part for part in found if not absent.get(part.name)]


def impurity(counts: Sequence[int], options: Options, at: qg.Index, work: qg.Work) -> qg.Real:
    """The Gini index or the entropy of these counts."""
    shares = work.table("shares", [ratio(count, sum(counts)) for count in counts if count], at)
    if options.criterion == "gini":
        return qg.dot(shares, shares) if work.makes(PURITY) else 1 - qg.dot(shares, shares)
    return qg.total(-p * (qg.ln(p) if work.makes(NATS) else qg.log2(p)) for p in shares)


def tried(given: Table, options: Options, node: Node, split: Split, work: qg.Work) -> Trial:
    j, counts = split.feature, [given.classes.counts(side) for side in split.branches(given, node.samples).values()]
    each = [work.step("branch", (j, v), impurity(row, options, (j + 1, v), work)) for v, row in enumerate(counts)]
    sizes = [1 if work.makes(PLAIN_MEAN) else sum(row) for row in counts]
    terms = work.table("weighted", ratios(sizes, sum(sizes)) * each, j)
    return Trial(split, counts, each, work.step("remaining", j, qg.total(terms)))


def varying(given: Table, node: Node) -> list[int]:
    """The features that can part a node's samples."""
    return [j for j, column in enumerate(given.columns) if len({column[i] for i in node.samples}) > 1]


def score(before: qg.Real, trial: Trial, options: Options, work: qg.Work) -> qg.Real:
    """What the features are compared by, at a node whose impurity is `before`."""
    if options.criterion == "gini":
        return trial.remaining
    j, gain = trial.split.feature, before - trial.remaining
    gain = gain if abs(gain) > NOISE else Fraction(0)
    if options.criterion == "gain" or work.makes(PLAIN_GAIN):
        return gain
    information = impurity([sum(row) for row in trial.counts], options, (j + 1, -1), work)
    return work.step("gain", j, gain) / work.step("information", j, information)


def contest(given: Table, options: Options, node: Node, work: qg.Work) -> dict[Split, qg.Real]:
    """Each feature's best split of a node, and its score."""
    before = work.step("impurity", impurity(given.classes.counts(node.samples), options, (0, 0), work))
    scores, aside = {}, qg.Work({}, work.mistake)
    for j in varying(given, node):
        split = Split(j)
        if j >= given.first_numeric:
            midpoints = [(a + b) / 2 for a, b in pairwise(sorted({given.columns[j][i] for i in node.samples}))]
            trials = work.note("trials", j, [tried(given, options, node, Split(j, t), aside) for t in midpoints])
            best = qg.tied_best({trial.split.threshold: trial.remaining for trial in trials}, min)[0]
            split = Split(j, work.step("thresholds", j - given.first_numeric, best))
        trial = work.note("best", j, tried(given, options, node, split, work))
        scores[split] = work.step("scores", j, score(before, trial, options, work))
    return scores


def can_split(given: Table, node: Node) -> bool:
    return node.depth != given.max_depth and len({given.y[i] for i in node.samples}) > 1 and bool(varying(given, node))


def grow(given: Table, options: Options, work: qg.Work) -> Node:
    root, n = Node(list(range(len(given.y)))), 0
    waiting, pick = [root], min if options.criterion == "gini" else max
    while work.goes_on("splits", n, needed=bool(waiting)) and waiting:
        node, *waiting = sorted(waiting, key=lambda node: (node.depth, node.samples[0]))
        sheet = qg.Work({}, work.mistake) if n else work  # Only the root's working is handed in.
        scores = contest(given, options, node, sheet)
        work.note("contests", n, (node, sheet.trace))
        j = work.choose("splits", n, {split.feature + 1: score for split, score in scores.items()}, pick) - 1
        node.split = next((split for split in scores if split.feature == j), qg.tied_best(scores, pick)[0])
        branches = node.split.branches(given, node.samples)
        node.children = {name: Node(samples, node.depth + 1) for name, samples in branches.items()}
        waiting, n = waiting + [child for child in node.children.values() if can_split(given, child)], n + 1
    return root


def solve(given: Table, options: Options, work: qg.Work) -> None:
    tree, everyone = work.note("tree", grow(given, options, work)), range(len(given.y))
    home = {i: n for n, samples in enumerate(sorted(leaf.samples for leaf in tree.leaves()), 1) for i in samples}
    leaves = work.step("leaves", tuple(home[i] for i in everyone))
    counts = [given.classes.counts([i for i in everyone if leaves[i] == n]) for n in sorted(set(leaves))]
    work.step("error", Fraction(sum(sum(row) - max(row) for row in work.note("in_leaves", counts)), len(given.y)))
    if given.point:
        reached = given.classes.counts(work.note("path", tree.path(given.point))[-1].samples)
        work.choose("prediction", dict(zip(given.classes.labels, reached, strict=True)))


def draw(rng: Random, options: Options) -> qg.Written | None:
    """The classes follow a rule of two features, but for one sample. Not every feature has branches of equal sizes."""
    count = rng.choice([8, 9, 10] if options.numeric else [10, 11])
    columns = [
        [1 + i % values for i in rng.sample(range(count), count)] for values in (3, 2, 4 if options.numeric else 3)
    ]
    first, second = rng.sample(columns, 2)
    flip = rng.randint(0, 1)
    y = [flip ^ (a == 1 or b > 2 or b == max(second)) for a, b in zip(first, second, strict=True)]
    cells = list(zip(first, second, strict=True))
    y[max(rng.sample(range(count), count), key=lambda i: cells.count(cells[i]))] ^= (
        1  # One of many alike is hard to split off.
    )
    if not 3 <= sum(y) <= count - 3:
        return None
    written: dict[str, object] = {"y": y, "max_depth": 2}
    if options.numeric:
        levels = sorted(rng.sample(range(10, 62, 2), 4))
        written |= {"numeric": [levels[v - 1] for v in columns.pop()], "numeric_query": rng.choice(levels)}
    rng.shuffle(columns)
    return written | {"x": list(zip(*columns, strict=True)), "query": [rng.choice(column) for column in columns]}


def workable(given: Table, options: Options, trace: qg.Trace) -> bool:
    """Two or three splits that all matter, some error, no tie in a leaf, and root scores neither tiny nor alike."""

    def verdicts(node: Node) -> set[int]:
        return {qg.sign(b - a) for a, b in (given.classes.counts(leaf.samples) for leaf in node.leaves())}

    scores, inner = trace["scores"], [node for node, _ in trace["contests"]]
    is_clear = min(scores) > 0.01 and len({round(score, 2) for score in scores}) == len(scores)
    return is_clear and all(verdicts(node) == {-1, 1} for node in inner) and 2 <= len(inner) <= 3 and trace["error"] > 0


EXERCISE = qg.Exercise(
    title="Growing a decision tree",
    given=Table,
    options=Options,
    validate=lambda given, options: given.validate(),
    draw=draw,
    workable=workable,
    parts=parts,
    solve=solve,
    mistakes=(PLAIN_MEAN, NATS, PLAIN_GAIN, PURITY),
    figures={"tree": picture},
)
