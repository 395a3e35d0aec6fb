"""Support vector machines: the hard and the soft margin, kernels, and a step of SMO."""

from random import Random

import numpy as np
import pytest
from sklearn.metrics.pairwise import pairwise_kernels
from sklearn.svm import SVC

from quizgen.errors import InputError
from tests.support import givens, key, named, posed, share, verdicts

THREE_POINTS = {"x": [[3, 3], [4, 3], [1, 1]], "y": [1, 1, -1]}
"""Li Hang, Statistical Learning Methods, examples 7.1 and 7.2."""
SQUARE = {"x": [[2, 0], [2, 2], [0, 0], [0, 2]], "y": [1, 1, -1, -1]}
"""w = (1, 0), b = −1, and α = (a, ½ − a, a, ½ − a) is optimal for every a from 0 to ½."""
SOFT = {"x": [[3, 1], [1, 1], [2, 3], [0, 2]], "y": [1, -1, -1, 1], "w": [1, -0.5], "b": -1, "C": 2}
"""f = (1.5, −0.5, −0.5, −2), so the slacks are (0, 0.5, 0.5, 3) and J = 0.625 + 2 · 4."""
XOR = {"x": [[1, 1], [1, -1], [-1, 1], [-1, -1]], "y": [-1, 1, 1, -1], "alpha": ["1/8"] * 4, "b": 0, "z": [[2, 3]]}
"""With the kernel (uᵀv + 1)², f = −x₁x₂."""
PAIR = {"x": [[1, 0], [0, 1], [2, 2]], "y": [1, -1, 1], "alpha": [0.2, 0.5, 0.3], "C": 0.8, "b": 0}
"""w = (0.8, 0.1), E = (−0.2, 1.1), η = 2; α₂ goes to 1.15 and is clipped to 0.8; then w = (1.1, −0.2)."""


def test_the_hard_margin_of_the_published_example():
    question = posed("svm-hard", THREE_POINTS)
    assert [question.key[name] for name in ("support", "b")] == ["1, 3", "-2"]
    assert key(question, "alpha").tolist() == [0.25, 0, 0.25]
    assert key(question, "w").tolist() == [0.5, 0.5]
    minimised = "(18a1^2 + 25a2^2 + 2a3^2 + 42a1*a2 - 12a1*a3 - 14a2*a3)/2 - a1 - a2 - a3"
    assert share(question, dual=minimised, support="1, 3", alpha="1/4, 0, 1/4", w=".5, .5", b="-2", margin="2.83") == 1


@pytest.mark.parametrize("features", [1, 2, 3, 4])
def test_the_hard_margin_is_that_of_scikit_learn(features):
    rng = np.random.default_rng(features)
    x = rng.integers(-30, 50, (9, features)) / 10
    y = np.where(np.argsort(np.argsort(x @ rng.normal(size=features))) < 4, 1, -1)
    question = posed("svm-hard", {"x": x.tolist(), "y": y.tolist()})
    model = SVC(kernel="linear", C=1e6, tol=1e-9).fit(x, y)
    assert key(question, "w") == pytest.approx(model.coef_[0], rel=1e-3)
    assert key(question, "b") == pytest.approx(model.intercept_[0], rel=1e-3)
    assert (key(question, "alpha") * y)[model.support_] == pytest.approx(model.dual_coef_[0], rel=1e-3)


def test_crowded_grids_with_ties_and_repeats_pass_the_twin():
    rng = Random(1)
    for _ in range(10):
        x = [[0, 0, 0], [2, 2, 2], *([rng.randint(0, 2) for _ in range(3)] for _ in range(5))]
        y = [1 if point[0] + point[1] > 1 else -1 for point in x]
        question = posed("svm-hard", {"x": x, "y": y})
        assert min((x @ key(question, "w") + key(question, "b")) * y) == pytest.approx(1)


@pytest.mark.parametrize(
    ("support", "alpha"),
    [("1, 3", "0.5, 0, 0.5, 0"), ("2, 4", "0, 0.5, 0, 0.5"), ("1, 2, 3, 4", "0.167, 0.333, 0.167, 0.333")],
)
def test_any_optimal_multipliers_are_right(support, alpha):
    marks = verdicts(posed("svm-hard", SQUARE), support=support, alpha=alpha, w="1, 0", b="-1")
    assert set(marks.values()) == {"correct"}


@pytest.mark.parametrize(
    ("part", "answer"), [("alpha", "0.5, 0, 0, 0.5"), ("alpha", "1, 1, 1, 1"), ("support", "1, 4")]
)
def test_what_is_feasible_but_not_optimal_is_wrong(part, answer):
    assert verdicts(posed("svm-hard", SQUARE), **{part: answer}) == {part: "wrong"}


def test_wrong_multipliers_are_carried_and_half_the_margin_is_named():
    question = posed("svm-hard", THREE_POINTS)
    marks = verdicts(question, alpha="0.5, 0, 0.5", w="1, 1", b="-3", margin="1.41")
    assert marks == {"alpha": "wrong", "w": "carried", "b": "carried", "margin": "carried"}
    assert named(question, w="0.5, 0.5", b="-2", margin="1.41") == "half-margin"


@pytest.mark.parametrize("seed", range(4))
def test_a_drawn_soft_margin_is_the_optimum_that_scikit_learn_finds(seed):
    question = posed("svm-soft", seed=seed)
    given = givens(question)
    model = SVC(kernel="linear", C=given.C, tol=1e-9).fit(given.x, given.y)
    assert key(question, "f") == pytest.approx(model.decision_function(given.x), abs=1e-4)
    alpha = np.abs(model.dual_coef_[0])
    assert key(question, "objective") == pytest.approx(alpha.sum() - (model.coef_**2).sum() / 2, abs=1e-4)
    assert key(question, "alpha")[model.support_] == pytest.approx(alpha, abs=1e-4)


def test_a_soft_margin_worked_by_hand():
    question = posed("svm-soft", SOFT)
    assert (question.key["multiplier"], question.key["misclassified"]) == (["A", "C", "C", "C"], "4")
    assert key(question, "objective") == 8.625
    assert question.problem.trace["alpha"] is None
    assert verdicts(question, slack="0, 0.5, 0.5, 2", objective="6.625")["objective"] == "carried"
    assert named(question, slack="0, 0.5, 0.5, 3", objective="4.625") == "no-penalty"


@pytest.mark.parametrize(("kernel", "theirs"), [("polynomial", "poly"), ("gaussian", "rbf")])
def test_decision_values_are_those_of_scikit_learn(kernel, theirs):
    x, y = np.array([[0, 1], [2, 1], [1, -1], [-1, 2], [3, 0], [1, 2]]), np.array([1, -1, 1, -1, 1, 1])
    z, settings = [[1, 0], [-2, 3]], {"degree": 3, "coef0": 2, "gamma": 1 if theirs == "poly" else 0.3}
    model = SVC(kernel=theirs, C=5, **settings).fit(x, y)
    given = {
        "x": x[model.support_].tolist(),
        "y": y[model.support_].tolist(),
        "alpha": np.abs(model.dual_coef_[0]).round(11).tolist(),
        "b": round(float(model.intercept_[0]), 11),
    }
    question = posed("svm-kernel", given | {"z": z, "degree": 3, "c": 2, "gamma": 0.3}, kernel=kernel)
    assert key(question, "f") == pytest.approx(model.decision_function(z), abs=1e-6)
    gram = pairwise_kernels(given["x"], metric=theirs, filter_params=True, **settings)
    assert key(question, "gram") == pytest.approx(gram)


def test_exclusive_or_with_a_quadratic_kernel():
    question = posed("svm-kernel", XOR)
    assert key(question, "f").tolist() == [-6]
    assert verdicts(question, k=[[36, 0, 4, 12]], f=["-5.5"])["f"] == ["carried"]
    assert named(question, k=[[36, 0, 4, 16]], f=["7"], label=["1"]) == "sum-without-labels"


@pytest.mark.parametrize("label", ["1", "-1"])
def test_a_point_on_the_boundary_has_either_label(label):
    assert verdicts(posed("svm-kernel", XOR | {"z": [[0, 3]]}), label=[label]) == {"label": ["correct"]}


def test_an_smo_step_worked_by_hand():
    question = posed("smo-step", PAIR)
    start = {"E": "-0.2, 1.1", "eta": "2", "bounds": "0.3, 0.8", "unclipped": "1.15"}
    assert share(question, **start, new_alpha="0.5, 0.8", new_b="-0.1") == 1
    assert named(question, **start, new_alpha="0.85, 1.15") == "not-clipped"
    marks = verdicts(question, **start | {"bounds": "0.3, 0.7"}, new_alpha="0.4, 0.7")
    assert marks["new_alpha"] == ["carried", "carried"]


def test_smo_on_two_points_reaches_the_optimum_of_scikit_learn():
    x, y = [[3, 1], [0, -1]], [-1, 1]
    question = posed("smo-step", {"x": x, "y": y, "alpha": [0, 0], "C": 1, "b": 2})
    model = SVC(kernel="linear").fit(x, y)
    assert key(question, "new_alpha") == pytest.approx(np.abs(model.dual_coef_[0]))
    assert key(question, "new_b") == pytest.approx(model.intercept_[0])


@pytest.mark.parametrize(
    ("exercise", "given", "cause"),
    [
        ("svm-hard", SQUARE | {"y": [1, -1, -1, 1]}, "not linearly separable"),
        ("svm-hard", {"x": [[1, 2], [1, 2]], "y": [1, -1]}, "not linearly separable"),
        ("svm-hard", SQUARE | {"y": [1, 1, 1, 1]}, "both classes"),
        ("svm-soft", SOFT | {"w": [0, 0]}, "no boundary"),
        ("svm-kernel", XOR | {"alpha": [0] * 4}, "no support vector"),
        ("smo-step", PAIR | {"C": 0.4}, "above C"),
        ("smo-step", PAIR | {"alpha": [0.2, 0.5, 0.4]}, "same sum"),
        ("smo-step", PAIR | {"pair": [2, 2]}, "two different points"),
    ],
)
def test_impossible_numbers_are_refused(exercise, given, cause):
    with pytest.raises(InputError, match=cause):
        posed(exercise, given)


def test_a_sign_slip_that_lands_on_an_easy_value_is_carried():
    assert verdicts(posed("svm-soft", SOFT), f="0.5,-0.5,-0.5,-2", slack=".5,.5,.5,3")["slack"][0] != "wrong"
