"""Whether a result may be rounded, which depends on the givens that it is made of."""

import numpy as np

import quizgen.core as qg
from quizgen.answers.numbers import is_whole


def number_from(*givens: qg.Array) -> qg.Number:
    """The kind of a sum of products of these numbers and arrays: exact if they are all whole."""
    return qg.Number(exact=all(is_whole(value) or value % 1 == 0 for given in givens for value in np.ravel(given)))
