"""A few of the benchmark's simulated students, on exercises of each shape."""

import pytest
from fairness import play


@pytest.mark.parametrize("name", ["hmm-forward", "perceptron", "pca-two-class", "adaboost", "gaussian-boundary"])
def test_honest_rounding_slips_and_listed_mistakes(name):
    for seed in range(3):
        results, misses = play((name, seed))
        assert misses == [] and results["honest"] and results["apart"] and results["named"]
        assert max(results["zeros"] + results["random"]) < 0.3
