"""What a paper puts round its questions: the cover, and each question's section, title, story and space."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field, PlainValidator, model_validator

from quizgen.papers.schema import Flag, Schema, Text

CENTIMETRES = {"": 1.0, "cm": 1.0, "mm": 0.1, "in": 2.54, "page": 23.0, "pages": 23.0}
MOST_SPACE = 100
LOST_BACKSLASH = re.compile(
    r"[\0-\x08\x0b\x0c\x0e-\x1f]|\r[a-z]|\t(heta|au|imes|ext|ilde|op|o|anh?|frac)(?![a-z])(?=[^$]*\$)|\n(abla|eq|u)(?![a-z])(?=[^$]*\$)"
)
"""What TOML makes of \\beta, \\frac, \\rho, \\theta and \\nabla in double quotes."""


@dataclass(frozen=True)
class Framing:
    """A `section` begins at this question. `text` is Markdown, and `pictures` are the files that the question names."""

    section: str = ""
    title: str = ""
    text: str = ""
    space: float | None = None
    """Centimetres for working, or for writing, if the paper asks for so many."""
    pictures: Mapping[str, Path] = field(default_factory=dict)


def _space(value: Any) -> float:
    text = "1 page" if value == "page" else str(value) if isinstance(value, str | int | float | Decimal) else ""
    found = re.fullmatch(r"(\d{1,4}(?:\.\d*)?) *([a-z]*)", text.strip().lower())
    if not found or found[2] not in CENTIMETRES:
        raise ValueError('a height is expected: 8 for centimetres, or "80 mm", "3 in" or "1 page"')
    if float(found[1]) * CENTIMETRES[found[2]] > MOST_SPACE:
        raise ValueError(f"a question may have {MOST_SPACE} cm of space at most")
    return float(found[1]) * CENTIMETRES[found[2]]


def _with_its_backslashes(markdown: str) -> str:
    if LOST_BACKSLASH.search(markdown):
        raise ValueError("in double quotes, LaTeX such as \\theta loses its backslash; put the text in 'single quotes'")
    return markdown


def _as_list(value: Any) -> Any:
    if isinstance(value, list) and all(isinstance(rule, str) for rule in value):
        return "\n".join(f"{n}. {' '.join(rule.split())}" for n, rule in enumerate(value, 1))
    return value


Space = Annotated[float, PlainValidator(_space)]
Title = Annotated[Text, AfterValidator(_with_its_backslashes)]
Story = Annotated[str, Field(max_length=20_000), AfterValidator(_with_its_backslashes)]


class Cover(Schema):
    """A first page of its own. `signature` may be the declaration that is signed."""

    rules: Annotated[Story, BeforeValidator(_as_list)] = ""
    points: Flag = True
    signature: Flag | Text = True

    @model_validator(mode="before")
    @classmethod
    def _may_be_only_rules(cls, value: Any) -> Any:
        return {} if value is True else {"rules": value} if isinstance(value, str | list) else value


OptionalCover = Annotated[Cover | None, BeforeValidator(lambda value: None if value is False else value)]
