import pytest
from support import key, named, posed, verdicts

from quizgen.errors import InputError

# The first two multi-class cases of the UCAS handout for 模式识别与机器学习.
ONE_VS_REST = {"W": [[-1, 1, 0], [1, 1, -5], [0, -1, 1]], "x": [[6, 5], [3, 5]]}
PAIRWISE = {"W": [[-1, -1, 5], [-1, 0, 3], [-1, 1, 0]], "x": [[4, 3], [2.8, 2.5]]}


@pytest.mark.parametrize(
    ("scheme", "given", "values", "decisions"),
    [
        ("one-vs-rest", ONE_VS_REST, [[-1, 6, -4], [2, 3, -4]], [2, 0]),
        ("pairwise", PAIRWISE, [[-2, -1, -1], [-0.3, 0.2, -0.3]], [3, 0]),
    ],
)
def test_the_handouts_examples(scheme, given, values, decisions):
    question = posed("multiclass-regions", given, scheme=scheme)
    assert key(question, "values").tolist() == values
    assert key(question, "decisions").tolist() == decisions


def test_a_point_on_a_boundary_is_undecided():
    question = posed("multiclass-regions", ONE_VS_REST | {"x": [[5, 5]]})  # d = (0, 5, -4)
    assert key(question, "decisions").tolist() == [0]


@pytest.mark.parametrize(("answer", "verdict"), [("0", "correct"), ("1", "correct"), ("2", "correct"), ("3", "wrong")])
def test_a_tie_for_the_largest_value(answer, verdict):
    question = posed("multiclass-regions", ONE_VS_REST | {"x": [[2.5, 4]]}, scheme="argmax")  # d = (1.5, 1.5, -3)
    assert verdicts(question, decisions=[answer]) == {"decisions": [verdict]}


def test_a_decision_follows_from_a_wrong_sign():
    question = posed("multiclass-regions", ONE_VS_REST)
    assert verdicts(question, values="-1 6 -4; -2 3 -4", decisions="2 2")["decisions"] == ["correct", "carried"]


def test_dropped_constants_are_named():
    assert named(posed("multiclass-regions", ONE_VS_REST), values="-1 11 -5; 2 8 -5") == "no-bias"


@pytest.mark.parametrize(
    ("W", "scheme", "cause"),
    [
        ([[1, 2, 3], [3, 2, 1]], "pairwise", "each pair"),
        ([[1, 2, 3]], "argmax", "at least two"),
        ([[1, 2], [2, 1]], "argmax", "bias"),
    ],
)
def test_the_wrong_number_of_weights(W, scheme, cause):
    with pytest.raises(InputError, match=cause):
        posed("multiclass-regions", {"W": W, "x": [[1, 1]]}, scheme=scheme)
