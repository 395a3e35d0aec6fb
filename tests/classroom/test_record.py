"""An exam keeps all that it is given, on the guide's example.

By hand: 0101 is right throughout. 0102 slips in one of six cells of a table worth 8 points. 0103 leaves out P, worth 2.
0104 sat on paper, and has only the marker's entries.
"""

import json
import re
import shutil
import sqlite3
import zipfile
from pathlib import Path

import pytest
from exam_support import INSTRUCTOR, QUICK, RESULTS, exported, grade, rows_of, scores, snapshot, table, waits
from openpyxl import Workbook, load_workbook

from quizgen import api
from quizgen.errors import InputError

TYPED = {"0101": 20, "0102": 18.67, "0103": 18}
FINAL = {"0101": 25, "0102": 21.67, "0103": 22.5, "0104": 19}


@pytest.fixture
def graded(example):
    grade("answers.csv", marks=["marks.csv"])
    return example


def row(student, **changes):
    return next(row for row in rows_of("answers.csv") if row["Student ID"] == student) | changes


def test_the_exam_s_own_folder_holds_no_answers(example):
    assert scores(grade(".", marks=["marks.csv"])) == exported() == FINAL
    assert scores(grade(".")) == scores(grade("exam")) == FINAL


def resaved_as_workbook(path):
    """As Excel would: numbers become numbers, so IDs lose their zeros, and a short fraction may become a date."""
    workbook, rows = Workbook(), rows_of(INSTRUCTOR / "key.csv")
    rows[0]["q1.P"] = "2-Jan"
    for cells in [list(rows[0]), *(each.values() for each in reversed(rows))]:
        workbook.active.append([int(cell) if cell.isdigit() else cell for cell in cells])
    workbook.save(path)


def zipped(path):
    with zipfile.ZipFile(path, "w") as archive:
        archive.write(INSTRUCTOR / "key.csv", "deep/scores.csv")


@pytest.mark.parametrize(
    ("name", "copy"),
    [
        ("copy.csv", lambda path: shutil.copy(INSTRUCTOR / "key.csv", path)),
        ("unix.txt", lambda path: path.write_text((INSTRUCTOR / "key.csv").read_text(), "utf-16")),
        ("book.xlsx", resaved_as_workbook),
        ("all.zip", zipped),
    ],
)
@pytest.mark.parametrize("is_outdated", [False, True])
def test_a_copy_of_the_key_among_the_answers_is_left_out(example, name, copy, is_outdated):
    Path("in").mkdir()
    shutil.copy("answers.csv", "in")
    copy(Path("in", name))
    if is_outdated:
        api.build("quiz.toml", "exam", roster="late-roster.csv", add=True, **QUICK)
    results = grade("in", Path("in", name), marks=[Path("in", name)])
    assert scores(results) == TYPED
    assert "file left out" in {note.kind for note in results.review}


def test_the_key_named_alone_is_a_trial(graded):
    before = snapshot()
    data = json.loads(graded("grade", "exam", INSTRUCTOR / "key.csv", "--json")[1])
    assert data["trial"] and [student["score"] for student in data["students"]] == [25] * 6
    assert grade(marks=[INSTRUCTOR / "key.csv"], settle=True).trial
    assert snapshot() == before


def test_rows_that_are_merely_right_are_scripts(example):
    first = rows_of(INSTRUCTOR / "key.csv")[0]
    assert scores(grade(table("a.csv", {name: text for name, text in first.items() if name != "q3.score"}))) == {
        "0101": 20
    }


def test_answers_and_a_later_workbook_both_count(example):
    assert scores(grade("answers.csv")) == TYPED
    workbook = load_workbook(INSTRUCTOR / "entry.xlsx")
    column = next(cell.column for cell in workbook.active[2] if cell.value.startswith("q3.score"))
    for line in (3, 4, 5):
        workbook.active.cell(line, column, "4")
    workbook.save(INSTRUCTOR / "entry.xlsx")
    assert scores(grade(marks=[INSTRUCTOR / "entry.xlsx"])) == exported() == {"0101": 24, "0102": 22.67, "0103": 22}


def test_a_late_table_changes_only_its_students_and_one_s_own_files_stay(graded):
    for name in ("notes.txt", "feedback/0101/letter.txt"):
        (RESULTS / name).parent.mkdir(parents=True, exist_ok=True)
        (RESULTS / name).write_text("mine")
    api.build("quiz.toml", "exam", roster="late-roster.csv", add=True, **QUICK)
    late = {"student": "0105", "q1.alpha": "", "q1.P": "0.999", "q2.updates": "", "q2.w": ""}
    assert [vars(change) for change in grade(table("late.csv", late), feedback=True).changed] == [
        {"student": "0105", "before": None, "after": 0}
    ]
    assert scores(grade()) == FINAL | {"0105": 0} and exported() == FINAL
    assert [path.read_text() for path in RESULTS.rglob("*.txt") if path.name != "checksums.txt"] == ["mine"] * 2
    assert not list(RESULTS.rglob("feedback.html"))
    archive = zipfile.ZipFile(RESULTS / "submitted.zip")
    assert archive.namelist() == ["students/1/answers.csv", "own/2/marks.csv", "students/3/late.csv"]
    assert archive.read("students/1/answers.csv") == Path("answers.csv").read_bytes()


def test_the_same_file_twice_changes_nothing(graded):
    record = (INSTRUCTOR / "record.sqlite3").read_bytes()
    results = grade("answers.csv", shutil.copy("answers.csv", "again.csv"), marks=["marks.csv"])
    assert (scores(results), results.changed, results.review) == (FINAL, [], [])
    assert (INSTRUCTOR / "record.sqlite3").read_bytes() == record


def test_results_can_be_made_again_and_the_record_cannot_be_changed(graded):
    shutil.rmtree(RESULTS)
    Path("answers.csv").unlink()
    assert scores(grade()) == exported() == FINAL
    database = sqlite3.connect(INSTRUCTOR / "record.sqlite3")
    with pytest.raises(sqlite3.IntegrityError, match="only ever added to"):
        database.execute("DELETE FROM response")
    database.close()


def test_a_lost_record_is_made_again_from_the_archive_and_a_damaged_one_is_named(graded):
    (INSTRUCTOR / "record.sqlite3").write_bytes(b"x" * 4096)
    assert "record.sqlite3: file is not a database; restore it" in graded("grade", "exam")[2]
    (INSTRUCTOR / "record.sqlite3").unlink()
    assert scores(grade()) == FINAL


def test_a_changed_result_file_is_kept(graded):
    (RESULTS / "results.csv").write_text("my remarks")
    assert [note.where for note in grade().review] == ["results-yours.csv"]
    assert (RESULTS / "results-yours.csv").read_text() == "my remarks" and len(rows_of(RESULTS / "results.csv")) == 4


def test_withdraw(graded):
    assert "Withdrawn: marks.csv" in graded("withdraw", "exam", "marks.csv")[1]
    assert scores(grade()) == TYPED and exported() == {}
    assert "withdrawn already" in graded("withdraw", "exam", "marks.csv")[2]
    assert "/answers.csv, received" in graded("withdraw", "exam", "nothing.csv")[2]
    Path("mine").mkdir()
    shutil.move("marks.csv", "mine")
    assert scores(grade(marks=["mine"])) == TYPED
    assert scores(grade(marks=["mine/marks.csv"])) == FINAL
    Path("answers.csv").unlink()
    api.withdraw("exam", "answers.csv")
    assert (scores(grade()), exported()) == ({"0101": 5, "0102": 3, "0103": 4.5, "0104": 19}, {"0104": 19})


def test_one_version_of_a_file_is_withdrawn_by_its_number(graded):
    table("marks.csv", {"student": "0101", "q3.score": "1"})
    assert scores(grade(marks=["marks.csv"])) == FINAL | {"0101": 21}
    Path("marks.csv").unlink()
    with pytest.raises(InputError, match=r"(?s)several files have this name.*2: .*/marks.csv.*3: .*/marks.csv"):
        api.withdraw("exam", "marks.csv")
    assert [file.number for file in api.withdraw("exam", 3).other_versions] == [2]
    assert scores(grade()) == FINAL


def test_an_essay_mark_is_no_script(example):
    results = grade(
        "answers.csv", marks=[table("m.csv", *rows_of("marks.csv")[:3], {"student": "0104", "q3.score": "2"})]
    )
    assert waits(results) == {"0104": {"missing script"}} and exported().keys() == TYPED.keys()
    assert [(n["where"], n["status"]) for n in rows_of(RESULTS / "review.csv")] == [
        ("q1", "waiting"),
        ("q2", "waiting"),
    ]


def test_a_form_without_a_column_waits_until_it_comes(example):
    rows = rows_of("answers.csv")
    rest = [{"student": each["Student ID"], "q2.updates": each.pop("q2.updates")} for each in rows]
    results = grade(table("form.csv", *rows), marks=["marks.csv"])
    assert waits(results) == {student: {"missing column"} for student in TYPED} and exported() == {"0104": 19}
    assert {note.where for note in results.review} == {"q2.updates"}
    assert scores(grade(table("rest.csv", *rest))) == exported() == FINAL


def test_an_unmarked_essay_reaches_no_gradebook_student_or_statistic(example):
    table("m.csv", {"student": "0101", "q3.score": "5"})
    status, out, _ = example("grade", "exam", "answers.csv", "--marks", "m.csv", "--workers", 1)
    assert status == 0 and "18.67 / 25  waiting: needs a hand mark" in out and "0104" in out
    assert exported() == {"0101": 25}
    assert [path.parent.name for path in RESULTS.glob("feedback/*/*")] == ["0101"]
    assert [(each["q3"], each["settled"]) for each in rows_of(RESULTS / "results.csv")] == [
        ("5", "yes"),
        *[("", "no")] * 3,
    ]
    report = (RESULTS / "report.html").read_text("utf-8")
    words = " ".join(re.sub("<[^>]*>", " ", report).split())
    assert "1 student, out of 25 points: mean 25.0" in words and "written 5 1 1.00" in words
    assert "80 to under 90% 0 of 1 90 to 100% 1 of 1" in words


def test_settle_accepts_what_is_open_now_and_nothing_that_comes_later(example):
    grade(table("a.csv", row("0101"), row("0102", **{"q1.P": "no idea"})))
    status, out, _ = example("grade", "exam", "--settle", "--no-feedback", "--workers", 1)
    assert status == 0 and "0101: q3.score" in out and "no idea" in out and "0104: No script" in out
    assert exported() == {"0101": 20, "0102": 16.67}
    assert {note.status for note in grade().review} == {"accepted"}
    results = grade(table("b.csv", row("0101", **{"q3.text": "An essay."}), row("0103")))
    assert waits(results) == {"0101": {"needs a hand mark"}, "0103": {"needs a hand mark"}}
    assert exported() == {"0102": 16.67}


def answers_file(name, student, answers, **fields):
    exam = json.loads((INSTRUCTOR / "exam.json").read_bytes())
    saved = {"quizgen_answers": 1, "exam": exam["id"], "student": student, "saved": "2030-01-01T00:00:00Z"}
    Path(name).write_text(json.dumps(saved | {"answers": answers} | fields))
    return name


def test_a_blank_never_displaces_work(graded):
    blank_row = table("a.csv", dict.fromkeys(row("0102"), "") | {"Student ID": "0102", "Timestamp": "2030/01/01"})
    results = grade(
        INSTRUCTOR / "entry.xlsx", answers_file("a.json", "0101", {}), blank_row, marks=[INSTRUCTOR / "entry.xlsx"]
    )
    assert exported() == FINAL and not results.review


def test_a_blank_alone_is_no_grade(example):
    results = grade(
        INSTRUCTOR / "entry.xlsx",
        answers_file("a.json", "0101", {}),
        marks=[table("m.csv", {"student": "0101", "q3.score": "5"})],
    )
    assert waits(results) == {"0101": {"blank script"}} | {s: {"missing student"} for s in ("0102", "0103", "0104")}
    grade(settle=True)
    assert exported() == {"0101": 5}


def test_a_row_under_another_s_id_waits_for_a_decision(graded):
    results = grade(table("stray.csv", row("0103", **{"Student ID": "0101", "Timestamp": "2027/03/01 11:00:00"})))
    assert waits(results) == {"0101": {"repeated student"}} and scores(results) == FINAL and "0101" not in exported()
    assert "script 1 is answers.csv, row 2 (2027/03/01 10:21:07); script 8 is stray.csv" in results.review[0].message
    assert "1: answers.csv, row 2" in graded("choose", "exam", "0101", 2)[2]
    assert graded("choose", "exam", "0101", 1)[0] == 0
    assert not grade().review and exported() == FINAL
    assert waits(grade(answers_file("third.json", "0101", {"q1.P": "0.5"}))) == {"0101": {"repeated student"}}
    assert scores(grade()) == FINAL


def test_a_second_attempt_waits_too_and_the_paper_s_rule_stands_meanwhile(graded):
    results = grade(table("b.csv", row("0101", **{"q1.P": "0.9", "Timestamp": "2027/03/01 11:00:00"})))
    assert (waits(results), scores(results)["0101"]) == ({"0101": {"repeated student"}}, 23)
    grade(settle=True)
    assert exported() == FINAL | {"0101": 23}


def test_a_lone_script_that_seems_another_s_waits(example):
    rows = row("0101", **{"Student ID": "0104"}), row("0102", Name="Student Three")
    essays = table("m.csv", *({"student": student, "q3.score": "1"} for student in ("0102", "0104")))
    found = waits(grade(table("a.csv", *rows), marks=[essays]))
    assert (found["0104"], found["0102"], exported()) == ({"fits another variant"}, {"other student"}, {})


def test_a_table_that_is_edited_and_passed_again_is_no_rival_to_itself(example):
    table("a.csv", row("0101", **{"q1.P": "2-Jan"}), row("0102", **{"Student ID": "1020"}))
    assert {"0101": {"damaged cell"}, "1020": {"unknown student"}}.items() <= waits(
        grade("a.csv", marks=["marks.csv"])
    ).items()
    results = grade(table("a.csv", row("0101"), row("0102"), row("0103")))
    assert exported() == FINAL and not results.review


def test_an_unchanged_cell_of_a_workbook_does_not_undo_a_later_decision(graded):
    grade(marks=[table("appeal.csv", {"student": "0102", "q3.score": "5"})])
    rows = rows_of("marks.csv")
    rows[2]["q3.score"] = "1"
    assert scores(grade(marks=[table("marks.csv", *rows)])) == FINAL | {"0102": 23.67, "0103": 19}


def test_the_workbook_s_printed_code_does_not_undo_a_spare(example):
    own, *_, spare = rows_of(INSTRUCTOR / "key.csv")
    answers = {name: spare[name] for name in ("q1.alpha", "q1.P", "q2.updates", "q2.w")}
    grade(
        table("a.csv", {"student": "0101"} | answers),
        marks=[table("v.csv", {"student": "0101", "variant": spare["variant"]})],
    )
    grade(marks=[table("m.csv", {"student": "0101", "variant": own["variant"], "q3.score": "5"})])
    assert exported() == {"0101": 25}


def test_an_override_made_while_its_question_is_dropped(graded):
    scheme = INSTRUCTOR / "marking.toml"
    printed = scheme.read_text()
    scheme.write_text(printed.replace("dropped = false", "dropped = true", 1))
    api.override("exam", "0103", "q1", 9, "On the back")
    assert scores(grade())["0103"] == 14.5
    scheme.write_text(printed)
    assert scores(grade())["0103"] == 23.5


@pytest.mark.parametrize(("score", "total"), [("90%", 23.5), ("9/10", 23.5), ("8,5", 23), ("10/3", 17.83)])
def test_an_override_keeps_what_was_typed_in_its_file(graded, score, total):
    (INSTRUCTOR / "overrides.csv").write_text(
        "Appeals\nReason;Student;Question;Score;By\nRéexamen;0101;3;1;T\n", "cp1252"
    )
    api.override("exam", "103", 1, score, "=On the back")
    assert scores(grade()) == FINAL | {"0101": 21, "0103": total}
    assert (
        (INSTRUCTOR / "overrides.csv")
        .read_text("utf-8-sig")
        .startswith("Appeals\nReason,Student,Question,Score,By,out of\nRéexamen,0101,3,1,T\n")
    )


@pytest.mark.parametrize("score", ["4/5", "11", "120%", "-1", "nine"])
def test_an_override_that_is_no_score_is_refused(graded, score):
    with pytest.raises(InputError, match="not a score from 0 to 10"):
        api.override("exam", "0103", 1, score, "Why")


def test_one_student_can_be_settled(example):
    assert example("grade", "exam", "answers.csv", "--settle-student", "102", "--no-feedback", "--workers", 1)[0] == 0
    assert exported() == {"0102": 18.67}
    with pytest.raises(InputError, match="neither on the roster"):
        grade(settle=["0120"])
