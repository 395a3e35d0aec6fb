"""A `Graph` as SVG."""

import math
from functools import partial
from typing import Any

from quizgen.core.figures import Graph
from quizgen.messages import plain_text
from quizgen.render.plots import FONTS
from quizgen.render.templating import Templates
from quizgen.render.text_math import columns

UNIT = 50
RADIUS = 11.5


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
    edges = [
        _edge(places[edge.start], places[edge.end], reaches[edge.start], reaches[edge.end])
        | {"label": say(edge.label), "bold": edge.bold}
        for edge in graph.edges
    ]
    xs, ys = zip(*places.values(), strict=True)
    margin = max(reaches.values()) + 18
    box = min(xs) - margin, min(ys) - 18, max(xs) - min(xs) + 2 * margin, max(ys) - min(ys) + 46
    return templates.render(
        "pages/graph.svg.j2", nodes=nodes, edges=edges, directed=graph.directed, box=box, radius=RADIUS, fonts=FONTS
    )


def _edge(start: tuple[float, float], end: tuple[float, float], start_reach: float, end_reach: float) -> dict[str, Any]:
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
