"""Quizgen's own small model, which knows only numbers, and sees when one is struck through or overwritten.

benchmarks/train_number_model.py makes it, from made-up handwriting.
"""

from functools import cache
from importlib.resources import files

import cv2
import numpy as np
from numpy.typing import NDArray

from quizgen.intake.handwriting.runtime import Session, session

HEIGHT, MARGIN, WIDEST = 40, 2, 800
WIDTH_STEP = 16
"""It learnt on widths that are multiples of this, and imagines a last digit in others."""


@cache
def _model() -> Session:
    return session(files(__package__).joinpath("number_model.onnx").read_bytes())


def fitted(ink: NDArray[np.float32], stretch: float = 1) -> NDArray[np.float32]:
    """`ink` at the model's height. What is flat, as a lone minus is, is not blown up to fill it."""
    lacking = max(0, 16 - len(ink))
    ink = np.pad(ink, ((lacking // 2, lacking - lacking // 2), (0, 0)))
    height = HEIGHT - 2 * MARGIN
    width = min(WIDEST, max(2, round(stretch * ink.shape[1] * height / len(ink))))
    line = cv2.resize(ink, (width, height), interpolation=cv2.INTER_AREA)
    return np.pad(line.astype(np.float32), ((MARGIN, MARGIN), (6, 6)))


def look(ink: NDArray[np.float32], stretch: float) -> tuple[NDArray[np.float32], float]:
    """The frames of a line of `ink`, and the probability that it is struck through."""
    line = fitted(ink, stretch)
    line = np.pad(line, ((0, 0), (0, -line.shape[1] % WIDTH_STEP)))
    frames, struck = _model().run(None, {"x": line[None, None]})
    return frames[0], float(struck[0])
