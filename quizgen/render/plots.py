"""A `Plot` as SVG: its axes, layers and labels put together, with a legend on the right."""

import math
from collections.abc import Iterator, Sequence
from functools import partial

from quizgen.core.figures import Bars, Layer, Plot
from quizgen.messages import plain_text
from quizgen.render import plot_labels, plot_layers, plot_paths
from quizgen.render.plot_axes import framing
from quizgen.render.plot_labels import Label, Say
from quizgen.render.plot_layers import MARKER, SAMPLE, SHADE, Shape
from quizgen.render.templating import Templates

FONTS = "'Libertinus Serif', 'Noto Serif CJK SC', Georgia, serif"
TICK = 3.5
"""The length of a tick's mark."""
GAP = 4
"""The room between two texts, and round the picture."""


def svg(plot: Plot, templates: Templates) -> str:
    say = partial(plain_text, translate=templates.translate)
    axes = framing(plot)
    width, height = axes.x.length, axes.y.length
    bars = [layer for layer in plot.layers if isinstance(layer, Bars)]
    drawn = [(layer, shape) for layer in plot.layers for shape in plot_layers.shapes(layer, axes, bars) if shape.path]
    shapes = sorted((shape for _, shape in drawn), key=lambda shape: shape.height)
    seen = {id(layer): layer for layer, shape in drawn if shape.height != SHADE}
    names = list(plot_labels.names(plot.layers, axes, say))
    legend = list(_legend(list(seen.values()), width + 9, bars, say))

    x_ticks, y_ticks = plot_labels.x_ticks(plot, axes, say), plot_labels.y_ticks(axes)
    rules = [[0, 1j * height, width + 1j * height]]
    rules += [[complex(tick.at.real, height + out) for out in (0, TICK)] for tick in x_ticks]
    rules += [[complex(-out, tick.at.imag) for out in (0, TICK)] for tick in y_ticks]
    rules += [axes.places([(axes.x.low, 0), (axes.x.high, 0)]).tolist()] if bars and axes.y.low < 0 else []
    bottom = max(((tick.at + tick.size / 2).imag for tick in x_ticks), default=height + TICK)
    left = min((tick.at - tick.size).real for tick in y_ticks) - GAP
    x_title = Label(say(plot.x), width / 2).below(bottom + 1)
    y_title = Label(say(plot.y), -height / 2)  # It is placed on a page that is turned a quarter to the left.
    y_title = y_title.below(left - y_title.size.imag)

    corners = [complex(left - y_title.size.imag, (height + side * y_title.size.real) / 2) for side in (-1, 1)]
    corners += [label.at + side * label.size / 2 for label in (*x_ticks, x_title, *names) for side in (-1, 1)]
    corners += [-3j, width + GAP, *(label.at + label.size.real + GAP + 0.5j * label.size.imag for _, label in legend)]
    return templates.render(
        "pages/plot.svg.j2",
        box=_box(corners),
        fonts=FONTS,
        frame=plot_paths.rectangle(0, complex(width, height)),
        rules="".join(map(plot_paths.through, rules)),
        under_names=[shape for shape in shapes if shape.height < MARKER],
        over_names=[shape for shape in shapes if shape.height == MARKER],
        hatches={shape.hatch for shape in (*shapes, *(sample for sample, _ in legend))},
        halos="".join(plot_paths.rectangle(name.at - _halo(name), name.at + _halo(name)) for name in names),
        names=names,
        legend=legend,
        x_labels=[*x_ticks, x_title],
        y_ticks=y_ticks,
        y_title=y_title,
    )


def _legend(layers: Sequence[Layer], left: float, bars: Sequence[Bars], say: Say) -> Iterator[tuple[Shape, Label]]:
    """The sample and the label of each layer that has one, from the top down."""
    top: float = GAP
    for layer in layers:
        if text := say(layer.label):
            label = Label(text, left + SAMPLE + 7).below(top)
            yield plot_layers.sample(layer, complex(left + SAMPLE / 2, label.at.imag), bars), label
            top += label.size.imag + GAP


def _halo(name: Label) -> complex:
    """From the middle to a corner of the pale patch that keeps lines from running through a name."""
    return name.size / 2 - 1j


def _box(corners: Sequence[complex]) -> tuple[int, int, int, int]:
    """The left, top, width and height of a picture that holds these places."""
    xs, ys = [corner.real for corner in corners], [corner.imag for corner in corners]
    left, top = math.floor(min(xs)) - GAP, math.floor(min(ys)) - GAP
    return left, top, math.ceil(max(xs)) + GAP - left, math.ceil(max(ys)) + GAP - top
