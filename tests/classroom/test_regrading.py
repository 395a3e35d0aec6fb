"""Grading again: only the students whom a change can touch are marked, and the results are those of a fresh grading."""

import io
import random
import shutil
import time
from fractions import Fraction
from pathlib import Path

import pytest
from exam_support import INSTRUCTOR, QUICK, RESULTS, scores, table
from openpyxl import load_workbook
from return_support import NAMES, PAPER, RIGHT, SLIPPED, add_scan, build, build_and_mark, decide

import quizgen as package
from quizgen import api
from quizgen.errors import KeyMismatchError
from quizgen.exams.entries import Decision
from quizgen.exams.exam import open_exam
from quizgen.exams.rubrics import Rubrics, line_decision, ticks_decision
from quizgen.grading.dossiers import Dossier
from quizgen.grading.grades import Grader
from quizgen.reports import digests
from quizgen.spreadsheets import as_xlsx
from quizgen.web.desk.regrader import Regrader

CACHE, OWN = INSTRUCTOR / "cache", INSTRUCTOR / "folders" / "1"
ALL, NOBODY = set(NAMES), set()
DOUBLING = """
title = "Doubling"
question = "Double $<< a >>$. ![A dot](dot.svg)"
[given]
a = [21]
[[part]]
name = "twice"
prompt = "The double"
answer = "2*a"
"""
DOT = '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><circle r="4"/></svg>'


@pytest.fixture
def marked(quizgen, monkeypatch):
    """Who has been marked. The program counts as loaded now, whatever is being edited while the tests run."""
    found, outcome = set(), Grader.outcome
    monkeypatch.setattr(Grader, "outcome", lambda *given: found.add(given[1].student.id) or outcome(*given))
    monkeypatch.setattr(package, "LOADED", time.time_ns() + 10**12)
    return found


def write(path, text):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(text, "utf-8")


def edit(path, old, new):
    assert old in Path(path).read_text("utf-8")
    write(path, Path(path).read_text("utf-8").replace(old, new, 1))


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def regraded(marked, *files, **options):
    """Who is marked by this grading, once its twin, with no store and with every repeat in the dossiers, has agreed."""
    shutil.rmtree("twin", ignore_errors=True)
    shutil.copytree("exam", "twin", ignore=shutil.ignore_patterns("cache", "students"))
    marked.clear()
    results, students = api.grade("exam", *files, **options), set(marked)
    shutil.copy(INSTRUCTOR / "record.sqlite3", "twin/instructor")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Dossier, "drop_repeats", lambda _: None)
        assert api.grade("twin", feedback=options.get("feedback", True)) == results
    assert contents(Path("twin/instructor/results")) == contents(RESULTS)
    return students


def test_each_kind_of_change_gives_what_a_fresh_grading_gives(marked, monkeypatch, tmp_path):
    rng = random.Random(20)
    write("own/exercises/doubling.toml", DOUBLING), write("own/exercises/dot.svg", DOT), write("source/solver.py", "")
    monkeypatch.setattr(digests, "PROGRAM", [*digests.PROGRAM, tmp_path / "source"])
    monkeypatch.syspath_prepend(tmp_path / "libraries")
    terms = 'folders = ["own"]\ndue = 2020-01-01T12:00:00\ntimezone = "Europe/Berlin"\nlate_penalty = "10%"'
    build(f'{terms}{PAPER}\n[[question]]\nexercise = "doubling"')
    exam = open_exam(Path("exam"))
    rubric = Rubrics(exam.paper, []).of(3, exam.questions(exam.assigned("0103"))[2], "text")
    rows = [
        {"student": student, "Timestamp": f"2020-01-01T{hour}:00:00Z", "q4.twice": "42"} | answers
        for student, hour, answers in [("0101", 10, RIGHT), ("0102", 15, SLIPPED)]
    ]
    own = [
        {"student": student, "variant": exam.assigned(student).code, "q1.alpha": "", "q1.P": "0.2156", "q3.score": "1"}
        for student in ("0101", "0102")
    ]
    assert regraded(marked, table("form.csv", *rows)) == ALL
    assert regraded(marked) == regraded(marked, "form.csv") == NOBODY
    assert regraded(marked, table("third.csv", rows[0] | {"student": "0103"})) == {"0103"}
    rows[1]["q1.P"] = f"0.{rng.randrange(100, 200)}"
    assert regraded(marked, table("form.csv", *rows)) == {"0102"}
    assert regraded(marked, marks=[table("marks.csv", *own)]) == {"0101", "0102"}
    own[0]["q3.score"] = "2"
    assert regraded(marked, marks=[table("marks.csv", *own)]) == {"0101"}
    api.build("paper.toml", "exam", variants=1, add=True, **QUICK)  # The key index gains a paper.
    assert regraded(marked) == ALL
    page = RESULTS / "feedback/0101/feedback.html"
    changes = [
        ({"0102"}, lambda: api.override("exam", "0102", 1, 5, "The method is sound.")),
        ({"0102"}, lambda: api.extend("exam", "0102", due="2020-01-02 12:00")),
        ({"0103"}, lambda: decide(ticks_decision("0103", "q3.text", rubric, ["1"]))),
        ({"0101"}, lambda: decide(Decision("comment", "0101", "q3", "Well put."))),
        ({"0103"}, lambda: api.withdraw("exam", "third.csv")),
        ({"0101"}, page.unlink),
        ({"0101"}, lambda: edit(page, "Quiz", "Test")),
        (ALL, lambda: decide(line_decision(rubric, "1", "Names the risk", Fraction(1, 3)))),
        (ALL, lambda: edit(INSTRUCTOR / "marking.toml", "points = 5", "points = 6")),
        (ALL, lambda: edit(INSTRUCTOR / "marking.toml", "2020-01-01", "2019-12-31")),
        (ALL, lambda: edit(INSTRUCTOR / "marking.toml", "# [[c", "[[correction]]\nquestion = 2\ncorrect = 1\n# [[c")),
        (ALL, lambda: edit(OWN / "exercises/doubling.toml", "The double", "Twice as much")),
        (ALL, lambda: edit(OWN / "exercises/dot.svg", 'r="4"', 'r="3"')),
        (ALL, lambda: write(OWN / "pages/feedback.html.j2", "<< points(script.result.score) >> for the Quiz")),
        (ALL, lambda: write(OWN / "locales/en/own.po", 'msgid "Solution"\nmsgstr "Working"\n')),
        (ALL, lambda: write("source/solver.py", "# Another release with the same number")),
        (ALL, lambda: write("libraries/numpy-9.0.dist-info/METADATA", "Name: numpy")),
    ]
    for n, (touched, change) in rng.sample(list(enumerate(changes)), len(changes)):
        change()
        assert regraded(marked) == touched, n
    assert page.with_name("feedback-yours.html").is_file()
    assert regraded(marked, settle=["0103"]) == {"0103"}
    assert regraded(marked, feedback=False) == NOBODY
    assert regraded(marked) == ALL  # For their pages.
    edit(OWN / "exercises/doubling.toml", "2*a", "3*a")
    for _ in range(2):
        with pytest.raises(KeyMismatchError, match="frozen 42; today 63"):
            api.grade("exam")


def test_a_damaged_store_only_costs_time_and_a_moved_one_still_serves(marked):
    build_and_mark()
    right = {"0101": 10, "0102": 8, "0103": 7}

    def entries():
        return sorted(CACHE.glob("*.outcome"))

    for damage in [
        lambda content, other: content[: len(content) // 2],
        lambda content, other: content.replace(b'"of":"1"', b'"of":"0"'),
        lambda content, other: other,
        lambda content, other: b"",
    ]:
        kept = [path.read_bytes() for path in entries()]
        for n, path in enumerate(entries()):
            path.write_bytes(damage(kept[n], kept[n - 1]))
        marked.clear()
        assert scores(api.grade("exam", feedback=False)) == right and marked == ALL
    Path("exam").rename("moved")
    marked.clear()
    assert scores(api.grade("moved", feedback=False)) == right and marked == NOBODY
    Path("moved").rename("exam")
    api.grade("exam", table("stranger.csv", {"student": "0999"} | RIGHT), feedback=False)
    assert len(entries()) == 4
    api.withdraw("exam", "stranger.csv")
    api.grade("exam", feedback=False)
    assert len(entries()) == 3
    shutil.rmtree(CACHE)
    CACHE.write_text("A file of mine")
    assert scores(api.grade("exam", feedback=False)) == right and CACHE.read_text() == "A file of mine"


@pytest.mark.parametrize("is_during_the_run", [False, True])
def test_nothing_is_kept_from_a_program_that_was_changed_while_loaded(marked, monkeypatch, tmp_path, is_during_the_run):
    write("source/solver.py", "")
    monkeypatch.setattr(digests, "PROGRAM", [tmp_path / "source"])
    if is_during_the_run:
        outcome = Grader.outcome
        monkeypatch.setattr(Grader, "outcome", lambda *given: write("source/solver.py", "# New") or outcome(*given))
    else:
        monkeypatch.setattr(package, "LOADED", time.time_ns() - 10**10)
    build_and_mark()
    assert marked == ALL and not CACHE.exists()


def test_returning_and_releasing_again_mark_only_who_lacks_a_copy(marked):
    build_and_mark()
    first = api.release("exam")
    copies = contents(RESULTS / "returned")
    marked.clear()
    again = api.release("exam")
    assert (again.students, again.new, again.returned.made) == (first.students, [], []) and len(first.students) == 2
    assert api.return_scripts("exam").made == [] and marked == NOBODY
    assert regraded(marked) == NOBODY and contents(RESULTS / "returned") == copies
    (RESULTS / "returned/0102.pdf").unlink()
    marked.clear()
    assert api.return_scripts("exam").made == ["0102"] and marked == {"0102"}


def test_the_desk_starts_from_what_a_grading_or_an_earlier_desk_has_kept(marked):
    def standings():
        regrader, found = Regrader(Path("exam"), 0, 1), {}
        marked.clear()
        while len(found) < len(ALL):
            found |= regrader.step([]).standings
        return found

    build(formats=["pdf"])
    add_scan("0101", {"q1.alpha.0.0": "0.7", "q1.P": "0.2", "q2.choice": "B", "q3.text": "ink"})
    api.grade("exam", table("answers.csv", {"student": "0102"} | RIGHT | {"q1.P": "perhaps"}), feedback=False)
    kept = standings()
    assert marked == NOBODY and regraded(marked, feedback=False) == NOBODY
    assert {task.queue for each in kept.values() for task in each.tasks} >= {"wrong", "unreadable", "written", "absent"}
    shutil.rmtree(CACHE)
    assert standings() == kept and marked == ALL
    decide(Decision("share", "0102", "q3.text", "1/3"))
    assert standings() != kept and marked == {"0102"}
    assert standings() != kept and marked == NOBODY


def test_text_stays_text_in_a_workbook():
    texts = ["=1+1", "<r><t>x</t></r>", "http://example.org", "{=A1}", "007", "_x0041_", "a\nb"]
    sheet = load_workbook(io.BytesIO(as_xlsx({"Sheet": [texts, [1.5, None, ""]]}))).active
    assert [(cell.value.strip(), cell.data_type) for cell in sheet[1]] == [(text, "s") for text in texts]
    assert [(cell.value, cell.number_format) for cell in sheet[2][:3]] == [
        (1.5, "General"),
        (None, "General"),
        (None, "@"),
    ]
