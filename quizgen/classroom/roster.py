"""The students of a class, and who sits near whom."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise, product
from pathlib import Path

from quizgen.classroom import columns, sheets
from quizgen.classroom.sheets import Table, cleaned
from quizgen.errors import InputError, at
from quizgen.files import read_bytes

MOST_STUDENTS = 5000
LONGEST_FIELD = 100


@dataclass(frozen=True)
class Student:
    id: str = ""
    name: str = ""
    seat: str = ""
    email: str = ""


def id_key(typed: str) -> str:
    """An ID as it is compared: whatever its case, width, spaces, and the zeros that Excel drops or adds."""
    text = unicodedata.normalize("NFKC", cleaned(typed)).casefold().replace(" ", "")
    digits = re.fullmatch(r"0*(\d+?)(?:[.,]0+)?", text)
    return digits[1] if digits else text


def read_roster(path: Path) -> list[Student]:
    data = read_bytes(path, sheets.LARGEST_FILE)
    with at(path):
        tables = sheets.read_tables(
            data, lambda header: len(found) if "student" in (found := columns.roles(header)) else 0
        )
        if not tables:
            raise InputError("no row has a heading for the students' IDs, such as student, Student ID or 学号")
        students: dict[str, tuple[str, Student]] = {}
        for table in tables:
            for place, student in _students(table):
                first, earlier = students.setdefault(id_key(student.id), (place, student))
                if earlier != student:
                    raise InputError(f"the ID {student.id} is also in {first}, with other details", place)
        if not 1 <= len(students) <= MOST_STUDENTS:
            raise InputError(f"a roster needs from 1 to {MOST_STUDENTS} students")
        return [student for _, student in students.values()]


def _students(table: Table) -> list[tuple[str, Student]]:
    roles, found = columns.roles(table.header), []
    for number, row in table.rows:
        place = f"{table.sheet} row {number}".strip()
        fields = {role: cleaned(row[position]) for role, position in roles.items()}
        name = fields.get("name") or _full_name(fields.get("first", ""), fields.get("last", ""))
        is_note = sum(bool(cell.strip()) for cell in row) == 1 and len(roles) > 1 and " " in fields["student"]
        if (
            name in ("Points Possible", "Student, Test")
            or is_note
            or re.match(r"(?i)(totals?|合计|总计)\b", cleaned(row[0]))
        ):
            continue
        if not fields["student"]:
            raise InputError("this row has no student ID", place)
        if re.fullmatch(r"\d[.,]\d+E\+\d+", fields["student"], re.IGNORECASE) or isinstance(
            row[roles["student"]], sheets.DateText
        ):
            raise InputError(
                f"Excel has turned an ID into {fields['student']}; format the column as Text and enter it again", place
            )
        if any(map(str.strip, row[len(table.header) :])):
            raise InputError("this row has more cells than the header; put a name that has a comma in quotes", place)
        if max(map(len, [name, *fields.values()])) > LONGEST_FIELD:
            raise InputError(f"an ID, name or seat may have {LONGEST_FIELD} characters at most", place)
        found.append((place, Student(fields["student"], name, fields.get("seat", ""), fields.get("email", ""))))
    return found


def _full_name(first: str, last: str) -> str:
    return f"{last}{first}" if re.fullmatch("[\u3400-\u9fff]+", last + first) else f"{first} {last}".strip()


def _seat_key(seat: str) -> list[tuple[int, int, str]]:
    """B2 before B10."""
    runs = re.findall(r"\d+|[^\W\d_]+", unicodedata.normalize("NFKC", seat).casefold())
    return [(0, int(run), "") if run.isdecimal() else (1, len(run), run) for run in runs]


def in_print_order(students: Sequence[Student]) -> list[Student]:
    """By seat where there are seats, else as listed."""
    return sorted(students, key=lambda student: (not student.seat, _seat_key(student.seat)))


def neighbours(printed: Sequence[Student], listed: Sequence[Student]) -> list[set[int]]:
    """For each paper, those next to it in the pile or in the roster, and those in the seats around it."""
    position = {student: n for n, student in enumerate(printed) if student.id}
    pairs = [*pairwise(range(len(printed))), *pairwise(position[student] for student in listed if student in position)]
    seats = {seat: n for n, student in enumerate(printed) if (seat := _coordinates(student.seat))}
    for (room, row, column), n in seats.items():
        around = [(room, row + down, column + across) for down, across in product((-1, 0, 1), repeat=2)]
        pairs += [(n, seats[seat]) for seat in around if seat in seats and seats[seat] != n]
    near: list[set[int]] = [set() for _ in printed]
    for first, second in pairs:
        near[first].add(second)
        near[second].add(first)
    return near


def _coordinates(seat: str) -> tuple[str, int, int] | None:
    """The room, row and column of a seat such as B12, 3-14, 12C or 3排14座."""
    runs = [run for run in _seat_key(seat) if not run[2] or run[2].isascii()]
    places = [ord(text) if len(text) == 1 else size for _, size, text in runs if len(text) <= 1]
    if len(places) < 2:
        return None
    return repr([text for _, _, text in runs if len(text) > 1] + places[:-2]), places[-2], places[-1]
