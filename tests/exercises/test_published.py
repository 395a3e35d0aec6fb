"""Worked examples from Li Hang's Statistical Learning Methods, Duda, Hart and Stork, and the UCAS course's handouts."""

import math

import numpy as np
import pytest
from support import THREE_BOXES, key, posed, verdicts

from quizgen.errors import InputError

SQUARE = [[[0, 0], [0, 1]], [[1, 0], [1, 1]]]
LINE = {"x": [[n] for n in range(10)], "y": [1, 1, 1, -1, -1, -1, 1, 1, 1, -1]}


def test_forward_backward_and_viterbi():
    forward, backward, viterbi = (posed(f"hmm-{name}", THREE_BOXES) for name in ("forward", "backward", "viterbi"))
    assert key(forward, "alpha") == pytest.approx(
        np.array([[0.1, 0.16, 0.28], [0.077, 0.1104, 0.0606], [0.04187, 0.035512, 0.052836]])
    )
    assert key(backward, "beta")[:2] == pytest.approx(np.array([[0.2451, 0.2622, 0.2277], [0.54, 0.49, 0.57]]))
    assert forward.key["P"] == backward.key["P"] == "65109/500000"
    assert (viterbi.key["path"], viterbi.key["P"]) == (["3", "3", "3"], "147/10000")


def test_exit_probabilities_count_in_the_total_only():
    given = {
        "pi": [0.5, 0.5, 0, 0],
        "A": [[0.2, 0, 0.8, 0], [0, 0.8, 0, 0.2], [0, 0, 0.4, 0], [0, 0, 0, 0.1]],
        "end": [0, 0, 0.6, 0.9],
        "B": [[0.4, 0.1, 0.2, 0.3], [0.4, 0.1, 0.1, 0.4], [0.2, 0.3, 0.3, 0.2], [0.1, 0.4, 0.4, 0.1]],
        "obs": [1, 3, 4, 4],
    }
    assert posed("hmm-forward", given).key["alpha"][3][2] == "38/78125"
    assert posed("hmm-forward", given).key["P"] == posed("hmm-backward", given).key["P"] == "2427/6250000"


def test_k_l_transform():
    classes = [[[-5, -5], [-5, -4], [-4, -5], [-5, -6], [-6, -5]], [[5, 5], [5, 6], [6, 5], [5, 4], [4, 5]]]
    question = posed("pca-two-class", {"classes": classes})
    assert question.key["eigenvalues"] == ["252/5", "2/5"]
    assert question.key["direction"] == ["sqrt(2)/2", "sqrt(2)/2"]
    assert key(question, "projections")[:2] == pytest.approx([-10 / math.sqrt(2), -9 / math.sqrt(2)])


def test_gaussian_boundaries():
    cube = [[[0, 0, 0], [1, 0, 0], [1, 0, 1], [1, 1, 0]], [[0, 0, 1], [0, 1, 1], [0, 1, 0], [1, 1, 1]]]
    assert posed("gaussian-boundary", {"classes": cube}).key["boundary"] == "8*x1 - 8*x2 - 8*x3 + 4"
    parabola = posed(
        "gaussian-boundary", {"classes": [[[3, 4], [3, 8], [2, 6], [4, 6]], [[3, 0], [3, -4], [1, -2], [5, -2]]]}
    )
    assert verdicts(parabola, boundary="x2 = 3.514 - 1.125x1 + 0.1875x1²") == {"boundary": "correct"}


@pytest.mark.parametrize(
    ("order", "given", "updates"),
    [
        ("cyclic", {"classes": SQUARE}, [[0, 0, 1], [-1, 0, 0], [-1, 0, 1], [-2, 0, 0], [-2, 0, 1]]),
        ("batch", {"classes": SQUARE, "w0": [1, 1, 1]}, [[-1, 0, -1], [-1, 1, 1], [-3, 0, -1], [-3, 1, 1]]),
        ("restart", {"classes": [[[3, 3], [4, 3]], [[1, 1]]]}, [[3, 3, 1], [2, 2, 0], [1, 1, -1], [0, 0, -2], [3, 3, -1], [2, 2, -2], [1, 1, -3]]),
    ],
)  # fmt: skip
def test_perceptron(order, given, updates):
    assert key(posed("perceptron", given, order=order), "updates").tolist() == updates


def test_potential_functions():
    assert posed("potential-function", {"classes": [[[1, 0], [0, -1]], [[-1, 0], [0, 1]]]}).key["d"] == "4*x1 - 4*x2"
    bumps = posed("potential-function", {"classes": [[[0, 0], [2, 0]], [[1, 1], [1, -1]]]}, kernel="exponential")
    d = "e^(-x1²-x2²) + e^(-(x1-2)²-x2²) - e^(-(x1-1)²-(x2-1)²) - e^(-(x1-1)²-(x2+1)²)"
    assert verdicts(bumps, d=d, coefficients="1 1 -1 -1") == {"d": "correct", "coefficients": "correct"}
    assert verdicts(bumps, d=d.replace("+1", "+2")) == {"d": "wrong"}


def test_adaboost():
    question = posed("adaboost", LINE, rounds=3)
    assert question.key["error"] == ["3/10", "3/14", "2/11"]
    assert key(question, "alpha") == pytest.approx([math.log(odds) / 2 for odds in (7 / 3, 11 / 3, 9 / 2)])
    assert question.key["final_errors"] == "none"


def test_polynomial_count():
    assert posed("polynomial-count", {"n": 3, "degree": 2}).key == {"terms": ["3", "6"], "count": "10"}


@pytest.mark.parametrize(
    ("exercise", "given", "words"),
    [
        ("hmm-forward", THREE_BOXES | {"A": [[0.5, 0.2, 0.3], [0.3, 0.5, 0.3], [0.2, 0.3, 0.5]]}, r"A: \[2\]: these sum to 1.1"),
        ("hmm-forward", THREE_BOXES | {"B": [[0.5, 0.5], [1], [0.7, 0.3]]}, r"B: \[2\]: this has 1 entries"),
        ("hmm-forward", THREE_BOXES | {"obs": [0, 1]}, r"obs: \[1\]: 0 is not from 1 to 2"),
        ("hmm-forward", THREE_BOXES | {"obs": [1] * 1000}, "from 1 to 40, not 1000"),
        ("hmm-forward", THREE_BOXES | {"Pi": [1]}, "did you mean 'pi'"),
        ("perceptron", {"classes": [[[0, 0], [1, 1]], [[0, 1], [1, 0]]]}, "not linearly separable"),
        ("perceptron", {"classes": [[[1000]], [[1001]]]}, "does not end within"),
        ("gaussian-boundary", {"classes": [[[0, 0], [1, 1], [2, 2]], [[0, 1], [1, 0], [3, 3]]]}, r"\[1\]: the covariance is singular"),
        ("adaboost", {"x": [[0], [1]], "y": [1, -1]}, "error 0"),
    ],
)  # fmt: skip
def test_bad_numbers_are_refused_with_place_and_cause(exercise, given, words):
    with pytest.raises(InputError, match=words):
        posed(exercise, given)
