import pytest
from support import key, named, posed, verdicts

from quizgen.errors import InputError

HANDOUT = {"classes": [[[0, 0]], [[1, 1]], [[-1, 1]]]}
"""The multi-class example of the UCAS handout for 模式识别与机器学习."""
RUN = [
    [0, 0, 1, 0, 0, -1, 0, 0, -1],
    [-1, -1, 0, 1, 1, 0, -1, -1, -2],
    [0, -2, -1, 2, 0, -1, -2, 0, -1],
    [0, -2, 0, 2, 0, -2, -2, 0, -2],
]


def test_the_handouts_example():
    question = posed("perceptron-multiclass", HANDOUT)
    assert key(question, "updates").tolist() == RUN
    assert key(question, "W").tolist() == [[0, -2, 0], [2, 0, -2], [-2, 0, -2]]


@pytest.mark.parametrize(("punish", "third"), [("rivals", [0, -5]), ("all", [2, -6])])
def test_only_the_all_rule_punishes_a_class_that_scores_lower(punish, third):
    given = {"classes": [[[-2]], [[0]], [[3]]], "W0": [[0, 0], [0, 1], [0, -5]]}  # The first sample scores (0, 1, -5).
    assert key(posed("perceptron-multiclass", given, punish=punish), "updates")[0].tolist() == [-2, 1, 2, 0, *third]


def test_the_start_may_be_copied_in():
    lines = [" ".join(map(str, row)) for row in [[0] * 9, *RUN]]
    assert verdicts(posed("perceptron-multiclass", HANDOUT), updates="\n".join(lines)) == {"updates": ["correct"] * 4}


def test_a_slip_is_carried():
    rows = [*RUN[:2], [0, -3, -1, 2, 0, -1, -2, 0, -1], [0, -3, 0, 2, 0, -2, -2, 0, -2]]
    assert verdicts(posed("perceptron-multiclass", HANDOUT), updates=rows, W=[[0, -3, 0], [2, 0, -2], [-2, 0, -2]]) == {
        "updates": ["correct", "correct", "wrong", "carried"],
        "W": ["carried", "correct", "correct"],
    }


def test_stopping_after_one_pass_is_named():
    final = [[0, -2, -1], [2, 0, -1], [-2, 0, -1]]
    assert named(posed("perceptron-multiclass", HANDOUT), updates=RUN[:3], W=final) == "no-clean-pass"


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"classes": [[[0], [2]], [[1]], [[5]]]}, "not linearly separable"),
        (HANDOUT | {"W0": [[0, -2, 0], [2, 0, -2], [-2, 0, -2]]}, "already separate"),
        (HANDOUT | {"W0": [[0, 0]] * 3}, "bias"),
    ],
)
def test_bad_input(given, cause):
    with pytest.raises(InputError, match=cause):
        posed("perceptron-multiclass", given)
