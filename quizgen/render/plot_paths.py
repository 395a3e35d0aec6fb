"""The lines and outlines of a plot as the data of short SVG paths. Places are complex numbers, as in `plot_axes`."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from quizgen.core.figures import Contour
from quizgen.render.plot_axes import Axes

GRID = 120
"""A field is sampled this many times along each axis."""
TOLERANCE = 0.08
"""How many points a simplified line may stray, which is a dot of a 900 dpi printer."""
HUGE = 1e100
"""Stands for an infinite value of a field, which is still on one side of the level."""


def through(places: Iterable[complex]) -> str:
    return "M" + " ".join(f"{round(z.real, 1):g} {round(z.imag, 1):g}" for z in places)


def polygon(corners: Iterable[complex]) -> str:
    return through(corners) + "z"


def rectangle(corner: complex, opposite: complex) -> str:
    return polygon([corner, complex(opposite.real, corner.imag), opposite, complex(corner.real, opposite.imag)])


def circle(centre: complex, radius: float) -> str:
    arc, width = f"a{radius:.2f} {radius:.2f} 0 0 0", 2 * round(radius, 2)
    return f"{through([centre])}m-{radius:.2f} 0{arc} {width:g} 0{arc} -{width:g} 0z"


def line(places: Any) -> str:
    """A line through an array of places, with a gap at each NaN."""
    pieces = (piece[~np.isnan(piece)] for piece in np.split(places, np.flatnonzero(np.isnan(places))))
    return "".join(through(_simplified(piece).tolist()) for piece in pieces if len(piece) > 1)


def arrowhead(places: Any) -> str:
    """At the end of a line. One that never leaves its place has no direction, and so no head."""
    places = places[~np.isnan(places)]
    earlier = places[abs(places - places[-1:]) > 1e-6]
    if not len(earlier):
        return ""
    tip = complex(places[-1])
    back = (earlier[-1] - tip) / abs(earlier[-1] - tip)
    return polygon([tip, tip + back * (4.5 + 2j), tip + back * (4.5 - 2j)])


def contour(layer: Contour, axes: Axes) -> tuple[str, str]:
    """The line on which the field has its level, and the outline of its shaded side. Neither goes where it is NaN."""
    from contourpy import contour_generator

    x, y = np.meshgrid(*(np.linspace(axis.low, axis.high, GRID) for axis in (axes.x, axes.y)))
    with np.errstate(all="ignore"):
        heights = np.asarray(layer.field(x, y), dtype=float) - float(layer.level)
    heights = np.broadcast_to(heights.clip(-HUGE, HUGE), x.shape)
    tracer: Any = contour_generator(x, y, heights, line_type="Separate", fill_type="ChunkCombinedOffset")
    level = "".join(line(axes.places(piece)) for piece in tracer.lines(0)) if (heights < 0).any() else ""
    if not layer.shade:
        return level, ""
    (corners,), (starts,) = tracer.filled(0, np.inf)
    rings = [] if corners is None else np.split(axes.places(corners), starts[1:-1])
    return level, "".join(line(ring) + "z" for ring in rings)


def _simplified(places: Any) -> Any:
    """Douglas and Peucker's method: each chord is split at the place farthest from it, until all are near enough."""
    is_kept = np.zeros(len(places), dtype=bool)
    is_kept[[0, -1]] = True
    while not is_kept.all():
        kept, chord = np.flatnonzero(is_kept), is_kept[:-1].cumsum() - 1
        start = places[kept[chord]]
        along, offset = places[kept[chord + 1]] - start, places[:-1] - start
        share = ((offset * along.conj()).real / (abs(along) ** 2 + 1e-12)).clip(0, 1)
        distance = abs(offset - share * along)
        is_split = (distance > TOLERANCE) & (distance == np.maximum.reduceat(distance, kept[:-1])[chord])
        if not is_split.any():
            break
        is_kept[:-1] |= is_split
    return places[is_kept]
