"""Blocks as Markdown files, and as text for a terminal."""

import textwrap
from collections.abc import Iterable, Sequence

from quizgen.messages import markdown
from quizgen.render import formulas
from quizgen.render.blocks import INLINE_PICTURE, OWN, OWN_PICTURES, Block, Display, Picture, parser, table_rows
from quizgen.render.html import plain
from quizgen.render.text_math import columns, unicode_math

TERMINAL_WIDTH = 100


class Markdown:
    """Figures become `files` beside the page, whose name without its suffix is `stem`."""

    def __init__(self, stem: str = "") -> None:
        self.stem = stem
        self.files: dict[str, bytes] = {}

    def text(self, text: object) -> str:
        return markdown(text)

    def inline(self, text: str) -> str:
        return INLINE_PICTURE.sub(lambda m: self.image(OWN_PICTURES[m[1]]) if m[1] in OWN_PICTURES else m[0], text)

    def image(self, picture: Picture) -> str:
        name = f"{self.stem}-{len(self.files) + 1}-{picture.name}.{picture.suffix}"
        self.files[name] = picture.data
        return f"![{markdown(picture.alt)}](<{name}>)"

    def heading(self, level: int, text: str) -> str:
        return f"{'#' * level} {text}"

    def table(self, rows: Sequence[Sequence[str]]) -> str:
        return "\n".join(f"| {' | '.join(row)} |" for row in [rows[0], [":-:"] * len(rows[0]), *rows[1:]])

    def blocks(self, blocks: Iterable[Block]) -> str:
        return "\n\n".join(map(self.block, blocks))

    def block(self, block: Block) -> str:
        if isinstance(block, Picture):
            return self.image(block)
        return f"$$\n{block.latex}\n$$" if isinstance(block, Display) else self.inline(block)


class Terminal(Markdown):
    def text(self, text: object) -> str:
        return "".join(c if c.isprintable() else " " for c in str(text))

    def inline(self, text: str) -> str:
        return self.text(plain(text))

    def image(self, picture: Picture) -> str:
        return self.text(f"[{picture.alt or picture.name}]") if picture.name == OWN else ""

    def heading(self, level: int, text: str) -> str:
        return f"{text}\n{'=-'[level > 2] * columns(text)}"

    def table(self, rows: Sequence[Sequence[str]]) -> str:
        rows = [row for row in rows if any(row)]
        widths = [max(map(columns, column)) for column in zip(*rows, strict=True)]
        lines = (
            "".join(" " * (3 + w - columns(cell)) + cell for cell, w in zip(row, widths, strict=True)) for row in rows
        )
        return "\n".join(line.rstrip() for line in lines)

    def blocks(self, blocks: Iterable[Block]) -> str:
        text, previous = "", None
        for block in blocks:
            text += ("\n" if isinstance(block, Display) and isinstance(previous, Display) else "\n\n") + self.block(
                block
            )
            previous = block
        return text.strip("\n")

    def block(self, block: Block) -> str:
        if isinstance(block, Picture):
            return self.image(block)
        if isinstance(block, Display):
            lines = [unicode_math(block.latex)]
            if len(lines[0]) > TERMINAL_WIDTH - 4:
                lines = [unicode_math(group) for group in formulas.groups(block.latex)]
            return "\n".join(
                textwrap.fill(line, TERMINAL_WIDTH, initial_indent=" " * 4, subsequent_indent=" " * 8) for line in lines
            )
        tokens = parser().parse(block)
        if tokens[0].type == "table_open":
            return self.table([[plain(cell.content) for cell in row] for row in table_rows(tokens)])
        lines, bullet = [], ""
        for token in tokens:
            if token.type in ("list_item_open", "heading_open"):
                bullet = f"{token.info}. " if token.info else "- " if token.type == "list_item_open" else "» "
            elif token.type == "inline":
                lines.append(textwrap.fill(bullet + plain(token.content), TERMINAL_WIDTH))
                bullet = ""
        return "\n".join(lines)
