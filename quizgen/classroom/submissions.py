"""Read handed-in files as submissions: answers files saved from the HTML paper, and tables."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from quizgen.answers import spelling
from quizgen.answers.fields import from_fields
from quizgen.classroom import columns, sheets
from quizgen.classroom.codes import as_code
from quizgen.classroom.exam import Exam
from quizgen.classroom.inbox import Upload
from quizgen.classroom.review import Note
from quizgen.classroom.sheets import Table, cleaned
from quizgen.errors import InputError

ANSWERS_FORMAT = 1
SCORE = "score"

Column = tuple[int, str]
"""A question's number, and a part's name or `SCORE`."""


@dataclass(frozen=True)
class Submission:
    student: str
    name: str
    variant: str
    time: str
    cells: dict[Column, Any]
    """Those that are not blank."""
    where: str
    is_own: bool


def read_submissions(exam: Exam, uploads: Sequence[Upload], review: list[Note]) -> list[Submission]:
    found: list[Submission] = []
    offered: set[Column] = set()
    for upload in uploads:
        try:
            if upload.fault:
                raise InputError(upload.fault)
            if upload.name.lower().endswith(".json") or b"quizgen_answers" in upload.data[:200]:
                found.append(_from_answers_file(exam, upload, review))
                offered |= {(n, SCORE) for n in range(1, len(exam.parts) + 1)}
                continue
            tables = sheets.read_tables(upload.data, partial(_fit, exam))
            if not tables:
                raise InputError(
                    "this is not an answers file, nor a table with a student column and columns such as q1."
                    + exam.parts[0][0]
                )
        except InputError as error:
            review.append(Note("bad file", str(error), where=upload.name))
            continue
        for table in tables:
            offered |= {column for heading in table.header if (column := _column(exam, heading))}
            found += _from_table(exam, table, upload, review)
    for n, parts in enumerate(exam.parts if found else [], 1):
        absent = [f"q{n}.{part}" for part in parts if not offered & {(n, part), (n, SCORE)}]
        review += [
            Note("missing column", "No file has this column, so it is blank for everyone.", where=name)
            for name in absent
        ]
    return found


def _column(exam: Exam, heading: str) -> Column | None:
    for number, typed in columns.mentions(heading):
        names = [*exam.parts[number - 1], SCORE] if 1 <= number <= len(exam.parts) else []
        alike = [name for name in names if name.casefold() == typed.casefold()]
        if typed in names or len(alike) == 1:
            return number, typed if typed in names else alike[0]
    return None


def _fit(exam: Exam, header: Sequence[str]) -> int:
    known = sum(_column(exam, heading) is not None for heading in header)
    return known + len(roles) if known and "student" in (roles := columns.roles(header)) else 0


def _from_table(exam: Exam, table: Table, upload: Upload, review: list[Note]) -> Iterator[Submission]:
    source, roles = f"{upload.name}, {table.sheet}" if table.sheet else upload.name, columns.roles(table.header)
    parts = {n: column for n, heading in enumerate(table.header) if (column := _column(exam, heading))}
    for n, heading in enumerate(table.header):
        is_known = n in parts or columns.is_metadata(heading)
        if not is_known and (heading or any(row[n].strip() for _, row in table.rows)):
            review.append(
                Note(
                    "unmatched column",
                    f"Column {n + 1}, “{heading[:80]}”, names no part and is not read.",
                    where=source,
                )
            )
    for number, row in table.rows:
        fields, where = {role: cleaned(row[n]) for role, n in roles.items()}, f"{source}, row {number}"
        if any(map(str.strip, row[len(table.header) :])):
            message = (
                "The row has more cells than the header, so answers may have shifted; put those with commas in quotes."
            )
            review.append(Note("unmatched column", message, fields["student"], where))
        cells: dict[Column, Any] = {}
        for n, column in parts.items():
            if not spelling.is_blank(row[n].strip()) and cells.setdefault(column, row[n]) != row[n]:
                message = f"Two columns hold q{column[0]}.{column[1]}; the first is used."
                review.append(Note("unmatched column", message, fields["student"], where))
        if cells or (fields["student"] and not upload.is_own):
            variant = as_code(fields.get("variant", ""))
            yield Submission(
                fields["student"][:200],
                fields.get("name", "")[:200],
                variant[:40],
                fields.get("time", ""),
                cells,
                where,
                upload.is_own,
            )


def _from_answers_file(exam: Exam, upload: Upload, review: list[Note]) -> Submission:
    try:
        saved = json.loads(upload.data)
        version, fields = saved["quizgen_answers"], {str(name): str(text) for name, text in saved["answers"].items()}
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise InputError("this is not an answers file saved from the paper, or it is damaged") from None
    if version != ANSWERS_FORMAT:
        raise InputError(f"this answers file has another format than {ANSWERS_FORMAT}; upgrade quizgen")
    student, name, variant, time = (
        cleaned(str(saved.get(key, "")))[:200] for key in ("student", "name", "variant", "saved")
    )
    if saved.get("exam") != exam.id:
        raise InputError(f"these answers, of student {student}, were saved from another exam")
    cells = {}
    for heading, answer in from_fields(fields).items():
        column = _column(exam, heading) if re.fullmatch(r"q\d+\.\w+", heading) else None
        if column:
            cells[column] = answer
        else:
            review.append(
                Note(
                    "unmatched column",
                    f"“{cleaned(heading)[:80]}” names no part and is not read.",
                    student,
                    upload.name,
                )
            )
    return Submission(student, name, as_code(variant), time, cells, upload.name, upload.is_own)
