"""Ties, zeros and extreme sizes in a user's own numbers."""

from fractions import Fraction

import pytest
from support import key, posed, share, verdicts

from quizgen import api

TWO_STATES = {"pi": [0.6, 0.4], "A": [[0.7, 0.3], [0.4, 0.6]], "B": [[0.5, 0.5], [1, 0]]}


@pytest.fixture
def solution(tmp_path):
    def text(exercise, given, options=""):
        paper = tmp_path / "paper.toml"
        paper.write_text(f'[[question]]\nexercise = "{exercise}"\ngiven = {{ {given} }}\noptions = {{ {options} }}')
        api.sheet(paper, output=tmp_path, formats=["md"])
        return " ".join((tmp_path / "solutions.md").read_text("utf-8").split())

    return text


def test_one_observation_leaves_no_backward_table_to_earn_points():
    question = posed("hmm-backward", TWO_STATES | {"obs": [1]})
    assert share(question, P="0.7") == 1
    assert share(question, P="0.2") == 0


@pytest.mark.parametrize(("pointers", "credit"), [(["1", "1"], 1), (["1", "2"], 1), (["2", "2"], Fraction(1, 2))])
def test_any_way_into_a_state_that_cannot_emit_is_right(pointers, credit):
    """δ₁ = (0.3, 0.4). Into state 1, 0.21 beats 0.16; state 2 never emits symbol 2."""
    assert share(posed("hmm-viterbi", TWO_STATES | {"obs": [1, 2]}, ask=["psi"]), psi=[pointers]) == credit


@pytest.mark.parametrize("exercise", ["hmm-forward", "hmm-backward", "hmm-viterbi", "hmm-posterior"])
def test_the_question_says_where_the_ending_counts(solution, exercise):
    assert "The ending counts" in solution(exercise, "pi = [1], A = [[0.5]], B = [[1]], obs = [1, 1], end = [0.5]")
    assert "ending" not in solution(exercise, "pi = [1], A = [[1]], B = [[1]], obs = [1, 1]")


def test_a_point_on_the_gaussian_boundary_has_either_class(solution):
    classes = "classes = [[[0], [2]], [[4], [6]]]"
    assert "either class is right" in solution("gaussian-boundary", f"{classes}, x = [3]")
    assert "belongs to class 2" in solution("gaussian-boundary", f"{classes}, x = [4]")


@pytest.mark.parametrize(
    ("variances", "priors", "winner"),
    [((1, 4), [0.3, 0.7], 2), ((4, 1), [0.7, 0.3], 1), ((1, 4), [0.4, 0.6], None), ((1, 4), [0.9, 0.1], None)],
)
def test_an_empty_gaussian_boundary_is_explained(solution, variances, priors, winner):
    """At the common mean the narrow density is twice the wide one, so it wins there only with a prior above 1/3."""
    given = f"means = [[5], [5]], covariances = {[[[v]] for v in variances]}, priors = {priors}"
    text = solution("gaussian-boundary", given)
    assert f"class {winner} wins everywhere" in text if winner else "wins everywhere" not in text


def test_nearly_cancelling_potentials_get_a_key():
    first = [[-0.0001, 0.0002, -0.0007], [0.0006, -0.0009, -0.0002], [-0.0004, 0.0003, -0.0005]]
    second = [[0.0008, 0.0004, -0.0009], [0.0004, -0.0003, 0.0008]]
    question = posed("potential-function", {"classes": [first, second], "alpha": 5}, kernel="exponential")
    assert share(question, **question.key) == 1


def test_a_long_batch_correction_is_written_as_one_sum(solution):
    text = solution("perceptron", "classes = [[[1], [2], [3]], [[-1], [-2], [-3]]]", 'order = "batch"')
    assert r"\mathbf{w}(0) + \sum \mathbf{z}$ $= (12,\ 0)" in text


def test_a_small_margin_among_large_numbers_is_not_a_tie():
    first, second = [[30000, 1], [-10000, 0]], [[-70000, 9], [20000, 1], [-50000, 4]]
    question = posed("perceptron", {"classes": [first, second], "step": 1000, "w0": [1.4, -2.4, 2.67]})
    a, b, c = map(Fraction, question.key["w"])
    assert min(a * x + b * y + c for x, y in first) > 0 > max(a * x + b * y + c for x, y in second)


def test_eigenvalues_that_differ_by_fifteen_orders():
    """The small ones are from mpmath, at 50 digits."""
    classes = [[[60000, 0.003, 0]], [[-60000, 0.003, 0.001], [-60000, -0.003, 0]]]
    question = posed("pca-two-class", {"classes": classes})
    assert key(question, "eigenvalues")[1] == pytest.approx(4.625e-6, rel=1e-6)
    assert verdicts(question, eigenvalues="3.6e9, 4.63e-6, 0") == {"eigenvalues": ["correct"] * 3}
