"""`instructor/desk.sqlite3`: the markers, the secrets in their links, and who has which task on their screen.

No grade depends on it. If it is lost, the markers need new links.
"""

import secrets
import sqlite3
import threading
import time
import weakref
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from quizgen.errors import InputError
from quizgen.exams.identifiers import cleaned
from quizgen.exams.record import user_name

T = TypeVar("T")

FILE = "desk.sqlite3"
VERSION = 1
SCHEMA = f"""
CREATE TABLE IF NOT EXISTS marker (name TEXT PRIMARY KEY COLLATE NOCASE, secret TEXT, is_lead INTEGER);
CREATE TABLE IF NOT EXISTS claim (task TEXT PRIMARY KEY, marker TEXT, until REAL);
PRAGMA user_version = {VERSION};
"""
CLAIM_SECONDS = 100
"""An open page renews its claims, and a browser lets one in the background do so once a minute."""
LONGEST_NAME = 60


@dataclass(frozen=True)
class Marker:
    """The lead is whoever started the desk. They alone add markers, undo others' actions, and return scripts."""

    name: str
    secret: str
    is_lead: bool


class Markers:
    def __init__(self, instructor: Path) -> None:
        path, self._lock = instructor / FILE, threading.Lock()
        path.touch(mode=0o600)
        try:
            self._database = sqlite3.connect(path, isolation_level=None, check_same_thread=False)
            weakref.finalize(self, self._database.close).atexit = False  # At exit, a thread may still be using it.
            if self._database.execute("PRAGMA user_version").fetchone()[0] > VERSION:
                raise InputError("this was written by a newer quizgen; upgrade quizgen", str(path))
            self._database.executescript(f"PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; {SCHEMA}")
        except sqlite3.DatabaseError as error:
            raise InputError(f"{error}; delete this file, and give the markers new links", str(path)) from None
        with self._transaction() as database:  # Pages that were open when the desk stopped keep what they show.
            database.execute("UPDATE claim SET until = ?", [time.time() + CLAIM_SECONDS])
        if not any(marker.is_lead for marker in self.all()):
            self.add(user_name() or "instructor", is_lead=True)

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        with self._lock, self._database:
            self._database.execute("BEGIN IMMEDIATE")
            yield self._database

    def all(self) -> list[Marker]:
        """The lead comes first."""
        with self._lock:
            rows = self._database.execute("SELECT * FROM marker ORDER BY is_lead DESC, name").fetchall()
        return [Marker(name, secret, bool(is_lead)) for name, secret, is_lead in rows]

    def with_secret(self, secret: str) -> Marker | None:
        given = secret.encode(errors="replace")
        return next((marker for marker in self.all() if secrets.compare_digest(marker.secret.encode(), given)), None)

    def add(self, typed: str, *, is_lead: bool = False) -> None:
        """One who is there already keeps their link."""
        name = cleaned(typed)
        if not 0 < len(name) <= LONGEST_NAME:
            raise InputError(f"a marker needs a name, of {LONGEST_NAME} characters at most")
        with self._transaction() as database:
            database.execute("INSERT OR IGNORE INTO marker VALUES (?, ?, ?)", [name, secrets.token_hex(16), is_lead])

    def remove(self, name: str) -> None:
        """Their link stops working, and what they decided stays."""
        with self._transaction() as database:
            database.execute("DELETE FROM marker WHERE name = ? AND NOT is_lead", [name])
            database.execute("DELETE FROM claim WHERE marker = ?", [name])

    def claims(self) -> dict[str, str]:
        """Who has each task that somebody has."""
        with self._lock:
            return dict(self._database.execute("SELECT task, marker FROM claim WHERE until > ?", [time.time()]))

    def hand_out(self, marker: str, choose: Callable[[dict[str, str]], tuple[T, Iterable[str]]]) -> T:
        """`choose` is told who has what, and gives its choice and the keys of the tasks in it, which are then the marker's."""
        with self._transaction() as database:
            database.execute("DELETE FROM claim WHERE until <= ?", [time.time()])
            chosen, tasks = choose(dict(database.execute("SELECT task, marker FROM claim")))
            rows = [(task, marker, time.time() + CLAIM_SECONDS) for task in tasks]
            database.executemany("INSERT OR REPLACE INTO claim VALUES (?, ?, ?)", rows)
        return chosen

    def renew(self, marker: str, tasks: Sequence[str]) -> None:
        self.hand_out(marker, lambda claims: (None, [task for task in tasks if claims.get(task, marker) == marker]))

    def release(self, marker: str, tasks: Sequence[str]) -> None:
        with self._transaction() as database:
            database.executemany("DELETE FROM claim WHERE marker = ? AND task = ?", [(marker, task) for task in tasks])
