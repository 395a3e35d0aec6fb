"""The server's picture of the class: each student's standing, as the regrading processes report it."""

import math
import multiprocessing
import threading
import time
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError, ProcessPoolExecutor
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from pathlib import Path

from quizgen.errors import InputError, KeyMismatchError
from quizgen.exams.roster import Student
from quizgen.grading.tasks import Queue, Standing, Task
from quizgen.parallel import cores
from quizgen.web.desk import regrader
from quizgen.web.desk.regrader import Step, Survey, share_of
from quizgen.web.desk.script_view import ScriptView

SECONDS_BETWEEN_LOOKS = 0.5
"""At the record, for what has been added."""
SECONDS_OF_QUIET, SECONDS_AT_WORK = 0.25, 10
"""A marker's browser may need the same cores. So after a save, unless a page waits for its marks, no step begins for a
moment, and one core is left free for a while."""


@dataclass
class _Share:
    """One regrading process. `began` is when its last finished step did."""

    pool: ProcessPoolExecutor
    wake: threading.Event = field(default_factory=threading.Event)
    began: float = 0
    pending: frozenset[str] = frozenset()
    fault: str = ""
    failed: float = 0
    """When the step began that met the last fault."""


@dataclass(frozen=True)
class Row:
    """A standing, which is known to have held at the moment `since`, when the record had `seen` decisions."""

    standing: Standing
    since: float
    seen: int


class Board:
    """Students are named by their keys here, as `Exam.student_key` gives them."""

    def __init__(self, folder: Path, processes: int) -> None:
        self.survey = Survey()
        self.rows: dict[str, Row] = {}
        """It is replaced and never changed, so that a page may go through it while the next step arrives."""
        self._general = Row(Standing(Student(), "", None, Counter(), ()), 0, 0)
        """Holds the tasks that are in no grade."""
        self._folder, self._processes, self._is_open = folder, processes, True
        self._changed = threading.Condition()
        self._awaited: list[str] = []
        self._saved = -math.inf
        self._cores = threading.Semaphore(max(cores() - 1, 1))
        self._decided: dict[tuple[str, str], float] = {}
        self._shares = [_Share(self._pool(n)) for n in range(processes)]
        for n in range(processes):
            threading.Thread(target=self._follow, args=(n,), daemon=True).start()

    def _pool(self, share: int) -> ProcessPoolExecutor:
        context = multiprocessing.get_context("spawn")
        return ProcessPoolExecutor(1, context, regrader.begin, (self._folder, share, self._processes))

    def close(self) -> None:
        self._is_open = False
        for share in self._shares:
            share.pool.shutdown(wait=False, cancel_futures=True)

    def _follow(self, number: int) -> None:
        share = self._shares[number]
        while self._is_open:
            is_awaited = share.wake.wait(max(self._saved + SECONDS_OF_QUIET - time.monotonic(), 0))
            try:
                with nullcontext() if is_awaited or time.monotonic() > self._saved + SECONDS_AT_WORK else self._cores:
                    share.wake.clear()
                    began = time.monotonic()
                    self._take(number, share.pool.submit(regrader.step, list(self._awaited)).result(), began)
            except (BrokenExecutor, CancelledError):
                time.sleep(SECONDS_BETWEEN_LOOKS)
                share.pool = self._pool(number) if self._is_open else share.pool
            except Exception as error:  # Whatever it is, the markers must hear of it, and it may be mended meanwhile.
                with self._changed:
                    share.fault = str(error) if isinstance(error, InputError | KeyMismatchError) else repr(error)
                    share.failed = began
                    self._changed.notify_all()
            if share.fault or not share.pending:
                share.wake.wait(SECONDS_BETWEEN_LOOKS)

    def _take(self, number: int, step: Step, began: float) -> None:
        with self._changed:
            rows = dict(self.rows)
            standings = {key: row.standing for key, row in rows.items()} | step.standings
            present = set(step.survey.students)
            for key in (key for key in standings if share_of(key, self._processes) == number):
                if key not in present:
                    del rows[key]
                elif key not in step.pending:
                    rows[key] = Row(standings[key], began, step.survey.seen)
            self.rows, share = rows, self._shares[number]
            share.began, share.pending, share.fault = began, step.pending, ""
            if began == max(each.began for each in self._shares):
                self.survey = step.survey
                self._general = Row(replace(self._general.standing, tasks=step.survey.tasks), began, step.survey.seen)
            self._changed.notify_all()

    @property
    def fault(self) -> str:
        """Why nothing can be graded at present."""
        return next((share.fault for share in self._shares if share.fault), "")

    @property
    def pending(self) -> int:
        """How many scripts are still to be marked, or marked again."""
        return sum(len(share.pending) for share in self._shares)

    def decided(self, tasks: Iterable[tuple[str, str]]) -> None:
        """Hide the tasks of these students and fields until their scripts have been marked again."""
        self._decided |= dict.fromkeys(tasks, time.monotonic())
        self._saved = time.monotonic()

    def tasks(self, *queues: Queue) -> Iterator[tuple[Task, Row]]:
        """Those of these queues, or of all, with the marked written parts."""
        for row in (*self.rows.values(), self._general):
            yield from ((task, row) for task in row.standing.tasks if not queues or task.queue in queues)

    def is_open(self, task: Task, row: Row) -> bool:
        return not task.is_done and self._decided.get((task.student, task.field), 0) < row.since

    def catch_up(self, seconds: float, students: Collection[str] | None = None) -> bool:
        """Wait so long at most until these students, or all, stand as the record now has it; say whether they do."""
        now = time.monotonic()

        def is_current() -> bool:
            if students is None:
                return all(share.began > now and not share.pending for share in self._shares)
            shares = [(key, self._shares[share_of(key, self._processes)]) for key in students]
            return self._general.since > now and all(
                each.began > now and key not in each.pending for key, each in shares
            )

        self._awaited = list(students or ())
        for share in self._shares:
            share.wake.set()
        with self._changed:
            self._changed.wait_for(lambda: is_current() or any(each.failed > now for each in self._shares), seconds)
            return is_current()

    def script(self, student: str, question: int) -> ScriptView:
        pool = self._shares[share_of(student, self._processes)].pool
        return pool.submit(regrader.script, student, question).result()
