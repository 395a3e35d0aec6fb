"""The stages in which a person would work one formula out."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import reduce
from typing import Any

from quizgen.answers.formula import Formula, parse_formula, plain_variable
from quizgen.answers.grammar import Tree
from quizgen.core import arithmetic
from quizgen.errors import InputError
from quizgen.papers.recipes.arrays import shape
from quizgen.papers.recipes.evaluation import Closure, Scope, variable
from quizgen.papers.recipes.functions import FUNCTIONS
from quizgen.papers.recipes.notation import Notation
from quizgen.papers.recipes.syntax import rebuilt, subtrees
from quizgen.papers.recipes.terms import Term
from quizgen.papers.recipes.typesetting import Typesetter

MOST_WRITTEN_OUT = 12
"""A sum or a product of matrices is written out in full if it has no more terms than this."""
MOST_STAGES = 3
VALUES = ("value", "given")
ENTRY_BY_ENTRY = ("add", "subtract", "multiply", "entrywise", "divide", "power", "negate")

Stage = tuple[str, bool]
"""LaTeX, and whether its numbers are exact."""


def joined(stages: Iterable[Stage], sign: str = "") -> str:
    """The stages that differ, with = or ≈ between them, or else `sign`."""
    line, seen, was_exact = "", {""}, True
    for latex, is_exact in stages:
        squeezed = latex.replace(r"\,", "").replace(" ", "")
        if squeezed not in seen:
            line += ("" if not line else sign or (" = " if is_exact and was_exact else r" \approx ")) + latex
            was_exact = is_exact
        seen.add(squeezed)
    return line


class Working:
    """`values` are those of all names, and `givens` the names whose digits are all printed."""

    def __init__(
        self,
        tree: Tree,
        variables: Sequence[str],
        values: Mapping[str, Any],
        givens: Collection[str],
        symbols: Mapping[str, str],
        notation: Notation,
    ) -> None:
        self.values, self.givens, self.notation = values, givens, notation
        self.bound = {name: variable(name) for name in variables}
        self._known: dict[int, tuple[Tree, Any]] = {}
        self.conditions: list[Tree] = []
        """Those of each `if` on the way. `tree` keeps only the branches that are taken."""
        self.tree = self._taken(tree)
        self.as_column = any(len(shape(self.value(each))) == 2 for each in subtrees(self.tree))
        self.typesetter = Typesetter(symbols, notation, lambda each: shape(self.value(each)), self.as_column)

    def value(self, tree: Tree) -> Any:
        """`None` for one that has no value, as after a condition that is false."""
        if id(tree) not in self._known:
            self._known[id(tree)] = tree, None
            with suppress(InputError):
                self._known[id(tree)] = tree, Scope(self.values).value(tree, self.bound)
        return self._known[id(tree)][1]

    def _taken(self, tree: Tree) -> Tree:
        if tree[:2] != ("call", "if"):
            return rebuilt(tree, self._taken)
        self.conditions.append(self._taken(tree[2]))
        return self._taken(tree[3] if self.value(tree[2]) else tree[4])

    def result(self, value: Any) -> Iterator[Stage]:
        """A result, then its decimal where that is hard to see."""
        yield self.notation.latex(value, as_column=self.as_column and not self._is_row()), self.notation.is_exact(value)
        if not shape(value):
            yield Notation("decimals").latex(value), Notation("decimals").is_exact(value)

    def _is_row(self) -> bool:
        """Whether the result is a matrix's row, or a row times a matrix."""
        if self.tree[0] == "index":
            return bool(self.tree[2] != ("every",))
        return self.tree[0] in ("multiply", "dot") and len(shape(self.value(self.tree[1]))) == 1

    def stages(self, tree: Tree | None = None) -> list[Stage]:
        """The rule, the numbers put in, and the last few operations."""
        trees = [tree or self.tree]
        tree = self._put_in(trees[0])
        for _ in range(MOST_STAGES):
            written_out = self._written_out(tree)
            has_matrix = any(each[0] in VALUES and len(shape(each[1])) == 2 for each in subtrees(tree))
            trees += [tree, written_out] if has_matrix else [written_out]
            if self.bound:
                break
            tree = self._reduced(written_out)
            if tree[0] == "power" and not self._is_exact(tree):  # A power would magnify the rounding in its base.
                break
        return [(self.typesetter.latex(each), self._is_exact(each)) for each in trees]

    def _is_exact(self, tree: Tree) -> bool:
        return all(self.typesetter.notation_of(each).is_exact(each[1]) for each in subtrees(tree) if each[0] in VALUES)

    def _put_in(self, tree: Tree) -> Tree:
        match tree:
            case ("name", name) if name in self.bound:
                return tree
            case ("name", name) | ("index", ("name", name), *_) if self.value(tree) is not None:
                return "given" if name in self.givens else "value", self.value(tree)
            case ("call", "len" | "identity", _) if self.value(tree) is not None:
                return "value", self.value(tree)
            case ("apply", name, *arguments) if not shape(self.values[name].body):
                return _body(self.values[name], [self._put_in(argument) for argument in arguments])
        return rebuilt(tree, self._put_in)

    def _reduced(self, tree: Tree) -> Tree:
        """The last operation, with all before it done. A sum keeps all its terms."""
        if tree[0] in (*VALUES, "list"):
            return tree
        if tree[0] in ("negate", "both", "either", "deny"):
            return rebuilt(tree, self._reduced)
        if tree[0] in ("add", "subtract") and tree[1][0] in ("add", "subtract"):
            return tree[0], self._reduced(tree[1]), self._done(tree[2])
        return rebuilt(tree, self._done)

    def _done(self, tree: Tree) -> Tree:
        value = self.value(tree)
        is_kept = tree[0] in (*VALUES, "number", "constant", "every") or value is None or isinstance(value, Term | bool)
        return tree if is_kept else ("value", value)

    def _written_out(self, tree: Tree) -> Tree:
        """With sums, means, lengths and small products and determinants spelt out entry by entry."""
        if tree[0] in VALUES:
            return tree
        tree = rebuilt(tree, self._written_out)
        name, *operands = tree[1:] if tree[0] == "call" else tree
        if name not in ("sum", "mean", "norm", "trace", "det", "inverse", "dot", "multiply"):
            return tree
        sizes = [shape(self.value(operand)) for operand in operands]
        entries = [self._entries(operand) for operand in operands]
        if not all(entries) or (name == "norm" and len(operands) > 1):
            return tree
        return self._by_entries(name, sizes, *entries) or tree

    def _entries(self, tree: Tree) -> list[Tree]:
        """The formula of each entry of a small vector or matrix, row by row; none if they have no plain formulas."""
        value = self.value(tree)
        if not shape(value) or value.size > MOST_WRITTEN_OUT:
            return []
        if tree[0] in VALUES:
            return [(tree[0], entry) for entry in value.flat]
        if tree[0] == "list" and value.ndim == 1:
            return list(tree[1:])
        if tree[0] == "transpose" and 1 in (value.ndim, len(value)):
            return self._entries(tree[1])
        start = 2 if tree[0] == "call" and FUNCTIONS[tree[1]].takes_numbers else 1
        if value.ndim > 1 or (start == 1 and tree[0] not in ENTRY_BY_ENTRY):
            return []
        shapes = [shape(self.value(operand)) for operand in tree[start:]]
        if set(shapes) - {(), value.shape}:
            return []
        columns = [
            self._entries(each) if size else [each] * len(value)
            for each, size in zip(tree[start:], shapes, strict=True)
        ]
        return [(*tree[:start], *operands) for operands in zip(*columns, strict=False)]

    def _by_entries(
        self, name: str, sizes: list[tuple[int, ...]], entries: list[Tree], *others: list[Tree]
    ) -> Tree | None:
        match name, sizes:
            case "sum", [_]:
                return _sum(entries)
            case "mean", [_]:
                return "divide", _sum(entries), ("value", Fraction(len(entries)))
            case "norm", [_]:
                return "call", "sqrt", _sum([("power", entry, ("number", "2")) for entry in entries])
            case "trace", [(size, _)]:
                return _sum(entries[:: size + 1])
            case "det", [(2, 2)]:
                return "subtract", ("multiply", entries[0], entries[3]), ("multiply", entries[1], entries[2])
            case "inverse", [(2, 2)]:
                a, b, c, d = map(self.value, entries)
                adjugate = entries[0][0], arithmetic.array([[d, -b], [-c, a]])
                return "multiply", ("divide", ("number", "1"), self._by_entries("det", sizes, entries)), adjugate
            case ("dot", [(_,), (length,)]) | ("dot" | "multiply", [(_, _), (length,)]):
                rows = [entries[start : start + length] for start in range(0, len(entries), length)]
                sums = [_sum([("multiply", a, b) for a, b in zip(row, others[0], strict=True)]) for row in rows]
                return sums[0] if len(sums) == 1 else ("list", *sums)
        return None


def _sum(terms: Sequence[Tree]) -> Tree:
    return reduce(lambda left, right: ("add", left, right), terms)


def _body(closure: Closure, arguments: Sequence[Tree]) -> Tree:
    """An earlier expression, with `arguments` in place of its variables."""
    names = [plain_variable(name) for name in closure.variables]

    def substituted(tree: Tree) -> Tree:
        if tree[0] == "number" and len(tree[1]) > 8:
            return "value", float(tree[1])
        return arguments[names.index(tree[1])] if tree[0] == "variable" else rebuilt(tree, substituted)

    body = closure.body
    return substituted(parse_formula(body.text if isinstance(body, Formula) else body.text(names=names)))
