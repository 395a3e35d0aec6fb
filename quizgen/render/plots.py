"""A `Plot` as SVG, legible in black and white."""

import io
import re
import threading
import warnings
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from quizgen.core.figures import Bars, Contour, Curve, Plot, Points
from quizgen.messages import Translate, plain_text
from quizgen.render.text_math import columns

MARKERS = [("o", "black"), ("s", "white"), ("^", "0.55"), ("D", "white"), ("X", "black"), ("*", "white")]
LINES = [("-", 1.3, "black"), ("--", 1.1, "black"), (":", 0.9, "0.3"), ("-.", 1.0, "0.3")]
FILLS = [
    ("white", ""),
    ("0.7", ""),
    ("0.15", ""),
    ("white", "////"),
    ("0.45", ""),
    ("white", "xxxx"),
    ("white", "...."),
]
FONTS = "'Libertinus Serif', 'Noto Serif CJK SC', Georgia, serif"
STYLE: dict[Any, Any] = {
    "svg.fonttype": "none",
    "svg.hashsalt": "quizgen",
    "font.size": 10,
    "axes.linewidth": 0.6,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "text.parse_math": False,
    "hatch.linewidth": 0.5,
}
HALO = {"boxstyle": "round,pad=0.05", "facecolor": "white", "edgecolor": "none", "alpha": 0.8}
SIDES = [(1, 1), (-1, 1), (1, -1), (-1, -1), (0, 1.2), (0, -1.2), (1.2, 0), (-1.2, 0)]
CLEAR = 12
"""A name this many points from everything else is clear."""
GRID = 120
WIDTH, HEIGHT = 3.3, 2.3
"""The most that the axes take, in inches. Margins are fixed, as measuring them would double the cost."""
_lock = threading.Lock()
"""matplotlib's settings are global."""


def svg(plot: Plot, translate: Translate) -> str:
    import matplotlib
    from matplotlib.figure import Figure
    from matplotlib.ticker import MaxNLocator

    say = partial(plain_text, translate=translate)
    (left, right), (bottom, top) = frame = _frame(plot)
    aspect = (right - left) / (top - bottom)
    width, height = (min(WIDTH, HEIGHT * aspect), min(HEIGHT, WIDTH / aspect)) if plot.equal_scales else (WIDTH, 1.8)
    labels = [say(layer.label) for layer in plot.layers if layer.label]
    legend = 0.55 + 0.075 * max(map(columns, labels)) if labels else 0.15
    size = 0.65 + width + legend, 0.55 + height
    with _lock, matplotlib.rc_context(STYLE), warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)  # Text stays text, so matplotlib's fonts need not have its glyphs.
        figure = Figure(size)
        axes = figure.add_axes((0.65 / size[0], 0.45 / size[1], width / size[0], height / size[1]))
        axes.set(xlim=frame[0], ylim=frame[1], xlabel=say(plot.x), ylabel=say(plot.y))
        axes.xaxis.set_label_coords(0.5, -0.26 / height)
        axes.yaxis.set_label_coords(-0.45 / width, 0.5)
        for axis, inches, (low, high) in zip((axes.xaxis, axes.yaxis), (width, height), frame, strict=True):
            axis.set_major_locator(
                MaxNLocator(max(3, round(2.6 * inches)), steps=[1, 2, 5, 10], integer=high - low > 2)
            )
        bars = [layer for layer in plot.layers if isinstance(layer, Bars)]
        if plot.ticks is not None or bars:
            ticks = plot.ticks or {
                i: str(i) for i in range(1, len(bars[0].heights) + 1, 1 + len(bars[0].heights) // 16)
            }
            axes.set_xticks([float(place) for place in ticks], [say(text) for text in ticks.values()])
        for layer in plot.layers:
            if isinstance(layer, Bars):
                _bars(axes, layer, [other is layer for other in bars].index(True), len(bars), say(layer.label))
            elif isinstance(layer, Points):
                _points(axes, layer, say)
            elif isinstance(layer, Curve):
                _curve(axes, layer, say)
            else:
                _contour(axes, layer, say)
        _names(axes, [layer for layer in plot.layers if isinstance(layer, Points)], say)
        if labels:
            axes.legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False, handlelength=1.6)
        file = io.StringIO()
        figure.savefig(file, format="svg", metadata={"Date": None, "Creator": None, "Format": None, "Type": None})
    drawing = file.getvalue()
    return re.sub(r"'DejaVu Sans'[^;\"]*", FONTS, drawing[drawing.index("<svg") :])


def _floats(values: Any) -> Any:
    return np.array(list(values), dtype=float)


def _frame(plot: Plot) -> list[tuple[float, float]]:
    """The limits of both axes. With equal scales, neither is shorter than 0.6 of the other."""
    corners = [_floats(layer.xy).reshape(-1, 2) for layer in plot.layers if isinstance(layer, Points | Curve)]
    bars = [_floats(layer.heights) for layer in plot.layers if isinstance(layer, Bars)]
    corners += [
        np.array([[0.6, min(heights.min(), 0)], [len(heights) + 0.4, max(heights.max(), 0)]]) for heights in bars
    ]
    low, high = np.vstack(corners).min(axis=0), np.vstack(corners).max(axis=0)
    spans = np.where(high > low, high - low, 1)
    if plot.equal_scales:
        spans = np.maximum(spans, 0.6 * spans.max()) + 0.14 * spans.max()
    (left, bottom), (right, top) = (low + high) / 2 - 0.58 * spans, (low + high) / 2 + 0.58 * spans
    return [(left, right), (0 if low[1] == 0 and not plot.equal_scales and bars else bottom, top)]


def _points(axes: Any, layer: Points, say: Any) -> None:
    marker, fill = MARKERS[layer.style % len(MARKERS)]
    xy = _floats(layer.xy).reshape(-1, 2)
    areas = (70 if marker == "*" else 28) * (_floats(layer.sizes) if len(layer.sizes) else 1)
    axes.scatter(
        *xy.T, s=areas, marker=marker, c=fill, edgecolors="black", linewidths=0.7, label=say(layer.label), zorder=3
    )


def _names(axes: Any, layers: Sequence[Points], say: Any) -> None:
    """Write each name on the side of its marker that is clearest of other markers and names."""
    names: dict[tuple[float, float, bool], list[str]] = {}
    for layer in layers:
        is_bare = len(layer.sizes) > 0 and not any(layer.sizes)
        for (x, y), name in zip(_floats(layer.xy).reshape(-1, 2), layer.names, strict=False):
            names.setdefault((x, y, is_bare), []).append(say(name))
    scale = 72 / axes.figure.dpi
    taken = [axes.transData.transform(xy) * scale for layer in layers for xy in _floats(layer.xy).reshape(-1, 2)]
    for (x, y, is_bare), together in names.items():
        text, at = ", ".join(together), axes.transData.transform((x, y)) * scale
        others = np.array([place for place in taken if np.abs(place - at).max() > 0.1] or [at + 1000])
        offsets = np.zeros((1, 2)) if is_bare else np.array(SIDES) * [3.5 + 2.6 * columns(text), 7.5]
        clearances = np.linalg.norm(at + offsets[:, None] - others, axis=2).min(axis=1)
        offset = offsets[clearances.clip(max=CLEAR).argmax()]
        taken.append(at + offset)
        axes.annotate(
            text, (x, y), xytext=offset, textcoords="offset points", ha="center", va="center", zorder=2.5, bbox=HALO
        )


def _curve(axes: Any, layer: Curve, say: Any) -> None:
    dashes, width, colour = LINES[layer.style % len(LINES)]
    xy = _floats(layer.xy).reshape(-1, 2)
    axes.plot(*xy.T, linestyle=dashes, linewidth=width, color=colour, label=say(layer.label))
    if layer.arrow:
        head = {"arrowstyle": "-|>", "color": colour, "linewidth": width, "shrinkA": 0, "shrinkB": 0}
        axes.annotate("", xy[-1], xy[-1] + (xy[-2] - xy[-1]) * 0.01, arrowprops=head)


def _contour(axes: Any, layer: Contour, say: Any) -> None:
    dashes, width, colour = LINES[layer.style % len(LINES)]
    x, y = np.meshgrid(*(np.linspace(low, high, GRID) for low, high in (axes.get_xlim(), axes.get_ylim())))
    values = np.broadcast_to(np.array(layer.field(x, y), dtype=float), x.shape) - float(layer.level)
    if layer.shade and values.max() > 0:
        axes.contourf(x, y, values, [0, np.inf], colors=["0.88"])
    if values.min() < 0 < values.max():
        axes.contour(x, y, values, [0], colors=colour, linewidths=width, linestyles=dashes)
    axes.plot([], [], linestyle=dashes, linewidth=width, color=colour, label=say(layer.label))


def _bars(axes: Any, layer: Bars, position: int, count: int, label: str) -> None:
    fill, hatch = FILLS[position % len(FILLS)] if count > 1 else FILLS[1]
    width = 0.8 / count
    starts = np.arange(len(layer.heights)) + 0.6 + position * width
    heights = np.outer(_floats(layer.heights), [0, 1, 1, 0]).ravel()
    outline = (starts[:, None] + np.array([0, 0, width, width])).ravel()
    axes.fill(outline, heights, facecolor=fill, hatch=hatch, edgecolor="black", linewidth=0.5, label=label)
