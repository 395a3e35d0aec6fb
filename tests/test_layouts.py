"""Where things stand on a printed paper, as a PDF reader finds them."""

import re
from pathlib import Path

import pytest
from exam_support import table
from page_support import MM, faults, texts
from pypdf import PdfReader

from quizgen import api, translation
from quizgen.papers.bank import BANK

ONLY_PAPERS = {"formats": ["pdf"], "skip": ["solutions", "keys", "print-room", "workbook"]}
FINAL = (BANK / "papers/final.toml").read_text("utf-8")
WIDE = "".join(
    f'[[question]]\nexercise = "{name}"\n' for name in ("adaboost", "bayes-net", "perceptron", "svm-hard", "written")
)


def built(text, **options):
    Path("paper.toml").write_text(f'seed = "1"\n{text}', "utf-8")
    codes = api.build("paper.toml", "exam", **ONLY_PAPERS | options).codes
    return [(next(Path("exam/students").glob(f"*{code}.pdf")), api.boxes("exam", code)) for code in codes]


@pytest.mark.parametrize("page, language", [("a4", "zh"), ("letter", "en")])
def test_the_compact_final_has_six_pages_and_its_key_two(quizgen, chinese_font, page, language):
    papers = built(f'page = "{page}"\n{FINAL}', variants=2, layout="compact", language=language, skip=["solutions"])
    for pdf, boxes in papers:
        assert len(texts(pdf)) <= 6 and not faults(pdf, boxes)
        assert min(box.page for box in boxes if box.holds != "id") == 4
        assert min(box.height for box in boxes if box.holds != "bubble") >= 9 * MM - 0.01
    assert [len(texts(key)) for key in Path("exam/instructor/keys").iterdir()] == [2, 2]
    sizes = {(box.width, box.height) for _, boxes in papers for box in boxes if box.holds == "number"}
    assert len(sizes) == 1, "a box's size would say something about its key"


@pytest.mark.parametrize("layout, size", [("default", "yes"), ("compact", "24 pt")])
def test_nothing_falls_off_a_page_in_large_print(quizgen, layout, size):
    roster = table("roster.csv", {"student": "1"}, {"student": "2", "large print": size})
    usual, large = built(f'layout = "{layout}"\n{WIDE}', roster=roster, spares=0)
    assert not faults(*usual) and not faults(*large) and len(texts(large[0])) > len(texts(usual[0]))
    assert {box.field.split(".")[0] for box in large[1]} == {"q1", "q2", "q3", "q4", "q5"}
    assert [box.field for box in large[1] if box.field.startswith("q1.")].count("q1.D.1.7") == 1


def test_a_box_that_a_template_pushes_off_the_page_is_an_error(quizgen):
    layout = (translation.TEMPLATES / "pages/layout.typ.j2").read_text("utf-8")
    Path("mine/pages").mkdir(parents=True)
    Path("mine/pages/layout.typ.j2").write_text(layout.replace("<< out.size >>pt", "60pt"), "utf-8")
    with pytest.raises(api.InputError, match="would not fit on the page"):
        built(f'folders = ["mine"]\n{WIDE}', variants=1)


def test_a_page_of_nothing_but_working_space_comes_only_on_request(quizgen):
    def bare(pdf):
        return [
            page
            for page in texts(pdf)
            if re.fullmatch(r"(Space for working (on question 1 )?)?Seed \d+ Page \d+ of \d+", page)
        ]

    for seed in range(3):
        assert not bare(api.sheet(seed=seed, formats=["pdf"]).files[0])
    Path("paper.toml").write_text('[[question]]\nexercise = "hmm-forward"\nspace = "2 pages"')
    assert len(bare(api.sheet("paper.toml", seed=1, formats=["pdf"]).files[0])) == 2


def test_space_sets_the_height_of_a_written_answer_s_box(quizgen):
    ((_, boxes),) = built('[[question]]\nexercise = "written"\nspace = 30', variants=1)
    assert sum(box.height for box in boxes if box.holds == "prose") == pytest.approx(300 * MM, abs=0.1)


def test_a_count_has_room_for_twelve_digits(quizgen):
    ((_, boxes),) = built('[[question]]\nexercise = "polynomial-count"\ngiven = { n = 3, degree = 2 }', variants=1)
    assert min(box.width for box in boxes if box.holds == "number") >= 36 * MM - 0.01


@pytest.mark.parametrize("layout", ["default", "compact"])
def test_the_label_of_a_space_names_its_question_and_has_room_under_it(quizgen, layout):
    spaces = range(9, 25)
    questions = "".join(f'[[question]]\nexercise = "polynomial-count"\nspace = {space}\n' for space in spaces)
    Path("paper.toml").write_text(f'layout = "{layout}"\n{questions}')
    labels = {}

    def note(text, page, line, *_):
        if found := re.search(r"Space for working on question (\d+)", text):
            labels[int(found[1])] = line[5] * page[3] + page[5]

    for page in PdfReader(api.sheet("paper.toml", seed=1, formats=["pdf"]).files[0]).pages:
        page.extract_text(visitor_text=note)
    assert list(labels) == list(range(1, len(spaces) + 1))
    assert min(labels.values()) > (23 + 17) * MM  # The margin, and 2 cm less the label.
