import pytest
from support import key, named, posed, share, verdicts

from quizgen.errors import InputError

CELLS = {"priors": [0.9, 0.1], "likelihoods": [0.2, 0.4], "loss": [[0, 6], [1, 0]]}
"""UCAS, Pattern Recognition and Machine Learning, 2015 exam."""


def test_the_exam_question():
    answers = posed("bayes-risk", CELLS).key
    assert (answers["posterior"], answers["risk"]) == (["9/11", "2/11"], ["12/11", "9/11"])
    assert (answers["min_error"], answers["min_risk"]) == ("1", "2")


def test_the_risks_are_equal_where_the_ratio_is_the_threshold():
    given = {"priors": [0.6, 0.4], "likelihoods": [0.7, 0.3], "loss": [[1, 9], [3, 2]]}
    question = posed("bayes-risk", given)
    assert question.key["threshold"] == "7/3"
    assert question.key["risk"] == ["25/9", "25/9"]
    assert [verdicts(question, min_risk=action) for action in "12"] == [{"min_risk": "correct"}] * 2


def test_rejecting_can_be_best():
    question = posed("bayes-risk", {"priors": [0.5, 0.5], "likelihoods": [2, 3], "loss": [[0, 5], [4, 0], [1, 1]]})
    assert key(question, "risk") == pytest.approx([3, 1.6, 1])
    assert question.key["min_risk"] == "3"
    assert "threshold" not in question.key


def test_an_action_that_is_always_best_leaves_no_threshold():
    assert "threshold" not in posed("bayes-risk", CELLS | {"loss": [[1, 6], [1, 0]]}).key


def test_a_slip_is_carried_through_one_minus_the_posterior():
    marks = verdicts(posed("bayes-risk", CELLS), posterior=["0.9", "0.1"], risk=["0.6", "0.9"], min_risk="1")
    assert marks == {"posterior": ["wrong", "carried"], "risk": ["carried", "carried"], "min_risk": "carried"}


def test_rounded_answers_earn_full_marks():
    answers = {"evidence": "0.22", "posterior": "0.818, 0.182", "risk": "1.092, 0.818", "threshold": "0.667"}
    assert share(posed("bayes-risk", CELLS), **answers, min_error="ω1", min_risk="2") == 1


def test_losses_read_by_columns_are_named():
    assert named(posed("bayes-risk", CELLS), risk=["2/11", "54/11"], threshold="1/54") == "loss-transposed"


@pytest.mark.parametrize(
    ("change", "error"),
    [({"likelihoods": [0, 0]}, "likelihoods: .*impossible"), ({"loss": [[0, 1]] * 4}, "loss: .*a row for each class")],
)
def test_bad_input(change, error):
    with pytest.raises(InputError, match=error):
        posed("bayes-risk", CELLS | change)
