"""`instructor/record.sqlite3`: all that was handed in or decided. It is only ever added to.

Its write lock is also the lock on the exam's folder, so commands take turns, and one that is killed holds nobody up.
"""

import getpass
import json
import sqlite3
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from datetime import UTC, datetime
from math import inf
from pathlib import Path
from typing import Any

from quizgen.errors import InputError
from quizgen.exams.entries import Contents, Decision, Entries, Script, Submission
from quizgen.exams.pages import Page, ScannedBox
from quizgen.exams.readings import Reading
from quizgen.exams.review import Note

FILE = "record.sqlite3"
VERSION = 3
TABLES = {
    "file": "digest TEXT PRIMARY KEY ON CONFLICT IGNORE, data BLOB",
    "submission": "number INTEGER PRIMARY KEY, name TEXT, origin TEXT, digest TEXT REFERENCES file, is_own INTEGER, received TEXT",
    "script": "number INTEGER PRIMARY KEY, submission INTEGER REFERENCES submission, place TEXT, student TEXT, name TEXT, email TEXT, variant TEXT, time TEXT, doubt TEXT",
    "response": "script INTEGER REFERENCES script, field TEXT, text TEXT",
    "decision": "kind TEXT, student TEXT, field TEXT, value TEXT, why TEXT, who TEXT, made TEXT, submission INTEGER REFERENCES submission",
    "note": "submission INTEGER REFERENCES submission, kind TEXT, message TEXT, student TEXT, place TEXT",
}  # fmt: skip
SCAN_TABLES = {
    "page": "number INTEGER PRIMARY KEY, submission INTEGER REFERENCES submission, position INTEGER, status TEXT, variant TEXT, print INTEGER, page INTEGER, parts TEXT, picture BLOB, UNIQUE (submission, position)",
    "box": "number INTEGER PRIMARY KEY, page INTEGER REFERENCES page, field TEXT, choice TEXT, holds TEXT, candidates TEXT, doubt TEXT, crop BLOB",
}  # fmt: skip
"""Since version 2, as is the column `pages` of a submission. Its column `marker` came with version 3."""
WITHDRAWN = "SELECT CAST(value AS INTEGER) FROM decision WHERE kind = 'withdrawal'"


class ExamRecord:
    """A record inside one transaction. `is_new` if this transaction made it."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        (version,) = database.execute("PRAGMA user_version").fetchone()
        if version > VERSION:
            raise InputError("this record was written by a newer quizgen; upgrade quizgen", FILE)
        self.is_new = version == 0
        if self.is_new:
            self._create(TABLES)
        if version < 2:
            database.execute("ALTER TABLE submission ADD COLUMN pages INTEGER DEFAULT 0")
            self._create(SCAN_TABLES)
        if version < 3:
            database.execute("ALTER TABLE submission ADD COLUMN marker TEXT DEFAULT ''")
            database.execute(f"PRAGMA user_version = {VERSION}")

    def _create(self, tables: Mapping[str, str]) -> None:
        for table, columns in tables.items():
            self._database.execute(f"CREATE TABLE {table} ({columns})")
            for change in ("UPDATE", "DELETE"):
                self._database.execute(
                    f"CREATE TRIGGER no_{change}_of_{table} BEFORE {change} ON {table} "
                    "BEGIN SELECT RAISE(ABORT, 'the record is only ever added to'); END"
                )

    def submit(self, submission: Submission, data: bytes | None, contents: Contents) -> int:
        """Add a file, with what was read in it, and give its number. A scan has no `data`: its pages follow."""
        if data is not None:
            self._insert("file", {"digest": submission.digest, "data": data})
        number = self._insert("submission", vars(submission) | {"number": None})
        for script in contents.scripts:
            heading = {name: value for name, value in vars(script).items() if name != "responses"}
            row = self._insert("script", heading | {"number": None, "submission": number})
            responses = [(row, field, _storable(text)) for field, text in script.responses.items()]
            self._database.executemany("INSERT INTO response VALUES (?, ?, ?)", responses)
        self.decide((replace(decision, submission=number) for decision in contents.decisions), submission.marker)
        for note in contents.notes:
            remark = {"kind": note.kind, "message": note.message, "student": note.student, "place": note.where}
            self._insert("note", remark | {"submission": number})
        return number

    def add_page(self, page: Page, picture: bytes, crops: Sequence[bytes]) -> None:
        """Unless another run has just added it."""
        known = "SELECT 1 FROM page WHERE submission = ? AND position = ?"
        if self._database.execute(known, [page.submission, page.position]).fetchone():
            return
        heading = {name: value for name, value in vars(page).items() if name != "boxes"}
        number = self._insert("page", heading | {"number": None, "parts": json.dumps(page.parts), "picture": picture})
        rows = [
            (number, box.field, box.choice, box.holds, json.dumps(box.reading.candidates), box.reading.doubt, crop)
            for box, crop in zip(page.boxes, crops, strict=True)
        ]
        self._database.executemany("INSERT INTO box VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)", rows)

    def decide(self, decisions: Iterable[Decision], who: str = "") -> None:
        """Add decisions that were made now: by `who`, or by the user who runs this."""
        signature = {"who": who or user_name(), "made": datetime.now(UTC).isoformat(timespec="seconds")}
        for decision in decisions:
            self._insert("decision", vars(decision) | signature)

    @property
    def extent(self) -> tuple[int, int, int]:
        """How many submissions, decisions and pages there are. Whatever is added changes it."""
        counts = (f"(SELECT coalesce(max(rowid), 0) FROM {table})" for table in ("submission", "decision", "page"))
        submissions, decisions, pages = self._database.execute(f"SELECT {', '.join(counts)}").fetchone()
        return submissions, decisions, pages

    def entries(self, known: Entries = Entries({}, [], [], [])) -> Entries:
        """`known` are entries that were read from this record before. Only what has been added since is read again."""
        submissions = self._rows("submission", after=len(known.submissions))
        return Entries(
            {**known.submissions, **{row["number"]: Submission(**row) for row in submissions}},
            [*known.scripts, *self._scripts(len(known.scripts))],
            [*known.decisions, *(Decision(**row) for row in self._rows("decision", after=len(known.decisions)))],
            self._notes(),
            known.pages if len(known.pages) == self.extent[2] else self._pages(),
        )

    def receipts(self) -> Entries:
        """Only the submissions, their notes and their withdrawals. It is much quicker than `entries`."""
        submissions = {row["number"]: Submission(**row) for row in self._rows("submission")}
        withdrawals = self._database.execute("SELECT * FROM decision WHERE kind = 'withdrawal' ORDER BY rowid")
        return Entries(submissions, [], [Decision(**row) for row in withdrawals], self._notes())

    def _notes(self) -> list[tuple[int, Note]]:
        return [(submission, Note(*note)) for submission, *note in self._rows("note")]

    def decisions(self, *kinds: str) -> list[Decision]:
        """Those of these kinds that have not been withdrawn, oldest first. It is much quicker than `entries`."""
        return list(self.numbered_decisions(kinds).values())

    def numbered_decisions(
        self, kinds: Sequence[str], after: int = 0, students: Sequence[str] | None = None
    ) -> dict[int, Decision]:
        """The same, by their places in the record: those `after` one, and on students who are named just so."""
        query = (
            f"SELECT rowid, * FROM decision WHERE rowid > ? AND kind IN ({', '.join('?' * len(kinds))}) "
            f"AND {'student IN (SELECT value FROM json_each(?))' if students is not None else '?'} "
            f"AND coalesce(submission, 0) NOT IN ({WITHDRAWN}) ORDER BY rowid"
        )
        rows = self._database.execute(query, [after, *kinds, students is None or json.dumps(students)])
        return {number: Decision(*row) for number, *row in rows}

    def withdrawals(self) -> dict[int, Decision]:
        """By the number of each file that has been withdrawn, or action that has been undone, the decision that did so."""
        return {int(decision.value): decision for decision in self.decisions("withdrawal")}

    def students_decided(self, after: int) -> list[str]:
        """Each way in which a student is named in the decisions after this place."""
        return [
            name for (name,) in self._database.execute("SELECT DISTINCT student FROM decision WHERE rowid > ?", [after])
        ]

    def actions(self, *, marker: str = "", up_to: int = 0, most: int = 1) -> list[Submission]:
        """The last actions at the desk, the latest first: everyone's or one marker's, and those `up_to` a number or all."""
        query = (
            "SELECT * FROM submission WHERE marker != '' AND :marker IN ('', marker) "
            "AND (number <= :up_to OR :up_to = 0) ORDER BY number DESC LIMIT :most"
        )
        rows = self._database.execute(query, {"marker": marker, "up_to": up_to, "most": most})
        return [Submission(**row) for row in rows]

    def decided_in(self, submission: int) -> list[Decision]:
        rows = self._database.execute("SELECT * FROM decision WHERE submission = ? ORDER BY rowid", [submission])
        return [Decision(**row) for row in rows]

    def page(self, number: int) -> Page | None:
        """Without its parts and boxes."""
        query = "SELECT number, submission, position, status, variant, print, page FROM page WHERE number = ?"
        return next((Page(**row) for row in self._database.execute(query, [number])), None)

    def numbers(self) -> dict[str, int]:
        """The number of the first submission with each digest, withdrawn or not."""
        return dict(self._database.execute("SELECT digest, min(number) FROM submission GROUP BY digest").fetchall())

    def _scripts(self, after: int) -> list[Script]:
        rows = list(self._rows("script", after=after))
        responses: dict[int, dict[str, str]] = {row["number"]: {} for row in rows}
        query = "SELECT * FROM response WHERE script > ? ORDER BY rowid"
        for script, field, text in self._database.execute(query, [after]) if rows else ():
            responses[script][field] = text
        return [Script(**row, responses=responses[row["number"]]) for row in rows]

    def _pages(self) -> list[Page]:
        boxes: dict[int, list[ScannedBox]] = {}
        for page, *box, candidates, doubt, number in self._rows(
            "box", "page, field, choice, holds, candidates, doubt, number"
        ):
            reading = Reading(tuple(map(tuple, json.loads(candidates))), doubt)
            boxes.setdefault(page, []).append(ScannedBox(box[0], box[1], box[2], reading, number))
        pages = []
        for row in self._rows("page", "number, submission, position, status, variant, print, page, parts"):
            parts = {int(page): listed for page, listed in json.loads(row["parts"]).items()}
            pages.append(replace(Page(**row), parts=parts, boxes=boxes.get(row["number"], ())))
        return pages

    def picture(self, page: int) -> bytes:
        """A JPEG; nothing for a page that could not be opened."""
        return bytes(self._database.execute("SELECT picture FROM page WHERE number = ?", [page]).fetchone()[0])

    def crop(self, box: int) -> bytes:
        """A PNG of a box and what is round it."""
        return bytes(self._database.execute("SELECT crop FROM box WHERE number = ?", [box]).fetchone()[0])

    def data(self, submission: Submission) -> bytes:
        return bytes(
            self._database.execute("SELECT data FROM file WHERE digest = ?", [submission.digest]).fetchone()[0]
        )

    def _rows(self, table: str, columns: str = "*", after: int = 0) -> Iterable[Any]:
        return self._database.execute(f"SELECT {columns} FROM {table} WHERE rowid > ? ORDER BY rowid", [after])

    def _insert(self, table: str, row: Mapping[str, Any]) -> int:
        statement = f"INSERT INTO {table} ({', '.join(row)}) VALUES ({', '.join('?' * len(row))})"
        return self._database.execute(statement, list(map(_storable, row.values()))).lastrowid or 0


@contextmanager
def locked_record(path: Path | None, patience: float = inf) -> Iterator[ExamRecord]:
    """The record in a file, or a new one in memory, once no other command has it. It keeps all that is added, or none.

    To wait for more than `patience` seconds is an `InputError`.
    """
    with _connected(path) as database:
        _when_free(database, "BEGIN IMMEDIATE", patience)
        record = ExamRecord(database)
        if path and Path(f"{path}-journal").exists():  # A kill may leave an empty one, which only a write removes.
            database.execute(f"PRAGMA user_version = {VERSION}")
        yield record
        _when_free(database, "COMMIT")


@contextmanager
def reading(path: Path) -> Iterator[ExamRecord]:
    """The record as it stands, to be read while another command has it. Be brief: no command can commit meanwhile.

    Where there is none yet, it is an empty one. One of an earlier version is first brought up to date.
    """
    version = 0
    if path.exists():
        with _connected(path) as database:
            database.execute("BEGIN")
            (version,) = _when_free(database, "PRAGMA user_version").fetchone()
            if version >= VERSION:
                database.execute("PRAGMA query_only = ON")
                yield ExamRecord(database)
                return
    with locked_record(path if version else None) as record:
        yield record


@contextmanager
def _connected(path: Path | None) -> Iterator[sqlite3.Connection]:
    try:
        with closing(sqlite3.connect(path or ":memory:", timeout=1, isolation_level=None)) as database:
            database.row_factory = sqlite3.Row
            yield database
    except sqlite3.DatabaseError as error:
        is_damaged = error.sqlite_errorcode in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
        raise InputError(f"{error}; restore it from a copy" if is_damaged else str(error), str(path)) from None


def _when_free(database: sqlite3.Connection, statement: str, patience: float = inf) -> sqlite3.Cursor:
    """SQLite waits a second at a time, as it cannot be interrupted while it does."""
    while True:
        try:
            return database.execute(statement)
        except sqlite3.OperationalError as error:
            patience -= 1
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or patience <= 0:
                raise


def _storable(value: Any) -> Any:
    """JSON and file names can hold halves of characters, which SQLite refuses."""
    return value.encode(errors="replace").decode() if isinstance(value, str) else value


def user_name() -> str:
    try:
        return getpass.getuser()
    except (OSError, KeyError):
        return ""
