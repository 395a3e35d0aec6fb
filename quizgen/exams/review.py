"""Things that an instructor should look at before grades are released."""

from dataclasses import dataclass
from typing import Literal

Concern = Literal[
    "bad file",
    "file left out",
    "file set aside",
    "corrections not tried",
    "unmatched column",
    "doubtful row",
    "missing column",
    "unknown student",
    "missing student",
    "missing script",
    "blank script",
    "repeated student",
    "late script",
    "unclear time",
    "untimed script",
    "unknown variant",
    "other variant",
    "other student",
    "fits another variant",
    "unreadable answer",
    "damaged cell",
    "not the instructor's",
    "bad mark",
    "two entries",
    "earlier entry",
    "outdated mark",
    "outdated print",
    "needs a hand mark",
    "unsettled box",
    "unconfirmed ID",
    "unnamed paper",
    "missing page",
    "doubled page",
    "foreign page",
    "unidentified page",
    "unreadable page",
    "added page",
    "unused paper",
    "unfinished scan",
    "appeal",
]


@dataclass(frozen=True)
class Note:
    kind: Concern
    message: str
    student: str = ""
    where: str = ""
    """A file and row, or a column such as q1.alpha."""
    status: Literal["note", "waiting", "accepted"] = "note"
    """A student's grade is settled when none of their notes is `waiting`. An `accepted` one was let stand."""


def waiting(kind: Concern, message: str, student: str = "", where: str = "") -> Note:
    return Note(kind, message, student, where, "waiting")
