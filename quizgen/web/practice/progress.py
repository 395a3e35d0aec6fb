"""What each learner has done, kept in SQLite."""

import json
import secrets
import sqlite3
import threading
import time
from collections.abc import Mapping
from dataclasses import astuple, dataclass
from pathlib import Path
from typing import Any

from quizgen.errors import InputError

SCHEMA_VERSION = 1
SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS attempt (
    learner TEXT NOT NULL, time REAL NOT NULL, topic TEXT NOT NULL, exercise TEXT NOT NULL, problem TEXT NOT NULL,
    share REAL NOT NULL, helped INTEGER NOT NULL, mistake TEXT NOT NULL, answers TEXT NOT NULL,
    UNIQUE (learner, problem, answers) ON CONFLICT IGNORE
);
CREATE TABLE IF NOT EXISTS mock (
    id TEXT PRIMARY KEY, learner TEXT NOT NULL, paper TEXT NOT NULL, questions TEXT NOT NULL,
    started REAL NOT NULL, deadline REAL NOT NULL, fields TEXT NOT NULL, finished INTEGER NOT NULL
);
PRAGMA user_version = {SCHEMA_VERSION};
COMMIT;
"""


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
    fields: dict[str, str]
    finished: bool


class Progress:
    """Every write is committed before its call returns."""

    def __init__(self, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        self._path, self._lock = path, threading.Lock()
        try:
            self._database = sqlite3.connect(path, isolation_level=None, check_same_thread=False)
            (version,) = self._database.execute("PRAGMA user_version").fetchone()
            if version > SCHEMA_VERSION:
                raise InputError(
                    "this progress was saved by a newer quizgen; upgrade, or choose another --data folder", str(path)
                )
            self._database.executescript(f"PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; {SCHEMA}")
        except sqlite3.DatabaseError as error:
            raise InputError(f"this cannot be opened ({error}); choose another --data folder", str(path)) from None

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process opens the file for itself."""
        return Progress, (self._path,)

    def _run(self, statement: str, *values: object) -> list[Any]:
        with self._lock:
            return self._database.execute(statement, values).fetchall()

    def record(self, learner: str, check: Check, answers: Mapping[str, str]) -> None:
        """The same answers to the same problem are recorded once."""
        typed = json.dumps(answers, sort_keys=True)
        self._run("INSERT INTO attempt VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", learner, *astuple(check), typed)

    def checks(self, learner: str) -> list[Check]:
        columns = "time, topic, exercise, problem, share, helped, mistake"
        return [
            Check(*row) for row in self._run(f"SELECT {columns} FROM attempt WHERE learner = ? ORDER BY rowid", learner)
        ]

    def start_mock(self, learner: str, paper: str, questions: list[dict[str, Any]], minutes: int) -> str:
        name, now = secrets.token_urlsafe(9), time.time()
        self._run(
            "INSERT INTO mock VALUES (?, ?, ?, ?, ?, ?, '{}', 0)",
            name,
            learner,
            paper,
            json.dumps(questions),
            now,
            now + 60 * minutes,
        )
        return name

    def mocks(self, learner: str, name: str = "") -> list[Mock]:
        """The learner's latest mock exams, or the one of this name."""
        columns = "id, paper, questions, started, deadline, fields, finished"
        rows = self._run(
            f"SELECT {columns} FROM mock WHERE learner = ? AND ? IN ('', id) ORDER BY started DESC LIMIT 10",
            learner,
            name,
        )
        return [
            Mock(row[0], row[1], json.loads(row[2]), row[3], row[4], json.loads(row[5]), bool(row[6])) for row in rows
        ]

    def save_mock(self, name: str, fields: Mapping[str, str], *, finished: bool) -> None:
        self._run(
            "UPDATE mock SET fields = ?, finished = ? WHERE id = ? AND NOT finished", json.dumps(fields), finished, name
        )
