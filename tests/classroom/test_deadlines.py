"""A paper's times, and the window that they give each student."""

from datetime import datetime
from fractions import Fraction
from pathlib import Path

import pytest
from exam_support import INSTRUCTOR, QUICK, table

from quizgen import api
from quizgen.exams import deadlines, record
from quizgen.exams.exam import open_exam
from quizgen.exams.record import reading
from quizgen.exams.roster import Student
from quizgen.exams.scheme import read_scheme, read_terms
from quizgen.papers.paper import open_paper

QUESTION = '\n[[question]]\nexercise = "hmm-forward"\nask = ["P"]\n'
BERLIN = 'timezone = "Europe/Berlin"\n'
DUE = BERLIN + "due = 2027-03-26 23:59:00\n"
at = datetime.fromisoformat


@pytest.fixture(autouse=True)
def _in_a_scratch_folder(quizgen):
    pass


def paper(keys):
    Path("paper.toml").write_text(keys + QUESTION, "utf-8")
    return "paper.toml"


def window(keys, extra_time=""):
    read = open_paper(paper(keys))
    return deadlines.window(read.terms, read.duration, Student("1", extra_time=extra_time))


def build(keys, **options):
    roster = table("roster.csv", {"student": "01", "extra time": "25%"}, {"student": "02", "email": "b@example.org"})
    api.build(paper(keys), "exam", roster=roster, spares=0, **QUICK | options)


def stored_window(student):
    exam = open_exam(Path("exam"))
    with reading(INSTRUCTOR / "record.sqlite3") as record:
        extensions = record.decisions("extension")
    return deadlines.window(
        read_terms(exam, INSTRUCTOR), exam.paper.duration, exam.assigned(student).student, extensions
    )


def edit(path, old, new):
    assert old in Path(path).read_text("utf-8")
    Path(path).write_text(Path(path).read_text("utf-8").replace(old, new, 1), "utf-8")


@pytest.mark.parametrize(
    "keys",
    [
        DUE,
        "due = 2027-03-26T23:59:00+01:00",
        "due = 2027-03-26T22:59:00Z",
        'due = "2027-03-26 23:59 +0100"',
        BERLIN + "due = 2027-03-26",
        BERLIN + "due = 2027-03-27T06:59:00+08:00",
        'timezone = "europe/berlin"\ndue = "2027/3/26 23：59"',
        'timezone = "America/New York"\ndue = "2027-03-26 18:59"',
    ],
)
def test_a_due_time_as_people_write_it(keys):
    assert window(keys).due == at("2027-03-26T22:59Z")


@pytest.mark.parametrize(
    "keys, message",
    [
        ("due = 2027-03-26 23:59:00", 'due: this time has no time zone; add a line such as timezone = "Europe/Berlin"'),
        ("opens = 2027-03-26", "opens: this time has no time zone"),
        (BERLIN + 'due = "26/03/2027"', "with the year first"),
        (BERLIN + 'due = "2027-02-30"', "is not a time"),
        (BERLIN + 'due = "2027-03-26 11:59 pm"', "24 hours"),
        (BERLIN + "due = 2027-03-26 9:00", "with its seconds"),
        (BERLIN + "due = 2027-10-31 02:30:00", "the clocks change"),
        ('timezone = "Berlin"', "did you mean 'Europe/Berlin'"),
        ('timezone = "Asia/Beijing"', "did you mean 'Asia/Shanghai'"),
        ('timezone = "CST"', "name a city"),
        (DUE + "opens = 2027-03-27", "due: this must be after `opens`"),
        ("late_penalty = 0.1", "needs a due time"),
        (DUE + "late_penalty = 10", 'such as "10%"'),
        (DUE + "late_penalty = 10%", "in quotes"),
        (DUE + "late_penalty = { perday = 0.1 }", "did you mean 'per_day'"),
        (DUE + "late_penalty = { per_day = 0.1, per_hour = 0.1 }", "not both"),
        ("checks = 1.5", "checks: a whole number"),
    ],
)
def test_unclear_terms_are_refused_with_the_fix(keys, message):
    with pytest.raises(api.InputError) as error:
        open_paper(paper(keys))
    assert message in str(error.value)


@pytest.mark.parametrize(
    "penalty, closes, costs",
    [
        ("false", "03-26T23:59+01", {"03-26T23:59:59+01": 0, "03-27T00:00+01": 100}),
        ("0", None, {"12-01T00:00+01": 0}),
        # Berlin's clocks go forward on 28 March, which has 23 hours.
        ('"10%"', "04-04T23:59+02", {"03-27T00:00+01": 10, "03-27T23:59:30+01": 10, "03-28T23:59+02": 20, "03-29T00:00+02": 30}),
        ("{ per_day = 0.1, days = 2 }", "03-28T23:59+02", {"03-28T23:59:30+02": 20, "03-29T00:00+02": 100}),
        ('{ once = "20%", grace = 15 }', None, {"03-27T00:14+01": 0, "03-27T00:15+01": 20, "12-01T00:00+01": 20}),
        ('{ once = 0.1, per_hour = "30%" }', "03-27T01:59+01", {"03-27T00:59+01": 40, "03-27T01:00+01": 70, "03-27T02:00+01": 100}),
        ("{ days = 0, grace = 5 }", "03-27T00:04+01", {"03-27T00:04+01": 0, "03-27T00:05+01": 100}),
    ],
)  # fmt: skip
def test_what_lateness_costs(penalty, closes, costs):
    found = window(f"{DUE}late_penalty = {penalty}")
    assert found.closes == (closes and at(f"2027-{closes}"))
    assert {time: 100 * found.cost(at(f"2027-{time}")) for time in costs} == costs


@pytest.mark.parametrize(
    "keys, extra_time, minutes, due",
    [
        ("duration = 90", "25%", 113, "11:23"),
        ("duration = 90", "20", 110, "11:20"),
        ("opens = 2027-03-26T09:00:00Z", "25%", 0, "11:30"),
        ("opens = 2027-03-19T09:00:00Z", "25%", 0, "11:00"),
    ],
)
def test_extra_time_moves_the_due_time_too(keys, extra_time, minutes, due):
    found = window(f"due = 2027-03-26T11:00:00Z\n{keys}", extra_time)
    assert (found.minutes, found.due) == (minutes, at(f"2027-03-26T{due}Z"))


def test_a_sitting_ends_with_its_minutes_or_when_the_exam_closes():
    found = window("due = 2027-03-26T11:00:00Z\nduration = 60")
    assert found.ends(at("2027-03-26T09:30Z")) == at("2027-03-26T10:30Z")
    assert found.ends(at("2027-03-26T10:30Z")) == at("2027-03-26T11:00:59.999Z")
    assert window("").ends(at("2027-03-26T10:30Z")) is None


def test_terms_are_frozen_printed_and_changed_in_the_scheme():
    build(DUE + 'opens = 2027-03-20\nduration = 60\nchecks = 2\nlate_penalty = { per_day = "1/3", days = 1 }')
    first, second = (path.read_text("utf-8") for path in sorted(Path("exam/students").iterdir()))
    assert "Due 2027-03-27 00:14 (Europe/Berlin)" in first and "Due 2027-03-26 23:59 (Europe/Berlin)" in second
    as_built = stored_window("02")
    assert (as_built.opens, as_built.closes) == (at("2027-03-20T00:00+01"), at("2027-03-27T23:59+01"))
    assert as_built.penalty.per_day == Fraction(1, 3)
    edit(INSTRUCTOR / "marking.toml", "2027-03-26", "2027-04-02")
    edit(INSTRUCTOR / "marking.toml", "checks = 2", "checks = 3")
    assert stored_window("02").due == at("2027-04-02T23:59+02")
    assert read_scheme(open_exam(Path("exam")), INSTRUCTOR).terms.checks == 3
    api.reprint("exam")
    assert "Due 2027-04-02 23:59 (Europe/Berlin)" in max(Path("exam/students").iterdir()).read_text("utf-8")
    (INSTRUCTOR / "marking.toml").write_text("due = false")
    assert stored_window("02").closes is None
    (INSTRUCTOR / "marking.toml").unlink()
    assert stored_window("02") == as_built and open_exam(Path("exam")).paper.terms.checks == 2


def test_an_extension_is_for_one_student_and_can_be_taken_back(quizgen):
    build(DUE + "duration = 60\nlate_penalty = { per_day = 0.1, days = 1 }")
    status, out, _ = quizgen("extend", "exam", "b@example.org", "--due", "2027-04-02 18:00", "--reason", "ill")
    assert status == 0 and "Due: 2027-04-02 18:00 (Europe/Berlin)" in out and "until: 2027-04-03 18:00" in out
    assert api.extend("exam", "2", extra_time="50%").minutes == 90
    with record.locked_record(INSTRUCTOR / record.FILE):
        assert (stored_window("02").due, stored_window("02").minutes) == (at("2027-04-02T16:00Z"), 90)
        assert (stored_window("01").due, stored_window("01").minutes) == (at("2027-03-27T00:14+01"), 75)
    assert api.extend("exam", "01", extra_time=0).minutes == 60
    assert api.extend("exam", "01", clear=True).minutes == 75
    edit(INSTRUCTOR / "marking.toml", "2027-03-26", "2027-05-01")
    assert stored_window("02").due == at("2027-05-02T00:29+02")


def test_an_extension_that_would_do_nothing_is_refused(quizgen):
    build(DUE)
    assert "neither on the roster" in quizgen("extend", "exam", "03", "--due", "2027-04-02")[2]
    assert "before the class's due time" in quizgen("extend", "exam", "01", "--due", "2026-04-02")[2]
    assert "no `duration`" in quizgen("extend", "exam", "01", "--extra-time", "25%")[2]
    (INSTRUCTOR / "marking.toml").write_text("due = false")
    assert "no due time" in quizgen("extend", "exam", "01", "--due", "2027-04-02")[2]
