"""The end of a solution: a line for each part, and no table twice, but no value of the key left out."""

from dataclasses import replace
from fractions import Fraction

import pytest
from support import THREE_BOXES, posed

from quizgen.answers.numeric import Number
from quizgen.core.parts import Axis, Part
from quizgen.papers.paper import Paper
from quizgen.render import blocks
from quizgen.render.documents import Document, views
from quizgen.render.worked_values import WorkedValues

TABLE = Part("a", "The table", Number(), "a_{#1}(#2)", (Axis("t=#", 2), Axis("i=#", 2)))
KEY = {(0, 0): Fraction(1, 2), (0, 1): 2, (1, 0): Fraction(1, 3), (1, 1): -4}
LINES = "$$a_1(1) = 1 / 2 = 0.5 \\qquad a_{1}(2) = 2$$\n$$a_2(1) = \\frac{1}{3} \\approx 0.3333$$\n"


@pytest.mark.parametrize(
    ("working", "is_shown"),
    [
        (LINES + "$$a_2(2) = 1 - 5 = -4$$", True),
        (LINES, False),
        (LINES + "$$a_2(2) = 4$$", False),
        (LINES + "$$a_2(2) = -4 \\cdot 1$$", False),
        (LINES + "$$b_2(2) = -4$$", False),
        (r"$$A = \begin{pmatrix} 0.5 & 2 \\ \frac{1}{3} & -4 \end{pmatrix}$$", True),
        (r"$$A = \begin{pmatrix} 2 & 0.5 \\ \frac{1}{3} & -4 \end{pmatrix}$$", False),
        ("| t | x | y |\n| :-: | :-: | :-: |\n| 1 | $0.5$ | $2$ |\n| 2 | $\\frac{1}{3}$ | $-4$ |", True),
        ("| t | x | y |\n| :-: | :-: | :-: |\n| 1 | $0.5$ | $2$ |\n| 2 | $\\frac{1}{3}$ | $-40$ |", False),
        ("| t | x | y |\n| :-: | :-: | :-: |\n| 1 | $0.5$ | $2$ |", False),
        (r"We meet $0.5$, $2$, $\frac{1}{3}$ and $-4$.", False),
    ],
)
def test_a_table_counts_as_shown_only_if_every_cell_stands_in_its_place(working, is_shown):
    assert WorkedValues(blocks.split(working)).shows(TABLE, KEY) == is_shown


def ending(paper=Paper(), **settings):
    (view,) = views(paper, [posed("hmm-forward", THREE_BOXES)])
    return Document("solutions", paper, [replace(view, **settings)]).terminal().partition("\nAnswers\n")[2]


def test_a_worked_table_is_not_repeated():
    assert "(b) P(O ∣ λ) = 0.130218" in ending() and "0.1104" not in ending()


def test_a_student_with_a_wrong_table_gets_the_right_one_to_compare():
    marks = posed("hmm-forward", THREE_BOXES).mark({"alpha": [["0.1", "0.5", "0.28"]]}, 3)
    assert "0.1104" in ending(marks=marks)


def test_a_table_that_an_instructors_own_solution_leaves_out_is_printed(quizgen, tmp_path):
    (tmp_path / "own" / "exercises").mkdir(parents=True)
    (tmp_path / "own" / "exercises" / "hmm-forward.md.j2").write_text(
        "<% macro question(given, options) %>Go.<% endmacro %><% macro solution(given, options, work) %>Easy.<% endmacro %>"
    )
    assert quizgen("sheet", "hmm-forward", "--folder", "own", "--format", "md")[0] == 0
    (solutions,) = (tmp_path / "sheet").glob("*solutions.md")
    assert solutions.read_text("utf-8").partition("### Answers")[2].count("$0.") >= 6


def test_a_marker_s_key_has_the_decimal_of_every_fraction():
    shown = [Number().marker_latex(Fraction(value)) for value in ("4/9", "-20/7", "7/12", "1/4", "3")]
    assert shown == [
        r"\frac{4}{9} \approx 0.4444",
        r"-\frac{20}{7} \approx -2.857",
        r"\frac{7}{12} \approx 0.5833",
        "0.25",
        "3",
    ]
