"""Two more looks for a strike that the number model misses as it reads: a thin one, and a slash through one digit."""

from collections.abc import Sequence

import cv2
import numpy as np

from quizgen.intake.handwriting import number_model
from quizgen.intake.handwriting.marks import INKED, Mark, joined

ANGLES = np.radians([sign * degrees for degrees in range(26, 74, 2) for sign in (-1, 1)])
LENGTH = 1.05
"""In heights of its mark."""
SIDE = 0.05
"""The share of the mark's ink that must lie on each side of it."""
BARE = 3
"""How many pixels of each end must stand clear of other ink."""


def is_struck(marks: Sequence[Mark]) -> bool:
    bold = cv2.dilate(joined(marks).ink, np.ones((2, 1), np.uint8)).astype(np.float32)
    return number_model.look(bold, 1.4)[1] > 0.5 or any(_is_slashed(mark) for mark in marks if mark.height > 15)


def _is_slashed(mark: Mark) -> bool:
    """Whether a straight stroke runs right through `mark` and out at both ends."""
    y, x = np.nonzero(mark.ink > INKED)
    distances = np.rint(np.outer(np.cos(ANGLES), y) - np.outer(np.sin(ANGLES), x)).astype(int) + mark.width
    lines = 2 * mark.width + mark.height
    votes = np.bincount((distances + lines * np.arange(len(ANGLES))[:, None]).ravel(), minlength=lines * len(ANGLES))
    votes = votes.reshape(len(ANGLES), lines)
    for index in np.flatnonzero(votes.max(axis=1) >= 0.8 * LENGTH * mark.height):
        angle, across = ANGLES[index], distances[index] - votes[index].argmax()
        along = np.rint(x * np.cos(angle) + y * np.sin(angle))
        stroke, beside = np.unique(along[abs(across) <= 1]), along[(abs(across) > 3) & (abs(across) < 8)]
        if (
            len(stroke) >= max(LENGTH * mark.height, 0.93 * np.ptp(stroke))
            and min((across < -3).mean(), (across > 3).mean()) >= SIDE
            and stroke[0] + BARE <= beside.min(initial=np.inf)
            and beside.max(initial=-np.inf) <= stroke[-1] - BARE
        ):
            return True
    return False
