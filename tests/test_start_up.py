"""What a process loads and sets before it does any work."""

import subprocess
import sys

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
