"""Runs of plain arithmetic in MathML, each joined into one element.

Typst lays out, tags and writes every symbol of a formula on its own, and most of a worked solution is arithmetic such as
`0.35 ⋅ 0.2 + 0.09 = 0.16`. As one string, with TeX's spaces written out, it looks the same and costs far less.
"""

import re
from xml.etree.ElementTree import Element

THIN, MEDIUM, THICK = "\u2006", "\u205f", "\u2006\u200a"
"""About 3, 4 and 5 eighteenths of an em."""
SPACED = {
    **{sign: f"{MEDIUM}{sign}{MEDIUM}" for sign in "+−⋅×"},
    **{sign: f"{THICK}{sign}{THICK}" for sign in "=≈<>≤≥"},
    ",": f",{THIN}",
}
NUMBER, SPACE, OTHER = "n", " ", "?"
RUN = re.compile(rf"n(?:\)*(?:, |[{''.join(SPACED)}]|(?=\())(?:−?\()*−?n)+")
"""Over one letter for each element. A run begins and ends with a number, so it is spaced from its neighbours as one."""


def join_runs(element: Element, display: bool) -> None:
    """Change `element` in place. Scripts and small fractions are left alone, as their operators have no spaces."""
    if element.tag == "mfrac" and element.get("displaystyle", str(display).lower()) == "true":
        for side in element:
            join_runs(side, False)
    elif element.tag in ("math", "mrow", "msqrt") and element.get("scriptlevel", "0") == "0":
        is_display = element.get("displaystyle", str(display).lower()) == "true"
        for child in element:
            if len(child):
                join_runs(child, is_display)
        letters = "".join(map(_letter, element))
        for run in reversed(list(RUN.finditer(letters))):
            joined = Element("mn")
            joined.text = "".join(_text(element[n], letters[n], letters[n - 1]) for n in range(*run.span()))
            element[run.start() : run.end()] = [joined]


def _letter(element: Element) -> str:
    text = element.text or ""
    if element.tag == "mn":
        return OTHER if element.attrib else NUMBER
    if element.tag == "mspace":
        return SPACE if element.get("width", "").startswith("0.22") else OTHER
    if element.tag != "mo" or not element.attrib.keys() <= {"stretchy", "lspace", "rspace"}:
        return OTHER
    if text in ("(", ")"):
        return text if element.get("stretchy") == "false" else OTHER
    return text if text in SPACED and not (text == "," and element.attrib) else OTHER


def _text(element: Element, letter: str, before: str) -> str:
    if letter == SPACE:
        return MEDIUM
    is_sign = letter == "−" and before not in (NUMBER, ")")
    return letter if is_sign else SPACED.get(letter) or element.text or ""
