"""The commands and examples in the README and the guides must work as written."""

import json
import re
import runpy
import shlex
import shutil
import tomllib
from pathlib import Path

import pytest

from quizgen import api
from quizgen.marking.attempt import Attempt
from quizgen.marking.transcript import transcribe

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", page.read_text("utf-8"))


@pytest.mark.parametrize(
    "page", [page for page in PAGES if "quizgen " in "".join(blocks(page, "sh"))], ids=lambda page: page.name
)
def test_commands_run_and_print_what_is_shown(quizgen, page):
    shutil.copytree(ROOT / "docs" / "example", "docs/example")
    printed = ""
    for line in "".join(blocks(page, "sh")).splitlines():
        command, *arguments = shlex.split(line.removeprefix("uv run "), comments=True)
        if command == "quizgen" and arguments[0] not in ("serve", "host"):  # The browser tests run the sites.
            status, out, err = quizgen(*arguments)
            assert status == 0, (line, err)
            printed += out
    assert all(shown in printed for shown in blocks(page, "text"))
    if page.name == "instructors.md":
        results = json.loads(Path("exam/instructor/results/results.json").read_bytes())
        assert [student["score"] for student in results["students"]] == pytest.approx(
            [25, 10 * 2.6 / 3 + 10 + 3, 9 + 10 + 4.5, 19]
        )
        assert [(note["student"], note["status"]) for note in results["review"]] == [("0105", "accepted")]


def test_the_file_formats_examples(quizgen, capsys):
    page = ROOT / "docs" / "files.md"
    (problems,) = blocks(page, "toml")
    Path("mine/problems").mkdir(parents=True)
    Path("mine/problems/mine.toml").write_text(problems, "utf-8")
    assert len(api.sheet("my-margin", "my-essay", folders=["mine"]).files) == 4
    Path("example.py").write_text(*blocks(page, "python"))
    runpy.run_path("example.py")
    assert capsys.readouterr().out.count(" 70 70\n") == 2


@pytest.mark.parametrize(
    "page, paper",
    [("papers.md", "own/exam.toml"), ("deadlines.md", "homework/homework.toml"), ("walkthrough.md", "slip.toml")],
)
def test_the_guide_s_paper_is_the_example(page, paper):
    assert blocks(ROOT / "docs" / page, "toml") == [(ROOT / "docs/example" / paper).read_text("utf-8")]


def table_rows(page, first_heading):
    """The cells below the header of the table that begins so, without their backticks."""
    table = re.search(rf"(?m)^\| {first_heading} \|.*\n.*\n((?:\|.*\n)+)", page.read_text("utf-8"))[1]
    return [[cell.strip(" `") for cell in row.split("|")[1:-1]] for row in table.splitlines()]


def test_the_walkthrough_shows_what_the_marker_does(tmp_path):
    page, example = ROOT / "docs/walkthrough.md", ROOT / "docs/example/slip.toml"
    (view,) = api.solve(example).document.questions
    question, answers = view.question, tomllib.loads(example.read_text("utf-8"))["question"][0]["answers"]
    attempt = Attempt(question.problem, transcribe(question.problem, answers, 3).transcript, 3)
    assert [row[1:] for row in table_rows(page, "Step")] == [
        [
            f"{float(attempt.transcript.entries[place].value):g}",
            *(
                f"{float(r.targets[place][0]):.4g} {'✓' if place in r.fits else '✗'}"
                for r in (attempt.key, attempt.written)
            ),
            view.marks.parts[place[0]].cells[place[1]].verdict,
        ]
        for place in attempt.key.targets
    ]
    for *typed, points, said in table_rows(page, "`evidence`"):
        lines = "".join(f'{name} = "{text}"\n' for name, text in zip(answers, typed, strict=True))
        (tmp_path / "other.toml").write_text(re.sub(r"(?s)evidence = .*", lines, example.read_text("utf-8")), "utf-8")
        (marked,) = api.solve(tmp_path / "other.toml").data()["questions"]
        assert marked["score"] == float(points)
        assert said in (marked["feedback"] or [""])


@pytest.mark.parametrize("page", ["walkthrough.md", "architecture.md"])
def test_the_files_that_a_page_names_exist(page):
    named = re.findall(r"`((?:\w+/)+\w*(?:\.py)?)`", (ROOT / "docs" / page).read_text("utf-8"))
    assert named
    assert [name for name in named if not (ROOT / name).exists() and not (ROOT / "quizgen" / name).exists()] == []


def test_the_gallery_is_that_of_the_catalogue():
    gallery = runpy.run_path(str(ROOT / "docs" / "gallery.py"))
    assert gallery["PAGE"].read_text("utf-8") == gallery["page"]()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(
        r"\]\(([\w./-]*)(?:#([\w-]+))?\)", re.sub(r"(?s:```.*?```)|`!.*?`|\$.*?\$", "", page.read_text("utf-8"))
    ):
        target = page.parent / path if path else page
        assert target.exists()
        if anchor:
            assert anchor in [
                title.lower().replace(" ", "-").replace("'", "")
                for title in re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8"))
            ]
