"""How answers to a question in one TOML file are marked. Every expected value is worked by hand."""

from random import Random

import pytest
from recipe_support import MIXED, SCREENING, posed, view
from support import named, share, verdicts

from quizgen.core.givens import plain_given
from quizgen.messages import plain_text
from quizgen.papers.drawing import draw_problem

TEST = {"p": 0.02, "hit": 0.9, "alarm": 0.1}
"""P(+) = 0.018 + 0.098 = 0.116, and P(ill | +) = 18/116 = 0.1552."""
MAP = {"A": [[1, 2], [3, 5]], "c": 6}
"""det A = −1, x = (−1, 1), and f′(t) = 12t − 11."""


def test_a_slip_costs_only_its_own_part(tmp_path):
    question = posed(tmp_path, SCREENING, TEST)
    assert question.key == {"positive": "29/250", "ill": "9/58"}
    assert share(question, positive="0.116", ill="15.5%") == 1
    assert verdicts(question, positive="0.125", ill="0.144") == {"positive": "wrong", "ill": "carried"}
    assert verdicts(question, positive="0.125", ill="0.2") == {"positive": "wrong", "ill": "wrong"}
    assert named(question, positive="0.116", ill="0.9") == "ill-1"


def test_a_mistake_in_an_unasked_step_is_recognised_in_the_parts_after_it(tmp_path):
    text = """
    question = 'The data are << x >>.'
    given.x = { vector = [2, 4, 9] }
    [[step]]
    name = "variance"
    answer = "sum((x - mean(x))^2) / (len(x) - 1)"
    mistakes = [{ name = "by-n", answer = "mean((x - mean(x))^2)", feedback = "Divide by $n - 1$." }]
    [[part]]
    name = "sd"
    answer = "sqrt(variance)"
    [[part]]
    name = "error"
    answer = "sd / sqrt(3)"
    """
    question = posed(tmp_path, text)
    assert verdicts(question, sd="3.61", error="2.08") == {"sd": "correct", "error": "correct"}
    marks = question.mark({"sd": "2.94", "error": "1.70"}, 3)  # √(26/3) and √(26/9)
    assert marks.mistake == "by-n" and marks.parts["error"].verdicts == "carried"
    assert "Divide by $n - 1$." in map(plain_text, marks.feedback)


def test_rounding_inside_a_formula_is_allowed_for_but_cancelling_excuses_nothing(tmp_path):
    question = posed(
        tmp_path, 'question = "Q"\nanswer = "1 - (29/30)^3"'
    )  # 0.0967; 1 − 0.903 is 0.097, 1 − 0.967³ 0.0958
    assert [verdicts(question, answer=typed)["answer"] for typed in ("0.0958", "0.0930")] == ["correct", "wrong"]
    question = posed(tmp_path, 'question = "Q"\ngiven.x.vector = [101, 100, 100]\nanswer = "mean(x^2) - mean(x)^2"')
    assert [verdicts(question, answer=typed)["answer"] for typed in ("0.222", "0.25", "6.58")] == [
        "correct",
        "wrong",
        "wrong",
    ]


def test_an_entry_that_leaves_one_step_undefined_still_carries_to_the_others(tmp_path):
    parts = {"x": "3 + 4", "root": "sqrt(x - 6.5)", "twice": "2.3*x"}
    question = posed(tmp_path, 'question = "Q"\n' + "".join(f'[part.{n}]\nanswer = "{f}"\n' for n, f in parts.items()))
    assert verdicts(question, x="6", twice="13.8") == {"x": "wrong", "twice": "carried"}


def test_exact_and_range(tmp_path):
    assert share(posed(tmp_path, 'question = "Q"\nanswer = 1969\nexact = true'), answer="1970") == 0
    question = posed(tmp_path, SCREENING.replace('name = "positive"', 'name = "positive"\nrange = [0, 1]'), TEST)
    assert verdicts(question, positive="1.16", ill="0.01552") == {"positive": "wrong", "ill": "wrong"}


def test_all_kinds_in_one_question(tmp_path):
    question = posed(tmp_path, MIXED, MAP)
    right = {"x": "(-1, 1)", "slope": "f'(t) = 12t - 11", "steep": "true", "turn": "B", "facts": "A, C"}
    assert all(part.worst == "correct" for part in question.mark(right, 3).parts.values())
    assert question.written == ["why"] and list(question.weights.values()) == [3, 1, 1, 1, 1, 2]
    assert verdicts(question, x="1, 0")["x"] == ["wrong", "wrong"]  # What the transpose of A gives.
    assert verdicts(question, slope="6t - 11", steep="F") == {"slope": "wrong", "steep": "carried"}


def test_shuffled_choices_keep_their_key(tmp_path):
    exercise, orders = posed(tmp_path, MIXED).problem.exercise, set()
    for seed in range(25):
        problem = draw_problem(exercise, exercise.options(), Random(seed))
        (a, b), (c, d) = problem.given.A
        turn, facts = problem.parts["turn"].kind.options, problem.parts["facts"].kind.member.options
        assert turn[problem.trace["turn"]].plain() == ("It keeps it" if a * d > b * c else "It reverses it")
        assert {facts[letter].plain() for letter in problem.trace["facts"]} == {
            "It has full rank",
            "No eigenvalue is 0",
        }
        assert b != c and 0 not in (a, b, c, d)
        orders.add(tuple(plain_given(problem.given)["facts.order"]))
    assert len(orders) == 6


@pytest.mark.parametrize(
    "more",
    [
        'choices = ["red", "green", "None of the above"]',
        'choices = ["red", "green", "A and B"]',
        'choices = ["red", "green", "以上都不对"]',
        'choices = ["red", "green", "blue"]\nexplanation = "C is a primary colour too."',
        'choices = ["red", "green", "blue"]\nshuffle = false',
    ],
)
def test_choices_that_refer_to_their_places_stay_in_them(tmp_path, more):
    assert not plain_given(posed(tmp_path, f'question = "Q"\nanswer = "green"\n{more}').problem.given)


def test_a_distractor_never_equals_the_right_choice(tmp_path):
    text = 'question = "<< n >>²?"\nchoices = ["<< n^2 >>", "<< 2*n >>"]\nanswer = "A"\ngiven.n = [2, 3]'
    assert {posed(tmp_path, text, seed=seed).problem.given.n for seed in range(6)} == {3}


@pytest.mark.parametrize(
    ("variables", "answer", "marks"),
    [
        ("t", "6*t - 4", {"2(3t-2)": "correct", "dy/dt = 6t − 4": "correct", "6t+4": "wrong", "6x-4": "unreadable"}),
        ("x y", "x^2*y/3 + y", {"y(1+x²/3)": "correct", "0.333x^2y+y": "correct", "0.33x^2y+y": "imprecise"}),
        ("x y", "y = 2x + 1", {"4x-2y=-2": "correct", "y=2x-1": "wrong"}),
        ("x", "det([[1, 2], [3, 5]] - x*identity(2))", {"x^2-6x-1": "correct"}),
        ("x", "2*ln(x)/x", {"ln(x^2)/x": "correct", "ln(x)/x": "wrong"}),
        ("x", "exp(3x) + 1", {"1+e^3x": "correct", "e^(3x)": "wrong", "1.00e40-1.00e40": "wrong"}),
        (
            "theta",
            "exp(-(theta - 10)^2/6)/3",
            {"0.333exp(-0.167(θ-10)^2)": "correct", "0.33e^(-0.17(theta-10)^2)": "imprecise", "0": "wrong"},
        ),
    ],
)
def test_an_expression_may_take_any_equal_form(tmp_path, variables, answer, marks):
    question = posed(tmp_path, f'question = "Q"\nvariables = "{variables}"\nanswer = "{answer}"')
    assert {typed: verdicts(question, answer=typed)["answer"] for typed in marks} == marks


def test_true_or_false_in_chinese(tmp_path):
    question = posed(tmp_path, 'question = "Q"\nanswer = false')
    assert [share(question, answer=typed) for typed in ("错误", "F", "no", "对")] == [1, 1, 1, 0]
    assert view(question, "zh").solution == ["**答案：错误**"]


@pytest.mark.parametrize(
    ("prompt", "answer", "marks"),
    [
        ("The share, in %", 15.5, [1, 1, 0]),
        ("患病的百分比", 15.5, [1, 1, 0]),
        ("What percentage is ill?", 0.155, [0, 1, 1]),
        ("The share at the 5 percent level", 15.5, [1, 0, 0]),
    ],
)
def test_a_per_cent_sign_is_the_unit_where_a_percentage_is_asked_for(tmp_path, prompt, answer, marks):
    question = posed(tmp_path, f'prompt = "{prompt}"\nanswer = {answer}')
    assert [share(question, answer=typed) for typed in ("15.5", "15.5%", "0.155")] == marks
