"""Find each box's printed outline on a straightened page, and erase it from under the writing."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from quizgen.exams.page_marks import MM
from quizgen.exams.prints import PrintedBox
from quizgen.intake.scans import pixels
from quizgen.intake.scans.pixels import PX, Array

PAD = 12 * 8
"""Bare pixels round the page, so that a window round a box never leaves the array."""
SLACK = 5
"""Pixels that an outline may be from its place. It is less than half of the gap between two boxes."""
BAND = 4
"""Pixels on each side of a line's middle that the line may darken."""
FAINTEST_LINE, INK = 18, 55
"""The least darkness, out of 255, of a printed line and of a stroke."""
DOT, WRITTEN_ON, BARE = 1, 2, 3
"""What a stretch of line has on it. Where two lines meet, the greater holds."""


@dataclass(frozen=True)
class Outline:
    """The middles of a box's four lines, in pixels of the padded page."""

    left: float
    top: float
    right: float
    bottom: float
    is_found: bool = False

    @property
    def middle(self) -> tuple[float, float]:
        return (self.left + self.right) / 2, (self.top + self.bottom) / 2

    @property
    def radius(self) -> float:
        return (self.right - self.left) / 2

    def window(self, across: float = 0, down: float | None = None) -> tuple[slice, slice]:
        """The box with a margin, in millimetres."""
        across, down = across * PX, (across if down is None else down) * PX
        return (
            slice(max(round(self.top - down), 0), round(self.bottom + down) + 1),
            slice(max(round(self.left - across), 0), round(self.right + across) + 1),
        )

    def draw(self, image: Array, is_round: bool, value: int, thickness: int) -> None:
        left, top, right, bottom = (round(16 * edge) for edge in (self.left, self.top, self.right, self.bottom))
        if is_round:
            middle = (left + right) // 2, (top + bottom) // 2
            cv2.circle(image, middle, (right - left) // 2, value, thickness, cv2.LINE_8, 4)
        else:
            cv2.rectangle(image, (left, top), (right, bottom), value, thickness, cv2.LINE_8, 4)


def as_printed(box: PrintedBox) -> Outline:
    edges = box.x, box.y, box.x + box.width, box.y + box.height
    left, top, right, bottom = (edge / MM * PX - 0.5 + PAD for edge in edges)
    return Outline(left, top, right, bottom)


def lift_outlines(ink: Array, boxes: Sequence[PrintedBox]) -> list[Outline]:
    """Where the boxes are. Their straight lines are erased from `ink`, in which paper is 0."""
    original = ink.copy()
    outlines = [
        _ring(original, as_printed(box)) if box.holds == "bubble" else _lift_frame(original, ink, as_printed(box))
        for box in boxes
    ]
    suspect = _in_line_with_missing(boxes, [outline.is_found for outline in outlines])
    return [
        Outline(o.left, o.top, o.right, o.bottom, not is_suspect)
        for o, is_suspect in zip(outlines, suspect, strict=True)
    ]


def _in_line_with_missing(boxes: Sequence[PrintedBox], found: Sequence[bool]) -> list[bool]:
    """If a row or column of like boxes were matched one place off, only the box at its end would be missed."""
    x, y, width, height = np.array([(box.x, box.y, box.width, box.height) for box in boxes]).T[:, :, None] / MM
    alike = (abs(width - width.T) < 1) & (abs(height - height.T) < 1)
    suspect = missing = ~np.array(found)
    for along, across in ((x, y), (y, x)):
        touching = alike & (abs(across - across.T) < 1) & (abs(along - along.T) < 15)
        line = missing
        while (longer := touching[line].any(axis=0) | line).sum() > line.sum():
            line = longer
        suspect = suspect | line
    return list(suspect)


def _ring(ink: Array, place: Outline) -> Outline:
    """The place where a circle has the most ink on it, and the least just outside it."""
    shifts = np.mgrid[-SLACK : SLACK + 1, -SLACK : SLACK + 1].reshape(2, -1, 1)
    turn = np.exp(2j * np.pi * np.arange(32) / 32)
    x, y = place.middle

    def around(radius: float) -> Array:
        columns, rows = x + shifts[0] + radius * turn.real, y + shifts[1] + radius * turn.imag
        return cv2.remap(ink, columns.astype(np.float32), rows.astype(np.float32), cv2.INTER_LINEAR).astype(float)

    on, outside = around(place.radius), around(place.radius + 3.5)
    typical = np.minimum(on, 160).mean(axis=1) - 0.5 * np.minimum(outside, 160).mean(axis=1)
    best = int((typical - 0.3 * (shifts**2).sum(axis=0)[:, 0]).argmax())
    right, down = shifts[:, best, 0]
    seen = np.maximum(on[best], np.maximum(around(place.radius - 1.2)[best], around(place.radius + 1.2)[best]))
    is_found = bool((seen > FAINTEST_LINE).mean() > 0.5 and typical[best] > FAINTEST_LINE / 2)
    return Outline(place.left + right, place.top + down, place.right + right, place.bottom + down, is_found)


@dataclass(frozen=True)
class _Line:
    """A line that runs along an array's rows. `rows` has its middle at each of `columns`."""

    columns: Array
    rows: Array
    is_found: bool


def _lift_frame(original: Array, ink: Array, place: Outline) -> Outline:
    top, bottom = (_trace(original, row, place.left, place.right) for row in (place.top, place.bottom))
    left, right = (_trace(original.T, column, place.top, place.bottom) for column in (place.left, place.right))
    lines = left, top, right, bottom
    x0, y0, x1, y1 = (float(line.rows.mean()) for line in lines)
    outline = Outline(x0, y0, x1, y1, all(line.is_found for line in lines))
    window = place.window(2)
    erased = np.zeros_like(ink[window])
    origin = window[0].start, window[1].start
    _mark_lines(original, erased, origin, top, bottom)
    _mark_lines(original.T, erased.T, origin[::-1], left, right)
    _erase(ink[window], erased)
    return outline


def _trace(ink: Array, row: float, start: float, end: float) -> _Line:
    first, last, top = round(start) + BAND, round(end) - BAND, round(row) - SLACK - 1
    count = max(1, (last - first) // 70)
    length = (last - first) // count
    strip = ink[top : top + 2 * SLACK + 3, first : first + count * length].reshape(-1, count, length)
    ordered = np.sort(strip, axis=2)
    profiles = ordered[:, :, length // 4] + 0.5 * ordered[:, :, length // 2] + 0.5 * strip.mean(axis=2)
    offsets = np.arange(len(strip))[:, None] + top - row
    peaks = (profiles * (1 - (offsets / (1.6 * SLACK)) ** 2))[1:-1].argmax(axis=0) + 1
    near = profiles * (abs(np.arange(len(strip))[:, None] - peaks) <= 2) + 1e-3
    middles = (near * offsets).sum(axis=0) / near.sum(axis=0)
    if count > 2:
        middles = np.median([np.r_[middles[1], middles[:-1]], middles, np.r_[middles[1:], middles[-2]]], axis=0)
    columns = np.arange(round(start) - BAND, round(end) + BAND + 1)
    rows = row + np.interp(columns, first + (np.arange(count) + 0.5) * length, middles)
    on_line = ink[rows.round().astype(int) + np.array([[-1], [0], [1]]), columns].max(axis=0)
    return _Line(columns, rows, bool((on_line[BAND:-BAND] > FAINTEST_LINE).mean() > 0.3))


def _mark_lines(ink: Array, marks: Array, origin: tuple[int, int], *lines: _Line) -> None:
    """Mark two facing lines: stretches with more ink than a bare line are `WRITTEN_ON`, or have a `DOT`."""
    offsets = np.arange(-BAND - 1, BAND + 2)[:, None]
    rows = [line.rows.round().astype(int) + offsets for line in lines]
    strips = [ink[row, line.columns].astype(float) for row, line in zip(rows, lines, strict=True)]
    profiles = [_bare_profile(strip) for strip in strips]
    thinnest = min(profile[2:-2].sum() for profile in profiles)  # A digit 1 may cover most of one line.
    for line, row, strip, profile in zip(lines, rows, strips, profiles, strict=True):
        bare = min(profile[2:-2].sum(), 1.3 * thinnest + 130)
        spread = np.sqrt((profile * offsets[:, 0] ** 2)[1:-1].sum() / max(1, profile[1:-1].sum()))
        band = abs(row - line.rows) <= np.clip(1.2 + 1.6 * spread, 2.2, BAND)
        weights, along = (strip * band).sum(axis=0), np.arange(len(line.columns))
        before = strip[band.argmax(axis=0) - 1, along] > INK
        after = strip[len(strip) - band[::-1].argmax(axis=0), along] > INK
        is_corner = np.minimum(along, along[::-1]) <= 2 * BAND
        is_touched = (before & after) | ((before | after) & (weights > bare + 60))
        is_thick = (weights > 1.25 * bare + 170) & ~is_corner
        heaviest_bare = np.sort(weights)[len(weights) * 4 // 5]
        is_thicker = (weights > max(1.08 * bare, heaviest_bare) + 35) & ~is_corner
        is_written_on = is_touched | is_thick | (is_thicker & (np.convolve(is_touched, np.ones(21), "same") > 0))
        is_dot = is_thick & (weights > heaviest_bare + 200)
        place = row - origin[0], line.columns - origin[1]
        marks[place] = np.maximum(marks[place], band * np.where(is_dot, DOT, np.where(is_written_on, WRITTEN_ON, BARE)))


def _bare_profile(strip: Array) -> Array:
    """The usual ink across a line, leaving out its corners and the gaps that a black and white scan makes."""
    inner = strip[:, 2 * BAND : -2 * BAND]
    is_inked = inner[3:-3].max(axis=0) > FAINTEST_LINE
    return np.sort(inner[:, is_inked])[:, is_inked.sum() // 2] if is_inked.any() else np.zeros(len(strip))


def _erase(ink: Array, marks: Array) -> None:
    """Of the ink on the lines, keep what belongs to a stroke beside them, or is itself as long as a stroke."""
    ink[marks == BARE] = 0
    if not ink[marks > 0].any():
        return
    count, labels, stats, _ = cv2.connectedComponentsWithStats((ink > INK).view(np.uint8))
    off_the_line = np.bincount(labels[marks <= DOT], minlength=count)
    is_stroke = (off_the_line >= 4) | (stats[:, 2:4].max(axis=1) > 2.5 * PX)
    is_stroke[0] = False
    ink[(marks > 0) & ~cv2.dilate(is_stroke[labels].view(np.uint8), pixels.square(3)).view(bool)] = 0
