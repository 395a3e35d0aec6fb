"""`instructor/sittings.sqlite3`: a hosted exam's links, its sittings as they are typed, and what each handed in.

It is apart from the record so that a student never waits for a command, which may hold the record's lock for minutes.
Every change is on the disk before its transaction ends. `intake.sittings` copies the hand-ins into the record.
"""

import json
import re
import sqlite3
import threading
import weakref
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from hashlib import sha256
from pathlib import Path
from typing import Any, Self

from quizgen.errors import InputError
from quizgen.exams.deadlines import Window
from quizgen.exams.drafts import Draft, is_past
from quizgen.exams.roster import Student

FILE = "sittings.sqlite3"
LINKS = "links.csv"
VERSION = 1
TABLES = {
    "setting": "name TEXT PRIMARY KEY, value TEXT",
    "link": "secret TEXT PRIMARY KEY, position INTEGER, issued REAL, revoked REAL",
    "sitting": "variant TEXT PRIMARY KEY, student TEXT, name TEXT, started REAL, saved REAL, ended REAL, is_handed_in INTEGER, round INTEGER, used REAL, late_after REAL, texts TEXT, stamps TEXT, seen TEXT, checks TEXT",
    "held": "variant TEXT, answers BLOB, since REAL, PRIMARY KEY (variant, answers)",
    "hand_in": "variant TEXT, round INTEGER, time TEXT, digest TEXT, data BLOB, PRIMARY KEY (variant, round)",
}  # fmt: skip


@dataclass(frozen=True)
class HostedSitting:
    """One student's work on the paper with the code `variant`. Times are the server's, in seconds since 1970."""

    variant: str
    student: str
    name: str
    started: float | None
    """`None` from when it is reopened until the student goes on."""
    saved: float
    """When it first held the answers that it has now. `Sittings.put` knows if it has held them before."""
    ended: float | None = None
    is_handed_in: bool = False
    """Whether the student ended it."""
    round: int = 1
    """One more each time that it is reopened."""
    used: float = 0
    """How many of the allowed seconds went in earlier rounds, less any that were given back."""
    late_after: float | None = None
    """The due time after which the student has agreed to make late changes, in this round."""
    draft: Draft = Draft()
    checks: Mapping[str, Sequence[Any]] = field(default_factory=dict)
    """By question number, what each check showed."""

    def deadline(self, window: Window) -> float | None:
        if self.started is None:
            ends = window.last_taken
        else:
            ends = window.ends(datetime.fromtimestamp(self.started - self.used, UTC))
        return ends.timestamp() if ends else None

    def has_agreed(self, window: Window) -> bool:
        return window.due is not None and self.late_after == window.due.timestamp()

    def must_agree(self, window: Window, now: float) -> bool:
        """Whether edits would be late, and are not taken until the student accepts that."""
        limit = window.last_in_time
        return limit is not None and is_past(limit.timestamp(), now) and not self.has_agreed(window)

    def with_edits(self, edits: Draft, window: Window, now: float) -> "HostedSitting":
        """Edits that were on their way at the due time, or at the end, count as made then."""
        draft = self.draft.merged(edits)
        if draft.answers == self.draft.answers:
            return replace(self, draft=draft)
        limits = [self.deadline(window), window.last_in_time.timestamp() if window.last_in_time else None]
        just_passed = [limit for limit in limits if limit and not is_past(limit, now)]
        return replace(self, draft=draft, saved=min([now, *just_passed]))

    @property
    def time(self) -> datetime:
        """When it counts as having come in, whenever and however it ended."""
        return datetime.fromtimestamp(self.saved, UTC)

    def sitter(self, enrolled: Student) -> Student:
        """The roster's student, or for an unnamed paper the one who typed their ID at the start."""
        return enrolled if enrolled.id else Student(self.student, self.name)


@dataclass(frozen=True)
class HandedIn:
    """An ended round of a sitting. It `is_replaced` if the sitting has been reopened since."""

    variant: str
    round: int
    time: str
    digest: str
    is_replaced: bool


def is_hosted(instructor: Path) -> bool:
    """Whether the exam has the file. It is a fault if that is gone though links were given out."""
    if (instructor / FILE).exists():
        return True
    _require_no_links(instructor)
    return False


def _require_no_links(instructor: Path) -> None:
    listed = instructor / LINKS
    if listed.is_file() and re.search(rb"/s/[0-9a-f]{32}", listed.read_bytes()):
        raise InputError(
            f"this is missing or empty, though {LINKS} shows that links were issued. It holds those links and the "
            f"students' drafts. Put it back, with its -wal file if it has one; or delete {LINKS} to go on without it, "
            "after which the links that you sent open nothing, and only sittings that were filed remain",
            str(instructor / FILE),
        )


class Sittings:
    """The file of the exam with this ID, which is made if need be. Threads may share it, and processes open their own."""

    def __init__(self, instructor: Path, exam: str) -> None:
        self._path, self._exam, self._lock = instructor / FILE, exam, threading.RLock()
        if not is_hosted(instructor):  # Closing a file that is in use would drop this process's locks on it.
            self._path.touch(mode=0o600)
        self._identity = self._path.stat().st_ino
        with self._explaining():
            self._database = sqlite3.connect(self._path, timeout=30, isolation_level=None, check_same_thread=False)
        weakref.finalize(self, self._database.close).atexit = False  # At exit, a thread may still be using it.
        try:
            self._prepare()
        except InputError:
            self._database.close()
            raise

    def _prepare(self) -> None:
        if self.run("PRAGMA user_version")[0][0] > VERSION:
            raise InputError("this was written by a newer quizgen; upgrade quizgen", str(self._path))
        self.run("PRAGMA journal_mode = WAL")
        self.run("PRAGMA synchronous = FULL")
        with self.transaction():
            if not self.run("PRAGMA user_version")[0][0]:
                _require_no_links(self._path.parent)
                for table, columns in TABLES.items():
                    self.run(f"CREATE TABLE {table} ({columns})")
                self.run(f"PRAGMA user_version = {VERSION}")
                self.set("exam", self._exam)
        if self.setting("exam") != self._exam:
            raise InputError("this holds the sittings of another exam; move it away", str(self._path))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._database.close()

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            raise InputError(f"this cannot be used ({error})", str(self._path)) from None

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Nobody else changes the file meanwhile. All that is changed inside is kept, or none of it."""
        with self._lock, self._explaining(), self._database:
            if not self._path.exists() or self._path.stat().st_ino != self._identity:
                raise InputError("this was moved or replaced while in use; start the command again", str(self._path))
            self._database.execute("BEGIN IMMEDIATE")
            yield

    def run(self, statement: str, *values: object) -> list[Any]:
        with self._lock, self._explaining():
            return self._database.execute(statement, values).fetchall()

    def setting(self, name: str) -> str:
        return next((str(value) for (value,) in self.run("SELECT value FROM setting WHERE name = ?", name)), "")

    def set(self, name: str, value: str) -> None:
        self.run("INSERT OR REPLACE INTO setting VALUES (?, ?)", name, value)

    def of(self, variant: str) -> HostedSitting | None:
        return next(map(_restored, self.run("SELECT * FROM sitting WHERE variant = ?", variant)), None)

    def all(self) -> list[HostedSitting]:
        return list(map(_restored, self.run("SELECT * FROM sitting")))

    def unended(self) -> list[HostedSitting]:
        """Without their boxes and checks, so that it is quick. These are not for `put`."""
        columns = "variant, student, name, started, saved, ended, is_handed_in, round, used, late_after"
        return [HostedSitting(*row) for row in self.run(f"SELECT {columns} FROM sitting WHERE ended IS NULL")]

    def put(self, sitting: HostedSitting) -> None:
        """Store a sitting that was read in this transaction. One that has ended leaves its hand-in, as an answers file."""
        sitting = replace(sitting, saved=self._first_held(sitting))
        *plain, draft, checks = vars(sitting).values()
        row = [*plain, *map(json.dumps, (draft.texts, draft.stamps, draft.seen, checks))]
        self.run(f"INSERT OR REPLACE INTO sitting VALUES ({', '.join('?' * len(row))})", *row)
        if sitting.ended is not None:
            time = sitting.time.isoformat(timespec="seconds")
            whose = {"exam": self._exam, "variant": sitting.variant, "student": sitting.student, "name": sitting.name}
            file = {"quizgen_answers": 1, **whose, "saved": time, "round": sitting.round, "answers": draft.answers}
            data = json.dumps(file, ensure_ascii=False, indent=1).encode(errors="replace")
            hand_in = sitting.variant, sitting.round, time, sha256(data).hexdigest(), data
            self.run("INSERT INTO hand_in VALUES (?, ?, ?, ?, ?)", *hand_in)

    def _first_held(self, sitting: HostedSitting) -> float:
        """Every set of answers leaves its digest, so that a change which is undone makes nothing late."""
        answers = sorted((name, text.strip()) for name, text in sitting.draft.answers.items())
        key = sitting.variant, sha256(json.dumps(answers).encode()).digest()[:16]
        self.run("INSERT OR IGNORE INTO held VALUES (?, ?, ?)", *key, sitting.saved)
        return float(self.run("SELECT since FROM held WHERE variant = ? AND answers = ?", *key)[0][0])

    def hand_ins(self) -> list[HandedIn]:
        rows = self.run(
            "SELECT variant, hand_in.round, time, digest, hand_in.round < sitting.round "
            "FROM hand_in JOIN sitting USING (variant) ORDER BY hand_in.rowid"
        )
        return [HandedIn(*row) for row in rows]

    def data(self, hand_in: HandedIn) -> bytes:
        ((data,),) = self.run(
            "SELECT data FROM hand_in WHERE variant = ? AND round = ?", hand_in.variant, hand_in.round
        )
        return bytes(data)


def _restored(row: Sequence[Any]) -> HostedSitting:
    *draft, checks = map(json.loads, row[-4:])
    return replace(HostedSitting(*row[:-4]), draft=Draft(*draft), checks=checks)
