"""Read `boxes.xlsx`, in which a person confirms or corrects the reading of scanned boxes, one to a row."""

from collections.abc import Sequence

from quizgen.exams.codes import as_code
from quizgen.exams.entries import Contents, Decision, Script
from quizgen.exams.exam import Exam
from quizgen.exams.identifiers import cleaned
from quizgen.exams.review import Note
from quizgen.intake.arrangements import YES
from quizgen.intake.columns import column_of
from quizgen.intake.tables import Table

HEADER = ("student", "box", "why", "confirm", "answer", "reading", "picture", "page", "check")
NEEDED = {"student", "box", "answer"}
ID_BOX = "student ID"
"""Stands for the boxes of an unnamed paper's ID. The row's student is then the paper's code."""
CONFIRMATIONS = ("ok", "v", "=", "对", "确认")


def is_box_table(header: Sequence[str]) -> bool:
    return {cleaned(heading).casefold() for heading in header} >= NEEDED


def add_box_table(contents: Contents, exam: Exam, table: Table, source: str) -> None:
    """A reading counts only where it is confirmed, so a table that is half done decides nothing about the rest."""
    for number, row in table.rows:
        cells = {heading.casefold(): text.strip() for heading, text in zip(table.header, row, strict=False)}
        place, student, box = f"{source}, row {number}", cleaned(cells["student"])[:200], cleaned(cells["box"])
        confirm = cleaned(cells.get("confirm", "")).casefold()
        is_confirmed = bool(YES.fullmatch(confirm)) or confirm in CONFIRMATIONS
        text = cells["answer"] or (cells.get("reading", "") or "-" if is_confirmed else "")
        column = column_of(exam, box)
        if table.overflows(row):
            message = "The row has more cells than the header, so it is not read; put an answer with commas in quotes."
            contents.notes.append(Note("doubtful row", message, student, place))
        elif confirm and not text:
            message = f"“{confirm[:40]}” confirms nothing. Put x there, or the student's answer in the next column."
            contents.notes.append(Note("doubtful row", message, student, place))
        elif box.casefold() == ID_BOX.casefold():
            if text not in ("", "-"):
                contents.scripts.append(Script(place, cleaned(text)[:200], {}, variant=as_code(student)))
        elif column:
            contents.scripts.append(Script(place, student, {column.field: text}))
            if text and cells.get("check"):
                contents.decisions.append(Decision("sighting", student, column.subject, as_code(cells["check"]), place))
        elif text:
            contents.notes.append(
                Note("unmatched column", f"“{box[:80]}” names no box and is not read.", student, place)
            )
