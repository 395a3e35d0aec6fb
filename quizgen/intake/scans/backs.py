"""Tell the blank back of a sheet from a page that has something on it."""

import cv2
import numpy as np

from quizgen.intake.scans import pixels
from quizgen.intake.scans.pixels import Array, Grey

MM = 4
"""Pixels in a millimetre, if the page fills the picture."""
DARKEST_SHOW_THROUGH = 185
RIM = 6
"""Millimetres along the paper's edge, where a scanner leaves shadows."""


def is_blank(image: Grey) -> bool:
    """Show-through, shadows, dust, staples and punched holes do not count. One written digit does."""
    if min(image.shape) < 100:
        return False
    small = pixels.resized(image, 297 * MM / max(image.shape))
    if min(small.shape) < 100:
        return False
    paper = _paper(small)
    if paper.mean() < 0.25 or np.median(small[paper > 0]) < 80:
        return False
    dark = (pixels.evenly_lit(small, MM) < DARKEST_SHOW_THROUGH).view(np.uint8) & paper
    _, _, stats, middles = cv2.connectedComponentsWithStats(dark)
    to_edge = cv2.distanceTransform(paper, cv2.DIST_L1, 3)
    for (_, _, width, height, _), (x, y) in zip(stats[1:], middles[1:], strict=True):
        length, breadth = max(width, height) / MM, min(width, height) / MM
        is_streak = length > 150 and breadth < 2
        is_fastening = to_edge[int(y), int(x)] < 12 * MM and length < 15 and len(stats) < 40
        if length > 2 and not (is_streak or is_fastening):
            return False
    return len(stats) < 300


def _paper(image: Array) -> Array:
    """A mask of the sheet, without the desk round it and without its rim."""
    smooth = cv2.medianBlur(image, 7)
    level, _ = cv2.threshold(smooth, 0, 1, cv2.THRESH_OTSU)
    light = (smooth > min(level, 0.7 * np.percentile(smooth[::4, ::4], 90))).view(np.uint8)
    mask = np.zeros_like(image)
    if shapes := cv2.findContours(light, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        cv2.fillConvexPoly(mask, cv2.convexHull(max(shapes, key=cv2.contourArea)), 1)
    return cv2.erode(mask, pixels.square(2 * RIM * MM), borderType=cv2.BORDER_CONSTANT, borderValue=0)
