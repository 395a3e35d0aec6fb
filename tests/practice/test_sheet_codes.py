"""A printed sheet's code gives the same sheet and its solutions, on the site and on the command line."""

import re
from pathlib import Path

import pytest
from page_support import texts
from playwright.sync_api import expect

from quizgen.errors import InputError
from quizgen.papers import sheet_codes
from quizgen.papers.catalogue import Catalogue
from quizgen.papers.sheet_codes import Order


def downloaded(page, name):
    with page.expect_download() as download:
        page.get_by_role("link", name=name).click()
    return " ".join(texts(download.value.path()))


def code_in(text):
    return re.search(r"Sheet code (\S+)", text)[1]


def test_the_solutions_are_had_later_by_the_printed_code(page, address, quizgen):
    page.goto(f"{address}sheet")
    page.get_by_text("Hidden Markov models").click()
    page.get_by_label("The forward algorithm").check()
    page.get_by_label("Seed").fill("4 / 2")
    page.get_by_role("button", name="Make the sheet").click()
    expect(page.get_by_label("Seed")).to_have_accessible_description(re.compile("A seed is one number"))
    page.get_by_label("Seed").fill("７")
    page.get_by_role("button", name="Make the sheet").click()
    printed = downloaded(page, "Download the questions")
    code = code_in(printed)
    assert code.startswith("7/M") and "The forward algorithm" in printed

    page.goto(f"{address}sheet")
    for typed, cause in [("7", "only the seed"), ("7/M", "looks like"), (f"8{code[1:]}", "No sheet has this code")]:
        page.get_by_label("Its sheet code").fill(typed)
        page.keyboard.press("Enter")
        expect(page.locator("#code[aria-invalid]")).to_have_accessible_description(re.compile(cause))
    page.get_by_label("Its sheet code").fill(f" {code.lower().replace('-', ' ').replace('0', 'o')} ")
    page.keyboard.press("Enter")
    solutions = downloaded(page, "Download the solutions")

    assert quizgen("sheet", code, "--format", "pdf")[0] == 0
    assert [" ".join(texts(f"sheet/{name}.pdf")) for name in ("sheet", "solutions")] == [printed, solutions]


@pytest.mark.parametrize("names", [[], ["hmm", "kmeans", "--level", "easy"], ["reduction-quiz"]], ids=str)
def test_the_site_finds_a_sheet_of_the_command_line(quizgen, client, names):
    quizgen("sheet", *names, "--seed", "week-3", "--format", "md")
    printed = Path("sheet/sheet.md").read_text("utf-8")
    assert client.get("/sheet", query_string={"code": code_in(printed)}).status_code == 200
    quizgen("sheet", code_in(printed), "-o", "again", "--format", "md")
    assert Path("again/sheet.md").read_text("utf-8") == printed


def test_a_paper_file_gets_no_code(quizgen):
    Path("mine.toml").write_text('[[question]]\nexercise = "kmeans"')
    quizgen("sheet", "mine.toml", "--seed", "3", "--format", "md")
    printed = Path("sheet/sheet.md").read_text("utf-8")
    assert "Seed 3" in printed and "Sheet code" not in printed


def test_two_names_with_one_digest_are_told_apart(monkeypatch):
    digest = sheet_codes._digest
    monkeypatch.setattr(sheet_codes, "_digest", lambda text: digest("kmeans" if text == "dbscan" else text))
    for name in ("kmeans", "dbscan"):
        order = Order((name,), "easy", "1")
        assert sheet_codes.find(order.draw(Catalogue()).code, Catalogue()).order == order


@pytest.mark.parametrize(
    "exercise, rest",
    [
        ("concept", 'choices = ["1", "2"], correct = 1, reasons = ["", "HINT"], clue = "HINT"'),
        ("true-false", 'correct = true, principle = "HINT", approach = "HINT"'),
    ],
)
def test_a_code_outlives_a_reworded_hint_but_not_a_reworded_question(tmp_path, exercise, rest):
    def catalogue(prompt, reason):
        problems = tmp_path / prompt / reason / "problems"
        problems.mkdir(parents=True)
        given = f'prompt = "{prompt}", ' + rest.replace("HINT", reason)
        (problems / "mine.toml").write_text(f'[[problem]]\nid = "mine"\nexercise = "{exercise}"\ngiven = {{ {given} }}')
        return Catalogue((problems.parent,))

    order = Order(("mine",), "", "1")
    code = order.draw(catalogue("Least", "Large")).code
    assert sheet_codes.find(code, catalogue("Least", "Too large")).order == order
    with pytest.raises(InputError, match="No sheet has this code"):
        sheet_codes.find(code, catalogue("Smallest", "Large"))


@pytest.mark.parametrize(
    "code, prompt",
    [
        ("7/A5RV-40E", "Which of these are always valid kernels?"),
        ("7/A5DV-TYH-5XK-7BS", "leaves a region undecided?"),
        ("7/ACB6-5XK", "information gain at the root is 0"),
    ],
)
def test_a_code_that_release_0_5_0_printed_still_opens(code, prompt):
    assert prompt in sheet_codes.find(code, Catalogue()).questions[0].problem.given.prompt
