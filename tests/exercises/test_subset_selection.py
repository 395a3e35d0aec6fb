from itertools import combinations

import numpy as np
import pytest
from sklearn.feature_selection import SequentialFeatureSelector
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import cross_val_score

from quizgen.errors import InputError
from tests.support import named, posed, share, verdicts

SUBSETS = [[1], [2], [3], [1, 2], [1, 3], [2, 3], [1, 2, 3]]


def table(*errors, **more):
    return {"subsets": SUBSETS, "errors": list(errors)} | more


GREEDY = table(0.3, 0.35, 0.4, 0.28, 0.2, 0.1, 0.25, other=[10, 3])


@pytest.mark.parametrize(
    ("search", "expected"),
    [
        ("forward", {"rounds": ["1", "1, 3"], "selected": "1, 3", "error": "1/5", "models": "6", "other_models": "27"}),
        ("backward", {"rounds": ["2, 3"], "selected": "2, 3", "error": "1/10", "models": "6", "other_models": "50"}),
    ],
)
def test_a_small_search(search, expected):
    assert posed("subset-selection", GREEDY, search=search).key == expected


@pytest.mark.parametrize("search", ["forward", "backward"])
def test_it_agrees_with_scikit_learn(search):
    rng = np.random.default_rng(3)
    x = rng.normal(size=(24, 4))
    y, split = x @ [2, 0, -1, 0] + rng.normal(size=24), [(np.arange(10), np.arange(10, 24))]
    scoring = {"cv": split, "scoring": "neg_mean_squared_error"}
    subsets = [np.array(subset) for size in range(1, 5) for subset in combinations(range(4), size)]
    errors = [round(-float(cross_val_score(LinearRegression(), x[:, s], y, **scoring)[0]), 8) for s in subsets]
    question = posed(
        "subset-selection", {"subsets": [(s + 1).tolist() for s in subsets], "errors": errors}, search=search
    )
    selector = SequentialFeatureSelector(LinearRegression(), tol=1e-9, direction=search, **scoring).fit(x, y)
    assert question.problem.trace["selected"] == set(selector.get_support(indices=True) + 1)


def test_a_tie_may_lead_to_another_subset():
    question = posed("subset-selection", table(0.3, 0.3, 0.4, 0.35, 0.3, 0.1, 0.25))
    assert share(question, rounds=["1"], selected="1", error="0.3", models="5") == 1
    assert share(question, rounds=["2", "2, 3"], selected="2, 3", error="0.1", models="6") == 1


def test_a_wrong_first_choice_is_carried():
    marked = verdicts(posed("subset-selection", GREEDY), rounds=["2", "2, 3"], selected="2, 3", error="0.1")
    assert marked == {"rounds": ["wrong", "carried"], "selected": "carried", "error": "carried"}


def test_mistakes_are_named():
    question = posed("subset-selection", GREEDY)
    assert named(question, rounds=["1", "1, 2", "1, 2, 3"], selected="1, 2, 3", error="0.25") == "ranked-once"
    assert named(question, rounds=["1", "1, 3", "1, 2, 3"], selected="1, 2, 3", error="0.25") == "no-stop"
    assert named(question, rounds=["1", "1, 3"], models="5") == "last-round-not-counted"


@pytest.mark.parametrize(
    ("given", "search", "cause"),
    [
        ({"subsets": SUBSETS[:4], "errors": [1, 2, 3, 4]}, "forward", r"subsets: .* the subset \[1, 3\]"),
        ({"subsets": [[1], [1, 2], [2, 1]], "errors": [1, 2, 3]}, "forward", r"subsets: \[3\]: this repeats"),
        (table(5, 5, 5, 3, 3, 3, 1), "backward", "errors: no removal"),
        (GREEDY | {"other": [4, 4]}, "forward", "other: the second number"),
    ],
)
def test_bad_input(given, search, cause):
    with pytest.raises(InputError, match=cause):
        posed("subset-selection", given, search=search)


def test_the_sheet_does_not_invite_none_in_spare_boxes():
    assert "none" not in posed("subset-selection", GREEDY).problem.parts["rounds"].kind.instruction().text
