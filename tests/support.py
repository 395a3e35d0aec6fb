"""Shortcuts that tests share."""

from fractions import Fraction
from random import Random

import numpy as np

from quizgen.core.givens import in_floats
from quizgen.marking.policy import Policy
from quizgen.papers.bank import Source
from quizgen.papers.catalogue import Catalogue
from quizgen.papers.paper import Slot
from quizgen.papers.variants import make_question
from quizgen.papers.verification import verify

THREE_BOXES = {
    "pi": [0.2, 0.4, 0.4],
    "A": [[0.5, 0.2, 0.3], [0.3, 0.5, 0.2], [0.2, 0.3, 0.5]],
    "B": [[0.5, 0.5], [0.4, 0.6], [0.7, 0.3]],
    "obs": [1, 2, 1],
}
"""Li Hang, Statistical Learning Methods, examples 10.2 and 10.3."""


def posed(exercise, given=None, *, seed=0, ask=(), **options):
    """A verified question, on the numbers `given` or on drawn ones."""
    source = Source(exercise, options, given, tuple(ask))
    question = make_question(Slot((source,)), source, Catalogue(), Random(seed))
    verify(question.problem)
    return question


def key(question, part):
    """A numeric part of the key, as a float array."""
    return np.array(question.problem.trace[part], dtype=float)


def givens(question):
    """The givens, in floats."""
    return in_floats(question.problem.given)


def verdicts(question, **answers):
    marks = question.mark(answers, 3)
    return {name: marks.parts[name].verdicts for name in answers}


def named(question, **answers):
    """The mistake that the marker finds in these answers."""
    return question.mark(answers, 3).mistake


def share(question, **answers):
    return Fraction(question.mark(answers, 3).score(question.part_points, Policy()), question.points)
