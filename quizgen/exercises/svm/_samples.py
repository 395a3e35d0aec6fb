"""Samples labelled +1 and −1, as the exercises on support vector machines take them."""

from collections.abc import Sequence

import numpy as np

from quizgen.core import Array, InputError, Message, Number, Size, are_simple
from quizgen.core.figures import Contour, Field, Layer, Points, subscript

SAMPLES = Size(Message("samples"), 2, 12)
FEATURES = Size(Message("features"), 1, 4)
POINTS = Message("The samples, one a row")
LABELS = Message("The label of each sample, 1 or -1")
MULTIPLIERS = Message("The multiplier of each sample")
BIAS = Message("The bias")
PENALTY = Message("The penalty on slack")


def require_both_labels(y: Sequence[int]) -> None:
    if len(set(y)) < 2:
        raise InputError(Message("there must be samples of both classes, labelled 1 and -1"), "y")


def number_from(*givens: Array) -> Number:
    """The kind of a sum of products of these givens: exact if they are all whole."""
    return Number(exact=all(are_simple(given, 1) for given in givens))


def plane(w: Array, b: Array) -> Field:
    return lambda x1, x2: float(w[0]) * x1 + float(w[1]) * x2 + float(b)


def street(f: Field, x: Array, y: Sequence[int]) -> list[Layer]:
    """The boundary f = 0, the margins f = ±1, and the numbered samples."""
    layers: list[Layer] = [Contour(f, "f = 0"), Contour(f, "f = ±1", 1, level=1), Contour(f, style=1, level=-1)]
    for style, (label, name) in enumerate([(1, "y = +1"), (-1, "y = −1")]):
        members = np.flatnonzero(np.array(y) == label)
        layers.append(Points(x[members], name, style, [subscript("x", int(i) + 1) for i in members]))
    return layers
