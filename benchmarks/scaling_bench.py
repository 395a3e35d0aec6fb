"""For scaling.py: a working folder that is put into a known state before each timing, and the stopwatch."""

import os
import shutil
import sys
import time
from collections.abc import Callable
from contextlib import contextmanager, suppress
from dataclasses import dataclass

import psutil
from speed import run

from quizgen import files


@dataclass(frozen=True)
class Stage:
    """A state of the working folder. `make` is given a number of `unit`s, and makes it from the stage before."""

    make: Callable[[int], object]
    before: "Stage | None" = None
    unit: str = "students"
    for_each_student: float = 1

    def amount(self, size):
        return round(size * self.for_each_student)

    def then(self, make):
        return Stage(make, self, self.unit, self.for_each_student)


class Bench:
    def __init__(self, scratch, counts_cpu):
        self.scratch, self.counts_cpu, self.kept, self.seconds = scratch, counts_cpu, {}, None

    def enter(self, stage, size):
        """Go into a fresh copy of a stage. Its path is always the same, as an exam remembers where files came from."""
        if stage and (stage, size) not in self.kept:
            self.enter(stage.before, size)
            stage.make(stage.amount(size))
            self.keep(stage, size)
            return
        os.chdir(self.scratch)
        shutil.rmtree("work", ignore_errors=True)
        (self.scratch / "work").mkdir()
        if stage:
            shutil.copytree(self.kept[stage, size], "work", dirs_exist_ok=True)
        os.chdir("work")
        files.forget()

    def keep(self, stage, size):
        if (stage, size) not in self.kept:
            self.kept[stage, size] = shutil.copytree(".", self.scratch / f"stage-{len(self.kept)}")

    def warm_up(self):
        """Fill the caches that quizgen keeps on disk."""
        self.enter(None, 0)
        run(sys.executable, "sheet", "machine-learning")

    @contextmanager
    def timing(self):
        """It leaves the time in `seconds`."""
        clock, others = (time.process_time, cpu_of_children) if self.counts_cpu else (time.perf_counter, float)
        earlier, start = others(), clock()
        yield
        self.seconds = clock() - start + others() - earlier


def cpu_of_children():
    """The seconds of those that have ended, and of those that are running."""
    seconds = sum(os.times()[2:4])
    for child in psutil.Process().children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            seconds += sum(child.cpu_times()[:4])
    return seconds
