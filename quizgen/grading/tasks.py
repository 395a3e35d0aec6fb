"""The pieces of work that the desk hands to markers, and a student's standing, which holds theirs."""

import dataclasses
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from quizgen.exams.entries import Decision
from quizgen.exams.review import Note
from quizgen.exams.roster import Student
from quizgen.grading.scanned_papers import token_of

Queue = Literal[
    "pages", "ids", "scripts", "doubts", "corrections", "wrong", "blanks", "choices", "formulas", "unreadable",
    "written", "loose", "absent", "appeals",
]  # fmt: skip
"""In the order in which they are best done: whose a script is, then what it says, then what it earns."""


@dataclass(frozen=True, kw_only=True)
class Task:
    """`field` is a box or a part; a task on a script as a whole has none. `token` stands for what is written there."""

    queue: Queue
    student: str
    field: str = ""
    token: str = ""
    order: tuple[str | float, ...] = ()
    """Sorts a queue, so that like stands beside like."""
    is_done: bool = False
    key: str = dataclasses.field(init=False)
    """Names it in claims and addresses, without giving the student away."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "key", task_key(self.student, self.field or self.queue))


def task_key(student: str, matter: str) -> str:
    return token_of(student) + token_of(student, matter)


@dataclass(frozen=True, kw_only=True)
class Tile(Task):
    """One of the many things that are judged on a screen together: a scanned box, an ID, or text that cannot be read."""

    why: str
    proposal: str | None = None
    """What confirming it enters: a reading, or "" for a blank. With none, a person has to say."""
    readings: Sequence[str] = ()
    crops: Sequence[int] = ()
    page: int = 0
    """Its page's number in the record."""
    targets: Sequence[tuple[str, str]] = ()
    """For a formula, the key and what follows from the student's earlier slips: each as it is typed, and in LaTeX."""
    text: str = ""
    """Shown where there is no picture."""
    boxes: Sequence[str] = ()
    """The fields that a vector's entries go into."""
    likeness: str = ""
    """Tiles that share this are settled at once."""
    can_be_crossed: bool = True


@dataclass(frozen=True, kw_only=True)
class Essay(Task):
    """A written part, marked or not. `pages` are the scanned ones that it is on, and `added` those placed by hand."""

    variant: str
    points: Fraction
    text: str
    pages: Sequence[int]
    added: Sequence[int]
    is_blank: bool
    share: Fraction | None
    ticked: frozenset[str] | None
    comment: str
    marked_in: int
    """The submission that gave its mark, if one has."""


@dataclass(frozen=True, kw_only=True)
class Stray(Task):
    """A page that could not be read. Its `field` is its number in the record."""

    note: Note


@dataclass(frozen=True)
class Standing:
    """A student's grade so far, with what it waits for and the tasks that would settle it."""

    student: Student
    variant: str
    score: tuple[Fraction, Fraction] | None
    waits: Counter[str]
    tasks: Sequence[Task]
    acceptances: Sequence[Decision] = ()
    """If nothing has come in, what records that they were absent."""

    @property
    def is_settled(self) -> bool:
        return self.score is not None and not self.waits
