"""Blocks as Typst markup. All text goes in as string literals, so none of it can act as markup."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from quizgen.render import extents, formulas
from quizgen.render.blocks import OWN, Block, Display, Picture, parser, table_rows
from quizgen.render.forms import BoxGrid
from quizgen.render.typst_math import equation, literal

USUAL_SIZE = 10.5
LINE_WIDTH = 74
"""In characters of the usual size."""
RASTER = "<svg xmlns='http://www.w3.org/2000/svg' width='{0}' height='{1}'><image width='{0}' height='{1}' href='{2}'/></svg>"
SHORT_MATH = 28
"""Inline math up to this width is not broken at its operators."""
TALL = re.compile(r"\\(?:.?frac|binom|sum|prod|int|begin|left|[Bb]ig|max|min|lim|sqrt|under|over)")
LONE_SYMBOL = re.compile(r"(?<=[a-z]) (?=\$\\?[A-Za-z]+\$[.,:])")
"""The space before a symbol that ends a clause, which should not begin a line."""
MARKUP = {
    "paragraph_open": "", "paragraph_close": "\n\n", "heading_open": "#step[", "heading_close": "]\n\n",
    "bullet_list_open": "#list(", "ordered_list_open": "#enum(", "list_item_open": "[", "list_item_close": "],",
    "bullet_list_close": ")\n\n", "ordered_list_close": ")\n\n", "strong_open": "#strong[", "strong_close": "];",
    "em_open": "#emph[", "em_close": "];", "softbreak": " ", "hardbreak": "#linebreak();",
}  # fmt: skip


@dataclass(frozen=True)
class Typst:
    """For type of this `size`, in points. The functions that it calls are defined in `pages/layout.typ.j2`."""

    size: float = USUAL_SIZE
    columns: int = 1

    @property
    def _enlarged(self) -> float:
        """How much wider than usual text is, for its column."""
        return max(1, self.columns * self.size / USUAL_SIZE)

    @property
    def _line(self) -> int:
        return int(LINE_WIDTH / self._enlarged)

    def text(self, text: object) -> str:
        return f"#{literal(text)};"

    def literal(self, text: object) -> str:
        return literal(text)

    def math(self, latex: str) -> str:
        return equation(latex)

    def inline(self, markdown: str) -> str:
        return _inline(markdown, self._line)

    def spacious(self, markdown: str) -> str:
        """Like `inline`, but lines move apart for tall formulas, such as a fraction over a root."""
        markup = self.inline(markdown)
        return f'#text(top-edge: "bounds", bottom-edge: "bounds")[{markup}];' if TALL.search(markdown) else markup

    def height(self, blocks: Iterable[Block], parts: Iterable[Any] = ()) -> float:
        """At most how many centimetres these blocks take, with these parts' prompts and blank tables."""
        texts = [([part.prompt + part.instruction, *(text for _, text in part.choices)], part.blank) for part in parts]
        usual = 1.5 + extents.height(blocks) + sum(extents.part_height(*part) for part in texts)
        return round(usual * self._enlarged**2, 1)

    def abreast(self, options: Iterable[str]) -> int:
        """How many of these fit on a line: 1, 2 or 4."""
        widest = max(map(extents.cell_width, options))
        return next((count for count in (4, 2) if count * (widest + 4) <= 1.25 * self._line), 1)

    def image(self, picture: Picture, height: str = "") -> str:
        return _image(picture, height)

    def may_be_too_wide(self, grid: BoxGrid) -> bool:
        rows = [
            [title, *(box.math or "0" * (len(box.typed) + 3 * bool(box.verdict)) for box in boxes)]
            for title, boxes in grid.rows
        ]
        return self._enlarged > 1 or (not grid.wide and extents.may_be_too_wide([["", *grid.columns], *rows]))

    def blocks(self, blocks: Iterable[Block]) -> str:
        listed = list(blocks)
        shown = []
        for block, following in zip(listed, [*listed[1:], None], strict=False):
            is_shown_next = isinstance(following, Display) or (isinstance(following, str) and following[0] == "|")
            leads_in = isinstance(block, str) and block[0] not in "#|" and is_shown_next
            markup = _block(block, self._line)
            shown.append(f"#block(sticky: true)[{markup.strip()}]\n\n" if leads_in else markup)
        return "".join(shown)


def _block(block: Block, line: int) -> str:
    if not isinstance(block, Picture):
        return _text_block(block, line)
    caption = f"#block(above: 0.4em, width: 85%, text(size: 0.88em, {literal(block.alt)}))" if block.alt else ""
    return (
        f"#block(breakable: false, width: 100%, align(center)[{_image(block, scale=LINE_WIDTH / line)}{caption}])\n\n"
    )


def _image(picture: Picture, height: str = "", scale: float = 1) -> str:
    """Typst takes no file but its source, so a PNG or JPEG goes inside an SVG. Large print has a `scale`."""
    svg = picture.data.decode() if picture.pixels is None else RASTER.format(*picture.pixels, picture.address)
    width = f"{float(picture.width[:-1]) / 100} * room.width" if picture.width.endswith("%") else picture.width
    image = f'image.with(bytes({literal(svg)}), format: "svg", alt: {literal(picture.alt)})'
    if picture.name != OWN and scale == 1:
        return f"#({image})();"
    return (
        f"#box(baseline: 50% - 0.3em, layout(room => {{ let drawn = {image}; let size = measure(drawn()); "
        f"drawn(width: calc.min(room.width, {scale:.2f} * ({width or 'size.width'}), {height or '18cm'} * (size.width / size.height))) }}));"
    )


@lru_cache(maxsize=4096)
def _text_block(block: str | Display, line: int) -> str:
    if isinstance(block, Display):
        pieces = formulas.pieces(block.latex, line)
        if len(pieces) == 1 and not TALL.search(block.latex) and formulas.width(block.latex) <= line:
            return f"#formula[{equation(block.latex)}]\n"
        return f"#tall-formula[{''.join(_piece(piece, len(pieces) > 1, line) for piece in pieces)}]\n"
    return _tokens(parser().parse(LONE_SYMBOL.sub("\u00a0", block)), line)


def _piece(latex: str, is_one_of_many: bool, line: int) -> str:
    if latex == formulas.GAP:
        return "#h(2em, weak: true);"
    if len(latex) > line and formulas.width(latex) > (line if line == LINE_WIDTH else 0.6 * line):
        return f"#box(fit[{equation(latex, True)}]);"
    return f"#box[{equation(latex, True)}];" if is_one_of_many else equation(latex, True)


@lru_cache(maxsize=4096)
def _inline(markdown: str, line: int) -> str:
    return _tokens(parser().parseInline(markdown), line)


def _tokens(tokens: list[Any], line: int) -> str:
    shown, in_table = [], False
    for position, token in enumerate(tokens):
        if token.type == "table_open":
            shown.append(_table(table_rows(tokens[position:]), line))
        elif not in_table and not token.hidden:
            shown.append(_token(token, line))
        in_table = token.type == "table_open" or (in_table and token.type != "table_close")
    return "".join(shown)


def _token(token: Any, line: int) -> str:
    match token.type:
        case "inline":
            return _tokens(token.children, line)
        case "text":
            text = re.sub(r"(?<=[a-z])'(?=s\b| )", "’", token.content)
            return f"#{literal(text)};" if text else ""
        case "math_inline" if formulas.width(token.content) <= SHORT_MATH and re.search(
            r"[-+=<>]|\\(mid|[lg]e|in)", token.content
        ):
            return f"#box[{equation(token.content)}];"
        case "math_inline":
            return "#sym.zws;".join(
                equation(piece) if piece else " " for piece in formulas.pieces(token.content, line // 2)
            )
        case "picture":
            return _image(token.meta["picture"])
        case "code_inline":
            return f"#raw({literal(token.content)});"
        case "ordered_list_open":
            return f"#enum(start: {token.attrs.get('start', 1)}, "
    return MARKUP[token.type]


def _table(rows: list[list[Any]], line: int) -> str:
    cells = [cell for row in rows for cell in row]
    is_wordy = any(sum(len(t.content) for t in cell.children if t.type == "text") > 30 for cell in cells)
    listed = ", ".join(f"[{_token(cell, line)}]" for cell in cells)
    is_wide = line < LINE_WIDTH or extents.may_be_too_wide([cell.content for cell in row] for row in rows)
    shrinks = is_wide and not is_wordy
    return f"#data({len(rows[0])}, shrinks: {str(shrinks).lower()}, {listed})\n\n"


TYPST = Typst()
