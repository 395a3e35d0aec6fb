"""Things that an instructor should look at before grades are released."""

from dataclasses import dataclass
from typing import Literal

Kind = Literal[
    "bad file",
    "unmatched column",
    "missing column",
    "unknown student",
    "missing student",
    "repeated student",
    "unknown variant",
    "other variant",
    "fits another variant",
    "unreadable answer",
    "damaged cell",
    "not the instructor's",
    "bad mark",
    "needs a hand mark",
]


@dataclass(frozen=True)
class Note:
    kind: Kind
    message: str
    student: str = ""
    where: str = ""
    """A file and row, or a column such as q1.alpha."""
