"""A small paper for the tests of sittings, a clock that they can move, and a server that they can kill."""

import json
import subprocess
import sys
import time
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path

from quizgen import api
from quizgen.exams.record import reading

PAPER = """
title = "Short quiz"
duration = 30
checks = 2

[[question]]
exercise = "hmm-forward"

[[question]]
exercise = "gaussian-boundary"

[[question]]
exercise = "concept"
given = { prompt = "Which are even?", choices = ["2", "3", "4"], correct = [1, 3] }

[[question]]
exercise = "written"
"""


def build(folder, students=0, paper=PAPER, formats=("md",), **options):
    """An exam in `folder`/exam, for students with the IDs 01, 02 and so on."""
    folder.mkdir(exist_ok=True)
    (folder / "paper.toml").write_text(paper)
    if students:
        (folder / "roster.csv").write_text(
            "id,name\n" + "".join(f"{n:02},Student {n}\n" for n in range(1, students + 1))
        )
        options |= {"roster": folder / "roster.csv", "spares": 0}
    skip = ["solutions", "keys", "workbook"]
    api.build(folder / "paper.toml", folder / "exam", formats=formats, skip=skip, **options)
    return folder / "exam"


def set_terms(exam, text="", **minutes_from_now):
    """Returns the times."""
    times = {key: datetime.fromtimestamp(time.time() // 60 * 60 + 60 * n, UTC) for key, n in minutes_from_now.items()}
    path, lines = exam / "instructor/marking.toml", "".join(f"{key} = {at.isoformat()}\n" for key, at in times.items())
    path.write_text(f"{lines}{text}\n{path.read_text()}")
    return times


def frozen(exam):
    return json.loads(Path(exam, "instructor/exam.json").read_bytes())


def scripts(exam):
    """Those that count, read without filing any."""
    with reading(Path(exam, "instructor/record.sqlite3")) as record:
        return record.entries().counted.scripts


def answers(script):
    return {field: text for field, text in script.responses.items() if text}


class Clock:
    """Moves `time.time` in this process, which is then the server's."""

    def __init__(self, monkeypatch):
        self.ahead, real = 0, time.time
        monkeypatch.setattr(time, "time", lambda: real() + self.ahead)

    def advance(self, minutes=0, seconds=0):
        self.ahead += 60 * minutes + seconds

    def go_to(self, moment, seconds=0):
        self.ahead += moment.timestamp() + seconds - time.time()


@contextmanager
def hosting(*arguments):
    """The address of a `quizgen host`, which is killed at the end, not stopped."""
    command = [sys.executable, "-m", "quizgen", "host", *map(str, arguments)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield server.stdout.readline().strip()
        finally:
            server.kill()
