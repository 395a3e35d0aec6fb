"""Spread work over processes, with the same results in the same order for any number of them."""

import gc
import os
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

T = TypeVar("T")
R = TypeVar("R")

FEWEST_FOR_A_POOL = 4
LARGEST_BATCH = 10
BATCHES_A_WORKER = 25
"""The others stand idle during the last batch, so it must be a small share of the work."""
MOST_ON_WINDOWS = 61
OBJECTS_BETWEEN_COLLECTIONS = 50_000
"""Python's own 700 spends up to a fifth of a short command on searches that find almost nothing."""

_task: list[Callable[[Any], Any]] = []


@dataclass(frozen=True)
class Workers:
    """How many processes to use (0 for one a core), and whether long work shows its progress on a terminal."""

    count: int = 1
    progress: bool = False

    def map(self, task: Callable[[T], R], items: Sequence[T], label: str) -> Iterator[R]:
        results = self._results(task, items)
        if not (self.progress and sys.stderr.isatty()):
            yield from results
            return
        from tqdm import tqdm

        tqdm.monitor_interval = 0  # No thread of its own: a process that has threads is not safe to fork.
        yield from tqdm(results, desc=label, total=len(items), delay=1, leave=False, miniters=1)

    def _results(self, task: Callable[[T], R], items: Sequence[T]) -> Iterator[R]:
        count = min(self.count or cores(), len(items))
        if sys.platform == "win32":
            count = min(count, MOST_ON_WINDOWS)
        if count < 2 or len(items) < FEWEST_FOR_A_POOL:
            yield from map(task, items)
            return
        import multiprocessing
        from concurrent.futures import ProcessPoolExecutor

        # Typst keeps threads, which a forked process would wait for in vain.
        context = multiprocessing.get_context("spawn" if "typst" in sys.modules else None)
        pool = ProcessPoolExecutor(count, context, initializer=_take, initargs=(task,))
        try:
            yield from pool.map(
                _run, items, chunksize=max(1, min(LARGEST_BATCH, len(items) // (BATCHES_A_WORKER * count)))
            )
        finally:
            pool.shutdown(cancel_futures=True)


def cores() -> int:
    """Those that this process may use, which in a container or a batch job are fewer than the computer has."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def collect_garbage_seldom() -> None:
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)


def _take(task: Callable[[Any], Any]) -> None:
    _task[:] = [task]
    gc.freeze()  # A search through what was inherited would copy all its memory.
    collect_garbage_seldom()
    end_with_parent()


def end_with_parent() -> None:
    """Make this child process end when its parent does, however that ends."""
    import multiprocessing

    def watch() -> None:
        parent = multiprocessing.parent_process()
        assert parent
        parent.join()
        os._exit(0)

    threading.Thread(target=watch, daemon=True).start()


def _run(item: Any) -> Any:
    return _task[0](item)
