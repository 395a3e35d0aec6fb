"""Lay a list of values out over the cells of a table, a row or a column, in order."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from quizgen.answers.discrete import Subset
from quizgen.answers.entry import Entry
from quizgen.answers.grammar import UnreadableError
from quizgen.answers.numeric import Count, Direction, Number
from quizgen.answers.reader import labels, layout, values, working
from quizgen.answers.reader.cells import Cells, Unread, has_unread, read_or_unread, value_of
from quizgen.answers.reader.clauses import Clause, Link
from quizgen.answers.reader.layout import Grid
from quizgen.answers.reader.names import Names, Target
from quizgen.answers.reader.sentences import bare
from quizgen.answers.reader.tokens import (
    SPACED_COMMA,
    STRAYS,
    Tokens,
    has,
    leaves,
    meaningless,
    refuse_strays,
    trimmed,
    written,
)
from quizgen.answers.reader.vocabulary import Role
from quizgen.answers.shapes import Index, Shape
from quizgen.messages import Message

NEAR_START = 0.06
"""How far, as a share, a rounded copy of a given starting row may lie from it."""


def filled(clause: Clause, target: Target, names: Names) -> tuple[Cells, bool]:
    """The cells of `target` with the clause's values in order, and whether there is one for each."""
    if None not in target:
        index = tuple(position or 0 for position in target)
        is_blank = len(clause.links) == 1 and is_blank_cell(trimmed(clause.value), names)
        return {} if is_blank else {index: value_of(clause, names)}, True
    sizes = tuple(size for size, position in zip(names.sizes, target, strict=True) if position is None)
    return _Filling(names, sizes, target).of(clause)


def dealt(clause: Clause, places: Sequence[Any], names: Names) -> Cells:
    """The clause's values, one for each of these places."""
    if not places:
        raise UnreadableError(Message("“%(text)s” does not have its own number of values.", text=clause.spelling))
    cells, is_complete = _Filling(
        names, (len(places),), dict(zip(product(range(len(places))), places, strict=True))
    ).of(clause)
    if not is_complete:
        raise UnreadableError(layout.misfit([[[()] * len(cells)]], (len(places),)))
    return cells


class _Reading(NamedTuple):
    cells: Cells
    is_complete: bool

    @property
    def reasons(self) -> list[Message]:
        return [cell.reason for cell in self.cells.values() if isinstance(cell, Unread)]

    def badness(self) -> tuple[bool, bool, float]:
        return bool(self.reasons), not self.is_complete, len(self.reasons) / max(len(self.cells), 1)


@dataclass(frozen=True)
class _Filling:
    """Lays a list of values out over cells of these `sizes`: those of a target, or the places in a mapping."""

    names: Names
    sizes: Shape
    where: Target | dict[Index, Index]

    def of(self, clause: Clause) -> tuple[Cells, bool]:
        """Working stands before the whole list, as in `w = (2, 2)/4 = (0.5, 0.5)`, or else before each of its values."""
        if len(clause.links) == 1:
            return self._laid_out(clause.value)
        try:
            for link in clause.links[:-1]:
                working.check_link(link, clause, self.names, is_alone=False)
        except UnreadableError as error:
            with suppress(UnreadableError):
                cells, is_complete = self._laid_out(clause.body)
                if not has_unread(cells):
                    return cells, is_complete
            raise error from None
        cells, is_complete = self._laid_out(clause.value)
        for link in clause.links[:-1]:
            self._check_same(link, cells)
        return cells, is_complete

    def _check_same(self, link: Link, cells: Cells) -> None:
        """A list of results before the last must say the same. A direction may be scaled on the way."""
        if not isinstance(self.names.item, Number) or self._has_free_sign:
            return
        try:
            earlier, is_complete = self._laid_out(link.tokens)
        except UnreadableError:
            return
        for index, cell in earlier.items() if is_complete else ():
            last = cells.get(index)
            if isinstance(cell, Entry) and isinstance(last, Entry) and values.PLAIN_NUMBER.fullmatch(cell.text):
                cells[index] = values.agreed(self.names.item, cell, last)

    def _index(self, place: Index) -> Index:
        if isinstance(self.where, dict):
            return self.where[place]
        free = iter(place)
        return tuple(next(free) if position is None else position for position in self.where)

    def _laid_out(self, tokens: Tokens) -> _Reading:
        """The first reading that is complete and readable, or else the one that comes nearest."""
        tried, readings = [], []
        for grid in self._grids(tokens):
            tried.append(grid)
            if reading := self._reading(grid):
                if reading.is_complete and not reading.reasons:
                    return reading
                readings.append(reading)
        best = min(readings, key=_Reading.badness, default=None)
        is_parted = any(len(row) > 1 for grid in tried for row in grid)
        if best and not (is_parted and 0 < len(best.reasons) == len(best.cells)):
            return best
        refuse_strays(tokens)
        raise UnreadableError(best.reasons[0] if best and best.is_complete else layout.misfit(tried, self.sizes))

    def _reading(self, grid: Grid) -> _Reading | None:
        """The cells of `grid`, if it fits. A stray word may be about the whole list, unless it fills one cell's place."""
        grid = layout.squared(grid) if self.names.is_symmetric and self.sizes == (len(grid),) * 2 else grid
        fitted = layout.fit(self._without_start(grid), self.sizes, may_wrap=self.names.item.numeric)
        if fitted is None:
            return None
        places, is_complete = fitted
        texts = {self._index(place): cell for place, cell in places.items() if not is_blank_cell(cell, self.names)}
        cells = {index: self._cell(cell, index) for index, cell in texts.items()}
        for index, cell in texts.items():
            is_in_place = is_complete and None not in self.sizes and len(cell) == 1 and cell[0].role is Role.UNKNOWN
            if isinstance(cells[index], Unread) and has(leaves(cell), *STRAYS) and not is_in_place:
                return None
        return _Reading(cells, is_complete)

    def _cell(self, tokens: Tokens, index: Index) -> Entry | Unread:
        """A word that is left in a list of numbers may say which cell it is, so it cannot be passed over."""
        words = [token for token in tokens if token.role in (Role.TOPIC, Role.COUNTER)]
        if words and self.names.item.numeric and not has(tokens, Role.RELATION):
            return Unread(written(tokens), meaningless(words[0]).reason)
        return read_or_unread(tokens, self.names, index)

    def _grids(self, tokens: Tokens) -> Iterator[Grid]:
        item = self.names.item
        kept = tokens if has(tokens, Role.RELATION) else bare(tokens, numeric=item.numeric)
        if item.fills_row:
            yield [[row] for row in layout.rows(kept, keep_brackets=isinstance(item, Subset))]
            if has(kept, Role.ARROW):
                return
        if kept and kept[0].is_sign("±") and self._has_free_sign:
            kept = kept[1:]
        count = None if None in self.sizes else math.prod(size or 0 for size in self.sizes)
        if item.numeric and count and count > 1:
            kept = _without_joins(kept, count, is_whole=isinstance(item, Count))
        yield from layout.grids(labels.separated(item, kept, count, self.names.lexicon), self.sizes)

    @property
    def _has_free_sign(self) -> bool:
        names = self.names
        return not names.part or isinstance(names.kind, Direction) or names.wording.says("either sign|multiple")

    def _without_start(self, grid: Grid) -> Grid:
        if self.where != self.names.whole or len(self.sizes) < 2 or len(grid) - 1 != self.sizes[0]:
            return grid
        row = [
            read_or_unread(cell, self.names, (0,) * len(self.sizes)) for cell in grid[0] if not layout.is_blank(cell)
        ]
        return grid[1:] if is_start(row, self.names) else grid


def _without_joins(tokens: Tokens, count: int, *, is_whole: bool) -> Tokens:
    """`0.56/0.44` is two values where two are expected. `0-0.6` is too, but may be 0 and 0.6 or 0 and −0.6."""
    plain = [token for token in tokens if not token.is_sign("%")]
    numbers, signs = plain[::2], {token.text for token in plain[1::2]}
    if len(plain) != 2 * count - 1 or any(token.role is not Role.NUMBER for token in numbers):
        return tokens
    if signs == {"-"} and all(
        token.spaced == after.spaced for token, after in zip(plain[1::2], numbers[1:], strict=True)
    ):
        raise UnreadableError(Message("Write the %(count)s values in one list, in order.", count=count))
    is_fraction = count == 2 and not is_whole and all(token.text.isdecimal() for token in tokens if token.text != "/")
    if signs != {"/"} or is_fraction:
        return tokens
    return tuple(
        SPACED_COMMA if token.is_sign("/") else token._replace(spaced=token.role is Role.NUMBER) for token in tokens
    )


def is_blank_cell(cell: Tokens, names: Names) -> bool:
    """A dash is blank, unless it is the label −1 or a row with the empty set."""
    has_dash = labels.is_signed(names.item) or isinstance(names.item, Subset)
    return layout.is_blank(cell) and not (has_dash and written(cell) == "-")


def is_start(row: Sequence[Entry | Unread], names: Names) -> bool:
    """Whether these cells copy the row that is given before the first. Any one label will do for “no label yet”."""
    start = names.part.start if names.part else None
    typed = [cell.value for cell in row if isinstance(cell, Entry)]
    if start is None or names.sizes[0] is None or len(typed) < len(row):
        return False
    if not names.item.numeric:
        return len(set(typed)) <= 1
    given = np.ravel(start)
    pairs = zip(typed, given, strict=False)
    return len(typed) in (0, len(given)) and all(math.isclose(a, float(b), rel_tol=NEAR_START) for a, b in pairs)
