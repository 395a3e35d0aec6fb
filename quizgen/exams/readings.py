"""What the machine made of the writing in one box, and when that is sure enough to need no person."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

Doubt = Literal[
    "", "blank", "struck through", "overwritten", "writing beside it", "not found", "not a number", "stray ink"
]

SURE = 0.94
"""The share of the probability that the texts which earn the marks must have. benchmarks/handwriting.py tests it."""


@dataclass(frozen=True)
class Reading:
    """The texts that a box may hold, likeliest first, each with its probability. The rest is that of any other text.

    It is made without the key. One with a `doubt` always waits for a person.
    """

    candidates: tuple[tuple[str, float], ...] = ()
    doubt: Doubt = ""

    @property
    def text(self) -> str:
        return self.candidates[0][0] if self.candidates else ""

    def clearly(self, earns: Callable[[str], bool]) -> bool:
        """Whether the box clearly earns its marks. `earns` may be slow, so it is asked as seldom as can be."""
        if self.doubt or not self.candidates or not earns(self.text):
            return False
        share = self.candidates[0][1]
        for text, probability in self.candidates[1:]:
            if share >= SURE:
                break
            share += probability * (_differ_by_a_slash(text, self.text) or earns(text))
        return share >= SURE

    @property
    def is_sure(self) -> bool:
        return not self.doubt and bool(self.candidates) and self.candidates[0][1] >= SURE


def _differ_by_a_slash(first: str, second: str) -> bool:
    """A slash looks like a 1, but nobody writes 4125 by mistake where 4/25 is right, nor the reverse."""
    return first.replace("/", "1") == second.replace("/", "1") and first.count("/") != second.count("/")
