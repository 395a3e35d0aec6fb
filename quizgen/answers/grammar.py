"""The grammar of typed expressions, and their bounded evaluation. No text is ever run as code."""

import math
import operator
import re
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import cache, lru_cache
from typing import Any

from quizgen.answers.numbers import Real, is_whole
from quizgen.answers.polynomial import Polynomial
from quizgen.messages import Message

LONGEST_EXPRESSION = 1000
DEEPEST_NESTING = 12
MOST_OPERATORS = 200
LARGEST_EXPONENT = 100
SMALLEST_EXPONENT = -300
HIGHEST_DEGREE = 8
MOST_TERMS = 120

GRAMMAR = r"""
?sum: product | sum "+" product -> add | sum "-" product -> subtract
?product: signed | product "*" signed -> multiply | product "/" signed -> divide | product tight -> multiply
?signed: power | "-" signed -> negate | "+" signed
?power: atom | atom "^" signed -> power | atom "%" -> percent
?tight: symbolic | symbolic "^" signed -> power
?atom: NUMBER -> number | symbolic
?symbolic: group | CONSTANT -> constant | VARIABLE -> variable | FUNCTION atom -> call | _FRAC group group -> divide
?group: "(" sum ")" | "[" sum "]" | "{" sum "}"
NUMBER: /([0-9]+\.?[0-9]*|\.[0-9]+)(e[-+]?[0-9]+)?/
FUNCTION.3: /sqrt|exp|ln|lg|log_(2|10)|log(2|10)(?=[({])|log/
_FRAC.3: "frac"
CONSTANT.2: /pi|π|e/
VARIABLE: /(alpha|lambda|[a-df-zα-ορ-ω])(_?[0-9]+)?/
%ignore /\s+/
"""
OPERATORS: dict[str, Callable[[Real, Real], Real]] = {
    "add": operator.add,
    "subtract": operator.sub,
    "multiply": operator.mul,
}
FUNCTIONS: dict[str, Callable[[float], float]] = {
    "sqrt": math.sqrt,
    "exp": math.exp,
    "ln": math.log,
    "log": math.log,
    "log2": math.log2,
    "log10": math.log10,
    "lg": math.log10,
}

Tree = tuple[Any, ...]
"""An operation's name, then its operands: trees, or a token's text."""


class UnreadableError(ValueError):
    """Typed text is not an answer of the kind asked for."""

    def __init__(self, reason: Message) -> None:
        super().__init__(reason)
        self.reason = reason


@cache
def _parser() -> Any:
    from lark import Lark

    return Lark(GRAMMAR, start="sum", parser="lalr", lexer="basic")


@lru_cache(maxsize=4096)
def parse(text: str) -> Tree:
    """The tree of a normalised expression."""
    from lark import UnexpectedInput

    if len(text) > LONGEST_EXPRESSION or len(re.findall(r"[-+*/^]|[^\W\d_]", text)) > 2 * MOST_OPERATORS:
        raise too_long()
    try:
        return tuple(_as_tuples(_parser().parse(text.lower().replace("·", "*")), 0))
    except UnexpectedInput:
        raise not_a_formula(text) from None


def _as_tuples(node: Any, depth: int) -> Any:
    if isinstance(node, str):
        return str(node)
    if depth > MOST_OPERATORS:
        raise too_long()
    return (str(node.data), *(_as_tuples(child, depth + 1) for child in node.children))


def excerpt(text: str) -> str:
    shown = "".join(c if c.isprintable() else " " for c in text[:40])
    return shown if len(text) <= 40 else f"{shown}…"


def evaluate(tree: Tree, variables: Mapping[str, Real]) -> Real:
    """The value of `tree`: a `Fraction` where that is exact, a float, or a polynomial in `variables`."""
    try:
        return _value(tree, variables)
    except UnreadableError:
        raise
    except ZeroDivisionError:
        raise UnreadableError(Message("This divides by zero.")) from None
    except OverflowError:
        raise UnreadableError(
            Message(
                "A number must be 0 or lie between 1e%(low)s and 1e%(high)s in size.",
                low=SMALLEST_EXPONENT,
                high=LARGEST_EXPONENT,
            )
        ) from None
    except ValueError:
        raise UnreadableError(Message("This has no real value.")) from None


def _value(tree: Tree, variables: Mapping[str, Real]) -> Real:
    result: Real
    match tree:
        case ("number", digits):
            if len(digits) > 120 or abs(int(digits.partition("e")[2] or 0)) > 4 * LARGEST_EXPONENT:
                raise OverflowError
            result = Fraction(digits)
        case ("constant", name):
            return math.e if name == "e" else math.pi
        case ("variable", name):
            if name.replace("_", "") not in variables:
                raise UnreadableError(Message("“%(name)s” has no meaning in this answer.", name=excerpt(name)))
            return variables[name.replace("_", "")]
        case ("call", name, argument):
            result = FUNCTIONS[name.replace("_", "")](float(_constant(_value(argument, variables))))
        case ("negate", operand):
            return -_value(operand, variables)
        case ("percent", operand):
            result = _value(operand, variables) / 100
        case ("divide", left, right):
            result = _value(left, variables) * (1 / _constant(_value(right, variables)))
        case ("power", base, exponent):
            result = _power(_value(base, variables), _constant(_value(exponent, variables)))
        case (name, left, right):
            result = OPERATORS[name](_value(left, variables), _value(right, variables))
    return bounded(result, tiny=bool(variables))


def _constant(value: Real) -> Real:
    if not isinstance(value, Polynomial):
        return value
    if value.degree:
        raise _not_polynomial()
    return value.constant


def _power(base: Real, exponent: Real) -> Real:
    if isinstance(base, Polynomial) and base.degree:
        if not is_whole(exponent) or not 0 <= exponent <= HIGHEST_DEGREE:
            raise _not_polynomial()
        result = base**0
        for _ in range(int(exponent)):
            result = bounded(result * base, tiny=True)
        return result
    base = _constant(base)
    if isinstance(base, Fraction) and is_whole(exponent) and abs(exponent) <= 4 * LARGEST_EXPONENT:
        return base ** int(exponent)
    return math.pow(base, exponent)


def bounded(value: Real, *, tiny: bool) -> Real:
    """`value` if its size is allowed. A formula may pass through tiny values; a number may not."""
    if isinstance(value, Polynomial):
        if value.degree > HIGHEST_DEGREE or len(value.terms) > MOST_TERMS:
            raise _not_polynomial()
        return value.map(lambda coefficient: bounded(coefficient, tiny=False))
    size = abs(float(value))
    if not size <= 10.0**LARGEST_EXPONENT or (value and not tiny and size < 10.0**SMALLEST_EXPONENT):
        raise OverflowError
    return float(value) if isinstance(value, Fraction) and value.denominator.bit_length() > 700 else value


def is_worked_out(tree: Tree) -> bool:
    """Whether `tree` is a result, not the question typed back as arithmetic still to do."""
    return _pending(tree, inside=False) <= 1 and _pending(tree, inside=True) <= 4 and _count(tree, "number") <= 16


def _pending(tree: Tree, *, inside: bool) -> int:
    """Sums and products of two rationals; in the arguments of functions too, if `inside`."""
    operands = [operand for operand in tree[1:] if isinstance(operand, tuple)]
    if tree[0] == "call" and not inside:
        return 0
    undone = tree[0] in OPERATORS and all(_is_rational(o) and o[:2] != ("power", ("number", "10")) for o in operands)
    return undone + sum(_pending(operand, inside=inside) for operand in operands)


def _is_rational(tree: Tree) -> bool:
    return not _count(tree, "call") and not _count(tree, "constant")


def _count(tree: Tree, operation: str) -> int:
    return int(tree[0] == operation) + sum(_count(child, operation) for child in tree[1:] if isinstance(child, tuple))


def not_a_formula(text: str) -> UnreadableError:
    return UnreadableError(Message("“%(text)s” is not a number or a formula.", text=excerpt(text)))


def two_answers(first: str, second: str) -> UnreadableError:
    shown = {"first": excerpt(first), "second": excerpt(second)}
    return UnreadableError(Message("“%(first)s” and “%(second)s” are two different answers.", **shown))


def too_long() -> UnreadableError:
    return UnreadableError(Message("This is too long for one answer."))


def _not_polynomial() -> UnreadableError:
    return UnreadableError(Message("A polynomial of degree %(limit)s at most is expected.", limit=HIGHEST_DEGREE))
