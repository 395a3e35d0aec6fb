"""A small stroke font, to fill in printed pages as a tidy student would."""

import math
from random import Random

from PIL import ImageDraw


def arc(x, y, across, down, start, end):
    """Part of an ellipse about (x, y). Angles are in degrees, clockwise from three o'clock."""
    angles = (math.radians(start + (end - start) * step / 16) for step in range(17))
    return [(x + across * math.cos(angle), y + down * math.sin(angle)) for angle in angles]


# A digit reaches from 0, its top, to 1.
GLYPHS = {
    "0": [arc(0.28, 0.5, 0.28, 0.5, -90, 275)],
    "1": [[(0.02, 0.2), (0.22, 0), (0.22, 1)], [(0, 1), (0.44, 1)]],
    "2": [[*arc(0.28, 0.26, 0.26, 0.26, 190, 395), (0, 1), (0.6, 1)]],
    "3": [arc(0.26, 0.24, 0.26, 0.24, 205, 450) + arc(0.26, 0.74, 0.3, 0.26, 270, 510)],
    "4": [[(0.44, 0), (0, 0.68), (0.64, 0.68)], [(0.46, 0), (0.46, 1)]],
    "5": [[(0.54, 0), (0.1, 0), *arc(0.26, 0.69, 0.3, 0.31, 230, 505)]],
    "6": [arc(0.44, 0.68, 0.44, 0.68, 275, 180) + arc(0.28, 0.72, 0.28, 0.28, 180, -180)],
    "7": [[(0, 0), (0.58, 0), (0.2, 1)]],
    "8": [arc(0.28, 0.23, 0.23, 0.23, 90, 450), arc(0.28, 0.73, 0.28, 0.27, -90, 270)],
    "9": [arc(0.28, 0.27, 0.27, 0.27, 0, 360) + arc(0.22, 0.45, 0.33, 0.55, 0, 120)],
    "-": [[(0, 0.52), (0.48, 0.52)]],
    ".": [arc(0.03, 0.96, 0.03, 0.03, 0, 360)],
    ",": [[(0.1, 0.9), (0.09, 1.03), (0, 1.18)]],
    "/": [[(0.5, -0.12), (0, 1.12)]],
    " ": [],
}
GAP = 0.24


def strokes(text: str, rng: Random) -> list[list[tuple[float, float]]]:
    """`text` as polylines whose digits are about 1 high."""
    left, slant, lines = 0.0, rng.uniform(0, 0.08), []
    for character in text:
        size, lift = rng.uniform(0.96, 1.04), rng.uniform(-0.02, 0.02)
        glyph = GLYPHS[character]
        lines += [[(left + x * size + slant * (1 - y), y * size + lift) for x, y in line] for line in glyph]
        left += max((x for line in glyph for x, _ in line), default=0) * size + GAP * rng.uniform(0.9, 1.1)
    return lines


def write(page, box: tuple[float, float, float, float], text: str, rng: Random, dpi: int = 200) -> None:
    """Draw on the Pillow image `page`. `box` is x, y, width and height, in points from the top left corner."""
    x, y, width, height = (value * dpi / 72 for value in box)
    lines = strokes(text, rng)
    if not lines:
        return
    length = max(u for line in lines for u, _ in line)
    scale = min(height * rng.uniform(0.52, 0.6), 0.86 * width / length)
    x += (width - length * scale) * rng.uniform(0.4, 0.6)
    y += (height - scale) * rng.uniform(0.42, 0.52)
    pen, ink = max(2, round(dpi / 75)), "#202030"
    draw = ImageDraw.Draw(page)
    for line in lines:
        draw.line([(x + u * scale, y + v * scale) for u, v in line], fill=ink, width=pen, joint="curve")
