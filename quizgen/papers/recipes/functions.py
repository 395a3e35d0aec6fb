"""The functions that a formula may call."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cmp_to_key, partial, reduce
from typing import Any

import numpy as np

from quizgen.core import linalg
from quizgen.papers.recipes import arrays, scalars
from quizgen.papers.recipes.arrays import described, each, shape
from quizgen.papers.recipes.faults import FormulaError, UndefinedError


@dataclass(frozen=True)
class Builtin:
    apply: Callable[..., Any]
    least: int = 1
    most: int = 1
    takes_numbers: bool = False
    """Whether a single number is an argument, so that `name(1 - p)` could be a call or a product."""


def _entrywise(function: Callable[..., Any], least: int = 1, most: int = 1) -> Builtin:
    return Builtin(partial(each, function), least, most, takes_numbers=True)


def _entries(values: Sequence[Any]) -> list[Any]:
    """The entries of one vector or matrix, or several numbers."""
    if len(values) == 1 and not shape(values[0]):
        raise FormulaError(f"this needs a vector, and is given {described(values[0])}{arrays.NO_VECTOR}")
    if len(values) > 1 and any(map(shape, values)):
        raise FormulaError("this takes one vector, one matrix, or several numbers")
    return list(values[0].flat) if len(values) == 1 else list(values)


def _summary(function: Callable[[list[Any]], Any]) -> Builtin:
    return Builtin(lambda *values: function(_entries(values)), 1, arrays.LONGEST_VECTOR)


def _mean(entries: Sequence[Any]) -> Any:
    return scalars.divide(scalars.total(entries), Fraction(len(entries)))


def _sorted(entries: Sequence[Any]) -> list[Any]:
    return sorted(entries, key=cmp_to_key(scalars.compare))


def _median(entries: Sequence[Any]) -> Any:
    return _mean(_sorted(entries)[(len(entries) - 1) // 2 : len(entries) // 2 + 1])


def _extreme(end: int) -> Builtin:
    def apply(*values: Any) -> Any:
        return _sorted(_entries(values))[end] if len(values) == 1 else each(lambda *xs: _sorted(xs)[end], *values)

    return Builtin(apply, 1, arrays.LONGEST_VECTOR)


def _position(end: int, *values: Any) -> Fraction:
    if len(shape(values[0])) == 2:
        raise FormulaError("this needs a vector, not a matrix")
    entries = _entries(values)
    best = _sorted(entries)[end]
    places = [n for n, entry in enumerate(entries, 1) if scalars.compare(entry, best) == 0]
    if len(places) > 1:
        raise UndefinedError("two entries tie, so there is no one position")
    return Fraction(places[0])


def _vector(value: Any) -> Any:
    if len(shape(value)) != 1:
        advice = "" if shape(value) else arrays.NO_VECTOR
        raise FormulaError(f"this needs a vector, and is given {described(value)}{advice}")
    return value


def _matrix(value: Any) -> Any:
    if len(shape(value)) != 2:
        raise FormulaError(f"this needs a matrix, and is given {described(value)}")
    return value


def _abs(value: Any) -> Any:
    return scalars.negate(value) if scalars.compare(value, 0) < 0 else value


def _norm(value: Any, order: Any = None) -> Any:
    entries = _entries([value if order is None else _vector(value)])
    if order is not None and (shape(order) or order not in (1, 2)):
        raise FormulaError("a norm's order is 1 or 2; for the largest entry write max(abs(v))")
    if order == 1:
        return scalars.total(map(_abs, entries))
    return scalars.sqrt(scalars.total(scalars.power(entry, Fraction(2)) for entry in entries))


def _identity(size: Any) -> Any:
    if shape(size):
        raise FormulaError("this needs the number of rows")
    count = scalars.whole(size, "the number of rows")
    arrays.require_size((count, count))
    return linalg.identity(count)


def _diag(value: Any) -> Any:
    if len(shape(value)) == 2:
        return arrays.square(value, "diag").diagonal().copy()
    return each(scalars.multiply, _identity(Fraction(len(_vector(value)))), value)


def _by_line(function: Callable[[Any], Any], *, columns: bool) -> Builtin:
    return Builtin(lambda A: arrays.gathered([function(line) for line in (_matrix(A).T if columns else _matrix(A))]))


FUNCTIONS = {
    "sqrt": _entrywise(scalars.sqrt),
    "exp": _entrywise(scalars.exp),
    "ln": _entrywise(scalars.ln),
    "log": _entrywise(scalars.log, 1, 2),
    "log2": _entrywise(scalars.log2),
    "log10": _entrywise(scalars.log10),
    "sigmoid": _entrywise(scalars.sigmoid),
    "tanh": _entrywise(scalars.tanh),
    "sin": _entrywise(scalars.sin),
    "cos": _entrywise(scalars.cos),
    "tan": _entrywise(lambda x: scalars.divide(scalars.sin(x), scalars.cos(x))),
    "asin": _entrywise(scalars.in_floats("asin")),
    "acos": _entrywise(scalars.in_floats("acos")),
    "atan": _entrywise(scalars.in_floats("atan")),
    "normcdf": _entrywise(scalars.in_floats("normcdf")),
    "abs": _entrywise(_abs),
    "sign": _entrywise(lambda x: Fraction(scalars.compare(x, 0))),
    "floor": _entrywise(scalars.floor),
    "ceil": _entrywise(lambda x: -scalars.floor(scalars.negate(x))),
    "round": _entrywise(scalars.rounded, 1, 2),
    "mod": _entrywise(scalars.modulo, 2, 2),
    "factorial": _entrywise(scalars.factorial),
    "choose": _entrywise(scalars.choose, 2, 2),
    "sum": _summary(scalars.total),
    "prod": _summary(lambda entries: reduce(scalars.multiply, entries)),
    "mean": _summary(_mean),
    "median": _summary(_median),
    "min": _extreme(0),
    "max": _extreme(-1),
    "argmin": Builtin(partial(_position, 0), 1, arrays.LONGEST_VECTOR),
    "argmax": Builtin(partial(_position, -1), 1, arrays.LONGEST_VECTOR),
    "len": Builtin(lambda value: Fraction(len(value if shape(value) else _vector(value)))),
    "sort": Builtin(lambda v: np.array(_sorted(_vector(v)), dtype=object)),
    "dot": Builtin(lambda a, b: arrays.dot(*(x if shape(x) else _vector(x) for x in (a, b))), 2, 2),
    "outer": Builtin(lambda a, b: arrays.dot(_vector(a), _vector(b)[None, :]), 2, 2),
    "norm": Builtin(_norm, 1, 2),
    "transpose": Builtin(arrays.transpose),
    "det": Builtin(arrays.det),
    "inverse": Builtin(arrays.inverse),
    "solve": Builtin(lambda A, b: arrays.dot(arrays.inverse(A), b if shape(b) else _vector(b)), 2, 2),
    "trace": Builtin(lambda A: scalars.total(arrays.square(A, "trace").diagonal())),
    "diag": Builtin(_diag),
    "identity": Builtin(_identity, takes_numbers=True),
    "rowsums": _by_line(scalars.total, columns=False),
    "colsums": _by_line(scalars.total, columns=True),
    "rowmeans": _by_line(_mean, columns=False),
    "colmeans": _by_line(_mean, columns=True),
    "if": Builtin(lambda condition, a, b: a if condition else b, 3, 3, takes_numbers=True),
}
SYNONYMS = {
    "inv": "inverse", "determinant": "det", "tr": "trace", "eye": "identity", "average": "mean", "avg": "mean",
    "length": "len", "product": "prod", "binom": "choose", "binomial": "choose", "comb": "choose", "ncr": "choose",
    "lg": "log10", "log_2": "log2", "log_10": "log10", "sgn": "sign", "ceiling": "ceil", "arcsin": "asin",
    "arccos": "acos", "arctan": "atan", "ifelse": "if",
}  # fmt: skip
LEFT_TO_THE_AUTHOR = {
    **dict.fromkeys(
        ["var", "variance", "std", "sd", "stdev", "cov"],
        "books divide by n or by n - 1, so write it out, as in sum((x - mean(x))^2) / (len(x) - 1)",
    ),
    **dict.fromkeys(["diff", "derivative", "integrate"], "write the result out, with `variables`"),
    **dict.fromkeys(["rand", "random", "randint"], "draw a number under [given], as in a = { from = 1, to = 9 }"),
    "pow": "write a^b",
}
"""Functions that one might look for, and what to write instead."""
