"""Plots are read back as a student reads them: each place in the SVG is turned into values by the printed ticks."""

import io
import math
import re
from fractions import Fraction
from xml.etree import ElementTree

import numpy as np
import pytest
from pypdf import PdfReader

from quizgen.core.figures import Bars, Contour, Curve, Plot, Points
from quizgen.render import pdf, plots
from quizgen.render.templating import templates
from quizgen.render.typst_math import literal

CORNERS = Points([(-3, -3), (3, 3)], sizes=[0, 0])


def number(text):
    return float(text.translate(str.maketrans("−⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "--0123456789")).replace("×10", "e"))


class Drawing:
    def __init__(self, *layers, **settings):
        self.svg = plots.svg(Plot("A plot.", layers, **{"x": "", "y": ""} | settings), templates())
        self.root = ElementTree.fromstring(self.svg)

    def texts(self, group):
        found = self.root.iterfind(f"*[@id='{group}']/{{*}}text")
        return {text.text: (float(text.get("x")), float(text.get("y"))) for text in found}

    def pieces(self, path):
        """The corners of each piece of a path. Of a disc, only its centre."""
        pieces = re.findall(r"M([-\d. ]+)", path.get("d"))
        return [np.array(piece.split(), dtype=float).reshape(-1, 2) for piece in pieces]

    def values(self, group):
        """For each path of a group, its pieces in the units of the axes."""
        _, *marks = self.pieces(self.root.find("*[@id='axes']"))
        xs, ys = (list(map(number, self.texts(axis))) for axis in "xy")
        across = np.polyfit([mark[0, 0] for mark in marks[: len(xs)]], xs, 1)
        up = np.polyfit([mark[0, 1] for mark in marks[len(xs) :][: len(ys)]], ys, 1)
        return [
            [
                np.column_stack([np.polyval(across, x), np.polyval(up, y)])
                for x, y in map(np.transpose, self.pieces(path))
            ]
            for path in self.root.find(f"*[@id='{group}']")
        ]


def area(ring):
    x, y = ring.T
    return (x @ np.roll(y, -1) - y @ np.roll(x, -1)) / 2


@pytest.mark.parametrize(("unit", "origin"), [(1, 0), (1e-9, 0), (1e12, 0), (0.01, 5000), (300, -1e4)])
@pytest.mark.parametrize("equal_scales", [True, False])
def test_points_stand_at_their_values_whatever_the_scale(unit, origin, equal_scales):
    xy = np.array([(-2, 1), (0, 4), (5, -1.5)])
    drawing = Drawing(Points(origin + unit * xy), equal_scales=equal_scales)
    (discs,) = drawing.values("markers")
    assert (np.vstack(discs) - origin) / unit == pytest.approx(xy, abs=0.02)
    assert len({y for _, y in drawing.texts("x").values()}) == 1


def test_ticks_are_round_with_true_minus_signs():
    drawing = Drawing(Curve([(-0.3, -20), (Fraction(3, 10), 20)]), equal_scales=False)
    assert list(drawing.texts("x")) == ["−0.3", "−0.2", "−0.1", "0.0", "0.1", "0.2", "0.3"]
    assert list(drawing.texts("y")) == ["−20", "−10", "0", "10", "20"]


@pytest.mark.parametrize("xy", [[(2, 7)], [(0.3, 0), (0.1 + 0.2, 0)], [(1e20, -1e20)], [(1, 1), (math.inf, 2)]])
def test_a_single_place_still_has_axes_to_read_it_from(xy):
    (discs,) = Drawing(Points(xy)).values("markers")
    assert discs[0][0] == pytest.approx(xy[0], rel=1e-5, abs=0.005)


def test_a_ring_has_its_radii_and_its_area_in_few_corners():
    ring = Contour(lambda x, y: -abs(np.hypot(x, y) - 2), level=-0.5, shade=True)
    shade, circles = Drawing(ring, CORNERS).values("lines")
    for circle, radius in zip(sorted(circles, key=np.max), (1.5, 2.5), strict=True):
        middles = (circle[1:] + circle[:-1]) / 2
        assert np.hypot(*np.vstack([circle, middles]).T) == pytest.approx(radius, abs=0.015)
        assert len(circle) < 100
    assert abs(sum(map(area, shade))) == pytest.approx(math.pi * (2.5**2 - 1.5**2), rel=0.005)


def test_the_grey_side_is_above_the_level_and_a_straight_border_has_two_corners():
    (shade,), (border,) = Drawing(Contour(lambda x, y: 2 * x - y, level=1, shade=True), CORNERS).values("lines")
    assert border @ [2, -1] == pytest.approx([1, 1], abs=0.02)
    assert min(shade @ [2, -1]) == pytest.approx(1, abs=0.02) and max(shade @ [2, -1]) > 9


def test_a_contour_keeps_out_of_where_its_field_is_undefined():
    (shade,), (curve,) = Drawing(Contour(lambda x, y: np.sqrt(x) - y, shade=True), CORNERS).values("lines")
    assert curve[:, 1] ** 2 == pytest.approx(curve[:, 0], abs=0.03)
    assert -0.01 < shade[:, 0].min() < 0.1
    ((wall,),) = Drawing(Contour(lambda x, y: np.where(x > 1, np.inf, -np.inf)), CORNERS).values("lines")
    assert wall[:, 0] == pytest.approx([1, 1], abs=0.05)
    assert Drawing(Contour(lambda x, y: 0, shade=True), Contour(lambda x, y: x * np.nan)).values("lines") == []


def test_a_curve_keeps_its_turns_and_gaps_and_its_arrow_points_along_it():
    drawing = Drawing(Curve([(0, 0), (2, 0), (4, 0), (1, 0), (2, math.nan), (0, 1), (0, 3), (0, 3)], arrow=True))
    ((there_and_back, up),), ((head,),) = drawing.values("lines"), drawing.values("markers")
    assert there_and_back[:, 0] == pytest.approx([0, 4, 1], abs=0.01) and up[:, 1] == pytest.approx([1, 3], abs=0.01)
    assert head[0] == pytest.approx([0, 3], abs=0.01) and head[1, 1] == head[2, 1] < 2.95


def test_bars_stand_side_by_side_on_zero_and_differ_in_their_fill():
    drawing = Drawing(*(Bars([n, -1]) for n in range(1, 8)), equal_scales=False)
    firsts = np.array([first for first, _ in drawing.values("lines")])
    assert firsts[:, :, 1] == pytest.approx(np.outer(range(1, 8), [0, 0, 1, 1]), abs=0.02)
    assert firsts[:, 0, 0] == pytest.approx(np.linspace(0.6, 1.4, 8)[:-1], abs=0.01)
    fills = {path.get("fill") for path in drawing.root.find("*[@id='lines']")}
    assert len(fills) == 7
    assert {f"url(#{each.get('id')})" for each in drawing.root.iterfind("{*}pattern")} == {
        f for f in fills if "url" in f
    }


def test_sizes_scale_the_area_of_markers():
    ((small, large),) = Drawing(Points([(0, 0), (1, 1), (2, 2)], style=1, sizes=[2, 8, 0])).values("markers")
    assert area(large) / area(small) == pytest.approx(4, rel=0.05)


def test_names_avoid_other_points_and_crowded_ticks_each_other():
    points = Points([(0, 0), (0, 0), (0.4, 0.4), (10, 10)], names=["a", "b"])
    drawing = Drawing(points, ticks={0: "the first", 1: "the second", 10: "the last"})
    origin = drawing.pieces(drawing.root.find("*[@id='markers']/*"))[0][0]
    assert drawing.texts("names")["a, b"][0] < origin[0]
    first, second, last = (y for _, y in drawing.texts("x").values())
    assert first == last < second - 10


def test_text_stays_text_and_is_printed_whole():
    words = ["<b>&amp;", "$x_1$", '"]]>', "a name that is far too long to fit", "_y"]
    drawing = Drawing(Points([(0, 0), (1, 1)], words[0], names=words[2:4]), x=words[1], y=words[4])
    source = f'#image(bytes({literal(drawing.svg)}), format: "svg")'
    printed = PdfReader(io.BytesIO(pdf.compile_pdf(source, system_fonts=False))).pages[0].extract_text()
    assert all(word in printed for word in words)
    left, _, width, _ = map(float, drawing.root.get("viewBox").split())
    assert drawing.texts("names")[words[3]][0] + 2.2 * len(words[3]) < left + width


def test_the_legend_leaves_out_a_line_that_misses_the_plot():
    lines = [Contour(lambda x, y, at=at: x - at, label=name) for name, at in [("near", 1), ("far", 50)]]
    assert list(Drawing(CORNERS, *lines).texts("legend")) == ["near"]
