from itertools import combinations
from random import Random

import networkx as nx
import pytest
from support import key, named, posed, verdicts

from quizgen.errors import InputError
from quizgen.exercises.bayes._dag import Dag

COLLIDER = {
    "parents": [[], [], [1, 2], [3]],
    "statements": [[1, 2], [1, 2, 3], [1, 2, 4], [1, 4, 3]],
    "tables": [[0.2], [0.6], [0.1, 0.3, 0.7, 0.9], [0.4, 0.8]],
    "state": [1, 0, 1, 0],
    "target": 1,
    "evidence": [[3, 1]],
}


def random_parents(rng, n):
    order = rng.sample(range(1, n + 1), n)
    parents = {node: sorted(rng.sample(order[:k], rng.randint(0, min(k, 3)))) for k, node in enumerate(order)}
    return [parents[node] for node in sorted(parents)]


def test_a_collider_with_a_child():
    question = posed("bayes-net", COLLIDER)
    assert question.key["factors"] == ["none", "none", "1, 2", "3"]
    assert question.key["independent"] == ["Y", "N", "N", "Y"]
    assert key(question, "P") == pytest.approx(0.2 * 0.4 * 0.7 * 0.2)
    assert key(question, "joint") == pytest.approx([0.8 * (0.4 * 0.1 + 0.6 * 0.3), 0.2 * (0.4 * 0.7 + 0.6 * 0.9)])
    assert question.key["conditional"] == "41/85"


def test_with_no_evidence_the_marginal_is_asked():
    assert key(posed("bayes-net", COLLIDER | {"target": 4, "evidence": []}), "marginal") == pytest.approx(
        0.66 * 0.4 + 0.34 * 0.8
    )


@pytest.mark.parametrize("seed", range(40))
def test_d_separation_against_networkx(seed):
    rng, n = Random(seed), 4 + seed % 5
    parents = random_parents(rng, n)
    statements = [rng.sample(range(1, n + 1), rng.randint(2, n - 1)) for _ in range(10)]
    graph = nx.DiGraph(dict(enumerate(parents, 1))).reverse()
    expected = ["Y" if nx.is_d_separator(graph, {i}, {j}, set(rest)) else "N" for i, j, *rest in statements]
    assert posed("bayes-net", {"parents": parents, "statements": statements}).key["independent"] == expected


@pytest.mark.parametrize("seed", range(5))
def test_no_arrow_is_drawn_through_a_node(seed):
    dag = Dag(dict(enumerate(map(tuple, random_parents(Random(seed), 6)), 1)))
    at = dag.layout()
    assert min(abs(a - b) for a, b in combinations(at.values(), 2)) > 0.6
    for i, j in dag.edges:
        line = [at[i] + (at[j] - at[i]) * k / 50 for k in range(51)]
        assert all(abs(point - at[node]) > 0.25 for point in line for node in at.keys() - {i, j})


def test_parents_may_be_named_in_any_order():
    assert verdicts(posed("bayes-net", COLLIDER), factors=["none", "∅", "X2, X1", "3"]) == {"factors": ["correct"] * 4}


def test_a_slip_is_carried():
    marks = verdicts(posed("bayes-net", COLLIDER), joint=["0.246", "0.164"], conditional="0.4")
    assert marks == {"joint": ["wrong", "correct"], "conditional": "carried"}


def test_mistakes_are_named():
    question = posed("bayes-net", COLLIDER)
    about_the_collider = posed("bayes-net", COLLIDER | {"statements": [[1, 2], [1, 2, 3], [1, 2, 3, 4]]})
    assert named(about_the_collider, independent=["no", "yes", "yes"]) == "collider-as-chain"
    assert named(question, joint=["0.176", "0.164"], conditional="0.82") == "condition-reversed"
    assert named(question, P="0.0048", joint=["0.368", "0.132"]) == "parents-swapped"


@pytest.mark.parametrize(
    ("change", "error"),
    [
        ({"parents": [[], [], [1, 4], [3]]}, "parents: .*cycle"),
        ({"parents": [[], [], [2, 1], [3]]}, r"parents: \[3\]: .*rising order"),
        ({"tables": [[0.2], [0.6], [0.1, 0.3], [0.4, 0.8]]}, r"tables: \[3\]: this needs 4"),
        ({"tables": [[0.2], [0.6], [0, 0, 0, 0], [0.4, 0.8]]}, "evidence: .*probability 0"),
        ({"tables": None}, "tables: .*must be given"),
        ({"statements": [[1, 2, 1]]}, r"statements: \[1\]: .*twice"),
        ({"evidence": [[1, 1]]}, r"evidence: \[1\]: .*target"),
        ({"evidence": [[3, 2]]}, r"evidence: \[1\]: .*0 or 1"),
        ({"target": None}, "evidence: .*needs a target"),
    ],
)
def test_bad_input(change, error):
    with pytest.raises(InputError, match=error):
        posed("bayes-net", COLLIDER | change)
