"""Tell the writing in a crop from its specks and from what is left of its border."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from quizgen.intake.handwriting.marks import INKED, SMALLEST_DIGIT, Mark, joined, pen_width, separate

FAINTEST = 40
"""How much darker than paper writing must be, of 255."""
PALE = 0.17
"""The share of the pen's darkness from which there may have been a stroke."""
BORDER_ZONE, BORDER_WIDTH = 12, 4


class Writing(NamedTuple):
    """The `marks`, from left to right. It `is_unsure` if something pale, or on the border, may belong with them."""

    marks: list[Mark]
    is_unsure: bool = False


def writing_in(crop: NDArray[np.uint8]) -> Writing:
    if not crop.size or crop.min() > 255 - FAINTEST:
        return Writing([])
    dark = np.maximum(np.float32(np.percentile(crop, 75)) - crop, 0)
    if dark.max() < FAINTEST:
        return Writing([])
    darkness = np.percentile(dark[dark > max(FAINTEST / 2, dark.max() / 4)], 80)
    whole = Mark(np.minimum(dark / darkness, 1).astype(np.float32), 0, 0)
    marks = separate(whole)
    plain = [mark for mark in marks if mark.size >= SMALLEST_DIGIT and not _is_on_border(mark, whole)]
    if not plain:
        return Writing([])
    line, pen = joined(plain), pen_width(plain)
    small = [mark for mark in marks if mark.size < max(0.7 * SMALLEST_DIGIT, 2 * pen)]
    slivers = [mark for mark in marks if mark not in small and _is_on_border(mark, whole)]
    specks = [mark for mark in small if not _could_be_a_sign(mark, line, pen, reach=0.7)]
    pale = [mark for mark in separate(whole, PALE) if mark.ink.max() <= INKED and not _is_on_border(mark, whole)]
    return Writing(
        [mark for mark in marks if mark not in slivers and mark not in specks],
        any(_could_be_written(mark, line) for mark in slivers)
        or any(_could_be_a_sign(mark, line, pen, reach=1.5) for mark in pale),
    )


def _is_on_border(mark: Mark, whole: Mark) -> bool:
    level = mark.bottom <= BORDER_ZONE or mark.top >= whole.height - BORDER_ZONE
    upright = mark.right <= BORDER_ZONE or mark.left >= whole.width - BORDER_ZONE
    return (level and mark.height <= BORDER_WIDTH + 2) or (upright and mark.width <= BORDER_WIDTH)


def _could_be_a_sign(mark: Mark, line: Mark, pen: float, reach: float) -> bool:
    """Whether it has the ink and the place of a point or a minus, up to `reach` line heights before the line."""
    return (
        mark.mass >= 0.2 * pen**2
        and line.top + line.height / 4 <= mark.y <= line.bottom + line.height / 4
        and line.left - reach * line.height < mark.x < line.right
    )


def _could_be_written(mark: Mark, line: Mark) -> bool:
    """Whether a stroke on the border may be a low minus, or a 1 that stands close to the rest."""
    if mark.width > mark.height:
        return line.y < mark.y < line.bottom and mark.x < line.left
    close = line.left - line.height / 2 < mark.x < line.right + line.height / 2
    return close and max(abs(mark.top - line.top), abs(mark.bottom - line.bottom)) < line.height / 3
