"""Look at a printed page with a PDF reader that shares nothing with the typesetter."""

from itertools import combinations

import numpy as np
import pypdfium2

MM = 72 / 25.4


def texts(pdf):
    return [" ".join(page.get_textpage().get_text_range().split()) for page in pypdfium2.PdfDocument(pdf)]


def faults(pdf, boxes):
    """Characters outside the margins or inside a box, and boxes that overlap or are not drawn where they are said to be."""
    found = []
    for number, page in enumerate(pypdfium2.PdfDocument(pdf), 1):
        width, height = page.get_size()
        here, text = [box for box in boxes if box.page == number], page.get_textpage()
        lines = [text.get_rect(n) for n in range(text.count_rects())]
        footer = min(bottom for _, bottom, _, _ in lines)
        for left, bottom, right, top in lines:
            is_footer = 9 * MM < bottom < footer + 2 * MM and top < 21 * MM
            if (
                left < 16 * MM
                or right > width - 15 * MM
                or top > height - 19 * MM
                or (bottom < 19 * MM and not is_footer)
            ):
                found.append(f"page {number}: “{text.get_text_bounded(left, bottom, right, top)}” is in the margin")
            for box in here:
                if _overlap((box.x, box.y, box.width, box.height), (left, height - top, right - left, top - bottom)):
                    found.append(f"page {number}: text runs into {box.field}")
        for first, second in combinations(here, 2):
            if _overlap(*((box.x, box.y, box.width, box.height) for box in (first, second))):
                found.append(f"{first.field} overlaps {second.field}")
        ink = np.array(page.render(scale=2).to_pil().convert("L")) < 200 if here else None
        found += [f"{box.field} is not where it is said to be" for box in here if not _is_drawn(box, ink)]
    return found


def _overlap(first, second):
    return all(min(first[k] + first[k + 2], second[k] + second[k + 2]) - max(first[k], second[k]) > 1 for k in (0, 1))


def _is_drawn(box, ink):
    """The middle of each side has ink."""
    middles = [(0, 0.5), (1, 0.5), (0.5, 0), (0.5, 1)]
    points = [(round(2 * (box.x + u * box.width)), round(2 * (box.y + v * box.height))) for u, v in middles]
    return all(ink[y - 2 : y + 2, x - 2 : x + 2].any() for x, y in points)
