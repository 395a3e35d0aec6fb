"""Which readings need no person. The readings are made up here, so that no recogniser is involved."""

from pathlib import Path

import pytest

from quizgen import api
from quizgen.exams.entries import Entries, Submission
from quizgen.exams.exam import open_exam
from quizgen.exams.pages import Page, ScannedBox
from quizgen.exams.readings import Reading
from quizgen.exams.scheme import read_scheme
from quizgen.grading.grades import grade

PAPER = """
folders = ["."]
[[question]]
exercise = "third"
[[question]]
exercise = "perceptron"
ask = ["w"]
given = { classes = [[[2, 1]], [[1, 3]]] }
"""
RIGHT = {"q1.x": "0.333", "q1.y": "2", "q2.w.0": "4", "q2.w.1": "-3", "q2.w.2": "1"}


@pytest.fixture(scope="module")
def exam(tmp_path_factory):
    folder = tmp_path_factory.mktemp("settling")
    (folder / "exercises").mkdir()
    (folder / "exercises/third.toml").write_text(
        'question = "Divide."\n[[part]]\nname = "x"\nprompt = "A third"\nanswer = "1/3"\n'
        '[[part]]\nname = "y"\nprompt = "Six times that"\nanswer = "6*x"\n'
    )
    (folder / "paper.toml").write_text(PAPER)
    (folder / "roster.csv").write_text("student\n1\n")
    api.build(folder / "paper.toml", folder / "exam", roster=folder / "roster.csv", spares=0, formats=["md"])
    return open_exam(folder / "exam")


def read(*candidates, doubt=""):
    return Reading(tuple(zip(candidates[::2], candidates[1::2], strict=True)), doubt)


@pytest.mark.parametrize(
    "changes, waiting",
    [
        ({}, {}),
        ({"q1.x": read("0.333", 0.5, "0.3333", 0.3, "1/3", 0.2)}, {}),
        ({"q1.x": read("0.333", 0.6, "0.338", 0.4)}, {"q1.x": "doubtful"}),
        ({"q1.x": read("0.333", 0.5)}, {"q1.x": "doubtful"}),
        ({"q1.x": read("0.383", 0.51, "0.333", 0.49)}, {"q1.x": "loses marks"}),
        ({"q1.x": read("0.33", 1.0)}, {"q1.x": "loses marks"}),
        ({"q1.x": read("0.45", 1.0), "q1.y": read("2.7", 1.0)}, {"q1.x": "loses marks"}),
        ({"q1.x": read("0.45", 0.7), "q1.y": read("2.7", 1.0)}, {"q1.x": "loses marks", "q1.y": "doubtful"}),
        ({"q1.x": read("1/3", 0.6, "113", 0.4)}, {}),
        ({"q1.x": read("113", 0.6, "1/3", 0.4)}, {"q1.x": "loses marks"}),
        ({"q1.y": read("2", 1.0, doubt="struck through")}, {"q1.y": "struck through"}),
        ({"q1.y": read(doubt="blank")}, {"q1.y": "blank"}),
        ({"q2.w.1": read("-8", 1.0)}, dict.fromkeys(["q2.w.0", "q2.w.1", "q2.w.2"], "loses marks")),
        ({"q2.w.1": read("-8", 0.6, "-3", 0.4)}, {"q2.w.1": "loses marks"}),
    ],
    ids=[
        "right", "every reading is right", "a wrong reading is likely", "much is unexplained", "the key is second",
        "too few digits", "carried", "carried from a doubt", "a slash or a 1", "a 1 or a slash", "struck", "blank", "a wrong row", "a row that may be right",
    ],
)  # fmt: skip
def test_a_box_is_settled_only_when_it_clearly_earns_its_marks(exam, changes, waiting):
    readings = {field: read(text, 1.0) for field, text in RIGHT.items()} | changes
    boxes = [ScannedBox(field, "", "number", reading) for field, reading in readings.items()]
    page = Page(1, 1, "read", exam.variants[0].code, 1, 1, {1: ["q1.x", "q1.y", "q2.w"]}, boxes)
    entries = Entries({1: Submission("scan.png", "scan.png", "", False, "", 1, pages=1)}, [], [], [], [page])
    results = grade(exam, entries, read_scheme(exam, Path("nowhere")), []).results
    assert {box.field: box.reason for box in results.boxes if not box.settled} == waiting
    assert results.students[0].settled == (not waiting) and (waiting or results.students[0].score == 20)
