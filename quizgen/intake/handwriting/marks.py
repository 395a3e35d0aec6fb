"""Marks of ink. Lengths are in pixels at 200 dpi."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

INKED = 0.3
"""The share of the pen's darkness from which a pixel is ink. A blurred point is much paler than a line."""
SMALLEST_DIGIT = 10


@dataclass(frozen=True, eq=False)
class Mark:
    """Connected ink, from 0 to 1, and the place of its top left corner."""

    ink: NDArray[np.float32]
    left: int
    top: int

    @property
    def width(self) -> int:
        return int(self.ink.shape[1])

    @property
    def height(self) -> int:
        return len(self.ink)

    @property
    def right(self) -> int:
        return self.left + self.width

    @property
    def bottom(self) -> int:
        return self.top + self.height

    @property
    def x(self) -> float:
        return self.left + self.width / 2

    @property
    def y(self) -> float:
        return self.top + self.height / 2

    @property
    def size(self) -> int:
        return max(self.width, self.height)

    @property
    def mass(self) -> float:
        return float(self.ink.sum())


def joined(marks: Sequence[Mark]) -> Mark:
    left, top = min(mark.left for mark in marks), min(mark.top for mark in marks)
    ink = np.zeros((max(mark.bottom for mark in marks) - top, max(mark.right for mark in marks) - left), np.float32)
    for mark in marks:
        place = ink[mark.top - top : mark.bottom - top, mark.left - left : mark.right - left]
        np.maximum(place, mark.ink, out=place)
    return Mark(ink, left, top)


def separate(whole: Mark, inked: float = INKED) -> list[Mark]:
    """Its connected parts, from left to right, each with its pale rim."""
    count, labels, stats, _ = cv2.connectedComponentsWithStats((whole.ink > inked).astype(np.uint8))
    marks = []
    for label in range(1, count):
        x, y, width, height, _ = stats[label].tolist()
        window = np.s_[y : y + height, x : x + width]
        near = cv2.dilate((labels[window] == label).astype(np.uint8), np.ones((3, 3), np.uint8))
        marks.append(Mark((whole.ink[window] * near).astype(np.float32), whole.left + x, whole.top + y))
    return sorted(marks, key=lambda mark: mark.x)


def pen_width(marks: Sequence[Mark]) -> float:
    """Ink over length, where the length is half of the outline."""
    outline = 0.0
    for mark in marks:
        contours, _ = cv2.findContours((mark.ink > INKED).astype(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
        outline += sum(cv2.arcLength(contour, closed=True) for contour in contours)
    return 2 * sum(mark.mass for mark in marks) / max(outline, 1)


def is_dash(mark: Mark) -> bool:
    """Whether it is one stroke that runs about level."""
    inked = mark.ink > INKED
    spans = mark.height - inked[::-1].argmax(axis=0) - inked.argmax(axis=0)
    is_even = np.percentile(spans, 85) <= 1.6 * np.median(spans) + 1
    return bool(mark.width >= 1.8 * mark.height and is_even and inked.sum() >= 0.9 * spans.sum())
