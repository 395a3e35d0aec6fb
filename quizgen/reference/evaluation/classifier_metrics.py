from typing import Any

import numpy as np


def solve(given: Any, options: Any) -> dict[str, Any]:
    """Each measure is a weighted mean over the four outcomes, and the AUC is Mann and Whitney's rank statistic."""
    results: dict[str, Any] = {}
    truth, counts = np.array([c == given.positive for c in given.y or ()]), given.counts
    if given.scores is not None:
        positives, negatives = given.scores[truth], given.scores[~truth]
        results["roc"] = [((negatives >= t).mean(), (positives >= t).mean()) for t in np.unique(given.scores)[::-1]]
        ranks = [(given.scores < score).sum() + ((given.scores == score).sum() + 1) / 2 for score in positives]
        results["auc"] = (np.mean(ranks) - (len(positives) + 1) / 2) / len(negatives)
    if given.predicted or given.threshold is not None:
        said = [c == given.positive for c in given.predicted] if given.predicted else given.scores >= given.threshold
        counts = np.bincount(3 - 2 * truth - np.array(said), minlength=4)
    if counts is None:
        return results
    among = {"accuracy": [1, 1, 1, 1], "precision": [1, 0, 1, 0], "recall": [1, 1, 0, 0], "specificity": [0, 0, 1, 1]}
    results |= {name: np.average([1, 0, 0, 1], weights=np.multiply(mask, counts)) for name, mask in among.items()}
    inverses = np.reciprocal([results["precision"], results["recall"]])
    F = 1 / np.average(inverses, weights=[1, float(options.beta) ** 2]) if counts[0] else 0
    return results | {"confusion": counts, "F": F}
