import json
from collections import Counter
from dataclasses import replace
from pathlib import Path
from random import Random

import decoys
import pytest
from support import THREE_BOXES, posed

from quizgen import api
from quizgen.errors import InputError, KeyMismatchError
from quizgen.papers import bank
from quizgen.papers.catalogue import Catalogue
from quizgen.papers.drawing import draw_problem
from quizgen.papers.effort import effort, outline
from quizgen.papers.function_values import function_values
from quizgen.papers.paper import open_paper
from quizgen.papers.variants import Dealer, deal, identity
from quizgen.papers.verification import verify

FORWARD = '[[question]]\nexercise = "hmm-forward"\n'
PERCEPTRON = '[[question]]\nexercise = "perceptron"\n'


def paper(tmp_path, text):
    (tmp_path / "paper.toml").write_text(text, encoding="utf-8")
    return tmp_path / "paper.toml"


def solved(tmp_path, text, seed=1):
    return api.solve(paper(tmp_path, text), seed=seed).data()["questions"]


def test_a_seed_fixes_the_questions(tmp_path):
    assert solved(tmp_path, FORWARD, 1) == solved(tmp_path, FORWARD, 1) != solved(tmp_path, FORWARD, 2)


def test_adding_a_question_leaves_the_others_as_they_were(tmp_path):
    first, second = solved(tmp_path, FORWARD * 2)
    assert first != second
    assert solved(tmp_path, PERCEPTRON + FORWARD * 2)[1:] == [first, second]


def test_what_solve_prints_can_be_pasted_back(tmp_path):
    (drawn,) = solved(
        tmp_path, '[[question]]\nexercise = "gaussian-boundary"\noptions = { priors = "unequal", divisor = "n-1" }'
    )
    tables = {"options": drawn["options"], "given": drawn["given"], "answers": drawn["key"]}
    lines = [
        f"{table}.{name} = {json.dumps(value)}" for table, values in tables.items() for name, value in values.items()
    ]
    (again,) = solved(tmp_path, "\n".join(['[[question]]\nexercise = "gaussian-boundary"', *lines]), seed=None)
    assert (again["key"], again["score"], again["feedback"]) == (drawn["key"], 10, [])


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("titel = 'x'\n" + FORWARD, "unknown key 'titel'; did you mean 'title'?"),
        (FORWARD + FORWARD + "point = 3", "question 2 (line 3): unknown key 'point'; did you mean 'points'?"),
        (FORWARD.replace("forward", "foward"), "did you mean 'hmm-forward'?"),
        (FORWARD + "options = { states = 99 }", "options: states: '99' is not allowed"),
        (FORWARD + 'ask = ["alfa"]', "did you mean 'alpha'?"),
        (FORWARD + "weights = { alpha = 0, P = 0 }", "some part must have a weight above 0"),
        (FORWARD + "points = -1", "points: -1 is not from 0 to 1000"),
        (FORWARD + "points = nan", "points: “NaN” is not"),
        (FORWARD + "given = { pi = [1/2, 1/2] }", 'write a fraction in quotes, as "1/3"'),
        ("title = “Quiz”\n" + FORWARD, "line 1, column 9); use straight quotes"),
        (FORWARD + 'answers = { P = "0.1" }', "answers need the numbers that they belong to"),
        ('[question]\nexercise = "perceptron"', "double brackets"),
        ("", "a paper needs from 1 to 100 questions"),
        (FORWARD * 101, "a paper needs from 1 to 100 questions"),
        ("x = " + "[" * 5000, "nested too deeply"),
        ("#" * 2_000_000, "larger than the limit of 1 MB"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_paper_exits_2_with_file_place_and_cause(quizgen, tmp_path, text, words):
    status, out, err = quizgen("solve", paper(tmp_path, text).name)
    assert (status, out) == (2, "")
    assert err.startswith("quizgen: paper.toml: ") and words in err


def test_a_paper_as_notepad_saves_it(quizgen):
    text = 'title = "期中"\r\n' + FORWARD.replace("\n", "\r\n")
    Path("bom.toml").write_bytes(text.encode("utf-8-sig"))
    Path("gbk.toml").write_bytes(text.encode("gbk"))
    assert quizgen("solve", "bom.toml")[1].startswith("期中")
    assert "save it with the encoding UTF-8" in quizgen("solve", "gbk.toml")[2]


@pytest.mark.parametrize("typed", ["P = 0.5 + 0.32 = 0.82", "about 0.82", "0.82"])
def test_feedback_quotes_the_value_and_the_box_keeps_its_working(typed):
    marks = posed("hmm-forward", THREE_BOXES).mark({"P": typed}, 3)
    assert "you wrote 0.82, but" in str(marks.feedback[0])
    assert marks.parts["P"].cells[()].text == typed


def test_solve_shows_the_first_slip_before_the_solution(quizgen, tmp_path):
    given = "\n".join(f"given.{name} = {value}" for name, value in THREE_BOXES.items())
    status, out, _ = quizgen("solve", paper(tmp_path, f'{FORWARD}{given}\nanswers.alpha = "0.1 0.16 0.82"'))
    assert status == 0
    assert out.index("The first slip is at α₁(3): you wrote 0.82, but it should be 0.28.") < out.index(
        "α₁(3) = 0.4·0.7 = 0.28"
    )


def test_no_key_is_issued_if_the_twin_disagrees():
    problem = posed("hmm-forward", THREE_BOXES).problem
    twin = problem.exercise.twin

    def off(given, options):
        return twin(given, options) | {"P": 0.13022}

    with pytest.raises(KeyMismatchError, match=r"P is 65109/500000, but the twin gives 0\.13022"):
        verify(replace(problem, exercise=replace(problem.exercise, twin=off)))


def test_redrawing_is_bounded():
    exercise = replace(Catalogue().exercise("polynomial-count"), workable=lambda *_: False)
    with pytest.raises(InputError, match="no workable numbers"):
        draw_problem(exercise, exercise.options(), Random(0))


def test_variants_differ_and_are_equally_hard(tmp_path):
    dealer = Dealer(open_paper(paper(tmp_path, PERCEPTRON)), "1", alike=True)
    questions = [dealer.variant(number)[0] for number in range(15)]
    assert len({outline(question) for question in questions}) == 1
    efforts = [effort(question.problem) for question in questions]
    assert max(efforts) <= 1.6 * min(efforts)


def test_too_few_keys_repeat_evenly_and_never_between_neighbours(tmp_path):
    dealer = Dealer(open_paper(paper(tmp_path, '[[question]]\nproblem = "polynomial-count-easy"')), "1", alike=True)
    near = [{n - 1, n + 1, n - 10, n + 10} & set(range(60)) for n in range(60)]
    keys = [identity(variant[0]) for variant in deal(dealer, [], near, api.Workers())]
    assert all(keys[n] != keys[other] for n in range(60) for other in near[n])
    assert max(Counter(keys).values()) <= 60 / len(set(keys)) + 2


def test_without_a_calculator_numbers_are_easier(tmp_path):
    def mean_effort(setting):
        read = open_paper(paper(tmp_path, f"calculator = {setting}\n{FORWARD}"))
        return sum(effort(Dealer(read, str(seed)).variant()[0].problem) for seed in range(12))

    assert mean_effort("false") < mean_effort("true")


def test_a_table_of_function_values_hides_the_real_ones_among_decoys():
    question = posed("adaboost", {"x": [[n] for n in range(10)], "y": [1, 1, 1, -1, -1, -1, 1, 1, 1, -1]})
    tables = function_values(question.problem)
    logarithms = {str(argument): value for argument, value in tables["ln"]}
    assert len(logarithms) >= 8
    assert (logarithms["7/3"], logarithms["11/3"]) == pytest.approx((0.8473, 1.2993), abs=1e-4)
    assert question.mark({"alpha": ["0.8473/2", "1.299/2"]}, 3).parts["alpha"].worst == "correct"
    could_be_alpha = sorted(side * value / 2 for value in logarithms.values() for side in (1, -1))
    assert [float(argument) for argument, _ in tables["exp"]] == pytest.approx(could_be_alpha)


@pytest.mark.parametrize("name", ["adaboost", "information-gain"])
def test_no_pattern_tells_the_decoys_apart(name):
    assert all(0.3 < figure < 0.7 for figure in decoys.tells(name, 10).values())


def test_an_exercise_that_draws_nothing_has_decoys_in_pairs_too():
    problem = posed("adaboost").problem
    exponents = [
        float(a) for a, _ in function_values(replace(problem, exercise=replace(problem.exercise, draw=None)))["exp"]
    ]
    assert len(exponents) >= 16 and exponents == pytest.approx([-value for value in reversed(exponents)])


@pytest.mark.parametrize("name", bank.ready_papers(Catalogue()))
def test_a_ready_paper_fits_its_duration(quizgen, name):
    built = api.build(name, "exam", variants=1, formats=["md"], skip=["solutions", "keys", "workbook"])
    assert 0.6 * built.duration <= built.minutes <= built.duration


def test_the_final_has_100_points_in_two_hours():
    final = open_paper("final")
    assert (sum(slot.points for slot in final.slots), final.duration) == (100, 120)


def test_a_part_that_depends_on_a_free_scale_is_not_asked_alone():
    with pytest.raises(InputError, match="threshold cannot be asked without w"):
        posed("fisher-lda", ask=["threshold"])


def test_solve_marks_an_answered_part_that_is_not_usually_asked(tmp_path):
    # Three points on a line, at 0, 1 and 5: centred, they are -2, -1 and 3, and B is their outer product.
    given = 'given = { x = [[0, 0], [1, 0], [5, 0]], k = 1 }\nanswers.B = "4 2 -6; 2 1 -3; -6 -3 9"'
    (question,) = solved(tmp_path, f'[[question]]\nexercise = "isomap"\n{given}')
    assert question["marks"]["B"] == [["correct"] * 3] * 3


def test_solve_with_a_sheet_s_seed_has_the_sheet_s_numbers(quizgen, tmp_path):
    quizgen("sheet", "perceptron", "polynomial-count", "--seed", 9, "--format", "md")
    (question,) = solved(tmp_path, '[[question]]\nexercise = "polynomial-count"', seed=9)
    assert "$r = {degree}$ in $n = {n}$".format(**question["given"]) in Path("sheet/sheet.md").read_text("utf-8")
