from typing import Any

import numpy as np

from quizgen.reference.hmm._paths import backward, exits, forward


def solve(given: Any, options: Any) -> dict[str, Any]:
    """Each posterior as the share of the likelihood that is left when one step is held to one state."""
    steps, only = range(len(given.obs)), np.eye(len(given.pi))
    P = likelihood(given, {})
    gamma = np.array([[likelihood(given, {t: state}) for state in only] for t in steps]) / P
    results = {
        "alpha": forward(given),
        "beta": backward(given),
        "P": P,
        "gamma": gamma,
        "states": gamma.argmax(axis=1) + 1,
    }
    if given.path:
        results["joint"] = likelihood(given, dict(enumerate(only[np.array(given.path) - 1])))
    return results


def likelihood(given: Any, allowed: dict[int, Any]) -> Any:
    """The probability of the observations, along the paths that keep to the states `allowed` at some steps."""
    emissions = [np.diag(given.B[:, symbol - 1] * allowed.get(t, 1)) for t, symbol in enumerate(given.obs)]
    chain = emissions[0]
    for emission in emissions[1:]:
        chain = chain @ given.A @ emission
    return given.pi @ chain @ exits(given)
