"""Lloyd's algorithm for k-means."""

from dataclasses import dataclass
from itertools import combinations
from random import Random

import numpy as np

import quizgen.core as qg
from quizgen.core.partitions import Allowed, Assignment
from quizgen.exercises._classes import balanced_offsets
from quizgen.exercises.clustering._points import FEATURES, cluster_markers, coordinates

POINTS = qg.Size("points", 2, 40)
CLUSTERS = qg.Size("clusters", 2, 6)
MOST_MOVING_ROUNDS = 3
"""A drawn problem has settled after this many rounds."""


@dataclass(frozen=True)
class Options:
    iterations: int = qg.convention(2, 1, 3, 4, 5, 6)
    clusters: int = qg.drawn(2, 3)


@dataclass(frozen=True)
class Given:
    x: qg.Array = coordinates(POINTS)
    centres: qg.Array = qg.numbers("The starting centres", CLUSTERS, FEATURES, symbol="m_{#1,#2}", distinct=True)


CENTRE_COUNTED = qg.Mistake(
    "old-centre-averaged",
    "The old centre was averaged in as one more point. A new centre is the mean of its cluster's points alone.",
)
OLD_CENTRES = qg.Mistake(
    "cost-at-old-centres",
    "The cost uses the centres from before the last update. It must use the final centres.",
    when=lambda _, options: options.iterations <= MOST_MOVING_ROUNDS,
)
NOT_SQUARED = qg.Mistake("cost-not-squared", "The cost adds up distances. It must add up their squares.")
AVERAGED = qg.Mistake("cost-averaged", "The cost was divided by the number of points. It is a sum, not a mean.")


def names(t: int, options: Options) -> tuple[str, str]:
    """The two parts of round `t`."""
    return f"assignment_{t}", "final_centres" if t == options.iterations else f"centres_{t}"


def parts(given: Given, options: Options) -> list[qg.Part]:
    k, rounds = len(given.centres), options.iterations
    assignment = qg.Labels(qg.headings(r"\mathbf{x}_{#}", len(given.x)), range(1, k + 1))
    centre, rows = qg.Vector(qg.headings("x_#", given.x.shape[1])), (qg.Axis(r"\mathbf{m}_#", k),)
    listed = []
    for t in range(1, rounds + 1):
        first, second = names(t, options)
        clusters = qg.Message("Round %(t)s: the cluster of each point", t=t)
        centres = qg.Message("Round %(t)s: the new centres", t=t)
        listed.append(qg.Part(first, clusters, assignment, f"c^{{({t})}}", weight=1 + (rounds <= 2)))
        listed.append(qg.Part(second, centres, centre, rf"\mathbf{{m}}_#1^{{({t})}}", rows, 2))
    return [*listed, qg.Part("cost", "The final cost", qg.Number(low=0), "J", weight=1 + (rounds == 2))]


def nearest_centres(distances: qg.Array) -> Allowed:
    return [qg.tied_best(dict(enumerate(row, 1)), min) for row in distances]


def assign(x: qg.Array, centres: qg.Array, name: str, work: qg.Work) -> tuple[Assignment, qg.Array]:
    """Each point's cluster, and the old centres in the numbering of those clusters."""
    distances = qg.squared_distances(x, centres)
    closest = nearest_centres(distances)
    work.note(f"{name}_working", {"distances": distances, "tied": max(map(len, closest)) > 1})
    assignment, order = work.partition(name, closest, len(centres))
    return assignment, centres[[j - 1 for j in order]]


def update(x: qg.Array, assignment: Assignment, old: qg.Array, name: str, work: qg.Work) -> qg.Array:
    """The mean of each cluster. An empty one keeps its centre."""
    centres = []
    for j, centre in enumerate(old):
        members = x[np.array(assignment) == j + 1]
        work.note(f"{name}_members", j, {i: x[i - 1] for i, c in enumerate(assignment, 1) if c == j + 1})
        work.note(f"{name}_sums", j, members.sum(axis=0))
        if work.makes(CENTRE_COUNTED) or not len(members):
            members = np.vstack([members, centre])
        centres.append(work.step(name, (j,), qg.mean(members)))
    return np.array(centres)


def solve(given: Given, options: Options, work: qg.Work) -> None:
    x, centres = given.x, given.centres
    for t in range(1, options.iterations + 1):
        first, second = names(t, options)
        assignment, old = assign(x, centres, first, work)
        centres = update(x, assignment, old, second, work)
        own = [cluster - 1 for cluster in assignment]
        if work.exact:
            costs = [((x - m[own]) ** 2).sum() for m in (old, centres)]
            work.note("rounds", t - 1, {"assignment": first, "centres": second, "costs": costs})
    terms = ((x - (old if work.makes(OLD_CENTRES) else centres)[own]) ** 2).sum(axis=1)
    cost = qg.total(work.table("terms", qg.each(qg.sqrt, terms) if work.makes(NOT_SQUARED) else terms))
    work.step("cost", cost / len(x) if work.makes(AVERAGED) else cost)
    if work.exact:
        closest = nearest_centres(qg.squared_distances(x, centres))
        work.note("moving", [i + 1 for i, cluster in enumerate(assignment) if cluster not in closest[i]])
        work.note("squares", ((x * x).sum(), (centres[own] ** 2).sum()))


def validate(given: Given, options: Options) -> None:
    qg.require(len(given.centres) <= len(given.x), "there are more centres than points", "centres")


def good_starts(x: qg.Array, wanted: qg.Array, rounds: int) -> qg.Array:
    """The sets of rows of `x` from which Lloyd's algorithm reaches the `wanted` centres in just so many rounds.

    No point is ever near a tie, and every centre on the way is in halves or, in a longer run, has two decimals at most.
    """
    k = len(wanted)
    starts = np.array(list(combinations(range(len(x)), k)))
    centres = x[starts].astype(float)
    for t in range(1, rounds + 2):
        distances = ((x[None, :, None] - centres[:, None]) ** 2).sum(axis=3)
        ranked = np.sort(distances, axis=2)
        member = distances.argmin(axis=2)[:, None] == np.arange(k)[:, None]
        centres = member @ x / np.maximum(member.sum(axis=2), 1)[..., None]
        has_arrived = (centres[:, :, None] == wanted).all(axis=3).any(axis=1).all(axis=1)
        is_good = (ranked[..., 0] < 0.9 * ranked[..., 1]).all(axis=1) & member.any(axis=2).all(axis=1)
        is_good &= (centres * (2 if rounds <= 2 else 20) % 1 == 0).all(axis=(1, 2)) & (has_arrived == (t >= rounds))
        starts, centres = starts[is_good], centres[is_good]
        if not len(starts):
            break
    return starts


def draw(rng: Random, options: Options) -> qg.Written | None:
    """Scatter points about whole-number centres, then start from points that lead there."""
    k = options.clusters
    wanted = np.array(qg.lattice_points(rng, k, 2, 10))
    if not all(16 <= ((a - b) ** 2).sum() <= 65 for a, b in combinations(wanted, 2)):
        return None
    sizes = rng.choice([(3, 3), (3, 4), (2, 4)] if k == 2 else [(2, 3, 3), (3, 3, 3)])
    points = [tuple(p) for m, size in zip(wanted, sizes, strict=True) for p in m + balanced_offsets(rng, size, 2)]
    x = np.array(rng.sample(points, len(points)))
    if len(set(points)) < len(points):
        return None
    starts = good_starts(x, wanted, min(options.iterations, MOST_MOVING_ROUNDS))
    if not len(starts):
        return None
    return {"x": x.tolist(), "centres": x[rng.choice(starts.tolist())].tolist()}


def plot(given: Given, options: Options, trace: qg.Trace) -> qg.Plot | None:
    if given.x.shape[1] != 2:
        return None
    stages = [given.centres, *(trace[names(t, options)[1]] for t in range(1, options.iterations + 1))]
    paths = [qg.Curve(path, style=2) for path in zip(*stages, strict=True)]
    clusters = cluster_markers(given.x, trace[names(options.iterations, options)[0]])
    centres = qg.Points(stages[-1], qg.Message("centres"), 5)
    return qg.Plot("The final clusters. Each dotted line is the path of a centre.", [*paths, *clusters, centres])


TITLE, FIGURES = "k-means clustering", {"clusters": plot}
MISTAKES = CENTRE_COUNTED, OLD_CENTRES, NOT_SQUARED, AVERAGED
EXERCISE = qg.Exercise(TITLE, Given, parts, solve, Options, draw, validate, mistakes=MISTAKES, figures=FIGURES)
