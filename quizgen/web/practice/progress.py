"""What each learner has done, kept in SQLite."""

import json
import sqlite3
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import astuple, dataclass, replace
from pathlib import Path
from typing import Any

from quizgen.errors import InputError
from quizgen.exams.drafts import Draft, is_past

SCHEMA_VERSION = 2
FIRST_SCHEMA = """
CREATE TABLE IF NOT EXISTS attempt (
    learner TEXT NOT NULL, time REAL NOT NULL, topic TEXT NOT NULL, exercise TEXT NOT NULL, problem TEXT NOT NULL,
    share REAL NOT NULL, helped INTEGER NOT NULL, mistake TEXT NOT NULL, answers TEXT NOT NULL,
    UNIQUE (learner, problem, answers) ON CONFLICT IGNORE
);
CREATE TABLE IF NOT EXISTS mock (
    id TEXT PRIMARY KEY, learner TEXT NOT NULL, paper TEXT NOT NULL, questions TEXT NOT NULL,
    started REAL NOT NULL, deadline REAL NOT NULL, fields TEXT NOT NULL, finished INTEGER NOT NULL
);
"""
"""Version 2 adds the columns `stamps` and `seen` to a mock."""


@dataclass(frozen=True)
class Check:
    """One check. `problem` names the numbers; `helped` means after a hint or the solution."""

    time: float
    topic: str
    exercise: str
    problem: str
    share: float
    helped: bool
    mistake: str


@dataclass(frozen=True)
class Mock:
    """A mock exam keeps its questions as an exam does, so a later release shows the same ones."""

    id: str
    paper: str
    questions: list[dict[str, Any]]
    started: float
    deadline: float
    draft: Draft
    finished: bool


class Progress:
    """Every write is committed before its call returns."""

    def __init__(self, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        self._path, self._lock = path, threading.RLock()
        try:
            self._database = sqlite3.connect(path, isolation_level=None, check_same_thread=False)
            (version,) = self._database.execute("PRAGMA user_version").fetchone()
            if version > SCHEMA_VERSION:
                raise InputError(
                    "this progress was saved by a newer quizgen; upgrade, or choose another --data folder", str(path)
                )
            self._database.executescript(f"PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; {FIRST_SCHEMA}")
            with self._transaction():
                if self._run("PRAGMA user_version")[0][0] < SCHEMA_VERSION:
                    for column in ("stamps", "seen"):
                        self._run(f"ALTER TABLE mock ADD COLUMN {column} TEXT NOT NULL DEFAULT '{{}}'")
                    self._run(f"PRAGMA user_version = {SCHEMA_VERSION}")
        except sqlite3.DatabaseError as error:
            raise InputError(f"this cannot be opened ({error}); choose another --data folder", str(path)) from None

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process opens the file for itself."""
        return Progress, (self._path,)

    def _run(self, statement: str, *values: object) -> list[Any]:
        with self._lock:
            return self._database.execute(statement, values).fetchall()

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        with self._lock, self._database:
            self._database.execute("BEGIN IMMEDIATE")
            yield

    def record(self, learner: str, check: Check, answers: Mapping[str, str]) -> None:
        """The same answers to the same problem are recorded once."""
        typed = json.dumps(answers, sort_keys=True)
        self._run("INSERT INTO attempt VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", learner, *astuple(check), typed)

    def checks(self, learner: str) -> list[Check]:
        columns = "time, topic, exercise, problem, share, helped, mistake"
        return [
            Check(*row) for row in self._run(f"SELECT {columns} FROM attempt WHERE learner = ? ORDER BY rowid", learner)
        ]

    def start_mock(self, learner: str, name: str, paper: str, questions: list[dict[str, Any]], minutes: int) -> None:
        """Unless one of this name has been started."""
        now = time.time()
        row = name, learner, paper, json.dumps(questions), now, now + 60 * minutes
        self._run("INSERT OR IGNORE INTO mock VALUES (?, ?, ?, ?, ?, ?, '{}', 0, '{}', '{}')", *row)

    def mocks(self, learner: str, name: str = "") -> list[Mock]:
        """The learner's latest mock exams, or the one of this name."""
        columns = "id, paper, questions, started, deadline, fields, stamps, seen, finished"
        rows = self._run(
            f"SELECT {columns} FROM mock WHERE learner = ? AND ? IN ('', id) ORDER BY started DESC LIMIT 10",
            learner,
            name,
        )
        return [
            Mock(row[0], row[1], json.loads(row[2]), row[3], row[4], Draft(*map(json.loads, row[5:8])), bool(row[8]))
            for row in rows
        ]

    def save_mock(self, learner: str, name: str, edits: Draft = Draft(), *, hand_in: bool = False) -> Mock:
        """Add the edits if it is still running, finish it if its time is up, and give it as it then stands."""
        with self._transaction():
            (mock,) = self.mocks(learner, name)
            is_over = is_past(mock.deadline, time.time())
            if not mock.finished:
                draft = mock.draft if is_over else mock.draft.merged(edits)
                mock = replace(mock, draft=draft, finished=is_over or (hand_in and not draft.surprises(mock.draft)))
                row = *map(json.dumps, (draft.texts, draft.stamps, draft.seen)), mock.finished, name
                self._run("UPDATE mock SET fields = ?, stamps = ?, seen = ?, finished = ? WHERE id = ?", *row)
        return mock
