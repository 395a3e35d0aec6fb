"""An instructor's own paper: a cover, sections, stories, pictures and TOML questions."""

import base64
import io
import re
import shutil
import zipfile
from fractions import Fraction
from pathlib import Path

import numpy as np
import pypdfium2
import pytest
from exam_support import EXAMPLE, RESULTS, grade, scores, table
from page_support import faults, texts
from PIL import Image

from quizgen import api

RED = (200, 0, 0)


@pytest.fixture
def own(quizgen):
    shutil.copytree(EXAMPLE / "own", "own")
    Image.new("RGB", (120, 60), RED).save("own/red.png")
    return quizgen


def paper_with(story, heading=""):
    Path("own/p.toml").write_text(
        f"{heading}\n[[question]]\nexercise = \"polynomial-count\"\ntext = '''{story}'''\n", "utf-8"
    )
    return "own/p.toml"


def red_area(pdf):
    """In square centimetres."""
    pixels = [np.array(page.render(scale=1).to_pil().convert("RGB")) for page in pypdfium2.PdfDocument(pdf)]
    return sum((np.abs(page.astype(int) - RED).max(axis=2) < 30).sum() for page in pixels) * (2.54 / 72) ** 2


def test_a_paper_of_two_sections_is_built_and_graded_with_follow_through(own):
    text = Path("own/exam.toml").read_text("utf-8")
    text = text.replace('"screening"', '"screening"\ngiven = { p = 0.02, hit = 0.9, alarm = 0.1 }')
    text = text.replace('"least-squares"', '"least-squares"\ngiven = { X = [[1, 0], [1, 1], [1, 2]], y = [1, 2, 6] }')
    Path("own/exam.toml").write_text(text.replace("umbrellas.", "umbrellas. ![Rain](red.png)"), "utf-8")
    status, _, err = own("build", "own/exam.toml", "--roster", "own/roster.csv", "--spares", 0, "-o", "exam")
    assert status == 0, err
    pdf = next(Path("exam/students").glob("0001-*.pdf"))
    cover, *rest = texts(pdf)
    for words in ("Example University", "1. Closed book.", "Question 1 2 3 4 In all Points 10 10 10 6 36", "Signature"):
        assert words in cover
    order = [
        "Part A: Probability",
        "A screening test",
        "The weather",
        "A guard",
        "A hidden Markov model",
        "Part B",
        "Learning curves",
    ]
    places = [" ".join(rest).index(words) for words in order]
    assert places == sorted(places) and "Question 1" not in cover.replace("Question 1 2", "")
    assert red_area(pdf) > 4 and not faults(pdf, api.boxes("exam", "0201"))

    shutil.rmtree("own")
    # P(+) = 0.02·0.9 + 0.98·0.1 = 0.116. The normal equations [[3, 3], [3, 5]] w = (9, 14) give (0.5, 2.5).
    right = {"q1.positive": "0.116", "q1.ill": "0.155", "q3.G": "3, 3; 3, 5", "q3.w": "0.5, 2.5"}
    slipped = {"q1.positive": "0.118", "q1.ill": "0.1525", "q3.G": "3, 3; 3, 6", "q3.w": "4/3, 5/3"}
    rows = [{"student": "0201"} | right, {"student": "0202"} | slipped, {"student": "0203"} | right | {"q1.ill": "0.9"}]
    results = grade(table("answers.csv", *rows), feedback=True, settle=True)
    first, second, third = results.students
    assert second.questions[0].marks == {"positive": "wrong", "ill": "carried"}
    assert second.questions[2].marks["w"] == ["carried", "carried"]
    assert (first.score, second.questions[0].score, third.score) == (20, 5, 15)
    assert Fraction(5) < second.questions[2].score < 10 and scores(results)["0202"] < 15
    assert "given illness" in " ".join(third.questions[0].feedback)
    page = (RESULTS / "feedback/0201/feedback.html").read_text("utf-8")
    assert "Part B: Learning" in page and "A guard" in page and "data:image/png" in page and "validation error" in page
    assert own("reprint", "exam", "--format", "pdf")[0] == 0 and red_area(pdf) > 4


def test_a_picture_prints_in_every_format(own):
    story = "Before ![small](red.png){width=1cm} after.\n\n![A red bar](red.png){width=6cm}"
    api.build(paper_with(story), "exam", variants=1, formats=["pdf", "html", "md"])
    pdf, html, markdown = (next(Path("exam/students").glob(f"*.{suffix}")) for suffix in ("pdf", "html", "md"))
    assert red_area(pdf) == pytest.approx(6 * 3 + 1 * 0.5, rel=0.05) and "A red bar" in texts(pdf)[0]
    files = [
        markdown.with_name(name).read_bytes()
        for name in re.findall(r"!\[.*?\]\(<(.*?)>\)", markdown.read_text("utf-8"))
    ]
    files += map(base64.b64decode, re.findall(r'data:image/png;base64,([^"]+)', html.read_text("utf-8")))
    for lms in ("moodle", "canvas"):
        api.export("exam", lms, lms)
    files += map(base64.b64decode, re.findall(r'<file name="\w+\.png"[^>]*>([^<]+)', Path("moodle").read_text("utf-8")))
    with zipfile.ZipFile("canvas") as canvas:
        files += [canvas.read(name) for name in canvas.namelist() if name.endswith(".png")]
    assert [Image.open(io.BytesIO(file)).getpixel((5, 5)) for file in files] == [RED] * 6
    assert "[A red bar]" in api.solve("own/p.toml").text()
    assert all("![" not in text for text in (*texts(pdf), html.read_text("utf-8")))


def test_pictures_may_be_a_bank_problem_s_choices(own):
    Path("own/problems").mkdir()
    Path("own/problems/mine.toml").write_text(
        '[[problem]]\nid = "which"\nexercise = "concept"\n[problem.given]\nprompt = "Which is red?"\n'
        'choices = ["![](../red.png){width=2cm}", "![](curves.svg){width=2cm}"]\ncorrect = 1\nexplanation = "Look."\n'
    )
    Path("own/p.toml").write_text('folders = ["."]\n[[question]]\nproblem = "which"')
    api.build("own/p.toml", "exam", variants=1, formats=["md"])
    shutil.rmtree("own")
    api.reprint("exam", formats=["pdf"])
    assert red_area(next(Path("exam/students").iterdir())) == pytest.approx(2, rel=0.1)


def test_a_photograph_is_set_upright_and_reduced(own):
    photo = Image.new("RGB", (4000, 1000), RED)
    notes = photo.getexif()
    notes[274] = 6
    photo.save("own/my photo.JPG", exif=notes)
    (markdown,) = api.sheet(paper_with("![](my%20photo.JPG)"), formats=["md"]).files[:1]
    shown = Image.open(next(markdown.parent.glob("sheet-*.jpg")))
    assert shown.size == (400, 1600) and not shown.getexif()


@pytest.mark.parametrize(
    "story, heading, cause",
    [
        ("![](gone.png)", "", "question 1 (line 2): gone.png: there is no such picture"),
        ("![](../outside.png)", "", "outside the paper's folder"),
        ("![](link.png)", "", "outside the paper's folder"),
        ("![](https://example.org/a.png)", "", "not an address"),
        ("![](roster.csv)", "", "not a PNG, JPEG or SVG picture"),
        ("![](red.png){width=wide}", "", "{width=6cm}"),
        ("![](red.png){widht=4cm}", "", "{width=6cm}"),
        ("", 'cover = "Give $\\theta$."', "put the text in 'single quotes'"),
        ("", '[[question]]\nexercise = "screening"', "exercises/screening.toml in one of the paper's `folders`"),
        ("", 'logo = "gone.png"', "logo: gone.png: there is no such picture"),
        ("", "cover = { rule = 1 }", "did you mean 'rules'"),
        ("", 'layout = "dense"', "choose from default, compact"),
    ],
)
def test_faults_name_their_cause_and_leave_nothing(own, story, heading, cause):
    shutil.copy("own/red.png", "outside.png")
    Path("own/link.png").symlink_to(Path("outside.png").resolve())
    status, _, err = own("build", paper_with(story, heading), "--variants", 1, "-o", "exam")
    assert status == 2 and cause in err and not Path("exam").exists()


def test_a_story_keeps_its_sums_of_money_and_its_code(own):
    story = r"It costs $5 or $10, and $x^2$ is `![](gone.png)` #strong[x] <b>."
    pdf, html = api.sheet(paper_with(story)).files[:2]
    assert "It costs $5 or $10, and" in texts(pdf)[0] and "![](gone.png) #strong[x] <b>." in texts(pdf)[0]
    assert "&lt;b&gt;" in html.read_text("utf-8")


def test_a_question_s_own_points_hold_unless_the_paper_gives_others(own):
    Path("own/exercises/sums.toml").write_text(
        'question = "Add."\n[[part]]\nname = "a"\nprompt = "1 + 1"\nanswer = 2\npoints = 3\n'
        '[[part]]\nname = "b"\nprompt = "2 + 2"\nanswer = 4\npoints = 4\n'
    )
    asked = '[[question]]\nexercise = "sums"\nanswers = { a = "2" }\n'
    Path("own/p.toml").write_text(f'folders = ["."]\n{asked}{asked}points = 14\n')
    assert [(q["score"], q["points"]) for q in api.solve("own/p.toml").data()["questions"]] == [(3, 7), (6, 14)]
