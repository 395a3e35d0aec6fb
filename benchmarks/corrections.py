"""Strike through or overwrite what is written in a box of a Pillow page.

A `box` is x, y, width and height, in points from the top left corner. Its printed border is not taken for writing.
"""

import math

import cv2
import numpy as np
from PIL import ImageDraw

STRIKES = ("one line", "several lines", "diagonal", "steep", "cross", "scribble")
BORDER = 1.5  # points


class Writing:
    """The ink in a box: its bounds and those of its digits, in the page's pixels, and the pen that made it."""

    def __init__(self, page, box, dpi):
        x, y, width, height = box
        edges = [round(edge * dpi / 72) for edge in (x + BORDER, y + BORDER, x + width - BORDER, y + height - BORDER)]
        grey = np.asarray(page.crop(edges).convert("L"))
        ink = (grey < 0.75 * np.median(grey) + 0.25 * grey.min()).astype(np.uint8)  # pencil is uneven
        if not ink.any():
            raise ValueError("nothing is written in the box")
        origin = np.array([*edges[:2], 0, 0])
        self.bounds = cv2.boundingRect(ink) + origin
        marks = cv2.connectedComponentsWithStats(ink)[2][1:, :4] + origin
        upright = [mark for mark in marks if mark[2] < 1.2 * mark[3]] or list(marks)
        self.digits = [mark for mark in upright if mark[3] >= 0.6 * max(other[3] for other in upright)]
        outline = sum(cv2.arcLength(line, True) for line in cv2.findContours(ink, cv2.RETR_LIST, 1)[0])
        cover = (np.median(grey) - grey[ink > 0]) / (np.median(grey) - np.percentile(grey[ink > 0], 25))
        self.pen = max(2, round(2 * np.minimum(cover, 1).sum() / max(outline, 1)))
        self.shade = int(np.percentile(grey[ink > 0], 25))
        self.page = page

    def draw(self, lines):
        draw = ImageDraw.Draw(self.page)
        for line in lines:
            points = [(float(x), float(y)) for x, y in line]
            draw.line(
                [*points, points[-1]],
                fill=f"rgb({self.shade},{self.shade},{self.shade})",
                width=self.pen,
                joint="curve",
            )


def strike_through(page, box, style, rng, dpi=200):
    """Cross out the writing in one of the `STRIKES`, with its own pen."""
    writing = Writing(page, box, dpi)
    x, y, width, height = writing.bounds
    left, right = x - height * rng.uniform(0.1, 0.4), x + width + height * rng.uniform(0.1, 0.4)

    def across(start, end):
        start, end, bow = start + rng.uniform(-0.1, 0.1), end + rng.uniform(-0.1, 0.1), rng.uniform(-0.06, 0.06)
        return [(t, start + (end - start) * t + bow * math.sin(math.pi * t)) for t in np.linspace(0, 1, 12)]

    lean = 0.4 * height / (right - left)
    turns = rng.randint(5, 9) + int(2 * width / height)
    lines = {
        "one line": [across(0.5, 0.5)],
        "several lines": [across(level, level) for level in rng.choice([(0.38, 0.62), (0.3, 0.5, 0.7)])],
        "diagonal": [across(*rng.choice([(0.95, 0.05), (0.05, 0.95)]))],
        "steep": [[(0.5 - lean, 1.2), (0.5 + lean, -0.2)]],
        "cross": [across(0.95, 0.05), across(0.05, 0.95)],
        "scribble": [[(turn / turns, 0.5 + (-1) ** turn * rng.uniform(0.25, 0.5)) for turn in range(turns + 1)]],
    }[style]
    writing.draw([[(left + u * (right - left), y + v * height) for u, v in line] for line in lines])


def overwrite(page, box, strokes, rng, dpi=200):
    """Put the `strokes` of another digit, polylines of any size, on one digit of the writing, with the same pen."""
    writing = Writing(page, box, dpi)
    x, y, width, height = rng.choice(writing.digits)
    points = np.concatenate(strokes)
    low, high = points.min(axis=0), points.max(axis=0)
    scale = height * rng.uniform(0.9, 1.1) / max(high - low)
    middle = np.array([x + width / 2 + height * rng.gauss(0, 0.06), y + height / 2 + height * rng.gauss(0, 0.04)])
    writing.draw([middle + (np.array(line) - (low + high) / 2) * scale for line in strokes])
