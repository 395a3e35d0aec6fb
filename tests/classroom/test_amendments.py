"""After marking.toml or a key has changed, `reprint` prints what grading uses, and `grade` says when it is needed."""

import json
import re
import shutil
from pathlib import Path

import pytest
from exam_support import EXAMPLE, INSTRUCTOR, grade, rows_of, scores, table, waits
from openpyxl import load_workbook
from page_support import texts

from quizgen import api
from quizgen.errors import InputError

PAPER = """
folders = ["own"]
[[question]]
exercise = "screening"
[[question]]
exercise = "concept"
points = 5
given = { prompt = "Which is even?", choices = ["three", "four", "six"], correct = 1, explanation = "Old argument." }
"""
CORRECTION = '[[correction]]\nquestion = 2\ncorrect = 2\naccept = 3\nreason = "Our <slip> #1."\n'


@pytest.fixture
def exam(quizgen):
    shutil.copytree(EXAMPLE / "own", "own")
    Path("paper.toml").write_text(PAPER)
    api.build("paper.toml", "exam", roster=table("roster.csv", {"student": "1"}), spares=1, formats=["md"])
    return quizgen


def mark_by(text):
    (INSTRUCTOR / "marking.toml").write_text(text)


def printed(folder, student="1"):
    (path,) = Path("exam").glob(f"**/{folder}/*-{student}-*.md")
    return path.read_text("utf-8").replace("\\", "")


def outdated(*files, **options):
    return [note.where for note in grade(*files, **options).review if note.kind == "outdated print"]


def add_student(student):
    api.build("paper.toml", "exam", roster=table("late.csv", {"student": student}), add=True, formats=["md"])


def test_a_correction_reaches_keys_and_solutions_but_not_the_papers(exam):
    paper = printed("students")
    assert not outdated(table("a.csv", {"student": "1", "q2.choice": "B"}))
    mark_by(CORRECTION)
    assert "quizgen reprint" in exam("grade", "exam", "--no-feedback")[1]
    add_student("2")
    assert outdated() == ["q2"] and "Also accepted: C" in printed("keys", "2")
    Path("paper.toml").write_text(PAPER.replace("correct = 1", "correct = 2"))  # Mended for next year.
    assert exam("reprint", "exam", "--keys")[0] == 0 and not outdated() and printed("students") == paper
    Path("paper.toml").write_text(PAPER)
    for text in (printed("keys"), printed("solutions")):
        assert re.findall(r"\$(?:[a-z]+\{)?([ABC])\}?\$", text.partition("Question 2")[2])[-1] == "B"
        assert "Also accepted: C" in text and "has been corrected" in text and "Old argument" not in text
    mark_by("")
    assert outdated() == ["q2"]
    api.reprint("exam")
    assert not outdated() and "Old argument" in printed("solutions") and "accepted" not in printed("keys")


@pytest.mark.parametrize("form", ["pdf", "html"])
def test_a_correction_for_one_letter_is_on_that_letter_s_key(quizgen, form):
    Path("paper.toml").write_text('[[question]]\nexercise = "polynomial-count"')
    roster = table("roster.csv", *({"student": n, "variant": letter} for n, letter in enumerate("AAB", 1)))
    api.build("paper.toml", "exam", roster=roster, variants=2, spares=0, formats=["md"])
    part = next(column[3:] for column in rows_of(INSTRUCTOR / "key.csv")[0] if column.startswith("q1."))
    mark_by(f'[[correction]]\nquestion = 1\nvariant = "A"\npart = "{part}"\naccept = 98765\nreason = "Our <slip> #1."')
    found = scores(grade(table("a.csv", *({"student": n, f"q1.{part}": 98765} for n in (1, 2, 3)))))
    assert found["1"] == found["2"] > found["3"] == 0
    api.reprint("exam", formats=[form])
    for folder in ("keys", "solutions"):
        paths = (INSTRUCTOR / folder / f"{letter}.{form}" for letter in "AB")
        a, b = (" ".join(texts(path)) if form == "pdf" else path.read_text("utf-8") for path in paths)
        assert "98765" in a and "98765" not in b and ("<slip> #1" if form == "pdf" else "&lt;slip&gt; #1") in a


def test_a_mended_solver_reaches_every_key(exam):
    before, (copy,) = printed("keys"), INSTRUCTOR.glob("folders/**/screening.toml")
    copy.write_text(copy.read_text().replace('"p*hit / positive"', '"p*hit / positive / 2"'))
    shutil.copy(copy, "own/exercises")
    for reprint in (api.reprint, api.reprint_keys):
        with pytest.raises(InputError, match="--corrected-key"):
            reprint("exam")
    shutil.copy(EXAMPLE / "own/exercises/screening.toml", "own/exercises")
    assert outdated(table("a.csv", {"student": "1", "q2.choice": "A"}), corrected_key=True) == ["q1"]
    with pytest.raises(InputError, match="copy the mended file"):
        api.reprint("exam")
    api.reprint_keys("exam")
    variants = json.loads((INSTRUCTOR / "exam.json").read_bytes())["variants"]
    assert all("first_key" in variant["questions"][0] for variant in variants) and not outdated()
    assert "has been corrected" in printed("keys") and set(before.splitlines()) - set(printed("keys").splitlines())
    shutil.copy(copy, "own/exercises")
    assert api.reprint("exam").papers == 2


def test_new_points_and_rules_are_printed_from_marking_toml_alone(exam):
    old_book = load_workbook(INSTRUCTOR / "entry.xlsx")
    mark_by("digits = 4\ncredits = { carried = 0.25 }\n[q1]\nweights = { positive = 1, ill = 4 }\n[q2]\npoints = 8")
    assert "New points in q1, q2" in exam("reprint", "exam")[1]
    add_student("2")
    api.redraw("exam", "1")
    for text in (printed("students"), printed("students", "2")):
        assert all(each in text for each in ("4 significant", "25%", "18 points in all", "2 points", "8 points"))
    assert "scaled" not in printed("keys", "2") and "New points" not in exam("reprint", "exam")[1]
    assert "q2.score\nout of 8" in [cell.value for cell in load_workbook(INSTRUCTOR / "entry.xlsx").active[2]]

    sheet = old_book.active
    column = [cell.value for cell in sheet[2]].index("q2.score\nout of 5") + 1
    sheet.cell(3, column, 4), sheet.cell(4, column, 7), sheet.cell(4, 1, "2"), sheet.cell(4, 3, "")
    old_book.save("old.xlsx")
    results = grade(marks=["old.xlsx"])
    assert scores(results)["1"] == 6.4 and "bad mark" in waits(results)["2"]
    assert scores(grade(marks=[table("new.csv", {"student": "2", "q2.score": 7})]))["2"] == 7


@pytest.mark.parametrize("is_filed", [True, False])
def test_once_marking_has_begun_a_score_keeps_its_meaning(exam, is_filed):
    book = load_workbook(INSTRUCTOR / "entry.xlsx")
    book.active.cell(3, [cell.value for cell in book.active[2]].index("q2.score\nout of 5") + 1, 4)
    book.save(mine := "mine.xlsx" if is_filed else INSTRUCTOR / "entry.xlsx")
    if is_filed:
        grade(marks=[mine])
    mark_by("[q1]\nweights = { positive = 0 }\n[q2]\npoints = 8")
    assert "printed points stay in q1, q2" in exam("reprint", "exam")[1]
    key = printed("keys")
    assert "Part (a) does not count" in key and "scaled to: (a) 0, (b) 10" in key and "scaled to: 8" in key
    assert "15 points in all" in printed("students") and scores(grade(marks=[mine])) == {"1": 6.4}
    mark_by("[q2]\ndropped = true")
    assert outdated() == ["q1, q2"]
    api.reprint("exam")
    assert "This question does not count" in printed("solutions")


def test_a_trial_of_the_key_says_that_it_leaves_out_corrections(exam):
    assert "leaves out the corrections" not in exam("grade", "exam", INSTRUCTOR / "key.csv")[1]
    mark_by(CORRECTION)
    assert "leaves out the corrections" in exam("grade", "exam", INSTRUCTOR / "key.csv")[1]


def test_withdrawn_scores_keep_their_meaning_for_when_they_return(exam):
    grade(marks=[table("mine.csv", {"student": "1", "q2.score": 4})])
    api.withdraw("exam", "mine.csv")
    mark_by("[q2]\npoints = 8")
    assert api.reprint("exam").old_points == [2] and scores(grade(marks=["mine.csv"])) == {"1": 6.4}


@pytest.mark.parametrize("cell", ["A4", "C3", "Z3"], ids=["a spare's sitter", "another variant", "a remark"])
def test_new_points_replace_no_workbook_that_has_been_typed_in(exam, cell):
    book = load_workbook(INSTRUCTOR / "entry.xlsx")
    book.active[cell] = "1"
    book.save(INSTRUCTOR / "entry.xlsx")
    mark_by("[q2]\npoints = 8")
    assert api.reprint("exam").old_points == [2] and load_workbook(INSTRUCTOR / "entry.xlsx").active[cell].value == "1"


def test_a_zero_for_a_part_without_points_is_no_mark_once_it_counts(exam):
    mark_by("[q1]\nweights = { positive = 0 }")
    assert api.reprint("exam").new_points == [1]
    row = {"student": "1", "q1.positive.score": 0, "q1.ill.score": 0, "q2.score": 0}
    assert not grade(marks=[table("mine.csv", row)]).waiting
    mark_by("[q1]\nweights = { positive = 1 }")
    assert scores(results := grade()) == {"1": 0} and waits(results) == {"1": {"bad mark"}}


def test_a_score_is_out_of_what_its_heading_says_however_that_is_typed(exam):
    def graded(heading, score):
        results = grade(marks=[table("mine.csv", {"student": "1", "q1.score": 0, heading: score})])
        api.withdraw("exam", "mine.csv")
        return None if results.waiting else scores(results)["1"]

    for heading in ("Q2.SCORE OUT OF 20", "q2.score (out of 20)", "q2.score out of 20 points", "q2.score out of ２０"):
        assert graded(heading, 4) == 1, heading
    assert graded("q2.score out of 2,5", 2) == 4
    assert [graded("q2.score out of 2", beyond) for beyond in ("3", "+3", "3½")] == [None] * 3
    assert graded("q2.score out of 0", 0) is None
