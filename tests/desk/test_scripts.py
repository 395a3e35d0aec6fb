"""Whole scripts, stray pages, appeals, and who may come to the desk."""

import pytest
from exam_support import INSTRUCTOR, RESULTS, grade, rows_of, table, waits
from PIL import Image
from return_support import RIGHT, SLIPPED, add_scan, jpeg

from quizgen.exams.entries import Contents, Decision, Submission
from quizgen.exams.pages import Page
from quizgen.exams.record import locked_record

RECORD = INSTRUCTOR / "record.sqlite3"


def question(student, number=1):
    return next(each for each in grade().students if each.student.id == student).questions[number - 1]


def add_stray():
    with locked_record(RECORD) as record:
        number = record.submit(Submission("loose.jpg", "/loose.jpg", "loose", False, "", pages=1), None, Contents())
        record.add_page(Page(number, 1, "unidentified"), jpeg(Image.new("L", (99, 140), 255)), [])


def test_rival_scripts_are_shown_by_their_differences_and_chosen_first(lead):
    grade(table("a.csv", {"student": "0101"} | RIGHT), table("b.csv", {"student": "0101"} | SLIPPED))
    screen = lead.open()
    assert "0.2376" in screen.text and "q2.choice" not in screen.text and "Written" not in lead.open("./").text
    screen.send("choose", {"place": "a.csv"})
    assert question("0101").score == 5 and waits(grade())["0101"] == {"needs a hand mark"}
    lead.open().send("undo")
    assert "repeated student" in waits(grade())["0101"]


def test_an_automatic_mark_is_changed_only_with_a_reason(lead):
    grade(table("a.csv", {"student": "0101"} | SLIPPED))
    scheme = INSTRUCTOR / "marking.toml"
    scheme.write_text(scheme.read_text().replace("points = 5", "points = 15"))
    screen = lead.open("script?student=0101&question=1")
    assert "reason" in screen.send("score", {"field": "q1.alpha"}, score="11")["error"]
    assert "from 0 to 12" in screen.send("score", {"field": "q1.alpha"}, score="13", comment="No.")["error"]
    screen.send("score", {"field": "q1.alpha"}, score="11", comment="The working is right.")
    part = question("0101").parts["alpha"]
    assert (part.score, part.by, part.comment) == (11, "hand", "The working is right.")


@pytest.mark.parametrize(("field", "score"), [("q1.P", "0.5"), ("q1", "4.5")])
def test_a_score_does_not_pass_to_another_script_s_answer(lead, field, score):
    grade(table("a.csv", {"student": "0101"} | RIGHT | {"q1.P": "0.5"}), table("b.csv", {"student": "0101"} | RIGHT))
    lead.open().send("choose", {"place": "a.csv"})
    here = "script?student=0101&question=1"
    screen = lead.open(here)
    form = next(fields for name, fields in screen.forms if name == "score" and fields["field"] == field)
    screen.forms = [("score", form)]
    screen.send("score", score=score, comment="The method is right.")
    assert question("0101").score == 4.5
    lead.open(here).send("choose", {"place": "b.csv"})
    assert "outdated mark" in waits(grade())["0101"] and "method is right" not in str(question("0101").data())
    lead.open(here).send("accept")
    assert question("0101").score == 5 and question("0101").settled


def test_entering_a_scanned_table_replaces_its_readings_and_its_score(lead):
    add_scan("0101", {"q1.alpha.0.0": "0.8", "q1.alpha.0.1": "0.04"})
    here, boxes = "script?student=0101&question=1", {"q1.alpha.0.0": "0.3", "q1.alpha.1.0": "0.113"}
    for undoing in ({"action": "score", "automatic": "1"}, {"action": "answer"} | boxes):
        lead.open(here).send("score", {"field": "q1.alpha"}, score="0.5", comment="A start.")
        assert question("0101").parts["alpha"].by == "hand"
        lead.open(here).send(having={"field": "q1.alpha"}, **undoing)
        assert (question("0101").parts["alpha"].by, question("0101").parts["alpha"].comment) == ("quizgen", "")
    assert question("0101").parts["alpha"].score == 3


@pytest.mark.parametrize("typed", ["1020", "0101"], ids=["nobody's ID", "another student's ID"])
def test_a_script_under_a_mistyped_id_is_given_to_its_student(lead, typed):
    grade(table("a.csv", {"student": "0101"} | RIGHT, {"student": typed} | SLIPPED))
    screen = lead.open(f"script?student={typed}")
    assert "0.2376" in screen.text
    screen.send("owner", owner="0102")
    assert {each.student.id: each.questions[0].score for each in grade().students} == {"0101": 5, "0102": 4}
    assert waits(grade()) == {"0101": {"needs a hand mark"}, "0102": {"needs a hand mark"}, "0103": {"missing student"}}


def test_a_stray_page_is_placed_entered_and_accepted(lead):
    add_stray()
    screen = lead.open()
    assert "not an ID on the roster" in screen.send("stray", owner="0199")["error"]
    screen.send("stray", owner="101")
    assert waits(grade())["0101"] == {"added page", "missing script", "needs a hand mark"}
    assert lead.open().text.count("A page that was added") == 1
    lead.open().send("written", score="3")
    boxes = {"q1.alpha.0.0": "0.3", "q1.alpha.0.1": "0.04", "q1.alpha.1.0": "0.135", "q1.alpha.1.1": "0.1026"}
    for number, field, typed in [(1, "q1.alpha", boxes), (1, "q1.P", {"q1.P": "0.2376"}), (2, "q2.choice", {})]:
        lead.open(f"script?student=0101&question={number}").send("answer", {"field": field}, **typed)
    assert waits(grade())["0101"] == {"added page"}
    lead.open().send("accept")
    (result,) = grade().released
    assert result.score == 7 and [page.status for page in grade().pages] == ["placed"]


def test_a_page_that_is_nobody_s_is_set_aside(lead):
    add_stray()
    lead.open().send("stray", nobody="1")
    assert "Stray" not in lead.open("./").text and "unidentified page" not in {note.kind for note in grade().review}


def test_a_paper_that_another_student_sat_goes_to_them_with_no_marks_left_behind(lead):
    add_scan("0101", {"q1.P": "0.2156", "q3.text": "words"})
    lead.open("written").send("written", score="3")
    lead.open("script?student=0101").send("owner", owner="0102")
    assert question("0102").score == 1 and question("0102", 3).by == "nobody yet"
    assert waits(grade())["0101"] == {"missing student"}


def test_a_paper_given_to_a_student_with_entries_waits(lead):
    add_scan("0101", {"q1.P": "0.2156"})
    assert grade(marks=[table("m.csv", {"student": "0102", "q3.score": "1"} | SLIPPED)]).released
    lead.open("script?student=0101").send("owner", owner="0102")
    assert waits(grade())["0102"] == {"other student"}


def test_the_absent_are_recorded_together_and_a_late_script_still_counts(lead):
    grade(marks=[table("m.csv", {"student": "0101", "q3.score": "1"} | {k: RIGHT[k] for k in list(RIGHT)[:3]})])
    lead.open().send("absent", student=["0102"])
    assert waits(grade()) == {"0103": {"missing student"}}
    assert "left it for later" in lead.open().text
    grade(table("late.csv", {"student": "0102"} | RIGHT))
    assert "An essay." in lead.open().text


def test_lateness_is_excused_and_that_can_be_undone(lead):
    scheme = INSTRUCTOR / "marking.toml"
    scheme.write_text('due = 2026-03-05T12:00:00Z\nlate_penalty = "10%"\n' + scheme.read_text())
    grade(table("form.csv", {"student": "0101", "Timestamp": "2026-03-07T00:00:00Z"} | RIGHT))
    screen = lead.open("script?student=0101")
    assert "5 / 10" in screen.text
    assert "7 / 10" in lead.open(screen.send("excuse")["next"]).text and grade().students[0].score == 7
    lead.open("./").send("undo")
    assert grade().students[0].score == 5


def test_an_appeal_comes_to_the_desk_and_is_answered(lead):
    rows = [{"student": f"010{n}", "q3.score": "1"} | SLIPPED for n in (1, 2, 3)]
    grade(marks=[table("m.csv", *rows)])
    with locked_record(RECORD) as record:
        record.decide([Decision("appeal", "0102", "q3", "See <b>line 2</b>.")], "0102")
    screen = lead.open()
    assert "See <b>line 2</b>." in screen.text and "Question 3" in screen.text
    screen = lead.open(screen.send("score", score="2", comment="Line 2 counts.")["next"])
    assert "Nothing is left" in lead.open(screen.send("reply", reply="You are right.")["next"]).text
    assert question("0102", 3).score == 2 and not rows_of(RESULTS / "review.csv")


def test_the_desk_needs_a_link_and_keeps_its_guards(markers):
    lead, second = markers
    add_stray()
    client, form = lead.client, lead.open().form("stray")
    for address in ("/", "/tiles", f"/{'0' * 32}/", f"/{'é' * 32}/", f"/{'0' * 32}/picture?page=1"):
        assert client.get(address).status_code == 404
    assert client.get(lead.link, headers={"Host": "desk.example"}).status_code == 403
    assert client.post(f"{lead.link}stray", data=form, headers={"Origin": "http://other.example"}).status_code == 403
    assert client.post(f"{lead.link}stray", data={"page": "1" * 400_000}).status_code == 413
    headers = client.get(lead.link).headers
    assert "default-src 'self'" in headers["Content-Security-Policy"] and headers["Cache-Control"] == "no-store"
    assert client.get(f"{lead.link}file?name=../exam.json").status_code == 404
    for page in ("markers", "return", "file?name=results.csv"):
        assert second.open(page).status == 400 and lead.link not in second.open(page).html
    lead.open("markers").send("markers", remove="Second")
    assert second.open("./").status == 404
