"""LaTeX as MathML, and the places where a long formula may break across lines."""

import re
from collections.abc import Iterator
from functools import lru_cache
from xml.etree.ElementTree import Element, fromstring

from math_core import LatexError, LatexToMathML

from quizgen.errors import InputError

TOKEN = re.compile(r"\\(?P<side>left|right)\b\s*(?:\\[a-zA-Z]+|\\?.)|\\[a-zA-Z]+|\\.|[-+=<>,{}()\[\]]")
RELATIONS = {
    "=",
    "<",
    ">",
    r"\approx",
    r"\le",
    r"\ge",
    r"\leq",
    r"\geq",
    r"\Rightarrow",
    r"\Leftrightarrow",
    r"\propto",
}
ANY_DIGIT = bytes.maketrans(b"123456789", b"000000000")
OPERAND = re.compile(r"(?<!\{)\}$|[\w)\]|!']$")
NO_OPERAND = re.compile(r"\\(approx|[lg]eq?|cdot|times)$")
ENVIRONMENT = re.compile(r"\\begin.*?\\end\{\w+\}")
NO_WIDTH = re.compile(r"\\(?:begin|end)\{\w+\}|\\(?:left|right|math..|text|frac)\b|[{}_^ ]")
TWO_WIDE = re.compile(r"\\[a-zA-Z]+|[=+]")
COLOUR = re.compile(r"\x1b\[[\d;]*m")
GAPS = {r"\quad", r"\qquad"}
GAP = ""
"""Stands among a formula's pieces where there was a `\\quad`."""
CONVERTER = LatexToMathML()


@lru_cache(maxsize=8192)
def mathml(latex: str, display: bool = False) -> str:
    latex = latex.replace(",\\ ", ",\\:")  # After `\ `, a minus would be spaced as a subtraction.
    try:
        converted: str = CONVERTER.convert_with_local_state(latex, displaystyle=display)
    except LatexError as error:
        raise InputError(
            f"this LaTeX cannot be typeset ({COLOUR.sub('', str(error)).strip().splitlines()[0]}): {latex[:200]}"
        ) from None
    return converted.replace("&ApplyFunction;", "\u2061")


def tree(latex: str, display: bool = False) -> Element:
    return fromstring(mathml(latex, display))


def width(latex: str) -> float:
    """About how many characters wide a formula prints."""
    return _width(_in_zeros(latex))


def _in_zeros(latex: str) -> str:
    """With 0 for every digit. Bytes are translated several times as fast as text."""
    return latex.encode().translate(ANY_DIGIT).decode()


@lru_cache(maxsize=8192)
def _width(latex: str) -> float:
    latex = ENVIRONMENT.sub(lambda m: max(m[0].split(r"\\"), key=len).replace("&", "xx"), latex)
    return len(TWO_WIDE.sub("xx", NO_WIDTH.sub("", latex).replace(r"\qquad", "xxxxx")))


def pieces(latex: str, widest: int) -> tuple[str, ...]:
    """A formula in pieces that may wrap: cut at gaps, then relations, then terms, until they are narrow enough."""
    if len(latex) <= widest:
        return (latex,)
    cuts = _cuts(_in_zeros(latex), widest)
    return tuple([prefix + latex[start:end] if end else GAP for prefix, start, end in cuts])


@lru_cache(maxsize=4096)
def _cuts(latex: str, widest: int) -> tuple[tuple[str, int, int], ...]:
    """Each piece's prefix, start and end. They do not depend on the digits, so variants share them."""
    return tuple(_pieces(latex, 0, len(latex), widest, 0, ""))


def groups(latex: str) -> list[str]:
    """The formulas that stand side by side in `latex`, between its gaps."""
    ends = [0, *(place for gap in _breaks(latex, 0) if gap[0] < gap[1] for place in gap), len(latex)]
    return [latex[start:end] for start, end in zip(ends[::2], ends[1::2], strict=True) if latex[start:end].strip()]


def _pieces(latex: str, start: int, end: int, widest: int, level: int, prefix: str) -> Iterator[tuple[str, int, int]]:
    """An empty group before a later piece keeps its leading sign a binary one."""
    whole = latex[start:end]
    if level > 3 or width(whole) <= widest:
        yield prefix, start, end
        return
    begin = 0
    for stop, resume in [*_breaks(whole, level), (len(whole), len(whole))]:
        if whole[begin:stop].strip():
            inner = prefix if begin == 0 else "{}" * (level > 0 and not whole[:begin].endswith("\\ "))
            yield from _pieces(latex, start + begin, start + stop, widest, level + 1, inner)
        if resume > stop:
            yield GAP, 0, 0
        begin = resume


def _breaks(latex: str, level: int) -> Iterator[tuple[int, int]]:
    """Where one piece stops and the next resumes. Nothing breaks inside braces or a pair of stretched brackets."""
    depth = brackets = relations = 0
    for match in TOKEN.finditer(latex):
        token = match[0]
        if token in ("{", r"\begin") or match["side"] == "left":
            depth += 1
        elif token in ("}", r"\end") or match["side"] == "right":
            depth -= 1
        elif depth == 0:
            before = latex[: match.start()].rstrip()
            brackets += (token in ("(", "[", r"\{")) - (token in (")", "]", r"\}"))
            relations += token in RELATIONS and brackets == 0
            if token in GAPS and level == brackets == 0:
                yield match.span()
            elif token == "\\ " and before.endswith(",") and level == (3 if brackets else 0):
                yield match.end(), match.end()
            elif (
                (level == 1 and token in RELATIONS and brackets == 0 and (relations > 1 or width(before) > 20))
                or (level == 2 and token in "+-" and OPERAND.search(before[-2:]) and not NO_OPERAND.search(before))
                or (level == 3 and token in (r"\cdot", r"\times"))
            ):
                yield match.start(), match.start()
