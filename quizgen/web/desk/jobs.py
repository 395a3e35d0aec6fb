"""Long work that a marker starts from a page, such as making the class's PDFs. It runs in a process of its own."""

import multiprocessing
import threading
from collections.abc import Callable
from concurrent.futures import Future, ProcessPoolExecutor
from dataclasses import dataclass
from typing import Any

from quizgen.parallel import end_with_parent


@dataclass(frozen=True)
class Job:
    """`basis` stands for what it began from, so that it can be told when its outcome is out of date."""

    outcome: Future[Any]
    basis: object


class Jobs:
    """One at a time."""

    def __init__(self) -> None:
        self.latest: Job | None = None
        self._lock = threading.Lock()

    def start(self, work: Callable[[], Any], basis: object) -> None:
        """Unless one is running, as it is after a double click."""
        with self._lock:
            if not self.latest or self.latest.outcome.done():
                pool = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), end_with_parent)
                self.latest = Job(pool.submit(work), basis)
                pool.shutdown(wait=False)
