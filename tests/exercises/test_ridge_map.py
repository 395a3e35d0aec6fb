import numpy as np
import pytest
from sklearn.linear_model import Ridge
from support import key, named, posed, verdicts

from quizgen.errors import InputError

SMALL = {"X": [[1, 0], [1, 1], [1, 2]], "y": [1, 5, 5], "sigma2": 1, "tau": 0.5, "query": [1, 3]}
"""λ = 2, so 5w₁ + 3w₂ = 11 and 3w₁ + 7w₂ = 15."""


def test_a_small_system():
    assert posed("ridge-map", SMALL).key == {
        "lambda": "2",
        "gram": [["3", "3"], ["3", "5"]],
        "moments": ["11", "15"],
        "w": ["16/13", "21/13"],
        "prediction": "79/13",
    }


@pytest.mark.parametrize("shape", [(1, 1), (7, 3), (2, 5), (30, 6)])
def test_against_scikit_learn(shape):
    rng = np.random.default_rng(shape)
    X, y, query = (rng.normal(1, 3, size).round(1) for size in (shape, shape[0], shape[1]))
    question = posed(
        "ridge-map", {"X": X.tolist(), "y": y.tolist(), "sigma2": 0.6, "tau": 0.25, "query": query.tolist()}
    )
    model = Ridge(alpha=2.4, fit_intercept=False).fit(X, y)
    assert key(question, "w") == pytest.approx(model.coef_)
    assert key(question, "prediction") == pytest.approx(model.predict([query])[0])


@pytest.mark.parametrize(("second", "prediction"), [("1/3", "3"), ("9/7", "41/7")])
def test_a_wrong_weight_is_carried_through_either_equation(second, prediction):
    marks = verdicts(posed("ridge-map", SMALL), w=["2", second], prediction=prediction)
    assert marks == {"w": ["wrong", "carried"], "prediction": "carried"}


@pytest.mark.parametrize(("w", "lost"), [("2 3 2", 0), ("1 2 6", 1), ("7 9 6", 3)])
def test_a_slip_before_back_substitution_costs_one_weight(w, lost):
    """The equations reduce to 3w₁ + w₂ + w₃ = 11, 4w₂ + w₃ = 14 and w₃ = 2. From w₃ = 6 follow w₂ = 2 and w₁ = 1."""
    X, y = [[1, 1, 0], [1, 0, 1], [0, 1, 1]], [6.5, 4.5, 6.5]
    question = posed("ridge-map", {"X": X, "y": y, "sigma2": 1, "tau": 1})
    assert verdicts(question, w=w)["w"].count("wrong") == lost


def test_a_tiny_weight_beside_a_large_one():
    question = posed("ridge-map", {"X": [[0.01, 2500]], "y": [1], "sigma2": 1, "tau": 3})
    assert key(question, "w") == pytest.approx(np.array([0.01, 2500]) / (0.01**2 + 2500**2 + 1 / 3), rel=1e-9, abs=0)


def test_mistakes_are_named():
    question = posed("ridge-map", SMALL)
    assert named(question, w=["5/3", "2"]) == "least-squares"
    assert named(question, **{"lambda": "4", "w": ["1", "4/3"]}) == "tau-squared"


@pytest.mark.parametrize(
    ("change", "error"),
    [({"tau": 0}, "tau: 0 is not positive"), ({"X": [[1000, 1000]] * 3, "tau": 10**6}, "X: .*nearly dependent")],
)
def test_bad_input(change, error):
    with pytest.raises(InputError, match=error):
        posed("ridge-map", SMALL | change)
