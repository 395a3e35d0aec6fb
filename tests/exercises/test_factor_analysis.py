import numpy as np
import pytest
from sklearn.decomposition import FactorAnalysis

from quizgen.errors import InputError
from tests.support import key, named, posed, share, verdicts

MODEL = {"V": [[0.9, 0.1], [-0.4, 0.7], [0.2, -0.5]], "psi": [0.3, 0.1, 0.6]}
SIGMA = [[1, -0.72, 0.56], [-0.72, 2, -0.63], [0.56, -0.63, 0.6]]
"""From the loadings 0.8, −0.9 and 0.7."""


def test_the_covariance_agrees_with_scikit_learn():
    model, question = FactorAnalysis(2), posed("factor-analysis", MODEL)
    model.components_, model.noise_variance_ = np.array(MODEL["V"]).T, np.array(MODEL["psi"])
    assert key(question, "Sigma") == pytest.approx(model.get_covariance())
    assert key(question, "communalities") == pytest.approx([0.82, 0.65, 0.29])
    assert key(question, "proportion") == pytest.approx(1.76 / 2.76)


def test_the_loadings_agree_with_scikit_learns_fit():
    white = np.sqrt(3) * np.vstack([np.eye(3), -np.eye(3)])  # Its covariance is the identity.
    model = FactorAnalysis(1, tol=1e-11, max_iter=5000, svd_method="lapack").fit(white @ np.linalg.cholesky(SIGMA).T)
    question, loadings = posed("factor-analysis", {"Sigma": SIGMA}), model.components_[0]
    assert key(question, "loadings") == pytest.approx(loadings * np.sign(loadings[0]), abs=1e-3)
    assert key(question, "psi") == pytest.approx(model.noise_variance_, abs=1e-3)


def test_the_signs_may_be_reversed_only_together():
    question = posed("factor-analysis", {"Sigma": SIGMA})
    rest = {"communalities": ["0.64", "0.81", "0.49"], "psi": ["0.36", "1.19", "0.11"], "proportion": "0.539"}
    assert share(question, loadings=["-0.8", "0.9", "-0.7"], **rest) == 1
    assert verdicts(question, loadings=["-0.8", "0.9", "0.7"])["loadings"] == ["correct", "correct", "wrong"]


def test_a_wrong_first_loading_is_carried():
    marked = verdicts(posed("factor-analysis", {"Sigma": SIGMA}), loadings=["0.4", "-1.8", "1.4"])
    assert marked == {"loadings": ["wrong", "carried", "carried"]}


def test_mistakes_are_named():
    shared = [["0.82", "-0.29", "0.13"], ["-0.29", "0.65", "-0.43"], ["0.13", "-0.43", "0.29"]]
    assert named(posed("factor-analysis", MODEL), Sigma=shared) == "noise-left-out"
    assert named(posed("factor-analysis", {"Sigma": SIGMA}), psi=["0.36", "0.19", "0.51"]) == "unit-variances"


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"V": MODEL["V"]}, "V: give either"),
        (MODEL | {"Sigma": SIGMA}, "V: give either"),
        ({"Sigma": [[2, 1], [1, 2]]}, "Sigma: .* at least three"),
        ({"Sigma": [[3, 1, 1], [1, 3, -1], [1, -1, 3]]}, "Sigma: .* positive product"),
        ({"Sigma": [[1, 0.8, 0.8], [0.8, 1, 0.5], [0.8, 0.5, 1]]}, r"Sigma: \[1\]: \[1\]: .* negative"),
        ({"Sigma": [[3, 1, 1, 1], [1, 3, 1, 1], [1, 1, 3, 2], [1, 1, 2, 3]]}, r"Sigma: \[3\]: \[4\]: no single"),
    ],
)
def test_bad_input(given, cause):
    with pytest.raises(InputError, match=cause):
        posed("factor-analysis", given)
