"""Tell which box each stroke on a page belongs to, and which boxes have writing beside them."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from quizgen.exams.prints import PrintedBox
from quizgen.intake.scans import pixels
from quizgen.intake.scans.outlines import INK, Outline
from quizgen.intake.scans.pixels import PX, Array

NOBODY = -1

# In millimetres:
BESIDE = 16.0, 4.0
"""How far across, and how far up or down, writing is still beside a box."""
OVERSHOOT = 2.0, 3.0
"""How far a box's own strokes may leave it."""
MARGIN = 1.0
TALLEST_PRINT = 3.9
NEAREST_PRINT = 0.5
FARTHEST_MINUS = 1.7


@dataclass(frozen=True)
class Writing:
    """`crop` has just the box's own writing, with paper 255."""

    crop: Array
    has_more_beside: bool


class Strokes:
    """The connected marks near the boxes of a page.

    `ink` has the straight outlines erased. Without `printed`, the ink of the blank page, a mark outside the boxes
    counts as writing only if it looks like a minus sign, or is too tall or too near to a box to be a label.
    """

    def __init__(
        self, ink: Array, printed: Array | None, boxes: Sequence[PrintedBox], outlines: Sequence[Outline]
    ) -> None:
        self.ink, self.boxes, self.outlines, self.knows_print = ink, boxes, outlines, printed is not None
        self.areas = np.zeros(ink.shape, np.int16)
        near, frames = np.zeros_like(ink), np.zeros_like(ink)
        for index, (box, outline) in enumerate(zip(boxes, outlines, strict=True)):
            outline.draw(self.areas, box.holds == "bubble", index + 1, cv2.FILLED)
            outline.draw(frames, box.holds == "bubble", 1, round(1.4 * PX))
            near[outline.window(BESIDE[0] + 2, BESIDE[1] + 4)] = 255
        if printed is not None:
            labels = cv2.dilate(printed * (1 - frames), pixels.square(0.9 * PX))
            ink[(labels > INK) & (self.areas == 0) & (frames == 0)] = 0
        marked = (cv2.bitwise_and(ink, near) > INK).view(np.uint8)
        count, self.labels, self.stats, _ = cv2.connectedComponentsWithStats(marked)
        points = np.flatnonzero(marked)
        self.owners = self._owners(count, self.labels.ravel()[points], self.areas.ravel()[points])
        self.edges = np.array([(o.left, o.top, o.right, o.bottom) for o in outlines])
        self.is_speck = (self.stats[:, 2:4].max(axis=1) < 1.1 * PX) | (self.stats[:, 4] < 0.25 * PX**2)

    def _owners(self, count: int, labels: Array, areas: Array) -> Array:
        """A mark belongs to the box that has most of it, if that is a fair part. A bubble owns its ring."""
        pairs, sizes = np.unique(np.stack([labels, areas])[:, areas > 0].T @ (1 << 16, 1), return_counts=True)
        owners = np.full(count, NOBODY)
        for index in sizes.argsort(kind="stable"):
            label, area = divmod(int(pairs[index]), 1 << 16)
            if sizes[index] > 0.35 * self.stats[label, cv2.CC_STAT_AREA] or self.boxes[area - 1].holds == "bubble":
                owners[label] = area - 1
        return owners

    def writing(self, index: int) -> Writing:
        outline = self.outlines[index]
        window = outline.window(*OVERSHOOT)
        labels = self.labels[window]
        marks = self._marks(window)
        own = marks[self.owners[marks] == index]
        spill = self._spill(own, outline)
        others = np.setdiff1d(marks, own)
        is_intruded = any(
            self.owners[mark] != index and not self.is_speck[mark]
            for mark in (*self._marks(outline.window(-0.3, -1.3)), *self._marks(outline.window(0.2, -2.5)))
        )
        ink = self.ink[window].copy()
        is_own = cv2.dilate(np.isin(labels, own).view(np.uint8), pixels.square(5)).view(bool)
        is_other = cv2.dilate(np.isin(labels, others).view(np.uint8), pixels.square(5)).view(bool)
        ink[~is_own & (is_other | (self.areas[window] != index + 1))] = 0
        left, top, right, bottom = (
            max(0, round((most - max(MARGIN, side + 0.3)) * PX))
            for most, side in zip(OVERSHOOT * 2, spill, strict=True)
        )
        crop = 255 - ink[top : len(ink) - bottom, left : ink.shape[1] - right]
        return Writing(crop, is_intruded or bool((spill > OVERSHOOT * 2).any()) or self.has_stray(index))

    def own_ink(self, index: int, reach: float) -> Array:
        """The marks that touch a bubble, in its window with the margin `reach`."""
        outline = self.outlines[index]
        window = outline.window(reach)
        labels = self.labels[window]
        return np.isin(labels, np.setdiff1d(labels[self.areas[window] == index + 1], [0]))

    def has_stray(self, index: int) -> bool:
        """Whether writing that is in no box is beside this one, and not much nearer to another."""
        marks = self._marks(self.outlines[index].window(*BESIDE))
        for mark in marks[(self.owners[marks] == NOBODY) & ~self.is_speck[marks]]:
            x, y, width, height, _ = self.stats[mark]
            across = np.maximum(self.edges[:, 0] - (x + width), x - self.edges[:, 2]).clip(0) / PX
            down = np.maximum(self.edges[:, 1] - (y + height), y - self.edges[:, 3]).clip(0) / PX
            distances = np.hypot(across, down)
            is_minus = width > 2 * height and down[index] == 0 and across[index] < FARTHEST_MINUS
            is_no_label = is_minus or height > TALLEST_PRINT * PX or distances[index] < NEAREST_PRINT
            is_writing = self.knows_print or is_no_label
            if is_writing and distances[index] < distances.min() + 1.5:
                return True
        return False

    def _marks(self, window: tuple[slice, slice]) -> Array:
        labels = self.labels[window]
        return np.unique(labels[labels > 0])

    def _spill(self, marks: Array, outline: Outline) -> Array:
        """How far marks go past the left, top, right and bottom of an outline, in millimetres."""
        x, y, width, height, _ = self.stats[marks].T
        past = outline.left - x, outline.top - y, x + width - 1 - outline.right, y + height - 1 - outline.bottom
        return np.array([side.max(initial=0) / PX for side in past])
