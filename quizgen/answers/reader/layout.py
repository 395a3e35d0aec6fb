"""Cut a list or a table into rows of cells, in every way that its writer may have meant."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from itertools import product

from quizgen.answers import grammar, spelling
from quizgen.answers.grammar import UnreadableError
from quizgen.answers.reader.tokens import (
    SEPARATORS,
    SPACED_COMMA,
    Token,
    Tokens,
    group,
    has,
    is_group,
    joined,
    leaves,
    spelt,
    split,
    trimmed,
    written,
)
from quizgen.answers.reader.vocabulary import Role
from quizgen.answers.shapes import LONGEST_RUN, Index, Shape
from quizgen.messages import Message

TIMES = Token(Role.SIGN, "*", "*")
ZERO, ONE = (Token(Role.NUMBER, digit, digit) for digit in "01")

Grid = list[list[Tokens]]
Splitter = Callable[[Tokens], list[Tokens]]


def grids(tokens: Tokens, sizes: Shape) -> Iterator[Grid]:
    """The readings of a list or a table, the most usual first. A factor outside the brackets goes into each cell."""
    tokens, is_transposed = without_transposes(tokens)
    factor, tokens = _common_factor(_spelt_out(tokens, sizes))
    lines = rows(tokens)
    seen = []
    for splitter in _splitters(lines):
        grid = [[_scaled(cell, factor) for cell in splitter(line)] for line in lines]
        if is_transposed and len(sizes) == 2 and len({len(row) for row in grid}) == 1:
            grid = [list(column) for column in zip(*grid, strict=True)]
        if grid not in seen:
            seen.append(grid)
            yield grid
    if len(sizes) == 2 and not factor:  # A long row may be typed in groups.
        merged = [[cell for row in rows(line) for cell in _at_any(row)] for line in _lines(_opened(tokens))]
        if all(len(row) == sizes[1] for row in merged):
            yield merged


def rows(tokens: Tokens, *, keep_brackets: bool = False) -> list[Tokens]:
    """The lines of a table: parted by semicolons or line breaks, or each in its own brackets."""
    found: list[Tokens] = []
    is_one_set = keep_brackets and is_group(tokens) and not has(tokens[0].inner, Role.GROUP, Role.BREAK)
    for line in _lines(tokens if is_one_set else _opened(tokens)):
        groups = [token for token in line if token.role not in (Role.COMMA, Role.ARROW, Role.TAB)]
        is_table = len(groups) > 1 and all(_is_row(token) for token in groups)
        found += [(token,) for token in groups] if is_table else [line]
    opened = found if keep_brackets else map(_opened, found)
    return [_opened(row) if is_group(row) and _is_row(row[0]) and not keep_brackets else row for row in opened]


def _lines(tokens: Tokens) -> list[Tokens]:
    """Two semicolons have an empty row between them, but empty lines count for nothing."""
    lines: list[Tokens] = []
    breaks = [token.source for token in tokens if token.role is Role.BREAK]
    for line, end in zip(split(tokens, Role.BREAK), [*breaks, ""], strict=True):
        if line or end == ";":
            lines.append(line[:-1] if line and line[-1].role is Role.COMMA and end != ";" else line)
    while lines and not trimmed(lines[-1]):
        lines.pop()
    return lines


def _opened(tokens: Tokens) -> Tokens:
    """What one pair of brackets around everything holds."""
    if len(tokens) > 2 and tokens[0].source == "<" and tokens[-1].source == ">":
        return tokens[1:-1]
    inner = tokens[0].inner if is_group(tokens) else tokens
    return inner[0].inner if is_group(tokens) and is_group(inner) and has(inner[0].inner, Role.BREAK) else inner


def _is_row(token: Token) -> bool:
    return token.role is Role.GROUP and (token.text != "(" or is_list(token))


def is_list(token: Token) -> bool:
    """Whether this is a group that holds several values."""
    inner = token.inner
    return token.role is Role.GROUP and (
        has(inner, *SEPARATORS) or len(_at_spaces(inner)) > 1 or (is_group(inner) and is_list(inner[0]))
    )


def without_transposes(tokens: Tokens) -> tuple[Tokens, bool]:
    """`tokens` less each ᵀ or ' after a bracket, and whether one of them turns the whole."""
    kept: list[Token] = []
    marks = position = 0
    while position < len(tokens):
        token = tokens[position]
        length = 2 if token.is_sign("^") else 1
        mark = written(list(leaves(tokens[position + length - 1 : position + length])))
        if kept and kept[-1].role is Role.GROUP and mark in ("T", "t", "'") and (length == 2 or not token.inner):
            marks, position = marks + 1, position + length
        else:
            kept.append(token._replace(inner=without_transposes(token.inner)[0]) if token.inner else token)
            position += 1
    return tuple(kept), marks % 2 == 1 and sum(map(is_list, kept)) == 1


def is_square(sizes: Shape) -> bool:
    return len(sizes) == 2 and sizes[0] == sizes[1]


def _spelt_out(tokens: Tokens, sizes: Shape) -> Tokens:
    """`I`, `2I` and `diag(1, 2)` as the matrices that they are."""
    diagonal: list[Tokens]
    if is_square(sizes) and tokens and tokens[-1].source == "I":
        before, diagonal = tokens[:-1], [(ONE,)] * (sizes[0] or 0)
    elif len(tokens) > 1 and tokens[-2].source == "diag" and tokens[-1].role is Role.GROUP:
        before, diagonal = tokens[:-2], _at_any(_opened(tokens[-1].inner))
        if not is_square(sizes) or len(diagonal) != sizes[0]:
            return (*before, tokens[-1]) if len(sizes) == 1 else tokens
    else:
        return tokens
    count = len(diagonal)
    cells = [[diagonal[i] if i == j else (ZERO,) for j in range(count)] for i in range(count)]
    return (*before, group([group(joined(row, SPACED_COMMA), "[") for row in cells], "["))


def _common_factor(tokens: Tokens) -> tuple[Tokens, Tokens]:
    """For `1/2 (1, 3)`, `(1, 3)/2` or MATLAB's `1.0e+03 *` above a table: the factor, and the list alone."""
    if len(tokens) > 3 and tokens[0].role is Role.NUMBER and tokens[1].is_sign("*") and tokens[2].source == "\n":
        return tokens[:1], tokens[3:]
    lists = [n for n, token in enumerate(tokens) if is_list(token)]
    if len(lists) != 1 or len(tokens) == 1:
        return (), tokens
    before, after = tokens[: lists[0]], tokens[lists[0] + 1 :]
    before = before[:-1] if before and before[-1].is_sign("*") else before
    if (after and not after[0].is_sign("/", "*")) or (before and before[-1].role is Role.FUNCTION):
        return (), tokens
    factor = (group([*before, ONE] if spelt(before) in ("", "-", "+") else before), *after)
    try:
        value = grammar.evaluate(grammar.parse(spelling.decimal_points(spelt(factor))), {})
    except UnreadableError:
        return (), tokens
    return (Token(Role.NUMBER, str(value), str(value)),), (tokens[lists[0]],)


def _scaled(cell: Tokens, factor: Tokens) -> Tokens:
    return (group(cell), TIMES, group(factor)) if factor and not is_blank(cell) else cell


def is_blank(cell: Tokens) -> bool:
    return not cell or (cell[0].role in (Role.SIGN, Role.BREAK, Role.UNKNOWN) and spelling.is_blank(written(cell)))


def _splitters(lines: Sequence[Tokens]) -> list[Splitter]:
    at_spaces: list[Splitter] = [_at_spaces, _at_spaces_only, _at_signs]
    if any(token.role is Role.TAB or token.is_sign("|") for line in lines for token in line):
        return [_at_tabs, _at_any_in_bars, _at_commas, *at_spaces]
    if not any(has(line, Role.COMMA) for line in lines):
        return [*at_spaces, _at_commas]
    if len(lines) == 1 and re.fullmatch(r"-?0,\d+", spelt(lines[0])):
        return [at_list_commas, _at_commas]
    return [_at_commas, _at_spaces, at_list_commas, _at_spaces_only, _at_signs, _at_any]


def _between_bars(line: Tokens) -> Tokens:
    inner = line[1:-1] if len(line) > 1 and line[0].is_sign("|") and line[-1].is_sign("|") else line
    return tuple(token._replace(role=Role.TAB) if token.is_sign("|") else token for token in inner)


def _at_tabs(line: Tokens) -> list[Tokens]:
    return split(_between_bars(line), Role.TAB)


def _at_any_in_bars(line: Tokens) -> list[Tokens]:
    return [cell for piece in _at_tabs(line) if piece for cell in _at_any(piece)]


def _at_commas(line: Tokens) -> list[Tokens]:
    return split(line, Role.COMMA, Role.ARROW)


def is_decimal_comma(tokens: Sequence[Token], position: int) -> bool:
    """Whether the comma at `position` stands tight between two numbers."""
    around = tokens[max(position - 1, 0) : position + 2]
    is_tight = len(around) == 3 and around[1].source == "," and not around[1].spaced and not around[2].spaced
    return is_tight and around[0].text.isdecimal() and around[2].role is Role.NUMBER and "." not in around[2].text


def at_list_commas(line: Tokens) -> list[Tokens]:
    """At the commas that cannot be decimal ones."""
    cuts = [n for n, token in enumerate(line) if token.role is Role.COMMA and not is_decimal_comma(line, n)]
    return [line[start + 1 : end] for start, end in zip([-1, *cuts], [*cuts, len(line)], strict=True)]


def _cut(line: Tokens, holds: Callable[[Token, Token, Token | None], bool]) -> list[Tokens]:
    """At each space that no operator bridges, unless it `holds` between the token before it and the two after."""
    cells: list[list[Token]] = []
    for position, token in enumerate(line):
        after = line[position + 1] if position + 1 < len(line) else None
        if not cells or (
            token.spaced and not _is_tied(line[position - 1], token) and not holds(cells[-1][-1], token, after)
        ):
            cells.append([])
        cells[-1].append(token)
    return [tuple(cell) for cell in cells] or [()]


def _is_tied(before: Token, token: Token) -> bool:
    return (
        before.is_sign("*", "/", "^")
        or token.is_sign("*", "/", "^", "%")
        or before.role in (Role.FUNCTION, Role.RELATION)
        or token.role is Role.RELATION
        or (before.role is Role.SIGN and before.source.isalpha())
    )


def _at_spaces(line: Tokens) -> list[Tokens]:
    """At spaces, keeping `1 + sqrt 2` and `1/2 ln 3` whole."""

    def holds(before: Token, token: Token, after: Token | None) -> bool:
        is_operator = token.is_sign("+", "-") and after is not None and after.spaced and not token.source.isalpha()
        is_applied = token.role is Role.FUNCTION and before.role in (Role.NUMBER, Role.GROUP) and token.text != "frac"
        return before.is_sign("+", "-") or is_operator or is_applied

    return _cut(line, holds)


def _at_spaces_only(line: Tokens) -> list[Tokens]:
    return _cut(line, lambda before, token, after: False)


def _at_signs(line: Tokens) -> list[Tokens]:
    """At spaces, where a sign stands apart from its number."""
    return _cut(line, lambda before, token, after: before.is_sign("+", "-"))


def _at_any(line: Tokens) -> list[Tokens]:
    return [cell for piece in _at_commas(line) for cell in _at_spaces_only(piece)]


def columns(line: Tokens) -> list[Tokens]:
    """The cells of a line of a table with headings."""
    cells = _at_tabs(line)
    return cells if len(cells) > 1 else _at_any(cells[0])


def squared(grid: Grid) -> Grid:
    """A lower or an upper triangle, with the other cells left blank."""
    size, lengths = len(grid), [len(row) for row in grid]
    if lengths == list(range(1, size + 1)):
        return [row + [()] * (size - len(row)) for row in grid]
    return [[()] * (size - len(row)) + row for row in grid] if lengths == list(range(size, 0, -1)) else grid


def fit(grid: Grid, sizes: Shape, *, may_wrap: bool) -> tuple[dict[Index, Tokens], bool] | None:
    """Each cell's place in a table of these sizes, and whether all places are filled; `None` if it does not fit.

    If it `may_wrap`, a list of known length may be spread over several rows.
    """
    cells = [cell for row in grid for cell in row]
    if not sizes:
        return ({(): cells[0]}, True) if len(cells) == 1 else None
    height, width = sizes[0], math.prod(size or 0 for size in sizes[1:])
    most = (height or LONGEST_RUN) * width
    is_line = len(grid) == 1 or all(len(row) == 1 for row in grid)
    if len(sizes) > 1 and not (is_line and (len(cells) == most if height else len(cells) % width == 0)):
        filled = [row for row in grid if not all(map(is_blank, row))]
        if any(len(row) != width for row in filled[:-1]) or any(len(row) > width for row in filled):
            return None
        cells = [cell for row in grid for cell in (row + [()] * width)[:width]]
        is_whole = all(len(row) == width for row in filled)
    else:
        is_whole = is_line or (may_wrap and (height is None or len(cells) == most))
        if not is_whole:
            return None
    if not all(map(is_blank, cells[most:])):
        return None
    places = product(range(height or LONGEST_RUN), *(range(size or 0) for size in sizes[1:]))
    return dict(zip(places, cells, strict=False)), is_whole and (height is None or len(cells) >= most)


def misfit(tried: Sequence[Grid], sizes: Shape) -> Message:
    """Why none of these readings has the expected shape."""
    grid = max(tried, key=lambda grid: sum(map(len, grid)))
    found = sum(map(len, grid))
    if not sizes:
        return Message("One value is expected, but there are %(found)s.", found=found)
    if sizes[0] is None and (len(sizes) == 1 or len(grid) > LONGEST_RUN):
        return Message("An answer may have %(limit)s rows at most.", limit=LONGEST_RUN)
    if len(sizes) == 1 and found == sizes[0]:
        return Message("Write the %(count)s values in one list, in order.", count=found)
    if len(sizes) == 1:
        return Message("%(count)s values are expected, but there are %(found)s.", count=sizes[0], found=found)
    if any(len(each) == sizes[1] and all(len(row) == sizes[0] for row in each) for each in tried):
        return Message(
            "The table is transposed: %(rows)s rows of %(columns)s values are expected.",
            rows=sizes[0],
            columns=sizes[1],
        )
    for number, row in enumerate(grid, 1):
        if len(row) != sizes[1]:
            return Message(
                "Each row needs %(count)s values, but row %(row)s has %(found)s. Write _ for a cell left empty.",
                count=sizes[1],
                row=number,
                found=len(row),
            )
    return Message("%(count)s rows are expected, but there are %(found)s.", count=sizes[0], found=len(grid))
