"""Read a handed-in file, which is an answers file saved from the HTML paper or a table, as scripts."""

import json
from collections.abc import Sequence
from functools import partial
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator

from quizgen.answers import spelling
from quizgen.errors import InputError
from quizgen.exams.codes import as_code
from quizgen.exams.entries import Contents, Script
from quizgen.exams.exam import Exam
from quizgen.exams.identifiers import cleaned
from quizgen.exams.review import Note
from quizgen.exams.scores import as_percentage
from quizgen.intake import box_tables, columns, tables
from quizgen.intake.columns import Column, Roles, column_of
from quizgen.intake.inbox import Upload
from quizgen.intake.tables import Table
from quizgen.papers.schema import validated

ANSWERS_FORMAT = 1
SCANS = (b"%PDF-", b"\x89PNG", b"\xff\xd8\xff", b"II*\0", b"MM\0*")

Typed = Annotated[str, BeforeValidator(lambda value: "" if value is None else str(value).encode(errors="replace"))]


class _AnswersFile(BaseModel, defer_build=True):
    quizgen_answers: int
    exam: Typed = ""
    student: Typed = ""
    name: Typed = ""
    variant: Typed = ""
    saved: Typed = ""
    answers: dict[Typed, Typed]


def read_scripts(exam: Exam, upload: Upload) -> Contents:
    """Raises `InputError` if nothing in the file can be read."""
    if upload.fault:
        raise InputError(upload.fault)
    if upload.data.startswith(SCANS) or upload.data[4:8] == b"ftyp":
        raise InputError("this is a PDF or a picture; to read scanned pages, use `quizgen scan`")
    contents = Contents()
    if upload.name.lower().endswith(".json") or b"quizgen_answers" in upload.data[:200]:
        _add_answers_file(contents, exam, upload)
        return contents
    found = tables.read_tables(upload.data, partial(_fit, exam))
    if not found:
        example = f"q1.{exam.parts[0][0]}"
        raise InputError(
            f"this is not an answers file, nor a table with a student column and columns such as {example}"
        )
    for table in found:
        is_of_boxes = box_tables.is_box_table(table.header)
        if is_of_boxes and not upload.is_own:
            raise InputError(
                "this settles scanned boxes, so it counts only as a file of your own; pass it with --marks"
            )
        add = box_tables.add_box_table if is_of_boxes else _add_table
        add(contents, exam, table, f"{upload.name}, {table.sheet}" if table.sheet else upload.name)
    return contents


def _fit(exam: Exam, header: Sequence[str]) -> int:
    """A table may hold only the variants that students sat, with no answers."""
    if box_tables.is_box_table(header):
        return len(header)
    about_student = columns.recognised(header)
    known = about_student and sum(column_of(exam, text) is not None or columns.is_variant(text) for text in header)
    return known and known + about_student


def _add_table(contents: Contents, exam: Exam, table: Table, source: str) -> None:
    roles = columns.roles(table)
    known = {n: column for n, heading in enumerate(table.header) if (column := column_of(exam, heading))}
    for n, heading in enumerate(table.header):
        if n not in known and not columns.is_metadata(heading) and (heading or any(table.column(n))):
            message = f"Column {n + 1}, “{heading[:80]}”, names no part and is not read."
            contents.notes.append(Note("unmatched column", message, where=source))
    ids = _id_column(exam, table, roles)
    scales = {n: most for n, column in known.items() if (most := columns.other_scale(exam, table.header[n], column))}
    for number, row in table.rows:
        cells = [as_percentage(text, scales[n]) if n in scales else text for n, text in enumerate(row)]
        fields, (responses, doubt) = roles.fields(row), _responses(known, cells)
        if table.overflows(row):
            doubt = "The row has more cells than the header, so they may have shifted; put those with commas in quotes."
        student = "" if ids is None else cleaned(row[ids])
        if tables.is_summary(student or row[0]) and not exam.assigned(student):
            continue
        details = fields["name"][:200], fields["email"][:200], as_code(fields["variant"])[:40], fields["time"][:200]
        contents.scripts.append(Script(f"{source}, row {number}", student[:200], responses, *details, doubt))


def _id_column(exam: Exam, table: Table, roles: Roles) -> int | None:
    """The likeliest by its heading, unless it names nobody on the roster and another does."""
    positions = [n for _, n in roles.identifiers]
    return next((n for n in positions if any(map(exam.assigned, table.column(n)))), positions[0] if positions else None)


def _responses(known: dict[int, Column], row: Sequence[str]) -> tuple[dict[str, str], str]:
    """A row's text by field, and what is doubtful about it."""
    responses: dict[str, str] = {}
    doubt = ""
    for n, column in known.items():
        text, earlier = row[n] if row[n].strip() else "", responses.get(column.field, "")
        if is_blank(earlier):
            responses[column.field] = text or earlier
        elif not is_blank(text) and text != earlier:
            doubt = f"Two columns hold {column.field}, and they differ; the first is used."
    return responses, doubt


def is_blank(text: str) -> bool:
    return spelling.is_blank(text.strip())


def _add_answers_file(contents: Contents, exam: Exam, upload: Upload) -> None:
    try:
        data: Any = json.loads(upload.data)
        if isinstance(data, dict) and data.get("quizgen_answers", ANSWERS_FORMAT) not in (ANSWERS_FORMAT, "1"):
            raise InputError(f"this answers file has another format than {ANSWERS_FORMAT}; upgrade quizgen")
        saved = validated(_AnswersFile, data)
    except (ValueError, RecursionError):
        raise InputError("this is not an answers file saved from the paper, or it is damaged") from None
    student, name, variant, time = (cleaned(t)[:200] for t in (saved.student, saved.name, saved.variant, saved.saved))
    if saved.exam != exam.id:
        raise InputError(f"these answers, of student {student}, were saved from another exam")
    responses = {f"q{n}.{part}": "" for n, parts in enumerate(exam.parts, 1) for part in parts}
    for field, text in saved.answers.items():
        column = column_of(exam, field)
        if column and column.field.casefold() == field.casefold():
            responses[column.field] = text
        elif text.strip():
            message = f"“{cleaned(field)[:80]}” names no part and is not read."
            contents.notes.append(Note("unmatched column", message, student, upload.name))
    contents.scripts.append(Script(upload.name, student, responses, name, variant=as_code(variant), time=time))
