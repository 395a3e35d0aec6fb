import pytest
from support import key, named, posed, verdicts

from quizgen.errors import InputError

CIRCLE = {"products": [[[1, 0, -1]] * 2, [[0, 1, 2]] * 2], "constant": -4, "classes": [[[3, 1]], [[2, -1]]]}
"""(x₁ − 1)² + (x₂ + 2)² − 4 = x₁² + x₂² − 2x₁ + 4x₂ + 1"""


def test_a_circle_is_a_plane_among_the_monomials():
    question = posed("generalized-linear", CIRCLE)
    assert key(question, "w").tolist() == [1, 0, 1, -2, 4, 1]
    assert key(question, "mapped").tolist() == [[9, 3, 1, 3, 1, 1], [4, -2, 1, 2, -1, 1]]
    assert key(question, "values").tolist() == [9, -2]
    assert question.key["in_region"] == "Y"


def test_a_sample_on_the_boundary_puts_the_weights_outside_the_region():
    question = posed("generalized-linear", CIRCLE | {"classes": [[[3, 1]], [[1, 0]]]})
    assert (question.key["correct"], question.key["in_region"]) == ("1", "N")


def test_a_cubic_in_one_feature():
    question = posed("generalized-linear", {"products": [[[3, 0], [1, -1], [1, 2]]], "classes": [[[2]], [[0]]]})
    assert key(question, "w").tolist() == [3, 3, -6, 0]


def test_a_wrong_weight_is_carried_to_the_verdict():
    marked = verdicts(posed("generalized-linear", CIRCLE), w="1 0 1 2 4 1", values="21 6", correct="1", in_region="no")
    assert marked == {"w": "wrong", "values": ["carried"] * 2, "correct": "carried", "in_region": "carried"}


def test_missing_cross_terms_are_named():
    assert named(posed("generalized-linear", CIRCLE), w="1 0 1 0 0 1", values="11 6") == "power-term-by-term"


@pytest.mark.parametrize(("factor", "cause"), [([0, 0, 2], "does not depend"), ([1, 2], "bias")])
def test_bad_factors(factor, cause):
    with pytest.raises(InputError, match=cause):
        posed("generalized-linear", CIRCLE | {"products": [[factor]]})
