"""Where a plot's text stands: along its axes and beside its points. Places are complex numbers, as in `plot_axes`."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from quizgen.core.figures import Bars, Curve, Layer, Plot, Points, Text
from quizgen.render.plot_axes import Axes, text_width

LINE = 11
"""The height of a line of text."""
SIDES = np.array([(1, -1), (-1, -1), (1, 1), (-1, 1), (0, -1.2), (0, 1.2), (1.2, 0), (-1.2, 0)])
"""Where a name may stand beside its marker, the best first."""
CLEAR = 12
"""A name this many points from everything else is clear."""
THINNER = 5
"""A name may stand this much nearer to a curve than to a marker or a name."""

Say = Callable[[Text], str]


@dataclass(frozen=True)
class Label:
    """Text whose middle is level with `at`."""

    text: str
    at: complex = 0

    @cached_property
    def size(self) -> complex:
        lines = self.text.splitlines()
        return complex(max(map(text_width, lines), default=0), LINE * len(lines))

    @property
    def lines(self) -> list[tuple[str, float, float]]:
        """Each line, with its x and the y of its baseline."""
        lines, x, y = self.text.splitlines(), round(self.at.real, 1), self.at.imag + 3
        return [(line, x, round(y + LINE * (n - (len(lines) - 1) / 2), 1)) for n, line in enumerate(lines)]

    def overlaps(self, other: "Label") -> bool:
        apart, reach = self.at - other.at, (self.size + other.size) / 2
        return abs(apart.real) < reach.real and abs(apart.imag) < reach.imag - 1

    def below(self, y: float) -> "Label":
        return replace(self, at=complex(self.at.real, y + self.size.imag / 2))


def x_ticks(plot: Plot, axes: Axes, say: Say) -> list[Label]:
    """The plot's own ticks, or else the numbers of its bars, or else round numbers. Crowded ones move down."""
    bars = max((len(layer.heights) for layer in plot.layers if isinstance(layer, Bars)), default=0)
    ticks = plot.ticks or {i: str(i) for i in range(1, bars + 1, 1 + bars * len(str(bars)) // 32)}
    if plot.ticks is None and not bars:
        ticks = axes.x.ticks(side_by_side=True)
    labels: list[Label] = []
    for x in sorted(ticks):
        label = Label(say(ticks[x]), axes.x.distance(float(x))).below(axes.y.length + 5.5)
        while any(map(label.overlaps, labels)):
            label = replace(label, at=label.at + 1j * LINE)
        labels.append(label)
    return labels


def y_ticks(axes: Axes) -> list[Label]:
    ticks = axes.y.ticks(side_by_side=False)
    return [Label(text, complex(-6, axes.y.length - axes.y.distance(y))) for y, text in ticks.items()]


def names(layers: Sequence[Layer], axes: Axes, say: Say) -> Iterator[Label]:
    """Each name, on the side of its marker that is clearest of markers, names and curves. Those of one place are joined."""
    together: dict[tuple[complex, bool], list[str]] = {}
    taken: list[complex] = []
    curves = np.concatenate([[], *(axes.places(layer.xy) for layer in layers if isinstance(layer, Curve))])
    curves = curves[~np.isnan(curves)]
    for layer in (layer for layer in layers if isinstance(layer, Points)):
        is_bare = len(layer.sizes) > 0 and not any(layer.sizes)
        places = axes.places(layer.xy)
        taken += places[~np.isnan(places)].tolist()
        for at, name in zip(places.tolist(), layer.names, strict=False):
            if not np.isnan(at) and (text := say(name)):
                together.setdefault((at, is_bare), []).append(text)
    for (at, is_bare), texts in together.items():
        label = Label(", ".join(texts), at)
        if not is_bare:
            sides = at + SIDES @ [3.5 + label.size.real / 2, 1j * (2 + label.size.imag / 2)]
            others = np.array([place for place in taken if abs(place - at) > 0.1])
            clearances = abs(sides[:, None] - others).min(axis=1, initial=CLEAR)
            clearances = np.minimum(clearances, abs(sides[:, None] - curves).min(axis=1, initial=CLEAR) + THINNER)
            label = replace(label, at=complex(sides[clearances.argmax()]))
        taken.append(label.at)
        yield label
