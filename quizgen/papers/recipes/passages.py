"""An author's Markdown. A placeholder in it, `<< formula >>`, puts a value in and does nothing else."""

import re
import textwrap
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from quizgen.errors import unknown
from quizgen.messages import Message, Translate, markdown
from quizgen.papers.recipes import scalars
from quizgen.papers.recipes.arrays import each, shape
from quizgen.papers.recipes.document import Node
from quizgen.papers.recipes.evaluation import Scope
from quizgen.papers.recipes.notation import Notation
from quizgen.papers.recipes.rules import Namespace, Rule
from quizgen.papers.recipes.terms import bracketed

LONGEST_PASSAGE = 8000
MOST_PLACEHOLDERS = 200
PLACEHOLDER = re.compile(r"<<(.*?)>>")
SPAN = re.compile(r"\\.|`[^`\n]*`|\$\$(?P<display>.+?)\$\$|\$(?P<inline>(?:\\.|[^$\\])+)\$|(?P<unclosed>\$)", re.DOTALL)
SWALLOWED_COMMAND = re.compile(r"(?<!\\)(?:\\\\)*(\\(?:[bfrt][a-z]+|n(?:u|eq?|eg|abla|ot|otin)\b))")
"""In double quotes, TOML reads the \\t of \\theta as a tab."""
FILTERS = ("num", "frac", "dec", "percent", "vec", "col", "mat", "factor")


class Filled(Message):
    """Text with placeholders. It is translated first, so a catalogue holds it as the author wrote it."""

    def __init__(self, text: str, shown: Mapping[str, tuple[Any, str]]) -> None:
        super().__init__(text)
        self.shown = shown
        """Each placeholder's value and LaTeX."""

    def _fill(self, translate: Translate, show: Callable[[object], str]) -> str:
        text = translate(self.text)
        if not self.shown.keys() >= set(map(_key, PLACEHOLDER.findall(text))):
            text = self.text
        pieces, start = [], 0
        for span in SPAN.finditer(text):
            if latex := span["display"] or span["inline"]:
                filled = PLACEHOLDER.sub(self._in_math, re.sub(r"(?<!\\)%(?![^<>]*>>)", r"\\%", latex))
                filled = re.sub(r"\+\s*\0-", "- ", filled).replace("\0", "")
                pieces.append(PLACEHOLDER.sub(self._in_prose, text[start : span.start()]))
                pieces.append(f"\n$${filled}$$\n" if span["display"] else f"${' '.join(filled.split())}$")
                start = span.end()
        return "".join([*pieces, PLACEHOLDER.sub(self._in_prose, text[start:])]).strip()

    def _in_prose(self, placeholder: re.Match[str]) -> str:
        value, latex = self.shown[_key(placeholder[1])]
        return markdown(value) if isinstance(value, str) else f"${latex}$"

    def _in_math(self, placeholder: re.Match[str]) -> str:
        """In brackets where it would otherwise be misread. A NUL marks a value whose minus may replace a plus."""
        value, latex = self.shown[_key(placeholder[1])]
        before = PLACEHOLDER.sub("0", placeholder.string[: placeholder.start()]).rstrip()
        after = placeholder.string[placeholder.end() :].lstrip()
        if before.endswith(("^", "_")):
            return f"{{{latex}}}"
        if shape(value) or isinstance(value, str):
            return latex
        is_sum = bool(re.search(r"\S [-+] ", latex))
        is_factor = re.search(r"(?:[-*/)]|(?<![\\a-zA-Z])[a-zA-Z]|\\cdot|\\times|\\div|\\pm)$", before)
        if (
            (after.startswith(("^", "!")) and not re.fullmatch(r"[\d.]+", latex))
            or before[-1:].isdigit()
            or (is_factor and (is_sum or latex.startswith("-")))
            or (is_sum and re.match(r"[\w(]|<<|\\(?:cdot|times)", after))
        ):
            return bracketed(latex)
        return f"\0{latex}" if latex.startswith("-") else f" {latex}" if before[-1:].isalpha() else latex


class Joined(Message):
    """Messages and Markdown, one after the other."""

    def __init__(self, *pieces: Message | str) -> None:
        super().__init__("")
        self.pieces = pieces

    def _fill(self, translate: Translate, show: Callable[[object], str]) -> str:
        return "".join(piece if isinstance(piece, str) else show(piece) for piece in self.pieces)


def _key(placeholder: str) -> str:
    return "".join(placeholder.split())


@dataclass(frozen=True, eq=False)
class Passage:
    text: str
    node: Node
    placeholders: Mapping[str, tuple[Rule, str]]
    """Each one's formula and filter."""

    @property
    def names(self) -> set[str]:
        return {name for rule, _ in self.placeholders.values() for name in rule.names}

    @property
    def prose(self) -> str:
        """The text outside formulas and placeholders."""
        return PLACEHOLDER.sub("value", SPAN.sub("value", self.text))

    def filled(self, scope: Scope, notation: Notation) -> Filled:
        shown = {}
        for key, (rule, style) in self.placeholders.items():
            value = scope.evaluate(rule)
            shown[key] = value, _styled(value, style, notation)
        return Filled(self.text, shown)

    def check_latex(self, scope: Scope, notation: Notation = Notation()) -> None:
        filled = SPAN.finditer(self.filled(scope, notation).markdown())
        for span in filled:
            if latex := span["display"] or span["inline"]:
                check_latex(latex, self.node)


def _styled(value: Any, style: str, notation: Notation) -> str:
    if isinstance(value, str | bool):
        return notation.latex(value)
    if style == "percent":
        return replace(notation, style="decimals").latex(each(scalars.multiply, value, 100)) + r"\%"
    if style in ("frac", "dec"):
        notation = replace(notation, style="fractions" if style == "frac" else "rounded")
    latex = notation.latex(value, as_column=style in ("col", "mat"))
    return bracketed(latex) if style == "factor" and latex.startswith("-") else latex


def read_passage(node: Node, namespace: Namespace, *, is_line: bool = False) -> Passage:
    """The text at `node`. One that `is_line`, such as a prompt, has no paragraphs."""
    text = _usual_delimiters(textwrap.dedent(node.text()).strip())
    if len(text) > LONGEST_PASSAGE or text.count("<<") > MOST_PLACEHOLDERS:
        raise node.fault(f"a text may have {LONGEST_PASSAGE} characters and {MOST_PLACEHOLDERS} placeholders at most")
    _check_markup(text, node, namespace)
    placeholders = {}
    for inside in PLACEHOLDER.findall(text):
        formula, _, style = (part.strip() for part in inside.partition("|"))
        if style and style not in FILTERS:
            raise node.fault(unknown("way to print", style, FILTERS).cause, inside)
        if not formula:
            raise node.fault("a placeholder is empty; write << name >>", f"<<{inside}>>")
        placeholders[_key(inside)] = namespace.rule(node, formula, near=f"<<{inside}>>"), style
    return Passage(" ".join(text.replace("$$", "$").split()) if is_line else text, node, placeholders)


def _usual_delimiters(text: str) -> str:
    if "$" in text.replace(r"\$", ""):
        return text
    text = re.sub(r"(?s)(?<!\\)\\\((.{1,2000}?)\\\)", r"$\1$", text)
    return re.sub(r"(?ms)^[ \t]*\\\[(.{1,2000}?)\\\][ \t]*$", r"$$\1$$", text)


def check_escapes(node: Node) -> None:
    if node.source.startswith('"') and (found := SWALLOWED_COMMAND.search(node.source)):
        quotes = "'''" if node.source.startswith('"""') else "'"
        raise node.fault(
            f"in double quotes {found[1]} loses its backslash; put the text in {quotes}single quotes{quotes}", found[1]
        )


def _check_markup(text: str, node: Node, namespace: Namespace) -> None:
    check_escapes(node)
    if re.search(r"[\0-\x08\x0b-\x1f]", text):
        raise node.fault("this text has a control character")
    if "<<" in PLACEHOLDER.sub("", text):
        raise node.fault(r"a placeholder is not closed with >> on its line; for ≪ write \ll", "<<")
    if "<%" in text:
        raise node.fault("a question's text has no <% tags %>, only << placeholders >>", "<%")
    prose = SPAN.sub(" ", text)
    for found in (*re.finditer(r"\{\{ +(\w+) +\}\}", text), *re.finditer(r"\{+ *(\w+) *\}", prose)):
        if found[1] in namespace.known:
            raise node.fault(f"to put a value in, write << {found[1]} >>", found[0])
    for span in SPAN.finditer(text):
        inner = span["inline"] or ""
        is_price = re.fullmatch(r"(?s)(?:\d|<<).*\s", inner) and re.match(r"\d|<<", text[span.end() :])
        if span["unclosed"] or is_price or re.search(r"\n\s*\n", inner):
            raise node.fault(
                r"a $ opens a formula that is not closed; for a dollar sign write \$", text[span.start() :][:12]
            )


@cache
def _converter() -> Any:
    from math_core import LatexToMathML

    return LatexToMathML()


def check_latex(latex: str, node: Node) -> None:
    from math_core import LatexError

    try:
        _converter().convert_with_local_state(latex, displaystyle=False)
    except LatexError as error:
        cause = re.sub(r"\x1b\[[\d;]*m|Error:", "", str(error).strip().splitlines()[0]).strip(" .")
        command = re.search(r"\\[a-zA-Z]+", cause)
        near = command[0] if command else latex.strip()[:8]
        raise node.fault(f"this LaTeX cannot be typeset ({cause}): {latex.strip()[:120]}", near) from None


def read_symbol(node: Node) -> str:
    check_escapes(node)
    symbol = node.text().strip().strip("$")
    if len(symbol) > 100 or re.search("[$#%]|<<", symbol):
        raise node.fault(r"a symbol is a short piece of LaTeX, such as '\hat{y}', with no placeholder")
    check_latex(symbol, node)
    return symbol
