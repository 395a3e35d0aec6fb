"""Work a formula out, within a budget."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial, reduce
from typing import Any

from quizgen.answers import grammar
from quizgen.answers.formula import Formula, bind_named, parse_formula
from quizgen.answers.grammar import Tree, UnreadableError
from quizgen.answers.numbers import is_rational
from quizgen.answers.polynomial import Polynomial
from quizgen.papers.recipes import arrays, scalars
from quizgen.papers.recipes.arrays import described, each, shape
from quizgen.papers.recipes.faults import FormulaError, UndefinedError, divides_by_zero, not_real, out_of_bounds
from quizgen.papers.recipes.functions import FUNCTIONS, SYNONYMS
from quizgen.papers.recipes.rules import Rule
from quizgen.papers.recipes.symbols import symbol_of
from quizgen.papers.recipes.terms import Term

MOST_OPERATIONS = 10_000
"""In all the formulas of one question. Marking runs them some hundred times."""
MOST_SYMBOLIC_OPERATIONS = 300
"""After so many, roots and logarithms go on as floats: their exact forms are slow."""

OPERATORS: dict[str, Callable[..., Any]] = {
    "add": partial(arrays.termwise, scalars.add),
    "subtract": partial(arrays.termwise, scalars.subtract),
    "multiply": arrays.multiply,
    "dot": arrays.dot,
    "entrywise": partial(each, scalars.multiply),
    "divide": arrays.divide,
    "power": arrays.power,
    "negate": partial(each, scalars.negate),
    "percent": lambda value: scalars.divide(value, Fraction(100)),
    "transpose": arrays.transpose,
    "list": lambda *items: arrays.gathered(items),
    "index": lambda value, *places: arrays.indexed(value, places),
}
RELATIONS = {"<": (-1,), "<=": (-1, 0), "=": (0,), "==": (0,), "!=": (-1, 1), ">=": (0, 1), ">": (1,)}
"""The signs of the difference for which each holds."""


@dataclass(frozen=True, eq=False)
class Closure:
    """A step's value that holds `variables`: a `Polynomial`, a `Formula`, or a vector of them."""

    variables: tuple[str, ...]
    body: Any


def variable(name: str) -> Term:
    (typed,) = bind_named([name], [None])
    return Term(typed, symbol_of(name))


class Scope:
    """The values that formulas can name. `working` is shown each result inside a formula, and may round it."""

    def __init__(self, values: Mapping[str, Any] | None = None, working: Callable[[Any], Any] | None = None) -> None:
        self.values = dict(values or {})
        self.operations = 0
        self.working = working

    def evaluate(self, rule: Rule, variables: Sequence[str] = ()) -> Any:
        """The value of `rule`. A failure names its file and line."""
        try:
            return self.value(rule.tree, {name: variable(name) for name in variables})
        except (FormulaError, UndefinedError) as error:
            raise type(error)(error.cause, *rule.node.place) from None

    def value(self, tree: Tree, bound: Mapping[str, Any]) -> Any:
        """The value of `tree`, with its variables as they are `bound`."""
        try:
            return self._value(tree, bound)
        except UnreadableError as error:
            raise UndefinedError(error.reason) from None
        except ZeroDivisionError:
            raise divides_by_zero() from None
        except OverflowError:
            raise out_of_bounds() from None
        except ValueError:
            raise not_real() from None

    def spend(self, operations: int) -> None:
        self.operations += operations
        if self.operations > MOST_OPERATIONS:
            raise FormulaError(f"the question takes more than the limit of {MOST_OPERATIONS} operations to work out")

    def _value(self, tree: Tree, bound: Mapping[str, Any]) -> Any:
        self.spend(1)
        match tree:
            case ("name", name):
                value = bound[name] if name in bound else self.values[name]
                if isinstance(value, Closure):
                    return self._applied(value, [bound.get(each, variable(each)) for each in value.variables])
                return value
            case ("number" | "constant", _):
                return grammar.evaluate(tree, {})
            case ("variable", name):
                return bound[name.replace("_", "")]
            case ("truth" | "value" | "given", value):
                return value
            case ("every",):
                return None
            case ("both" | "either" as word, *sides):
                return (all if word == "both" else any)(self._truth(side, bound) for side in sides)
            case ("deny", operand):
                return not self._truth(operand, bound)
            case ("call", "if", condition, first, second):
                return self._value(first if self._truth(condition, bound) else second, bound)
            case ("compare", *chain):
                sides = self._operands(chain[::2], bound)
                return all(map(_holds, sides, chain[1::2], sides[1:]))
            case ("apply", name, *arguments):
                return self._applied(self.values[name], self._operands(arguments, bound))
            case ("call", str(name), *arguments):
                return self._called(SYNONYMS.get(name, name), self._operands(arguments, bound))
            case ("power", base, ("name", "T")) if shape(self._value(base, bound)):
                raise FormulaError("T is a name here, so ^T is unclear; write A' to transpose, or A^(1*T) for a power")
        operands = self._operands(tree[1:], bound)
        return OPERATORS[tree[0]](*self._paid_for(tree[0], operands))

    def _called(self, name: str, arguments: list[Any]) -> Any:
        try:
            return FUNCTIONS[name].apply(*self._paid_for(name, arguments))
        except FormulaError as error:
            raise FormulaError(
                str(error.cause).replace("this needs", f"{name} needs").replace("this takes", f"{name} takes")
            ) from None

    def _operands(self, trees: Sequence[Tree], bound: Mapping[str, Any]) -> list[Any]:
        """In arithmetic, true is 1 and false is 0."""
        operands = []
        for tree in trees:
            value = self._value(tree, bound)
            if isinstance(value, str):
                raise FormulaError(
                    f'“{value}” is a word, which a formula cannot use; to pick a formula, write "[pi/6, pi/4][k]"'
                )
            if self.working and tree[0] not in ("name", "number", "index", "negate", "transpose", "list", "every"):
                value = self.working(value)
            operands.append(Fraction(value) if isinstance(value, bool) else value)
        return operands

    def _paid_for(self, operation: str, operands: list[Any]) -> list[Any]:
        sizes = [math.prod(shape(operand)) for operand in operands]
        is_cubic = operation in ("det", "inverse", "solve", "power") or (
            operation in ("multiply", "dot") and min(sizes) > 1
        )
        side = max(shape(operands[0]), default=1) if any(len(shape(each)) == 2 for each in operands) else 1
        repeats = 8 if operation == "power" and side > 1 else 1
        self.spend(max(sizes) * (side * repeats if is_cubic else 1) - 1)
        if self.operations <= MOST_SYMBOLIC_OPERATIONS:
            return operands
        return [each(_without_sympy, operand) for operand in operands]

    def _truth(self, tree: Tree, bound: Mapping[str, Any]) -> bool:
        value = self._value(tree, bound)
        if not isinstance(value, bool):
            raise FormulaError(f"a condition such as a > b is expected, and this is {described(value)}")
        return value

    def _applied(self, closure: Closure, arguments: Sequence[Any]) -> Any:
        if any(map(shape, arguments)):
            raise FormulaError("a variable stands for one number, not for a vector or a matrix")

        def at_arguments(body: Polynomial | Formula) -> Any:
            if isinstance(body, Formula):
                return self._value(parse_formula(body.text), bind_named(closure.variables, arguments))
            self.spend(len(body.terms) * len(arguments))
            return scalars.total(
                reduce(scalars.multiply, map(scalars.power, arguments, map(Fraction, powers)), coefficient)
                for powers, coefficient in body.ordered()
            )

        return each(at_arguments, closure.body)


def _without_sympy(value: Any) -> Any:
    return float(value) if hasattr(value, "is_Rational") and not is_rational(value) else value


def _holds(a: Any, relation: str, b: Any) -> bool:
    """Vectors and matrices differ if any entry does; any other relation must hold for every entry."""
    if relation == "!=" and shape(a) and shape(b):
        return not _holds(a, "=", b)
    signs = each(scalars.compare, a, b)
    return all(sign in RELATIONS[relation] for sign in (signs.flat if shape(signs) else [signs]))
