"""Lines of made-up handwriting, to train the number model on. No person's writing is used.

A shape is a spline through points on a grid of ten by ten: `07` is at the left, seven ninths of the way down. A `!`
makes a corner, and a `;` lifts the pen.
"""

from functools import cache
from itertools import pairwise

import cv2
import numpy as np

DIGITS = "0123456789"
SHAPES = {
    "0": """50 12 06 39 77 93 50 | 60 21 05 28 59 87 93 60 31 | 40 03 07 49 87 93 71 | 71 30 04 18 59 96 82 50 23
        | 50 13 07 49 86 82 40 32 43 | 31 05 29 68 94 70 30 11 | 40 11 05 18 49 78 95 81 40 | 22 06 29 77 93 60 21 14
        | 50 22 06 29 67 83 60 41 61 91
        | 60 23 07 39 77 83 61 32 13 | 30 04 18 49 87 83 51 21 02 | 13 07 39 87 93 50 11 | 70 32 15 28 59 87 94 71""",
    "1": """00 09 | 00 09 | 10 09 | 00 14 09 | 10 05 19 | 02 30! 39 | 04 60! 59 | 06 43 80! 74 79 | 07 53 90! 89
        | 05 53 90! 75 69 | 08 34 60! 65 89 | 12 50! 59; 09 99 | 40 49; 09 89; 21 40 | 13 50! 49! 19! 89 | 01 20! 19
        | 04 33 60! 55 59 78 | 05 70! 59; 29 89 | 03 32 50! 49
        | 06 33 70! 99 | 05 42 70 82 75 69 | 07 45 90! 86 89 | 13 40! 49; 08 99 | 00 14 19 | 20 14 09 | 08 43 60 74 89""",
    "2": """12 40 81 74 09! 99 | 12 40 72 56 29 08 26 58 99 | 00 80! 09! 99 | 11 50 72 36 08 39 98
        | 33 12 40 82 55 09! 48 99 | 21 60 83 57 19 07 37 69 98 | 01 30 51 44 18 29 98 | 02 30 62 46 09! 37 69 98
        | 10 50 62 09! 88 | 21 50 73 58 19 06 36 99
        | 33 12 30 61 63 37 19 08 27 58 99 | 53 23 11 40 72 65 29! 58 98 | 01 50 82 66 19! 79 | 11 30 42 26 09 38 97
        | 44 13 21 60 82 56 19 07 47 89 | 20 51 53 17 29 68 | 02 20 51 55 38 19 07 26 57 99""",
    "3": """11 50 81 63 34! 75 97 59 08 | 10 80! 34! 75 87 49 08 | 01 40 62 24! 64 96 68 19 | 10 60 72 44! 76 68 09
        | 12 40 72 44 24 44 86 69 29 07 | 21 60 81 35! 65 77 39 09 | 00 50 61 23! 64 86 58 19
        | 02 30 71 73 44! 85 88 49 17
        | 20 60 61 33! 55 57 29 09 | 11 60 71 34 55 77 49 19 | 00 70! 43 75 78 39 | 21 50 71 53 34 64 86 68 39 18 27""",
    "4": """60 06! 96; 60 69 | 69 60! 06! 96 | 20 05! 95; 70 69 | 40 14 06 46 96; 64 69 | 50 07! 97; 65 59
        | 10 03 25 64 80! 75 79 | 40 05! 75! 59 | 30 06! 65 73! 69 | 96 36 05 32 60! 69 | 10 04! 74; 70 79
        | 50 23 05 36 95; 72 59 | 30 14 17 56 85; 63 69 | 70 05! 95; 62 59 | 20 05 26 65 64! 79
        | 50 15 06 26 86; 54 49 | 60 24 07 38 77 84! 79 | 30 03 14 74; 71 59 | 59 55 60 32 05 45 94 | 40 06! 96; 55 59
        | 70 22 04 34 94; 70 69""",
    "5": """80 20! 14! 53 86 68 29 08 | 20 14! 54 86 59 08; 20 90 | 20 13 44 76 59 08; 41 90 | 90 40 12 34 76 68 09
        | 30 23 65 67 39 08; 30 60 90 | 21 14! 64 77 39 18; 11 90 | 80 10! 04! 43 85 88 49 07 | 90 31! 24 56 48 09
        | 10 14! 43 65 58 29 07; 22 61 90 | 81 50 21 23 65 77 49 07
        | 30 24! 65 68 29 08; 20 91 | 10 04 34 66 48 09; 10 50 90 | 21 13 54 87 59 18; 40 90 | 90 20! 23 66 58 19
        | 30 14! 44 66 49 19; 31 90""",
    "6": """70 32 06 29 78 85 45 17 | 50 14 07 49 87 65 36 29 | 80 41 14 08 49 97 75 26 | 40 13 07 39 77 85 56 48
        | 81 60 22 06 39 78 75 35 06 | 60 24 08 39 77 55 16 | 30 04 18 59 96 74 45 49 | 70 23 07 39 67 56 27 08
        | 50 23 06 19 58 76 55 26 | 60 32 15 18 49 77 65 45 37 | 90 51 15 08 39 68 56 17 | 40 12 05 28 69 96 64 35 28""",
    "7": """00 90! 39 | 00 90! 39; 25 95 | 02 00! 90! 49 | 01 40 80! 64 59 | 10 51 80! 65 49; 15 94 | 00 60 82 65 49
        | 11 70! 69; 35 95 | 03 10! 80! 69 | 01 70! 49; 16 85 | 00 70! 59! 35! 95 | 12 10! 80! 39; 25 85 | 00 80! 79
        | 00 40 70! 55 49; 05 95 | 11 40 71 64 39; 06 45 94 | 10 60! 54 49 28 25 55 94 | 01 31 70! 45 39; 15 75
        | 00 90! 54 39 | 13 10! 50 81 75 69""",
    "8": """81 50 11 34 77 59 18 26 63 81 | 44 12 40 72 44; 44 07 49 87 44 | 70 30 12 45 77 49 17 45 91
        | 45 12 40 82 45 07 49 87 45 | 21 23 55 78 39 17 54 81 50 21 | 60 21 33 66 59 19 16 53 80
        | 72 50 21 24 76 78 39 07 34 72 | 50 21 44 87 59 08 25 63 71 50
        | 61 40 22 45 67 49 28 45 72 90 | 71 40 12 44 66 58 29 17 44 81 | 43 21 50 71 43 16 29 68 76 43
        | 30 12 44 77 59 28 35 62 70 | 54 22 40 71 54 17 39 77 54 33 | 90 53 17 29 68 55 22 40 71""",
    "9": """81 40 02 24 63 81! 75 69 | 81 40 02 24 73 81! 86 68 29 08 | 72 50 12 24 64 81! 39 | 70 21 03 34 72! 69
        | 64 24 02 40 82 85 39 | 60 21 13 44 72! 86 58 09 | 71 40 12 23 62 71! 75 68 39 07 | 80 31 03 24 81! 79
        | 71 30 02 34 72 70! 74 79 98 | 81 50 22 34 73! 86 69 08 | 54 14 11 50 82 76 49 19
        | 70 30 12 33 62 71! 74 77 49 08 | 80 41 13 34 63! 76 58 19 07 | 60 31 12 33 61! 55 39 | 71 40 12 24 54 72! 76 79
        | 61 30 11 23 53 61 64 67 39 09 | 90 40 02 14 53 81! 55 39 | 72 60 21 03 25 64 82 85 68 29 17 37
        | 50 11 13 43 71 50 72 76 59 28""",
    "%": """90 09; 20 01 23 41 20; 76 57 79 97 76 | 80 19; 11 22; 77 88""",
    "×": """00 99; 90 09""",
    "+": """05 95; 50 59""",
    "e": """15 64 82 50 13 17 49 98 | 90 10! 19! 99; 14 74""",
    "?": """12 40 82 45 47; 49 49 | 03 93; 07 97 | 90 05! 99 | 00 95! 09 | 01 91; 31 29; 61 69 98 | 00 09! 14 50 83 89
        | 09 50! 99; 26 76 | 09 00! 99! 90 | 00 09; 80 05! 89 | 04 22 64 92; 08 26 68 96 | 09 00! 56! 90! 99
        | 00 29! 53! 79! 90 | 90 10! 19; 14 74 | 81 40 04 28 59 98 | 09 00! 61 73 05! 89""",
}  # fmt: skip
STEPS = np.linspace(0, 1, 5)[:, None] ** np.arange(4)
CATMULL_ROM = STEPS @ np.array([[0, 2, 0, 0], [-1, 0, 1, 0], [2, -5, 4, -1], [-1, 3, -3, 1]]) / 2


def spline(indices, count):
    """The matrix that turns `count` points into a curve through those at `indices`."""
    knots = np.eye(count)[[indices[0], *indices, indices[-1]]]
    return np.concatenate([CATMULL_ROM @ knots[start : start + 4] for start in range(len(indices) - 1)])


@cache
def shapes(character):
    """Each way to write it: its points, the matrix that draws it, and where the pen is lifted."""
    found = []
    for shape in SHAPES[character].split("|"):
        names = shape.replace(";", " ").replace("!", "").split()
        points = np.array([[int(name[0]), int(name[1])] for name in names]) / 9
        curves, index = [], 0
        for stroke in shape.split(";"):
            runs = [[]]
            for name in stroke.split():
                runs[-1].append(index)
                if name.endswith("!"):
                    runs.append([index])
                index += 1
            curves.append(np.concatenate([spline(run, len(points)) for run in runs]))
        found.append((points, np.concatenate(curves), np.cumsum([len(curve) for curve in curves])[:-1]))
    return found


def shaped(character, rng, aspect, care):
    points, matrix, lifts = shapes(character)[rng.integers(len(shapes(character)))]
    points = points + points * (1 - points) * rng.normal(0, 0.3, 2)  # a larger head, or a smaller one
    points += rng.normal(0, 0.033 * care, points.shape)
    points += 0.065 * care * np.sin(points @ rng.normal(0, 2.5, (2, 2)) + rng.uniform(0, 6.3, 2))
    curve = matrix @ points
    curve = curve @ [[aspect * rng.lognormal(0, 0.18), rng.normal(0, 0.09)], [rng.normal(0, 0.1), 1]]
    strokes = np.split(curve, lifts)
    if len(strokes) == 2 and rng.random() < 0.08:  # the pen is not lifted
        strokes = [curve]
    if rng.random() < 0.3:  # corners are rounded
        strokes = [cv2.blur(stroke, (1, 3), borderType=cv2.BORDER_REPLICATE) for stroke in strokes]
    for end, inner in ((0, 1), (-1, -2)):  # the pen stops short, or runs on
        stroke = strokes[end]
        stroke[end] += (stroke[end] - stroke[inner]) * (rng.uniform(-1, 1) if rng.random() < 0.8 else rng.uniform(1, 3))
    if rng.random() < 0.15:  # a hook where it lands or leaves
        end = strokes[rng.integers(len(strokes))][-int(rng.integers(2))]
        strokes.append(np.array([end, end + rng.normal(0, 0.08, 2)]))
    if rng.random() < 0.07:  # a part is gone over again
        start = rng.integers(len(strokes[0]) - 3)
        strokes.append(strokes[0][start : start + 8] + rng.normal(0, 0.025, 2))
    return strokes


def line(start, end, rng, bend=0.03):
    start, end, along = np.array(start), np.array(end), np.linspace(0, 1, 7)[:, None]
    waves = np.sin(along * [np.pi, 2 * np.pi]) @ (rng.normal(0, bend, (2, 2)) * [[1], [0.5]])
    return start + along * (end - start) + waves


def root(width, rng):
    """A root sign over what lies between 0 and `width`."""
    top, foot, lean = -rng.uniform(0.15, 0.6), rng.uniform(0.9, 1.4), rng.uniform(-0.15, 0.45)
    left = -rng.uniform(0.1, 0.4)
    corners = [(left - lean - rng.uniform(0.05, 0.6), rng.uniform(-0.2, 0.95)), (left - lean, foot), (left, top)]
    corners.append((width + rng.uniform(-0.2, 0.7), top + rng.normal(-0.03, 0.13)))
    if rng.random() < 0.3:
        corners.insert(0, np.add(corners[0], (-rng.uniform(0.1, 0.3), rng.uniform(0, 0.2))))
    if rng.random() < 0.3:
        corners.append(np.add(corners[-1], (rng.normal(0, 0.05), rng.uniform(0.1, 0.6))))
    sign = np.concatenate([line(start, end, rng, 0.04) for start, end in pairwise(corners)])
    return [cv2.blur(sign, (1, int(rng.choice([1, 1, 3, 5]))), borderType=cv2.BORDER_REPLICATE)]


def glyph(character, rng, aspect, care):
    """Strokes, for digits that reach from 0 down to 1."""
    if character == "-":
        y, length = rng.uniform(0.35, 0.7) if rng.random() < 0.8 else rng.uniform(0.6, 1), rng.lognormal(-0.55, 0.4)
        dash = line((0, y), (length, y + length * rng.normal(-0.03, 0.1)), rng, 0.015)
        blot = dash[rng.integers(len(dash))] + rng.normal(0, 0.05, (3, 2))
        return [dash, blot] if rng.random() < 0.12 else [dash]
    if character == ".":
        y = rng.uniform(0.8, 1.05) if rng.random() < 0.8 else rng.uniform(0.45, 0.9)
        return [rng.normal(0, rng.choice([0.003, 0.015, 0.03, 0.045]), (rng.integers(2, 5), 2)) + np.array([0, y])]
    if character == ",":
        y, length = rng.uniform(0.7, 1.05), rng.uniform(0.2, 0.7)
        return [line((0, y), (-length * rng.uniform(-0.1, 0.9), y + length), rng)]
    if character == "/":
        top, foot = -rng.uniform(0, 0.35), 1 + rng.uniform(0, 0.45)
        return [line((0, foot), ((foot - top) * rng.uniform(0.2, 0.8), top), rng)]
    size = rng.lognormal(0, 0.09 * care) * (rng.uniform(0.55, 0.85) if character in "×+e" else 1)
    size *= rng.uniform(0.65, 1) if character == "0" and rng.random() < 0.2 else 1
    top = (1 - size) * rng.uniform(0.3, 1) + rng.normal(0, 0.04 * care)
    if character in "34579" and rng.random() < 0.15:
        size *= rng.uniform(1.1, 1.45)
    wide = aspect if character in DIGITS else rng.uniform(0.6, 1.1)
    return [stroke * size + (0, top) for stroke in shaped(character, rng, wide, care)]


def bounds(strokes):
    points = np.concatenate(strokes)
    return points.min(axis=0), points.max(axis=0)


def written(text, rng, overwritten=-1):
    """The strokes of `text`. After a `^` the rest is raised. Another digit lies under that at `overwritten`."""
    aspect, care, gap = rng.lognormal(-0.42, 0.25), rng.uniform(0.4, 1.5), rng.lognormal(-1.6, 0.6)
    strokes, left, size, lift = [], 0.0, 1.0, 0.0
    for index, character in enumerate(text):
        if character == "^":
            size, lift = rng.uniform(0.45, 0.75), rng.uniform(0.25, 0.5)
            continue
        if character == " ":
            left += rng.uniform(0, 0.5)
            continue
        new = [stroke * size for stroke in glyph(character, rng, aspect, care)]
        low, high = bounds(new)
        if index == overwritten:
            old = glyph(rng.choice([digit for digit in DIGITS if digit != character]), rng, aspect, care)
            shift = (low + high - sum(bounds(old))) / 2 + rng.normal(0, (0.08, 0.04))
            new += [stroke + shift for stroke in old]
            if rng.random() < 0.25:
                new += [stroke + rng.normal(0, 0.03, 2) for stroke in new[: -len(old)]]
            low, high = bounds(new)
        tucked = rng.uniform(0, 0.4) * (high[0] - low[0]) if character in ",/" else -0.04 * (character == ".")
        strokes += [stroke + np.array([left - tucked - low[0], -lift]) for stroke in new]
        left += high[0] - low[0] - tucked * 1.5 + size * (gap * rng.uniform(0.4, 1.6) + rng.normal(0.03, 0.05))
    return strokes


def strike(strokes, rng):
    """What crosses them out."""
    (left, top), (right, foot) = bounds(strokes)
    reach = rng.uniform(0.05, 0.6, 2) if rng.random() < 0.85 else rng.uniform(0.3, 2, 2)
    if right - left > 1.5 and rng.random() < 0.3:
        reach = rng.uniform(-0.15, 0.1, 2)
    left, right, height = left - reach[0], right + reach[1], foot - top

    def across(start, end, spread):
        ends = top + height * rng.normal((start, end), spread)
        return line((left + rng.normal(0, 0.05), ends[0]), (right + rng.normal(0, 0.05), ends[1]), rng, 0.04)

    style = rng.random()
    if style < 0.35:
        return [across(0.5, 0.5, 0.11)]
    if style < 0.47:
        return [across(y, y, 0.06) for y in np.linspace(0.33, 0.67, rng.integers(2, 4))]
    if style < 0.7:
        return [across(*rng.permutation([0.92, 0.08]), 0.14)]
    if style < 0.82:
        return [across(0.95, 0.05, 0.12), across(0.05, 0.95, 0.12)]
    count = int(rng.integers(4, 8 + 3 * (right - left)))
    steady, swinging = np.linspace(0.05, 0.95, count), 0.5 + rng.uniform(0.2, 0.55) * (-1) ** np.arange(count)
    x, y = (steady, swinging) if rng.random() < 0.65 else (swinging, steady)
    points = np.stack([left + x * (right - left), top + y * height], axis=1) + rng.normal(0, 0.07, (count, 2))
    return [points if rng.random() < 0.6 else spline(list(range(count)), count) @ points]


def number(rng):
    def digits(most):
        return "".join("01234567890149"[index] for index in rng.integers(14, size=rng.integers(1, most + 1)))

    form, sign = rng.random(), "-" if rng.random() < 0.28 else "+" if rng.random() < 0.015 else ""
    point = "." if rng.random() < 0.7 else ","
    if form < 0.17:
        return sign + digits(1)
    if form < 0.42:
        return sign + digits(4)
    if form < 0.72:
        return (
            sign
            + rng.choice(["0", digits(1), digits(3), ""], p=[0.25, 0.35, 0.36, 0.04])
            + point
            + digits(4 if rng.random() < 0.93 else 9)
        )
    if form < 0.88:
        return sign + digits(3) + "/" + digits(3)
    if form < 0.91:
        return ", ".join(digits(1) for _ in range(rng.integers(2, 5)))
    if form < 0.94:
        power = rng.choice(["×10^-", "×10^", "e-", "^"])
        return digits(1) + rng.choice(["", point + digits(2)]) + power + digits(1)
    if form < 0.955:
        return digits(2) + rng.choice(["", point + digits(1)]) + "%"
    text = digits(3)
    place = rng.integers(len(text) + 1)
    return text[:place] + rng.choice(list("?????-.×")) + text[place + rng.integers(2) :]


def example(rng):
    """Strokes, what they say, and whether they are struck through. `@` is an overwritten digit and `?` no number."""
    text, fate = number(rng), rng.random()
    places = [index for index, character in enumerate(text) if character in DIGITS]
    over = rng.choice(places) if places and fate < 0.18 else -1
    strokes = written(text, rng, over)
    label = (text if over < 0 else f"{text[:over]}@{text[over + 1 :]}").replace(",", ".").replace(" ", "")
    layout = rng.random()
    if layout < 0.025:
        strokes, label = root(rng.lognormal(0, 0.5), rng), "√"
    elif layout < 0.04:
        strokes, label = strokes + root(bounds(strokes)[1][0], rng), "√" + label
    elif layout < 0.05:
        above, below = (written(str(rng.integers(1, 30)), rng) for _ in range(2))
        bar = line((-0.2, 1.15), (bounds(above + below)[1][0] + 0.2, 1.15), rng)
        strokes, label = [*above, bar, *(stroke + np.array([0, 1.3]) for stroke in below)], "?"
    struck = fate > 0.88
    return strokes + strike(strokes, rng) if struck else strokes, label, struck


def scanned(strokes, rng):
    """Their ink, from 0 to 1, as some pen and some scanner leave it."""
    size = rng.uniform(26, 56)
    turn = np.array([[1, rng.normal(0, 0.025)], [-rng.normal(0.08, 0.17), 1]]) * size
    strokes = [stroke @ turn for stroke in strokes]
    low, high = bounds(strokes)
    page = np.zeros((high - low + 16).astype(int)[::-1], np.uint8)
    pen = int(np.clip(round(size * rng.lognormal(-2.95, 0.45)), 1, size / 7))
    for stroke in strokes:
        points = ((stroke - low + 8) * 16).astype(np.int32)
        cv2.polylines(page, [points], False, int(rng.uniform(205, 255)), pen, cv2.LINE_AA, 4)
    ink = cv2.GaussianBlur(page.astype(np.float32), (0, 0), rng.uniform(0.3, 1.3))
    ink /= ink.max()
    if rng.random() < 0.4:
        ink *= cv2.resize(rng.uniform(0.55, 1, (len(ink) // 4, ink.shape[1] // 4)), ink.shape[::-1])
    if rng.random() < 0.25:
        coarse = cv2.resize(ink, None, fx=0.75, fy=0.75) > rng.uniform(0.25, 0.5) * ink.max()
        ink = cv2.resize(coarse.astype(np.float32), ink.shape[::-1])
    ink = np.minimum(ink / np.percentile(ink[ink > 0.3 * ink.max()], 80), 1)
    x, y, width, height = cv2.boundingRect((ink > 0.3).astype(np.uint8))
    return ink[y : y + height, x : x + width]
