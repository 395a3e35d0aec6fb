"""`quizgen return`: what a student's PDF shows, and when it is kept, made again or removed."""

import json
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from fractions import Fraction
from pathlib import Path

import numpy as np
import pypdfium2
import pytest
from exam_support import INSTRUCTOR, RESULTS, exported, grade, litter, table
from PIL import Image
from pypdf import PdfReader
from return_support import PAPER, RIGHT, add_scan, build, build_and_mark, decide, jpeg, text_of

from quizgen import api
from quizgen.exams.entries import Contents, Decision, Submission
from quizgen.exams.exam import open_exam
from quizgen.exams.pages import Page
from quizgen.exams.record import locked_record
from quizgen.exams.rubrics import Rubrics, line_decision, ticks_decision
from quizgen.render import pdf
from quizgen.reports import runs
from quizgen.reports.returns import annotations

RETURNED = RESULTS / "returned"
BOXES = {"q1.alpha.0.0": "0.3", "q1.alpha.0.1": "0.04", "q1.alpha.1.0": "0.135", "q1.alpha.1.1": "0.1026"}
WRITTEN = BOXES | {"q1.P": "0.2376", "q2.choice": "B", "q3.text": "ink"}


@pytest.fixture(scope="module")
def returned_once(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path_factory.mktemp("returned"))
        build_and_mark()
        return Path.cwd(), api.return_scripts("exam")


@pytest.fixture
def returned(returned_once, quizgen, tmp_path):
    shutil.copytree(returned_once[0], tmp_path, dirs_exist_ok=True)
    return returned_once[1]


def test_each_settled_student_gets_marks_remarks_and_solution(returned):
    assert returned.files == {"0101": RETURNED / "0101.pdf", "0102": RETURNED / "0102.pdf"}
    assert returned.left_out == {"0103": "not settled: needs a hand mark"}
    assert exported() == {"0101": 10, "0102": 8}
    text = text_of(RETURNED / "0102.pdf")
    for said in ("Student Two", "8 / 10", "3/4", "you wrote 0.135", "Your marker writes: Say why.", "An essay."):
        assert said in text
    assert "Five has no divisor." in text and "Student One" not in text


def test_a_changed_mark_removes_only_that_pdf(returned, quizgen):
    before = (RETURNED / "0101.pdf").stat()
    api.override("exam", "0102", 1, 5, "The method is sound.")
    grade()
    assert [path.name for path in RETURNED.iterdir()] == ["0101.pdf"]
    status, out, _ = quizgen("return", "exam", "--json", "--workers", 1)
    assert (status, json.loads(out)["made"]) == (0, ["0102"])
    assert "has set this score: The method is sound." in text_of(RETURNED / "0102.pdf")
    assert (RETURNED / "0101.pdf").stat().st_mtime_ns == before.st_mtime_ns and not litter()


@pytest.mark.parametrize("change", [{"q3.comment": "Well put."}, {"q3.text": "Other words."}, {"q3.score": "?"}])
def test_so_does_a_change_that_leaves_the_score(returned, change):
    grade(marks=[table("later.csv", {"student": "0102"} | change)])
    assert [path.name for path in RETURNED.iterdir()] == ["0101.pdf"]


def test_a_deleted_pdf_is_made_again_and_an_edited_one_is_kept_aside(returned):
    (RETURNED / "0101.pdf").unlink()
    edited = (RETURNED / "0102.pdf").read_bytes().replace(b"Quiz", b"Test")
    (RETURNED / "0102.pdf").write_bytes(edited)
    assert api.return_scripts("exam").made == ["0101", "0102"]
    assert (RETURNED / "0102-yours.pdf").read_bytes() == edited


def test_new_wording_is_typeset_by_return_and_removes_nothing_before(returned):
    Path("paper.toml").write_text(PAPER.replace('"Quiz"', '"Midterm"'))
    api.reprint("exam", "paper.toml")
    grade()
    assert "Quiz" in text_of(RETURNED / "0101.pdf")
    assert "Midterm" in text_of(api.return_scripts("exam").files["0101"])


def test_a_late_penalty_is_shown_and_outdates_the_pdf(quizgen):
    build('due = 2020-01-01T12:00:00Z\nlate_penalty = "10%"' + PAPER)
    late = table("form.csv", {"student": "0101", "Timestamp": "2020-01-01T15:00:00Z"} | RIGHT)
    grade(late, marks=[table("marks.csv", {"student": "0101", "q3.score": "3"})])
    text = text_of(api.return_scripts("exam").files["0101"])
    assert "9 / 10" in text and "15:00" in text and "3 h 0 min" in text
    api.extend("exam", "0101", due="2020-01-02 12:00")
    grade()
    assert not RETURNED.exists()


def test_before_anything_is_handed_in(quizgen):
    build()
    status, _, error = quizgen("return", "exam")
    assert status == 2 and "nothing has been handed in" in error


def test_people_s_text_stays_text_whatever_is_in_it(returned):
    essay, comment = '#panic("x") $x^2$ *so* \U0010fffd\ufdd0 é ' + "long" * 60, '"); #read("exam.json") <b>'
    grade(marks=[table("later.csv", {"student": "0103", "q3.text": essay, "q3.score": "1", "q3.comment": comment})])
    again = api.return_scripts("exam")
    text = text_of(again.files["0103"])
    assert '#panic("x") $x^2$ *so* [U+10FFFD][U+FDD0] é' in text and comment in text
    assert again.unprintable == {"0103": "\ufdd0\U0010fffd"}
    pages = pypdfium2.PdfDocument(again.files["0103"])
    assert all(np.array(each.render().to_pil())[:, -30:].min() == 255 for each in pages), "text runs off the page"


def test_an_answer_that_could_not_be_read_is_quoted(returned):
    grade(marks=[table("later.csv", {"student": "0102", "q1.alpha": "7001, 7002, 7003"})], settle=["0102"])
    assert "7001, 7002, 7003" in text_of(api.return_scripts("exam").files["0102"])


def test_rubric_lines_are_in_the_pdf_and_on_the_feedback_page(returned):
    exam = open_exam(Path("exam"))
    rubric = Rubrics(exam.paper, []).of(3, exam.questions(exam.assigned("0103"))[2], "text")
    decide(line_decision(rubric, "1", "Names the <i>risk</i>", Fraction(2, 3)))
    decide(ticks_decision("0103", "q3.text", rubric, ["1"]))
    assert "Names the <i>risk</i> +2" in text_of(api.return_scripts("exam").files["0103"])
    lines = (RESULTS / "feedback/0103/feedback.html").read_text("utf-8").split("<li")
    (ticked,) = (line for line in lines if line.startswith(' class="ticked"'))
    assert "Names the &lt;i&gt;risk&lt;/i&gt;" in ticked and "+2" in ticked


def test_one_script_that_cannot_be_typeset_does_not_stop_the_others(quizgen, monkeypatch):
    build_and_mark()
    compile_pdf = pdf.compile_pdf
    monkeypatch.setattr(
        pdf, "compile_pdf", lambda text, **how: compile_pdf(text + "#(" * ("Student One" in text), **how)
    )
    returned = api.return_scripts("exam")
    assert list(returned.files) == ["0102"] and "cannot be typeset" in returned.left_out["0101"]


def test_an_interrupted_return_loses_no_pdf_and_keeps_no_outdated_one(quizgen, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    build_and_mark()
    with monkeypatch.context() as patch:
        patch.setattr(runs, "class_report", interrupt)
        assert quizgen("return", "exam", "--workers", 1)[0] == 130 and not RETURNED.exists()
    api.override("exam", "0102", 1, 1, "Seen again.")
    typeset, compile_pdf = [], pdf.compile_pdf
    monkeypatch.setattr(pdf, "compile_pdf", lambda text, **how: typeset.append(text) or compile_pdf(text, **how))
    returned = api.return_scripts("exam")
    assert len(typeset) == 1 and "Seen again." in text_of(returned.files["0102"])
    assert "Student One" in text_of(returned.files["0101"]) and not list(INSTRUCTOR.glob("cache/**/*.pdf"))


def test_in_chinese(quizgen, chinese_font, monkeypatch):
    build_and_mark('language = "zh"' + PAPER)
    text = text_of(api.return_scripts("exam").files["0102"]).replace(" ", "")
    assert "你的成绩" in text and "第一处错误" in text and "阅卷人评语" in text
    shutil.rmtree(RETURNED)
    compiler = pdf._compiler(False)
    monkeypatch.setattr(pdf, "_compiler", lambda system_fonts: compiler)
    with pytest.raises(api.InputError, match="no font on this computer"):
        api.return_scripts("exam")


def meanwhile(monkeypatch, action, times=1):
    """Have `action` done in the middle of the next runs' grading."""
    original, left = runs.grade, [times]

    def grading(*arguments):
        if left[0] > 0:
            left[0], rest = 0, left[0] - 1
            action()
            left[0] = rest
        return original(*arguments)

    monkeypatch.setattr(runs, "grade", grading)


def test_markers_can_save_while_a_run_grades(returned, monkeypatch):
    def save():
        with closing(sqlite3.connect(INSTRUCTOR / "record.sqlite3", timeout=0, isolation_level=None)) as database:
            database.execute("BEGIN EXCLUSIVE")
        decide(Decision("score", "0103", "q3", "1"))

    meanwhile(monkeypatch, save)
    assert "0103" in api.return_scripts("exam").left_out
    assert "0103" in api.return_scripts("exam").files


@pytest.mark.parametrize("times", [1, 2])
def test_a_slow_run_does_not_replace_a_later_one_s_results(returned, monkeypatch, times):
    scores = iter("12")
    meanwhile(monkeypatch, lambda: grade(marks=[table("m.csv", {"student": "0103", "q3.score": next(scores)})]), times)
    assert api.return_scripts("exam").made == ["0103"]
    assert exported()["0103"] == 7 + times and f"{7 + times} / 10" in text_of(RETURNED / "0103.pdf")


@pytest.fixture(scope="module")
def printed(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path_factory.mktemp("printed"))
        build(roster=[{"student": "0101", "name": "Student One"}], formats=["pdf"], skip=["solutions", "keys"])
        add_scan("0101", WRITTEN, inked=["q1.alpha.1.0"])
        grade(marks=[table("marks.csv", {"student": "0101", "q3.score": "2", "q1.alpha.1.0": "0.135"})])
        return Path.cwd()


@pytest.fixture
def scanned(printed, quizgen, tmp_path):
    shutil.copytree(printed, tmp_path, dirs_exist_ok=True)


def answer_sheet():
    """The returned PDF's third page: it follows the scores and the scanned questions. As red, green and blue."""
    page = pypdfium2.PdfDocument(RETURNED / "0101.pdf")[2].render(scale=2).to_pil().convert("RGB")
    return np.moveaxis(np.array(page).astype(int)[:-100, :1020], 2, 0)


def test_the_first_slip_is_ringed_on_the_scan_and_the_writing_is_left_clear(scanned):
    without_extra = "import sys; sys.modules.update(dict.fromkeys(['cv2', 'onnxruntime', 'pypdfium2', 'rapidocr']))"
    command = f"{without_extra}; from quizgen import api; api.return_scripts('exam')"
    subprocess.run([sys.executable, "-c", command], check=True)
    red, green, blue = answer_sheet()
    blot, ring = np.argwhere(red + green + blue < 60), np.argwhere(red - green > 100)
    (top, left), (bottom, right) = blot.min(0), blot.max(0)
    assert (red + green + blue)[top + 2 : bottom - 1, left + 2 : right - 1].max() < 60
    gaps = [*(blot.min(0) - ring.min(0)), *(ring.max(0) - blot.max(0))]
    assert all(6 < gap < 24 for gap in gaps), gaps
    assert (green - red > 60).any() and (blue - red > 80).any(), "no tick, or no sign of a carried step"
    margin = " ".join(PdfReader(RETURNED / "0101.pdf").pages[2].extract_text().split())
    assert all(points in margin.replace(" ", "") for points in ("1a3/4", "1b1/1", "22/2", "32/3*"))


def test_a_reading_that_a_marker_overruled_is_not_called_wrong(scanned):
    grade(marks=[table("later.csv", {"student": "0101", "q1.alpha.score": "4"})])
    text = text_of(api.return_scripts("exam").files["0101"])
    red, green, _ = answer_sheet()
    assert not (red - green > 100).any() and "you wrote" not in text and "9 / 10" in text


def test_a_page_placed_by_hand_goes_back_too(scanned):
    with locked_record(INSTRUCTOR / "record.sqlite3") as record:
        number = record.submit(Submission("loose.pdf", "/loose.pdf", "loose", False, "", pages=3), None, Contents())
        record.add_page(Page(number, 1, "unidentified"), jpeg(Image.new("L", (77, 55))), [])
        record.add_page(Page(number, 2, "damaged"), b"", [])
        record.add_page(Page(number, 3, "unidentified"), jpeg(Image.new("L", (33, 55))), [])
    decide(Decision("placement", "0101", "3"), Decision("placement", "0101", "4"))
    grade(settle=True)
    pages = PdfReader(api.return_scripts("exam").files["0101"]).pages
    assert [image.image.width for page in pages for image in page.images] == [1191, 1191, 77]


@pytest.mark.parametrize(
    ("cells", "rows", "judged_by"),
    [
        (["2, 1", "1, -2"], ["2 1", "1 -2"], {0: 0, 1: 1}),
        (["2, 1", "", "3, -1"], ["2 1", "3 -1"], {0: 0, 1: 2}),
        (["2, 1", ""], ["2 1"], {0: 0, 1: 1}),
        ([""], [], {0: 0}),
    ],
    ids=["whole", "a row left out", "stops early", "blank"],
)
def test_a_run_s_verdicts_stay_with_their_rows(cells, rows, judged_by):
    fields = {f"q1.run.{n}.{k}": text for n, row in enumerate(rows) for k, text in enumerate(row.split())}
    assert annotations._rows_of_run(cells, fields) == {(row,): (cell,) for row, cell in judged_by.items()}


def test_a_part_is_not_called_unreadable_once_a_person_has_marked_it(quizgen):
    def feedback(results):
        return [question.feedback for question in results.students[0].questions[:2]]

    build(roster=[{"student": "0101"}])
    number, choice = feedback(
        grade(table("a.csv", {"student": "0101"} | RIGHT | {"q1.P": "no idea", "q2.choice": "zzz"}))
    )
    assert "leaves the answer open" in number[0] and choice[0].startswith("Exactly one choice is right. ")
    assert feedback(grade(marks=[table("m.csv", {"student": "0101", "q1.P.score": "0.5"})])) == [[], choice]
