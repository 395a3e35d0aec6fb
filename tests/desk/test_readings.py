"""Tiles of scanned boxes and of unreadable answers. Grades are read back through `grade`; the keys are worked by hand."""

from pathlib import Path

import pytest
from desk_support import desk_inside
from exam_support import INSTRUCTOR, grade, table, waits
from return_support import RIGHT, add_scan, build

from quizgen import api
from quizgen.exams.record import reading

BOXES = {
    "q1.alpha.0.0": "0.3", "q1.alpha.0.1": "0.04", "q1.alpha.1.0": "0.113", "q1.alpha.1.1": "0.1026", "q1.P": "0.2156",
    "q2.choice": "B",
}  # fmt: skip
CELL = "0101", "q1.alpha.1.0"
FORMULA = """
seed = "desk"
[[question]]
exercise = "gaussian-boundary"
points = 5
ask = ["m1", "boundary"]
weights = { m1 = 2, boundary = 3 }
given = { classes = [[[0, 0], [2, 0], [2, 2], [0, 2]], [[4, 4], [6, 4], [6, 6], [4, 6]]] }
"""
"""Tou and Gonzalez's example: the means are (1, 1) and (5, 5), both covariances are I, and the boundary is x1 + x2 = 6."""


def earned(question=1):
    return {result.student.id: float(result.questions[question - 1].score) for result in grade().students}


def actions():
    with reading(INSTRUCTOR / "record.sqlite3") as record:
        return [(action.marker, action.name) for action in record.actions(most=99)]


def test_a_corrected_reading_marks_again_what_follows_from_it(lead):
    add_scan("0101", BOXES | {"q1.alpha.1.0": "0.173", "q1.P": "0.2376"})
    screen = lead.open()
    assert screen.entries == {CELL: "0.173", ("0101", "q1.P"): "0.2376"}
    screen.settle({CELL: "0.135", ("0101", "q1.P"): ""})
    assert "unsettled box" not in lead.open("./").text, "0.135 + 0.1026 is 0.2376, which now needs nobody"
    assert earned() == {"0101": 4}


def test_like_is_judged_with_like_and_the_key_is_not_shown(lead):
    add_scan("0101", BOXES | {"q1.alpha.0.0": "0.5", "q1.P": "", "q2.choice": "C"})
    add_scan("0102", BOXES | {"q1.alpha.0.0": "0.7", "q1.P": ""})
    seen = []
    for title in ("Wrong values", "Blanks", "Choices"):
        screen = lead.open()
        assert title in screen.text and "0.2156" not in screen.html
        seen.append(sorted(screen.entries.values()))
        screen.settle()
    assert seen == [["0.5", "0.7"], ["(blank)", "(blank)"], ["C"]]
    assert earned() == {"0101": 3, "0102": 3} and earned(2) == {"0101": 0, "0102": 2}


def test_a_reading_that_may_be_right_after_all_is_set_apart_with_that_reading(lead):
    add_scan("0101", BOXES | {"q1.alpha.0.1": "1125", "q1.alpha.0.0": "0.9"})
    screen = lead.open()
    assert screen.entries == {("0101", "q1.alpha.0.1"): "1125"} and "1/25" in screen.text


def test_an_entry_lapses_when_a_rescan_shows_other_writing(lead):
    add_scan("0101", BOXES | {"q1.alpha.1.0": "0.173"})
    stale = lead.open()
    api.withdraw("exam", "0101.pdf")
    add_scan("0101", BOXES | {"q1.alpha.1.0": "0.9"})
    stale.settle({CELL: "0.113"})
    assert lead.open().entries[CELL] == "0.9"


def test_the_first_decision_stands_and_one_sent_twice_is_kept_once(lead):
    add_scan("0101", BOXES | {"q1.alpha.1.0": "0.173"})
    first_tab, second_tab = lead.open(), lead.open()
    assert first_tab.settle({CELL: "0.113"})["notices"] == first_tab.settle({CELL: "0.113"})["notices"] == []
    (notice,) = second_tab.settle()["notices"]
    assert "Not saved" in notice and "0.113" in notice
    assert earned() == {"0101": 5} and actions() == [(lead.name, "Wrong values: settled 1")]


def test_undoing_brings_the_screen_back_as_it_was_filled_in(markers):
    lead, second = markers
    add_scan("0101", BOXES | {"q1.alpha.1.0": "0.173"})
    lead.open().settle({CELL: "0.13"})
    after = lead.open("history")
    assert "only your own" in second.client.post(f"{second.link}undo", data=after.form("undo")).json["error"]
    again = lead.open(after.send("undo")["next"])
    assert "unsettled box" in waits(grade())["0101"] and again.entries == {CELL: "0.13"}
    again.settle({CELL: "0.113"})
    after.send("undo")  # Pressed again in a tab that still shows it.
    assert earned() == {"0101": 5}
    assert lead.open("history").text.count(f"Undone by {lead.name}") == 1


def test_a_workbook_that_is_passed_again_does_not_undo_the_desk(lead):
    row = {"student": "0101"} | RIGHT | {"q1.P.score": "0"}
    grade(marks=[table("marks.csv", row, {"student": "0102", "q3.score": "1"})])
    lead.open("script?student=0101&question=1").send("score", {"field": "q1.P"}, score="0.5", comment="Working.")
    results = grade(marks=[table("marks.csv", row, {"student": "0102", "q3.score": "2"})])
    assert earned()["0101"] == 4.5 and waits(results)["0101"] == {"needs a hand mark"}
    grade(marks=[table("marks.csv", row | {"q1.P.score": "1"})])
    assert earned()["0101"] == 5


@pytest.mark.parametrize(
    ("mean", "choice", "score"),
    [("1", "key", 5), ("1", "wrong", 2), ("1", "x1 + x2 = 6", 5), ("1", "x1 + x2 = 7", 2), ("3", "carried", 4)],
)
def test_a_formula_is_equal_wrong_or_typed(quizgen, mean, choice, score):
    build(FORMULA, formats=["pdf"])
    add_scan("0101", {"q1.m1.0": mean, "q1.m1.1": "1", "q1.boundary": "x1+x2=8"})
    with desk_inside() as (lead, _):
        if choice == "carried":
            lead.open().settle()
        screen = lead.open()
        assert screen.entries == {("0101", "q1.boundary"): ""}, (
            "a reading that loses marks is not there to be confirmed"
        )
        offered = [
            piece.split('"')[0]
            for piece in screen.html.split('data-target="')[1:]
            for piece in piece.split('value="')[1:2]
        ]
        assert len(offered) == 1 + (choice == "carried")
        entry = {"key": offered[0], "carried": offered[-1], "wrong": "(wrong)"}.get(choice, choice)
        screen.settle({("0101", "q1.boundary"): entry})
    results = grade()
    assert earned() == {"0101": score} and results.students[0].settled
    assert "✎" not in str(results.students[0].questions[0].feedback)


def test_alike_unreadable_answers_are_settled_at_once(lead):
    unreadable = {"q1.P": "see the back"}
    rows = [RIGHT | unreadable, RIGHT | unreadable, RIGHT | {"q1.alpha": "0.3, 0.04; <b>dunno</b>, 0.1026"}]
    grade(table("answers.csv", *({"student": f"010{n}"} | row for n, row in enumerate(rows, 1))))
    screen = lead.open()
    assert sorted(map(sorted, screen.tasks)) == [[("0101", "q1.P"), ("0102", "q1.P")], [("0103", "q1.alpha")]]
    assert "<b>dunno</b>" in screen.text and "<b>dunno" not in screen.html
    screen.settle({task: "0.2156" if task[1] == "q1.P" else "(wrong)" for task in screen.entries})
    assert earned()["0101"] == earned()["0102"] == 5
    assert all(kinds == {"needs a hand mark"} for kinds in waits(grade()).values())


def test_wrong_takes_only_the_marks_of_what_cannot_be_read(lead):
    grade(table("answers.csv", {"student": "0101"} | RIGHT | {"q1.alpha": "0.3, 0.04; 0.1.13, 0.1026"}))
    lead.open().settle({("0101", "q1.alpha"): "(wrong)"})
    assert earned() == {"0101": 4}


def test_two_markers_are_never_handed_the_same_tiles_even_across_a_restart(quizgen):
    students = [f"s{n}" for n in range(80)]
    build(FORMULA, [{"student": student} for student in students])
    grade(table("answers.csv", *({"student": s, "q1.m1": "1, 1", "q1.boundary": f"see sheet {s}"} for s in students)))
    with desk_inside() as (lead, _):
        first = lead.open().entries
    with desk_inside() as (lead, second):
        screen = second.open()
        assert len(first) == len(screen.entries) == 36 and not first.keys() & screen.entries.keys()
        assert lead.open().entries == first
        screen.settle(dict.fromkeys(screen.entries, "(wrong)"))
        assert len(second.open().entries) == 8 and f"{lead.name} has 36" in second.open("./").text


def test_a_vector_with_an_empty_box_is_typed_whole_or_is_wrong(quizgen):
    build('[[question]]\nexercise = "perceptron"\nask = ["w"]\npoints = 1\ngiven = { classes = [[[2, 1]], [[1, 3]]] }')
    boxes = {"q1.w.0": "4", "q1.w.1": "-3"}
    grade(table("answers.csv", {"student": "0101"} | boxes, {"student": "0102", "q1.w.0": "4,-3,1", "q1.w.2": "1"}))
    with desk_inside() as (lead, _):
        screen = lead.open()
        assert "3 values with commas" in screen.settle({("0102", "q1.w"): "4 -3"})["error"] and not actions()
        screen.settle({("0101", "q1.w"): "(wrong)", ("0102", "q1.w"): "(4, -3, 1)"})
    assert earned() == {"0101": 0, "0102": 1} and not waits(grade()).keys() - {"0103"}


def test_a_scanned_vector_is_typed_whole_and_a_typo_is_refused(quizgen):
    paper = '[[question]]\nexercise = "perceptron"\nask = ["w"]\npoints = 1\ngiven = { classes = [[[2, 1]], [[1, 3]]] }'
    build(paper, formats=["pdf"])
    for student in ("0101", "0102"):
        add_scan(student, {"q1.w.1": "-3", "q1.w.2": "1"})
    with desk_inside() as (lead, _):
        lead.open().settle()
        lead.open().settle()
        screen = lead.open()
        (vector,) = screen.entries
        assert "cannot be read either" in screen.settle({vector: "4, -3, 1..0"})["error"]
        screen.settle({vector: "4, -3, 1"})
    assert earned() == {"0101": 1, "0102": 1} and waits(grade()).keys() == {"0103"}


def test_a_table_of_which_nothing_can_be_read_says_so_and_is_quoted(lead):
    grade(table("answers.csv", {"student": "0101"} | RIGHT | {"q1.alpha": "see the back"}))
    screen = lead.open()
    assert "is for all of it" in screen.text
    screen.settle({("0101", "q1.alpha"): "(wrong)"})
    assert earned() == {"0101": 1} and "see the back" in lead.open("script?student=0101").text


def test_the_desk_follows_the_scheme_and_says_what_is_wrong_with_it(lead):
    grade(table("answers.csv", {"student": "0101"} | RIGHT))
    scheme = Path(INSTRUCTOR, "marking.toml")
    text = scheme.read_text()
    assert "7 / 10" in lead.open("./").text
    scheme.write_text(text + "[q1")
    assert "marking.toml" in lead.open("./").text
    scheme.write_text(text.replace("points = 5", "points = 15"))
    assert "17 / 20" in lead.open("./").text
