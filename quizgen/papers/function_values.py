"""A table of function values for a paper that is sat without a calculator."""

import math
from fractions import Fraction
from random import Random

from quizgen.answers import numbers
from quizgen.answers.numbers import Real
from quizgen.core.arithmetic import are_simple
from quizgen.core.exercise import Problem
from quizgen.core.givens import plain_given

FUNCTIONS = {"sqrt": math.sqrt, "ln": math.log, "log2": math.log2, "exp": math.exp}
FEWEST_DECOYS = 3


def function_values(problem: Problem) -> dict[str, list[tuple[Real, float]]]:
    """For each function that the solution needs, arguments and values in rising order.

    At least half are decoys: first the arguments that the listed mistakes lead to, then others like the real ones.
    """
    rng, needed = Random(repr(plain_given(problem.given))), list(problem.sketch.lookups)
    mistaken = [lookup for mistake in problem.mistakes if needed for lookup in problem.mistaken(mistake).lookups]
    tables = {}
    for name, function in FUNCTIONS.items():
        real = [_recognised(argument) for used, argument in needed if used == name]
        arguments = {_shown(argument): argument for argument in real}
        size = len(arguments) + max(len(arguments), FEWEST_DECOYS)
        decoys = [_recognised(argument) for used, argument in mistaken if used == name][: size // 3]
        for decoy in [*decoys, *(_like(rng.choice(real), rng) for _ in range(10 * size))] if real else ():
            if len(arguments) < size and (decoy > 0 or name == "exp") and not float(function(decoy)).is_integer():
                arguments.setdefault(_shown(decoy), decoy)
        if arguments:
            tables[name] = [(argument, function(argument)) for argument in sorted(arguments.values())]
    return tables


def _recognised(argument: Real) -> Real:
    """A float that is a simple fraction but for noise, as that fraction."""
    return Fraction(argument).limit_denominator(1000) if are_simple([argument], 1000) else argument


def _shown(argument: Real) -> str:
    return numbers.decimal(argument, 3)


def _like(argument: Real, rng: Random) -> Real:
    if not numbers.is_rational(argument):
        return argument * rng.uniform(0.5, 1.6)
    reach = max(4, abs(argument.numerator) // 2)
    size = max(1, abs(argument.numerator) + rng.randint(-reach, reach))
    return Fraction(size if argument > 0 else -size, argument.denominator)
