"""An exercise's options: the conventions that its question prints, and the sizes that its generator draws."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any, TypeVar

from quizgen.errors import InputError, unknown

T = TypeVar("T")


@dataclass(frozen=True)
class NoOptions:
    pass


def convention(default: T, *others: T) -> T:
    """An option that the solver reads. It also holds for a user's own numbers."""
    return field(default=default, metadata={"choices": (default, *others), "drawing": False})


def drawn(default: T, *others: Any) -> T:
    """An option that only the generator reads, such as a size."""
    return field(default=default, metadata={"choices": (default, *others), "drawing": True})


def choices(options: Any) -> dict[str, tuple[Any, ...]]:
    """Each option's values, the default first."""
    return {option.name: option.metadata["choices"] for option in fields(options)}


def read_options(declared: type[T], written: Mapping[str, Any]) -> T:
    allowed = choices(declared)
    values = {}
    for name, value in written.items():
        if name not in allowed:
            raise unknown("option", name, allowed)
        spelt = {_spelling(choice): choice for choice in allowed[name]}
        if _spelling(value) not in spelt:
            raise InputError(f"'{str(value)[:40]}' is not allowed; choose from {', '.join(sorted(spelt))}", name)
        values[name] = spelt[_spelling(value)]
    return declared(**values)


def plain_options(options: Any) -> dict[str, Any]:
    """The conventions as a paper writes them. The generator's options are spent once the numbers are drawn."""
    return {f.name: getattr(options, f.name) for f in fields(options) if not f.metadata["drawing"]}


def _spelling(value: Any) -> str:
    return str(value).lower().replace(" ", "").replace("−", "-")
