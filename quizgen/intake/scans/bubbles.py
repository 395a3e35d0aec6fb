"""Tell whether a bubble is filled, ticked or crossed, is empty, or is something in between."""

import cv2
import numpy as np

from quizgen.exams.readings import Doubt, Reading
from quizgen.intake.scans.outlines import INK
from quizgen.intake.scans.pixels import PX, Array
from quizgen.intake.scans.strokes import Strokes

CLEAR, UNSURE = 0.99, 0.6
FIRM = 115
"""The least darkness of a mark that was meant to stay, out of 255."""

# In millimetres:
RING = 0.55
"""On each side of the printed circle."""
FILL_OVERSHOOT, TICK_OVERSHOOT = 0.95, 3.6
THICKEST_STROKE = 1.3


def read_bubble(strokes: Strokes, index: int) -> Reading:
    outline, reach = strokes.outlines[index], TICK_OVERSHOOT + 1
    window = outline.window(reach)
    ink, own = strokes.ink[window], strokes.own_ink(index, reach)
    rows, columns = np.ogrid[window]
    offsets = (columns - outline.middle[0] + 1j * (rows - outline.middle[1])) / PX
    distance, radius = np.abs(offsets), outline.radius / PX
    inside = distance < radius - RING
    marked = inside & (ink > INK)
    share = marked.sum() / inside.sum()
    outside = own & (distance > radius + RING)
    overshoot = distance[outside].max() - radius if outside.sum() > 5 else 0
    sectors = np.unique((np.angle(offsets[outside]) / np.pi * 18) // 1).size / 36
    doubt: Doubt = "writing beside it" if strokes.has_stray(index) else ""

    if share < 0.025:
        is_ringed = overshoot > RING or _is_traced(ink[abs(distance - radius) < RING])
        is_smudged = ink[inside].mean() > 10
        return _reading("0", not (is_smudged or is_ringed), "writing beside it" if is_ringed else doubt)
    is_firm = np.percentile(ink[marked], 70) > FIRM
    if share > 0.72:
        is_crossed_out = overshoot > FILL_OVERSHOOT
        return _reading("1", is_firm and not is_crossed_out, "struck through" if is_crossed_out else doubt)
    depth = cv2.distanceTransform((inside & (ink > 0.6 * ink[marked].max())).view(np.uint8), cv2.DIST_L2, 3).max()
    is_tick = (
        share > 0.12
        and 2 * depth < THICKEST_STROKE * PX + 1
        and distance[marked].min() < 1
        and max(np.ptp(offsets[marked].real), np.ptp(offsets[marked].imag)) > 2.2
        and overshoot < TICK_OVERSHOOT
        and sectors < 0.45
    )
    return _reading("1" if share > 0.08 else "0", bool(is_firm and is_tick), doubt)


def _is_traced(ring: Array) -> bool:
    return bool(ring.mean() > 125)


def _reading(text: str, is_clear: bool, doubt: Doubt) -> Reading:
    probability = CLEAR if is_clear else UNSURE
    return Reading(((text, probability), ("0" if text == "1" else "1", 1 - probability)), doubt)
