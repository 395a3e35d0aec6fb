"""What the rows of an instructor's own file decide."""

from collections.abc import Iterator

from quizgen.exams.entries import Contents, Decision, Script
from quizgen.exams.exam import Exam
from quizgen.exams.review import Note
from quizgen.intake.columns import column_of
from quizgen.intake.submissions import is_blank

QUERIES = ("?", "？", "??", "???")


def as_decisions(exam: Exam, contents: Contents) -> Contents:
    """The rows that name a student are kept too, as they show what a later version of the file has rubbed out."""
    decided = Contents([row for row in contents.scripts if row.student], list(contents.decisions), list(contents.notes))
    for row in contents.scripts:
        decisions = list(_decisions(exam, row))
        if row.student:
            decided.decisions.extend(decisions)
        elif any(map(str.strip, row.responses.values())):
            message = "These entries have no student ID, so they are not used."
            decided.notes.append(Note("unknown student", message, where=row.place))
    return decided


def _decisions(exam: Exam, row: Script) -> Iterator[Decision]:
    """An empty cell decides nothing, unless another part of its question is filled in: then the student left it blank.

    A dash says so outright. A question mark is an entry, and waits.
    """
    cells = [(column, text) for field, text in row.responses.items() if (column := column_of(exam, field))]
    filled = [column for column, text in cells if not is_blank(text) or text.strip() in QUERIES]
    answered, assigned = {c.question for c in filled if c.holds == "answer"}, exam.assigned(row.student)
    if row.variant and (filled or not assigned or row.variant != assigned.code or exam.former_codes(row.student)):
        yield Decision("variant", row.student, "", row.variant, row.place)
    if filled and row.name and not assigned:
        yield Decision("name", row.student, "", row.name, row.place)
    if filled and row.doubt:
        yield Decision("doubt", row.student, "", row.doubt, row.place)
    for column, text in cells:
        if column in filled:
            yield Decision(column.holds, row.student, column.subject, text, row.place)
        elif column.holds == "answer" and (text or column.question in answered):
            yield Decision("blank", row.student, column.subject, text, row.place)
