"""A formula in a file, checked against the names that it may use."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from quizgen.answers.grammar import Tree
from quizgen.papers.recipes import syntax
from quizgen.papers.recipes.document import Node
from quizgen.papers.recipes.faults import FormulaError, suggestion
from quizgen.papers.recipes.functions import FUNCTIONS, LEFT_TO_THE_AUTHOR, SYNONYMS

LONGEST_NAME = 30


@dataclass(frozen=True, eq=False)
class Rule:
    tree: Tree
    node: Node

    @cached_property
    def names(self) -> set[str]:
        """The givens, steps and variables that it uses."""
        return {tree[1] for tree in syntax.subtrees(self.tree) if tree[0] in ("name", "apply")}


@dataclass
class Namespace:
    """What a formula may name, at one place in a file."""

    known: set[str] = field(default_factory=set)
    expressions: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """The steps that hold variables, and so can be called like functions."""
    barred: Mapping[str, str] = field(default_factory=dict)
    """The file's other names, each with why it cannot be used here."""

    def including(self, *names: str) -> "Namespace":
        return Namespace(self.known | set(names), self.expressions, self.barred)

    def rule(self, node: Node, text: str | None = None, near: str = "") -> Rule:
        """The formula that `node` holds, or a `text` that stands `near` something inside it."""
        try:
            return Rule(self._checked(self._parsed(formula_text(node) if text is None else text)), node)
        except FormulaError as error:
            raise node.fault(error.cause, near) from None

    def _parsed(self, text: str) -> Tree:
        called = set(re.findall(r"([^\W\d]\w*)\s*\(", text)) - set(syntax.KEYWORDS) - syntax.CONSTANTS.keys() - {"π"}
        others = {name for name in called if name not in self.known and name not in self.barred}
        return syntax.parse(text, {*FUNCTIONS, *SYNONYMS.keys() - self.known, *self.expressions, *others}, self.known)

    def _checked(self, tree: Tree) -> Tree:
        tree = syntax.rebuilt(tree, self._checked)
        match tree:
            case ("name", name) if name not in self.known:
                raise self._unknown(name)
            case ("call", name, *arguments) if name in self.expressions:
                if len(arguments) != len(self.expressions[name]):
                    raise FormulaError(f"'{name}' takes a value for each of {', '.join(self.expressions[name])}")
                return "apply", name, *arguments
            case ("call", typed, *arguments):
                return _call(typed, arguments)
            case ("power", ("constant", "e"), exponent):
                return "call", "exp", exponent
        return tree

    def _unknown(self, name: str) -> FormulaError:
        if name in self.barred:
            return FormulaError(f"'{name}' {self.barred[name]}")
        if name in FUNCTIONS:
            return FormulaError(f"'{name}' is a function; write {name}(...)")
        if len(name) > 1 and set(name) <= self.known:
            return FormulaError(f"unknown name '{name}'; for a product write {'*'.join(name)}")
        return FormulaError(suggestion("name", name, sorted(self.known)))


def _call(typed: str, arguments: list[Tree]) -> Tree:
    name = SYNONYMS.get(typed.lower(), typed.lower())
    if name in LEFT_TO_THE_AUTHOR:
        raise FormulaError(f"there is no function '{typed}': {LEFT_TO_THE_AUTHOR[name]}")
    if name not in FUNCTIONS:
        raise FormulaError(suggestion("function", typed, list(FUNCTIONS)))
    least, most = FUNCTIONS[name].least, FUNCTIONS[name].most
    if not least <= len(arguments) <= most:
        count = f"{least} to {most} arguments" if least < most else "1 argument" if most == 1 else f"{most} arguments"
        raise FormulaError(f"{typed} takes {count}, not {len(arguments)}")
    return ("transpose", *arguments) if name == "transpose" else ("call", name, *arguments)


def formula_text(node: Node) -> str:
    """A number, true or false, a formula, or nested lists of those, as one formula."""
    if isinstance(node.value, list):
        if not node.value:
            raise node.fault("this list is empty")
        return "[" + ", ".join(map(formula_text, node.items())) + "]"
    if isinstance(node.value, dict):
        raise node.fault('a number or a formula in quotes is expected, such as "2*a + 1"')
    return str(node.value).lower() if isinstance(node.value, bool) or node.is_number else node.text()


def check_name(name: str, node: Node, taken: Mapping[str, Node]) -> None:
    """Refuse a name that a formula could not use, or could take for something else."""
    if name in (*syntax.CONSTANTS, *syntax.KEYWORDS, "π") or (name in FUNCTIONS and FUNCTIONS[name].takes_numbers):
        meaning = "a function" if name in FUNCTIONS else "a constant" if name in ("e", "pi", "π") else "a word"
        raise node.fault(f"'{name}' is {meaning} in formulas; choose another name, such as {name.replace('π', 'pi')}_1")
    if not re.fullmatch(r"[^\W\d_]\w*", name) or len(name) > LONGEST_NAME or syntax.plain(name) != name:
        raise node.fault(
            f"'{name[:40]}' cannot be a name: use up to {LONGEST_NAME} letters, digits and _, a letter first"
        )
    if name in taken:
        raise node.fault(f"the name '{name}' is already used in line {taken[name].line}")
