"""What earlier releases stored opens whole. Each sample was written by the release that brought in its format."""

import json
import shutil
from pathlib import Path

import pytest
from desk_support import desk_inside
from exam_support import INSTRUCTOR, RESULTS, exported, grade, scores, table, waits

from quizgen import api

SAMPLES = Path(__file__).parent
WORKED_BY_HAND = {"0101": 35, "0102": 30.33, "0103": 33.5, "0104": 29}
"""The guide's example, with q1 raised to 20 points and overridden to 19 for 0103."""


def test_every_exercise_and_an_answers_file_of_format_1(quizgen):
    shutil.copytree(SAMPLES / "format-1" / "instructor", INSTRUCTOR)
    assert [result.score for result in grade(INSTRUCTOR / "key.csv").students] == [460]
    (result,) = grade(SAMPLES / "format-1" / "answers.json", feedback=True).students
    assert result.questions[0].marks["P"] == "correct"


@pytest.mark.parametrize("last_run", ["results", "results-previous"])
def test_a_graded_exam_of_format_1_gives_the_same_scores(quizgen, last_run):
    shutil.copytree(SAMPLES / "format-1-graded" / "instructor", INSTRUCTOR)
    then = json.loads((RESULTS / "results.json").read_bytes())["students"]
    RESULTS.rename(INSTRUCTOR / last_run)
    (INSTRUCTOR / last_run / "mine.txt").write_text("mine")
    results = grade()
    assert (
        scores(results) == exported() == {each["student"]: round(each["score"], 2) for each in then} == WORKED_BY_HAND
    )
    assert [(note.kind, note.student or note.where) for note in results.review[-2:]] == [
        ("bad file", "note.txt"),
        ("missing student", "0105"),
    ]
    assert not results.changed and (INSTRUCTOR / last_run / "mine.txt").exists()


def test_results_of_format_1_may_have_been_edited_so_they_are_kept(quizgen):
    shutil.copytree(SAMPLES / "format-1-graded" / "instructor", INSTRUCTOR)
    (RESULTS / "moodle.csv").write_text("edited")
    assert grade().review[0].where == "results-earlier"
    assert (INSTRUCTOR / "results-earlier/moodle.csv").read_text() == "edited" and exported() == WORKED_BY_HAND


def test_the_first_command_on_format_1_may_be_any(quizgen):
    shutil.copytree(SAMPLES / "format-1-graded" / "instructor", INSTRUCTOR)
    assert scores(grade(table("late.csv", {"student": "0105", "q1.P": "7"}))) == WORKED_BY_HAND | {"0105": 0}
    assert quizgen("withdraw", "exam", "marks.csv")[0] == 0
    assert waits(grade())["0104"] == {"missing student"}


def test_an_exam_of_format_2_with_a_record_of_format_1(quizgen):
    """The guide's example. A rival to 0101's script was passed over, a mark of 0 withdrawn, and 0105's absence accepted."""
    shutil.copytree(SAMPLES / "format-2" / "instructor", INSTRUCTOR)
    results = grade()
    assert exported() == {"0101": 25, "0102": 21.67, "0103": 23.5, "0104": 19}
    assert [(note.student, note.status) for note in results.review] == [("0105", "accepted")]


def test_an_exam_of_format_3_with_a_scanned_page_in_a_record_of_format_2(quizgen):
    """The paper guide's example. 0201 carried a slip in q1 (5), had q3 right (10) and 2 for the essay; 0204 was redrawn."""
    shutil.copytree(SAMPLES / "format-3" / "instructor", INSTRUCTOR)
    results = grade(feedback=True)
    assert exported() == {"0201": 17} and [(page.status, page.student) for page in results.pages] == [("read", "0201")]
    assert {box.field: box.text for box in results.boxes}["q1.ill"] == "0.1525"
    assert "Example University" in (RESULTS / "feedback/0201/feedback.html").read_text("utf-8")
    assert [box.field for box in api.boxes("exam", "0204")][:2] == ["q1.positive", "q1.ill"]
    assert api.redraw("exam", "0203").questions and api.reprint("exam", formats=["md"]).papers == 4


def test_an_exam_of_format_4_with_a_due_time_and_an_extension(quizgen):
    """The example of the guide to deadlines: 0102 was right too late, 0103 is in the second day, and 0104 has an extension."""
    shutil.copytree(SAMPLES / "format-4" / "instructor", INSTRUCTOR)
    for _ in "with marking.toml", "by the frozen paper alone":
        grade()
        assert exported() == {"0101": 10, "0102": 0, "0103": 8, "0104": 10}
        (INSTRUCTOR / "marking.toml").write_text("")
    assert str(api.extend("exam", "0104").closes) == "2026-03-14 18:00:00+01:00"


def test_a_record_of_format_3_with_the_desk_s_decisions_and_links(quizgen):
    """Release 0.3.0 accepted the unreadable P and the unmarked essay of 0101. At the desk, the rubric's lines became
    1.5, 1.5 and -0.5. 0102 was given 3.5 of 4 for a table with a slip, and the first and last lines. 0103's P was crossed,
    a score of 0 for q2 was undone, and the essay has the first two lines."""
    shutil.copytree(SAMPLES / "record-3" / "instructor", INSTRUCTOR)
    grade()
    assert exported() == {"0101": 4 + 2, "0102": 3.5 + 1 + 2 + 1, "0103": 4 + 2 + 3}
    with desk_inside() as (lead, second):
        assert second.link == f"/{'b' * 32}/" and "Undone by instructor" in lead.open("history").text


def test_a_newer_format_is_refused(quizgen):
    shutil.copytree(SAMPLES / "format-1-graded" / "instructor", INSTRUCTOR)
    (INSTRUCTOR / "exam.json").write_text('{"format": 99}')
    assert "upgrade quizgen" in quizgen("grade", "exam")[2]
    (INSTRUCTOR / "exam.json").write_text('{"format": 1}')
    assert "damaged (id: this is missing)" in quizgen("grade", "exam")[2]
