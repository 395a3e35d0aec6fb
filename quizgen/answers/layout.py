"""Cut a typed list or table into rows of cells, in every way that its writer may have meant."""

import re
from collections.abc import Callable, Iterator

from quizgen.answers import grammar

Grid = list[list[str]]

TRANSPOSE = re.compile(r"(?<=[)\]}]) *(?:\^ *[({]?[Tt][)}]?|'|[Tt]\b)")
ROW_LABEL = re.compile(r"(?<![\w.])[^\W\d_]{1,8} ?=? ?\d{0,3} ?:")
NAME = re.compile(r"(?<![\w.)])[^\W\d_][\w*']{0,12}(?:\^[({]?[\w*]{1,3}[)}]?)?(?:[(\[][\w ,|]{0,12}[)\]])? *=")
FUNCTION = r"(?:sqrt|ln|log|exp|frac)"


def grids(text: str) -> Iterator[Grid]:
    """The readings of normalised `text`, the most usual first. A factor outside the brackets goes into each cell."""
    text = NAME.sub("", ROW_LABEL.sub("", TRANSPOSE.sub("", text))).strip(" \n").removesuffix(".")
    scaled, text = _common_factor(re.sub(r"^± *(?=[(\[])", "", text))
    lines = rows(text)
    splitters = [_at_commas, _at_spaces, _at_commas_with_spaces, _at_spaces_only, _at_signs, _at_any]
    if re.match(r"-?0,\d+$", text):
        splitters.reverse()
        splitters.append(splitters.pop(0))
    seen = []
    for split in [_at_tabs, *splitters] if re.search(r"[\t|]", text) else splitters:
        grid = [[scaled(cell.strip()) for cell in split(line)] for line in lines]
        if grid not in seen:
            seen.append(grid)
            yield grid


def rows(text: str) -> list[str]:
    """The lines of a table: parted by semicolons or line breaks, or each in its own brackets."""
    lines = []
    for line in _split(_unwrapped(text), r" *;(?: *\n)? *| *\n(?: *\n)*"):
        groups = _split(line.strip(" ,"), r"(?<=[)\]}])[ ,]*(?=[(\[{])")
        is_table = len(groups) > 1 and all(_unwrapped(group) != group and _is_list(group[1:-1]) for group in groups)
        lines += groups if is_table else [line]
    kept = [line for line in lines if not re.fullmatch(r" *\|(?:[ :]*-{3,}[ :]*\|)+ *", line)]
    while kept and not kept[-1].strip():
        kept.pop()
    return [_unwrapped(line.strip(" ").removesuffix(",")) for line in kept]


def _split(text: str, separator: str) -> list[str]:
    """Split at `separator`, but never inside brackets."""
    pieces, start, depth, scanned = [], 0, 0, 0
    for match in re.finditer(separator, text):
        depth += _opened(text[scanned : match.start()])
        scanned = match.start()
        if depth <= 0:
            pieces.append(text[start : match.start()])
            start = match.end()
    return [*pieces, text[start:]]


def _opened(text: str) -> int:
    return sum(map(text.count, "([{")) - sum(map(text.count, ")]}"))


def _unwrapped(text: str) -> str:
    """`text` without the brackets that enclose all of it."""
    inner = text.strip()
    if (
        len(inner) > 1
        and inner[0] in "([{"
        and inner[-1] in ")]}"
        and len(_split(inner, r"(?<=[)\]}])(?=[\s\S])")) == 1
    ):
        return inner[1:-1].strip(" \n")
    return text


def _is_list(text: str) -> bool:
    return len(_split(text, r"[,;\t\n]")) > 1 or len(_at_spaces(text)) > 1 or text.count("[") > 1


def _common_factor(text: str) -> tuple[Callable[[str], str], str]:
    """For `1/2 (1, 3)` or `(1, 3)/2`, a function that scales a cell, and the list alone."""
    pieces = _split(text, r"(?=[(\[])|(?<=[)\]])")
    lists = [i for i, piece in enumerate(pieces) if _unwrapped(piece) != piece and _is_list(piece[1:-1])]
    if len(lists) == 1:
        before, after = "".join(pieces[: lists[0]]).strip(" *"), "".join(pieces[lists[0] + 1 :]).strip()
        factor = f"({'-1' if before == '-' else before or '1'}){after}"
        if (before or after) and after[:1] in ("", "/", "*") and not re.search(FUNCTION + "$", before):
            try:
                value = grammar.evaluate(grammar.parse(factor), {})
            except grammar.UnreadableError:
                return str, text
            return (lambda cell: f"({cell})*({value})" if cell.strip("_?-") else cell), pieces[lists[0]]
    return str, text


def _at_tabs(line: str) -> list[str]:
    return _split(re.sub(r"^ *\|(.*)\| *$", r"\1", line), r"[\t|]")


def _at_commas(line: str) -> list[str]:
    return _split(line, ",")


def _at_commas_with_spaces(line: str) -> list[str]:
    return _split(line, r", |(?<!\d),|,(?!\d)")


def _tightened(line: str) -> str:
    """`line` without the spaces that cannot part two cells."""
    line = re.sub(r" ?([*/^=]) ?", r"\1", " ".join(line.split()))
    return re.sub(rf"({FUNCTION}) ", r"\1", line).replace(" %", "%")


def _at_spaces(line: str) -> list[str]:
    """At spaces, keeping `1 + sqrt 2` and `1/2 ln 3` whole."""
    return _split(re.sub(rf"(?<=[\d)]) (?={FUNCTION})", "", re.sub(r" ([-+]) ", r"\1", _tightened(line))), " ")


def _at_spaces_only(line: str) -> list[str]:
    return _split(_tightened(line), " ")


def _at_signs(line: str) -> list[str]:
    """At spaces, where a sign stands apart from its number."""
    return _split(re.sub(r"([-+]) ", r"\1", _tightened(line)), " ")


def _at_any(line: str) -> list[str]:
    return _split(_tightened(line), " ?, ?| ")
