"""Read a roster: a plain list, a registry's table, or the export of a Canvas or Moodle gradebook."""

import re
from collections.abc import Iterator
from pathlib import Path

from quizgen.errors import InputError, at
from quizgen.exams.identifiers import cleaned, id_key
from quizgen.exams.roster import MOST_STUDENTS, IdKind, Student
from quizgen.files import read_bytes
from quizgen.intake import arrangements, columns, damage, tables
from quizgen.intake.columns import Roles
from quizgen.intake.tables import Table

LONGEST_FIELD = 100
ID_KINDS: dict[str, IdKind] = {"sis login": "login", "login": "login", "email": "email"}
CANVAS_TEST_STUDENT = ("student, test", "test student", "学生, 测试", "测试学生")


def read_roster(path: Path) -> list[Student]:
    data = read_bytes(path, tables.LARGEST_FILE)
    with at(path):
        found = tables.read_tables(data, columns.recognised)
        if not found:
            raise InputError("no row has a heading for the students' IDs, such as student, Student ID or 学号")
        students: dict[str, tuple[str, Student]] = {}
        for place, student in (each for table in found for each in _students(table)):
            first, earlier = students.setdefault(id_key(student.id), (place, student))
            if earlier != student:
                raise InputError(f"the ID {student.id} is also in {first}, with other details", place)
            if first != place and not re.search(r"[\d@]", student.id):
                raise InputError(f"{student.id} is also in {first}; if they are namesakes, add a column of IDs", place)
        if not 1 <= len(students) <= MOST_STUDENTS:
            raise InputError(f"a roster needs from 1 to {MOST_STUDENTS} students")
        return [student for _, student in students.values()]


def _students(table: Table) -> Iterator[tuple[str, Student]]:
    roles = columns.roles(table)
    sources = _id_columns(table, roles)
    arrangements.require_no_misspelt_heading([text for text in table.header if not columns.is_metadata(text)])
    for number, row in table.rows:
        place, fields = f"{table.sheet} row {number}".strip(), roles.fields(row)
        kind, text = next(((kind, cleaned(row[n])) for kind, n in sources if cleaned(row[n])), ("number", ""))
        if _is_nobody(roles, row, text, fields["name"]):
            continue
        if not text:
            raise InputError("this row has no student ID", place)
        if damage.is_damaged_id(text):
            raise InputError(f"Excel has turned an ID into {text}; format the column as Text and enter it again", place)
        if table.overflows(row):
            raise InputError("this row has more cells than the header; put a name that has a comma in quotes", place)
        details = {role: fields[role] for role in ("name", "seat", "email", "login")}
        if max(map(len, [text, *details.values()])) > LONGEST_FIELD:
            raise InputError(f"an ID, name or seat may have {LONGEST_FIELD} characters at most", place)
        with at(place):
            heading = table.header[roles.details["extra time"]] if "extra time" in roles.details else ""
            student = Student(
                text,
                **details,
                id_kind=kind,
                form=arrangements.form_of(fields["variant"]),
                extra_time=arrangements.extra_time_of(fields["extra time"], heading),
                type_size=arrangements.type_size_of(fields["large print"]),
            )
        yield place, student


def _id_columns(table: Table, roles: Roles) -> list[tuple[IdKind, int]]:
    """The column of IDs. In an LMS's export, where a student may lack a number, those to fall back on follow."""
    if not roles.identifiers:
        return []
    (best, first), *others = roles.identifiers
    for n in (n for kind, n in others if kind == best != "email" and table.column(n) != table.column(first)):
        choice = f"“{table.header[first][:40]}” and “{table.header[n][:40]}”"
        raise InputError(f"the IDs could be under {choice}; rename or remove the one that is not meant")
    headings = {heading.casefold() for heading in table.header}
    if "sis login id" in headings:
        known: dict[str, IdKind] = {"sis": "number", "sis login": "login", "id": "canvas"}
        return [(known[kind], n) for kind, n in roles.identifiers if kind in known]
    is_moodle = {"id number", "email address"} <= headings
    return [(ID_KINDS.get(kind, "number"), n) for kind, n in roles.identifiers[: None if is_moodle else 1]]


def _is_nobody(roles: Roles, row: list[str], student: str, name: str) -> bool:
    """Whether a row is a remark, a total, or one of those that Canvas adds."""
    if roles.first("sis login") is not None and (not student or name.casefold() in CANVAS_TEST_STUDENT):
        return True
    filled = [cell.strip() for cell in row if cell.strip()]
    is_remark = len(filled) == 1 and " " in filled[0] and len(roles.identifiers) + len(roles.details) > 1
    is_total = tables.is_summary(row[0]) and (not student or 0 not in roles.details.values())
    return (is_remark and filled[0] == row[0].strip() and bool(student)) or is_total or name == "Student, Test"
