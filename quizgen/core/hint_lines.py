"""The lines of a worked solution that double as hints, and how they are picked out of it.

A solution marks a line as the `rule` of some steps, as their `working` with the problem's numbers, or as the reason
why an option is `wrong`. While `collecting`, each such line is written between two marks; at other times the marks
are empty, and the solution reads as if they were not there.
"""

import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, replace
from typing import Any

from quizgen.answers.shapes import Index

KINDS = ("rule", "working", "wrong")
TOKEN = re.compile(r"(?P<side>[\x02\x03])(?P<number>\d+)\x04|\\.|(?P<dollars>\$\$?)", re.DOTALL)
MARK = re.compile(r"[\x02\x03]\d+\x04")
RESULT_FOLLOWS = re.compile(rf"(?:\s|{MARK.pattern})*(?:=|\\approx)")


@dataclass(frozen=True)
class Line:
    """A line about the parts `names`. Each position of `index` is a number, several numbers, or `None` for all.

    A `wrong` line has the letter of its `option`.
    """

    kind: str
    names: Sequence[str]
    index: Sequence[Any]
    option: str = ""
    markdown: str = ""

    def covers(self, name: str, index: Index) -> bool:
        return name in self.names and all(
            wanted is None or (position in wanted if isinstance(wanted, Collection) else position == wanted)
            for wanted, position in zip(self.index, index, strict=False)
        )


_collected: ContextVar[list[Line] | None] = ContextVar("collected", default=None)


@contextmanager
def collecting() -> Iterator[list[Line]]:
    token = _collected.set(lines := list[Line]())
    try:
        yield lines
    finally:
        _collected.reset(token)


def marks(kind: str, names: str | Sequence[str], *index: Any, printed: object = True) -> tuple[str, str] | None:
    """What to write before and after a line; `None` for one that is not `printed`, unless hints are being collected."""
    lines = _collected.get()
    if lines is None:
        return ("", "") if printed else None
    names = [names] if isinstance(names, str) else list(names)
    lines.append(Line(kind, names, index[:-1], index[-1]) if kind == "wrong" else Line(kind, names, index))
    return f"\x02{len(lines) - 1}\x04", f"\x03{len(lines) - 1}\x04"


def cut_out(solution: str, lines: Sequence[Line]) -> list[Line]:
    """The `lines` with their text. One that begins or ends inside a formula gets the dollar signs that it lacks."""
    found, dollars, opened = [], "", {}
    for token in TOKEN.finditer(solution):
        if token["dollars"]:
            dollars = "" if dollars else token["dollars"]
        elif token["side"] == "\x02":
            opened[token["number"]] = token.end(), dollars
        elif token["number"] in opened:
            start, before = opened.pop(token["number"])
            text = MARK.sub("", solution[start : token.start()]).strip()
            if dollars and RESULT_FOLLOWS.match(solution, token.end()):
                text += r" = {?}"
            is_one_formula = before and dollars and "$" not in text
            found.append((start, token["number"], f"$${text}$$" if is_one_formula else before + text + dollars))
    return [replace(lines[int(number)], markdown=text) for _, number, text in sorted(found) if text.strip("$")]
