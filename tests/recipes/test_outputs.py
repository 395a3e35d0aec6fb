"""A question in one TOML file gets every output."""

import html
import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from exam_support import INSTRUCTOR, QUICK, grade, table
from recipe_support import MIXED, PAPER, SCREENING, SHORTEST, posed, saved, view

from quizgen import api
from quizgen.papers.catalogue import Catalogue
from quizgen.render.plain import Markdown
from quizgen.web.practice.app import create_app
from quizgen.web.practice.progress import Progress
from quizgen.web.practice.site import Site

ALL = PAPER + '\n[[question]]\nexercise = "edges"\n\n[[question]]\nexercise = "map"\n'


@pytest.fixture
def folder(quizgen):
    Path("paper.toml").write_text(ALL)
    return saved("my-questions", screening=f'topic = "bayes"\n{SCREENING}', edges=SHORTEST, map=MIXED)


def test_new_writes_the_guide_s_example_and_overwrites_nothing(quizgen):
    question, paper = api.new("screening", "mine", toml=True)
    assert question.read_text("utf-8") == SCREENING and len(SCREENING.splitlines()) < 20
    assert quizgen("solve", paper)[0] == 0
    assert quizgen("new", "screening", "-o", "mine")[0] == quizgen("new", "screening", "--toml", "-o", "mine")[0] == 2


def test_check_covers_every_kind(folder):
    (report,) = api.check("map", seeds=0, folders=[folder])
    assert report.has_twin and not report.faults


def test_check_finds_a_mistake_that_gives_the_key(quizgen):
    folder = saved("mine", same='question = "Q"\nanswer = 4\nmistakes = [{ answer = "2*2", feedback = "No." }]')
    assert "gives the key" in next(api.check("same", seeds=2, folders=[folder])).faults[0]


def test_an_exam_is_graded_and_exported_without_the_folder(folder):
    api.build("paper.toml", "exam", variants=2, **QUICK)
    shutil.rmtree(folder)
    code = json.loads((INSTRUCTOR / "exam.json").read_bytes())["variants"][0]["code"]
    moodle = api.export("exam", "moodle", "m.xml").read_text("utf-8")
    assert "NUMERICAL:=0.116:" in moodle and "given illness" in moodle and 'type="essay"' in moodle
    assert api.export("exam", "canvas", "c.zip").stat().st_size
    row = {"student": "1", "variant": code, "q1.positive": "0.125", "q1.ill": "0.144", "q2.answer": "21"}
    (result,) = grade(table("answers.csv", row)).students
    assert [question.score for question in result.questions[:2]] == [3, 10]


def test_its_topic_is_honoured_and_a_bank_problem_can_fix_its_numbers(folder, quizgen):
    (folder / "problems").mkdir()
    problem = 'id = "rare"\nexercise = "screening"\nlevel = "easy"\ngiven = { p = "1/1000", hit = 1, alarm = 0.05 }'
    (folder / "problems" / "mine.toml").write_text(f"[[problem]]\n{problem}")
    listed = api.contents(folders=[folder])["problems"]
    assert {each["id"]: each["topic"] for each in listed if each["exercise"] in ("screening", "map")} == {
        "rare": "bayes",
        "screening": "bayes",
        "map": "own",
    }
    Path("p.toml").write_text('[[question]]\nproblem = "rare"')
    # Casscells, Schoenberger and Graboys (1978): about 2%.
    assert api.solve("p.toml", folders=[folder]).data()["questions"][0]["key"]["ill"] == "20/1019"


def test_without_a_calculator_the_paper_has_the_roots(quizgen):
    saved("mine", root='question = "The length of << v >>"\nanswer = "norm(v)"\ngiven.v.vector = [2, 3]')
    Path("p.toml").write_text('calculator = false\nfolders = ["mine"]\n[[question]]\nexercise = "root"')
    api.sheet("p.toml", formats=["md"])
    assert "3.606" in Path("sheet/sheet.md").read_text("utf-8")


def tables(scratch, formula):
    """A question with fixed numbers, its statement for a paper without a calculator, and the values printed there."""
    question = posed(scratch, f'question = "Q"\nanswer = "{formula}"')
    text = "\n".join(map(Markdown().block, replace(view(question), calculator=False).statement))
    rows = [[cell.strip(" $") for cell in line.split("|")[1:-1]] for line in text.splitlines() if line[:1] == "|"]
    return question, text, [(row[0], cell) for row in rows[2::3] for cell in row[1:]]


@pytest.mark.parametrize(
    "formula, needed, answer",
    [  # The values are scipy's, and the answers are worked from them alone.
        ("1 - normcdf(3.5)", {r"\Phi(a)": "0.9997674"}, "0.0002326"),
        ("tan(0.7)", {r"\sin a": "0.6442", r"\cos a": "0.7648"}, "0.8423"),
        ("asin(1/3) + acos(0)", {r"\arcsin a": "0.3398", r"\arccos a": "1.571"}, "1.911"),
        ("atan(12)", {r"\arctan a": "1.488"}, "1.488"),
        ("(-5)^(1/3)", {r"\ln a": "1.609", "e^a": "1.71"}, "-1.71"),
    ],
)
def test_without_a_calculator_each_function_has_a_table_with_decoys(tmp_path, formula, needed, answer):
    question, text, printed = tables(tmp_path, formula)
    assert set(needed.items()) <= set(printed)
    assert all(sum(name == function for name, _ in printed) >= 8 for function in needed)
    assert (r"e^{y \ln x}" in text) == ("^" in formula)
    assert question.mark({"answer": answer}, 3).parts["answer"].worst == "correct"
    assert not question.problem.sketch.lookups  # They would change the draws and the marks.


def test_values_that_are_known_by_heart_get_no_table(tmp_path):
    assert tables(tmp_path, "sin(pi/6) + cos(pi/2) + (1/8)^(1/3) + normcdf(0)")[1] == "Q"


def test_its_text_can_be_translated(folder):
    text = "A share << p >> of people are ill. A test flags << hit >> of them, and << alarm >> of the healthy."
    assert text in api.untranslated("zh", files=[folder / "exercises" / "screening.toml"], folders=[folder])
    (folder / "locales" / "zh").mkdir(parents=True)
    (folder / "locales" / "zh" / "mine.po").write_text(f'msgid "{text}"\nmsgstr "患病率为 <<p>>。"\n', "utf-8")
    other = shutil.copytree(folder, "translated")
    Path("paper.toml").write_text(PAPER.replace("my-questions", str(other)))
    assert "患病率为 0.02。" in api.solve("paper.toml", language="zh").text()


def test_the_site_lists_it_and_checks_homework(folder, tmp_path):
    client = create_app(Site(Progress(tmp_path / "progress.sqlite3"), Catalogue((folder,)))).test_client()
    assert "A screening test" in client.get("/topic/bayes").text
    assert "It reverses it" in client.get("/next?exercise=map", follow_redirects=True).text
    assert "given.A" in (form := client.get("/homework/map").text) and "turn.order" not in form
    numbers = {"given.A": "1 2\n3 5", "given.c": "6", "action": "check"}
    page = client.post("/homework/map", data=numbers | {"q1.x.0": "-1", "q1.x.1": "2"}).text
    assert "you wrote 2" in html.unescape(page)
    refused = client.post("/homework/map", data=numbers | {"given.A": "1 2\n2 4"})
    assert refused.status_code == 400 and "singular" in refused.text and "map.toml" not in refused.text


def test_an_exam_with_questions_of_format_1_opens(quizgen):
    """Its files hold each key and spelling of the first release that read them. The answers are worked by hand."""
    shutil.copytree(Path(__file__).parent / "format-1" / "instructor", INSTRUCTOR)
    answers = {
        "q1.positive": "0.148", "q1.ill": "0.365", "q2.answer": "21",
        "q3.x": "0.25, -0.875", "q3.slope": "10t - 9", "q3.steep": "false", "q3.turn": "B", "q3.facts": "A, B",
        "q4.mean": "-0.667", "q4.image": "14, 27", "q4.density": "4e^(-4θ)", "q4.best": "B", "q4.count": "11",
    }  # fmt: skip
    (result,) = grade(table("answers.csv", {"student": "1", "variant": "MSFNF"} | answers), settle=True).students
    assert float(result.score) == pytest.approx(40 - 10 * 2 / 9, abs=0.01)
