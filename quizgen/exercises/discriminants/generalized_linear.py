"""A polynomial discriminant as a linear one in the space of its monomials."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import groupby, product
from math import prod
from random import Random

import numpy as np

import quizgen.core as qg
from quizgen.answers.polynomial import Powers, monomial_latex
from quizgen.exercises._classes import CLASSES, SAMPLE_SYMBOL, SAMPLES, class_points, labelled, surface
from quizgen.exercises._exactness import number_from
from quizgen.exercises.discriminants._regions import linear, require_bias

PRODUCTS = qg.Size("products", 1, 6)
FACTORS = qg.Size("factors of a product", 1, 4, ragged=True)
WEIGHTS = qg.Size("weights", 2, 4)
POINTS = qg.Size("points of a class", 1, 8, ragged=True)
FEATURES = qg.Size("features", 1, 3)
LARGEST = 1000


@dataclass(frozen=True)
class Options:
    dimension: int = qg.drawn(2, 1)
    degree: int = qg.drawn(2, 3)


@dataclass(frozen=True)
class Given:
    products: tuple[qg.Array, ...] = qg.numbers(
        "The products that the discriminant adds up: for each, the weights of its linear factors, bias last",
        PRODUCTS,
        FACTORS,
        WEIGHTS,
        low=-LARGEST,
        high=LARGEST,
        symbol=r"\text{product #1, factor #2, weight #3}",
    )
    classes: tuple[qg.Array, qg.Array] = qg.numbers(
        SAMPLES, CLASSES, POINTS, FEATURES, low=-LARGEST, high=LARGEST, symbol=SAMPLE_SYMBOL
    )
    constant: Fraction = qg.numbers("A constant added to the products", default=Fraction(0))

    @property
    def size(self) -> int:
        return int(self.classes[0].shape[1])

    @cached_property
    def factored(self) -> list[list[tuple[qg.Polynomial, int]]]:
        """Each product as linear factors with their exponents."""
        return [[(linear(w), len(list(run))) for w, run in groupby(map(tuple, rows))] for rows in self.products]

    @property
    def degree(self) -> int:
        return max(map(len, self.products))

    @cached_property
    def powers(self) -> list[Powers]:
        """The monomials, by falling degree."""
        listed = [powers for powers in product(range(self.degree + 1), repeat=self.size) if sum(powers) <= self.degree]
        return sorted(listed, key=lambda powers: (sum(powers), powers), reverse=True)

    @property
    def monomials(self) -> list[str]:
        return [monomial_latex(powers) or "1" for powers in self.powers]


TERM_BY_TERM = qg.Mistake(
    "power-term-by-term",
    "A bracket was raised to its power term by term. The cross terms are missing: $(a + b)^2 = a^2 + 2ab + b^2$.",
    when=lambda given, _: any(n > 1 and len(f.terms) > 1 for factors in given.factored for f, n in factors),
)
NO_CONSTANT = qg.Mistake(
    "constant-left-out",
    "The constant outside the brackets was left out; it is part of the last weight.",
    when=lambda given, _: given.constant != 0,
)
SAME_SIGN = qg.Mistake(
    "same-sign-for-both",
    r"Positive values were taken as right for both classes; a sample of $\omega_2$ needs a negative one.",
)


def parts(given: Given, options: Options) -> list[qg.Part]:
    x = np.vstack(given.classes)
    number, samples = number_from(x, *given.products, given.constant), (qg.Axis(r"\mathbf{x}_{#}", len(x)),)
    weights, image = qg.Vector(qg.headings("w_{#}", len(given.powers)), number), qg.Vector(given.monomials, number)
    values = r"The value $\mathbf{w}^\mathsf{T}\mathbf{x}^*$ of each sample"
    some = qg.Subset(qg.Label(range(1, len(x) + 1), points=x))
    return [
        qg.Part("w", r"The weight vector $\mathbf{w}$", weights, r"\mathbf{w}", weight=3),
        qg.Part("mapped", r"The image $\mathbf{x}^*$ of each sample", image, r"\mathbf{x}_{#1}^*", samples, 2),
        qg.Part("values", values, number, r"d(\mathbf{x}_{#1})", samples, 3),
        qg.Part("correct", "The numbers of the samples that are classified correctly", some),
        qg.Part("in_region", r"Does $\mathbf{w}$ lie in the solution region?", qg.YES_OR_NO),
    ]


def raised(factor: qg.Polynomial, n: int, work: qg.Work) -> qg.Polynomial:
    if work.makes(TERM_BY_TERM):
        return qg.Polynomial(factor.size, {tuple(n * p for p in powers): c**n for powers, c in factor.terms.items()})
    return factor**n


def solve(given: Given, options: Options, work: qg.Work) -> None:
    zero = qg.Polynomial(given.size)
    expanded = [zero + prod(raised(factor, n, work) for factor, n in factors) for factors in given.factored]
    d = sum(expanded, start=zero) + (0 if work.makes(NO_CONSTANT) else given.constant)
    w = work.step("w", qg.array([d.terms.get(powers, 0) for powers in given.powers]))
    x, y = labelled(given.classes)
    values = []
    for n, point in enumerate(x):
        image = work.step("mapped", n, qg.array([prod(map(pow, point, powers)) for powers in given.powers]))
        values.append(work.step("values", n, work.table("terms", w * image, at=n).sum()))
    wanted = [1] * len(y) if work.makes(SAME_SIGN) else y
    correct = work.step("correct", frozenset(n + 1 for n in range(len(y)) if wanted[n] * values[n] > 0))
    work.step("in_region", "Y" if len(correct) == len(y) else "N")
    if work.exact:
        work.note("expansion", {"products": expanded, "d": d})
        work.note("factors", [[rows @ point for rows in given.products] for point in qg.augmented(x)])


def validate(given: Given, options: Options) -> None:
    require_bias(given.products[0], given.classes[0], "products")
    for n, rows in enumerate(given.products, 1):
        cause = "a factor does not depend on the features; multiply another factor by it instead"
        qg.require(all(any(w[:-1]) for w in rows), cause, "products", n)


def draw(rng: Random, options: Options) -> qg.Written | None:
    """A square and a product, with a constant that splits the samples; half the time, one changes its class."""

    def bracket(k: int, slopes: list[int]) -> list[int]:
        weights = [rng.choice(slopes) * (j == k % options.dimension) for j in range(options.dimension)]
        return [*weights, rng.choice([-3, -2, -1, 1, 2, 3])]

    def value(point: tuple[int, ...]) -> qg.Real:
        return sum(int(prod(np.dot(rows, [*point, 1]))) for rows in products)

    square = bracket(0, [1, 1, 2])
    square[1:-1] = [rng.choice([-2, -1, 1, 2])] * (options.dimension - 1)
    products = [[square, square], [bracket(0, [-3, -2, 2, 3]), *(bracket(k, [1]) for k in range(1, options.degree))]]
    reach = 3 if options.dimension == 2 else 4
    points = sorted(qg.lattice_points(rng, 5, -reach, reach, options.dimension), key=value, reverse=True)
    cut = rng.randint(2, 3)
    constants = [c for c in range(1 - value(points[cut - 1]), -value(points[cut])) if 0 < abs(c) <= 20]
    if not constants:
        return None
    classes = [points[:cut], points[cut:]]
    if rng.random() < 0.5:
        fewer, more = sorted(classes, key=len)
        fewer.append(more.pop(rng.randrange(len(more))))
    shuffled = [rng.sample(members, len(members)) for members in classes]
    return {"products": products, "constant": rng.choice(constants), "classes": shuffled}


def workable(given: Given, options: Options, trace: qg.Trace) -> bool:
    return bool(any(trace["w"][: given.size]) and max(map(abs, trace["values"])) <= 100)


def boundary(given: Given, options: Options, trace: qg.Trace) -> qg.Plot | None:
    d = qg.Polynomial(given.size, dict(zip(given.powers, map(float, trace["w"]), strict=True)))
    if given.size > 2:
        return None
    if given.size == 2:
        curve = qg.Contour(surface(d), "d(x) = 0", shade=True)
        alt = "The samples and the curved boundary. The discriminant is positive on the grey side."
        return qg.Plot(alt, [curve, *class_points(given.classes, named=True)])
    x = np.vstack(given.classes).astype(float)
    grid = np.linspace(x.min() - 0.3, x.max() + 0.3, 80)
    layers: list[qg.Layer] = [qg.Curve([(t, d([t])) for t in grid]), qg.Curve([(grid[0], 0), (grid[-1], 0)], style=2)]
    layers += class_points([[(t, d([t])) for t in points.flat] for points in given.classes], named=True)
    return qg.Plot("The discriminant and its value at each sample.", layers, y="d(x)", equal_scales=False)


MISTAKES = TERM_BY_TERM, NO_CONSTANT, SAME_SIGN
FIGURES = {"boundary": boundary}
EXERCISE = qg.Exercise(
    "A generalised linear discriminant", Given, parts, solve, Options, draw, validate, workable, MISTAKES, FIGURES
)
