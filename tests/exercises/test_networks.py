"""Backpropagation, and the sizes of a convolutional network."""

import numpy as np
import pytest
from scipy.signal import correlate2d
from scipy.special import expit

from quizgen.errors import InputError
from tests.support import givens, key, named, posed, verdicts

TWO_BY_TWO = {
    "x": [0.05, 0.1],
    "t": [0.01, 0.99],
    "W1": [[0.15, 0.2], [0.25, 0.3]],
    "b1": 0.35,
    "W2": [[0.4, 0.45], [0.5, 0.55]],
    "b2": 0.6,
    "eta": 0.5,
}
"""Matt Mazur, A Step by Step Backpropagation Example."""
CHAIN = {"x": [2], "t": [1], "W1": [[0.5]], "b1": -1, "W2": [[2]], "b2": -1, "eta": 1}
"""Both net inputs are 0, so h = o = ½, δ⁽²⁾ = −⅛ and δ⁽¹⁾ = −1/16."""
ALEXNET = {"channels": 3, "filters": 96, "size": 227, "kernel": 11, "stride": 4, "pad": 0}
"""The first layer of AlexNet, as in Stanford's CS231n notes."""
STACK = {"size": 32, "channels": 1, "filters": [6, 16], "kernel": [5, 5], "pool": [2, 2], "outputs": 120}
"""32 → 28 → 14 → 10 → 5, with 26 · 6, 151 · 16 and 401 · 120 parameters."""


def test_backpropagation_of_the_published_example():
    question = posed("backprop", TWO_BY_TWO)
    assert key(question, "o") == pytest.approx([0.75136507, 0.772928465])
    assert key(question, "E") == pytest.approx(0.298371109)
    assert key(question, "new_W2").ravel() == pytest.approx([0.35891648, 0.408666186, 0.511301270, 0.561370121])
    assert key(question, "new_W1").ravel() == pytest.approx([0.149780716, 0.19956143, 0.24975114, 0.29950229])


@pytest.mark.parametrize("name", ["W1", "b1", "W2", "b2"])
def test_each_update_follows_the_finite_difference(name):
    question = posed("backprop", inputs=3, hidden=2, outputs=2)
    given = vars(givens(question))

    def error(step):
        p = given | {name: given[name] + step.reshape(given[name].shape)}
        return ((expit(p["W2"] @ expit(p["W1"] @ p["x"] + p["b1"]) + p["b2"]) - p["t"]) ** 2).sum() / 2

    slopes = [(error(step) - error(-step)) / 2e-6 for step in 1e-6 * np.eye(given[name].size)]
    assert (given[name] - key(question, f"new_{name}")).ravel() / given["eta"] == pytest.approx(slopes, abs=1e-8)


def test_a_slip_in_a_delta_is_carried_and_an_uphill_step_is_named():
    question = posed("backprop", CHAIN)
    marks = verdicts(question, delta2=["-0.2"], delta1=["-0.1"], new_W1=[["0.7"]])
    assert marks == {"delta2": ["wrong"], "delta1": ["carried"], "new_W1": [["carried"]]}
    assert named(question, delta2=["-1/8"], delta1=["-1/16"], new_W2=[["1.9375"]], new_W1=[["0.375"]]) == "uphill"


@pytest.mark.parametrize("weight", [-5000, 5000])
def test_a_saturated_unit_learns_nothing(weight):
    question = posed("backprop", CHAIN | {"W1": [[weight]]})
    assert verdicts(question, delta1=["0"], new_W1=[[weight]]) == {"delta1": ["correct"], "new_W1": [["correct"]]}


def test_the_first_layer_of_alexnet():
    assert posed("cnn-shapes", ALEXNET).key == {"out": "55", "parameters": "34944"}


def test_a_stack_of_layers_worked_by_hand():
    question = posed("cnn-shapes", STACK)
    assert question.key == {"out": ["28", "10"], "pooled": ["14", "5"], "parameters": ["156", "2416"], "dense": "48120"}
    marks = verdicts(question, out="26, 9", pooled="13, 4", dense="30840")
    assert marks == {"out": ["wrong", "carried"], "pooled": ["carried", "carried"], "dense": "carried"}
    assert named(question, parameters="150, 2400", dense="48000") == "no-biases"


def test_the_small_convolution_is_the_cross_correlation_of_scipy():
    image, weights = [[1, 0, 2, 4], [3, 1, 0, 2], [0, 5, 1, 1]], [[1, -2], [0, 3]]
    question = posed("cnn-shapes", ALEXNET | {"image": image, "weights": weights, "bias": -1})
    assert (key(question, "relu") == (correlate2d(image, weights, "valid") - 1).clip(0)).all()


@pytest.mark.parametrize(
    ("exercise", "given", "cause"),
    [
        ("backprop", TWO_BY_TWO | {"W2": [[1, 2, 3], [4, 5, 6]]}, "hidden units"),
        ("cnn-shapes", STACK | {"size": 12}, "wider than its input"),
        ("cnn-shapes", STACK | {"pool": [2, 1], "pool_stride": [2, 2]}, "no pooling"),
        ("cnn-shapes", ALEXNET | {"image": [[1]]}, "both an image and a filter"),
        ("cnn-shapes", ALEXNET | {"image": [[1, 2]], "weights": [[1, 0], [0, 1]]}, "larger than the image"),
    ],
)
def test_impossible_networks_are_refused(exercise, given, cause):
    with pytest.raises(InputError, match=cause):
        posed(exercise, given)
