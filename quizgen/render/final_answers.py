"""A part's final answer as one line of Markdown, for the end of a solution."""

from collections.abc import Iterable, Mapping
from typing import Any

from quizgen.answers.kind import RowKind
from quizgen.answers.shapes import Index
from quizgen.core.parts import Part
from quizgen.messages import Message
from quizgen.render.forms import Say

MOST_VALUES = 12
APART = "\u2002 "
"""An en space and a space."""


def fits_a_line(part: Part, key: Mapping[Index, Any]) -> bool:
    """Whether the answer is a value, a vector or a short list, and not a table."""
    each = len(part.kind.headings) if isinstance(part.kind, RowKind) else 1
    return not part.axes or (len(part.axes) == 1 and 0 < len(key) * each <= MOST_VALUES)


def line(part: Part, key: Mapping[Index, Any], choices: Mapping[str, str], say: Say) -> str:
    """Each value under its symbol, or all after the prompt if there is none. `choices` has the words of each letter."""
    names = {index: part.own_symbol(index) for index in sorted(key)}
    has_symbols = all(names.values())
    has_legend = bool(part.axes) or isinstance(part.kind, RowKind)

    def cell(index: Index) -> str:
        latex = part.kind.latex(key[index])
        if has_symbols and not choices and "=" not in latex:
            return f"${names[index]} = {latex}$"
        shown = (not has_legend and choices and _spelt_out(key.values(), choices)) or f"${latex}$"
        if has_symbols:
            return _after(f"${names[index]}$", shown, say)
        return _after(say(part.axes[0].title(index[0])), shown, say) if index else shown

    cells = f",{APART}".join(map(cell, names))
    if choices and has_legend and (legend := _spelt_out(key.values(), choices)):
        cells += f"{APART}({legend})"
    return cells if has_symbols else _after(say(part.prompt), cells, say)


def pointer(prompt: str, say: Say) -> str:
    """What stands for a table that the working shows."""
    return _after(prompt, say(Message("see the working above")), say)


def _spelt_out(values: Iterable[Any], choices: Mapping[str, str]) -> str:
    """The letters in these values, each with its words."""
    letters = {letter for value in values for letter in ([value] if isinstance(value, str) else value)}
    return APART.join(f"**{letter}.** {words}" for letter, words in choices.items() if letter in letters)


def _after(lead: str, text: str, say: Say) -> str:
    """`lead`, a colon unless it ends a sentence, and `text`."""
    if lead.endswith((".", "?", ":", "。", "？", "：")):
        return lead + APART + text
    return lead + say(Message("%(step)s: %(value)s", step="", value="")) + text
