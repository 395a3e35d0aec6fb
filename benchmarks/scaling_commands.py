"""For scaling.py: every command, with the function of `quizgen.api` that does its work.

A function is timed while its command runs inside this process, so both get the same arguments and the same input.
"""

import argparse
import inspect
import io
import os
import shlex
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack, redirect_stderr, redirect_stdout
from dataclasses import dataclass
from functools import cached_property
from unittest.mock import patch
from urllib.request import ProxyHandler, build_opener

import psutil
import scaling_inputs as inputs
from exam_support import INSTRUCTOR, rows_of
from scaling_bench import Stage
from scaling_inputs import ABSENT, TWICE, TYPIST
from speed import run

from quizgen import api
from quizgen.cli.main import main, parser


@dataclass(frozen=True)
class Operation:
    """A command `line`, in which {amount} is the size of the input, run in a copy of the stage `start`."""

    start: Stage
    line: str
    function: str
    note: str = ""

    @property
    def command(self):
        return self.line.partition(" ")[0]

    def label(self, name):
        return ", ".join(filter(None, [f"`{name}`", self.note]))

    @cached_property
    def done(self):
        """The stage that it leaves."""
        return self.start.then(self.run_here)

    def arguments(self, amount):
        return shlex.split(self.line.format(amount=amount))

    def run_here(self, amount):
        with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()) as errors:
            status = main(self.arguments(amount))
        if status:
            sys.exit(f"quizgen {self.line} failed: {errors.getvalue()}")

    def as_command(self, bench, size):
        bench.enter(self.start, size)
        with bench.timing():
            run(sys.executable, *self.arguments(self.start.amount(size)))
        bench.keep(self.done, size)
        return bench.seconds

    def as_call(self, bench, size):
        bench.enter(self.start, size)
        name, bench.seconds = self.function.removeprefix("api."), None
        function = getattr(api, name)

        def timed(*arguments, **options):
            options.pop("workers", None)  # The function's own default is timed.
            with bench.timing():
                result = function(*arguments, **options)
                return list(result) if isinstance(result, Iterator) else result

        with patch.object(api, name, timed):
            self.run_here(self.start.amount(size))
        assert bench.seconds, f"quizgen {self.line} does not call {self.function}"
        return bench.seconds


class Boxes(Operation):
    """The one function that no command calls."""

    def run_here(self, amount):
        api.boxes("exam", TYPIST)


class Server(Operation):
    """It is timed until it has sent its first page."""

    def as_command(self, bench, size):
        command = [sys.executable, "-P", "-m", "quizgen", *self.arguments(size)]
        return self.timed(bench, size, lambda sink: subprocess.Popen(command, stdout=sink, stderr=subprocess.DEVNULL))

    def as_call(self, bench, size):
        """The call never returns, so it is made in a fork of this process."""

        def fork(sink):
            if pid := os.fork():
                return psutil.Process(pid)
            try:
                os.dup2(sink, 1)
                os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
                with redirect_stdout(os.fdopen(1, "w")), redirect_stderr(io.StringIO()):
                    main(self.arguments(size))
            finally:
                os._exit(1)

        return self.timed(bench, size, fork)

    def timed(self, bench, size, start):
        """`start` is given where the server is to print, and returns its process."""
        bench.enter(self.start, size)
        source, sink = os.pipe()
        with os.fdopen(source) as printed, ExitStack() as ending, bench.timing():
            server = start(sink)
            os.close(sink)
            for step in (printed.read, server.wait, server.kill):  # Last first. The pipe ends with its last worker.
                ending.callback(step)
            address = printed.readline().strip()
            if self.command == "host":
                address = rows_of(INSTRUCTOR / "links.csv")[0]["link"]
            build_opener(ProxyHandler({})).open(address, timeout=120).read()
        return bench.seconds


OWN = Stage(inputs.own_exercises, unit="own exercises", for_each_student=0.3)
PAPER = Stage(inputs.long_paper, unit="questions", for_each_student=0.3)
SEEDS = Stage(lambda _: None, unit="seeds", for_each_student=0.5)
PROGRESS = Stage(inputs.progress, unit="stored checks", for_each_student=5)
PILE = Stage(inputs.pile, unit="scripts", for_each_student=0.2)

BUILD = Operation(
    Stage(inputs.paper_and_roster), "build paper.toml --roster roster.csv --spares 0 -o exam", "api.build"
)
ANSWERED = BUILD.done.then(inputs.typed_answers)
GRADE = Operation(ANSWERED, "grade exam answers.csv second.csv --settle", "api.grade")
RETURN = Operation(GRADE.done, "return exam", "api.return_scripts")
RELEASE = Operation(RETURN.done, "release exam --anyway", "api.release", "after `return`")
SITTING = BUILD.done.then(inputs.open_sittings)
END = Operation(SITTING, "sittings exam --end", "api.end_sittings", "ending everyone's")
MARKING = ANSWERED.then(inputs.work_for_markers)

OPERATIONS = [
    Operation(OWN, "list --folder own", "api.contents"),
    Operation(OWN, "new another --toml -o own", "api.new"),
    Operation(OWN, "untranslated zh --folder own", "api.untranslated"),
    Operation(SEEDS, "check naive-bayes --seeds {amount}", "api.check"),
    Operation(PAPER, "sheet paper.toml --seed {amount}", "api.sheet"),
    Operation(PAPER, "solve paper.toml --seed {amount}", "api.solve"),
    Server(PROGRESS, "serve --port 0 --no-browser --data .", "", "to its first page"),
    BUILD,
    Operation(BUILD.done, "build paper.toml --roster late-roster.csv --add -o exam", "api.build", "adding one"),
    Operation(BUILD.done, "reprint exam", "api.reprint"),
    Operation(BUILD.done, f"redraw exam {TYPIST}", "api.redraw"),
    Boxes(BUILD.done, "", "api.boxes"),
    Operation(BUILD.done, "export exam --to moodle -o quiz.xml", "api.export", "to Moodle"),
    Operation(BUILD.done, "export exam --to canvas -o quiz.zip", "api.export", "to Canvas"),
    Operation(PILE, "scan exam pile.pdf", "api.scan"),
    GRADE,
    Operation(GRADE.done, "grade exam", "api.grade", "again"),
    Operation(GRADE.done, "withdraw exam second.csv", "api.withdraw"),
    Operation(GRADE.done, f"choose exam {TWICE} 1", "api.choose"),
    Operation(GRADE.done, f"override exam {TYPIST} 1 2 --reason Appeal", "api.override"),
    Operation(GRADE.done, f"extend exam {ABSENT[0]} --extra-time 30min", "api.extend"),
    Server(MARKING, "desk exam --port 0 --no-browser", "api.desk", "to its first page"),
    RETURN,
    RELEASE,
    Operation(RELEASE.done, "release exam --take-back", "api.take_back", "taking it back"),
    Server(BUILD.done, "host exam --port 0", "api.host", "to its first page"),
    Operation(SITTING, "links exam", "api.links"),
    Operation(SITTING, f"links exam --revoke {TYPIST}", "api.revoke_link", "revoking one"),
    Operation(SITTING, f"links exam --reissue {TYPIST}", "api.reissue_link", "reissuing one"),
    Operation(SITTING, "sittings exam", "api.sittings"),
    END,
    Operation(END.done, f"reopen exam {TYPIST}", "api.reopen"),
]


def lacking_operations():
    """The commands and public functions that have no row."""
    (commands,) = (action.choices for action in parser()._actions if isinstance(action, argparse._SubParsersAction))
    functions = [f"api.{name}" for name in api.__all__ if inspect.isfunction(getattr(api, name))]
    timed = {name for each in OPERATIONS for name in (each.command, each.function)}
    return [name for name in (*commands, *functions) if name not in timed]
