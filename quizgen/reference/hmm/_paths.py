"""HMM quantities from the list of all state paths."""

from collections.abc import Callable
from typing import Any

import numpy as np

MOST_PATHS = 4096


def over_paths(given: Any, first: Any, obs: tuple[int, ...], reduce: Callable[..., Any]) -> Any:
    """For each step and state, the sum (or max) of the probabilities of all paths that end there.

    `first` holds the weight of each first state, and `obs` the symbols after it. The joint table has an axis a step;
    only where it outgrows `MOST_PATHS` is its oldest axis reduced.
    """
    joint, rows = first, [first]
    for symbol in obs:
        joint = joint[..., None] * given.A * given.B[:, symbol - 1]
        rows.append(reduce(joint.reshape(-1, len(first)), axis=0))
        joint = reduce(joint, axis=0) if joint.size > MOST_PATHS else joint
    return np.array(rows)


def exits(given: Any) -> Any:
    return np.ones(len(given.pi)) if given.end is None else given.end


def forward(given: Any, reduce: Callable[..., Any] = np.sum) -> Any:
    return over_paths(given, given.pi * given.B[:, given.obs[0] - 1], given.obs[1:], reduce)


def backward(given: Any) -> Any:
    """β as the probability of all paths that set out from each state."""
    starts = np.eye(len(given.pi))
    steps = range(1, len(given.obs) + 1)
    return np.array(
        [[over_paths(given, start, given.obs[t:], np.sum)[-1] @ exits(given) for start in starts] for t in steps]
    )
