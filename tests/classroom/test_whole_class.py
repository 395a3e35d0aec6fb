"""300 students, from the roster to a regrade."""

import csv
import io
import json
import shutil
import zipfile
from pathlib import Path
from random import Random

import pytest
from openpyxl import Workbook, load_workbook

from quizgen import api

PAPER = """
title = "Midterm"
seed = 7
[[question]]
exercise = "hmm-forward"
options = { states = 2, length = 2 }
[[question]]
exercise = "polynomial-count"
points = 4
"""
FAMILIES, GIVEN = ["王", "李", "Müller ", "Nuñez ", "Øre, "], ["喆", "玥", "José", "Zoë", "Anaïs", "=Li"]
ROSTER = [[f"{n:05}", FAMILIES[n % 5] + GIVEN[n % 6], f"{'ABCDEFGHIJKLMNO'[n % 15]}{n // 15 + 1}"] for n in range(300)]
OPTIONS = {"formats": ["md"], "skip": ["solutions", "keys"], "spares": 2}


def as_csv(rows, **dialect):
    file = io.StringIO()
    csv.writer(file, **dialect).writerows(rows)
    return file.getvalue()


def answers_by_hand(variant, n):
    """The forward algorithm in plain floats. Student n leaves out P if n % 3 == 1, and the constant term if n % 3 == 2."""
    hmm, count = (question["given"] for question in variant["questions"])
    (first, second), states = (symbol - 1 for symbol in hmm["obs"]), (0, 1)
    start = [hmm["pi"][i] * hmm["B"][i][first] for i in states]
    end = [sum(start[i] * hmm["A"][i][j] for i in states) * hmm["B"][j][second] for j in states]
    terms = [count["n"]]
    for degree in range(2, count["degree"] + 1):
        terms.append(terms[-1] * (count["n"] + degree - 1) // degree)
    alpha = "; ".join(" ".join(f"{value:.3g}" for value in row) for row in (start, end))
    return [alpha, "" if n % 3 == 1 else f"{sum(end):.3g}", " ".join(map(str, terms)), str(sum(terms) + (n % 3 != 2))]


@pytest.fixture(scope="module")
def exam(tmp_path_factory):
    folder = tmp_path_factory.mktemp("class")
    (folder / "paper.toml").write_text(PAPER)
    (folder / "roster.csv").write_text(as_csv([["student", "name", "seat"], *ROSTER]), "utf-8", newline="")
    api.build(folder / "paper.toml", folder / "exam", roster=folder / "roster.csv", **OPTIONS)
    variants = {
        v["student"]["id"]: v for v in json.loads((folder / "exam/instructor/exam.json").read_bytes())["variants"]
    }
    rows = [[student, *answers_by_hand(variants[student], n)] for n, (student, _, _) in enumerate(ROSTER)]
    (folder / "answers.csv").write_text(
        as_csv([["student", "q1.alpha", "q1.P", "q2.terms", "q2.count"], *rows]), newline=""
    )
    return folder, variants, rows


EXPECTED = {student: [14, 12, 12][n % 3] for n, (student, _, _) in enumerate(ROSTER)}


def scores(results):
    return {result.student.id: result.score for result in results.students}


def test_keys_differ_or_at_least_between_neighbours(exam):
    _, variants, _ = exam
    assert len({json.dumps(variant["questions"][0]["key"]) for variant in variants.values()}) == len(variants)
    keys = [variants[student]["questions"][1]["key"] for student, _, _ in ROSTER]
    assert all(keys[n] != keys[n + gap] for gap in (1, 15) for n in range(300 - gap))


def test_grade_override_and_regrade(exam, tmp_path):
    folder = shutil.copytree(exam[0] / "exam", tmp_path / "exam")
    first = api.grade(folder, exam[0] / "answers.csv")
    assert scores(first) == EXPECTED and not first.review

    results = folder / "instructor" / "results"
    page = (results / "feedback" / "00002" / "feedback.html").read_text("utf-8")
    assert "Müller José" in page and "The constant term was not counted." in page and "00003" not in page
    assert [row for row in csv.reader((results / "canvas.csv").read_text("utf-8").splitlines()) if "00002" in row] == [
        ["Müller José", "", "00002", "", "", "12"]
    ]
    assert "00002,12,q1 10/10; q2 2/4" in (results / "moodle.csv").read_text("utf-8")
    assert "<b>100 of 300</b>: The constant term was not counted." in (results / "report.html").read_text("utf-8")
    assert ("00005", "王=Li") in [row[:2] for row in load_workbook(results / "results.xlsx")["Scores"].values]

    api.override(folder, "1", "q1", 9, "P is on the back of the page")
    assert [vars(change) for change in api.grade(folder, feedback=False).changed] == [
        {"student": "00001", "before": 12, "after": 13}
    ]

    scheme = folder / "instructor" / "marking.toml"
    original = scheme.read_text()
    scheme.write_text(
        original.replace("points = 10", "points = 20").replace("points = 4\ndropped = false", "dropped = true")
    )
    regraded = api.grade(folder, feedback=False)
    assert scores(regraded) == {student: [20, 16, 20][n % 3] for n, student in enumerate(EXPECTED)} | {"00001": 18}
    assert len(regraded.changed) == 300


def test_a_messy_roster_gives_the_same_exam(exam):
    folder = exam[0]
    rows = [
        ["模式识别 2026 秋"],
        [],
        ["序号", " 姓名", "学号 ", "座位号", "备注"],
        *([n, name, f" {student}", seat, ""] for n, (student, name, seat) in enumerate(ROSTER)),
        [],
        [""] * 5,
    ]
    (folder / "messy.csv").write_bytes(as_csv(rows, delimiter=";").encode("gb18030"))
    api.build(folder / "paper.toml", folder / "again", roster=folder / "messy.csv", workers=api.Workers(2), **OPTIONS)
    assert (folder / "again/instructor/exam.json").read_bytes() == (folder / "exam/instructor/exam.json").read_bytes()


def test_messy_answers_give_the_same_grades(exam, tmp_path):
    folder, rows = shutil.copytree(exam[0] / "exam", tmp_path / "exam").parent, exam[2]
    rows = Random(0).sample(rows, len(rows))
    titles = ["Q1.ALPHA", "Enter P (q1.P):", "3、q2.terms 各次项数", "q2.count\nin all"]

    google = [["Timestamp", "What is your Student ID?", "Total score", *titles, "q1.P [Score]"]]
    google += [
        ["7/7/2026 15:35:10", row[0], "0 / 0", *(cell.replace(".", ",") for cell in row[1:]), "1"] for row in rows[:100]
    ]
    wide = str.maketrans("0123456789; ", "０１２３４５６７８９；，")
    wenjuan = [["序号", "提交答卷时间", "1、学号", *titles]]
    wenjuan += [
        [n, "2026/09/03 12:00:00", row[0], *(cell.replace("; ", ";").translate(wide) or "(空)" for cell in row[1:])]
        for n, row in enumerate(rows[100:200])
    ]
    workbook = Workbook()
    for row in [["Answers"], [], ["ID", "Start time", "Email", "Student number", *titles]]:
        workbook.active.append(row)
    for n, row in enumerate(rows[200:]):
        workbook.active.append(
            [n + 1, "", "anonymous", int(row[0]), row[1], float(row[2]) if row[2] else None, row[3], int(row[4])]
        )
    workbook.save(folder / "forms.xlsx")
    with zipfile.ZipFile(folder / "all.zip", "w") as archive:
        archive.writestr("a/google.txt", as_csv(google, delimiter="\t").encode("utf-16"))
        archive.writestr("b/问卷.csv", as_csv(wenjuan).encode("gbk"))
        archive.writestr("__MACOSX/._google.txt", b"\0\5")

    results = api.grade(folder / "exam", folder / "all.zip", folder / "forms.xlsx", feedback=False)
    assert scores(results) == EXPECTED and not results.review


def test_nothing_to_hand_out_holds_a_key_or_the_seed(exam):
    folder, variants, _ = exam
    assert {path.suffix for path in Path(folder, "exam/students").iterdir()} == {".md"}
    text = next(Path(folder, "exam/students").glob("*-00007-*")).read_text("utf-8")
    assert variants["00007"]["questions"][1]["key"]["count"] not in text.replace(variants["00007"]["code"], "").split()
    assert "Seed" not in text and "Solution" not in text
