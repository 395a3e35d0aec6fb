"""What each learner has done, kept in SQLite."""

import json
import sqlite3
import threading
import time
import weakref
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import astuple, dataclass, replace
from pathlib import Path
from typing import Any

from quizgen.errors import InputError
from quizgen.exams.drafts import Draft, is_past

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
SHOWING = """
CREATE TABLE IF NOT EXISTS showing (
    problem TEXT NOT NULL, mistake TEXT NOT NULL, edition TEXT NOT NULL, shows INTEGER NOT NULL,
    PRIMARY KEY (problem, mistake)
);
"""
"""What `revealing` has worked out. It can be worked out again and earlier releases pass it over, so it has no version."""
MIGRATIONS = {
    2: [f"ALTER TABLE mock ADD COLUMN {column} TEXT NOT NULL DEFAULT '{{}}'" for column in ("stamps", "seen")],
    3: [
        "ALTER TABLE attempt RENAME TO unique_attempt",
        """CREATE TABLE attempt (
            learner TEXT NOT NULL, time REAL NOT NULL, topic TEXT NOT NULL, exercise TEXT NOT NULL,
            problem TEXT NOT NULL, share REAL NOT NULL, helped INTEGER NOT NULL, mistake TEXT NOT NULL,
            has_wrong INTEGER NOT NULL, answers TEXT NOT NULL
        )""",
        """INSERT INTO attempt SELECT learner, time, topic, exercise, problem, share, helped, mistake,
            mistake != '' OR share = 0, answers FROM unique_attempt ORDER BY rowid""",
        "DROP TABLE unique_attempt",
        "CREATE INDEX attempt_by_problem ON attempt (learner, problem)",
        "CREATE TABLE help (learner TEXT NOT NULL, problem TEXT NOT NULL, time REAL NOT NULL, UNIQUE (learner, problem))",
        "INSERT INTO help SELECT learner, problem, min(time) FROM attempt WHERE helped GROUP BY learner, problem",
        "ALTER TABLE mock ADD COLUMN timed_out INTEGER NOT NULL DEFAULT 0",
        "ALTER TABLE mock ADD COLUMN marks TEXT NOT NULL DEFAULT '{}'",
    ],
}
"""What makes each version from the one before. A new file goes through them all."""
SCHEMA_VERSION = max(MIGRATIONS)
UNSCORED = -1
"""The `share` of a check of unfinished work. It is kept only for the mistake that it named."""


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
    has_wrong: bool = False
    """Whether an entry was wrong, and not merely blank. Checking a row at a time gives a low `share` without this."""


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
    timed_out: bool
    marks: dict[str, float]
    """The points earned, once it is marked. `mock_marks` knows the keys."""


class Progress:
    """Every write is committed before its call returns."""

    def __init__(self, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        self._path, self._lock = path, threading.RLock()
        try:
            self._database = sqlite3.connect(path, isolation_level=None, check_same_thread=False)
            weakref.finalize(self, self._database.close).atexit = False  # At exit, a thread may still be using it.
            (version,) = self._database.execute("PRAGMA user_version").fetchone()
            if version > SCHEMA_VERSION:
                raise InputError(
                    "this progress was saved by a newer quizgen; upgrade, or choose another --data folder", str(path)
                )
            self._database.executescript(
                f"PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; {FIRST_SCHEMA}{SHOWING}"
            )
            with self._transaction():
                (version,) = self._run("PRAGMA user_version")[0]  # Another process may have got here first.
                for step in (step for step in MIGRATIONS if step > version):
                    for statement in (*MIGRATIONS[step], f"PRAGMA user_version = {step}"):
                        self._run(statement)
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
        """Every check is kept, unless it only repeats the answers of the problem's latest one, scored or unscored like it."""
        typed = json.dumps(answers, sort_keys=True)
        latest = """SELECT answers FROM attempt WHERE learner = ? AND problem = ? AND (share = ?) = ?
            ORDER BY rowid DESC LIMIT 1"""
        with self._transaction():
            if self._run(latest, learner, check.problem, UNSCORED, check.share == UNSCORED) != [(typed,)]:
                self._run("INSERT INTO attempt VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", learner, *astuple(check), typed)

    def mark_helped(self, learner: str, problem: str) -> None:
        """Note that a hint or the solution of this problem was shown. Checks made before it stay as they are."""
        self._run("INSERT OR IGNORE INTO help VALUES (?, ?, ?)", learner, problem, time.time())

    def was_helped(self, learner: str, problem: str) -> bool:
        return bool(self._run("SELECT 1 FROM help WHERE learner = ? AND problem = ?", learner, problem))

    def helped(self, learner: str) -> dict[str, float]:
        """When each problem was first helped."""
        return dict(self._run("SELECT problem, time FROM help WHERE learner = ?", learner))

    def checks(self, learner: str) -> list[Check]:
        """Those that were scored, oldest first."""
        return self._checks(learner, f"share != {UNSCORED}")

    def mistaken_checks(self, learner: str) -> list[Check]:
        """Those that named a mistake, scored or not, oldest first."""
        return self._checks(learner, "mistake != ''")

    def _checks(self, learner: str, condition: str) -> list[Check]:
        columns = "time, topic, exercise, problem, share, helped, mistake, has_wrong"
        rows = self._run(f"SELECT {columns} FROM attempt WHERE learner = ? AND {condition} ORDER BY rowid", learner)
        return [Check(*row) for row in rows]

    def showing(self, edition: str, problem: str, mistake: str) -> bool | None:
        """Whether the mistake would show in the problem, if that was worked out for this edition of the exercises."""
        query = "SELECT shows FROM showing WHERE edition = ? AND problem = ? AND mistake = ?"
        return next((bool(shows) for (shows,) in self._run(query, edition, problem, mistake)), None)

    def keep_showing(self, edition: str, problem: str, mistake: str, shows: bool) -> None:
        """It takes the place of another edition's finding."""
        self._run("INSERT OR REPLACE INTO showing VALUES (?, ?, ?, ?)", problem, mistake, edition, shows)

    def start_mock(self, learner: str, name: str, paper: str, questions: list[dict[str, Any]], minutes: int) -> None:
        """Unless one of this name has been started."""
        now = time.time()
        row = name, learner, paper, json.dumps(questions), now, now + 60 * minutes
        self._run("INSERT OR IGNORE INTO mock VALUES (?, ?, ?, ?, ?, ?, '{}', 0, '{}', '{}', 0, '{}')", *row)

    def mocks(self, learner: str, name: str = "") -> list[Mock]:
        """The learner's latest mock exams, or the one of this name."""
        columns = "id, paper, questions, started, deadline, fields, stamps, seen, finished, timed_out, marks"
        rows = self._run(
            f"SELECT {columns} FROM mock WHERE learner = ? AND ? IN ('', id) ORDER BY started DESC LIMIT 10",
            learner,
            name,
        )
        return [_mock(*row) for row in rows]

    def save_mock(self, learner: str, name: str, edits: Draft = Draft(), *, hand_in: bool = False) -> Mock:
        """Add the edits if it is still running, finish it if its time is up, and give it as it then stands."""
        with self._transaction():
            (mock,) = self.mocks(learner, name)
            now = time.time()
            is_over = is_past(mock.deadline, now)
            if not mock.finished:
                draft = mock.draft if is_over else mock.draft.merged(edits)
                finished = is_over or (hand_in and not draft.surprises(mock.draft))
                mock = replace(mock, draft=draft, finished=finished, timed_out=finished and now >= mock.deadline)
                row = *map(json.dumps, (draft.texts, draft.stamps, draft.seen)), finished, mock.timed_out, name
                self._run(
                    "UPDATE mock SET fields = ?, stamps = ?, seen = ?, finished = ?, timed_out = ? WHERE id = ?", *row
                )
        return mock

    def mark_mock(self, learner: str, name: str, marks: Mapping[str, float]) -> Mock:
        """Keep the points of these questions, beside those of the others."""
        with self._transaction():
            (mock,) = self.mocks(learner, name)
            mock = replace(mock, marks={**mock.marks, **marks})
            self._run("UPDATE mock SET marks = ? WHERE id = ?", json.dumps(mock.marks), name)
        return mock


def _mock(*row: Any) -> Mock:
    name, paper, questions, started, deadline, *boxes, finished, timed_out, marks = row
    draft = Draft(*map(json.loads, boxes))
    return Mock(
        name, paper, json.loads(questions), started, deadline, draft, bool(finished), bool(timed_out), json.loads(marks)
    )
