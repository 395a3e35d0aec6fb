"""Whether a worked solution already shows a table of the key, so that it need not be printed twice.

This reads the text that is printed, so it holds for any exercise. Where it is in doubt, the answer is no.
"""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

from quizgen.answers import numbers
from quizgen.answers.kind import Kind, RowKind
from quizgen.answers.numeric import Number
from quizgen.answers.shapes import Index
from quizgen.core.parts import Part
from quizgen.render.blocks import Block, Display
from quizgen.render.latex import APPROXIMATELY

GAP = re.compile(r",?\\q?quad")
EQUALS = re.compile(r"=(?![^()]*\))")
"""Not the one in P(y = 1)."""
MATRIX = re.compile(r"\\begin\{pmatrix\}(.*?)\\end\{pmatrix\}")
SPACE = re.compile(r"\\(?<!\\\\) ")
LONE_SCRIPT = re.compile(r"\{(?<=[_^]\{)(\w)\}")

Forms = Collection[str]
"""The ways in which one value may be printed."""


class WorkedValues:
    def __init__(self, solution: Sequence[Block]) -> None:
        self._formulas = _bare("\n".join([block.latex for block in solution if isinstance(block, Display)]))
        self._prose = [block for block in solution if isinstance(block, str)]

    def shows(self, part: Part, key: Mapping[Index, Any]) -> bool:
        """Whether every cell of `key` ends an equation under its own name, or one table or matrix holds them all."""
        asked = {index: value for index, value in key.items() if index not in part.fixed}
        if not asked:
            return False
        if all(self._is_result(part, index, value) for index, value in asked.items()):
            return True
        rows = _rows(part, key)
        return any(_holds(table, rows) or _holds(list(zip(*table, strict=False)), rows) for table in self._tables)

    def _is_result(self, part: Part, index: Index, value: Any) -> bool:
        name = part.own_symbol(index)
        return bool(name) and not self._results.get(_bare(name), set()).isdisjoint(_forms(part.kind, value))

    @cached_property
    def _results(self) -> dict[str, set[str]]:
        """The result of each equation, exact and rounded, by its first side."""
        results: dict[str, set[str]] = {}
        for equation in GAP.sub("\n", self._formulas).replace(APPROXIMATELY, "=≈").split("\n"):
            first, *sides = EQUALS.split(equation)
            if sides:
                ends = sides[-2:] if sides[-1].startswith("≈") else sides[-1:]
                results.setdefault(first, set()).update([end.removeprefix("≈") for end in ends])
        return results

    @cached_property
    def _tables(self) -> list[list[list[str]]]:
        """The cells of each matrix, and of each table below its header."""
        matrices = [[row.split("&") for row in body.split(r"\\")] for body in MATRIX.findall(self._formulas)]
        tables = [
            [[_bare(cell).strip("$") for cell in line.strip("|").split("|")] for line in text.split("\n")[2:]]
            for text in self._prose
            if text.startswith("|")
        ]
        return matrices + tables


def _bare(latex: str) -> str:
    """Without the spaces and braces that make no difference in print."""
    text = SPACE.sub("", latex).replace(" ", "")
    return "".join(LONE_SCRIPT.split(text))


def _forms(kind: Kind, value: Any) -> Iterator[str]:
    """The commonest first. A rounded value will do where the key has it too, unless the exact one is asked for."""
    if not isinstance(kind, Number):
        yield _bare(kind.latex(value))
        return
    yield _bare(numbers.latex(value))
    yield _bare(numbers.fraction_latex(value))
    if not kind.exact:
        yield _bare(kind.latex(value).rpartition(APPROXIMATELY)[2])


def _rows(part: Part, key: Mapping[Index, Any]) -> list[list[Forms]]:
    kind = part.kind
    if isinstance(kind, RowKind):
        return [[set(_forms(kind.item, item)) for item in key[index]] for index in sorted(key)]
    rows: dict[Index, list[Forms]] = {}
    for index in part.indices(1 + max(key)[0]):
        step = part.step_of(index)
        rows.setdefault(index[:-1], []).append(set(_forms(kind, key[step])) if step in key else ())
    return list(rows.values())


def _holds(table: Sequence[Sequence[str]], rows: Sequence[Sequence[Forms]]) -> bool:
    """Whether `rows` stand in `table` as one block."""
    return any(
        all(
            left + len(row) <= len(line) and all(cell in forms for cell, forms in zip(line[left:], row, strict=False))
            for line, row in zip(table[top:], rows, strict=False)
        )
        for top in range(len(table) - len(rows) + 1)
        for left in range(len(table[top]))
    )
