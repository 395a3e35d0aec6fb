"""Written parts, their rubrics and comments."""

import io
import shutil

import numpy as np
import pytest
from desk_support import desk_inside
from exam_support import EXAMPLE, RESULTS, grade, table
from PIL import Image
from return_support import RIGHT, add_scan, build

from quizgen import api

PAPER = """
[[question]]
exercise = "written"
points = 6
given = { prompt = "Prove it.", answer = "By induction.", rubric = ["The base", "The step"], marks = [1, 2] }
"""


@pytest.fixture
def markers(quizgen):
    build(PAPER)
    essays = {"0101": "<script>alert(1)</script>", "0102": "The second essay.", "0103": "The third essay."}
    grade(table("answers.csv", *({"student": student, "q1.text": text} for student, text in essays.items())))
    with desk_inside() as visitors:
        yield visitors


def marks():
    return {each.student.id: float(each.score) for each in grade().students if each.settled}


def mark(visitor, *lines, **more):
    screen = visitor.open()
    assert not screen.send("written", line=list(lines), **more)["notices"]
    return screen.tasks[0][0][0]


def test_every_script_follows_a_changed_rubric(lead):
    base, both = mark(lead, "1"), mark(lead, "1", "2")
    assert marks() == {base: 2, both: 6}
    lead.open().send("rubric", **{"points-1": "3", "points-2": "3", "text-": "Uses *what* it proves", "points-": "-4"})
    screen = lead.open()
    deduction = screen.html.split('name="line" value="')[3].split('"')[0]
    last = mark(lead, "1", deduction)
    assert marks() == {base: 3, both: 6, last: 0}
    api.grade("exam")
    page = (RESULTS / "feedback" / last / "feedback.html").read_text("utf-8")
    assert "Uses *what* it proves" in page and "33.3%" not in page
    history = lead.open("history")
    history.visitor.client.post(
        f"{lead.link}undo", data=[fields for name, fields in history.forms if name == "undo"][2]
    )
    assert marks() == {base: 2, both: 6, last: 2}


def test_names_are_hidden_and_text_is_text(lead):
    for _ in range(3):
        screen = lead.open()
        assert (
            "By induction." in screen.text
            and "Student" not in screen.text
            and "010" not in screen.text + str(screen.links)
        )
        assert "<script>alert" not in screen.html
        screen.send("written", nothing="on")
    assert marks() == {"0101": 0, "0102": 0, "0103": 0}


def test_nothing_ticked_is_not_a_mark(lead):
    assert "press 0" in lead.open().send("written")["error"]
    assert "from 0 to 6" in lead.open().send("written", score="7")["error"]
    assert marks() == {}
    student = mark(lead, "1", score="4.5")
    assert marks() == {student: 4.5}, "a score replaces the ticks"


def test_a_score_is_out_of_the_points_that_the_marker_saw(lead):
    screen, scheme = lead.open(), RESULTS.with_name("marking.toml")
    scheme.write_text(scheme.read_text().replace("points = 6", "points = 12"))
    lead.open("./")
    screen.send("written", score="2")
    assert list(marks().values()) == [4]


def test_markers_have_different_answers_and_share_their_comments(markers):
    lead, second = markers
    assert lead.open().tasks != second.open().tasks
    student = mark(lead, "1", comment="Show the <i>step</i>.")
    assert "Show the <i>step</i>." in second.open().text
    (result,) = (each for each in grade().students if each.student.id == student)
    part = result.data()["questions"][0]["parts"]["text"]
    assert part["comment"] == "Show the <i>step</i>."
    assert part["rubric"] == [
        {"text": "The base", "points": 2, "ticked": True},
        {"text": "The step", "points": 4, "ticked": False},
    ]


def test_two_markers_do_not_overwrite_a_line_or_a_mark(markers):
    lead, second = markers
    ours, theirs = lead.open(), second.open()
    ours.send("rubric", **{"points-1": "1"})
    assert lead.name in theirs.send("rubric", **{"points-1": "5", "points-2": "5"})["notices"][0]
    student = ours.tasks[0][0][0]
    second.open(f"script?student={student}").send("score", score="3", comment="Seen on paper.")
    assert "Second" in ours.send("written", line=["1", "2"])["notices"][0]
    assert marks() == {student: 3}
    other = mark(second, "1")
    assert marks()[other] == 1


def test_a_marked_answer_can_be_visited_and_changed(lead):
    screen = lead.open()
    address = screen.html.split('data-address="')[1].split('"')[0].replace("&amp;", "&")
    screen.send("written", line=["1"])
    again = lead.open(address)
    assert again.form("written").getlist("line") == ["1"]
    again.send("written", line=["2"])
    assert list(marks().values()) == [4]


def test_a_mark_does_not_pass_to_a_later_script(lead):
    for _ in range(3):
        mark(lead, "1", "2")
    grade(table("late.csv", {"student": "0102", "q1.text": "Something else."}))
    lead.open().send("choose", {"place": "late.csv"})
    assert "Something else." in lead.open().text and marks().keys() == {"0101", "0103"}


def test_empty_typed_answers_are_marked_at_once(quiz):
    grade(table("answers.csv", *({"student": f"010{n}"} | RIGHT | {"q3.text": ""} for n in (1, 2, 3))))
    with desk_inside() as (lead, _):
        lead.open().send("written")
    assert marks() == {"0101": 7, "0102": 7, "0103": 7}


def test_a_scanned_answer_is_cut_out_of_its_page(quiz):
    add_scan("0101", {"q3.text": "words"}, inked=["q3.text"])
    with desk_inside() as (lead, _):
        source = lead.open("written").html.split('<img src="')[1].split('"')[0].replace("&amp;", "&")
        strip = np.array(Image.open(io.BytesIO(lead.client.get(lead.link + source).data)))
    (box,) = (box for box in api.boxes("exam", "0101") if box.field == "q3.text")
    inked = np.flatnonzero(strip.min(axis=1) < 100)
    assert len(inked) == pytest.approx(2 * (box.height - 10), abs=4) and len(strip) < len(inked) + 120


def test_a_written_part_of_a_toml_question_has_its_rubric(quizgen):
    shutil.copytree(EXAMPLE / "own", "own")
    build('[[question]]\nexercise = "overfitting"\npoints = 4\nweights = { fault = 1, remedy = 3 }', folders=["own"])
    grade(table("answers.csv", {"student": "0101", "q1.fault": "-", "q1.remedy": "Stop early."}))
    with desk_inside() as (lead, _):
        assert "Gives the reason" in lead.open().text
        mark(lead, "1")
    assert marks() == {"0101": 1.5}
