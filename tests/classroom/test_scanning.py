"""From a roster to printed papers, handwriting, scans and grades. The keys here are worked by hand."""

import json
import shutil
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path
from random import Random

import damage
import numpy as np
import openpyxl
import pen
import pytest
from exam_support import INSTRUCTOR, RESULTS, exported, grade, scores, table, waits
from PIL import Image, ImageDraw
from scan_support import PIXELS, filled_pages, scanned

from quizgen import api
from quizgen.reports import scanning

PAPER = """
title = "Quiz"
layout = "compact"
seed = "scan"

[[question]]
exercise = "hmm-forward"
points = 5
weights = { alpha = 4, P = 1 }
[question.given]
pi = [0.6, 0.4]
A = [[0.7, 0.3], [0.4, 0.6]]
B = [[0.5, 0.5], [0.1, 0.9]]
obs = [1, 2]

[[question]]
exercise = "concept"
points = 2
given = { prompt = "Which is prime?", choices = ["Four", "Five", "Six"], correct = 2, explanation = "Five is." }

[[question]]
exercise = "perceptron"
points = 3
ask = ["updates"]
given = { classes = [[[2, 1]], [[1, 3]]] }
"""
ALPHA = {"q1.alpha.0.0": "0.3", "q1.alpha.0.1": "0.04", "q1.alpha.1.0": "0.113", "q1.alpha.1.1": "0.1026"}
UPDATES = [[2, 1, 1], [1, -2, 0], [3, -1, 1], [2, -4, 0], [4, -3, 1]]
RIGHT = (
    ALPHA
    | {"q1.P": "0.2156", "q2.choice": "B"}
    | {f"q3.updates.{n}.{k}": str(value) for n, row in enumerate(UPDATES) for k, value in enumerate(row)}
)
CARRIED = RIGHT | {"q1.alpha.1.0": "0.135", "q1.P": "0.2376"}
POOR = RIGHT | {"q1.P": "", "q2.choice": "C"}
SCRIPTS = {"0101": RIGHT, "0102": CARRIED, "0103": POOR}
EARNED = {"0101": 10, "0102": 9, "0103": 7}


@pytest.fixture(scope="module")
def sat(tmp_path_factory):
    """A folder with the exam as it was built, and each student's pages."""
    folder = tmp_path_factory.mktemp("sat")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        Path("paper.toml").write_text(PAPER)
        roster = table("roster.csv", *({"student": student, "name": f"Student {student}"} for student in SCRIPTS))
        codes = api.build("paper.toml", "exam", roster=roster, formats=["pdf"], skip=["solutions", "keys"]).codes
        pages = {student: filled_pages(code, SCRIPTS[student]) for student, code in zip(SCRIPTS, codes, strict=False)}
    return folder, codes, pages


@pytest.fixture
def pile(sat, quizgen, tmp_path):
    shutil.copytree(sat[0], tmp_path, dirs_exist_ok=True)
    return sat[2]


def scan(*files):
    return api.scan("exam", *files, feedback=False)


def unsettled(results):
    return {(box.student, box.field): box.reason for box in results.boxes if not box.settled}


def test_a_class_from_roster_to_grades(pile, quizgen):
    pages = [page for own in pile.values() for page in own] + [np.full_like(pile["0101"][0], 255)]
    Random(1).shuffle(pages)
    status, out, _ = quizgen("scan", "exam", scanned("pile.pdf", pages), "--json", "--workers", 2)
    found = json.loads(out)
    assert status == 0 and sorted(page["status"] for page in found["pages"]) == ["blank", *["read"] * 6]
    written = {(box["student"], box["field"]): box["text"] for box in found["boxes"] if box["text"]}
    assert written == {(s, field): text for s, answers in SCRIPTS.items() for field, text in answers.items() if text}
    assert {(box["student"], box["field"]) for box in found["boxes"] if not box["settled"]} == {
        ("0102", "q1.alpha.1.0"),
        ("0103", "q1.P"),
        ("0103", "q2.choice"),
    }
    assert exported() == {"0101": 10}

    workbook = openpyxl.load_workbook(RESULTS / "boxes.xlsx")
    assert len(workbook.active._images) == workbook.active.max_row - 4 == 3
    for row in workbook.active.iter_rows(min_row=5):
        row[3].value = "x" if row[0].value == "0102" else None
    workbook.save("checked.xlsx")
    assert waits(grade(marks=["checked.xlsx"])) == {"0103": {"unsettled box"}}
    workbook = openpyxl.load_workbook("checked.xlsx")
    for row in workbook.active.iter_rows(min_row=5):
        row[3].value = "x"
    workbook.save("checked.xlsx")
    from_scans = grade(marks=["checked.xlsx"])
    assert exported() == EARNED and not (RESULTS / "boxes.xlsx").exists()

    api.withdraw("exam", "pile.pdf")
    api.withdraw("exam", "checked.xlsx")
    api.withdraw("exam", 2)
    typed = grade(table("typed.csv", *({"student": student} | answers for student, answers in SCRIPTS.items())))
    assert not typed.boxes and not typed.waiting
    assert [s.data()["questions"] for s in typed.students] == [s.data()["questions"] for s in from_scans.students]


def confirm_all(name):
    workbook = openpyxl.load_workbook(RESULTS / "boxes.xlsx")
    for row in workbook.active.iter_rows(min_row=5):
        row[3].value = "x"
    workbook.save(name)
    return name


def test_a_confirmation_holds_only_for_the_writing_that_was_seen(pile, sat):
    scan(scanned("pile.pdf", [own[1] for own in pile.values()]))
    grade(marks=[confirm_all("checked.xlsx")])
    assert scores(scan(scanned("again.pdf", [pile["0102"][1]], seed=3)).results) == EARNED == exported()
    swapped = [{"student": "0101", "variant": sat[1][2]}, {"student": "0103", "variant": sat[1][0]}]
    results = grade(marks=[table("swap.csv", *swapped)])
    assert exported() == {"0102": 9, "0103": 10} and set(unsettled(results)) == {
        ("0101", "q1.P"),
        ("0101", "q2.choice"),
    }
    grade(marks=[table("ticks.csv", {"student": "0102", "q1.alpha": "ok"}), confirm_all("checked.xlsx")])
    assert exported()["0101"] == 7


def test_a_minus_or_a_second_answer_outside_a_box_is_seen(pile, sat):
    boxes, page = {box.field: box for box in api.boxes("exam", sat[1][0])}, Image.fromarray(pile["0101"][1])
    first, last = boxes["q3.updates.0.0"], boxes["q1.P"]
    dash = [first.x - 8.5, first.y + first.height / 2, first.x - 1.4, first.y + first.height / 2]
    ImageDraw.Draw(page).line([length * PIXELS for length in dash], fill=40, width=3)
    pen.write(page, (last.x + last.width + 28, last.y, 20, last.height), "7", Random(0))
    results = scan(scanned("one.pdf", [np.array(page)])).results
    assert unsettled(results) == {("0101", field): "writing beside it" for field in ("q3.updates.0.0", "q1.P")}


def test_a_paper_that_is_nobody_s_cannot_be_accepted_as_it_stands(pile, sat):
    scan(scanned("spare.pdf", filled_pages(sat[1][3], RIGHT)))
    assert waits(grade(settle=True)) == {sat[1][3]: {"unnamed paper"}}
    for name in ("0150", "102"):
        results = grade(marks=[table("mine.csv", {"student": sat[1][3], "box": "student ID", "answer": name})])
    assert exported() == {"0102": 10} and not results.waiting


def test_a_corrected_reading_marks_again_what_follows_from_it(pile):
    scan(scanned("one.pdf", pile["0102"]))
    results = grade(marks=[table("mine.csv", {"student": "0102", "q1.alpha.1.0": "0.113"})])
    assert unsettled(results) == {("0102", "q1.P"): "loses marks"}
    results = grade(marks=[table("mine-2.csv", {"student": "0102", "box": "q1.P", "answer": "-"})])
    assert not unsettled(results) and exported() == {"0102": 9}


def test_a_carried_box_waits_where_it_earns_less_than_all(pile):
    (INSTRUCTOR / "marking.toml").write_text("credits = { carried = 0.5 }")
    assert set(unsettled(scan(scanned("one.pdf", pile["0102"])).results)) == {
        ("0102", "q1.alpha.1.0"),
        ("0102", "q1.P"),
    }


def test_missing_doubled_foreign_and_unidentified_pages(pile, sat):
    front, sheet = pile["0101"]
    torn = sheet.copy()
    torn[:200], torn[-200:] = 255, 255
    Path("exam").rename("ours")
    rebuilt = api.build("paper.toml", "exam", roster=table("other.csv", {"student": "0103"}), spares=0, formats=["pdf"])
    assert rebuilt.codes == sat[1][:1], "the same seed gives the same code, now to another student"
    foreign = filled_pages(rebuilt.codes[0], RIGHT)[1]
    Path("exam").rename("theirs")
    Path("ours").rename("exam")
    Path("notes.txt").write_text("no scan")

    results = scan(scanned("first.pdf", [front, torn, foreign]), "notes.txt").results
    assert [page.status for page in results.pages] == ["read", "unidentified", "foreign"]
    assert {"bad file", "foreign page", "unidentified page"} <= {note.kind for note in results.review}
    assert waits(results)["0101"] == {"missing page"} and not exported()
    assert len(list(RESULTS.glob("pages/unplaced-*.jpg"))) == 2

    assert scan(scanned("again.pdf", [sheet])).added == 1 and exported() == {"0101": 10}
    before = (INSTRUCTOR / "record.sqlite3").read_bytes()
    assert scan("again.pdf", shutil.copy("first.pdf", "copy.pdf")).added == 0
    assert (INSTRUCTOR / "record.sqlite3").read_bytes() == before

    unused = filled_pages(sat[1][0], {})[1]
    results = scan(scanned("third.pdf", [sheet, unused], seed=5)).results
    assert [note.status for note in results.review if note.kind == "doubled page"] == ["note", "note"]
    assert exported() == {"0101": 10}
    other = filled_pages(sat[1][0], RIGHT | {"q1.P": "0.35"})[1]
    assert "doubled page" in waits(scan(scanned("fourth.pdf", [other])).results)["0101"]


def test_a_spare_waits_until_a_person_says_whose_it_is(pile, sat):
    spare, unused = sat[1][3:]
    pages = filled_pages(spare, POOR | {f"student.{n}": digit for n, digit in enumerate("0103")})
    results = scan(scanned("spares.pdf", [*pages, *filled_pages(unused, {})])).results
    assert waits(results)["0103"] == {"unconfirmed ID", "unsettled box"}
    assert [note.where for note in results.review if note.kind == "unused paper"] == [unused]
    rows = [("student ID", "0102"), ("q1.P", "-"), ("q2.choice", "C")]
    results = grade(marks=[table("mine.csv", *({"student": spare, "box": box, "answer": text} for box, text in rows))])
    assert exported() == {"0102": 7} and waits(results)["0103"] == {"missing student"}


def test_an_earlier_print_is_still_read_and_a_redrawn_one_waits(pile):
    Path("paper.toml").write_text(PAPER.replace('layout = "compact"', 'page = "letter"'))
    api.reprint("exam")
    api.build("paper.toml", "exam", variants=1, add=True, formats=["pdf"])
    assert scores(scan(scanned("old.pdf", pile["0101"])).results) == {"0101": 10} == exported()
    with pytest.raises(api.InputError, match="has been answered"):
        api.redraw("exam", "0101")


def test_a_killed_run_resumes(pile):
    scanned("pile.pdf", [page for own in pile.values() for page in own])
    script = (
        "from quizgen import api; from quizgen.intake.scans import filing; "
        "filing.SECONDS_BETWEEN_COMMITS = 0; api.scan('exam', 'pile.pdf')"
    )
    with subprocess.Popen([sys.executable, "-c", script]) as process:
        while process.poll() is None and not pages_in_the_record():
            time.sleep(0.02)
        process.kill()
    kept = pages_in_the_record()
    assert 0 < kept < 6 and "unfinished scan" in {note.kind for note in grade().review}
    resumed = scan("pile.pdf")
    assert resumed.added == 6 - kept and scores(resumed.results) == EARNED


def pages_in_the_record():
    with closing(sqlite3.connect(INSTRUCTOR / "record.sqlite3", timeout=30)) as record:
        return record.execute("SELECT count(*) FROM page").fetchone()[0]


def test_what_cannot_be_scanned_says_why(pile, quizgen, monkeypatch):
    Path("notes.txt").write_text("no scan")
    assert "there is no scan among these files" in quizgen("scan", "exam", "notes.txt")[2]
    assert "quizgen scan" in quizgen("grade", "exam", scanned("one.pdf", pile["0101"]))[2]
    damage.save_pdf(Path("huge.pdf"), [(20_000, 20_000, *damage.pdf_image(pile["0101"][0])[2:])])
    assert "more pixels than the limit" in quizgen("scan", "exam", "huge.pdf")[1]
    with monkeypatch.context() as patch:
        patch.setattr(scanning, "find_spec", lambda name: None)
        assert 'pip install ".[scan]"' in quizgen("scan", "exam", "one.pdf")[2]
    shutil.copytree(Path(__file__).parent / "format-2", "old")
    status, _, err = quizgen("scan", "old", "one.pdf")
    assert status == 2 and "reprint" in err and "before the sitting" in err
