import numpy as np
import pytest
from sklearn.neighbors import KNeighborsClassifier, NearestCentroid
from support import key, named, posed, verdicts

from quizgen.errors import InputError

TWO = {"classes": [[[0, 1], [2, 3]], [[4, 3], [6, 5]]], "x": [[2, 4], [3, 3]]}
"""The means are (1, 2) and (5, 4), so the bisector is 2x₁ + x₂ = 9. The second point lies on it."""


@pytest.mark.parametrize(("prototypes", "model"), [("means", NearestCentroid()), ("points", KNeighborsClassifier(1))])
def test_against_scikit_learn(prototypes, model):
    rng, sizes = np.random.default_rng(3), [2, 4, 3]
    samples, x = rng.integers(-20, 30, (9, 3)), rng.integers(-20, 30, (10, 3))
    classes = [points.tolist() for points in np.split(samples, np.cumsum(sizes)[:-1])]
    question = posed("minimum-distance", {"classes": classes, "x": x.tolist()}, prototypes=prototypes)
    model.fit(samples, np.repeat([1, 2, 3], sizes))
    assert key(question, "decisions").tolist() == model.predict(x).tolist()
    if prototypes == "means":
        assert key(question, "means") == pytest.approx(model.centroids_)
    else:
        assert key(question, "distances").min(axis=1) == pytest.approx(model.kneighbors(x)[0].ravel() ** 2)


@pytest.mark.parametrize("tied", [1, 2])
def test_any_form_of_the_line_and_either_class_on_it(tied):
    assert verdicts(posed("minimum-distance", TWO), boundaries=["x2 = 9 - 2x1"], decisions=[1, tied]) == {
        "boundaries": ["correct"],
        "decisions": ["correct", "correct"],
    }


def test_a_wrong_mean_is_carried():
    marked = verdicts(
        posed("minimum-distance", TWO), means="1 2; 5 6", boundaries=["x1 + x2 = 7"], distances="5 13; 5 13"
    )
    assert marked["boundaries"] == ["carried"]
    assert marked["distances"] == [["correct", "carried"]] * 2


@pytest.mark.parametrize(("line", "mistake"), [("2x1 + x2 = -9", "constant-added"), ("2x1 + x2 = 18", "no-half")])
def test_a_wrong_constant_is_named(line, mistake):
    assert named(posed("minimum-distance", TWO), means="1 2; 5 4", boundaries=[line]) == mistake


def test_equal_means_are_refused():
    with pytest.raises(InputError, match="1 and 2 coincide"):
        posed("minimum-distance", {"classes": [[[0, 0], [2, 2]], [[1, 1]]]})
