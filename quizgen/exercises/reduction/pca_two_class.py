"""The K-L transform of two classes to one dimension."""

from dataclasses import dataclass
from fractions import Fraction
from random import Random

import numpy as np

import quizgen.core as qg
from quizgen.exercises import _classes
from quizgen.exercises.reduction import _principal
from quizgen.exercises.reduction._linear import Samples as Given

AXES = [(1, 1), (1, -1), (2, 1), (1, 2), (2, -1), (1, -2), (3, 1), (1, 3), (3, -1), (1, -3)]


@dataclass(frozen=True)
class Options:
    divisor: str = qg.convention("n", "n-1")
    points: int = qg.drawn(4, 3, 5)
    priors: str = qg.drawn("equal", "unequal")


NO_DIVISOR = qg.Mistake(
    "no-divisor",
    "Each class's sum of products must be divided by its number of points.",
    when=lambda _, options: options.divisor == "n",
)
UNDIVIDED = qg.Mistake(
    "not-divided",
    "Each class's sum of products must be divided by $N_k - 1$.",
    when=lambda _, options: options.divisor == "n-1",
)
OVER_N = qg.Mistake(
    "divided-by-n",
    "Each class's sum of products was divided by $N_k$; here the divisor is $N_k - 1$.",
    when=lambda _, options: options.divisor == "n-1",
)
NO_PRIORS = qg.Mistake(
    "priors-ignored",
    "All points were weighted alike; each class must be weighted by its prior.",
    when=lambda given, _: any(given.weights != given.sizes / len(given.points)),
)


def parts(given: Given, options: Options) -> list[qg.Part]:
    d, axis = given.dimension, r"The unit vector $\mathbf{u}$ to project on (either sign is right)"
    return [
        qg.row_part("mean", r"The overall mean $\mathbf{m}$", "m_{#}", d),
        qg.symmetric_part("C", "The covariance matrix $C$", "C", d, 3),
        qg.row_part("eigenvalues", "Its eigenvalues, largest first", r"\lambda_{#}", d, 2, qg.Number(low=0)),
        qg.Part("direction", axis, _principal.unit_vector(d), r"\mathbf{u}"),
        qg.row_part("projections", "The projections of the centred points", "y_{#}", len(given.points), 3),
    ]


def solve(given: Given, options: Options, work: qg.Work) -> None:
    P = given.sizes / len(given.points) if work.makes(NO_PRIORS) else given.weights
    m = work.table("mean", P @ work.step("class_means", qg.array([qg.mean(points) for points in given.classes])))
    centre = 0 if work.makes(_principal.NOT_CENTRED) else m

    less = options.divisor == "n-1" and not work.makes(OVER_N)
    divisors, spreads = work.note("divisors", [len(points) - less for points in given.classes]), []
    for k, points in enumerate(given.classes):
        centred = work.note("centred", k, points - centre)
        divisor = 1 if work.makes(NO_DIVISOR) or work.makes(UNDIVIDED) else divisors[k]
        spreads.append(work.step("spread", k, work.note("scatter", k, qg.dot(centred.T, centred)) / divisor))
    C = work.table("C", spreads[0] * P[0] + spreads[1] * P[1])

    u = _principal.direction(work, C, qg.spectrum(work, "eigenvalues", C))
    y = work.table("projections", (given.points - (0 if work.makes(_principal.RAW_PROJECTIONS) else centre)) @ u)
    if work.exact:
        squares = [(own**2).sum() for own in np.split(y, [len(given.classes[0])])]
        work.note("variance", (qg.array(squares) / qg.array(divisors)) @ P)


def validate(given: Given, options: Options) -> None:
    qg.require((given.points != given.points[0]).any(), _principal.ALL_THE_SAME, "classes")
    if options.divisor == "n-1":
        _classes.require_two_points(given.classes)


def draw(rng: Random, options: Options) -> qg.Written | None:
    """Choose the principal axis, put the class means on it, then find offsets that leave it an eigenvector."""
    u = np.array(rng.choice(AXES)) * rng.choice([1, -1])
    reach = rng.choice([1, 2, 3][: 4 - np.abs(u).max()])
    shares = (1, 1) if options.priors == "equal" else rng.choice([(1, 3), (3, 1), (2, 3), (3, 2)])
    steps = (reach, -reach) if options.priors == "equal" else (shares[1], -shares[0])
    m = np.array([rng.choice([-3, -2, -1, 1, 2, 3, 4, 5]) for _ in range(2)])
    pool = [_classes.balanced_offsets(rng, options.points, 2) for _ in range(12)]
    skews = [int(np.array([-u[1], u[0]]) @ offsets.T @ offsets @ u) for offsets in pool]
    for i, j in np.ndindex(len(pool), len(pool)):
        if i != j and shares[0] * skews[i] + shares[1] * skews[j] == 0:
            classes = [(m + steps[0] * u + pool[i]).tolist(), (m + steps[1] * u + pool[j]).tolist()]
            return {"classes": classes, "priors": [Fraction(share, sum(shares)) for share in shares]}
    return None


def workable(given: Given, options: Options, trace: qg.Trace) -> bool:
    large, small = trace["eigenvalues"]
    is_spread = qg.are_distinct(given.points) and all(abs(y) > 0.1 for y in trace["projections"])
    denominator = (options.points - (options.divisor == "n-1")) * (1 if options.priors == "equal" else 4)
    return is_spread and 0 < small < large / 2 and qg.are_simple([trace["C"][0], [large, small]], denominator)


def principal_axis(given: Given, options: Options, trace: qg.Trace) -> qg.Plot | None:
    if given.dimension != 2:
        return None
    alt = "The points, the principal axis, and each point's projection on it."
    return qg.Plot(
        alt, [*_principal.axis_lines(given.points, trace["mean"], trace), *_classes.class_points(given.classes)]
    )


MISTAKES = (
    _principal.NOT_CENTRED, _principal.RAW_PROJECTIONS, NO_DIVISOR, UNDIVIDED, OVER_N,
    _principal.MINOR_AXIS, _principal.NOT_NORMALISED, NO_PRIORS,
)  # fmt: skip
FIGURES = {"axis": principal_axis}
EXERCISE = qg.Exercise(
    "The K-L transform of two classes", Given, parts, solve, Options, draw, validate, workable, MISTAKES, FIGURES
)
