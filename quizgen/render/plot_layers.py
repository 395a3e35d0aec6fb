"""How each layer of a plot looks, on the axes and in the legend. The styles differ in black and white."""

import cmath
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from quizgen.core.figures import Bars, Contour, Curve, Layer, Points
from quizgen.render import plot_paths as paths
from quizgen.render.plot_axes import Axes


@dataclass(frozen=True)
class Shape:
    """An SVG path and its paint. A `hatch` names a pattern of the template. A shape of greater `height` lies on top."""

    height: int
    fill: str = "none"
    stroke: str = "black"
    width: float = 0.7
    dashes: str = ""
    hatch: str = ""
    path: str = ""


SHADE, BAR, LINE, MARKER = range(4)
"""The heights of shapes. The names of points lie between the lines and the markers."""
SHADING = Shape(SHADE, "#e0e0e0", "none")
LINES = [
    Shape(LINE, width=1.3),
    Shape(LINE, width=1.1, dashes="4 1.8"),
    Shape(LINE, stroke="#4d4d4d", width=0.9, dashes="0.9 1.5"),
    Shape(LINE, stroke="#4d4d4d", width=1, dashes="6.4 1.6 1 1.6"),
]
FILLS = [
    Shape(BAR, fill, width=0.5, hatch=hatch)
    for fill, hatch in [
        ("white", ""),
        ("#b3b3b3", ""),
        ("#262626", ""),
        ("white", "stripes"),
        ("#737373", ""),
        ("white", "crosses"),
        ("white", "dots"),
    ]
]
RADIUS = 2.65
MARKERS: list[tuple[str, Sequence[complex]]] = [
    ("black", []),
    ("white", [1 + 1j, -1 + 1j, -1 - 1j, 1 - 1j]),
    ("#8c8c8c", [-1j, 1 + 1j, -1 + 1j]),
    ("white", [1.4, 1.4j, -1.4, -1.4j]),
    ("black", [corner * 1j**turn for turn in range(4) for corner in (0.5, 1 + 0.5j, 0.5 + 1j)]),
    ("white", [cmath.rect(0.6 if n % 2 else 1.6, math.pi * (n / 5 - 0.5)) for n in range(10)]),
]
"""The fill and the corners, in radii, of a disc (which has none), a square, a triangle, a diamond, a cross and a star."""
SAMPLE = 16
"""The width of a layer's sample in the legend."""


def shapes(layer: Layer, axes: Axes, bars: Sequence[Bars]) -> Iterator[Shape]:
    """What a layer draws on the axes. `bars` are all the layers that stand side by side."""
    match layer:
        case Points():
            places = axes.places(layer.xy)
            areas = np.broadcast_to(np.array(layer.sizes if len(layer.sizes) else 1, dtype=float), places.shape)
            is_shown = (areas > 0) & ~np.isnan(places)
            yield _markers(layer, places[is_shown].tolist(), areas[is_shown].tolist())
        case Curve():
            places = axes.places(layer.xy)
            yield (line := _line(layer, paths.line(places)))
            if layer.arrow:
                yield replace(line, height=MARKER, fill=line.stroke, dashes="", path=paths.arrowhead(places))
        case Contour():
            level, above = paths.contour(layer, axes)
            yield replace(SHADING, path=above)
            yield _line(layer, level)
        case Bars():
            width = 0.8 / len(bars)
            starts = np.arange(len(layer.heights)) + 0.6 + _position(layer, bars) * width
            feet = axes.places((start, 0) for start in starts).tolist()
            tops = axes.places(zip(starts + width, layer.heights, strict=True)).tolist()
            outlines = (paths.rectangle(foot, top) for foot, top in zip(feet, tops, strict=True) if not np.isnan(top))
            yield _bars(layer, bars, "".join(outlines))


def sample(layer: Layer, middle: complex, bars: Sequence[Bars]) -> Shape:
    """What stands for a layer in the legend."""
    if isinstance(layer, Points):
        return _markers(layer, [middle], [1])
    if isinstance(layer, Bars):
        return _bars(layer, bars, paths.rectangle(middle - SAMPLE / 2 - 3.5j, middle + SAMPLE / 2 + 3.5j))
    return _line(layer, paths.through([middle - SAMPLE / 2, middle + SAMPLE / 2]))


def _markers(layer: Points, places: Sequence[complex], areas: Sequence[float]) -> Shape:
    fill, corners = MARKERS[layer.style % len(MARKERS)]
    outlines = (
        paths.polygon(at + radius * corner for corner in corners) if corners else paths.circle(at, radius)
        for at, radius in zip(places, (RADIUS * math.sqrt(area) for area in areas), strict=True)
    )
    return Shape(MARKER, fill, path="".join(outlines))


def _line(layer: Curve | Contour, path: str) -> Shape:
    return replace(LINES[layer.style % len(LINES)], path=path)


def _bars(layer: Bars, bars: Sequence[Bars], path: str) -> Shape:
    return replace(FILLS[_position(layer, bars) % len(FILLS) if len(bars) > 1 else 1], path=path)


def _position(layer: Bars, bars: Sequence[Bars]) -> int:
    return [other is layer for other in bars].index(True)
