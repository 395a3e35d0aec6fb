"""Find the variant whose key has the numbers that a script has, without marking it against each."""

import re
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property, lru_cache
from typing import Any

from quizgen.answers import spelling
from quizgen.answers.fields import from_fields
from quizgen.answers.grammar import UnreadableError
from quizgen.answers.numeric import Number
from quizgen.answers.tables import as_text
from quizgen.answers.values import read
from quizgen.exams.exam import Exam, Variant

MOST_VALUES = 200
RESEMBLANCE = 1 / 4
"""The share of a script's numbers that a key must have. Among many variants, some have one or two by chance."""
NUMBER = Number()

Value = tuple[str, str]
"""A part such as q1.alpha, and a number in it, to three digits."""


class KeyIndex:
    """The variants in whose key each number stands. It is built when it is first needed."""

    def __init__(self, exam: Exam) -> None:
        self.exam = exam

    def likelier(self, fields: Mapping[str, str], own: Variant) -> Variant | None:
        """The variant whose key has most of the numbers in these answers, if that is more than `own` has."""
        values = [value for part, answer in from_fields(fields).items() for value in _values(part, answer)]
        votes = Counter(code for value in values for code in self._index.get(value, ()))
        code, count = votes.most_common(1)[0] if votes else ("", 0)
        return self.exam.by_code[code] if count > votes[own.code] and count >= RESEMBLANCE * len(values) else None

    @cached_property
    def _index(self) -> dict[Value, list[str]]:
        index: dict[Value, list[str]] = {}
        for variant in self.exam.variants:
            for n, record in enumerate(variant.questions, 1):
                for name in record["key"].keys() - record.get("written", ()):
                    for value in _values(f"q{n}.{name}", record["key"][name]):
                        index.setdefault(value, []).append(variant.code)
        return index


def _values(part: str, answer: Any) -> list[Value]:
    """The numbers of an answer, wherever they stand in it."""
    return [(part, number) for number in _numbers(as_text(answer)[:5000])]


@lru_cache(maxsize=8192)
def _numbers(text: str) -> tuple[str, ...]:
    pieces = re.split(r"[\s,;\[\]]+", spelling.normalise(text))[:MOST_VALUES]
    return tuple(sorted(set(map(_three_digits, pieces)) - {""}))


@lru_cache(maxsize=8192)
def _three_digits(piece: str) -> str:
    with suppress(UnreadableError):
        balanced = piece if piece.count("(") == piece.count(")") else piece.strip("()")
        return f"{float(read(NUMBER, balanced).value) * (1 + 1e-12):.2e}"
    return ""
