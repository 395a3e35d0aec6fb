import numpy as np
import pytest
from sklearn.metrics import mutual_info_score
from support import key, named, posed, share, verdicts

from quizgen.errors import InputError

FEATURES = ["111112222233333", "001100010000110", "000100011111000", "122111223332231"]
LOANS = {"x": np.array([list(row) for row in FEATURES], int).T.tolist(), "y": list(map(int, "001100011111110"))}
"""Li Hang, Statistical Learning Methods, example 5.2."""


def test_li_hangs_example():
    question = posed("information-gain", LOANS)
    assert key(question, "H") == pytest.approx(0.971, abs=5e-4)
    assert key(question, "gains") == pytest.approx([0.083, 0.324, 0.420, 0.363], abs=5e-4)
    assert key(question, "root") == 3


def test_three_decimals_earn_full_marks():
    answers = {"H": "0.971", "conditional": "0.888 0.647 0.551 0.608", "gains": "0.083 0.324 0.420 0.363", "root": "A3"}
    assert share(posed("information-gain", LOANS), **answers) == 1


def test_against_scikit_learn():
    rng = np.random.default_rng(5)
    x, y = rng.integers(0, [2, 3, 5, 7], (37, 4)), rng.choice([-1, 1, 4], 37, p=[0.2, 0.5, 0.3])
    gains = key(posed("information-gain", {"x": x.tolist(), "y": y.tolist()}), "gains")
    assert gains == pytest.approx([mutual_info_score(column, y) / np.log(2) for column in x.T])


@pytest.mark.parametrize("root", [1, 2])
def test_useless_features_gain_exactly_nothing_and_tie(root):
    question = posed("information-gain", {"x": [[1, 7]] * 3 + [[2, 7]] * 6, "y": [0, 1, 1] * 3})
    assert key(question, "gains").tolist() == [0, 0]
    assert verdicts(question, gains="0 0", root=root) == {"gains": ["correct"] * 2, "root": "correct"}


def test_a_wrong_conditional_entropy_is_carried_to_the_root():
    marked = verdicts(
        posed("information-gain", LOANS),
        H="0.971",
        conditional="0.888 0.647 0.651 0.608",
        gains="0.083 0.324 0.320 0.363",
        root=4,
    )
    assert (marked["gains"], marked["root"]) == (["correct", "correct", "carried", "correct"], "carried")


def test_nats_are_named():
    assert named(posed("information-gain", LOANS), H="0.673", gains="0.0575 0.224 0.291 0.252") == "natural-logarithm"


def test_one_class_is_refused():
    with pytest.raises(InputError, match="one class"):
        posed("information-gain", {"x": [[1], [2]], "y": [1, 1]})
