"""The `[given]` table: numbers that are fixed, drawn, or derived from others."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction
from random import Random
from typing import Any

import numpy as np

from quizgen.core import givens as declared
from quizgen.core import words
from quizgen.core.reading import LARGEST_DENOMINATOR
from quizgen.errors import InputError
from quizgen.messages import Message
from quizgen.papers.recipes import arrays, scalars
from quizgen.papers.recipes.arrays import shape
from quizgen.papers.recipes.document import Node
from quizgen.papers.recipes.evaluation import Scope
from quizgen.papers.recipes.faults import FormulaError, UndefinedError
from quizgen.papers.recipes.passages import read_passage, read_symbol
from quizgen.papers.recipes.rules import Namespace, Rule
from quizgen.papers.recipes.symbols import symbol_of, with_indices

LARGEST_GIVEN = 10**12
MOST_GIVENS = 40
MOST_OPTIONS = 500
TRIES_FOR_AN_ENTRY = 200
LITERAL = re.compile(r"\s*[-+−]?(?:\d+\.?\d*|\.\d+)(?:\s*/\s*\d+|\s*%)?\s*")
KEYS = (
    "from min low start", "to max high end", "step by", "one_of choices values options", "except exclude not",
    "value formula vector matrix fixed", "size length shape", "rows", "columns cols", "distinct unique", "symmetric",
    "sorted", "nonzero", "symbol", "about description",
)  # fmt: skip
ADVICE = {"decimals": "for two decimals write step = 0.01", "range": "write { from = 1, to = 9 }"}


@dataclass(frozen=True, eq=False)
class Pool:
    """What a given is drawn from: its `options`, or else the `bounds` from, to and step."""

    node: Node
    options: Sequence[Any] = ()
    bounds: Sequence[Rule] = ()
    excluded: Sequence[Rule] = ()
    sizes: Sequence[Rule] = ()
    flags: frozenset[str] = frozenset()

    @property
    def axes(self) -> int:
        return len(self.sizes) or (len(shape(self.options[0])) if self.options else 0)

    def draw(self, rng: Random, scope: Scope) -> Any:
        try:
            sizes = [scalars.whole(_number(scope, rule), "a size") for rule in self.sizes]
            arrays.require_size(sizes)
        except (FormulaError, UndefinedError) as error:
            raise FormulaError(error.cause, *(error.place or self.node.place)) from None
        if "symmetric" in self.flags and (len(sizes) != 2 or sizes[0] != sizes[1]):
            raise FormulaError("only a square matrix can be symmetric", *self.node.place)
        entries = self._entries(math.prod(sizes), rng, scope)
        if not sizes:
            return entries[0]
        value = np.array(sorted(entries) if "sorted" in self.flags else entries, dtype=object).reshape(sizes)
        return np.triu(value) + np.triu(value, 1).T if "symmetric" in self.flags else value

    def _entries(self, count: int, rng: Random, scope: Scope) -> list[Any]:
        barred = {_number(scope, rule) for rule in self.excluded} | ({0} if "nonzero" in self.flags else set())
        low, step, choices = self._range(scope) if self.bounds else (0, 0, len(self.options))
        entries: list[Any] = []
        for tries in range(TRIES_FOR_AN_ENTRY + 20 * count):
            position = rng.randrange(choices)
            entry = low + step * position if self.bounds else self.options[position]
            if shape(entry) or entry not in barred:
                entries.append(entry)
                barred |= {entry} if "distinct" in self.flags else set()
            if len(entries) == count:
                scope.spend(tries + 1)
                return entries
        scope.spend(TRIES_FOR_AN_ENTRY + 20 * count)
        raise UndefinedError("there are too few values to draw from", *self.node.place)

    def _range(self, scope: Scope) -> tuple[Fraction, Fraction, int]:
        """The first value, the step, and how many values there are."""
        low, high, step = (_number(scope, rule) for rule in self.bounds)
        if step <= 0:
            raise UndefinedError("the step must be above 0", *self.node.place)
        if low > high:
            raise UndefinedError(f"'from' ({float(low):g}) is above 'to' ({float(high):g})", *self.node.place)
        return low, step, math.floor((high - low) / step) + 1


def _number(scope: Scope, rule: Rule) -> Fraction:
    value = scope.evaluate(rule)
    if not isinstance(value, Fraction) or not _can_be_stored(value):
        raise FormulaError("a number up to 1e12 with 12 decimals at most, or a fraction, is expected", *rule.node.place)
    return value


def _can_be_stored(value: Any) -> bool:
    if shape(value):
        return all(map(_can_be_stored, value.flat))
    return isinstance(value, Fraction) and abs(value) <= LARGEST_GIVEN and value.denominator <= LARGEST_DENOMINATOR


@dataclass(frozen=True, eq=False)
class Given:
    """It has a `pool`, and is then stored with each variant, or a `rule` by which it follows from the others."""

    name: str
    node: Node
    symbol: str
    pool: Pool | None = None
    rule: Rule | None = None
    about: Message | None = None

    @property
    def names(self) -> set[str]:
        """The givens that it is derived from."""
        return self.rule.names if self.rule else set()

    @property
    def needs(self) -> set[str]:
        """The givens that must be known before it is derived or drawn."""
        rules = (*self.pool.bounds, *self.pool.excluded, *self.pool.sizes) if self.pool else ()
        return self.names.union(*(rule.names for rule in rules))

    @property
    def is_fixed(self) -> bool:
        return bool(self.pool and len(self.pool.options) == 1 and not self.pool.sizes)

    def declaration(self) -> Any:
        """Its field among the exercise's givens. A fixed one may be left out."""
        assert self.pool
        optional: dict[str, Any] = {"default": None} if self.is_fixed else {}
        if self.pool.options and isinstance(self.pool.options[0], str):
            return declared.categories(self.about or Message("A word"), **optional)
        about, sizes = [
            (Message("A number"), []),
            (Message("A vector"), [declared.Size(Message("entries"), 1, arrays.LONGEST_VECTOR)]),
            (
                Message("A matrix"),
                [declared.Size(what, 1, arrays.LARGEST_MATRIX) for what in (Message("rows"), Message("columns"))],
            ),
        ][self.pool.axes]
        symbol = with_indices(self.symbol, len(sizes))
        return declared.numbers(
            self.about or about, *sizes, low=-LARGEST_GIVEN, high=LARGEST_GIVEN, symbol=symbol, **optional
        )


def read_given(name: str, node: Node, namespace: Namespace) -> Given:
    table = node.table(*KEYS, advice=ADVICE) if isinstance(node.value, dict) else {}
    if not isinstance(node.value, dict):
        is_options = isinstance(node.value, list) and not any(isinstance(item, list) for item in node.value)
        table = {"one_of" if is_options else "value": node}
    symbol = read_symbol(table.pop("symbol")) if "symbol" in table else symbol_of(name)
    about = Message(read_passage(table.pop("about"), Namespace(), is_line=True).text) if "about" in table else None
    given = Given(name, node, symbol, about=about)
    if "value" not in table:
        return replace(given, pool=_pool(node, table, namespace))
    for key in table.keys() - {"value"}:
        raise table[key].fault("this goes with 'from' and 'to', or with 'one_of', not with a fixed value")
    rule = namespace.rule(table["value"])
    if _is_literal(table["value"]) and _can_be_stored(value := Scope().evaluate(rule)):
        return replace(given, pool=Pool(node, [value]))
    return replace(given, rule=rule)


def _is_literal(node: Node) -> bool:
    if isinstance(node.value, list):
        return all(map(_is_literal, node.items()))
    return node.is_number or (isinstance(node.value, str) and bool(LITERAL.fullmatch(node.value)))


def _pool(node: Node, table: dict[str, Node], namespace: Namespace) -> Pool:
    sides = [table[key] for key in ("rows", "columns") if key in table]
    if sides and (len(sides) == 1 or "size" in table):
        raise sides[0].fault("a matrix takes both 'rows' and 'columns', or size = [rows, columns]")
    sizes = [namespace.rule(size) for size in sides or (table["size"].items() if "size" in table else ())]
    flags = frozenset(
        key for key in ("distinct", "symmetric", "sorted", "nonzero") if key in table and table[key].flag()
    )
    excluded = [namespace.rule(item) for item in table["except"].items()] if "except" in table else []
    pool = Pool(node, excluded=excluded, sizes=sizes, flags=flags)
    if not sizes and flags - {"nonzero"}:
        raise node.fault(f"'{min(flags - {'nonzero'})}' is for a vector or a matrix; add its size, as in size = 3")
    if "one_of" in table and not table.keys() & {"from", "to", "step"}:
        options = _options(table["one_of"])
        if (sizes or excluded or flags) and not isinstance(options[0], Fraction):
            raise node.fault("only a list of numbers can have a size, or values left out")
        return replace(pool, options=options)
    if "one_of" in table or not table.keys() >= {"from", "to"}:
        raise node.fault("a given takes 'from' and 'to', or 'one_of', or 'value'")
    ends = [table["from"], table["to"]]
    step = namespace.rule(table["step"]) if "step" in table else namespace.rule(node, _last_decimal(ends))
    return replace(pool, bounds=[*map(namespace.rule, ends), step])


def _last_decimal(ends: Sequence[Node]) -> str:
    """The step of a range that states none: 1, or 0.1 if an end is written with one decimal, and so on."""
    exponents = [end.value.as_tuple().exponent for end in ends if isinstance(end.value, Decimal)]
    return f"1e{min([0, *(exponent for exponent in exponents if isinstance(exponent, int))])}"


def _options(node: Node) -> list[Any]:
    items = node.items()
    if not 1 <= len(items) <= MOST_OPTIONS:
        raise node.fault(f"a list must have 1 to {MOST_OPTIONS} values; for more, write a range")
    if all(isinstance(item.value, str) and not _is_literal(item) for item in items):
        try:
            return [words.read_word(item.value) for item in items]
        except InputError as error:
            raise node.fault(error) from None
    options = []
    for item in items:
        if not _is_literal(item):
            raise item.fault('a list holds numbers and fractions such as "1/3", or else only words')
        options.append(Scope().evaluate(Namespace().rule(item)))
        if not _can_be_stored(options[-1]):
            raise item.fault("a number to draw may be 1e12 at most, and have 12 decimals at most")
        if len(shape(options[-1])) != len(shape(options[0])):
            raise item.fault("the values must be all numbers, all vectors or all matrices")
    return options


def given_class(fields: dict[str, Any]) -> type:
    """The dataclass of these declarations. No method is generated, so a field may be called `lambda`."""

    def initialise(self: Any, /, **values: Any) -> None:
        vars(self).update(values)

    members = {"__annotations__": dict.fromkeys(fields, Any), "__init__": initialise, "__doc__": "A recipe's givens."}
    return dataclass(init=False, repr=False, eq=False, kw_only=True)(type("Givens", (), members | fields))
