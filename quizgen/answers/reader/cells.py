"""Read the text for one cell: its value, and any names, working and words around it."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache

from quizgen.answers import grammar
from quizgen.answers.entry import Entry
from quizgen.answers.grammar import UnreadableError
from quizgen.answers.reader import clauses, subsets, values, working
from quizgen.answers.reader.clauses import Clause
from quizgen.answers.reader.names import Names, Target
from quizgen.answers.reader.sentences import bare
from quizgen.answers.reader.tokens import Tokens, trimmed, written
from quizgen.answers.shapes import Index
from quizgen.messages import Message


@dataclass(frozen=True)
class Unread:
    """A step whose text could not be read, and why."""

    text: str
    reason: Message


Cells = dict[Index, Entry | Unread]


@lru_cache(maxsize=256)  # The readings of a list have most of their cells in common.
def read_or_unread(tokens: Tokens, names: Names, index: Index, text: str = "") -> Entry | Unread:
    """One cell, which shows as `text` if that is given."""
    text = text or written(tokens)
    try:
        if entry := values.plain(names.item, text):
            return entry
        entry = read_cell(tokens, names, index)
        return replace(entry, text=text, value_text=entry.text)
    except UnreadableError as error:
        return Unread(text, error.reason)


def read_cell(tokens: Tokens, names: Names, index: Index = ()) -> Entry:
    """One value, with any names, working and words. A name must be that of the cell at `index`."""
    if len(tokens) > grammar.LONGEST_EXPRESSION:
        raise grammar.too_long()
    tokens = working.conclusion(subsets.with_labels_whole(tokens, names), names)
    found = clauses.clauses(tokens, names, is_one=True)
    entries = []
    for clause in found:
        named = [targets for name in clause.names for targets in name]
        is_here = not named or any(_may_name(targets, index, names) for targets in named)
        if clause.is_rest or not is_here or not all(_may_name(each, index, names) for each in clause.headings):
            text = grammar.excerpt(clause.spelling)
            raise UnreadableError(Message("“%(text)s” is the name of another cell.", text=text))
        entries.append(value_of(clause, names, is_alone=True))
    for earlier in entries[:-1]:
        entries[-1] = values.agreed(names.item, earlier, entries[-1])
    return entries[-1]


def _may_name(targets: list[Target], index: Index, names: Names) -> bool:
    """Whether a name may stand at `index`. Rows of a run are numbered in many ways, so any number will do there."""
    cells = [target for target in targets if None not in target]
    places = [index, index[::-1]] if names.is_symmetric else [index]
    return any(
        all(
            wanted in (None, position) or size is None
            for wanted, position, size in zip(target, place, names.sizes, strict=True)
        )
        for target in (cells if targets[0] in cells and names.sizes and names.sizes[0] else targets)
        for place in places
    )


def value_of(clause: Clause, names: Names, *, is_alone: bool = False) -> Entry:
    if not clause.value:
        raise grammar.not_a_formula(clause.spelling or "=")
    entry = _read_value(clause.value, names)
    for link in clause.links[:-1]:
        earlier = None
        if not names.item.numeric or values.is_result(link.tokens):
            with suppress(UnreadableError):
                earlier = _read_value(link.tokens, names)
        if earlier and not (link.relation and link.relation.text == ":"):
            entry = values.agreed(names.item, earlier, entry)
        else:
            working.check_link(link, clause, names, is_alone=is_alone)
    return entry


def _read_value(tokens: Tokens, names: Names) -> Entry:
    kept = trimmed(bare(tokens, numeric=names.item.numeric))
    if not kept:
        raise grammar.not_a_formula(written(tokens))
    return values.value(names.item, kept, names)


def has_unread(cells: Cells) -> bool:
    return any(isinstance(cell, Unread) for cell in cells.values())
