"""What a late script earns. Every script here has the right answer to a paper of 10 points, unless it is `WRONG`."""

import json
import shutil
from datetime import datetime
from pathlib import Path

import pytest
from exam_support import INSTRUCTOR, QUICK, RESULTS, exported, grade, rows_of, scores, table, waits

from quizgen import api
from quizgen.exams.entries import HOST, Contents, Script, Submission
from quizgen.exams.exam import open_exam
from quizgen.exams.record import FILE, locked_record
from quizgen.intake import filing

PAPER = """
timezone = "Europe/Berlin"
due = 2026-03-05 23:59:00
late_penalty = { per_day = "10%", days = 5 }
[[question]]
exercise = "hmm-forward"
ask = ["P"]
points = 6
given = { pi = [0.6, 0.4], A = [[0.7, 0.3], [0.4, 0.6]], B = [[0.5, 0.5], [0.1, 0.9]], obs = [1, 2] }
[[question]]
exercise = "hmm-forward"
ask = ["P"]
points = 4
given = { pi = [0.6, 0.4], A = [[0.7, 0.3], [0.4, 0.6]], B = [[0.5, 0.5], [0.1, 0.9]], obs = [2, 1] }
"""
RIGHT = {"q1.P": "0.2156", "q2.P": "0.2076"}
"""(0.3·0.7 + 0.04·0.4)·0.5 + (0.3·0.3 + 0.04·0.6)·0.9, and (0.3·0.7 + 0.36·0.4)·0.5 + (0.3·0.3 + 0.36·0.6)·0.1."""
WRONG = RIGHT | {"q1.P": "0.9"}
IN_TIME, A_DAY_LATE, DAYS_LATE_24 = "2026-03-05T20:00:00+01:00", "2026-03-06T12:00:00+01:00", "2026-03-29T12:00:00Z"


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("late")
    (folder / "paper.toml").write_text(PAPER)
    api.build(folder / "paper.toml", folder / "exam", variants=1, **QUICK)
    return folder


@pytest.fixture(autouse=True)
def receive(built, quizgen, tmp_path, monkeypatch):
    """Sets the time at which the record receives files."""
    shutil.copytree(built, tmp_path, dirs_exist_ok=True)

    def at(time):
        clock = type("Clock", (), {"now": staticmethod(lambda zone: datetime.fromisoformat(time))})
        monkeypatch.setattr(filing, "datetime", clock)

    at("2026-12-20T12:00Z")
    return at


def scheme(keys):
    (INSTRUCTOR / "marking.toml").write_text(keys)


def row(student, time, answers=RIGHT):
    return {"Timestamp": time, "student": student} | answers


def form(*times):
    """Students 1, 2 and so on."""
    return table("form.csv", *(row(str(n), time) for n, time in enumerate(times, 1)))


def answers_file(student, saved, answers=RIGHT):
    head = {"quizgen_answers": 1, "exam": open_exam(Path("exam")).id, "student": student, "saved": saved}
    path = Path(f"{student}-{len(list(Path().glob('*.json')))}.json")
    path.write_text(json.dumps(head | {"answers": answers}))
    return path


def test_work_24_days_late_earns_nothing_and_displaces_no_timely_attempt():
    rows = [row("1", IN_TIME, WRONG), row("1", DAYS_LATE_24), row("2", DAYS_LATE_24)]
    results = grade(table("form.csv", *rows), answers_file("3", IN_TIME, WRONG), answers_file("3", DAYS_LATE_24))
    assert exported() == {"1": 4, "2": 0, "3": 4}
    assert [(note.kind, note.student) for note in results.review] == [("late script", s) for s in "123"]
    api.extend("exam", "2", due="2026-03-28")
    api.extend("exam", "1", due="2026-03-30")
    results = grade()
    assert scores(results) == {"1": 10, "2": 9, "3": 4} and waits(results) == {"1": {"repeated student"}}


def test_with_no_penalty_a_late_script_waits_unless_one_came_in_time():
    scheme("late_penalty = false")
    results = grade(table("form.csv", row("1", IN_TIME, WRONG), row("1", A_DAY_LATE), row("2", A_DAY_LATE)))
    assert exported() == {"1": 4} and waits(results) == {"2": {"late script"}}
    grade(settle=True)
    assert exported() == {"1": 4, "2": 0}


def test_a_late_attempt_that_is_taken_is_a_rival_and_may_be_chosen():
    results = grade(table("form.csv", row("1", IN_TIME, WRONG), row("1", A_DAY_LATE)))
    assert scores(results) == {"1": 4} and ", late)" in results.waiting["1"][0].message
    api.choose("exam", "1", 2)
    grade(answers_file("1", DAYS_LATE_24, {"q1.P": "0.5"}))
    assert exported() == {"1": 9}


def test_late_answers_do_not_join_a_timely_script():
    half = RIGHT | {"q1.P": ""}
    rows = [row("1", IN_TIME, half), row("1", DAYS_LATE_24), row("2", IN_TIME, half), row("2", A_DAY_LATE)]
    repeats = [row("3", IN_TIME), row("3", A_DAY_LATE), row("4", IN_TIME), row("4", A_DAY_LATE, {"q1.P": "539/2500", "q2.P": "0.2076"})]  # fmt: skip
    results = grade(table("form.csv", *rows, *repeats))
    assert exported() == {"1": 4, "3": 10, "4": 10} and waits(results) == {"2": {"repeated student"}}


def test_a_form_in_two_halves_of_which_one_is_late_waits():
    first = table("a.csv", *(row(student, IN_TIME, {"q1.P": "0.2156"}) for student in "12"))
    second = table("b.csv", row("1", A_DAY_LATE, {"q2.P": "0.2076"}), row("2", DAYS_LATE_24, {"q2.P": "0.2076"}))
    results = grade(first, second)
    assert scores(results) == {"1": 9, "2": 6} and waits(results) == {"1": {"unclear time"}, "2": {"missing column"}}


def test_timestamps_as_forms_write_them():
    """Each is about 20:00 in Berlin on 7 March, which is in the second day."""
    times = [
        "2026/03/08 3:00:00 AM GMT+8", "2026/03/07 8:00:00 PM CET", "2026-03-07 20:00:00", "07.03.2026 20:00",
        "07-Mar-2026 20:00:00", "7 March 2026  8:00 PM", "2026年3月7日 下午8:00", "2026/03/07 8:00:00 下午 GMT+1",
        "46088.8333", "Saturday, 7 March 2026, 8:00 PM", "2026-03-07T19:00:00.000Z", "2026-03-07 14:00 UTC-5",
    ]  # fmt: skip
    results = grade(form(*times))
    assert list(exported().values()) == [8] * len(times)
    assert {result.handed_in.data()["minutes_late"] for result in results.students} == {2641, 2640}


def test_a_time_with_no_zone_waits_only_if_another_zone_would_cost_less():
    results = grade(form("2026-03-05 23:58", "2026-03-06 03:00", "2026-03-06 20:00", "2026-03-05 20:00 PST"))
    assert exported() == {"1": 10, "3": 9} and waits(results) == {"2": {"unclear time"}, "4": {"unclear time"}}
    assert "form_timezone" in results.waiting["2"][0].message
    scheme('form_timezone = "Asia/Shanghai"')
    grade()
    assert exported() == {"1": 10, "2": 10, "3": 9, "4": 10}


@pytest.mark.parametrize(
    "others, keys, received, expected",
    [
        ([], "", "2026-12-20", None),
        ([], 'form_dates = "day first"', "2026-12-20", 0),
        ([], 'form_dates = "month-first"', "2026-12-20", 9),
        ([], "", "2026-03-20", 9),
        (["2/27/2026 10:00:00"], "", "2026-12-20", 9),
        (["27/2/2026 10:00:00"], "", "2026-12-20", 0),
        (["3/5/2026 10:00:00"] * 4, "", "2026-12-20", 9),
    ],
)
def test_day_and_month_are_told_from_the_table_or_else_wait(receive, others, keys, received, expected):
    """3/6 is a day late, or three months."""
    scheme(keys)
    receive(f"{received}T12:00Z")
    results = grade(form("3/6/2026 20:00:00", *others))
    assert exported().get("1") == expected and list(results.waiting) == ["1"] * (expected is None)


def test_a_table_whose_dates_a_spreadsheet_has_half_swapped_costs_nobody_points():
    results = grade(form("2026-05-03 10:00:00", "27/02/2026 10:00:00"))
    assert scores(results) == {"1": 10, "2": 10} and waits(results) == {"1": {"unclear time"}}


def test_a_time_that_says_too_little_waits_and_costs_nothing_meanwhile():
    times = ["", "yesterday", "20:15", "26/03/05 10:00", "2031-01-01T00:00Z", "0001-01-01 00:00+14:00", "9999-12-31"]
    results = grade(form(*times))
    assert set(scores(results).values()) == {10} and list(waits(results).values()) == [{"unclear time"}] * len(times)


def test_a_date_alone_waits_only_on_the_day():
    scheme('due = 2026-03-05 12:00:00\nform_timezone = "Europe/Berlin"')
    assert waits(grade(form("2026-03-04", "2026-03-05"))) == {"2": {"unclear time"}}


def test_what_was_received_in_time_is_in_time_whatever_it_says(receive):
    receive("2026-03-05T21:00Z")
    results = grade(form("yesterday", DAYS_LATE_24), answers_file("3", A_DAY_LATE), answers_file("4", ""))
    assert list(exported().values()) == [10] * 4 and not results.review
    assert {result.handed_in.clock for result in results.students} == {"record"}
    receive("2026-04-01T21:00Z")
    grade(form("yesterday", DAYS_LATE_24, "2026-03-06T12:00Z", "2026-03-06T12:00Z", A_DAY_LATE))
    assert exported() == {"1": 10, "2": 10, "3": 10, "4": 10, "5": 9}


def test_a_student_s_clock_is_believed_unless_minutes_decide_or_it_cannot_be_right():
    scheme("opens = 2026-03-01")
    times = [IN_TIME, A_DAY_LATE, "2026-03-05T23:03:00Z", "2026-02-01T10:00:00Z", ""]
    results = grade(*(answers_file(str(n), time) for n, time in enumerate(times, 1)))
    assert exported() == {"1": 10, "2": 9} and list(results.waiting) == ["3", "4", "5"]


def test_the_server_s_clock_is_exact():
    with locked_record(INSTRUCTOR / FILE) as record:
        for student, time in ("1", "2026-03-05T22:59:50+00:00"), ("2", "2026-03-05T23:00:01+00:00"):
            script = Script("sitting.json", student, RIGHT, time=time)
            record.submit(
                Submission("sitting.json", f"{HOST} {student}", student, False, time), b"", Contents([script])
            )
    assert [(result.score, result.handed_in.clock) for result in grade().students] == [(10, "server"), (9, "server")]


def test_a_table_with_no_times_and_the_instructor_s_entries_are_never_late():
    late = table("form.csv", row("3", DAYS_LATE_24, RIGHT | {"q1.P": ""}), row("4", DAYS_LATE_24))
    mine = table("mine.csv", row("2", DAYS_LATE_24), {"student": "3", "q1.score": "5"}, row("4", ""))
    results = grade(table("typed.csv", {"student": "1", "Submitted": "yes"} | RIGHT), late, marks=[mine])
    assert exported() == {"1": 10, "2": 10, "3": 5} and waits(results) == {"4": {"late script"}}
    assert results.review[0].kind == "untimed script"


def test_a_scanned_paper_is_never_late():
    shutil.rmtree("exam")
    shutil.copytree(Path(__file__).parent / "format-3" / "instructor", INSTRUCTOR)
    scheme("due = 2020-01-01T00:00:00Z")
    assert grade().students[0].handed_in.clock == "record" and exported() == {"0201": 17}


def test_every_result_shows_the_time_the_clock_and_the_penalty(quizgen):
    out = quizgen("grade", "exam", answers_file("1", "2026-03-07T01:29:00Z", WRONG), "--workers", 1)[1]
    assert "2 / 10  2026-03-07 02:29 by the student's clock, 1 d 2 h 30 min late: -2" in out
    (found,) = rows_of(RESULTS / "results.csv")
    assert list(found.values())[3:] == [
        "0", "4", "2", "10", "yes", "", "2026-03-07 02:29:00+01:00", "student", "2026-03-05 23:59:00+01:00", "1590", "2",
    ]  # fmt: skip
    (student,) = json.loads((RESULTS / "results.json").read_bytes())["students"]
    assert (student["score"], student["penalty"], student["handed_in"]["time"]) == (2, 2, "2026-03-07T02:29:00+01:00")
    for name in ("moodle.csv", "feedback/1/feedback.html"):
        text = (RESULTS / name).read_text("utf-8")
        assert "Handed in at 2026-03-07 02:29 (Europe/Berlin)" in text and "2 is taken off the 4 earned" in text
    assert "mean 4.0" in (RESULTS / "report.html").read_text("utf-8")
