"""Check a text against the marks themselves, since a model may pass over a minus, a point or a digit."""

from collections.abc import Sequence
from itertools import pairwise, permutations

from quizgen.intake.handwriting.marks import Mark, is_dash


def _is_over(mark: Mark, other: Mark) -> bool:
    """As a root sign is over its number, or a numerator over its denominator."""
    spans = mark.top < other.top and mark.left < other.left and other.right < mark.right
    return spans or (mark.bottom < other.top and other.left < mark.x < other.right)


class Account:
    """What plainly stands in a line. Marks that touch or overlap are left to the models."""

    def __init__(self, marks: Sequence[Mark]) -> None:
        height = max(mark.height for mark in marks)
        tall = sorted((mark for mark in marks if mark.height >= 0.55 * height), key=lambda mark: mark.x)
        middle = sum(mark.y for mark in tall) / len(tall)
        small = [mark for mark in marks if mark not in tall]
        self.glyphs = 1 + sum(first.right <= second.left for first, second in pairwise(tall))
        self.is_one_line = not any(_is_over(*pair) for pair in permutations(tall, 2))
        self.minus = any(is_dash(mark) and mark.width >= 0.2 * height and mark.x < tall[0].left for mark in small)
        self.has_point = any(
            mark.size < 0.3 * height
            and mark.y > middle + 0.15 * height
            and tall[0].x < mark.x < tall[-1].x
            and not any(other.left + 1 < mark.x < other.right - 1 for other in tall)
            for mark in small
        )

    def allows(self, text: str) -> bool:
        return (
            len(text.lstrip("-")) - self.has_point >= self.glyphs
            and (self.is_one_line or "/" in text)
            and (text.startswith("-") or not self.minus)
            and ("." in text or not self.has_point)
        )
