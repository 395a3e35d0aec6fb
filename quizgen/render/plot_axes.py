"""A plot's two axes: the ranges that frame its data, their lengths on the page, and their ticks.

A place on the page is a complex number, in points from the top left corner of the axes, with y downwards.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from itertools import count
from typing import Any

import numpy as np

from quizgen.core.figures import Bars, Curve, Plot, Points
from quizgen.render.text_math import RAISED, columns

WIDTH, HEIGHT = 238, 166
"""The most that the axes take."""
CHART_HEIGHT = 130
"""The height of axes whose scales may differ."""
TICK_SPACING = 27.7
"""An axis has about one tick in this many points at most."""


def text_width(text: str) -> float:
    """An estimate, as the reader's program chooses the font."""
    return 5.4 * columns(text) + 2.5 * sum(map(str.isupper, text))


@dataclass(frozen=True)
class Axis:
    """The values from `low` to `high`, spread over `length` points."""

    low: float
    high: float
    length: float

    def distance(self, value: Any) -> Any:
        """How far along the axis a value lies, or each of an array."""
        return (value - self.low) / (self.high - self.low) * self.length

    def ticks(self, *, side_by_side: bool) -> dict[float, str]:
        """Round values and their labels: at least two, and as many as have room."""
        span = self.high - self.low
        least = span / max(3, round(self.length / TICK_SPACING))
        finer: dict[float, str] = {}
        for step in _round_steps(1 if span > 2 and least < 1 else least):
            values = [
                n * step for n in range(math.ceil(self.low / float(step)), math.floor(self.high / float(step)) + 1)
            ]
            ticks = dict(zip(map(float, values), _labels(values, step), strict=True))
            if len(ticks) < 2 and finer:
                break
            finer, room = ticks, float(step) / span * self.length
            if step >= least and not (side_by_side and max(map(text_width, ticks.values()), default=0) + 4 > room):
                break
        return finer


@dataclass(frozen=True)
class Axes:
    x: Axis
    y: Axis

    def places(self, xy: Any) -> Any:
        """Where these pairs of values lie on the page. A pair that is not finite has the place NaN."""
        x, y = _pairs(xy).T
        return self.x.distance(x) + 1j * (self.y.length - self.y.distance(y))


def framing(plot: Plot) -> Axes:
    """Axes with a margin round the points, curves and bars. With equal scales, neither is much shorter than the other."""
    corners = [_pairs(layer.xy) for layer in plot.layers if isinstance(layer, Points | Curve)]
    bars = [layer.heights for layer in plot.layers if isinstance(layer, Bars)]
    corners += [_pairs([(0.6, 0), (len(heights) + 0.4, 0), *enumerate(heights, 1)]) for heights in bars]
    seen = np.vstack([np.empty((0, 2)), *corners])
    seen = seen[~np.isnan(seen[:, 0])]
    low, high = (seen.min(axis=0), seen.max(axis=0)) if len(seen) else (-np.ones(2), np.ones(2))
    if named := [float(place) for place in plot.ticks or ()]:
        low[0], high[0] = min(low[0], *named), max(high[0], *named)
    size = np.maximum(abs(low), abs(high))
    # Values that differ only by rounding count as one.
    spans = np.where(high - low > 1e-12 * size, high - low, np.maximum(1, size / 1000))
    if plot.equal_scales:
        spans = np.maximum(spans, 0.6 * spans.max()) + 0.14 * spans.max()
    (left, bottom), (right, top) = (((low + high) / 2 + side * spans).tolist() for side in (-0.58, 0.58))
    if not plot.equal_scales:
        return Axes(Axis(left, right, WIDTH), Axis(0 if bars and low[1] == 0 else bottom, top, CHART_HEIGHT))
    scale = min(WIDTH / (right - left), HEIGHT / (top - bottom))
    return Axes(Axis(left, right, scale * (right - left)), Axis(bottom, top, scale * (top - bottom)))


def _pairs(xy: Any) -> Any:
    pairs = np.array(xy if isinstance(xy, np.ndarray) else list(xy), dtype=float).reshape(-1, 2)
    pairs[~np.isfinite(pairs).all(axis=1)] = np.nan
    return pairs


def _round_steps(least: float) -> Iterator[Decimal]:
    """1, 2, 5, 10, 20… times a power of ten, from the power that is not above `least`."""
    return (Decimal(digit).scaleb(power) for power in count(math.floor(math.log10(least))) for digit in (1, 2, 5))


def _labels(values: list[Decimal], step: Decimal) -> list[str]:
    """With the decimals of the step, or with a power of ten where that saves a row of zeros."""
    power = max(map(abs, values), default=step).adjusted()
    if power > -5 and step.adjusted() < 5:
        return [f"{value:f}".replace("-", "−") for value in values]
    times = "×10" + str(power).replace("-", "−").translate(RAISED)
    return [f"{value.scaleb(-power):f}{times}".replace("-", "−") if value else "0" for value in values]
