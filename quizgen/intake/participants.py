"""Find the number by which a Moodle assignment knows each student. It differs from one assignment to the next.

It is in the assignment's grading worksheet, and in the names of the folders of downloaded submissions. A student gets
a number only if it can be nobody else's, and no other number can be theirs.
"""

import json
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from quizgen.errors import InputError, at
from quizgen.exams.entries import Decision
from quizgen.exams.identifiers import cleaned, id_key
from quizgen.exams.roster import Student
from quizgen.files import read_bytes
from quizgen.intake import columns, tables
from quizgen.intake.tables import Table

IDENTIFIER = re.compile(r"[^\W\d_]\D*?(\d{1,12})")
"""Moodle's word for a participant, in any language, and the number."""
TITLED = re.compile(r"[^\W\d_]\D{7,}\d{1,12}")
"""The same, with a word too long to be part of a student's ID."""
HEADINGS = ("identifier", "标识符", "識別碼", "identificador", "идентификатор")
FOLDER = re.compile(r"(?:^|/)([^_/]*)_(\d{1,12})_assignsubmission_")
WHERE_TO_FIND = (
    "in the assignment's settings, tick the feedback type “Offline grading worksheet”; then, among its submissions, "
    "choose “Download grading worksheet”"
)


@dataclass(frozen=True)
class Participant:
    """A row of a grading worksheet. Which of the last three it has depends on the site."""

    number: int
    name: str
    id: str = ""
    email: str = ""
    login: str = ""


def read_worksheet(path: Path) -> Decision:
    """The decision that keeps a worksheet's participants in the record. Its grades and comments are not read."""
    data = read_bytes(path, tables.LARGEST_FILE)
    with at(path):
        if path.suffix.lower() == ".zip":
            raise InputError(f"pass submissions to `quizgen grade`. This takes the grading worksheet: {WHERE_TO_FIND}")
        found = [each for table in tables.read_tables(data, _fit) for each in _participants(table)]
        if not found:
            raise InputError(f"this has no column of entries such as “Participant 1234”; {WHERE_TO_FIND}")
        if not any(each.name or each.id or each.email or each.login for each in found):
            raise InputError("this names nobody; if the assignment is anonymous, reveal its students' identities first")
    rows = [list(vars(each).values()) for each in dict.fromkeys(found)]
    return Decision("participants", value=json.dumps(rows, ensure_ascii=False), why=path.name)


def _fit(header: Sequence[str]) -> int:
    is_worksheet = any(cleaned(heading).casefold() in HEADINGS for heading in header)
    return is_worksheet * len(header) or columns.recognised(header)


def _participants(table: Table) -> Iterator[Participant]:
    """In a language whose heading is not known, the numbers are in the first column."""
    named = [n for n, heading in enumerate(table.header) if heading.casefold() in HEADINGS]
    if not named and not all(map(TITLED.fullmatch, table.column(0))):
        return
    position = named[0] if named else 0
    headings = ["" if n == position else heading for n, heading in enumerate(table.header)]
    roles = columns.roles(replace(table, header=headings))
    ids = roles.first("number")
    for number, row in table.rows:
        place, found = f"row {number}", IDENTIFIER.fullmatch(cleaned(row[position]))
        if found and table.overflows(row):
            raise InputError("this row has more cells than the header; put a name that has a comma in quotes", place)
        if found:
            fields, known = roles.fields(row), "" if ids is None else cleaned(row[ids])
            yield Participant(int(found[1]), fields["name"], known, fields["email"], fields["login"])


def by_worksheet(students: Sequence[Student], worksheet: Decision) -> dict[str, int]:
    """By ID, address or login. A name will do where the row has none of those that could tell against it."""
    known: dict[str, set[Student]] = {}
    named: dict[str, set[Student]] = {}
    for student in students:
        for key in filter(None, map(id_key, (student.id, student.email, student.login))):
            known.setdefault(key, set()).add(student)
        for spelling in _spellings(student.name):
            named.setdefault(spelling, set()).add(student)
    sure: list[tuple[str, int]] = []
    likely: list[tuple[str, int]] = []
    for row in (Participant(*values) for values in json.loads(worksheet.value)):
        holders = {each for key in (row.id, row.email, row.login) for each in known.get(id_key(key), ())}
        namesakes = {each for spelling in _spellings(row.name) for each in named.get(spelling, ())}
        if holders:
            sure += [(each.id, row.number) for each in (holders if holders & namesakes else holders | namesakes)]
        else:
            likely += [(each.id, row.number) for each in namesakes if not _is_another(row, each)]
    identified = {student for student, _ in sure}
    return _one_to_one(sure) | {s: number for s, number in _one_to_one(likely).items() if s not in identified}


def _is_another(row: Participant, student: Student) -> bool:
    """Whether both have an ID, an address or a login, given that none of them agree."""
    own = {"number": "", "email": student.email, "login": student.login} | {student.id_kind: student.id}
    return bool((row.id and own["number"]) or (row.email and own["email"]) or (row.login and own["login"]))


def by_folders(origins: Mapping[Student, Iterable[str]]) -> dict[str, int]:
    """From the paths of each student's submitted files. The folder must have their name, as a group's has a number too."""
    folders = [(student, FOLDER.search(path)) for student, paths in origins.items() for path in paths]
    return _one_to_one(
        (student.id, int(folder[2]))
        for student, folder in folders
        if folder and _spellings(folder[1]) & _spellings(student.name)
    )


def _spellings(name: str) -> set[str]:
    """A name without case, spaces or punctuation, beginning at each of its words, as the family name may come first."""
    words = re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", name).casefold())
    return {"".join(words[n:] + words[:n]) for n in range(len(words))}


def _one_to_one(pairs: Iterable[tuple[str, int]]) -> dict[str, int]:
    distinct = set(pairs)
    counts = Counter(side for pair in distinct for side in pair)
    return {student: number for student, number in distinct if counts[student] == counts[number] == 1}
