"""Find what cannot be read in a part, in the pieces in which a person settles it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from quizgen.answers.fields import from_fields, part_of, position_of
from quizgen.answers.grammar import UnreadableError
from quizgen.answers.kind import RowKind
from quizgen.answers.reader import values
from quizgen.answers.tables import Boxes, Unread, as_text, read_answer
from quizgen.core.exercise import Problem

HANDWRITTEN = "✎"
"""Stands for handwriting that a person has found wrong without typing it."""


@dataclass(frozen=True)
class UnreadPiece:
    """A whole answer that was typed as one text, or one step of an answer in boxes. A vector's step has several `boxes`."""

    field: str
    text: str
    reason: str
    boxes: tuple[str, ...] = ()
    is_short: bool = False
    """Whether its only fault is that some of those are empty."""
    is_whole_table: bool = False
    """Whether it is a table of which no cell can be told from the others, so that none can earn its marks."""


def unread_pieces(problem: Problem, name: str, fields: Mapping[str, str]) -> Iterator[UnreadPiece]:
    """`fields` are those of the part `name`, such as q1.alpha.0.2."""
    part = problem.parts[name]
    for subject, answer in from_fields(fields).items():
        try:
            cells = read_answer(answer, part.kind, part.shape, part, problem.parts.values())
        except UnreadableError as error:
            yield UnreadPiece(subject, as_text(answer), error.reason.plain(), is_whole_table=bool(part.axes))
            continue
        unread = {index: cell for index, cell in cells.items() if isinstance(cell, Unread) and index not in part.fixed}
        if not isinstance(answer, Boxes):
            yield from (UnreadPiece(subject, answer, cell.reason.plain()) for cell in list(unread.values())[:1])
            continue
        items = range(len(part.kind.headings)) if isinstance(part.kind, RowKind) else ()
        for index, cell in unread.items():
            field = ".".join([subject, *map(str, index)])
            boxes = tuple(f"{field}.{n}" for n in items)
            is_short = isinstance(part.kind, RowKind) and all(
                values.plain(part.kind.item, fields[box]) for box in boxes if box in fields
            )
            yield UnreadPiece(field, cell.text, cell.reason.plain(), boxes, is_short)


def step_field(problem: Problem, field: str) -> str:
    """q7.updates.2 for the box q7.updates.2.0, if each row of that part is judged as a whole."""
    subject = part_of(field)
    axes = problem.parts[subject.partition(".")[2]].axes
    return ".".join([subject, *map(str, position_of(field)[: len(axes)])])
