"""Read an author's formula. Its grammar is that of answers, with longer names, lists, indices and conditions."""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterator
from functools import cache
from typing import Any

from quizgen.answers import grammar, spelling
from quizgen.answers.grammar import Tree
from quizgen.papers.recipes.faults import FormulaError

EXTENSIONS = r"""
?test: all | test "or" all -> either
?all: denial | all "and" denial -> both
?denial: comparison | "not" denial -> deny
?comparison: sum | sum (RELATION sum)+ -> compare
%extend ?product: product ("@" | "·") signed -> dot | product ".*" signed -> entrywise
%override tight: symbolic | symbolic "^" signed
%extend ?atom: listed
%override ?symbolic: group | NAME -> name | CALLED "(" test ("," test)* ")" -> call
    | symbolic "[" place ("," place)* "]" -> index | symbolic "'" -> transpose | symbolic "!" -> factorial
%override ?group: "(" test ")" -> bracket | "{" sum "}" -> bracket | "(" test ("," test)+ ")" -> list
?listed: "[" row (";" row)* "]" -> rows | listed "'" -> transpose | listed "[" place ("," place)* "]" -> index
row: test ("," test)*
?place: sum | ":" -> every
RELATION: /[<>=!]=|[<>=]/
CALLED: /§\w+/
NAME: /[^\W\d]\w*/
"""
DEEPEST_FORMULA = 60
CONSTANTS = {"e": ("constant", "e"), "pi": ("constant", "pi"), "true": ("truth", True), "false": ("truth", False)}
KEYWORDS = ("and", "or", "not")
SPELLINGS = [
    (r"\*\*|\.\^", "^"),
    (r"\./", "/"),
    (r"\.T\b", "'"),
    (r"\b(?:np|numpy|math)\.(?:linalg\.)?", ""),
    (r"(?<![\w.])([\d.]+)E(?=[-+]?\d)", r"\1e"),
    (r"(?<![\w.])(\d+)!(?!=)", r"(\1)!"),
    (r"\b(?:True|False|AND|OR|NOT)\b", lambda word: word[0].lower()),
    ("π", " pi "),
    ("≤", "<="),
    ("≥", ">="),
    ("≠|<>", "!="),
]
ADVICE = {
    "<<": "a formula takes a name without << >>",
    "\\": "a formula is not LaTeX; write a/b, sqrt(x) and a*b",
    "|": "write abs(x), norm(x), or the word 'or'",
    "%": "for a remainder write mod(a, b)",
    " else ": "write if(condition, a, b)",
    "?": "write if(condition, a, b)",
}


@cache
def _parser() -> Any:
    from lark import Lark

    return Lark(grammar.GRAMMAR + EXTENSIONS, start="test", parser="lalr", lexer="basic")


def parse(text: str, functions: Collection[str], names: Collection[str]) -> Tree:
    """The tree of `text`. Before a bracket, one of `functions` is called, and any other name is a factor."""
    from lark import UnexpectedInput

    if len(text) > grammar.LONGEST_EXPRESSION:
        raise FormulaError(f"a formula may have {grammar.LONGEST_EXPRESSION} characters at most")
    marked = re.sub(
        r"[^\W\d]\w*(?=\s*\()",
        lambda name: f"§{name[0]}" if name[0] in functions else name[0],
        plain(text.replace("§", "?")),
    )
    try:
        return tuple(_tidied(_parser().parse(marked), names, 0))
    except UnexpectedInput as error:
        raise FormulaError(_unreadable(text, marked, error)) from None


def plain(text: str) -> str:
    text = re.sub("[⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ᵀ]+", lambda run: f"^{{{run[0].translate(spelling.SUPERSCRIPTS)}}}", text)
    text = re.sub("[¼-¾⅐-⅞]", "?", re.sub("&&?", " and ", text))
    text = unicodedata.normalize("NFKC", text).translate(spelling.SYMBOLS)
    for pattern, usual in SPELLINGS:
        text = re.sub(pattern, usual, text)  # type: ignore[call-overload]
    return text


def _unreadable(text: str, marked: str, error: Any) -> str:
    advice = next((advice for sign, advice in ADVICE.items() if sign in text), "")
    if not advice and any(marked.count(pair[0]) != marked.count(pair[1]) for pair in ("()", "[]", "{}")):
        advice = "its brackets do not pair up"
    elif not advice:
        is_cut = getattr(getattr(error, "token", None), "type", "") == "$END"
        rest = grammar.excerpt(marked[error.pos_in_stream or 0 :].replace("§", ""))
        advice = "it ends too early" if is_cut else f"it goes wrong at “{rest}”"
    return f"“{grammar.excerpt(text)}” is not a formula: {advice}"


def _tidied(node: Any, names: Collection[str], depth: int) -> Any:
    """Lark's tree as tuples, without the nodes that only tell how it was written."""
    if isinstance(node, str):
        return str(node).removeprefix("§")
    if depth > DEEPEST_FORMULA:
        raise FormulaError(f"a formula may be nested {DEEPEST_FORMULA} operations deep at most; split it into steps")
    _refuse_two_readings(node)
    tree = (str(node.data), *(_tidied(child, names, depth + 1) for child in node.children))
    match tree:
        case ("power" | "tight", base, ("name", "T")) if "T" not in names:
            return "transpose", base
        case ("tight", base, exponent):
            return "power", base, exponent
        case ("bracket" | "tight", inner):
            return inner
        case ("name", name) if name in CONSTANTS:
            return CONSTANTS[name]
        case ("factorial", operand):
            return "call", "factorial", operand
        case ("index", ("index", base, row), column) if row != ("every",):
            return "index", base, row, column
        case ("rows", ("row", only)) if only[0] != "list":
            return only
        case ("rows", *rows):
            lists = [("list", *row[1:]) if len(row) > 2 or len(rows) == 1 else row[1] for row in rows]
            return lists[0] if len(lists) == 1 else ("list", *lists)
    return tree


def _refuse_two_readings(node: Any) -> None:
    """Where people and programs read a formula differently, no reading is chosen."""
    kinds = [getattr(child, "data", "") for child in node.children]
    if node.data == "number" and re.match(r"0\d", node.children[0]):
        raise FormulaError(f"“{node.children[0]}” starts with 0; write numbers without separators, as 1000 and 0.05")
    if (node.data == "percent" and kinds != ["number"]) or kinds == ["percent", "tight"]:
        raise FormulaError("% may only follow a number, as in 5%; for a remainder write mod(a, b)")
    if kinds[1:] != ["tight"]:
        return
    left, right = node.children[0], node.children[1].children[0]
    if left.data == "divide":
        raise FormulaError("a/b c may mean (a/b)*c or a/(b*c); write the * or the brackets")
    last = _last_factor(left)
    if last.data in ("power", "tight") and len(last.children) == 2:
        base, exponent = last.children
        if base.data == "name" and base.children == ["e"] and exponent.data != "bracket":
            raise FormulaError("e^a b may mean exp(a)*b or exp(a*b); write one of those")
    if last.data == "name" and right.data == "bracket" and right.children[0].data == "number":
        name, number = last.children[0], right.children[0].children[0]
        raise FormulaError(f"'{name}' is no function; write {name}[{number}] for an entry, or {name}*{number}")


def _last_factor(node: Any) -> Any:
    while node.data in ("multiply", "negate") or (node.data == "tight" and len(node.children) == 1):
        node = node.children[-1]
    return node


def rebuilt(tree: Tree, change: Callable[[Tree], Tree]) -> Tree:
    """`tree`, with `change` applied to each of its operands."""
    return tuple(change(operand) if isinstance(operand, tuple) else operand for operand in tree)


def subtrees(tree: Tree) -> Iterator[Tree]:
    """`tree`, and every formula inside it."""
    yield tree
    for operand in tree[1:]:
        if isinstance(operand, tuple):
            yield from subtrees(operand)
