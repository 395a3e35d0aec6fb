"""Lloyd's algorithm for k-means."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, islice, permutations, product
from random import Random

import numpy as np

from quizgen.core import (
    Array,
    Axis,
    Exercise,
    InputError,
    Labels,
    Message,
    Mistake,
    Number,
    Part,
    Size,
    Trace,
    Vector,
    Work,
    Written,
    convention,
    drawn,
    each,
    headings,
    numbers,
    sqrt,
    tied_best,
    total,
)
from quizgen.core.figures import Curve, Plot, Points
from quizgen.core.linalg import mean, squared_distances
from quizgen.core.sampling import lattice_points
from quizgen.exercises._classes import balanced_offsets
from quizgen.exercises.clustering._points import DATA, FEATURES, SYMBOL, cluster_markers

POINTS = Size(Message("points"), 2, 40)
CLUSTERS = Size(Message("clusters"), 2, 6)
MOST_LISTED = 24
"""How many tied assignments, and how many renumberings, are tried where a student has not written the assignment."""
MOST_MOVING_ROUNDS = 3
"""A drawn problem has settled after this many rounds."""

Assignment = tuple[int, ...]
Closest = list[list[int]]
"""For each point, the numbers of its nearest centres."""


@dataclass(frozen=True)
class Options:
    iterations: int = convention(2, 1, 3, 4, 5, 6)
    clusters: int = drawn(2, 3)


@dataclass(frozen=True)
class Given:
    x: Array = numbers(DATA, POINTS, FEATURES, symbol=SYMBOL)
    centres: Array = numbers(Message("The starting centres"), CLUSTERS, FEATURES, symbol="m_{#1,#2}")


CENTRE_COUNTED = Mistake(
    "old-centre-averaged",
    Message(
        "The old centre was averaged in as one more point. A new centre is the mean of its cluster's points alone."
    ),
)
OLD_CENTRES = Mistake(
    "cost-at-old-centres",
    Message("The cost uses the centres from before the last update. It must use the final centres."),
    when=lambda _, options: options.iterations <= MOST_MOVING_ROUNDS,
)
NOT_SQUARED = Mistake("cost-not-squared", Message("The cost adds up distances. It must add up their squares."))
AVERAGED = Mistake("cost-averaged", Message("The cost was divided by the number of points. It is a sum, not a mean."))


def names(t: int, options: Options) -> tuple[str, str]:
    """The two parts of round `t`."""
    return f"assignment_{t}", "final_centres" if t == options.iterations else f"centres_{t}"


def parts(given: Given, options: Options) -> list[Part]:
    k, rounds = len(given.centres), options.iterations
    assignment = Labels(headings(r"\mathbf{x}_{#}", len(given.x)), range(1, k + 1))
    centre, rows = Vector(headings("x_#", given.x.shape[1])), (Axis(r"\mathbf{m}_#", k),)
    listed = []
    for t in range(1, rounds + 1):
        first, second = names(t, options)
        clusters = Message("Round %(t)s: the cluster of each point", t=t)
        listed += [
            Part(first, clusters, assignment, f"c^{{({t})}}", weight=1 + (rounds <= 2)),
            Part(second, Message("Round %(t)s: the new centres", t=t), centre, rf"\mathbf{{m}}_#1^{{({t})}}", rows, 2),
        ]
    return [*listed, Part("cost", Message("The final cost"), Number(low=0), "J", weight=1 + (rounds == 2))]


def origins(assignment: Assignment, closest: Closest, k: int) -> Sequence[int] | None:
    """The old centre that each cluster gathers round, if `assignment` is right under some numbering."""
    allowed = [set(range(1, k + 1)) for _ in range(k)]
    for cluster, nearest in zip(assignment, closest, strict=True):
        allowed[cluster - 1].intersection_update(nearest)
    return next((order for order in product(*map(sorted, allowed)) if len(set(order)) == k), None)


def other_assignments(closest: Closest, k: int) -> Iterator[Assignment]:
    """The other ways to break the ties, then the other ways to number the clusters."""
    yield from islice(product(*closest), 1, MOST_LISTED)
    for order in islice(permutations(range(1, k + 1)), 1, MOST_LISTED):
        yield tuple(order[nearest[0] - 1] for nearest in closest)


def nearest_centres(distances: Array) -> Closest:
    return [tied_best(dict(enumerate(row, 1)), min) for row in distances]


def assign(x: Array, centres: Array, name: str, work: Work) -> tuple[Assignment, Array]:
    """Each point's cluster, and the old centres in the numbering of those clusters."""
    k, distances = len(centres), squared_distances(x, centres)
    closest = nearest_centres(distances)
    lowest = tuple(nearest[0] for nearest in closest)
    work.note(f"{name}_working", (), {"distances": distances, "tied": any(len(nearest) > 1 for nearest in closest)})
    assignment = work.step(
        name,
        (),
        lowest,
        also=lambda: other_assignments(closest, k),
        nearest=lambda other: other if origins(other, closest, k) else lowest,
    )
    order = origins(assignment, closest, k)
    return assignment, centres[[j - 1 for j in order]] if order else centres


def update(x: Array, assignment: Assignment, old: Array, name: str, work: Work) -> Array:
    """The mean of each cluster. An empty one keeps its centre."""
    centres = []
    for j, centre in enumerate(old):
        members = x[np.array(assignment) == j + 1]
        work.note(f"{name}_members", (j,), {i: x[i - 1] for i, c in enumerate(assignment, 1) if c == j + 1})
        work.note(f"{name}_sums", (j,), members.sum(axis=0))
        if work.makes(CENTRE_COUNTED) or not len(members):
            members = np.vstack([members, centre])
        centres.append(work.step(name, (j,), mean(members)))
    return np.array(centres)


def solve(given: Given, options: Options, work: Work) -> None:
    x, centres = given.x, given.centres
    for t in range(1, options.iterations + 1):
        first, second = names(t, options)
        assignment, old = assign(x, centres, first, work)
        centres = update(x, assignment, old, second, work)
        own = [cluster - 1 for cluster in assignment]
        if work.exact:
            costs = [((x - m[own]) ** 2).sum() for m in (old, centres)]
            work.note("rounds", (t - 1,), {"assignment": first, "centres": second, "costs": costs})
    terms = ((x - (old if work.makes(OLD_CENTRES) else centres)[own]) ** 2).sum(axis=1)
    cost = total(work.table("terms", each(sqrt, terms) if work.makes(NOT_SQUARED) else terms))
    work.step("cost", (), cost / len(x) if work.makes(AVERAGED) else cost)
    if work.exact:
        closest = nearest_centres(squared_distances(x, centres))
        work.note("moving", (), [i + 1 for i, cluster in enumerate(assignment) if cluster not in closest[i]])
        work.note("squares", (), ((x * x).sum(), (centres[own] ** 2).sum()))


def validate(given: Given, options: Options) -> None:
    if len(given.centres) > len(given.x):
        raise InputError(Message("there are more centres than points"), "centres")
    rows = list(map(tuple, given.centres))
    for position, row in enumerate(rows):
        if row in rows[:position]:
            raise InputError(Message("this centre is the same as an earlier one"), "centres", f"[{position + 1}]")


def good_starts(x: Array, wanted: Array, rounds: int) -> Array:
    """The sets of rows of `x` from which Lloyd's algorithm reaches the `wanted` centres in just so many rounds.

    No point is ever near a tie, and every centre on the way is in halves or, in a longer run, has two decimals at most.
    """
    k = len(wanted)
    starts = np.array(list(combinations(range(len(x)), k)))
    centres, is_good = x[starts].astype(float), np.ones(len(starts), dtype=bool)
    for t in range(1, rounds + 2):
        distances = ((x[None, :, None] - centres[:, None]) ** 2).sum(axis=3)
        ranked = np.sort(distances, axis=2)
        member = distances.argmin(axis=2)[:, None] == np.arange(k)[:, None]
        centres = member @ x / np.maximum(member.sum(axis=2), 1)[..., None]
        has_arrived = (centres[:, :, None] == wanted).all(axis=3).any(axis=1).all(axis=1)
        is_good &= (ranked[..., 0] < 0.9 * ranked[..., 1]).all(axis=1) & member.any(axis=2).all(axis=1)
        is_good &= (centres * (2 if rounds <= 2 else 20) % 1 == 0).all(axis=(1, 2)) & (has_arrived == (t >= rounds))
    return starts[is_good]


def draw(rng: Random, options: Options) -> Written | None:
    """Scatter points about whole-number centres, then start from points that lead there."""
    k = options.clusters
    wanted = np.array(lattice_points(rng, k, 2, 10))
    if not all(16 <= ((a - b) ** 2).sum() <= 65 for a, b in combinations(wanted, 2)):
        return None
    sizes = rng.choice([(3, 3), (3, 4), (2, 4)] if k == 2 else [(2, 3, 3), (3, 3, 3)])
    points = [tuple(p) for m, size in zip(wanted, sizes, strict=True) for p in m + balanced_offsets(rng, size, 2)]
    x = np.array(rng.sample(points, len(points)))
    starts = good_starts(x, wanted, min(options.iterations, MOST_MOVING_ROUNDS))
    if len(set(points)) < len(points) or not len(starts):
        return None
    return {"x": x.tolist(), "centres": x[rng.choice(starts.tolist())].tolist()}


def plot(given: Given, options: Options, trace: Trace) -> Plot | None:
    if given.x.shape[1] != 2:
        return None
    stages = [given.centres, *(trace[names(t, options)[1]] for t in range(1, options.iterations + 1))]
    paths = [Curve(path, style=2) for path in zip(*stages, strict=True)]
    clusters = cluster_markers(given.x, trace[names(options.iterations, options)[0]])
    return Plot(
        Message("The final clusters. Each dotted line is the path of a centre."),
        [*paths, *clusters, Points(stages[-1], Message("centres"), 5)],
    )


EXERCISE = Exercise(
    title=Message("k-means clustering"),
    given=Given,
    options=Options,
    validate=validate,
    draw=draw,
    parts=parts,
    solve=solve,
    mistakes=(CENTRE_COUNTED, OLD_CENTRES, NOT_SQUARED, AVERAGED),
    figures={"clusters": plot},
)
