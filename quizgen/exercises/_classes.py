"""Samples of two classes, which exercises of several topics share."""

import itertools
from collections.abc import Sequence
from fractions import Fraction
from random import Random
from typing import Any

import numpy as np

import quizgen.core as qg
from quizgen.core.figures import Field

CLASSES = qg.Size("classes", 2, 2)
POINTS = qg.Size("points of a class", 1, 30, ragged=True)
SAMPLES = qg.Message("The points of each class")
CLASS_NAMES = qg.Message("Names for the classes")
SAMPLE_SYMBOL = r"\text{class #1, point #2, } x_{#3}"
NEVER_STOPS = qg.Message("the classes are not linearly separable, so the perceptron never stops")
QUICK_CORRECTIONS = 300
EQUAL_PRIORS = (Fraction(1, 2), Fraction(1, 2))


def labelled(classes: Sequence[qg.Array]) -> tuple[qg.Array, list[int]]:
    """All the points, class 1 first, and their labels: +1 for class 1, −1 for class 2."""
    return np.vstack(list(classes)), [1] * len(classes[0]) + [-1] * len(classes[1])


def priors_or_equal(priors: qg.Array) -> qg.Array:
    return qg.array(EQUAL_PRIORS) if priors is None else priors


def balanced_offsets(rng: Random, count: int, reach: int, dimension: int = 2) -> qg.Array:
    """`count` different whole-number vectors that sum to zero, with entries up to `reach` in size."""
    entries = range(-reach, reach + 1)
    while True:
        rows = [[rng.choice(entries) for _ in range(dimension)] for _ in range(count - 1)]
        rows.append([-sum(column) for column in zip(*rows, strict=True)])
        if max(map(abs, rows[-1])) <= reach and qg.are_distinct(rows):
            return np.array(rows)


def require_two_points(classes: Sequence[qg.Array]) -> None:
    for k, points in enumerate(classes, 1):
        qg.require(len(points) > 1, "a divisor of n − 1 needs at least two points in each class", "classes", k)


def require_separable(rows: qg.Array, cause: qg.Message = NEVER_STOPS) -> None:
    """Raise `cause` unless some w has wᵀz > 0 for every row z."""
    z = np.array(rows, dtype=float)
    z /= np.maximum(np.abs(z).max(axis=0), 1e-300)
    w = z.sum(axis=0)
    for _ in range(QUICK_CORRECTIONS):  # Nearly always enough, and far quicker than importing the solver below.
        heights = z @ w
        if heights[lowest := heights.argmin()] > 1e-9:
            return
        w += z[lowest]
    from scipy.optimize import linprog

    found = linprog(np.zeros(z.shape[1]), A_ub=-z, b_ub=-np.ones(len(z)), bounds=(None, None))
    qg.require(found.success, cause, "classes")


def class_points(classes: Sequence[qg.Array], *, named: bool = False) -> list[qg.Points]:
    """A layer of markers for each class; `named` numbers the points through all classes."""
    names = (qg.subscript("x", n) for n in itertools.count(1))
    return [
        qg.Points(points, qg.subscript("ω", k + 1), k, list(itertools.islice(names, len(points) if named else 0)))
        for k, points in enumerate(classes)
    ]


def labelled_points(x: qg.Array, y: Sequence[int], legend: Sequence[str] = ("ω₁", "ω₂")) -> list[qg.Points]:
    """A layer of markers for the label +1, and one for −1. Each point is numbered by its row of `x`."""
    members = ([i for i, own in enumerate(y) if own == label] for label in (1, -1))
    return [qg.Points(x[own], legend[k], k, [qg.subscript("x", i + 1) for i in own]) for k, own in enumerate(members)]


def named_points(points: qg.Array, letter: str, **look: Any) -> qg.Points:
    """Markers that are named with `letter` and numbered from 1."""
    return qg.Points(points, names=[qg.subscript(letter, n + 1) for n in range(len(points))], **look)


def line(w: qg.Array) -> Field:
    """The linear function of two features with the weights `w`, bias last, for a figure."""
    a, b, c = map(float, w)
    return lambda x1, x2: a * x1 + b * x2 + c


def surface(polynomial: qg.Polynomial) -> Field:
    """A polynomial of two features, for a figure. Calling it would add up a whole grid in exact numbers, which is slow."""
    return lambda x1, x2: sum(float(c) * x1**p * x2**q for (p, q), c in polynomial.terms.items())
