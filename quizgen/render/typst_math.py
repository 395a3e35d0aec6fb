"""MathML as Typst math. An element that is not handled here is an error, never dropped."""

import re
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from xml.etree.ElementTree import Element

from quizgen.errors import InputError
from quizgen.render import formulas
from quizgen.render.arithmetic_runs import join_runs

BARE_NUMBER = re.compile(r"-?[0-9]+(\.[0-9]+)?")
NUMBER = re.compile(r"(?<![\w.^])([0-9]+(?:\.[0-9]+)?)")
STAND_IN = re.compile(r"9([0-9]+)\.0909")
INVISIBLE = "\u2061\u2062\u2063\ufe00\ufe01"
ACCENTS = {
    "ˆ": "hat",
    "^": "hat",
    "¯": "macron",
    "˜": "tilde",
    "~": "tilde",
    "˙": "dot",
    "¨": "dot.double",
    "⃗": "arrow",
    "→": "arrow",
}
BRACES = {"⏟": "underbrace", "⏞": "overbrace"}
SCRIPTS = {"msub": "b", "msup": "t", "msubsup": "bt", "munder": "b", "mover": "t", "munderover": "bt"}
SIDES = {"prefix": "opening", "postfix": "closing"}
PLUS_OR_MINUS = {"+", "−", "±", "∓"}
COLON = 'class("punctuation", \\:)'
NEGATED = {"⟂̸": "cancel(⟂, angle: #20deg)", "⊥̸": "cancel(⟂, angle: #20deg)"}
KNOWN_ATTRIBUTES = {
    "accent", "accentunder", "display", "displaystyle", "form", "largeop", "linethickness", "lspace", "mathvariant",
    "maxsize", "minsize", "movablelimits", "notation", "rspace", "scriptlevel", "stretchy", "style", "symmetric", "width",
}  # fmt: skip


def literal(text: object) -> str:
    """A Typst string that holds `text`, whatever is in it."""
    cleaned = re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u200b\u200e\u200f\ufeff]", " ", str(text))
    return '"' + cleaned.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n") + '"'


@lru_cache(maxsize=8192)
def equation(latex: str, display: bool = False) -> str:
    """An inline Typst equation, in display style if asked. A bare number is text, which Typst sets much sooner."""
    if not display and BARE_NUMBER.fullmatch(latex):
        return f"#{literal(latex.replace('-', '−'))};"
    pieces = NUMBER.split(latex)
    frame = _frame(tuple(pieces[::2]), display)
    return _translated(latex, display) if frame is None else frame.format(*pieces[1::2])


@lru_cache(maxsize=4096)
def _frame(around_numbers: tuple[str, ...], display: bool) -> str | None:
    """The equation as a format string for its numbers, so that variants share one translation.

    There is none if any of them is not printed as it stands, like a bold number or a length.
    """
    stand_ins = [f"9{n}.0909" for n in range(len(around_numbers) - 1)]
    latex = "".join(map(str.__add__, around_numbers, [*stand_ins, ""]))
    with suppress(InputError):
        mathml = formulas.mathml(latex, display)
        if len(STAND_IN.findall(mathml)) == len(stand_ins) and all(f"<mn>{each}</mn>" in mathml for each in stand_ins):
            return STAND_IN.sub(r"{\1}", _translated(latex, display).replace("{", "{{").replace("}", "}}"))
    return None


def _translated(latex: str, display: bool) -> str:
    tree = formulas.tree(latex, display)
    join_runs(tree, display)
    body = _walk(tree)
    return f"$display({body})$" if display else f"${body}$"


def _row(elements: Iterable[Element]) -> str:
    """Typst keeps a space beside text and bars, so an empty comment parts those from their neighbours."""
    joined, follows_name = "", False
    for element in elements:
        item = _walk(element)
        if follows_name and element.tag == "mo" and element.text in PLUS_OR_MINUS and not element.attrib:
            item = f'class("binary", {item})'  # After an `op`, Typst would take it for a sign.
        follows_name = item.removeprefix("attach(scripts(").startswith("op(")
        if not item:
            continue
        item = "#h(0.4em)" if joined.endswith(("\\,", COLON)) and item.startswith("#h(0.2") else item
        is_spaced = item[0] == '"' or joined[-1:] == '"' or any(bar in item[:3] + joined[-2:] for bar in "|‖")
        joined += ("/**/" if is_spaced else " ") + item if joined else item
    return joined


def _symbol(text: str) -> str:
    return " ".join(f"\\{c}" if c.isascii() and not c.isalnum() else c for c in text if c not in INVISIBLE)


def _argument(element: Element) -> str:
    return _walk(element) or "zws"


def _walk(element: Element) -> str:
    tag, text, children = element.tag, element.text or "", list(element)
    if not KNOWN_ATTRIBUTES.issuperset(element.attrib) or "color" in element.get("style", ""):
        raise InputError(f"a PDF cannot show the math <{tag}> with {element.attrib}")
    match tag:
        case "mn":
            return text if re.fullmatch(r"\d+(\.\d+)?", text) else literal(text)
        case "mi" if len(text.strip(INVISIBLE)) > 1:
            return f"op({literal(text)})"
        case "mi" if text == ":":  # LaTeX's \colon
            return COLON
        case "mi":
            return f"upright({_symbol(text)})" if element.get("mathvariant") == "normal" else _symbol(text)
        case "mo":
            return _operator(element, text)
        case "mtext" if not text.strip():
            return f"#h({0.2 * len(text):.1f}em)"
        case "mtext":
            return literal(text.replace("\xa0", " "))
        case "mspace":
            space = re.search(r"-?[\d.]+em", element.get("width", "") + element.get("style", ""))
            return f"#h({space[0]})" if space else ""
        case "mrow" if len(children) > 1 and _is_fence(children[0]) and _is_fence(children[-1]):
            return _fenced(children)
        case "mrow" if not children:
            return "#box()"
        case "math" | "mrow" | "mpadded" | "mstyle" | "mtd":
            is_display = tag in ("mrow", "mstyle") and element.get("displaystyle") == "true"
            return f"display({_row(children)})" if is_display else _row(children)
        case "mfrac":
            top, bottom = map(_argument, children)
            if element.get("linethickness") == "0":
                return f"vec(delim: #none, {top}, {bottom})"
            size = {"true": "display", "false": "inline"}.get(element.get("displaystyle", ""))
            return f"{size}(frac({top}, {bottom}))" if size else f"frac({top}, {bottom})"
        case "msqrt":
            return f"sqrt({_row(children)})"
        case "mroot":
            return f"root({_argument(children[1])}, {_argument(children[0])})"
        case "menclose" if element.get("notation") == "box":
            return f"#box(stroke: 0.5pt, inset: 0.3em, baseline: 0.3em, ${_row(children)}$)"
        case "mtable":
            return _table(element, "#none")
        case "mover" | "munder" if "true" in (element.get("accent"), element.get("accentunder")):
            return _accent(tag, *children)
        case _ if tag in SCRIPTS:
            base = _argument(children[0])
            is_operator = children[0].tag == "mo" or base.startswith("op(")
            if not tag.startswith("ms"):
                base = f"limits({base}, inline: #{str(not is_operator).lower()})"
            elif is_operator:
                base = f"scripts({base})"
            scripts = (f"{side}: {_argument(child)}" for side, child in zip(SCRIPTS[tag], children[1:], strict=True))
            return f"attach({base}, {', '.join(scripts)})"
    raise InputError(f"a PDF cannot show the math <{tag}>")


def _operator(element: Element, text: str) -> str:
    symbol = NEGATED.get(text) or _symbol(text)
    if "minsize" in element.attrib:
        return f"stretch({symbol}, size: #{element.get('minsize')})"
    if text in "|‖" and element.get("form") in SIDES:
        return f'class("{SIDES[element.attrib["form"]]}", {symbol})'
    return f'class("relation", {symbol})' if text in NEGATED else symbol


def _is_fence(element: Element) -> bool:
    is_bracket = element.tag == "mo" and (element.text or "") in "()[]{}|‖⌊⌋⌈⌉⟨⟩\u2063"
    return is_bracket and element.get("stretchy") != "false" and "minsize" not in element.attrib


def _fenced(children: list[Element]) -> str:
    left, right = ((fence.text or "").strip(INVISIBLE) for fence in (children[0], children[-1]))
    if len(children) == 3 and children[1].tag == "mtable":
        return _table(children[1], f"#({', '.join(literal(side) if side else 'none' for side in (left, right))})")
    return f"lr({_symbol(left)}/**/{_row(children[1:-1])}/**/{_symbol(right)})"


def _table(table: Element, delimiters: str) -> str:
    styles = [cell.get("style", "") for cell in table[0]] if len(table) else []
    if any("text-align: right" in style for style in styles):  # aligned
        rows = [" & ".join(map(_argument, row)) for row in table]
        return f"vec(delim: {delimiters}, gap: #0.7em, {', '.join(f'display({row})' for row in rows)})"
    align = "left" if any("text-align: left" in style for style in styles) else "center"
    rows = [", ".join(map(_argument, row)) for row in table]
    return f"mat(delim: {delimiters}, align: #{align}, {'; '.join(rows)})"


def _accent(tag: str, base: Element, mark: Element) -> str:
    text = mark.text or ""
    if text in BRACES:
        return f"{BRACES[text]}({_argument(base)})"
    if text in "̲‾_":
        return f"{'overline' if tag == 'mover' else 'underline'}({_argument(base)})"
    if text not in ACCENTS:
        raise InputError(f"a PDF cannot show the accent {text}")
    return f"accent({_argument(base)}, {ACCENTS[text]})"
