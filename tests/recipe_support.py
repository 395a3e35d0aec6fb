"""Shortcuts for the tests of questions in one TOML file."""

import re
from pathlib import Path
from random import Random
from tempfile import mkdtemp

from quizgen.papers.bank import Source
from quizgen.papers.catalogue import Catalogue
from quizgen.papers.paper import Paper, Slot
from quizgen.papers.variants import make_question
from quizgen.papers.verification import verify
from quizgen.render.documents import views

GUIDE = Path(__file__).parents[1] / "docs" / "questions.md"
SCREENING, PAPER, SHORTEST, MIXED = re.findall(r"(?ms)^```toml\n(.*?)^```", GUIDE.read_text("utf-8"))


def saved(folder, **texts):
    (Path(folder) / "exercises").mkdir(parents=True, exist_ok=True)
    for name, text in texts.items():
        (Path(folder) / "exercises" / f"{name}.toml").write_text(text, "utf-8", newline="")
    return Path(folder).resolve()


def posed(scratch, text, given=None, seed=0):
    """The verified question that `text` states. Each gets a folder of its own, as a file is read only once."""
    source = Source("mine", given=given)
    question = make_question(
        Slot((source,)), source, Catalogue((saved(mkdtemp(dir=scratch), mine=text),)), Random(seed)
    )
    verify(question.problem)
    return question


def view(question, language="en"):
    catalogue = Catalogue((question.problem.exercise.source.parents[1],))
    return views(Paper(language=language, catalogue=catalogue), [question])[0]


def formulas(question):
    """The displayed formulas of the worked solution."""
    return [block.latex for block in view(question).solution if hasattr(block, "latex")]
