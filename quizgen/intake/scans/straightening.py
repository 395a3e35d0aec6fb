"""Undo a page's perspective by its markers, and its curl by following its print inwards from them."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from quizgen.exams.page_marks import MM, PAGE_SIZES
from quizgen.intake.scans import landmarks, pixels
from quizgen.intake.scans.pixels import PX, Array, Grey

STEP = 32
"""The bend is kept for points this many pixels apart on the straightened page."""


@dataclass(frozen=True)
class _Pass:
    """Tiles of side `tile` are sought within `reach`, at one `shrink`th of the page's resolution. The bend is expected
    to be a sum of `waves`, each with a height and a length. Lengths are in millimetres."""

    shrink: int
    tile: float
    reach: float
    waves: tuple[tuple[float, float], ...]
    enough: float
    """The pass is repeated if it moves a tile by more than this."""


COARSE = _Pass(4, 26, 9, ((3.5, 80), (0.4, 25)), 1.2)
FINE = _Pass(2, 16, 1.8, ((0.5, 40), (0.2, 14)), 0.6)
MOST_ROUNDS = 3
LEAST_MATCH = 0.35
"""The correlation below which a tile is taken to be hidden or written over."""


def page_shape(size: str) -> tuple[int, int]:
    width, height = PAGE_SIZES[size]
    return round(height / MM * PX), round(width / MM * PX)


def straighten(image: Grey, size: str, anchors: tuple[Array, Array], printed: Array, near: Array) -> Array:
    """The page at `DPI`, on white. `printed` is what is known of its print, which matters most where `near` is set."""
    sheet = _Sheet(image, size, *anchors)
    if near.any():
        for how in (COARSE, FINE):
            wanted = _ink(pixels.resized(printed, 1 / how.shrink))
            for _ in range(MOST_ROUNDS):
                if sheet.follow(how, wanted, near if how is FINE else None) < how.enough:
                    break
    page = pixels.evenly_lit(sheet.render(1), PX)
    return pixels.whitened(page, _black(page, anchors[0]))


def _ink(image: Array) -> Array:
    return pixels.blurred(255 - image.astype(np.float32), 0.8)


def _black(page: Array, corners: Array) -> float:
    """The brightness of solid print."""
    squares = (corners.reshape(-1, 4, 2) * PX).astype(int).clip(0)
    patches = [page[top:bottom, left:right] for (left, top), _, (right, bottom), _ in squares]
    return float(np.median([np.percentile(patch, 15) for patch in patches]))


class _Sheet:
    """The point p of the page, in millimetres, is at view(p + bend(p)) in the picture."""

    def __init__(self, image: Grey, size: str, on_page: Array, in_picture: Array) -> None:
        self.shape, self.anchors = page_shape(size), on_page
        self.view = landmarks.fit_view(on_page, in_picture)
        sides = np.linalg.norm(in_picture[0::4] - in_picture[2::4], axis=1)
        self.mm = float(np.median(sides / np.linalg.norm(on_page[0::4] - on_page[2::4], axis=1)))
        self.halvings: list[Array] = [image]
        rows, columns = ((np.arange(-1, length // STEP + 2) + 0.5) * STEP / PX for length in self.shape)
        self.points = np.stack(np.meshgrid(columns, rows), axis=-1)
        offsets = landmarks.projected(in_picture, np.linalg.pinv(self.view)) - on_page
        # A marker's corners are less exact than its middle, and a flat page should not be bent to their errors.
        noise = np.full(len(on_page), 0.25**2)
        self.bend = np.stack([self._spread(COARSE, on_page, offsets[:, axis], noise) for axis in (0, 1)], axis=-1)

    def render(self, shrink: int) -> Array:
        ratio = self.mm * shrink / PX
        level = max(0, int(np.log2(ratio * 1.15)))
        while len(self.halvings) <= level:
            self.halvings.append(pixels.resized(self.halvings[-1], 0.5))
        source = self.halvings[level]
        if ratio / 2**level > 1.3:
            source = cv2.GaussianBlur(source, (3, 3), 0.38 * ratio / 2**level)
        places = (landmarks.projected(self.points + self.bend, self.view) + 0.5) / 2**level - 0.5
        step = STEP // shrink
        x, y = (cv2.resize(places[..., axis].astype(np.float32), None, fx=step, fy=step) for axis in (0, 1))
        page = cv2.remap(source, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        return page[step : step + round(self.shape[0] / shrink), step : step + round(self.shape[1] / shrink)]

    def follow(self, how: _Pass, wanted: Array, near: Array | None) -> float:
        """Bend the sheet to match the print. Gives how far it moved.

        A table matches itself one row further down, so the tile whose place is best known is always matched next, and
        narrows the places of those round it. A tile that still has two likely places tells nothing.
        """
        mm = PX / how.shrink
        tiles = _match_tiles(how, wanted, _ink(pixels.evenly_lit(self.render(how.shrink), mm)), near)
        held = self.anchors.reshape(-1, 4, 2).mean(axis=1)
        points = np.vstack([held, *(middle for middle, _ in tiles)])
        mean = np.zeros((2, len(points)))
        covariance = np.stack([_covariance(how.waves, points, points)] * 2)
        values, noise = np.zeros_like(mean), np.full_like(mean, np.inf)

        def learn(axis: int, index: int, value: float, variance: float) -> None:
            values[axis, index], noise[axis, index] = value, variance
            shared = covariance[axis, index].copy()
            gain = shared / (shared[index] + variance)
            mean[axis] += gain * (value - mean[axis, index])
            covariance[axis] -= np.outer(gain, shared)

        for index in range(len(held)):
            for axis in (0, 1):
                learn(axis, index, 0, 0.15**2)
        for _ in range(2):
            waiting = np.isinf(noise.max(axis=0))
            while waiting.any():
                variances = covariance.diagonal(axis1=1, axis2=2)
                index = int(np.where(waiting, variances.sum(axis=0), np.inf).argmin())
                waiting[index] = False
                shifts = _shifts(tiles[index - len(held)][1], mean[:, index] * mm, variances[:, index] * mm**2)
                for axis, shift in enumerate(shifts):
                    if shift is not None and np.isinf(noise[axis, index]):
                        learn(axis, index, shift / mm, (0.35 / mm) ** 2)
        known = np.isfinite(noise)
        change = np.stack([self._spread(how, points[k], values[a, k], noise[a, k]) for a, k in enumerate(known)], -1)
        self.bend += change
        return float(np.abs(values).max())

    def _spread(self, how: _Pass, points: Array, values: Array, noise: Array) -> Array:
        """Values at some points, carried smoothly over the page."""
        weights = np.linalg.solve(_covariance(how.waves, points, points) + np.diag(noise), values)
        spread = np.zeros(self.points.shape[:2])
        for height, length in how.waves:
            across = np.exp(-0.5 * ((self.points[0, :, :1] - points[:, 0]) / length) ** 2)
            down = np.exp(-0.5 * ((self.points[:, 0, 1:] - points[:, 1]) / length) ** 2)
            spread += height**2 * np.einsum("yn,xn->yx", down * weights, across)
        return spread


def _covariance(waves: Sequence[tuple[float, float]], some: Array, others: Array) -> Array:
    squares = ((some[:, None] - others[None]) ** 2).sum(axis=-1)
    return np.asarray(sum(height**2 * np.exp(-0.5 * squares / length**2) for height, length in waves))


def _match_tiles(how: _Pass, wanted: Array, seen: Array, near: Array | None) -> list[tuple[Array, Array]]:
    """For each tile with print, the middle of that print, and how well it matches at each shift."""
    mm = PX / how.shrink
    side, reach = round(how.tile * mm), round(how.reach * mm)
    seen = cv2.copyMakeBorder(seen, reach, reach + 2, reach, reach + 2, cv2.BORDER_CONSTANT, value=0)
    tiles = []
    for top in range(round(8 * mm), wanted.shape[0] - side, side * 7 // 8):
        for left in range(round(14 * mm), wanted.shape[1] - side, side * 7 // 8):
            x, y, length = (value * how.shrink for value in (left, top, side))
            if near is not None and not near[y : y + length : 8, x : x + length : 8].any():
                continue
            tile = wanted[top : top + side, left : left + side]
            moments = cv2.moments(tile)
            if moments["m00"] < 255 * 2 * mm**2:
                continue
            area = seen[top : top + side + 2 * reach, left : left + side + 2 * reach]
            scores = cv2.matchTemplate(area, tile, cv2.TM_CCOEFF_NORMED)
            if scores.max() > LEAST_MATCH:
                middle = np.array([moments["m10"], moments["m01"]]) / moments["m00"] + (left, top) + 0.5
                tiles.append((middle / mm, scores))
    return tiles


def _shifts(scores: Array, expected: Array, variances: Array) -> list[float | None]:
    """A tile's shift along each axis, in pixels, where its scores and what is expected leave just one."""
    reach = len(scores) // 2
    steps = np.arange(-reach, reach + 1)
    across, down = ((steps - expected[axis]) ** 2 / (2 * (2 * variances[axis] + 1)) for axis in (0, 1))
    belief = 25 * scores - across - down[:, None]
    row, column = divmod(int(belief.argmax()), len(steps))
    if (
        scores[row, column] < max(LEAST_MATCH, 0.6 * scores.max())
        or not 0 < min(row, column) <= max(row, column) < 2 * reach
    ):
        return [None, None]
    weights = np.exp(belief - belief[row, column])
    shifts: list[float | None] = []
    for axis, best, line in ((0, column, scores[row]), (1, row, scores[:, column])):
        shares = weights.sum(axis=axis)
        before, peak, after = line[best - 1 : best + 2]
        curve = 2 * peak - before - after
        is_clear = shares[max(0, best - 2) : best + 3].sum() > 0.97 * shares.sum() and curve > 0.03 * peak
        shifts.append(best - reach + float(np.clip((after - before) / (2 * curve), -1, 1)) if is_clear else None)
    return shifts
