"""Markdown with LaTeX, cut into the blocks that each format prints."""

import base64
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from itertools import zip_longest
from typing import Any

CJK = "\u2e80-\u9fff\uff00-\uffef"
BLOCK = re.compile(
    r"^[ \t]*(?:\$\$(?P<latex>.[^$]*+.*?)\$\$|!\[\]\((?:figure:(?P<figure>[\w-]+)|(?P<own>picture:\w+))\))[ \t]*$",
    re.DOTALL | re.MULTILINE,
)
INLINE_PICTURE = re.compile(r"!\[\]\((picture:\w+)\)")
BLANK_LINE = re.compile(r"\n\s*\n")
AFTER_A_CHINESE_STOP = re.compile(rf"(?<=[。，：；）？])[ \t]*\n?[ \t]*(?=[{CJK}$])")
FORMULA = re.compile(r"\$([^$|\n\r\0]+)\$")
TABLE_RULE = re.compile(r"(?m)^[ \t|:]*-[ \t|:-]*$")
INLINE_MATH = re.compile(r"(?<!\\)\$.+?(?<!\\)\$")
BAR = re.compile(r"(?<!\\)\|")


@dataclass(frozen=True)
class Display:
    """A formula on a line of its own."""

    latex: str


@dataclass(frozen=True)
class Picture:
    """A figure that an exercise draws, or an instructor's own file. `width` has its unit, as in 6cm or 50%."""

    name: str
    alt: str
    data: bytes
    suffix: str = "svg"
    width: str = ""
    pixels: tuple[int, int] | None = None

    @property
    def address(self) -> str:
        kind = {"svg": "svg+xml", "jpg": "jpeg"}.get(self.suffix, self.suffix)
        return f"data:image/{kind};base64,{base64.b64encode(self.data).decode()}"


OWN = "picture"
"""The name of every picture that is not an exercise's figure."""
OWN_PICTURES: dict[str, Picture] = {}
"""Those that have been found and checked, under the addresses that stand for them in Markdown. No other is shown."""


Block = str | Display | Picture
"""A string is one Markdown paragraph, heading, list or table."""


def split(markdown: str, picture: Callable[[str], Picture | None] = lambda name: None) -> list[Block]:
    """The blocks of a text. A `$$` formula must begin and end a line, but needs no blank line around it."""
    blocks: list[Block] = []
    pieces = iter(BLOCK.split(markdown))
    for prose, latex, figure, own in zip_longest(pieces, pieces, pieces, pieces):
        if prose and not prose.isspace():
            blocks += [_with_whole_formulas(joined(text)) for text in BLANK_LINE.split(prose) if text.strip()]
        if latex:
            blocks.append(Display(" ".join(latex.split())))
        elif own:
            blocks.append(OWN_PICTURES.get(own, f"![]({own})"))
        elif figure and (drawn := picture(figure)):
            blocks.append(drawn)
    return blocks


def joined(paragraph: str) -> str:
    """Chinese has no space between sentences."""
    return paragraph.strip() if paragraph.isascii() else AFTER_A_CHINESE_STOP.sub("", paragraph.strip())


def without_formulas(markdown: str) -> tuple[str, list[str]]:
    """The text with its formulas numbered $0$, $1$, …, and those formulas. Variants mostly share such a text.

    It stays as it is if only the parser can tell where a formula ends.
    """
    pieces = FORMULA.split(markdown)
    if markdown.count("$") != len(pieces) - 1 or "`" in markdown or r"\$" in markdown or "$$" in markdown:
        return markdown, []
    found = pieces[1::2]
    pieces[1::2] = [f"${number}$" for number in range(len(found))]
    return "".join(pieces), found


def _with_whole_formulas(paragraph: str) -> str:
    """A table with the bars in its formulas escaped. Markdown would end a cell at the bar of $P(A|B)$.

    Only a row with too many cells is changed, as in `| $5 | $8 |` the dollars are no formula.
    """
    if "|" not in paragraph or not (rule := TABLE_RULE.search(paragraph)):
        return paragraph

    def width(row: str) -> int:
        return len(BAR.findall(row.strip().strip("|")))

    columns = width(rule[0])

    def mended(row: str) -> str:
        if width(row) <= columns:
            return row
        escaped = INLINE_MATH.sub(lambda formula: BAR.sub(r"\\|", formula[0]), row)
        return escaped if width(escaped) == columns else row

    return "\n".join(map(mended, paragraph.split("\n"))) if "|" in rule[0] else paragraph


@cache
def parser() -> Any:
    """Markdown without links or raw HTML, and with no images but `OWN_PICTURES`, so that no text can bring them in."""
    from markdown_it import MarkdownIt
    from mdit_py_plugins.dollarmath import dollarmath_plugin

    markdown = MarkdownIt("zero").enable(["heading", "list", "table", "emphasis", "escape", "backticks", "newline"])
    markdown.inline.ruler.push("picture", _picture_rule)
    return markdown.use(dollarmath_plugin, allow_labels=False).disable("math_block")


def _picture_rule(state: Any, silent: bool) -> bool:
    found = INLINE_PICTURE.match(state.src, state.pos, state.posMax)
    if not found or found[1] not in OWN_PICTURES:
        return False
    if not silent:
        token = state.push("picture", "img", 0)
        token.meta["picture"] = OWN_PICTURES[found[1]]
        token.content = f"[{token.meta['picture'].alt or token.meta['picture'].name}]"
    state.pos = found.end()
    return True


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
