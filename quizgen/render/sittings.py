"""Whose copy of an exam a document is, and how it is set for them."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Sitting:
    """A spare has only a code, and `id_length` boxes for an ID. What serves all who sit one `form` has no code."""

    exam: str
    code: str
    student: str = ""
    name: str = ""
    seat: str = ""
    form: str = ""
    extra_time: str = ""
    """Minutes, or a percentage with its sign."""
    type_size: float = 0
    """In points, for large print."""
    id_length: int = 0
    print: int = 0
    """The number of the print, for a paper that is to be scanned."""
