"""Read a typed answer as a single step, a list or a table of a known shape.

Text that is written as a key is takes a short way. All other text is cut into `tokens`, parsed into `clauses`, and
put into its cells by `binding`.
"""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import product
from typing import Any

from quizgen.answers import spelling
from quizgen.answers.discrete import Label, Subset
from quizgen.answers.entry import Entry
from quizgen.answers.grammar import UnreadableError
from quizgen.answers.kind import Kind, RowKind
from quizgen.answers.reader import binding, labels, values
from quizgen.answers.reader.asked import Asked
from quizgen.answers.reader.cells import Cells, Unread, has_unread, read_or_unread
from quizgen.answers.reader.names import Names
from quizgen.answers.shapes import LONGEST_RUN, Boxes, Index, Shape, as_text
from quizgen.messages import Message

__all__ = ["LONGEST_RUN", "Boxes", "Cells", "Index", "Shape", "Unread", "as_text", "read_answer"]

LONGEST_ANSWER = 5000
ENCLOSED = re.compile(r"\[\[([^][]+)\]\]|\[([^][]+)\]|\(([^()]+)\)")
BETWEEN_ROWS = re.compile(r"\], ?\[|\), ?\(")
PLAIN_ROWS = re.compile("; ?|\n")


def read_answer(typed: Any, kind: Kind, shape: Shape, part: Asked | None = None, others: Iterable[Asked] = ()) -> Cells:
    """The steps that `typed` fills; blank ones are left out. Raises `UnreadableError` if it has no fitting shape.

    `typed` is text, nested lists of text, or `Boxes`. The `part` and the question's `others` say which names it may use.
    """
    others = tuple(others)
    try:
        cells = _read(typed, kind, shape, part, others)
    except UnreadableError:
        if unpadded := _without_padding(typed, part, others):
            return unpadded
        raise
    return (_without_padding(typed, part, others) or cells) if has_unread(cells) else cells


def _without_padding(typed: Any, part: Asked | None, others: tuple[Asked, ...]) -> Cells:
    """The part's own cells, if `typed` also has some that are 0 by definition, such as a terminal state's value."""
    if not part or not part.padded:
        return {}
    try:
        cells = _read(typed, part.kind, part.padded.shape, part.padded, tuple(o for o in others if o is not part))
    except UnreadableError:
        return {}
    own = {i: cell for i, cell in cells.items() if all(n < (size or 0) for n, size in zip(i, part.shape, strict=True))}
    padding = [cell for index, cell in cells.items() if index not in own]
    return own if padding and all(isinstance(cell, Entry) and cell.value == 0 for cell in padding) else {}


def _read(typed: Any, kind: Kind, shape: Shape, part: Asked | None, others: tuple[Asked, ...]) -> Cells:
    if len(str(typed)) > LONGEST_ANSWER * (1 if isinstance(typed, str) else 4):
        raise UnreadableError(Message("An answer may have %(limit)s characters at most.", limit=LONGEST_ANSWER))
    is_row = isinstance(kind, RowKind)
    item, sizes = (kind.item, (*shape, len(kind.headings))) if isinstance(kind, RowKind) else (kind, shape)
    if sizes and isinstance(typed, list | tuple) and len(typed) == 1 and isinstance(typed[0], str):
        typed = typed[0]
    if isinstance(typed, Boxes):
        _check_boxes(typed, sizes)
    texts = dict(sorted(typed.items())) if isinstance(typed, Boxes) else _in_place(typed, sizes, item)
    cells = _plain_cells(texts, item) if texts is not None else None
    if cells is None:
        names = _names(kind, sizes, part, others)
        is_parted = texts is not None and not (isinstance(typed, str) and sizes)
        cells = _read_boxes(texts, names) if texts is not None and is_parted else _read_text(_joined(typed), names)
        _check_labels(cells, item, is_row=is_row)
    return _gathered(cells, kind) if isinstance(kind, RowKind) else cells


_names = lru_cache(maxsize=512)(Names)


def _check_boxes(boxes: Boxes, sizes: Shape) -> None:
    for index in boxes:
        if len(index) != len(sizes) or any(n >= (size or LONGEST_RUN) for n, size in zip(index, sizes, strict=True)):
            raise UnreadableError(Message("This has a box that the question does not have."))


def _in_place(typed: Any, sizes: Shape, item: Kind) -> dict[Index, str] | None:
    """The text of each cell, if `typed` is laid out in exactly these sizes: as nested lists, or as `as_text` writes."""
    if typed == "":
        return {}
    if isinstance(typed, str) and sizes:
        typed = typed.split("; ") if item.fills_row else _plain_rows(typed, sizes)
    level = [typed]
    for size in sizes:
        if not all(isinstance(row, list | tuple) and len(row) == (size or len(row)) <= LONGEST_RUN for row in level):
            return None
        level = [cell for row in level for cell in row]
    if any(isinstance(cell, list | tuple) for cell in level):
        return None
    places = product(*(range(size or len(typed)) for size in sizes))
    return {index: "" if cell is None else str(cell) for index, cell in zip(places, level, strict=True)}


def _plain_rows(text: str, sizes: Shape) -> list[Any]:
    """The cells of a list or a table with only the usual separators and brackets."""
    if text[:1] in "([" and (enclosed := ENCLOSED.fullmatch(BETWEEN_ROWS.sub(";", text))):
        text = enclosed[enclosed.lastindex or 0]
    comma = ", " if ", " in text or sizes == (None,) else ","
    rows = [row.split(comma if "," in row else None) for row in PLAIN_ROWS.split(text)]
    return rows[0] if len(sizes) == len(rows) == 1 else rows


def _plain_cells(texts: dict[Index, str], item: Kind) -> Cells | None:
    cells: Cells = {}
    for index, text in texts.items():
        if entry := values.plain(item, text):
            cells[index] = entry
        elif text not in ("", "_"):
            return None
    return cells


def _joined(typed: Any, depth: int = 2) -> str:
    """Lists that do not have the answer's shape, as one text."""
    if not isinstance(typed, list | tuple):
        return "" if typed is None else str(typed)
    if depth < 0:
        raise UnreadableError(Message("This has more levels of brackets than the answer has."))
    texts = [_joined(item, depth - 1).strip() or "_" for item in typed]
    has_rows = any(isinstance(item, list | tuple) for item in typed) or any(re.search("[, \t]", text) for text in texts)
    return ("; " if has_rows else ", ").join(texts)


def _is_blank(text: str, names: Names) -> bool:
    return spelling.is_blank(text.replace(",", "").replace(";", "")) and not names.lexicon.meaning(text.split(",")[0])


def _read_text(typed: str, names: Names) -> Cells:
    text = spelling.normalise(typed)
    if _is_blank(text, names):
        return {}
    if not names.sizes:
        return _read_boxes({(): typed}, names)
    return binding.read_table(names.tokenize(text), names)


def _read_boxes(texts: dict[Index, str], names: Names) -> Cells:
    """Each text as the cell where it stands; or, if their names put them all in each other's places, there."""
    normal = {index: spelling.normalise(text) for index, text in texts.items()}
    cleaned = {index: text for index, text in normal.items() if not _is_blank(text, names)}
    if cleaned and isinstance(names.item, Subset):  # Beside other sets, a dash is the empty one.
        cleaned = {index: text for index, text in normal.items() if index in cleaned or text == "-"}
    cells = {index: _read_box(text, names, index) for index, text in cleaned.items()}
    if len(cells) > 1 and any(isinstance(cell, Unread) for cell in cells.values()):
        return _by_their_names(cleaned, names) or cells
    return cells


def _read_box(text: str, names: Names, index: Index) -> Entry | Unread:
    try:
        return read_or_unread(names.tokenize(text), names, index, text)
    except UnreadableError as error:
        return Unread(text, error.reason)


def _by_their_names(texts: dict[Index, str], names: Names) -> Cells | None:
    if not all("=" in text or ":" in text for text in texts.values()):
        return None
    try:
        cells = binding.read_table(names.tokenize("; ".join(texts.values())), names)
    except UnreadableError:
        return None
    return cells if cells.keys() == texts.keys() and all(isinstance(cell, Entry) for cell in cells.values()) else None


def _check_labels(cells: Cells, item: Kind, *, is_row: bool) -> None:
    """A program counts from 0, and calls noise −1. Such labels may well be right, so they are not judged."""
    if isinstance(item, Label) and len(cells) > 1 and min(item.labels) >= 0:
        typed = {cell.value for cell in cells.values() if isinstance(cell, Entry)}
        if min(item.labels) - 1 in typed and (is_row or max(item.labels) not in typed):
            raise labels.counted_from_zero()


def _gathered(items: Cells, kind: RowKind) -> Cells:
    """One step for each row of items."""
    width = len(kind.headings)
    steps: Cells = {}
    for index in dict.fromkeys(index[:-1] for index in items):
        row = [items.get((*index, column)) for column in range(width)]
        text = ", ".join(item.text if item else "_" for item in row)
        entries = [item for item in row if isinstance(item, Entry)]
        if len(entries) == width:
            steps[index] = Entry(kind.gather([entry.value for entry in entries]), text, items=tuple(entries))
        else:
            reasons = [item.reason for item in row if isinstance(item, Unread)]
            short = Message("%(count)s values are expected, but there are %(found)s.", count=width, found=len(entries))
            steps[index] = Unread(text, reasons[0] if reasons else short)
    return steps
