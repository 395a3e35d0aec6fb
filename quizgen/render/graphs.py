"""A `Graph` as SVG."""

import math
from collections.abc import Mapping
from functools import partial
from typing import Any

from quizgen.core.figures import Edge, Graph
from quizgen.messages import plain_text
from quizgen.render.plots import FONTS
from quizgen.render.templating import Templates
from quizgen.render.text_math import columns

UNIT = 50
RADIUS = 11.5
LINE = 10.5
"""The height of a line of an edge's label."""

Point = tuple[float, float]


def svg(graph: Graph, templates: Templates) -> str:
    say = partial(plain_text, translate=templates.translate)
    places = {name: (UNIT * float(node.x), -UNIT * float(node.y)) for name, node in graph.nodes.items()}
    nodes = [
        {"at": places[name], "label": say(node.label), "note": say(node.note), "bold": node.bold, "bare": node.bare}
        for name, node in graph.nodes.items()
    ]
    reaches = {name: max(RADIUS, 2.7 * columns(say(node.label)) + 4) for name, node in graph.nodes.items()}
    for node, reach in zip(nodes, reaches.values(), strict=True):
        node["reach"] = reach
    edges = [_labelled(edge, places, reaches, say(edge.label).splitlines()) for edge in graph.edges]
    xs, ys = zip(*places.values(), strict=True)
    margin = max(reaches.values()) + 18
    corners = [(min(xs) - margin, min(ys) - 18), (max(xs) + margin, max(ys) + 28)]
    xs, ys = zip(*corners, *(corner for edge in edges for corner in edge["corners"]), strict=True)
    box = min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys)
    return templates.render(
        "pages/graph.svg.j2", nodes=nodes, edges=edges, directed=graph.directed, box=box, radius=RADIUS, fonts=FONTS
    )


def _labelled(
    edge: Edge, places: Mapping[Any, Point], reaches: Mapping[Any, float], lines: list[str]
) -> dict[str, Any]:
    """An edge's shape, the lines of its label with the place of each, and the corners of the room that they need."""
    ends = places[edge.start], places[edge.end], reaches[edge.start], reaches[edge.end]
    is_curved = edge.bend or edge.start == edge.end
    shape = _curve(*ends, edge.bend) if is_curved else _edge(*ends) | {"controls": (), "outwards": (0, 0)}
    half = 2.3 * max(map(columns, lines), default=0) + 2, LINE * len(lines) / 2 + 1
    x, y = (at + out * size for at, out, size in zip(shape["middle"], shape["outwards"], half, strict=True))
    return shape | {
        "bold": edge.bold,
        "patches": [
            (round(x - 2 * columns(line), 1), round(y + LINE * (n - len(lines) / 2), 1), 4 * columns(line), LINE)
            for n, line in enumerate(lines)
        ],
        "lines": [(line, round(x, 1), round(y + LINE * (n - (len(lines) - 1) / 2), 1)) for n, line in enumerate(lines)],
        "corners": [(round(x + side * (half[0] + 3)), round(y + side * (half[1] + 3))) for side in (-1, 1)]
        if is_curved
        else [],
    }


def _curve(start: Point, end: Point, start_reach: float, end_reach: float, bend: float) -> dict[str, Any]:
    """Like `_edge`, for a Bézier curve. Its label stands `outwards` of its middle."""
    a, b, side = complex(*start), complex(*end), math.copysign(1, bend)
    outwards = -1j * side * ((b - a) / abs(b - a) if a != b else 1)
    if a == b:
        controls = [a + 36 * outwards + aside for aside in (-17, 17)]
    else:
        controls = [a + (b - a) * share + 1.25 * UNIT * abs(bend) * outwards for share in (1 / 3, 2 / 3)]
    first, second = ((round(z.real, 1), round(z.imag, 1)) for z in controls)
    leaving, arriving = _edge(start, first, start_reach, start_reach), _edge(second, end, end_reach, end_reach)
    middle = (complex(*leaving["start"]) + 3 * sum(controls) + complex(*arriving["neck"])) / 8
    return arriving | {
        "start": leaving["start"],
        "controls": (*first, *second),
        "middle": (middle.real, middle.imag),
        "outwards": (outwards.real, outwards.imag),
    }


def _edge(start: Point, end: Point, start_reach: float, end_reach: float) -> dict[str, Any]:
    """The line between two nodes' outlines, the corners of its arrowhead, and the place of its label."""
    length = math.dist(start, end) or 1
    dx, dy = (end[0] - start[0]) / length, (end[1] - start[1]) / length

    def along(distance: float, aside: float = 0) -> tuple[float, float]:
        return round(start[0] + dx * distance - dy * aside, 1), round(start[1] + dy * distance + dx * aside, 1)

    def outline(reach: float) -> float:
        return 1 / (math.hypot(dx / reach, dy / RADIUS) or 1)

    tip = length - outline(end_reach)
    return {
        "start": along(outline(start_reach)),
        "end": along(tip),
        "neck": along(tip - 5),
        "head": [along(tip), along(tip - 7, 2.8), along(tip - 7, -2.8)],
        "middle": along(length / 2),
    }
