"""Generous estimates of how much room things take in print.

Measuring doubles Typst's work, so a page asks it to measure only what these say might not fit.
"""

import re
from collections.abc import Iterable

from quizgen.render import formulas
from quizgen.render.blocks import OWN, Block, Display, Picture
from quizgen.render.forms import BoxGrid

CHARACTERS_A_LINE = 85
CELL_PADDING = 2.7
LINE = 0.55
"""In centimetres, as are all heights."""
UNKNOWN = 100
"""For an instructor's picture. It is too much for any page, so whatever holds one is measured."""


def height(blocks: Iterable[Block]) -> float:
    return sum(map(_height, blocks))


def _height(block: Block) -> float:
    if isinstance(block, Picture):
        return UNKNOWN if block.width or block.name == OWN else 12
    if isinstance(block, Display):
        rows = 2 + max(matrix.count(r"\\") for matrix in block.latex.split(r"\end"))
        return LINE * rows * (1 + formulas.width(block.latex) // 55)
    return UNKNOWN * block.count("![](") + LINE * (
        0.7 + (1.6 * block.count("\n") if block[0] in "|-1" else 0) + len(block.encode()) / CHARACTERS_A_LINE
    )


def part_height(texts: Iterable[str], grids: Iterable[BoxGrid]) -> float:
    return height(text for text in texts if text) + sum(
        0.9 + (1.1 if grid.wide else 0.85) * len(grid.rows) for grid in grids
    )


def may_be_too_wide(rows: Iterable[Iterable[str]]) -> bool:
    """For a table of Markdown or LaTeX cells."""
    return (
        sum(CELL_PADDING + max(map(cell_width, column)) for column in zip(*rows, strict=False)) > CHARACTERS_A_LINE - 5
    )


def cell_width(cell: str) -> float:
    """A fraction is as wide as its longer line, and a Chinese character takes two places."""
    flat = re.sub(r"\\frac\{(\d+)\}\{(\d+)\}", lambda fraction: max(fraction.groups(), key=len), cell.replace("$", ""))
    return formulas.width(flat) + flat.count(" ") / 2 + (len(flat.encode()) - len(flat)) / 2
