import pytest
from support import key, named, posed, verdicts

from quizgen.errors import InputError

HOMEWORK = {"n_classes": 10, "one_vs_rest": 3}
"""From the UCAS homework for 模式识别与机器学习, whose answer is 24."""


def test_the_homework():
    expected = {"one_vs_rest": "10", "pairwise": "45", "argmax": "10", "pairs": "21", "count": "24"}
    assert posed("discriminant-count", HOMEWORK).key == expected


def test_groups_need_a_function_each_and_their_own_pairs():
    assert key(posed("discriminant-count", HOMEWORK | {"groups": [4, 2, 1]}), "count") == 3 + 3 + (6 + 1 + 0)


def test_a_wrong_number_of_pairs_is_carried():
    assert verdicts(posed("discriminant-count", HOMEWORK), pairs="20", count="23") == {
        "pairs": "wrong",
        "count": "carried",
    }


def test_ordered_pairs_are_named():
    assert named(posed("discriminant-count", HOMEWORK), pairwise="90", pairs="42", count="45") == "pairs-counted-twice"


@pytest.mark.parametrize(
    ("change", "cause"), [({"one_vs_rest": 11}, "must remain"), ({"groups": [4, 4]}, "8 classes, but 7")]
)
def test_classes_that_do_not_add_up(change, cause):
    with pytest.raises(InputError, match=cause):
        posed("discriminant-count", HOMEWORK | change)
