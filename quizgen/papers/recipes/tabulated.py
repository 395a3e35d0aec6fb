"""Find the values that a formula needs from a table, besides its own roots, logarithms and exponentials.

Those go through `Work.lookup`, where they bear on which numbers are drawn and on how far rounding may lead. These are
only noted, and so change neither.
"""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from quizgen.answers.numbers import Real
from quizgen.core.arithmetic import are_simple

FUNCTIONS: dict[str, Callable[[float], float]] = {
    "sin": math.sin,
    "cos": math.cos,
    "asin": math.asin,
    "acos": math.acos,
    "atan": math.atan,
    "normcdf": lambda z: math.erfc(-z / math.sqrt(2)) / 2,
}
POWER = "power"
"""Noted with the exponent, beside the logarithm and the exponential that give the power."""

Needed = list[tuple[str, Real]]
"""Functions by name, each with an argument."""

_needed: ContextVar[Needed | None] = ContextVar("needed", default=None)


@contextmanager
def noting() -> Iterator[Needed]:
    """What the formulas that are worked out meanwhile need."""
    needed: Needed = []
    token = _needed.set(needed)
    try:
        yield needed
    finally:
        _needed.reset(token)


def note(name: str, argument: Real, value: Real) -> None:
    if (needed := _needed.get()) is not None and not _is_known(value):
        needed.append((name, argument))


def note_power(base: Real, exponent: Real, value: Real) -> None:
    """A power is looked up as exp(exponent · ln base). A table of its own would show the exponent, which may be a key."""
    if (needed := _needed.get()) is not None and not _is_known(value):
        size = abs(base)
        needed += [(POWER, exponent), ("ln", size), ("exp", float(exponent) * math.log(size))]


def _is_known(value: Real) -> bool:
    """Whether it needs no table, as sin(π/6) and 8^(1/3) do not. A value is not 0 for being tiny."""
    return value == 0 or (abs(value) > 1e-6 and are_simple([value], 100))
