"""The Gram matrix and the decision values of a support vector machine with a kernel."""

from dataclasses import dataclass
from fractions import Fraction
from random import Random

import numpy as np

from quizgen.core import (
    Array,
    Axis,
    Exercise,
    InputError,
    Label,
    Message,
    Mistake,
    Number,
    Part,
    Real,
    Size,
    Trace,
    Work,
    Written,
    array,
    convention,
    drawn,
    each,
    exp,
    integers,
    numbers,
    sqrt,
    total,
)
from quizgen.core.figures import Plot, Points, subscript
from quizgen.core.linalg import squared_distances
from quizgen.core.sampling import lattice_points
from quizgen.exercises.svm._samples import (
    BIAS,
    FEATURES,
    LABELS,
    MULTIPLIERS,
    POINTS,
    number_from,
    require_both_labels,
    street,
)

SUPPORT = Size(Message("support vectors"), 2, 8)
TESTS = Size(Message("test points"), 1, 6)
NEGLIGIBLE = 5e-4
"""A Gaussian kernel's value below this is 0 to three decimals."""
VANISHING = 100
"""Beyond this exponent, it is taken as 0."""


@dataclass(frozen=True)
class Options:
    kernel: str = convention("polynomial", "gaussian")
    points: int = drawn(3, 2, 4)
    tests: int = drawn(2, 1)


@dataclass(frozen=True)
class Given:
    x: Array = numbers(POINTS, SUPPORT, FEATURES, symbol=r"(\mathbf{x}_{#1})_{#2}")
    y: tuple[int, ...] = integers(LABELS, SUPPORT, among=(1, -1))
    alpha: Array = numbers(MULTIPLIERS, SUPPORT, low=0, symbol=r"\alpha_{#1}")
    b: Fraction = numbers(BIAS, symbol="b")
    z: Array = numbers(Message("The test points, one a row"), TESTS, FEATURES, symbol=r"(\mathbf{z}_{#1})_{#2}")
    degree: int = integers(Message("The degree of a polynomial kernel"), high=5, default=2)
    c: Fraction = numbers(Message("The constant of a polynomial kernel"), low=0, symbol="c", default=Fraction(1))
    gamma: Fraction = numbers(
        Message("The factor in a Gaussian kernel's exponent"), positive=True, symbol=r"\gamma", default=Fraction(1, 2)
    )

    @property
    def signed(self) -> Array:
        return self.alpha * array(self.y)


NO_CONSTANT = Mistake(
    "no-constant",
    Message("The kernel's constant was left out; it is added to the inner product before the power is taken."),
    when=lambda given, options: options.kernel == "polynomial" and given.c != 0,
)
NOT_SQUARED = Mistake(
    "distance-not-squared",
    Message("The distance itself was put in the exponent; the Gaussian kernel takes its square."),
    when=lambda _, options: options.kernel == "gaussian",
)
UNSIGNED = Mistake(
    "sum-without-labels", Message(r"The labels were left out: each kernel value is multiplied by $\alpha_i y_i$.")
)
NO_BIAS = Mistake("no-bias", Message("The bias $b$ was not added to the sum."), when=lambda given, _: given.b != 0)


def parts(given: Given, options: Options) -> list[Part]:
    count, tests, is_gaussian = len(given.x), Axis("t=#", len(given.z)), options.kernel == "gaussian"
    value = Number(0, 1, negligible=NEGLIGIBLE) if is_gaussian else number_from(given.x, given.z, given.c)
    gram = Message(r"The Gram matrix $K_{ij} = k(\mathbf{x}_i, \mathbf{x}_j)$")
    between = Message(r"The kernel values $k(\mathbf{z}_t, \mathbf{x}_i)$")
    rows, ones = Axis("i=#", count), {(i, i): 1 for i in range(count) if is_gaussian}
    return [
        Part("gram", gram, value, "K_{#1#2}", (rows, Axis("j=#", count)), 3, fixed=ones, symmetric=True),
        Part("k", between, value, r"k(\mathbf{z}_{#1}, \mathbf{x}_{#2})", (tests, rows), 3),
        Part("f", Message("The decision value of each test point"), Number(), r"f(\mathbf{z}_{#1})", (tests,), 3),
        Part("label", Message("The label of each test point, $1$ or $-1$"), Label([1, -1]), r"\hat{y}_{#1}", (tests,)),
    ]


def arguments(left: Array, right: Array, options: Options) -> Array:
    """What the kernel is a function of: the inner product of each pair, or its squared distance."""
    return left @ right.T if options.kernel == "polynomial" else squared_distances(left, right)


def solve(given: Given, options: Options, work: Work) -> None:
    def kernel(argument: Real) -> Real:
        if options.kernel == "polynomial":
            return (argument + (0 if work.makes(NO_CONSTANT) else given.c)) ** given.degree
        exponent = given.gamma * (sqrt(argument) if work.makes(NOT_SQUARED) else argument)
        return 0.0 if exponent > VANISHING else exp(-exponent)

    K = work.table("gram", each(kernel, work.step("within", (), arguments(given.x, given.x, options))))
    k = work.table("k", each(kernel, work.step("between", (), arguments(given.z, given.x, options))))
    signed, b = given.alpha if work.makes(UNSIGNED) else given.signed, 0 if work.makes(NO_BIAS) else given.b
    terms = work.step("terms", (), k * signed)
    sums = [total([*row, b]) for row in terms]
    for t, f in enumerate(work.table("f", each(float, sums) if options.kernel == "gaussian" else sums)):
        work.choose("label", (t,), {1: f, -1: -f})
    if work.exact:
        fitted = K.astype(float) if options.kernel == "gaussian" else K
        work.note("fitted", (), fitted @ signed + b)


def validate(given: Given, options: Options) -> None:
    require_both_labels(given.y)
    if not any(given.alpha):
        raise InputError(Message("the multipliers are all 0, so there is no support vector"), "alpha")


def in_floats(argument: Array, options: Options, degree: int, c: float, gamma: float) -> Array:
    """The kernel's values, for drawing numbers and figures."""
    return (argument + c) ** degree if options.kernel == "polynomial" else np.exp(-gamma * argument)


def draw(rng: Random, options: Options) -> Written | None:
    """Choose support vectors, solve for the multipliers that put each on its margin, and round to two decimals."""
    points = lattice_points(rng, options.points + options.tests, -2, 2)
    x, y = np.array(points[: options.points]), rng.sample([1, -1, 1, -1], options.points)
    c, gamma = rng.choice([1, 2]), rng.choice([0.1, 0.2, 0.25])
    K = in_floats(arguments(x, x, options), options, 2, c, gamma)
    *signed, _ = np.linalg.lstsq(np.block([[K, np.ones((len(y), 1))], [np.ones(len(y)), 0]]), [*y, 0], rcond=None)[0]
    cents = np.round(100 * np.array(signed))
    b = round(100 * float(np.mean(y - K @ cents / 100)))
    misfit = np.abs((K @ cents + b) / 100 - y).max()
    is_balanced = options.kernel == "gaussian" and len(y) == 2  # Then b is always 0.
    if cents.sum() or min(cents * y) < 2 or max(cents * y) > 500 or (abs(b) < 10 and not is_balanced) or misfit > 0.06:
        return None
    alpha = [Fraction(abs(int(cent)), 100) for cent in cents]
    kernel = {"c": c} if options.kernel == "polynomial" else {"gamma": gamma}
    return {"x": x.tolist(), "y": y, "alpha": alpha, "b": Fraction(b, 100), "z": points[options.points :], **kernel}


def workable(given: Given, options: Options, trace: Trace) -> bool:
    is_telling = all(min(abs(f), abs(f - given.b)) >= 0.2 for f in trace["f"])
    return is_telling and all(k > 0.01 for row in trace["k"] for k in row)


def boundary(given: Given, options: Options, trace: Trace) -> Plot | None:
    if given.x.shape[1] != 2:
        return None

    def f(x1: Array, x2: Array) -> Array:
        pairs = arguments(np.column_stack([x1.ravel(), x2.ravel()]), given.x.astype(float), options)
        k = in_floats(pairs, options, given.degree, float(given.c), float(given.gamma))
        return (k @ given.signed.astype(float) + float(given.b)).reshape(x1.shape)

    tests = Points(given.z, "z", 2, [subscript("z", t + 1) for t in range(len(given.z))])
    alt = Message("The support vectors, the test points, the boundary and its margins.")
    return Plot(alt, [*street(f, given.x, given.y), tests])


EXERCISE = Exercise(
    title=Message("A support vector machine with a kernel"),
    given=Given,
    options=Options,
    validate=validate,
    draw=draw,
    workable=workable,
    parts=parts,
    solve=solve,
    mistakes=(NO_CONSTANT, NOT_SQUARED, UNSIGNED, NO_BIAS),
    figures={"boundary": boundary},
)
