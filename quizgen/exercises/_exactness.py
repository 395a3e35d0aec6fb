"""Whether a result may be rounded, which depends on the givens that it is made of."""

import numpy as np

import quizgen.core as qg


def number_from(*givens: qg.Array) -> qg.Number:
    """The kind of a sum of products of these numbers and arrays: exact if they are all whole."""
    return qg.Number(
        exact=all(value.as_integer_ratio()[1] == 1 for given in givens for value in np.ravel(given).tolist())
    )
