"""Put each value of an answer into its cell: by its name if it has one, and otherwise by its place."""

import math
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import product

from quizgen.answers import grammar
from quizgen.answers.entry import Entry
from quizgen.answers.grammar import UnreadableError
from quizgen.answers.reader import clauses, headed, labels, mirrors, subsets
from quizgen.answers.reader.asked import BEFORE_FIRST
from quizgen.answers.reader.cells import Cells, has_unread, value_of
from quizgen.answers.reader.clauses import Clause
from quizgen.answers.reader.filling import dealt, filled, is_start
from quizgen.answers.reader.names import Names, Target, merged
from quizgen.answers.reader.tokens import Tokens, leaves, refuse_strays, says_all
from quizgen.answers.reader.vocabulary import Role
from quizgen.answers.shapes import LONGEST_RUN, Index
from quizgen.messages import Message

MOST_REREAD = 2000
"""The most names in a chain times the tokens of its value, which is read for each of them."""


def read_table(tokens: Tokens, names: Names) -> Cells:
    """The cells that a typed list or table fills."""
    tokens = subsets.with_labels_whole(tokens, names)
    readers = (headed.table, headed.clusters, headed.factors, clauses.clauses)
    found = next(filter(None, (reader(tokens, names) for reader in readers)), [])
    if len(found) == 1 and all(names.whole in each for each in _all_names(found[0])):
        with suppress(UnreadableError):
            if (cells := _as_whole(found[0], names, is_for_all=says_all(tokens))) is not None:
                return cells
    cells = _Binder(names).bind(found)
    return mirrors.either_way_round(cells) if mirrors.may_name_columns(found, names) else cells


def _as_whole(clause: Clause, names: Names, *, is_for_all: bool) -> Cells | None:
    """The cells, if a lone clause is the whole table. One value that `is_for_all`, as in “both are 1”, fills each."""
    cells, is_complete = filled(clause, names.whole, names)
    if is_for_all and len(cells) == 1 and None not in names.sizes:
        return dict.fromkeys(_indices(names.whole, names), *cells.values())
    is_plain = all(each[0] == names.whole for each in _all_names(clause))
    if clause.is_rest or not (is_plain or (is_complete and None not in names.sizes and not has_unread(cells))):
        return None
    return mirrors.either_way_round(cells) if mirrors.may_list_columns(clause.value, names) else cells


def _all_names(clause: Clause) -> list[list[Target]]:
    return [*clause.headings, *(targets for name in clause.names for targets in name)]


class _Binder:
    """Fills the cells clause by clause. A name with too few values for it takes the cells that the others leave."""

    def __init__(self, names: Names) -> None:
        self.names = names
        self.cells: Cells = {}
        self.named: set[Index] = set()
        self.singly: set[Index] = set()
        self.rests: dict[Target, Entry] = {}

    def bind(self, found: list[Clause]) -> Cells:
        if len(found) > 2 * math.prod(size or LONGEST_RUN for size in self.names.sizes) + 2:
            raise grammar.too_long()
        for clause in found if self.names.item.numeric else ():
            refuse_strays(token for token in leaves(clause.value) if token.role is Role.NEGATION)
        found = [*_in_turn([*_scoped(_with_own_rests(found), self.names)], self.names)]
        found = [*_numbered(found, self.names)]
        waiting = [clause for clause in found if not self._place(clause)]
        self._settle_bias()
        for clause in sorted(waiting, key=lambda clause: clause.is_rest):
            self._place_in_gaps(clause, is_alone=len(found) == 1)
        return _renumbered(self.cells, self.named, self.names)

    def _place(self, clause: Clause) -> bool:
        """Whether the clause has exactly the values that its names call for."""
        if len(clause.names) > 1 and sum(map(len, clause.names)) * len(clause.body) > MOST_REREAD:
            raise grammar.too_long()
        if clause.is_rest:
            return False
        placed = False
        wholes = [name for name in clause.names if len(name) == 1 and self.names.whole in name[0]]
        is_whole = len(clause.names) > 1 and wholes and self._fitting(clause, [self.names.whole])
        for name in wholes if is_whole else clause.names:  # In C1 = C2 = I, the other name is no row's.
            fitted = self._listed(clause, name) if len(name) > 1 else self._fitting(clause, name[0])
            if not fitted and all(self.names.whole not in targets for targets in name) and len(clause.names) > 1:
                return False
            placed = placed or bool(fitted)
            for target, cells in fitted:
                self._put(target, cells)
        return placed

    def _fitting(self, clause: Clause, targets: list[Target]) -> list[tuple[Target, Cells]]:
        for target in targets:
            with suppress(UnreadableError):
                cells, is_complete = filled(clause, target, self.names)
                if is_complete and (target == targets[-1] or not has_unread(cells)):
                    return [(target, cells)]
        return []

    def _listed(self, clause: Clause, name: clauses.Name) -> list[tuple[Target, Cells]]:
        """`α1, α3 = 1/4` gives each the same value, and `(w, b) = (-2, 0, 1)` deals the values out in turn."""
        each = [self._fitting(clause, targets[:1]) for targets in name]
        if all(each):
            return [found[0] for found in each]
        targets = [next((target for target in targets if None not in target), targets[0]) for targets in name]
        single = [target for target in targets if None not in target]
        places = [
            index
            for target in targets
            for index in _indices(target, self.names)
            if target in single or index not in single
        ]
        cells = dealt(clause, places, self.names)
        return [(index, {index: cells[index]} if index in cells else {}) for index in places]

    def _put(self, target: Target, cells: Cells) -> None:
        self.named.update(_indices(target, self.names))
        if None not in target:
            self.singly.update(cells)
        for index, cell in cells.items():
            earlier = self.cells.setdefault(index, cell)
            if earlier.text != cell.text:
                raise grammar.two_answers(earlier.text, cell.text)

    def _settle_bias(self) -> None:
        """Beside an unnumbered w, w₀ is the bias. Among w₁, w₂ it may as well be the first weight."""
        zeroth = [index for index in self.cells if index[-1] == BEFORE_FIRST]
        if not zeroth or not (self.names.part and self.names.part.ends_in_bias):
            return
        if self.singly - set(zeroth):
            raise labels.counted_from_zero()
        for index in zeroth:
            last = (*index[:-1], (self.names.sizes[-1] or 0) - 1)
            self.named.discard(index)
            self._put(last, {last: self.cells.pop(index)})

    def _place_in_gaps(self, clause: Clause, *, is_alone: bool) -> None:
        targets = clause.names[-1][0] if clause.names else [self.names.whole]
        if len(clause.names) > 1 and any(self.names.whole not in name[0] for name in clause.names[:-1]):
            raise UnreadableError(Message("“%(text)s” does not have its own number of values.", text=clause.spelling))
        for target in targets:
            gaps = [index for index in _indices(target, self.names) if index not in self.named]
            if clause.is_rest:
                entry = value_of(clause, self.names)
                if self.rests.setdefault(target, entry).text != entry.text:
                    raise grammar.two_answers(self.rests[target].text, entry.text)
                return self._put(target, dict.fromkeys(gaps, entry))
            if 0 < len(gaps) < len(_indices(target, self.names)):
                with suppress(UnreadableError):
                    return self._put(target, dealt(clause, gaps, self.names))
        target = self.names.whole if is_alone and self.names.whole in targets and None not in targets[0] else targets[0]
        cells, is_complete = filled(clause, target, self.names)
        if not is_complete and not is_alone and target == self.names.whole:
            raise UnreadableError(Message("Name every value, or none."))
        return self._put(target, cells)


def _with_own_rests(found: list[Clause]) -> list[Clause]:
    """Where “the others” comes several times in a table, each is the rest of the row that was named before it."""
    if sum(clause.is_rest for clause in found) < 2:
        return found
    kept, row = [], None
    for clause in found:
        row = next((targets[0] for targets in _all_names(clause) if targets[0][0] is not None), row)
        is_in_row = clause.is_rest and row is not None and len(row) == 2
        kept.append(replace(clause, names=[([(row[0], None)],)]) if is_in_row and row else clause)
    return kept


def _scoped(found: list[Clause], names: Names) -> Iterator[Clause]:
    """A heading such as `t=3:` holds for the names after it, until one that it contradicts or another heading."""
    scope = names.whole
    for clause in found:
        for number, heading in enumerate(clause.headings):
            scope = (merged(scope, heading[0]) if number else None) or heading[0]
        narrowed = [tuple(_within(scope, targets) for targets in name) for name in clause.names]
        if all(targets for name in narrowed for targets in name):
            yield replace(clause, names=narrowed)
        elif clause.headings:
            raise UnreadableError(Message("“%(text)s” is the name of another cell.", text=clause.spelling))
        else:
            scope = names.whole
            yield clause


def _within(scope: Target, targets: list[Target]) -> list[Target]:
    return [target for each in targets if (target := merged(scope, each))]


def _in_turn(found: list[Clause], names: Names) -> Iterator[Clause]:
    """A name that several cells share stands for each in turn. Given more or less often, it could mean any of them."""
    shared = [targets for targets in names.spelt_out.values() if len(targets) > 1]
    meant = [next((targets for targets in _all_names(clause) if targets in shared), None) for clause in found]
    for n, (clause, targets) in enumerate(zip(found, meant, strict=True)):
        if targets is None:
            yield clause
        elif meant.count(targets) == len(targets) and (targets,) in clause.names:
            turn = ([targets[meant[:n].count(targets)]],)
            yield replace(clause, names=[turn if name == (targets,) else name for name in clause.names])
        else:
            raise UnreadableError(Message("“%(text)s” does not have its own number of values.", text=clause.spelling))


def _numbered(found: list[Clause], names: Names) -> Iterator[Clause]:
    """A name that comes again, as in `λ = 30, λ = 7`, stands for the next row each time."""
    counts = Counter(clause.spelling for clause in found)
    seen: Counter[str] = Counter()
    for clause in found:
        name = clause.names[0] if len(clause.names) == 1 else ()
        rowless = [[target for target in targets if target[0] is None] for targets in name]
        is_repeated = bool(clause.spelling) and 1 < counts[clause.spelling] <= (names.sizes[0] or LONGEST_RUN)
        is_due = is_repeated or (names.sizes[0] is None and len(name) > 1)
        if name and all(rowless) and is_due and (len(names.sizes) > 1 or name[0][0] == names.whole):
            row = seen[clause.spelling]
            yield replace(clause, names=[tuple([(row, *target[1:]) for target in targets] for targets in rowless)])
            seen[clause.spelling] += 1
        else:
            yield clause


def _indices(target: Target, names: Names) -> list[Index]:
    ranges = [range(size or 0) if at is None else [at] for at, size in zip(target, names.sizes, strict=True)]
    return list(product(*ranges))


def _renumbered(cells: Cells, named: set[Index], names: Names) -> Cells:
    """The rows of a run in the order of their numbers; and a table less its starting row, or counted from 1."""
    for axis, size in enumerate(names.sizes):
        used = sorted({index[axis] for index in named | set(cells)})
        if size is None:
            moves = {position: n for n, position in enumerate(used)}
            if len(used) > LONGEST_RUN:
                raise UnreadableError(Message("An answer may have %(limit)s rows at most.", limit=LONGEST_RUN))
        elif BEFORE_FIRST not in used:
            continue
        elif axis == 0 and is_start([cells[index] for index in sorted(cells) if index[0] == BEFORE_FIRST], names):
            moves = {position: position for position in used[1:]}
        elif used == list(range(BEFORE_FIRST, size - 1)):
            moves = {position: position + 1 for position in used}
        else:
            raise labels.counted_from_zero()
        cells = {(*i[:axis], moves[i[axis]], *i[axis + 1 :]): cell for i, cell in cells.items() if i[axis] in moves}
    return dict(sorted(cells.items()))
