"""Markdown with LaTeX, cut into the blocks that each format prints."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any

CJK = "\u2e80-\u9fff\uff00-\uffef"
BLOCK = re.compile(
    r"^[ \t]*(?:\$\$(?P<latex>.+?)\$\$|!\[\]\(figure:(?P<figure>[\w-]+)\))[ \t]*$", re.DOTALL | re.MULTILINE
)


@dataclass(frozen=True)
class Display:
    """A formula on a line of its own."""

    latex: str


@dataclass(frozen=True)
class Picture:
    name: str
    alt: str
    svg: str


Block = str | Display | Picture
"""A string is one Markdown paragraph, heading, list or table."""


def split(markdown: str, picture: Callable[[str], Picture | None] = lambda name: None) -> list[Block]:
    """The blocks of a text. A `$$` formula must begin and end a line, but needs no blank line around it."""
    blocks: list[Block] = []
    start = 0
    for match in [*BLOCK.finditer(markdown), None]:
        prose = markdown[start : match.start() if match else None]
        blocks += [joined(paragraph) for paragraph in re.split(r"\n\s*\n", prose) if paragraph.strip()]
        if match and match["latex"]:
            blocks.append(Display(" ".join(match["latex"].split())))
        elif match and (drawn := picture(match["figure"])):
            blocks.append(drawn)
        start = match.end() if match else start
    return blocks


def joined(paragraph: str) -> str:
    """Chinese has no space between sentences."""
    return re.sub(rf"(?<=[。，：；）？])[ \t]*\n?[ \t]*(?=[{CJK}$])", "", paragraph.strip())


@cache
def parser() -> Any:
    """Markdown without links, images or raw HTML, so that no text can bring them into a page."""
    from markdown_it import MarkdownIt
    from mdit_py_plugins.dollarmath import dollarmath_plugin

    markdown = MarkdownIt("zero").enable(["heading", "list", "table", "emphasis", "escape", "backticks", "newline"])
    return markdown.use(dollarmath_plugin, allow_labels=False).disable("math_block")


def table_rows(tokens: list[Any]) -> list[list[Any]]:
    """The inline token of each cell of a parsed table, the header first."""
    rows: list[list[Any]] = []
    for token in tokens:
        if token.type == "tr_open":
            rows.append([])
        elif token.type == "inline":
            rows[-1].append(token)
        elif token.type == "table_close":
            break
    return rows
