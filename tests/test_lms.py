"""Read each export back with a reader written from the formats' descriptions, and grade with it."""

import base64
import html
import math
import re
import zipfile
from xml.etree import ElementTree

import pytest

from quizgen import api
from quizgen.errors import InputError
from quizgen.papers import variants
from quizgen.papers.catalogue import Catalogue

PAPER = """
title = "A/B ]]> {1:NM:=1}"
[[question]]
exercise = "hmm-viterbi"
given = { pi = [0.2, 0.4, 0.4], A = [[0.5, 0.2, 0.3], [0.3, 0.5, 0.2], [0.2, 0.3, 0.5]], B = [[0.5, 0.5], [0.4, 0.6], [0.7, 0.3]], obs = [1, 2, 1] }
[[question]]
exercise = "gaussian-boundary"
given = { classes = [[[3, 4], [3, 8], [2, 6], [4, 6]], [[3, 0], [3, -4], [1, -2], [5, -2]]] }
ask = ["boundary"]
[[question]]
exercise = "pca-two-class"
given = { classes = [[[-5, -5], [-5, -4], [-4, -5], [-5, -6], [-6, -5]], [[5, 5], [5, 6], [6, 5], [5, 4], [4, 5]]] }
ask = ["direction"]
"""
VITERBI = [0.1, 0.16, 0.28, 0.028, 0.0504, 0.042, 0.00756, 0.01008, 0.0147, 3, 3, 3, 2, 2, 3, 3, 3, 3, 0.0147]
PARABOLA = [1, 0, -6, -16 / 3, (59 - 4 * math.log(2)) / 3]
"""Duda, Hart and Stork's x₂ = 3.514 − 1.125 x₁ + 0.1875 x₁², divided by 0.1875."""
BLANK = re.compile(r"\{(\d*):([A-Z_]+):(.*?)(?<!\\)\}")
QTI = {"": "http://www.imsglobal.org/xsd/ims_qtiasiv1p2"}


@pytest.fixture(scope="module")
def exam(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lms")
    (folder / "p.toml").write_text(PAPER)
    api.build(folder / "p.toml", folder / "exam", variants=2, formats=["md"], skip=["solutions", "keys"])
    return folder / "exam"


def cloze(question):
    """Each blank's weight, and its alternatives as credit, answer and feedback."""
    blanks = []
    for weight, _, body in BLANK.findall(question.findtext("questiontext/text")):
        found = [
            re.fullmatch(r"(=|%\d+%)(.+?)(?:(?<!\\)#(.*))?", html.unescape(item)).groups() for item in body.split("~")
        ]
        blanks.append(
            (
                int(weight),
                [(1 if credit == "=" else int(credit[1:-1]) / 100, answer, note) for credit, answer, note in found],
            )
        )
    return blanks


def moodle_marks(blank, typed):
    for credit, answer, feedback in blank[1]:
        value, tolerance = map(float, answer.split(":"))
        if abs(typed - value) <= tolerance + 1e-14:
            return credit, feedback
    return 0, None


def canvas_marks(item, typed):
    scale = re.search(
        r"Multiply it by \\\(10\^\{(\d+)\}", item.findtext("presentation/material/mattext", namespaces=QTI)
    )
    ranges = [[float(bound.text) for bound in within] for within in item.iterfind(".//and", QTI)]
    return any(low <= round(typed * 10 ** int(scale[1] if scale else 0), 4) <= high for low, high in ranges)


def test_moodle(exam):
    root = ElementTree.parse(api.export(exam, "moodle", exam.parent / "m.xml")).getroot()
    assert [question.get("type") for question in root] == ["category", "cloze", "cloze"] * 3
    assert root[0].findtext("category/text") == "top/A//B ]]> {1:NM:=1}/Question 1 (10 points)"
    viterbi, boundary, direction = (cloze(root[n]) for n in (1, 4, 7))
    for blanks, right in ((viterbi, VITERBI), (boundary, PARABOLA), (direction, [0.707, 0.707])):
        assert [moodle_marks(blank, float(f"{value:.3g}"))[0] for blank, value in zip(blanks, right, strict=True)] == [
            1
        ] * len(right)
    assert sum(weight for weight, _ in viterbi[:9]) / sum(weight for weight, _ in viterbi) == 0.6
    assert [moodle_marks(viterbi[8], typed)[0] for typed in (0.0148, 0.01481, 0.015, 0.01, 0)] == [1, 0, 0.5, 0.5, 0]
    credit, feedback = moodle_marks(viterbi[3], 0.077)
    assert credit == 0 and "as in the forward algorithm" in feedback
    assert moodle_marks(direction[0], -0.707)[0] == 0
    assert "first entry that is not 0 positive" in root[7].findtext("questiontext/text")
    solution = root[1].find("generalfeedback")
    assert f"@@PLUGINFILE@@/{solution.find('file').get('name')}" in solution.findtext("text")
    assert base64.b64decode(solution.findtext("file")).startswith(b"<svg")


def test_canvas(exam):
    archive = zipfile.ZipFile(api.export(exam, "canvas", exam.parent / "c.zip"))
    listed = {
        file.get("href") for file in ElementTree.fromstring(archive.read("imsmanifest.xml")).iterfind(".//{*}file")
    }
    assert listed == set(archive.namelist()) - {"imsmanifest.xml"}
    quizzes = [name for name in sorted(listed) if name.endswith(".xml") and "meta" not in name]
    assert len(quizzes) == 2
    quiz = ElementTree.fromstring(archive.read(quizzes[0]))
    items = [
        ([entry.text for entry in item.iterfind(".//fieldentry", QTI)], item) for item in quiz.iterfind(".//item", QTI)
    ]
    assert sum(float(points) for (_, points), _ in items) == pytest.approx(30)
    numerical = [item for (kind, _), item in items if kind == "numerical_question"]
    right = [*VITERBI, *PARABOLA, 0.707, 0.707]
    assert all(canvas_marks(item, float(f"{value:.3g}")) for item, value in zip(numerical, right, strict=True))
    assert [canvas_marks(numerical[6], typed) for typed in (0.00759, 0.00761, 0)] == [True, False, False]
    assert all(len(item.findall(".//setvar", QTI)) == 1 for item in numerical)
    assert set(re.findall(r"FILEBASE%24/([\w/.]+)", archive.read(quizzes[0]).decode())) <= listed


def test_an_export_cannot_go_among_the_papers_to_hand_out(exam):
    with pytest.raises(InputError, match="holds the keys"):
        api.export(exam, "moodle", exam / "students" / "m.xml")


def test_every_exercise_exports_with_a_right_answer_for_each_blank(tmp_path, monkeypatch):
    monkeypatch.setattr(variants, "PILOT_DRAWS", 1)  # A lone variant need not be as hard as others.
    monkeypatch.setattr(variants, "MOST_TRIES", 1)
    names = Catalogue().names
    (tmp_path / "p.toml").write_text("".join(f'[[question]]\nexercise = "{name}"\n' for name in names))
    api.build(
        tmp_path / "p.toml", tmp_path / "exam", variants=1, formats=["md"], skip=["solutions", "keys", "workbook"]
    )
    root = ElementTree.parse(api.export(tmp_path / "exam", "moodle", tmp_path / "m.xml")).getroot()
    assert len(root) == 2 * len(names)
    for question in root.iterfind("question[@type='cloze']"):
        assert cloze(question) and all(1 in [credit for credit, _, _ in blank[1]] for blank in cloze(question))


def test_what_depends_on_a_free_scale_follows_the_normal_form(tmp_path):
    # The means are (2, -1) and (6, 1), and w is a multiple of (1, 1), so their projections are 1 and 7.
    classes = [[[3, -3], [4, -1], [0, -1], [1, 1]], [[8, 0], [6, 0], [4, 3], [6, 1]]]
    (tmp_path / "p.toml").write_text(
        f'[[question]]\nexercise = "fisher-lda"\ngiven.classes = {classes}\nask = ["w", "threshold"]'
    )
    api.build(tmp_path / "p.toml", tmp_path / "exam", variants=1, formats=["md"])
    question = ElementTree.parse(api.export(tmp_path / "exam", "moodle", tmp_path / "m.xml")).getroot()[1]
    assert [moodle_marks(blank, typed)[0] for blank, typed in zip(cloze(question), (1, 1, 4), strict=True)] == [1, 1, 1]
    assert "first entry that is not 0 is 1" in question.findtext("questiontext/text")


def built(tmp_path, paper):
    (tmp_path / "p.toml").write_text(paper)
    api.build(tmp_path / "p.toml", tmp_path / "exam", variants=1, formats=["md"], skip=["solutions", "keys"])
    return tmp_path / "exam"


def test_moodle_is_told_the_paper_s_points(quizgen, tmp_path):
    questions = {
        "polynomial-count": 'points = 6\nask = ["count"]',
        "hmm-forward": "points = 7.5",
        "written": "points = 1",
    }
    exam = built(tmp_path, "".join(f'[[question]]\nexercise = "{name}"\n{more}\n' for name, more in questions.items()))
    assert "maximum mark" in quizgen("export", exam, "--to", "moodle", "-o", "m.xml")[2]
    root = ElementTree.parse("m.xml").getroot()
    assert [each.findtext("category/text") for each in root[::2]] == [
        f"top/Exam/Question {name}" for name in ("1 (6 points)", "2 (7.5 points)", "3 (1 point)")
    ]
    assert [each.findtext("defaultgrade") for each in root[1::2]] == ["6", "7.5", "1"]
    assert [weight for weight, _ in cloze(root[1])] == [6] and root[3].findtext("name/text").endswith("(7.5 points)")


def test_further_accepted_answers_earn_the_marks_in_an_lms(tmp_path):
    choice = '[[question]]\nexercise = "concept"\ngiven = { prompt = "Which?", choices = ["x", "y", "z"], correct = 1 }'
    exam = built(tmp_path, PAPER + choice)
    with (exam / "instructor/marking.toml").open("a") as scheme:
        scheme.write('\n[[correction]]\nquestion = 3\naccept = "0.6 0.8"\n[[correction]]\nquestion = 4\naccept = 3\n')
    root = ElementTree.parse(api.export(exam, "moodle", tmp_path / "m.xml")).getroot()
    assert [moodle_marks(cloze(root[5])[1], typed)[0] for typed in (0.707, 0.8, 0.6)] == [1, 1, 0]
    assert [credit for credit, _, _ in cloze(root[7])[0][1]] == [1, 0, 1]
    archive = zipfile.ZipFile(api.export(exam, "canvas", tmp_path / "c.zip"))
    *_, second, _, chosen = ElementTree.fromstring(archive.read(archive.namelist()[1])).iterfind(".//item", QTI)
    assert [canvas_marks(second, typed) for typed in (0.707, 0.8, 0.6)] == [True, True, False]
    assert [right.text[-1] for right in chosen.iterfind(".//varequal", QTI)] == ["A", "C"]


def test_every_table_cell_has_its_own_padding_and_border(tmp_path):
    exam = built(tmp_path, '[[question]]\nexercise = "hmm-forward"\n[[question]]\nexercise = "naive-bayes"')
    archive = zipfile.ZipFile(api.export(exam, "canvas", tmp_path / "c.zip"))
    for data in (api.export(exam, "moodle", tmp_path / "m.xml").read_bytes(), archive.read(archive.namelist()[1])):
        cells = re.findall(r"<t[dh](?: [^>]*)?>", "".join(ElementTree.fromstring(data).itertext()))
        assert len(cells) > 30 and all("padding:" in cell and "border:" in cell for cell in cells)


@pytest.mark.parametrize("digits", [2, 3, 4, 5, 6])
def test_canvas_takes_right_answers_at_any_number_of_digits(tmp_path, digits):
    """Canvas rounds the typed number, the key and the margin to four decimals."""
    eigen = '[[question]]\nexercise = "pca"\ngiven.C = [[0.3, 0.1], [0.1, 0.07]]\nask = ["eigenvalues"]'
    exam = built(tmp_path, f"digits = {digits}{PAPER.partition('ask = [')[0]}ask = ['boundary']\n{eigen}")
    archive = zipfile.ZipFile(api.export(exam, "canvas", tmp_path / "c.zip"))
    items = ElementTree.fromstring(archive.read(archive.namelist()[1])).iterfind(".//item", QTI)
    numerical = [item for item in items if item.find(".//vargte", QTI) is not None]
    right = [*VITERBI, *PARABOLA, *(0.185 + side * math.hypot(0.115, 0.1) for side in (1, -1))]
    for item, value in zip(numerical, right, strict=True):
        assert all(
            len(item.findtext(f".//{tag}", namespaces=QTI).partition(".")[2]) <= 4
            for tag in ("varequal", "vargte", "varlte")
        )
        assert canvas_marks(item, value) and canvas_marks(item, float(f"{value:.{digits}g}"))
        assert not value or not canvas_marks(item, value * (1 + 25 * 10 ** -min(digits, 5)))


def test_a_formula_is_asked_by_its_coefficients_and_a_table_s_value_is_right(tmp_path):
    # z is 2.02: a calculator gives 0.0217, and the table's nearest entry 0.0228.
    paper = """
        [[question]]
        exercise = "mle"
        options.distribution = "poisson"
        given.x = [2, 0, 3]
        ask = ["log_likelihood"]
        [[question]]
        exercise = "bayes-error"
        given = { means = [0, 4.04], variances = 1 }
        ask = ["error"]
    """
    root = ElementTree.parse(api.export(built(tmp_path, paper), "moodle", tmp_path / "m.xml")).getroot()
    formula, error = root.iterfind("question[@type='cloze']")
    assert [moodle_marks(blank, typed)[0] for blank, typed in zip(cloze(formula), (5, -3), strict=True)] == [1, 1]
    assert [moodle_marks(cloze(error)[0], typed)[0] for typed in (0.0217, 0.0228, 0.025)] == [1, 1, 0]
    assert "break a tie" not in error.findtext("questiontext/text")
