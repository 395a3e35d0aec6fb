"""Read the handwriting in boxes, without the key."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from quizgen.exams.prints import Holds
from quizgen.exams.readings import Reading
from quizgen.intake.handwriting import recogniser, spelling


def read_boxes(crops: Sequence[NDArray[np.uint8]], holds: Sequence[Holds]) -> list[Reading]:
    """Each crop is a box with its border erased: grey, at 200 dpi, on white paper."""
    return [_read(crop, kind) for crop, kind in zip(crops, holds, strict=True)]


def _read(crop: NDArray[np.uint8], holds: Holds) -> Reading:
    _, labels, stats, _ = cv2.connectedComponentsWithStats((crop < 180).astype(np.uint8))
    kept = (labels > 0) & (stats[:, cv2.CC_STAT_AREA] >= 6)[np.asarray(labels, np.intp)]
    if kept.sum() < 20:
        return Reading(doubt="blank")
    x, y, width, height = cv2.boundingRect(kept.astype(np.uint8))
    ink = (1 - crop[y : y + height, x : x + width] / 255).astype(np.float32)
    if holds in ("text", "prose"):
        return Reading((recogniser.free_text(ink),))
    texts = [(text, p) for text, p in spelling.likeliest(recogniser.frames(ink)).items() if text][:5]
    if holds == "numbers":
        texts = [(text.replace(".", ", "), p) for text, p in texts]
    return Reading(tuple(texts), "" if texts else "not a number")
