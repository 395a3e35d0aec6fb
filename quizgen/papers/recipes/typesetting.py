"""A formula as LaTeX, with the brackets that a person would write."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from quizgen.answers import numbers
from quizgen.answers.grammar import Tree
from quizgen.papers.recipes.arrays import shape
from quizgen.papers.recipes.notation import Notation, matrix_latex, row_latex
from quizgen.papers.recipes.symbols import symbol_of
from quizgen.papers.recipes.syntax import subtrees
from quizgen.papers.recipes.terms import Rank, Term, bracketed

RELATIONS = {"<=": r"\le", ">=": r"\ge", "==": "=", "!=": r"\ne"}
ENCLOSING = {
    "sqrt": r"\sqrt{#}",
    "abs": r"\left\lvert # \right\rvert",
    "norm": r"\left\lVert # \right\rVert",
    "floor": r"\left\lfloor # \right\rfloor",
    "ceil": r"\left\lceil # \right\rceil",
}
COMMANDS = ("exp", "ln", "sin", "cos", "tan", "tanh", "det", "min", "max")
OPERATOR_NAMES = {
    "log": r"\ln", "log2": r"\log_2", "log10": r"\log_{10}", "asin": r"\arcsin", "acos": r"\arccos", "atan": r"\arctan",
    "normcdf": r"\Phi", "trace": r"\operatorname{tr}", "sign": r"\operatorname{sgn}",
}  # fmt: skip


class Piece(NamedTuple):
    latex: str
    rank: Rank = Rank.ATOM

    def within(self, rank: Rank, *, may_be_negative: bool = False) -> str:
        is_loose = self.rank < rank or (self.latex.startswith("-") and not may_be_negative)
        return bracketed(self.latex) if is_loose else self.latex


@dataclass(frozen=True)
class Typesetter:
    """In its trees, `("value", v)` is a number put in and `("given", v)` a given."""

    symbols: Mapping[str, str]
    notation: Notation
    shape_of: Callable[[Tree], tuple[int, ...]]
    as_column: bool = False
    """Whether vectors are columns, as they must be beside matrices."""

    def latex(self, tree: Tree) -> str:
        return self._piece(tree).latex

    def notation_of(self, tree: Tree) -> Notation:
        return replace(self.notation, in_full=tree[0] == "given")

    def _piece(self, tree: Tree) -> Piece:
        match tree:
            case ("name", name):
                return _symbol(self.symbols.get(name) or symbol_of(name))
            case ("value" | "given", value):
                return self._value(self.notation_of(tree).latex(value, as_column=self.as_column), value)
            case ("number", digits):
                mantissa, _, exponent = digits.partition("e")
                mantissa = ("0" * mantissa.startswith(".") + mantissa).removesuffix(".")
                return (
                    Piece(rf"{mantissa} \times 10^{{{int(exponent)}}}", Rank.PRODUCT) if exponent else Piece(mantissa)
                )
            case ("constant", name):
                return Piece(r"\pi" if name == "pi" else name)
            case ("truth", value):
                return Piece(self.notation.latex(value))
            case ("percent", number):
                return Piece(rf"{self.latex(number)}\%", Rank.FRACTION)
            case ("negate", operand):
                return Piece(f"-{self._piece(operand).within(Rank.PRODUCT)}", Rank.PRODUCT)
            case ("add" | "subtract", left, right) if self.as_column and self._is_by_rows(left, right):
                return replace(self, as_column=False)._piece(tree)
            case ("add", left, right):
                return Piece(f"{self._term(left)} + {self._piece(right).within(Rank.SUM)}", Rank.SUM)
            case ("subtract", left, right):
                return Piece(f"{self._term(left)} - {self._piece(right).within(Rank.PRODUCT)}", Rank.SUM)
            case ("multiply" | "dot" | "entrywise", _, _):
                return self._product(*tree)
            case ("divide", left, right) if self.shape_of(left) and not self.shape_of(right):
                return Piece(rf"\frac{{1}}{{{self.latex(right)}}} {self._piece(left).within(Rank.POWER)}", Rank.PRODUCT)
            case ("divide", left, right):
                return Piece(rf"\frac{{{self.latex(left)}}}{{{self.latex(right)}}}", Rank.FRACTION)
            case ("power", base, exponent):
                return self._raised(base, self.latex(exponent))
            case ("transpose", operand):
                return self._raised(operand, r"\mathsf{T}")
            case ("index", base, *places):
                listed = ",".join(r"\cdot" if place == ("every",) else self.latex(place) for place in places)
                inner = self._piece(base).within(Rank.ATOM)
                return Piece(f"{bracketed(inner) if '_' in inner and base[0] == 'name' else inner}_{{{listed}}}")
            case ("list", *items):
                return self._list(items)
            case ("apply", name, *arguments):
                symbol = re.sub(r"\([^()]*\)$", "", self.symbols[name])
                return Piece(symbol + row_latex([self.latex(each) for each in arguments]), Rank.POWER)
            case ("call", name, *arguments):
                return self._call(name, arguments)
        return self._condition(tree)

    def _is_by_rows(self, left: Tree, right: Tree) -> bool:
        return {len(self.shape_of(left)), len(self.shape_of(right))} == {1, 2}

    def _term(self, tree: Tree) -> str:
        return self._piece(tree).within(Rank.SUM, may_be_negative=True)

    def _value(self, latex: str, value: Any) -> Piece:
        if isinstance(value, Term):
            return Piece(latex, value.rank)
        if shape(value) or re.fullmatch(r"-?[\d.]+", latex):
            return Piece(latex)
        is_fraction = numbers.is_rational(value) and r"\frac" in latex
        return Piece(latex, Rank.SUM if numbers.is_sum(value) else Rank.FRACTION if is_fraction else Rank.PRODUCT)

    def _raised(self, base: Tree, exponent: str) -> Piece:
        inner = self._piece(base).within(Rank.ATOM)
        is_raised = base[0] == "name" and re.search(r"[\^']", inner)
        return Piece(f"{bracketed(inner) if is_raised else inner}^{{{exponent}}}", Rank.POWER)

    def _product(self, operation: str, left: Tree, right: Tree) -> Piece:
        shapes = self.shape_of(left), self.shape_of(right)
        is_row = len(shapes[0]) == 1 and len(shapes[1]) == 2 and shapes[1][0] > 1
        first = (replace(self, as_column=False) if is_row else self)._piece(left)
        a = first.within(Rank.PRODUCT, may_be_negative=left[0] not in ("value", "given"))
        b = self._piece(right).within(Rank.PRODUCT)
        if operation == "entrywise" or list(map(len, shapes)) == [1, 1]:
            sign = r" \cdot " if operation == "dot" else r" \odot "
        elif b.startswith(r"\begin") or (shapes[1] and b.startswith(("(", r"\left("))):
            sign = r"\,"
        else:
            has_values = any(part[0] in ("value", "given") for side in (left, right) for part in subtrees(side))
            is_unclear = b[0].isdigit() or b.startswith((r"\frac", r"\text")) or re.search(r"\\text\{[^{}]*\}$", a)
            is_variable = right[0] == "name" or (right[0] == "power" and right[1][0] == "name")
            sign = r" \cdot " if is_unclear or (has_values and not is_variable) else r"\,"
        return Piece(a + sign + b, Rank.PRODUCT)

    def _list(self, items: list[Tree]) -> Piece:
        if all(item[0] == "list" for item in items):
            return Piece(matrix_latex([[self.latex(entry) for entry in row[1:]] for row in items]))
        if self.shape_of(items[0]):
            return Piece(matrix_latex([[replace(self, as_column=False).latex(row)] for row in items]))
        entries = [self.latex(item) for item in items]
        return Piece(matrix_latex([[entry] for entry in entries]) if self.as_column else row_latex(entries))

    def _call(self, name: str, arguments: list[Tree]) -> Piece:
        shown = [self.latex(argument) for argument in arguments]
        match name, len(arguments):
            case "norm", 2:
                return Piece(ENCLOSING[name].replace("#", shown[0]) + f"_{{{shown[1]}}}", Rank.POWER)
            case _ if name in ENCLOSING:
                return Piece(ENCLOSING[name].replace("#", shown[0]), Rank.POWER if name == "sqrt" else Rank.ATOM)
            case "exp", _ if r"\begin" not in shown[0] and r"\frac" not in shown[0]:
                return Piece(f"e^{{{shown[0]}}}", Rank.POWER)
            case "inverse", _:
                return self._raised(arguments[0], "-1")
            case "solve", _:
                return self._product("dot", ("call", "inverse", arguments[0]), arguments[1])
            case "dot", _:
                return self._product("dot", *arguments)
            case "outer", _:
                return self._product("dot", arguments[0], ("transpose", arguments[1]))
            case "factorial", _:
                return Piece(f"{self._piece(arguments[0]).within(Rank.ATOM)}!", Rank.POWER)
            case "choose", _:
                return Piece(rf"\binom{{{shown[0]}}}{{{shown[1]}}}")
            case "identity", _:
                return Piece("I")
            case "log", 2:
                return Piece(rf"\log_{{{shown[1]}}}{bracketed(shown[0])}", Rank.POWER)
        is_enclosed = (
            len(arguments) == 1 and arguments[0][0] in ("value", "given", "list") and self.shape_of(arguments[0])
        )
        operator = OPERATOR_NAMES.get(name, f"\\{name}" if name in COMMANDS else rf"\operatorname{{{name}}}")
        return Piece(operator + (shown[0] if is_enclosed else row_latex(shown)), Rank.POWER)

    def _condition(self, tree: Tree) -> Piece:
        if tree[0] == "compare":
            chain = (RELATIONS.get(link, link) if isinstance(link, str) else self._term(link) for link in tree[1:])
            return Piece(" ".join(chain), Rank.CONDITION)
        if tree[0] == "deny":
            return Piece(rf"\neg {self._piece(tree[1]).within(Rank.ATOM)}", Rank.PRODUCT)
        sides = [self.latex(side) if side[0] == tree[0] else self._term(side) for side in tree[1:]]
        return Piece((r" \wedge " if tree[0] == "both" else r" \vee ").join(sides), Rank.CONDITION)


def _symbol(latex: str) -> Piece:
    """An author's symbol may be a formula itself, such as `a + b` or `AB`."""
    outside = latex
    while (shorter := re.sub(r"\{[^{}]*\}|\([^()]*\)|\[[^\[\]]*\]|\^[-+]", "", outside)) != outside:
        outside = shorter
    return Piece(latex, Rank.SUM if re.search("[-+/]", outside) else Rank.ATOM)
