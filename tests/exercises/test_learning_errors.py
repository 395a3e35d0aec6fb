"""fit-diagnosis and bias-variance."""

from fractions import Fraction

import numpy as np
import pytest
from sklearn.metrics import mean_squared_error
from support import key, named, posed, share, verdicts

from quizgen.errors import InputError

ERRORS = {
    "attainable": [0.02, 0.05, 0.01],
    "training": [0.15, 0.04, 0.03],
    "validation": [0.16, 0.19, 0.06],
    "test": [0.19, 0.21, 0.24],
    "remedies": ["bagging", "field-data", "larger-test", "larger-model"],
}
GAPS = [["0.13", "0.01", "0.03"], ["-0.01", "0.15", "0.02"], ["0.02", "0.03", "0.18"]]
MODELS = {"predictions": [[1, 9], [3, 6], [5, 6], [7, 7]], "y": [[0, 7], [2, 13]]}
"""By hand: f = (1, 10), mean (4, 7), squared bias (9, 9), variance (5, 1.5), noise (1, 9)."""


def test_largest_gap_gives_diagnosis_and_remedy():
    question = posed("fit-diagnosis", ERRORS)
    assert key(question, "gaps") == pytest.approx(np.array(GAPS, dtype=float))
    assert question.key["diagnosis"] == ["A", "B", "C"]
    assert question.key["remedy"] == ["D", "A", "B"]


def test_gaps_may_be_typed_as_percentages():
    gaps = [["13%", "1%", "3%"], ["-1%", "15%", "2%"], ["2%", "3%", "18%"]]
    assert share(posed("fit-diagnosis", ERRORS), gaps=gaps, diagnosis="A B C", remedy="DAB") == 1


@pytest.mark.parametrize(
    ("diagnosis", "remedy", "verdict"), [("A", "D", "correct"), ("B", "A", "correct"), ("B", "B", "wrong")]
)
def test_either_tied_diagnosis_is_right_with_its_own_remedy(diagnosis, remedy, verdict):
    question = posed("fit-diagnosis", {"attainable": 0.1, "training": 0.2, "validation": 0.3, "test": 0.31})
    marked = verdicts(question, diagnosis=[diagnosis], remedy=[remedy])
    assert marked == {"diagnosis": ["correct"], "remedy": [verdict]}


def test_slip_in_a_gap_carries_into_diagnosis_and_remedy():
    gaps = [["0.13", "0.01", "0.3"], *GAPS[1:]]
    marked = verdicts(posed("fit-diagnosis", ERRORS), gaps=gaps, diagnosis="C B C", remedy="B A B")
    assert marked["gaps"][0] == ["correct", "correct", "wrong"]
    assert marked["diagnosis"] == marked["remedy"] == ["carried", "correct", "correct"]


def test_ignoring_the_attainable_error_is_named():
    gaps = [[str(training), *row[1:]] for training, row in zip(ERRORS["training"], GAPS, strict=True)]
    assert named(posed("fit-diagnosis", ERRORS), gaps=gaps) == "attainable-ignored"


def test_decomposition_worked_by_hand():
    question = posed("bias-variance", MODELS)
    assert key(question, "bias2").tolist() == [9, 9]
    assert key(question, "variance").tolist() == [5, 1.5]
    assert key(question, "noise").tolist() == [1, 9]
    assert key(question, "error") == 17.25


def test_error_is_scikit_learns_mean_over_all_pairs():
    g, y = [[0.3, 2.5, -1], [1.1, 2.9, 0.4], [0.2, 4, 0.7]], [[1, 3.5, -2], [0.4, 2, 0.1]]
    expected = np.mean([mean_squared_error(targets, model) for model in g for targets in y])
    assert key(posed("bias-variance", {"predictions": g, "y": y}), "error") == pytest.approx(expected)


def test_given_truth_and_noise_are_not_asked_for():
    question = posed("bias-variance", {"predictions": MODELS["predictions"], "f": [1, 10], "noise": 0.5})
    assert list(question.key) == ["mean", "bias2", "variance", "averages", "error"]
    assert question.problem.trace["error"] == Fraction(51, 4)


@pytest.mark.parametrize("variance", ["6", "12"])
def test_slip_in_the_mean_carries_through_either_variance_formula(variance):
    """About 3 the squared deviations have the mean 6; the mean square less 3² is 21 − 9."""
    marked = verdicts(posed("bias-variance", MODELS), mean="3, 7", bias2="4, 9", variance=[variance, "1.5"])
    assert marked == {"mean": ["wrong", "correct"], "bias2": ["carried", "correct"], "variance": ["carried", "correct"]}


def test_variance_about_the_truth_is_named():
    assert named(posed("bias-variance", MODELS), mean="4, 7", variance="14, 10.5") == "variance-about-truth"


@pytest.mark.parametrize(
    ("exercise", "given", "message"),
    [
        ("fit-diagnosis", ERRORS | {"training": [15, 4, 3]}, r"training: \[1\]: 15 is not from 0 to 1"),
        ("fit-diagnosis", ERRORS | {"test": [0.19, 0.05, 0.24]}, r"test: \[2\]: .*nothing to diagnose"),
        ("fit-diagnosis", ERRORS | {"remedies": ["baging", "field-data", "larger-model"]}, "did you mean 'bagging'"),
        ("fit-diagnosis", ERRORS | {"remedies": ["bagging", "more-data", "larger-model"]}, "a remedy for each"),
        ("bias-variance", MODELS | {"f": [1, 10]}, "y: .*either"),
        ("bias-variance", {"predictions": MODELS["predictions"], "f": [1, 10]}, "noise: this is missing"),
    ],
)
def test_bad_input(exercise, given, message):
    with pytest.raises(InputError, match=message):
        posed(exercise, given)
