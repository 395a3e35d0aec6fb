"""A hosted exam through Flask's test client: links, the clock, checks, and the way into the record."""

import csv
import json
import re
import shutil
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import UTC, datetime
from fractions import Fraction
from html import unescape
from itertools import count
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from site_load import fields
from sitting_support import PAPER, Clock, answers, build, frozen, scripts, set_terms

from quizgen import api
from quizgen.errors import InputError
from quizgen.exams.record import locked_record
from quizgen.intake.filing import exam_at_hand, file_sittings
from quizgen.web.practice import app as practice
from quizgen.web.practice.progress import Progress
from quizgen.web.practice.site import Site
from quizgen.web.sitting.app import create_app
from quizgen.web.sitting.hosting import HostedExam

A, B = "q1.alpha.0.0", "q1.alpha.0.1"
SAMPLES = Path(__file__).parent
STAMPS = count(1)


class Browser:
    """The holder of one link."""

    def __init__(self, app, link):
        self.app, self.path = app, urlsplit(link.link).path

    def page(self):
        return self.app.test_client().get(self.path)

    def start(self, **form):
        page = self.app.test_client().post(f"{self.path}/start", data=form, follow_redirects=True)
        found = re.search("data-state='(.*?)'", page.text)
        self.state = found and json.loads(found[1])
        return self

    def post(self, boxes=None, stamp=None, seen=None, **wish):
        version = {"stamp": stamp or next(STAMPS), "seen": seen or {}}
        edits = {field: {"text": text, **version} for field, text in (boxes or {}).items()}
        body = {"draft": self.state["draft"], "boxes": edits, **wish}
        return self.app.test_client().post(f"{self.path}/draft", json=body)


def browsers(*exams):
    app = create_app([HostedExam(Path(exam)) for exam in exams])
    return [Browser(app, link) for exam in exams for link in api.links(exam)]


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    return build(tmp_path_factory.mktemp("hosting"), students=3).parent


@pytest.fixture
def exam(built, tmp_path):
    return shutil.copytree(built, tmp_path / "course") / "exam"


@pytest.fixture
def clock(monkeypatch):
    return Clock(monkeypatch)


def key_of(exam, position, question=1):
    key = frozen(exam)["variants"][position]["questions"][question - 1]["key"]
    return {f: text for part, answer in key.items() for f, text in fields(f"q{question}.{part}", answer).items()}


def words(html):
    return re.sub("<[^>]*>", "", html)


def results(exam):
    return {result.student.id: result for result in api.grade(exam, feedback=False).students}


def test_a_sitting_is_graded_on_its_own_variant_and_filed_once(exam):
    _, second, _ = browsers(exam)
    before = datetime.now(UTC).replace(microsecond=0)
    second.start().post(key_of(exam, 1), hand_in=True)
    assert second.post({A: "9"}, hand_in=True).json["closed"]
    assert [file_sittings(exam), file_sittings(exam)] == [True, False]
    assert results(exam)["02"].score == 10
    (script,) = scripts(exam)
    assert answers(script) == key_of(exam, 1)
    assert before <= datetime.fromisoformat(script.time) <= datetime.now(UTC)
    assert "Handed in at" in second.start().page().text

    api.grade(exam, exam / "instructor/results/submitted.zip", feedback=False)
    assert len(scripts(exam)) == 1
    api.withdraw(exam, script.place)
    assert not file_sittings(exam) and not scripts(exam)


def test_a_filing_that_fails_is_made_again(exam):
    browsers(exam)[0].start().post({A: "1"}, hand_in=True)
    with pytest.raises(KeyboardInterrupt), exam_at_hand(exam):
        raise KeyboardInterrupt
    assert not scripts(exam)
    assert "01" in results(exam) and len(scripts(exam)) == 1


def test_no_secret_of_the_exam_reaches_a_browser(exam):
    first, *_ = browsers(exam)
    stored, key = frozen(exam), key_of(exam, 0)
    pages = [first.page().text, first.start().page().text, first.post({A: "0.777"}, check=1).text]
    assert "wrong" in pages[-1]
    pages += [first.post(hand_in=True).text, first.page().text]
    value = float(Fraction(key["q1.P"]))
    others = [variant["code"] for variant in stored["variants"][1:]]
    for secret in (stored["seed"], key["q1.P"], f"{value:.4g}", "Solution", "should be", "Student 2", *others):
        assert not any(secret in page or secret in words(page) for page in pages)
    assert not re.findall(r"\d\.\d", words(json.loads(pages[2])["panels"]["q1"]).replace("0.777", ""))
    assert "Question 1" in pages[1] and "Question 1" not in pages[0]
    for wording in ("A hidden Markov model", "The forward variables"):  # The receipt has only the boxes' names.
        assert wording in pages[1] and wording not in pages[0] + pages[-1]


def test_a_reading_is_the_same_whichever_meaning_is_right(tmp_path):
    (tmp_path / "exercises").mkdir()
    for name, answer in {"small": "x/1000", "large": "x"}.items():
        recipe = f'title = "Count"\ntopic = "bayes"\nquestion = "Take << x >>."\n[given]\nx = [1250]\n[[part]]\nname = "n"\nprompt = "It"\nanswer = "{answer}"'
        (tmp_path / f"exercises/{name}.toml").write_text(recipe)
    paper = '[[question]]\nexercise = "small"\n[[question]]\nexercise = "large"'
    (student,) = browsers(build(tmp_path, students=1, paper=paper, folders=[tmp_path]))
    state = student.start().post({"q1.n": "1,250", "q2.n": "1,250"}, check=1).json
    assert [words(state["readings"][field]) for field in ("q1.n", "q2.n")] == ["saved as 1.25 or 1250"] * 2
    assert state["panels"] == {}  # This paper allows no check.


def test_an_unfinished_row_and_an_unreadable_box_say_why(tmp_path):
    (student,) = browsers(build(tmp_path, students=1, paper='[[question]]\nexercise = "perceptron"'))
    typed = {"q1.updates.0.0": "50%", "q1.updates.1.0": "0.2*0.5+"}
    state = student.start().post(typed).json
    assert [words(state["readings"][field]) for field in typed] == ["saved as 0.5", "saved, but unreadable"]
    assert "3 values are expected" in state["panels"]["q1.updates"] and "0.2*0.5+" in words(
        state["panels"]["q1.updates"]
    )


def test_an_older_edit_that_arrives_later_undoes_nothing(exam):
    student = browsers(exam)[0].start()
    student.post({A: "new", B: ""}, stamp=2000)
    boxes = student.post({A: "old", B: "old", "q1.P": "old"}, stamp=1000).json["boxes"]
    assert {field: box["text"] for field, box in boxes.items()} == {A: "new", B: "", "q1.P": "old"}


def test_bad_requests_are_refused_whole(exam):
    student = browsers(exam)[0].start()
    refused = [
        student.post({A: "1", "q1.score": "10"}),
        student.post({A: 1}),
        student.post({A: "1"}, stamp=2**60),
        student.post({A: "1"}, check=5),
        student.post({A: "1"}, seen={"a": "1"}),
        student.post({f"{A}~<b>": "1"}),
        student.post({A: "1" * 1001}),
        student.post({A: "1" * 400_000}),
    ]
    assert [reply.status_code for reply in refused] == [400] * 6 + [413] * 2
    client, address = student.app.test_client(), f"{student.path}/draft"
    assert client.post(address, data="[" * 100_000, content_type="application/json").status_code == 400
    assert client.post(address, json={}, headers={"Origin": "http://elsewhere.example"}).status_code == 403
    assert student.post().json["boxes"] == {}
    student.post({A: "\ud800\0"}, hand_in=True)
    assert "01" in results(exam)


def test_links_last_and_can_be_revoked_and_issued_again(exam, quizgen):
    def listed():
        return list(csv.DictReader((exam / "instructor/links.csv").read_text("utf-8-sig").splitlines()))

    first, second, _ = browsers(exam)
    first.start().post({A: "0.5"})
    before = listed()
    assert [(row["student"], row["name"]) for row in before] == [(f"0{n}", f"Student {n}") for n in (1, 2, 3)]
    assert (exam / "instructor/links.csv").stat().st_mode & 0o077 == 0

    assert quizgen("links", exam, "--revoke", "1")[0] == 0
    assert [first.page().status_code, first.post({A: "9"}).status_code, second.page().status_code] == [404, 404, 200]
    (exam / "instructor/links.csv").unlink()
    HostedExam(exam).publish_links()
    assert listed() == [before[0] | {"link": ""}, *before[1:]]

    _, out, _ = quizgen("links", exam, "--reissue", "01", "--url", "https://exams.example.edu")
    assert listed()[0]["link"].startswith("https://exams.example.edu/s/") and listed()[0]["link"] in out
    assert Browser(first.app, api.links(exam)[0]).start().state["boxes"][A]["text"] == "0.5"
    assert first.page().status_code == 404
    assert [quizgen("links", exam, *bad)[0] for bad in (["--revoke", "99"], ["--url", "https://a.example/b"])] == [2, 2]


def test_guessing_is_throttled_but_a_valid_link_from_that_address_works(exam):
    student = browsers(exam)[0]
    guesses = [student.app.test_client().get(f"/s/{n:032x}", headers={"Accept-Language": "zh-CN"}) for n in range(22)]
    assert [guess.status_code for guess in guesses] == [404] * 20 + [429] * 2
    assert "链接" in guesses[-1].text
    assert student.start().post({A: "1"}).status_code == 200


def test_the_duration_runs_from_the_start_and_needs_no_server_to_end(exam, clock):
    first, second, _ = browsers(exam)
    first.page()
    clock.advance(minutes=100)
    first.start()
    clock.advance(minutes=29)
    first.start().post({A: "in time"})
    changed = time.time()
    second.start().post({A: "1"})
    clock.advance(minutes=1, seconds=11)
    assert first.post({B: "late"}, hand_in=True).json["closed"]
    assert set(results(exam)) == {"01"}
    (script,) = scripts(exam)
    assert answers(script) == {A: "in time"}
    assert changed - 20 < datetime.fromisoformat(script.time).timestamp() <= changed
    assert [row.state for row in api.sittings(exam)] == ["ended", "sitting", "not started"]


def test_the_minutes_of_an_outage_are_given_back(exam, clock, quizgen):
    first, second, third = browsers(exam)
    ends = [first.start().state["ends"]]
    first.post({A: "1"}), third.start().post(hand_in=True)
    clock.advance(minutes=20)
    ends.append(second.start().state["ends"])
    clock.advance(minutes=15)  # The server is down, and the first student's 30 minutes pass.
    assert "Clocks put back: 2" in quizgen("sittings", exam, "--add-minutes", 15)[2]
    states = [student.post({B: "2"}).json for student in (first, second)]
    assert [state["ends"] for state in states] == pytest.approx([end + 15 * 60_000 for end in ends], abs=1)
    assert set(states[0]["boxes"]) == {A, B}
    clock.advance(minutes=11)
    assert [row.state for row in api.sittings(exam)] == ["ended", "sitting", "handed in"]


def test_the_page_states_the_digits_that_are_marked(exam):
    student, scheme = browsers(exam)[0], exam / "instructor/marking.toml"
    scheme.write_text(scheme.read_text().replace("digits = 3", "digits = 5"))
    assert "at least 5 significant digits" in student.page().text


def test_the_window_holds_and_an_extension_lengthens_a_running_sitting(exam, clock):
    times = set_terms(exam, opens=10, due=30)
    first, second, third = browsers(exam)
    assert not first.start().state and "This opens at" in first.page().text
    clock.advance(minutes=15)
    assert first.start().state["ends"] == 1000 * times["due"].timestamp() + 59_999
    second.start()
    api.extend(exam, "02", extra_time=10)
    clock.advance(minutes=20)
    assert [student.post({A: "1"}).json["closed"] for student in (first, second)] == [True, False]
    assert not third.start().state and "This closed at" in third.page().text


def test_a_draft_left_from_before_the_due_time_is_not_late(exam, clock):
    set_terms(exam, 'late_penalty = { once = "10%", days = 1 }', due=10)
    first, second, _ = browsers(exam)
    first.start().post(key_of(exam, 0))
    second.start().post(key_of(exam, 1))
    clock.advance(minutes=20)
    second.post({"q4.text": "Late."}, hand_in=True, late=True)
    clock.advance(minutes=2000)
    assert {student: result.score for student, result in results(exam).items()} == {"01": 10, "02": 6}


def test_a_script_dates_from_when_it_first_held_its_answers(exam, clock, quizgen):
    set_terms(exam, 'timezone = "Asia/Shanghai"\nlate_penalty = { per_day = "30%", days = 3 }', due=10)
    idle, undoing, reopened = students = browsers(exam)
    assert "Each day begun costs 30% of the paper's points" in unescape(idle.page().text)
    for n, student in enumerate(students):
        student.start().post(key_of(exam, n), hand_in=student is reopened)
    assert "03: A change after" in quizgen("reopen", exam, "03")[2]
    reopened.start().post(hand_in=True)
    clock.advance(minutes=20)
    idle.post(hand_in=True)
    assert undoing.post({A: "x", "q4.text": "x"}, late=True).json["boxes"][A]["text"] == "x"
    undoing.post({A: key_of(exam, 1)[A], "q4.text": " "}, hand_in=True)
    assert "03: Any change makes the script late, which at present costs 30%" in quizgen("reopen", exam, "03")[2]
    assert "Changes are now late: they cost 30%" in reopened.page().text
    reopened.start().post(hand_in=True)
    assert [result.score for result in results(exam).values()] == [10, 10, 10]
    assert all("This is in time" in student.page().text for student in students)
    assert quizgen("sittings", exam)[1].count("(Asia/Shanghai)") == 3

    api.reopen(exam, "02")
    assert undoing.start().state["late"]["refused"]
    undoing.post({"q4.text": "More."}, late=True, hand_in=True)
    assert re.search("This is late.* It costs 30%", undoing.page().text)


def test_a_late_edit_is_taken_only_once_the_student_has_agreed(exam, clock):
    due = set_terms(exam, 'late_penalty = { per_hour = "10%", grace = 5 }', due=10)["due"]
    student = browsers(exam)[0].start()
    clock.go_to(due, seconds=6 * 60 + 1)
    assert A in student.post({A: "on its way"}).json["boxes"]
    clock.advance(seconds=10)
    state = student.post({B: "stray"}, hand_in=True).json
    assert not state["closed"] and B not in state["boxes"] and "cost 10%" in state["late"]["notice"]
    student.post(late=True)
    assert student.post({B: "meant"}).json["boxes"][B]["text"] == "meant"
    student.post({B: ""}, hand_in=True)
    assert "This is in time" in student.page().text


def test_the_due_minute_counts_whole(exam, clock):
    due = set_terms(exam, due=10)["due"]
    first, second, _ = browsers(exam)
    second.start()
    clock.go_to(due, seconds=40)
    assert not first.start().post(key_of(exam, 0)).json["closed"]
    clock.go_to(due, seconds=61)
    second.post(key_of(exam, 1), hand_in=True)  # It was on its way.
    clock.advance(seconds=10)
    assert first.post({A: "9"}).json["closed"]
    assert [result.score for result in results(exam).values()] == [10, 10]


@pytest.mark.parametrize("order", [1, -1], ids=["the later arrives last", "the later arrives first"])
def test_an_edit_of_stale_text_sets_the_other_aside_and_holds_up_a_hand_in(exam, order):
    student = browsers(exam)[0].start()
    student.post({A: "Intro."}, 10, {"a": 10})
    edits = [({A: "Intro. More."}, 20, {"a": 20}), ({A: "Intro. PS"}, 30, {"a": 10, "b": 30})][::order]
    assert list(student.post(*edits[0]).json["boxes"]) == [A]
    assert not student.post(*edits[1], hand_in=True).json["closed"]
    assert browsers(exam)[0].start().post(hand_in=True).json["closed"]
    assert "<li>Question 1 (a), t = 1, i = 1: Intro. More.</li>" in student.page().text
    assert file_sittings(exam) and [answers(script) for script in scripts(exam)] == [{A: "Intro. PS"}]


@pytest.mark.parametrize("is_emptied", [False, True])
def test_lost_sittings_stop_commands_and_leave_the_links_alone(exam, quizgen, is_emptied):
    api.links(exam)
    listed, file = exam / "instructor/links.csv", exam / "instructor/sittings.sqlite3"
    before = listed.read_bytes()
    file.write_bytes(b"") if is_emptied else file.unlink()
    for command in ("sittings", "links", "grade"):
        status, _, error = quizgen(command, exam)
        assert status == 2 and "Put it back" in error and "delete links.csv" in error
    assert listed.read_bytes() == before and file.exists() == is_emptied
    listed.unlink()
    assert len(api.links(exam)) == 3


def test_a_reopened_sitting_replaces_what_was_handed_in(exam, clock, quizgen):
    set_terms(exam, due=20)
    first, second, _ = browsers(exam)
    first.start().post({A: "9"})
    second.start().post({A: "9"}, hand_in=True)
    clock.advance(minutes=25)
    assert "first use `quizgen extend --due`" in quizgen("reopen", exam, "01")[2]
    assert "move the class's `due`" in quizgen("reopen", exam, "--timed-out")[2]
    assert "quizgen reopen" in quizgen("extend", exam, "01", "--due", "2100-01-01")[1]
    assert quizgen("reopen", exam, "--timed-out", "--minutes", 5)[1].startswith("01  reopened")
    assert [script.student for script in scripts(exam)] == ["02"]
    assert "Still sitting online, and not graded yet: 1" in quizgen("grade", exam, "--no-feedback")[2]

    clock.advance(minutes=600)
    state = first.start().state
    assert state["boxes"][A]["text"] == "9" and round((state["ends"] - state["now"]) / 60_000) == 5
    first.post(key_of(exam, 0), hand_in=True)
    graded = api.grade(exam, feedback=False)
    assert graded.students[0].score == 10 and "repeated student" not in {note.kind for note in graded.review}


def test_reopening_gives_the_time_that_was_left(exam, clock):
    first, second, _ = browsers(exam)
    first.start(), second.start()
    clock.advance(minutes=12)
    first.post(hand_in=True)
    clock.advance(minutes=60)
    with pytest.raises(InputError, match="02: this student has no time left"):
        api.reopen(exam, "01", "02")
    assert not first.start().state
    api.reopen(exam, "01", "1")
    state = first.start().state
    assert round((state["ends"] - state["now"]) / 60_000) == 18


def test_the_instructor_ends_sittings(exam, quizgen):
    first, second, _ = browsers(exam)
    first.start().post({A: "1"}), second.start().post({A: "2"})
    rows = json.loads(quizgen("sittings", exam, "--json", "--end", "02")[1])
    assert [(row["student"], row["state"], row["boxes"]) for row in rows] == [("02", "ended", 1)]
    assert [student.post().json["closed"] for student in (first, second)] == [False, True]
    quizgen("sittings", exam, "--end")
    assert [answers(script) for script in scripts(exam)] == [{A: "2"}, {A: "1"}]


def test_checks_are_counted_on_the_server(exam):
    student, key = browsers(exam)[0].start(), key_of(exam, 0)

    def panel(boxes):
        return student.post(boxes, check=1).json["panels"]["q1"]

    assert "Fill in at least one box" in panel({}) and "No check was used up" in panel({A: "?!"})
    student.post({A: key[A], B: "0.777"})
    with ThreadPoolExecutor(4) as tabs:
        for shown in tabs.map(panel, [{}] * 4):
            assert "Checks left: 1" in shown
            assert re.findall(r'<td class="(correct|wrong)">([^<]*)', shown) == [
                ("correct", key[A]),
                ("wrong", "0.777"),
            ]
    with ThreadPoolExecutor(4) as tabs:
        seen = set(tabs.map(panel, [{B: f"0.88{n}"} for n in range(4)]))
    assert len({value for shown in seen for value in re.findall(r"0\.88\d", shown)}) == 1
    restarted = browsers(exam)[0].start()
    state = restarted.post(key, check=1).json
    assert state["spent"] == [1] and state["panels"]["q1"].count('<td class="correct">') == 1
    assert "Checks left: 2" in state["panels"]["q2"]


def test_a_check_agrees_with_the_grade_about_a_further_accepted_answer(exam):
    with (exam / "instructor/marking.toml").open("a") as scheme:
        scheme.write("\n[[correction]]\nquestion = 3\naccept = [[1]]\n")
    student = browsers(exam)[0].start()
    panels = [student.post({"q3.choice": choice}, check=3).json["panels"]["q3"] for choice in ("B", "A")]
    assert [re.findall(r'<td class="(correct|wrong)"', panel) for panel in panels] == [["wrong"], ["correct"]]


def test_nothing_that_a_student_does_waits_for_the_record(exam):
    student = browsers(exam)[0]
    with locked_record(exam / "instructor/record.sqlite3"):
        assert student.start().post({A: "1"}, hand_in=True).json["closed"]
        assert "Handed in" in student.page().text
        api.revoke_link(exam, "02")
    assert file_sittings(exam)


def test_redraw_reprint_and_late_students_while_hosting(exam):
    first, second, _ = browsers(exam)
    first.start().post({A: "1"}), second.start()
    with pytest.raises(InputError, match="being answered online"):
        api.redraw(exam, "01")
    code = api.redraw(exam, "02").code
    assert code in second.page().text
    stale = second.post({A: "for the old numbers"}).json
    assert stale["closed"] and stale["boxes"] == {}
    second.start().post(key_of(exam, 1), hand_in=True)
    graded = api.grade(exam, feedback=False)
    assert graded.students[0].score == 10 and {note.kind for note in graded.waiting["02"]} <= {"needs a hand mark"}

    (exam.parent / "paper.toml").write_text(PAPER.replace("Short quiz", "Mended quiz"))
    api.reprint(exam)
    assert "Mended quiz" in first.page().text and first.post().json["boxes"][A]["text"] == "1"
    build(exam.parent, students=4, paper=PAPER.replace("Short quiz", "Mended quiz"), add=True)
    first.page()
    assert "04,Student 4,http" in (exam / "instructor/links.csv").read_text()
    assert Browser(first.app, api.links(exam)[3]).start().state


def test_an_exam_without_a_roster_asks_who_sits_it_beside_one_with(exam, tmp_path):
    unnamed = build(tmp_path / "other", variants=2, language="zh")
    named, _, _, student, _ = browsers(exam, unnamed)
    assert "Student 1" in named.page().text and "学号" in student.page().text
    assert not student.start(student=" ").state
    assert "<b>=x" not in student.start(student="007", name="<b>=x").page().text
    second = student.app.test_client().post(f"{student.path}/start", data={"student": "008"})
    assert second.status_code == 409 and "已有其他人" in second.text and "007" not in second.text
    assert "已由学号 007 开始" in student.page().text and 'id="sitter"' not in named.start().page().text
    assert "未消耗检查次数" in student.start(student="7").post({A: "?!"}, check=1).json["panels"]["q1"]
    student.post(key_of(unnamed, 0), hand_in=True)
    assert {name: result.score for name, result in results(unnamed).items()} == {"007": 10}
    assert [row.state for row in api.reopen(unnamed, "7")] == ["reopened"]
    assert not file_sittings(exam)


def test_files_that_go_missing_end_no_sitting_and_fake_no_save(exam, clock):
    api.extend(exam, "01", extra_time=30)
    student = browsers(exam)[0].start()
    clock.advance(minutes=40)
    for name in ("exam.json", "marking.toml", "record.sqlite3"):
        (exam / "instructor" / name).rename(exam / name)
        assert "Question 1" in student.page().text and not student.post({A: name}).json["closed"]
        with pytest.raises(InputError, match=name):
            student.app.extensions["quizgen"].exams[0].file()
        (exam / name).rename(exam / "instructor" / name)
    (exam / "instructor/sittings.sqlite3").unlink()
    reply = student.post({A: "1"})
    assert reply.status_code == 503 and "sqlite" not in reply.text


def test_sittings_of_version_1_open(tmp_path):
    """The sample has a hand-in that was never filed, a draft whose time ran out, and a revoked link."""
    exam = shutil.copytree(SAMPLES / "sittings-1", tmp_path / "exam")
    assert [bool(link.link) for link in api.links(exam)] == [True, True, False]
    assert [(row.state, row.boxes) for row in api.sittings(exam)] == [
        ("handed in", 2),
        ("ended", 1),
        ("not started", 0),
    ]
    assert [answers(script) for script in scripts(exam)] == [{A: "0.25", "q1.P": "1/8"}, {B: "0.5"}]
    with closing(sqlite3.connect(exam / "instructor/sittings.sqlite3")) as database:
        database.execute("PRAGMA user_version = 99")
    with pytest.raises(InputError, match="upgrade quizgen"):
        api.sittings(exam)


def test_progress_of_version_1_opens_whole(tmp_path, clock):
    """The sample has one check, and a mock with one box filled in."""
    progress = Progress(Path(shutil.copy(SAMPLES / "progress-1.sqlite3", tmp_path)))
    (check,), (mock,) = progress.checks("local"), progress.mocks("local")
    assert (check.exercise, mock.draft.answers) == ("hmm-forward", {A: "0.25"})
    clock.advance(seconds=mock.started - time.time())
    client = practice.create_app(Site(progress)).test_client()
    boxes = client.post(f"/mock/{mock.id}", json={"boxes": {B: {"text": "0.5", "stamp": 1}}}).json["boxes"]
    assert {field: box["text"] for field, box in boxes.items()} == {A: "0.25", B: "0.5"}
