"""A recipe's twin: its formulas worked out again in floats, by numpy and scipy, with none of the solver's arithmetic."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from quizgen.answers.grammar import Tree
from quizgen.papers.recipes.faults import FormulaError

NOISE = 1e-12
MOST_OPERATIONS = 200_000


def _cleared(value: Any, size: Any) -> Any:
    """`value`, or 0 where it is only the noise left by terms of this `size`."""
    return np.where(np.abs(value) <= NOISE * size, 0.0, value)


def _add(a: Any, b: Any) -> Any:
    return _cleared(a + b, np.abs(a) / 10)


def _sum(values: Any, axis: int | None = None) -> Any:
    return _cleared(np.sum(values, axis), np.sum(np.abs(values), axis) / 10)


def _product(a: Any, b: Any) -> Any:
    if not np.ndim(a) or not np.ndim(b):
        return a * b
    multiply = np.outer if np.ndim(a) == 1 and np.shape(b)[:-1] == (1,) else np.matmul
    result = _cleared(multiply(a, b), multiply(np.abs(a), np.abs(b)) / 10)
    return result.item() if result.size == 1 else result


def _power(base: Any, exponent: Any) -> Any:
    if np.ndim(base) == 2:
        return np.linalg.matrix_power(base, round(float(exponent)))
    is_odd_root = sum(np.isclose(np.multiply(exponent, n) % 2, 1) for n in (1, 3, 5, 7)) > 0
    return np.where((base < 0) & is_odd_root, -1, 1) * np.abs(base) ** exponent


def _floor(x: Any) -> Any:
    nearest = np.round(x)
    return np.where(np.abs(x - nearest) <= NOISE * np.abs(x), nearest, np.floor(x))


def _entries(*values: Any) -> Any:
    return np.ravel(values)


def _extreme(pick: Any) -> Callable[..., Any]:
    return lambda *values: pick(values[0]) if len(values) == 1 else pick(np.broadcast_arrays(*values), axis=0)


def _special(name: str) -> Callable[..., Any]:
    def apply(*values: Any) -> Any:
        import scipy.special

        return getattr(scipy.special, name)(*values)

    return apply


def _det(matrix: Any) -> Any:
    return _cleared(np.linalg.det(matrix), np.prod(np.linalg.norm(matrix, axis=1)) / 100)


OPERATIONS: dict[str, Callable[..., Any]] = {
    "add": _add,
    "subtract": lambda a, b: _add(a, -b),
    "multiply": lambda a, b: _product(a, b) if 2 in (np.ndim(a), np.ndim(b)) else a * b,
    "entrywise": np.multiply,
    "divide": np.divide,
    "power": _power,
    "negate": np.negative,
    "percent": lambda x: x / 100,
    "transpose": lambda a: a[0] if a.shape[:-1] == (1,) else np.atleast_2d(a) if a.ndim == 1 else a.T,
    "list": lambda *items: np.array(items),
    "sqrt": np.sqrt,
    "exp": np.exp,
    "ln": np.log,
    "log": lambda x, base=math.e: np.log(x) / np.log(base),
    "log2": np.log2,
    "log10": np.log10,
    "sigmoid": lambda x: np.exp(-np.logaddexp(0, -x)),
    "tanh": np.tanh,
    "sin": lambda x: _cleared(np.sin(x), np.abs(x) / 10),
    "cos": lambda x: _cleared(np.cos(x), np.abs(x) / 10),
    "tan": lambda x: _cleared(np.tan(x), np.abs(x) / 10),
    "asin": np.arcsin,
    "acos": np.arccos,
    "atan": np.arctan,
    "normcdf": _special("ndtr"),
    "abs": np.abs,
    "sign": np.sign,
    "floor": _floor,
    "ceil": lambda x: -_floor(-x),
    "round": lambda x, decimals=0: np.sign(x) * _floor(np.abs(x) * 10.0**decimals + 0.5) / 10.0**decimals,
    "mod": lambda a, b: _add(a, -b * _floor(a / b)),
    "factorial": lambda n: _special("gamma")(np.round(n) + 1),
    "choose": lambda n, k: _special("comb")(np.round(n), np.round(k)),
    "sum": lambda *values: _sum(_entries(*values)),
    "prod": lambda *values: np.prod(_entries(*values)),
    "mean": lambda *values: _sum(_entries(*values)) / _entries(*values).size,
    "median": lambda *values: np.median(_entries(*values)),
    "min": _extreme(np.min),
    "max": _extreme(np.max),
    "argmin": lambda *values: np.argmin(_entries(*values)) + 1,
    "argmax": lambda *values: np.argmax(_entries(*values)) + 1,
    "len": len,
    "sort": np.sort,
    "dot": _product,
    "outer": np.outer,
    "norm": lambda value, order=None: np.linalg.norm(value, None if order is None else int(order)),
    "det": _det,
    "inverse": np.linalg.inv,
    "solve": np.linalg.solve,
    "trace": lambda matrix: _sum(np.diag(matrix)),
    "diag": np.diag,
    "identity": lambda size: np.eye(round(float(size))),
    "rowsums": lambda matrix: _sum(matrix, 1),
    "colsums": lambda matrix: _sum(matrix, 0),
    "rowmeans": lambda matrix: _sum(matrix, 1) / matrix.shape[1],
    "colmeans": lambda matrix: _sum(matrix, 0) / matrix.shape[0],
}
RELATIONS: dict[str, Callable[[Any, float], Any]] = {
    "<": np.less, "<=": np.less_equal, "=": np.equal, "==": np.equal, "!=": np.not_equal, ">=": np.greater_equal,
    ">": np.greater,
}  # fmt: skip


class Floats:
    """The values of a question's names. That of an expression is its tree and its variables."""

    def __init__(self, place: Sequence[str]) -> None:
        self.place = place
        self.values: dict[str, Any] = {}
        self.expressions: dict[str, tuple[Tree, Sequence[str]]] = {}
        self.truths: set[str] = set()
        """The names that are true or false."""
        self.operations = 0

    def is_truth(self, tree: Tree) -> bool:
        if tree[:2] == ("call", "if"):
            return self.is_truth(tree[3] if self.value(tree[2], {}) else tree[4])
        return tree[0] in ("truth", "compare", "both", "either", "deny") or (
            tree[0] == "name" and tree[1] in self.truths
        )

    def function(
        self, tree: Tree, variables: Sequence[str], index: tuple[int, ...]
    ) -> Callable[[Sequence[float]], float]:
        """One entry of an expression, as a function of a point."""

        def at(point: Sequence[float]) -> float:
            with np.errstate(all="ignore"):
                return float(self.value(tree, dict(zip(variables, point, strict=True)))[index])

        return at

    def value(self, tree: Tree, bound: Mapping[str, Any]) -> Any:
        """An array of floats, with no axes for a number. True is 1."""
        self.operations += 1
        if self.operations > MOST_OPERATIONS:
            raise FormulaError("the expressions call one another too often to be checked", *self.place)
        return np.asarray(self._value(tree, bound), dtype=float)

    def _value(self, tree: Tree, bound: Mapping[str, Any]) -> Any:
        match tree:
            case ("name", name) if name in self.expressions:
                return self.value(self.expressions[name][0], bound)
            case ("name", name):
                return bound[name] if name in bound else self.values[name]
            case ("number" | "truth", value):
                return float(value)
            case ("constant", name):
                return getattr(math, name)
            case ("both" | "either" as word, *sides):
                return (all if word == "both" else any)(self.value(side, bound) for side in sides)
            case ("deny", operand):
                return not self.value(operand, bound)
            case ("call", "if", condition, first, second):
                return self.value(first if self.value(condition, bound) else second, bound)
            case ("compare", *chain):
                sides = [self.value(side, bound) for side in chain[::2]]
                return all(map(_holds, sides, chain[1::2], sides[1:]))
            case ("index", base, *places):
                at = (slice(None) if p == ("every",) else round(float(self.value(p, bound))) - 1 for p in places)
                return self.value(base, bound)[tuple(at)]
            case ("apply", name, *arguments):
                body, variables = self.expressions[name]
                return self.value(body, {x: self.value(a, bound) for x, a in zip(variables, arguments, strict=True)})
        name, *operands = tree[1:] if tree[0] == "call" else tree
        return OPERATIONS[name](*(self.value(operand, bound) for operand in operands))


def _holds(a: Any, relation: str, b: Any) -> bool:
    holds = RELATIONS[relation](_add(a, -b), 0)
    return bool(np.any(holds) if relation == "!=" and a.ndim and b.ndim else np.all(holds))
