"""Tables whose headings stand above and beside the values, and clusters that are given by their members."""

from collections.abc import Iterable, Sequence

from quizgen.answers.discrete import Grouping, Label, Subset
from quizgen.answers.grammar import UnreadableError
from quizgen.answers.reader import labels, layout, subsets
from quizgen.answers.reader.clauses import Clause, Link, chains
from quizgen.answers.reader.names import Names, Target, merged
from quizgen.answers.reader.sentences import bare
from quizgen.answers.reader.tokens import (
    COMMA,
    NONE,
    SPACED_COMMA,
    STRAYS,
    Token,
    Tokens,
    has,
    is_group,
    joined,
    leaves,
    refuse_strays,
    split,
    trimmed,
    written,
)
from quizgen.answers.reader.vocabulary import COUNTERS, Role
from quizgen.answers.shapes import LONGEST_RUN

CLUSTER_LETTERS = ("c", "ω", "w", "g", "m")


def table(tokens: Tokens, names: Names) -> list[Clause]:
    """A clause for each row or cell of a table with headings, as Markdown, pandas and R print one; else none."""
    lines = [
        _cells(line) for line in split(tokens[0].inner if is_group(tokens) else tokens, Role.BREAK) if trimmed(line)
    ]
    if len(lines) < 2 or names.item.fills_row or len(names.sizes) > 2:
        return []
    width = len(lines[1])
    if any(len(line) != width for line in lines[1:]) or any(
        has(cell, Role.RELATION) for line in lines[1:] for cell in line[1:]
    ):
        return []
    return _under_header(lines[0], lines[1:], names) or _beside_heads(lines, names) or _under_titles(lines, names)


def _cells(line: Tokens) -> list[Tokens]:
    return layout.columns(tuple(COMMA if token.source == ":" else token for token in line))


def _under_header(header: list[Tokens], rows: list[list[Tokens]], names: Names) -> list[Clause]:
    """The first line names the columns. The first cell of each row may name that row."""
    width = len(rows[0])
    for has_corner, has_heads in ((False, False), (False, True), (True, True)):
        titles = header[has_corner:]
        if len(titles) != width - has_heads or (has_corner and not _is_title(header[0], names)):
            continue
        is_numbered = all(_is_number(title) for title in titles)
        for axis in _likeliest_first(reversed(range(len(names.sizes))), titles, names):
            across = _along(titles, axis, names) if has_heads or not is_numbered else []
            down = _row_targets(rows, axis, names, has_heads=has_heads) if across else []
            if down:
                return [
                    Clause([Link(cell)], [([merged(row_target, column) or names.whole],)])
                    for row, row_target in zip(rows, down, strict=True)
                    for column, cell in zip(across, row[has_heads:], strict=True)
                ]
    return []


def _row_targets(rows: list[list[Tokens]], across: int, names: Names, *, has_heads: bool) -> list[Target]:
    if len(names.sizes) == 1:
        is_one_row = len(rows) == 1 and (
            not has_heads or _is_title(rows[0][0], names) or written(rows[0][0]) in ("0", "1")
        )
        return [names.whole] if is_one_row else []
    if has_heads:
        return _along([row[0] for row in rows], 1 - across, names)
    is_short = len(rows) <= (names.sizes[1 - across] or LONGEST_RUN)
    return [_at(1 - across, n, names) for n in range(len(rows))] if is_short else []


def _beside_heads(rows: list[list[Tokens]], names: Names) -> list[Clause]:
    """The first cell of each line names it."""
    heads = [row[0] for row in rows]
    for axis in _likeliest_first(range(len(names.sizes)), heads, names):
        size = names.sizes[axis]
        width = names.sizes[1 - axis] if len(names.sizes) == 2 else 1
        is_plain = _is_number(heads[0]) and (axis or len(rows) != (size or len(rows)))
        if is_plain or any(len(row) - 1 != width and not (len(row) == 2 and is_group(row[1])) for row in rows):
            continue
        if targets := _along(heads, axis, names):
            return [
                Clause([Link(joined(cells, SPACED_COMMA))], [([target],)], spelling=written(head))
                for (head, *cells), target in zip(rows, targets, strict=True)
            ]
    return []


def _likeliest_first(axes: Iterable[int], headings: Sequence[Tokens], names: Names) -> list[int]:
    """A heading may fit either axis of a square table, as m₁ fits a row of m₁₁, m₁₂ and, less well, a column."""
    targets = names.targets(headings[0]) if headings and not _is_number(headings[0]) else []
    return sorted(axes, key=lambda axis: bool(targets) and targets[0][axis] is None)


def _under_titles(lines: list[list[Tokens]], names: Names) -> list[Clause]:
    """The first line only says what the columns hold, as `i | α` does."""
    return _beside_heads(lines[1:], names) if all(_is_title(cell, names) for cell in lines[0]) else []


def _is_title(cell: Tokens, names: Names) -> bool:
    """Whether this is blank, the part's name, or the letters of its axes, as in `t\\i`."""
    letters = "".join(token.text for token in cell if not token.is_sign("/")).lower()
    return set(letters) <= {*names.axes.variables, "i", "k", "n", "\\"} or names.whole in names.targets(cell)


def _is_number(cell: Tokens) -> bool:
    return len(cell) == 1 and cell[0].role is Role.NUMBER


def _at(axis: int, position: int, names: Names) -> Target:
    return tuple(position if n == axis else None for n in range(len(names.sizes)))


def _along(cells: Sequence[Tokens], axis: int, names: Names) -> list[Target]:
    """The different places along `axis` that these headings name; none, unless all do. Bare numbers must count up."""
    if not cells or len(cells) > (names.sizes[axis] or LONGEST_RUN) + 1:
        return []
    if all(map(_is_number, cells)):
        numbers = [cell[0].text.removesuffix(".") for cell in cells]
        positions = [names.axes.positions[axis].get(number) for number in numbers]
        if numbers == list(map(str, range(len(cells)))) and len(cells) == (names.sizes[axis] or len(cells)):
            counted = list(range(len(cells)))
            if set(positions) == set(counted) and positions != counted:
                return []  # Of the labels 1 and 0, a heading 0 may be the first or the second.
            positions = [*counted]
        first = positions[0]
        is_counted = first is not None and first <= 0 and positions == list(range(first, first + len(cells)))
        return [_at(axis, position or 0, names) for position in positions] if is_counted else []
    found = []
    for cell in cells:
        fitting = [each for each in names.targets(cell) if each[axis] is not None and each.count(None) == len(each) - 1]
        if not fitting or _is_number(cell):
            return []
        found.append(fitting[0])
    return found if len(set(found)) == len(found) else []


def factors(tokens: Tokens, names: Names) -> list[Clause]:
    """A clause for each variable, where a set of parents for each is given as `P(X1) P(X2|X1)`; else none."""
    if not isinstance(names.item, Subset) or not isinstance(names.item.member, Label) or len(names.sizes) != 1:
        return []
    *left, product = split(tokens, Role.RELATION)
    terms = [token for token in product if not token.is_sign("*", "·")]
    is_product = len(terms) == 2 * (names.sizes[0] or 0) and all(letter.text in ("P", "p") for letter in terms[::2])
    if not is_product or not all(len(side) == 2 and side[0].text in ("P", "p") for side in left):
        return []
    found = []
    for factor in terms[1::2]:
        bar = next((n for n, token in enumerate(factor.inner) if token.is_sign("|")), len(factor.inner))
        refuse_strays([factor, *(token for side in left for token in side)])
        variable = labels.read_label(names.item.member, factor.inner[:bar], names).value
        if variable not in names.item.members:
            return []
        parents = factor.inner[bar + 1 :] or (NONE,)
        found.append(Clause([Link(parents)], [([(names.item.members.index(variable),)],)]))
    return found


def clusters(tokens: Tokens, names: Names) -> list[Clause]:
    """A clause for each point, where the class of every point is given as `C1 = {x1, x4}, C2 = {x2, x3}`; else none."""
    if not isinstance(names.item, Label) or len(names.sizes) != 1 or not names.sizes[0]:
        return []
    found = chains(tokens, lambda link: _cluster(link.tokens, names) is not None, names)
    if all(len(chain) == 2 for chain in found):
        groups = [(_cluster(chain[0].tokens, names), chain[1].tokens) for chain in found]
    elif isinstance(names.kind, Grouping) and all(
        token.text == "{" for token in tokens if token.role is not Role.COMMA
    ):
        groups = [(n, (token,)) for n, token in enumerate((token for token in tokens if token.inner), 1)]
    else:
        return []
    points = Subset(Label(range(1, names.sizes[0] + 1), names=names.axes.item_names))
    try:
        members = [(label, _members(points, value)) for label, value in groups]
    except UnreadableError:
        return []
    covered = sorted(point for _, each in members for point in each)
    if covered != points.members or any(label is None for label, _ in members) or len(members) == len(covered):
        return []
    return [
        Clause([Link((Token(Role.PHRASE, str(label), names.item.plain(label or 0)),))], [([(point - 1,)],)])
        for label, each in members
        for point in each
    ]


def _members(points: Subset, tokens: Tokens) -> frozenset[int]:
    names = Names(points, ())
    members: frozenset[int] = subsets.read_subset(
        points, bare(names.tokenize(written(tokens)), numeric=False), names
    ).value
    return members


def _cluster(tokens: Tokens, names: Names) -> int | None:
    """The label that “cluster 2”, `C2` or “noise” stands for."""
    assert isinstance(names.item, Label)
    nouns = [token.text.lower() for token in tokens if token.role in (Role.COUNTER, Role.LETTERS)]
    is_cluster = all(noun in CLUSTER_LETTERS or COUNTERS.get(noun, "x")[0] in CLUSTER_LETTERS for noun in nouns)
    if not is_cluster or not (nouns or has(tokens, Role.PHRASE)) or has(leaves(tokens), *STRAYS):
        return None
    try:
        label: int = labels.read_label(names.item, bare(tokens, numeric=False), names).value
    except UnreadableError:
        return None
    return label
