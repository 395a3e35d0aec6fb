"""A paper as `exam.json` stores it, so that an exam can be printed and drawn again without the paper's file."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from decimal import Decimal
from fractions import Fraction
from hashlib import sha256
from pathlib import Path
from typing import Any

from pydantic import Field

from quizgen import files
from quizgen.papers.bank import Source
from quizgen.papers.catalogue import Catalogue
from quizgen.papers.framing import Framing
from quizgen.papers.paper import Heading, Paper, Slot, headed
from quizgen.papers.pictures import LARGEST_FILE
from quizgen.papers.schema import Points, Schema

PICTURES = "pictures"


@dataclass(frozen=True)
class Origin:
    """How the paper was opened: by a path from the exam's folder or a ready paper's name, and with which options."""

    paper: str = ""
    folders: tuple[str, ...] = ()
    options: dict[str, tuple[str, str]] = field(default_factory=dict)
    """For a key such as `language` that a command set: what the paper said, if that is known, and what was used."""


class _StoredSource(Schema):
    exercise: str
    options: dict[str, Any]
    given: dict[str, Any] | None
    ask: tuple[str, ...]
    id: str


class StoredSlot(Schema):
    sources: list[_StoredSource] = Field(min_length=1)
    weights: dict[str, Points]
    section: str
    title: str
    text: str
    space: float | None
    pictures: dict[str, str]


class StoredHeading(Heading):
    pictures: dict[str, str] = Field(default_factory=dict)


def stored_heading(paper: Paper) -> dict[str, Any]:
    settings = {key: getattr(paper, key) for key in Heading.model_fields if hasattr(paper, key)}
    return (
        settings
        | paper.terms.stored()
        | {
            "cover": paper.cover and paper.cover.model_dump(),
            "digits": paper.policy.digits,
            "credits": {"carried": str(paper.policy.carried), "imprecise": str(paper.policy.imprecise)},
            "pictures": _kept_names(paper.pictures),
        }
    )


def stored_framing(framing: Framing) -> dict[str, Any]:
    return vars(framing) | {"pictures": _kept_names(framing.pictures)}


def stored_slot(slot: Slot) -> dict[str, Any]:
    sources = [{key: getattr(source, key) for key in _StoredSource.model_fields} for source in slot.sources]
    plain = json.dumps(sources, default=lambda value: float(value) if isinstance(value, Decimal) else str(value))
    weights = {name: str(weight) for name, weight in slot.weights.items()}
    return {"sources": json.loads(plain), "weights": weights} | stored_framing(slot.framing)


def restored_paper(
    heading: StoredHeading, slots: list[StoredSlot], points: list[Fraction], catalogue: Catalogue, instructor: Path
) -> Paper:
    """Exams of formats 1 and 2 have no slots."""

    def kept(names: Mapping[str, str]) -> dict[str, Path]:
        return {name: (instructor / PICTURES / Path(file).name).resolve() for name, file in names.items()}

    restored = tuple(
        Slot(
            tuple(Source(**dict(source)) for source in slot.sources),
            worth,
            slot.weights,
            place=(f"question {n}",),
            framing=Framing(slot.section, slot.title, slot.text, slot.space, kept(slot.pictures)),
        )
        for n, (slot, worth) in enumerate(zip(slots, points, strict=False), 1)
    )
    return replace(headed(heading, catalogue), slots=restored, pictures=kept(heading.pictures))


def keep_pictures(paper: Paper, instructor: Path) -> None:
    for pictures in (paper.pictures, *(slot.framing.pictures for slot in paper.slots)):
        for name, file in _kept_names(pictures).items():
            files.write(instructor / PICTURES / file, files.read_bytes(pictures[name], LARGEST_FILE))


def _kept_names(pictures: Mapping[str, Path]) -> dict[str, str]:
    """A picture is kept under a name that is made from its contents."""
    digests = {name: sha256(files.read_bytes(path, LARGEST_FILE)).hexdigest() for name, path in pictures.items()}
    return {name: digests[name][:16] + path.suffix.lower() for name, path in pictures.items()}
