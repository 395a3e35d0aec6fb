"""A and B papers, and what a roster arranges for one student."""

import json
from itertools import product
from pathlib import Path

import pytest
from exam_support import INSTRUCTOR, QUICK, exported, grade, rows_of, table, waits

from quizgen import api
from quizgen.intake.arrangements import extra_time_of, form_of, type_size_of

PAPER = 'duration = 90\n[[question]]\nexercise = "hmm-forward"\nask = ["P"]\n'


@pytest.fixture(autouse=True)
def paper(quizgen):
    Path("paper.toml").write_text(PAPER)


def build(*rows, **options):
    return api.build("paper.toml", "exam", roster=table("roster.csv", *rows), **QUICK | options)


def dealt():
    """Each student's form and key."""
    variants = json.loads((INSTRUCTOR / "exam.json").read_bytes())["variants"]
    return {v["student"]["id"] or v["code"]: (v["form"], v["questions"][0]["key"]["P"]) for v in variants}


@pytest.mark.parametrize("columns", [range(1, 5), range(1, 9, 2)], ids=["full", "every other seat"])
def test_two_papers_are_dealt_like_a_chessboard(columns):
    seats = list(product("ABC", columns))
    built = build(*({"student": f"{row}{n}0", "seat": f"{row}{n}"} for row, n in reversed(seats)), variants=2, skip=[])
    forms = dealt()
    assert built.forms == {"A": 7, "B": 7} and len(set(forms.values())) == len({key for _, key in forms.values()}) == 2
    assert [forms[f"{row}{n}0"][0] for row, n in seats] == list("ABABBABAABAB")
    assert sorted(path.name for path in (INSTRUCTOR / "keys").iterdir()) == ["A.md", "B.md"]
    assert "Paper B" in next(Path("exam/students").glob("0002-*")).read_text("utf-8")
    assert api.export("exam", "moodle", "quiz.xml").read_text("utf-8").count('type="cloze"') == 2
    assert {result.score for result in grade(INSTRUCTOR / "key.csv").students} == {10}


def test_four_papers_differ_in_all_eight_seats_around():
    build(*({"student": f"{r}{c}", "seat": f"{r}-{c}"} for r, c in product(range(1, 5), repeat=2)), variants=4)
    forms = dealt()
    for r, c in product(range(1, 4), repeat=2):
        assert len({forms[f"{r + down}{c + across}"] for down, across in product((0, 1), repeat=2)}) == 4


def test_a_roster_s_variant_column_is_honoured():
    rows = [{"student": str(n), "variant": form} for n, form in enumerate(["b", "B", "", "Paper A"], 1)]
    build(*rows, variants=2)
    assert [dealt()[student][0] for student in "124"] == ["B", "B", "A"]
    build(*rows, {"student": "5"}, {"student": "6", "variant": "A"}, add=True)
    assert dealt()["6"] == dealt()["4"] and dealt()["5"] == dealt()["1"]
    with pytest.raises(api.InputError, match="variant C, but there are only A, B"):
        api.build("paper.toml", "other", roster=table("c.csv", {"student": "1", "variant": "C"}), variants=2)


def test_without_a_number_of_variants_only_those_with_a_form_share():
    build({"student": "1", "variant": "X"}, {"student": "2"}, {"student": "3", "variant": "X"}, spares=0)
    assert dealt()["1"] == dealt()["3"] != dealt()["2"] and dealt()["2"][0] == ""


def test_scripts_and_marks_may_name_a_paper_by_its_letter():
    build(*({"student": str(n)} for n in range(1, 5)), variants=2)
    key = dict(dealt().values())
    rows = [
        {"student": "1", "variant": "a", "q1.P": key["A"]},
        *({"student": s, "variant": "A", "q1.P": key["A"]} for s in "24"),
    ]
    assert {"other variant"} <= waits(grade(table("typed.csv", *rows)))["2"] and exported() == {"1": 10}
    grade(marks=[table("mine.csv", {"student": "2", "variant": "A"}, {"student": "4", "variant": "A"})])
    assert exported() == {"1": 10, "2": 10, "4": 10}


def test_extra_time_is_printed():
    build({"student": "1", "Extra time": "25%"}, {"student": "2", "Extra time": "20 min"}, {"student": "3"}, spares=0)
    papers = [path.read_text("utf-8") for path in sorted(Path("exam/students").iterdir())]
    assert [f"{minutes} minutes" in text for minutes, text in zip((113, 110, 90), papers, strict=True)] == [True] * 3
    assert len(rows_of(INSTRUCTOR / "key.csv")) == 3


@pytest.mark.parametrize(
    "text, heading, expected",
    [
        ("25 %", "", "25%"), ("0.25", "", "25%"), ("1.25", "", "25%"), ("x1,5", "", "50%"), ("2x", "", "100%"),
        ("25", "extra time (%)", "25%"), ("25", "extra time", "25"), ("+30 minutes", "", "30"), ("1.5 h", "", "90"),
        ("３０分钟", "", "30"), ("1.5", "extra time (hours)", "90"), ("no", "", ""), ("0", "", ""), ("-", "", ""),
    ],
)  # fmt: skip
def test_extra_time_as_people_write_it(text, heading, expected):
    assert extra_time_of(text, heading) == expected


@pytest.mark.parametrize(
    "column, text", [("extra time", "yes"), ("extra time", "2"), ("large print", "A3"), ("font size", "72")]
)
def test_an_arrangement_that_is_not_clear_names_its_row(column, text):
    with pytest.raises(api.InputError, match=rf"roster.csv: row 3: .*“{text}” is not clear"):
        build({"student": "1"}, {"student": "2", column: text})


def test_a_misspelt_arrangement_is_not_passed_over():
    with pytest.raises(api.InputError, match="“extra tme” is not read; call it “extra time”"):
        build({"student": "1", "extra tme": "25%", "room": "B"})


def test_forms_and_type_sizes_as_people_write_them():
    assert [form_of(text) for text in ("b", " Paper B", "B卷", "2", "2.0", "Ｂ")] == ["B"] * 6
    assert [type_size_of(text) for text in ("Yes", "TRUE", "是", "14pt", "20", "no", "")] == [18, 18, 18, 14, 20, 0, 0]
