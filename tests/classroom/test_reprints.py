"""`reprint`, `redraw`, and late students after the paper has changed."""

import json
import shutil
from pathlib import Path

import pytest
from exam_support import EXAMPLE, INSTRUCTOR, QUICK, exported, grade, litter, rows_of, snapshot, table, waits
from page_support import texts

from quizgen import api
from quizgen.exams import folder as exam_folder
from quizgen.exams.prints import Prints

PAPER = """
duration = 60
folders = ["own"]
[[question]]
exercise = "hmm-forward"
ask = ["P"]
[[question]]
exercise = "screening"
[[question]]
exercise = "polynomial-count"
given = { n = 3, degree = 2 }
"""
CLASS = [{"student": str(n), "name": f"Student {n}"} for n in (1, 2, 3)]


@pytest.fixture
def exam(quizgen):
    shutil.copytree(EXAMPLE / "own", "own")
    Path("paper.toml").write_text(PAPER)
    api.build("paper.toml", "exam", roster=table("roster.csv", *CLASS), spares=0, formats=["md"], skip=["solutions"])
    return quizgen


def edit(path, old, new):
    assert old in Path(path).read_text("utf-8")
    Path(path).write_text(Path(path).read_text("utf-8").replace(old, new), "utf-8")


def paper_of(student):
    (path,) = Path("exam/students").glob(f"*-{student}-*.md")
    return path.read_text("utf-8")


def keys():
    return {row["student"]: row for row in rows_of(INSTRUCTOR / "key.csv")}


CHANGES = [
    ("paper.toml", "= 60", "= 75", "duration", "75 minutes"),
    ("paper.toml", "duration", 'instructions = "Use ink."\nduration', "instructions", "Use ink."),
    ("paper.toml", '"screening"', '"screening"\ntext = "In a clinic."', "text of question 2", "In a clinic."),
    ("own/exercises/screening.toml", "are ill", "are unwell", "screening.toml", "are unwell"),
]


@pytest.mark.parametrize("path, old, new, named, printed", CHANGES, ids=[change[3] for change in CHANGES])
def test_add_refuses_a_changed_paper_until_it_is_reprinted(exam, path, old, new, named, printed):
    edit(path, old, new)
    before, workbook, frozen = snapshot(), (INSTRUCTOR / "entry.xlsx").read_bytes(), keys()
    add = (
        "build",
        "paper.toml",
        "--roster",
        table("late.csv", {"student": "4"}),
        "--add",
        "--format",
        "md",
        "-o",
        "exam",
    )
    status, _, err = exam(*add)
    assert status == 2 and named in err and "reprint" in err and snapshot() == before
    status, out, _ = exam("reprint", "exam")
    assert status == 0 and named in out and keys() == frozen and (INSTRUCTOR / "entry.xlsx").read_bytes() == workbook
    assert exam(*add)[0] == 0 and printed in paper_of(1) and printed in paper_of(4) and not litter()


@pytest.mark.parametrize(
    "path, old, new, cause",
    [
        ("paper.toml", "degree = 2", "degree = 3", "other questions"),
        ("paper.toml", "duration", "digits = 4\nduration", "marking.toml"),
        ("own/exercises/screening.toml", '"p*hit / positive"', '"p / positive"', "another key"),
        ("own/exercises/screening.toml", "[0.9, 0.95, 0.98]", "0.8", "other givens"),
    ],
)
def test_reprint_never_changes_a_key_or_the_marking(exam, path, old, new, cause):
    edit(path, old, new)
    before = snapshot()
    status, _, err = exam("reprint", "exam")
    assert status and cause in err and snapshot() == before


def test_reprint_takes_a_reworded_choice_but_not_a_moved_one(quizgen):
    shutil.copytree(EXAMPLE / "own", "own")
    api.build("own/exam.toml", "exam", roster="own/roster.csv", variants=2, formats=["md", "html"])
    edit("own/exercises/overfitting.toml", "It diverges", "It blows up")
    assert "Removed" in quizgen("reprint", "exam", "--format", "md")[1] and "It blows up" in paper_of("0201")
    assert not list(Path("exam").rglob("*.html"))
    edit("own/exercises/overfitting.toml", "'It overfits', 'It underfits'", "'It underfits', 'It overfits'")
    assert "choices in another order" in quizgen("reprint", "exam")[2]


def test_a_true_or_false_hint_is_no_part_of_the_question_though_it_was_in_0_5_0(quizgen):
    given = 'given = { prompt = "Two is even.", correct = true, principle = "Halve it." }'
    Path("paper.toml").write_text(f'[[question]]\nexercise = "true-false"\n{given}')
    api.build("paper.toml", "exam", variants=1, **QUICK)
    edit("paper.toml", "Halve it.", "Divide by 2.")
    assert api.reprint("exam").papers == 1
    edit(
        INSTRUCTOR / "exam.json", json.loads((INSTRUCTOR / "exam.json").read_bytes())["fingerprint"], "17d6e3de8921c88b"
    )
    edit("paper.toml", "Divide by 2.", "Halve it.")
    assert api.reprint("exam").papers == 1
    edit("paper.toml", "even", "odd")
    assert "other questions" in quizgen("reprint", "exam")[2]


def test_after_a_redraw_a_script_must_show_which_copy_it_is(exam):
    code = api.redraw("exam", "2", 1).code
    assert waits(grade(table("typed.csv", keys()["2"] | {"variant": ""})))["2"] == {"other variant"}
    grade(marks=[table("mine.csv", {"student": "2", "variant": code})])
    assert exported() == {"2": 30}


def test_reprint_takes_new_arrangements_and_another_language(exam):
    late = table("late.csv", CLASS[0] | {"extra time": "50%"}, {"student": "4"})
    assert "extra time for 1" in exam("build", "paper.toml", "--roster", late, "--add", "-o", "exam")[2]
    assert "No paper yet for 4" in exam("reprint", "exam", "--roster", late, "--lang", "zh")[1]
    api.build("paper.toml", "exam", roster=late, add=True, **QUICK)
    assert "90 分钟" in paper_of(1) and "60 分钟" in paper_of(4) and "Student 2" in paper_of(2)
    edit("paper.toml", "duration", 'language = "zh"\nduration')
    api.reprint("exam")
    edit("paper.toml", '"zh"', '"en"')
    assert "language" in api.reprint("exam").changes and "90 minutes" in paper_of(1)


def test_reprint_keeps_the_boxes_of_earlier_prints_and_removes_their_files(exam):
    api.reprint("exam", formats=["pdf"])
    code, first = keys()["1"]["variant"], api.boxes("exam", "1")
    edit("paper.toml", "duration", 'layout = "compact"\nduration')
    api.reprint("exam")
    assert {path.suffix for path in Path("exam/students").iterdir()} == {".pdf"}
    assert api.boxes("exam", code) != first == list(Prints(INSTRUCTOR).paper(code, 2).boxes)
    assert "Answer sheet" in " ".join(texts(INSTRUCTOR / "print-room.pdf"))
    redrawn = api.redraw("exam", "2")
    pile = " ".join(texts(INSTRUCTOR / "print-room.pdf"))
    assert redrawn.code in pile and code in pile and redrawn.old_code not in pile


def test_an_exam_is_reprinted_and_redrawn_without_its_paper(exam):
    before = paper_of(1)
    Path("paper.toml").unlink()
    shutil.rmtree("own")
    assert "was not found" in exam("reprint", "exam")[1] and paper_of(1) == before
    assert api.redraw("exam", "1").questions == [1, 2]


def test_redraw_changes_one_question_of_one_paper(exam):
    before, others = keys(), (paper_of(1), paper_of(3))
    status, out, _ = exam("redraw", "exam", "2", "q2")
    after = keys()
    assert status == 0 and after["2"]["variant"] in out and after["2"]["variant"] in paper_of(2)
    assert {column for column in after["2"] if after["2"][column] != before["2"][column]} == {
        "variant",
        "q2.positive",
        "q2.ill",
    }
    assert (after["1"], after["3"], paper_of(1), paper_of(3)) == (before["1"], before["3"], *others)
    assert not list(Path("exam").rglob(f"*{before['2']['variant']}*"))

    assert "other variant" in waits(grade(table("old-copy.csv", before["2"])))["2"]
    assert waits(grade(marks=[table("mine.csv", {"student": "2", "variant": before["2"]["variant"]})]))["2"] == {
        "other variant"
    }
    grade(settle=["2"])
    assert exported() == {"2": 30}


@pytest.mark.parametrize(
    "arguments, cause",
    [(("1",), "has been answered"), (("9",), "no paper"), (("2", "3"), "is fixed"), (("2", "4"), "from 1 to 3")],
)
def test_what_redraw_refuses(exam, arguments, cause):
    grade(table("answers.csv", {"student": "1", "q1.P": "0.5"}))
    before = snapshot()
    status, _, err = exam("redraw", "exam", *arguments)
    assert status == 2 and cause in err and snapshot() == before


def test_a_redraw_that_is_killed_while_its_files_move_is_finished_by_the_next_command(exam, monkeypatch):
    old, recover = keys()["1"]["variant"], exam_folder.recover

    def killed(folder):
        if (folder / exam_folder.ARRIVING).exists():
            raise KeyboardInterrupt
        recover(folder)

    with monkeypatch.context() as patch:
        patch.setattr(exam_folder, "recover", killed)
        assert exam("redraw", "exam", "1")[0] == 130
    api.override("exam", "2", 1, 5, "to open the exam")
    assert old != keys()["1"]["variant"] in paper_of(1) and not litter()


def test_an_exam_of_an_earlier_release_is_reprinted_with_its_paper(quizgen):
    shutil.copytree(Path(__file__).parent / "format-2" / "instructor", INSTRUCTOR)
    variants = json.loads((INSTRUCTOR / "exam.json").read_bytes())["variants"]
    assert "reprint" in quizgen("redraw", "exam", "0105")[2]
    api.reprint("exam", EXAMPLE / "quiz.toml", formats=["pdf"])
    assert api.boxes("exam", "0101") and api.redraw("exam", variants[-2]["code"]).questions
    grade()
    assert exported() == {"0101": 25, "0102": 21.67, "0103": 23.5, "0104": 19}
