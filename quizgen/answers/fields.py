"""Answers typed into a form, whose fields have names such as `q1.alpha.2.0`."""

import re
from collections.abc import Mapping
from functools import lru_cache

from quizgen.answers.shapes import Boxes, Index

FIELD = re.compile(r"(.+?)((?:\.[0-9]{1,3}){0,2})", re.DOTALL)


@lru_cache(maxsize=16384)
def part_of(field: str) -> str:
    """q1.alpha for q1.alpha.2.0."""
    return re.sub(r"(\.\d+)+$", "", field)


@lru_cache(maxsize=16384)
def position_of(field: str) -> Index:
    """(2, 0) for q1.alpha.2.0."""
    return tuple(map(int, field.removeprefix(part_of(field)).split(".")[1:]))


def from_fields(fields: Mapping[str, str]) -> dict[str, str | Boxes]:
    """Each part's text, or the text in each of its boxes. Empty fields are left out."""
    parts: dict[str, Boxes] = {}
    for field, text in fields.items():
        match = FIELD.fullmatch(field)
        if match and text.strip():
            parts.setdefault(match[1], Boxes())[tuple(map(int, match[2].split(".")[1:]))] = text
    return {name: boxes.get((), boxes) for name, boxes in parts.items()}
