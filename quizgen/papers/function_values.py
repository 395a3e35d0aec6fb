"""A table of function values for a paper that is sat without a calculator.

Its decoys are all the values that other problems of the same exercise and sizes would need. Any pattern in the real
ones, such as exponents that come in ± pairs, is then in the decoys too.
"""

import math
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import fields, replace
from fractions import Fraction
from functools import lru_cache
from itertools import chain, islice
from random import Random
from typing import Any

from quizgen.answers import numbers
from quizgen.answers.numbers import Real
from quizgen.core.arithmetic import are_simple
from quizgen.core.exercise import Problem
from quizgen.core.givens import plain_given
from quizgen.core.options import choices
from quizgen.core.work import Work
from quizgen.errors import InputError
from quizgen.papers.drawing import workable_problems
from quizgen.papers.effort import effort
from quizgen.papers.recipes import tabulated

FUNCTIONS = {"sqrt": math.sqrt, "ln": math.log, "log2": math.log2, "exp": math.exp, **tabulated.FUNCTIONS}
UP_TO_ONE = {"asin", "acos"}
"""The functions whose arguments lie between −1 and 1."""
FEWEST_VALUES, PLENTY_OF_VALUES = 8, 24
"""Between these sizes, three values in four are decoys. Past them, one in two."""
SIBLINGS_DRAWN = 24
SIZES_TRIED = 30
DRAWS_FOR_A_SIBLING = 10
MADE_UP_SIBLINGS = 50

Arguments = dict[str, dict[str, Real]]
"""For each function, the arguments that it is looked up at, by their first three digits."""


@lru_cache(maxsize=1)  # Its decoys take many draws, and the checks ask for it in each language.
def function_values(problem: Problem) -> dict[str, list[tuple[Real, float]]]:
    """For each function that the solution needs, arguments and values in rising order."""
    real, rng = _arguments(problem), Random(repr(plain_given(problem.given)))
    wanted = {
        name: max(FEWEST_VALUES, 2 * len(each), min(4 * len(each), PLENTY_OF_VALUES)) for name, each in real.items()
    }
    tables = {name: dict(each) for name, each in real.items()}
    made_up = (_varied(real, rng) for _ in range(MADE_UP_SIBLINGS))
    for sibling in chain(map(_arguments, _siblings(problem, rng)), made_up) if real else ():
        if all(len(tables[name]) >= wanted[name] for name in real):
            break
        for name in real.keys() & sibling:
            if len(tables[name]) < wanted[name]:
                tables[name] = sibling[name] | tables[name]
    return {name: [(a, FUNCTIONS[name](a)) for a in sorted(table.values())] for name, table in tables.items()}


def needs_powers(problem: Problem) -> bool:
    """Whether a fractional power must be worked out from the tables of logarithms and exponentials."""
    return any(name == tabulated.POWER for name, _ in _noted(problem))


def printed_digits(name: str, value: float, digits: int) -> int:
    """`digits`, and for Φ near 1 enough further ones that the tail 1 − Φ has as many."""
    return digits + int(-math.log10(1 - value)) if name == "normcdf" and value < 1 else digits


@lru_cache(maxsize=2 * SIBLINGS_DRAWN)
def _noted(problem: Problem) -> tabulated.Needed:
    with tabulated.noting() as needed:
        if problem.exercise.passages:  # Only the formulas of a TOML question note anything.
            problem.run(Work(problem.parts))
    return needed


def _arguments(problem: Problem) -> Arguments:
    lookups = chain(problem.sketch.lookups, _noted(problem))
    return _by_function((name, _recognised(argument)) for name, argument in lookups)


def _by_function(lookups: Iterable[tuple[str, Real]]) -> Arguments:
    found: Arguments = {}
    for name, argument in lookups:
        found.setdefault(name, {})[numbers.decimal(argument, 3)] = argument
    return {name: found[name] for name in FUNCTIONS if name in found}


def _recognised(argument: Real) -> Real:
    """A float that is a simple fraction but for noise, as that fraction."""
    return Fraction(argument).limit_denominator(1000) if are_simple([argument], 1000) else argument


def _siblings(problem: Problem, rng: Random) -> list[Problem]:
    """Other problems of this exercise, those most like it in their look-ups and their arithmetic first."""
    if problem.exercise.draw is None:
        return []

    def counts(other: Problem) -> dict[str, int]:
        return {name: len(each) for name, each in _arguments(other).items()}

    def distance(other: Problem) -> tuple[int, int]:
        theirs = counts(other)
        return sum(abs(count - theirs.get(name, 0)) for name, count in ours.items()), abs(effort(other) - own_effort)

    ours, own_effort = counts(problem), effort(problem)
    return sorted(_drawn(problem, _drawing_options(problem, rng), rng, SIBLINGS_DRAWN), key=distance)


def _drawing_options(problem: Problem, rng: Random) -> Any:
    """Options that draw problems like this one. An exam does not store them, and fixed numbers have none."""
    sizes = [option.name for option in fields(problem.options) if option.metadata["drawing"]]
    values = choices(problem.options)
    usual = replace(problem.options, **{name: values[name][0] for name in sizes})
    others = (replace(usual, **{name: rng.choice(values[name]) for name in sizes}) for _ in range(SIZES_TRIED))
    candidates = {repr(options): options for options in (usual, *others)}.values()
    fits = (
        (_unlikeness(problem, other), options) for options in candidates for other in _drawn(problem, options, rng, 1)
    )
    best = math.inf, usual
    for fit in fits:
        best = fit if fit[0] < best[0] else best
        if not best[0]:
            break
    return best[1]


def _unlikeness(problem: Problem, other: Problem) -> int:
    """How many of the givens differ in their sizes, and of the functions in whether they are needed."""

    def size(value: Any) -> object:
        return list(map(size, value)) if isinstance(value, list) else value is None

    ours, theirs = plain_given(problem.given), plain_given(other.given)
    differing = sum(size(ours.get(name)) != size(theirs.get(name)) for name in ours | theirs)
    return differing + 10 * len(_arguments(problem).keys() ^ _arguments(other).keys())


def _drawn(problem: Problem, options: Any, rng: Random, count: int) -> Iterator[Problem]:
    with suppress(InputError):
        yield from islice(workable_problems(problem.exercise, options, rng, count * DRAWS_FOR_A_SIBLING), count)


def _varied(real: Arguments, rng: Random) -> Arguments:
    """The last resort: arguments near the real ones. Those of one size and opposite signs stay so."""
    pairs = [
        (name, argument, round(abs(float(argument)), 9)) for name, each in real.items() for argument in each.values()
    ]
    moved = {
        size: _below_one(argument, rng) if name in UP_TO_ONE else _near(abs(argument), rng)
        for name, argument, size in sorted(pairs, key=lambda pair: pair[0] in UP_TO_ONE)
    }
    lookups = [(name, moved[size] if argument > 0 else -moved[size]) for name, argument, size in pairs]
    return _by_function((name, a) for name, a in lookups if not are_simple([FUNCTIONS[name](a)], 100))


def _below_one(like: Real, rng: Random) -> Real:
    if not numbers.is_rational(like):
        return rng.uniform(0.05, 0.95)
    parts = like.denominator * math.ceil(10 / like.denominator)
    return Fraction(rng.randrange(1, parts), parts)


def _near(size: Real, rng: Random) -> Real:
    if not numbers.is_rational(size):
        return size * rng.uniform(0.5, 1.6)
    reach = max(4, size.numerator // 2)
    return Fraction(max(1, size.numerator + rng.randint(-reach, reach)), size.denominator)
