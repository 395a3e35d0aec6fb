"""What a process loads and sets before it does any work."""

import os
import subprocess
import sys
import threading

from quizgen.parallel import Workers

BUILD = """
import gc, sys
from quizgen import api
before = gc.get_threshold(), gc.get_freeze_count()
api.build("paper.toml", "exam", variants=4, formats=["md"], skip=["workbook"], workers=api.Workers(2))
assert (gc.get_threshold(), gc.get_freeze_count()) == before
print(*sys.modules)
"""


def test_a_plain_build_loads_no_reader_or_algebra_and_leaves_its_caller_as_it_was(tmp_path):
    (tmp_path / "paper.toml").write_text('[[question]]\nexercise = "hmm-forward"')
    loaded = subprocess.run([sys.executable, "-c", BUILD], cwd=tmp_path, capture_output=True, text=True, check=True)
    assert not {"lark", "sympy", "scipy", "matplotlib", "quizgen.answers.reader"} & set(loaded.stdout.split())


def test_a_progress_bar_starts_no_thread_before_the_workers_are_forked(monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    before = set(threading.enumerate())
    assert list(Workers(progress=True).map(lambda _: set(threading.enumerate()) - before, [1], "")) == [set()]


def test_the_handwriting_reader_starts_no_telemetry_thread():
    script = "import psutil, quizgen.intake.handwriting.reader; print(psutil.Process().num_threads())"
    environment = {name: value for name, value in os.environ.items() if name != "ORT_DISABLE_TELEMETRY"}
    environment["OPENBLAS_NUM_THREADS"] = "1"
    assert subprocess.check_output([sys.executable, "-c", script], env=environment, text=True) == "1\n"
