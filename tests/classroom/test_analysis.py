import numpy as np
import pytest
from scipy import stats

from quizgen.reports import analysis

RNG = np.random.default_rng(0)
SCORES = RNG.normal(size=(40, 1)) + RNG.normal(size=(40, 4)) * [0.5, 1, 1.5, 2]


def test_reliability_is_alpha_from_the_covariance_matrix():
    covariances = np.cov(SCORES.T)
    assert analysis.cronbach_alpha(SCORES) == pytest.approx(
        4**2 * covariances[np.triu_indices(4, 1)].mean() / covariances.sum()
    )


def test_discrimination_is_pearson_s_r():
    assert analysis.correlation(SCORES[:, 0], SCORES[:, 1]) == pytest.approx(
        stats.pearsonr(SCORES[:, 0], SCORES[:, 1]).statistic
    )


def test_a_harder_variant_is_found():
    versions = list("ABCD") * 10
    shares = SCORES[:, 0] - 3 * (np.array(versions) == "C")
    effect = analysis.variant_effect(shares, versions, versions)
    assert effect.codes == ["C"]
    assert effect.p == pytest.approx(stats.f_oneway(*(shares[n::4] for n in range(4))).pvalue)


def test_the_incomplete_beta_function_agrees_with_scipy():
    rng = np.random.default_rng(0)
    for a, b in rng.integers(1, [[9, 9]] * 50 + [[5000, 1000]] * 50) / 2:
        for x in [0, 1e-12, 1 - 1e-12, 1, *rng.random(2), *rng.beta(a, b, 5)]:
            assert analysis.incomplete_beta(x, a, b) == pytest.approx(stats.beta.cdf(x, a, b), rel=1e-8, abs=1e-200)


def test_a_small_class_gets_no_statistic_that_needs_a_large_one():
    assert analysis.cronbach_alpha(SCORES[:10]) is None
    assert analysis.correlation(SCORES[:10, 0], SCORES[:10, 1]) is None
    assert analysis.variant_effect(SCORES[:, 0], list(map(str, range(40))), list(map(str, range(40)))) is None
