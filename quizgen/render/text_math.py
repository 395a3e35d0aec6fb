"""MathML as one line of Unicode text, for a terminal or a control's label."""

import re
import unicodedata
from functools import lru_cache
from xml.etree.ElementTree import Element

from quizgen.render import formulas

RAISED = str.maketrans("0123456789+−()Tni*∗′", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ᵀⁿⁱ**′")
LOWERED = str.maketrans("0123456789+−=()ijkmnt,", "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ᵢⱼₖₘₙₜ,")
ACCENTS = {"ˆ": "\u0302", "¯": "\u0304", "˜": "\u0303", "̲": "\u0304"}
SPACED = "=≈≠<>≤≥+−±×⇒⇔→←∈∝∣⟂∼"


@lru_cache(maxsize=4096)
def unicode_math(latex: str) -> str:
    return re.sub(r"(?<=[(\[{√]) | (?=[)\]},])", "", " ".join(_walk(formulas.tree(latex)).split())).replace(
        "\0", "    "
    )


def _walk(element: Element) -> str:
    tag, text = element.tag, element.text or ""
    items = [_walk(child) for child in element]
    match tag:
        case "mi" | "mn" | "mtext":
            return unicodedata.normalize("NFKC", text).strip("\ufe00\ufe01")
        case "mo":
            return f" {text} " if text in SPACED else {",": ", ", "⋅": "·", "\u2061": " ", "\u2063": ""}.get(text, text)
        case "mspace":
            return "\0" if re.match(r"[1-9]", element.get("width", "")) else " " * ("width" in element.attrib)
        case "mfrac" if element.get("linethickness") == "0":
            return f"{items[0]} choose {items[1]}"
        case "mfrac":
            return f"{_grouped(items[0])}/{_grouped(items[1])} "
        case "msqrt":
            return "√" + _grouped(_row(items))
        case "mroot":
            return f"{_grouped(items[0])}^(1/{items[1]})"
        case "mover" if element.get("accent") == "true":
            return items[0] + ACCENTS.get(items[1], "")
        case "msub" | "munder":
            return items[0] + _script(items[1], LOWERED, "_")
        case "msup" | "mover":
            return items[0] + _script(items[1], RAISED, "^")
        case "msubsup" | "munderover":
            return (
                items[0] + _script(items[1], LOWERED, "_") + _script(items[2], RAISED, "^") + " " * (tag != "msubsup")
            )
        case "mtable":
            return "; ".join(items)
        case "mtr":
            return ", ".join(items)
    return _row(items)


def _row(items: list[str]) -> str:
    """Items side by side, with no space after a sign that has no left operand."""
    joined = ""
    for item in filter(None, items):
        is_sign = item.strip() in ("−", "+", "±") and joined.rstrip()[-1:] in f"([{{,\0·{SPACED}"
        joined += item.strip() if is_sign else item
    return joined


def _grouped(text: str) -> str:
    return text.strip() if re.fullmatch(r"\s*(√?[\d.]+|\w[^\s\x00-\x7f·−]*)\s*", text) else f"({text.strip()})"


def _script(text: str, small: dict[int, int], mark: str) -> str:
    tight = text.replace(" ", "")
    return tight.translate(small) if all(ord(c) in small for c in tight) else mark + _grouped(tight) + " "


def columns(text: str) -> int:
    """How wide `text` is, with a Chinese character as two."""
    return sum(0 if unicodedata.combining(c) else 1 + (unicodedata.east_asian_width(c) in "WF") for c in text)
