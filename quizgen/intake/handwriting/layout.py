"""Take stacked fractions and roots apart, into plain lines of writing and the signs between them."""

from collections.abc import Sequence

import numpy as np

from quizgen.intake.handwriting import number_model, spelling
from quizgen.intake.handwriting.marks import INKED, SMALLEST_DIGIT, Mark, is_dash, joined, separate

Piece = str | Sequence[Mark]


def pieces(marks: Sequence[Mark]) -> list[Piece]:
    """In the order of typing. Every mark is in one of the lines, or has become a sign."""
    if len(marks) == 1 and is_dash(marks[0]):
        return ["-"]
    return _fraction(marks) or _root(marks) or ([marks] if marks else [])


def _fraction(marks: Sequence[Mark]) -> list[Piece]:
    for widest in sorted(marks, key=lambda mark: -mark.width)[:2]:
        others = [mark for mark in marks if mark is not widest]
        bar, *freed = [widest] if is_dash(widest) else _cut(widest, others)
        others += freed
        sign = [mark for mark in others if mark.right <= bar.left + 2 and is_dash(mark)]
        above = [mark for mark in others if mark not in sign and mark.y < bar.y]
        below = [mark for mark in others if mark not in sign and mark.y >= bar.y]
        if len(sign) <= 1 and _is_bar(bar) and _on_one_side(bar, above) and _on_one_side(bar, below):
            return ["-" * len(sign), "(", *pieces(above), ")/(", *pieces(below), ")"]
    return []


def _is_bar(mark: Mark) -> bool:
    """Whether it is one stroke of even weight, and not a bar with a strike along it."""
    light, heavy = np.percentile(mark.ink.sum(axis=0), [20, 80])
    return is_dash(mark) and bool(heavy <= 1.35 * light + 0.5)


def _cut(mark: Mark, others: Sequence[Mark]) -> list[Mark]:
    """The bar along the top or the foot of `mark`, then the digits that touched it. Without one, just `mark`."""
    near = [other for other in others if mark.left < other.x < mark.right and other.height >= SMALLEST_DIGIT]
    if not near or mark.top < (y := joined(near).y) < mark.bottom:
        return [mark]
    upright = np.s_[:] if y < mark.y else np.s_[::-1]
    ink = mark.ink[upright]
    columns, edge = np.arange(mark.width), (ink > INKED).argmax(axis=0)
    line = np.polyval(np.polyfit(columns, edge, min(2, mark.width - 1)), columns)
    if np.percentile(abs(edge - line), 90) > 2:
        return [mark]
    depth = np.arange(mark.height)[:, None] - edge
    in_bar = depth < np.percentile(((depth >= 0) & (ink <= INKED)).argmax(axis=0), 40) + 1
    bar, rest = (separate(Mark((ink * part)[upright], mark.left, mark.top)) for part in (in_bar, ~in_bar))
    return [joined(bar), *(part for part in rest if part.height > 3)]


def _on_one_side(bar: Mark, marks: Sequence[Mark]) -> bool:
    """Whether `marks` are a numerator or a denominator. A second level line beside the bar is a strike."""
    if not marks or any(is_dash(mark) and mark.width > max(0.4 * bar.width, 30) for mark in marks):
        return False
    part = joined(marks)
    clear = part.bottom <= bar.bottom + 2 or part.top >= bar.top - 2
    within = bar.left - part.height / 2 < part.left and part.right < bar.right + part.height
    return clear and within and part.height >= SMALLEST_DIGIT


def _root(marks: Sequence[Mark]) -> list[Piece]:
    for sign in marks:
        others = [mark for mark in marks if mark is not sign]
        under = [mark for mark in others if _covers(sign, mark)]
        in_line = all(sign.top < mark.y < sign.bottom + mark.height / 2 for mark in others)
        if under and in_line and spelling.likeliest(number_model.look(sign.ink, 1)[0]).get("√", 0) > 0.5:
            before = [mark for mark in others if mark not in under and mark.x < under[0].x]
            after = [mark for mark in others if mark not in under and mark not in before]
            rest = ["/", *pieces(after[1:])] if after and _is_slash(after[0]) else pieces(after)
            return [*pieces(before), "sqrt(", under, ")", *rest]
    return []


def _is_slash(mark: Mark) -> bool:
    """Whether it is one rising stroke. The models know a slash only after a digit."""
    return mark.height > mark.width > 3 and bool(np.min(np.corrcoef(np.nonzero(mark.ink > INKED))) < -0.9)


def _covers(sign: Mark, mark: Mark) -> bool:
    """Whether `sign` passes over `mark`, and nowhere under it."""
    start = mark.left + mark.width // 4 - sign.left
    if not 0.2 * sign.width < start < sign.width or mark.top < sign.top:
        return False
    rows = np.flatnonzero(sign.ink[:, min(start + mark.width // 4, sign.width - 1)] > INKED)
    return bool(sign.top + rows.max(initial=0) < mark.y)
