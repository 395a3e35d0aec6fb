import numpy as np
import pytest
from hmmlearn.hmm import CategoricalHMM
from support import THREE_BOXES, givens, key, named, posed, verdicts

from quizgen.errors import InputError

TWO_STEPS = {
    "pi": [0.6, 0.4],
    "A": [[0.7, 0.3], [0.4, 0.6]],
    "B": [[0.5, 0.5], [0.1, 0.9]],
    "obs": [1, 2],
    "path": [1, 2],
}
"""α = (0.3, 0.04), (0.113, 0.1026); β₁ = (0.62, 0.74); P = 0.2156."""


def with_hmmlearn(exercise, seed):
    """A drawn question whose transition matrix is not symmetric, the same model in hmmlearn, and the observations."""
    question = posed(exercise, seed=seed, states=3 + seed % 2, symbols=3, length=4)
    given = givens(question)
    assert not np.allclose(given.A, given.A.T)
    model = CategoricalHMM(len(given.pi), n_features=3)
    model.startprob_, model.transmat_, model.emissionprob_ = given.pi, given.A, given.B
    return question, model, np.array(given.obs)[:, None] - 1


def test_the_three_boxes():
    """The model of Li Hang, Statistical Learning Methods, example 10.2."""
    assert posed("hmm-posterior", THREE_BOXES).key["gamma"] == [
        ["4085/21703", "6992/21703", "966/1973"],
        ["630/1973", "9016/21703", "5757/21703"],
        ["20935/65109", "17756/65109", "8806/21703"],
    ]


@pytest.mark.parametrize("seed", range(4))
def test_posteriors_against_hmmlearn(seed):
    question, model, obs = with_hmmlearn("hmm-posterior", seed)
    assert key(question, "gamma") == pytest.approx(model.predict_proba(obs))
    assert list(key(question, "states") - 1) == list(model.decode(obs, algorithm="map")[1])


@pytest.mark.parametrize("seed", range(4))
def test_the_forward_algorithm_against_hmmlearn(seed):
    question, model, obs = with_hmmlearn("hmm-forward", seed)
    assert np.log(key(question, "P")) == pytest.approx(model.score(obs))


@pytest.mark.parametrize("seed", range(4))
def test_viterbi_against_hmmlearn(seed):
    question, model, obs = with_hmmlearn("hmm-viterbi", seed)
    log_probability, path = model.decode(obs)
    assert list(key(question, "path") - 1) == list(path)
    assert np.log(key(question, "P")) == pytest.approx(log_probability)


def test_the_joint_probability_of_a_path():
    assert key(posed("hmm-posterior", TWO_STEPS), "joint") == pytest.approx(0.6 * 0.5 * 0.3 * 0.9)


@pytest.mark.parametrize("first_row", [["0.724", "0.137"], ["0.724", "0.276"], ["0.841", "0.159"]])
def test_a_slip_is_carried_whichever_way_gamma_is_normalised(first_row):
    """With β₁(1) = 0.52 the products are 0.156 and 0.0296: over P, over P and from 1, or over their own sum."""
    beta, gamma = [["0.52", "0.74"], ["1", "1"]], [first_row, ["0.524", "0.476"]]
    marks = verdicts(posed("hmm-posterior", TWO_STEPS), beta=beta, P="0.2156", gamma=gamma)
    assert marks["beta"][0] == ["wrong", "correct"]
    assert set(marks["gamma"][0]) <= {"carried", "correct"}


def test_leaving_out_beta_is_named():
    assert named(posed("hmm-posterior", TWO_STEPS), gamma=[["0.882", "0.118"], ["0.524", "0.476"]]) == "no-beta"


@pytest.mark.parametrize(
    ("change", "error"), [({"B": [[1, 0], [1, 0]]}, "obs: .*cannot produce"), ({"path": [1, 3]}, r"path: \[2\]")]
)
def test_bad_input(change, error):
    with pytest.raises(InputError, match=error):
        posed("hmm-posterior", TWO_STEPS | change)
