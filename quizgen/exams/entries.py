"""What an exam's record holds: submissions, the responses in them, and decisions."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from quizgen.exams.pages import Page
from quizgen.exams.review import Note

HOST = "hosted sitting"
"""The `origin` of a sitting at `quizgen host` begins so."""
DESK = "the desk"
"""The origin of every action at the marking desk."""


@dataclass(frozen=True)
class Submission:
    """A file that was handed in, or that the instructor passed as their own; or one action at the marking desk."""

    name: str
    origin: str
    """Its full path. Submissions with the same origin are versions of one file."""
    digest: str
    is_own: bool
    received: str
    """The same for all the files of one command."""
    number: int = 0
    pages: int = 0
    """How many a scan has. The record keeps a picture of each, in place of the file."""
    marker: str = ""
    """Who acted at the desk. An action has no file, only decisions; its `name` says what was done, and a withdrawal undoes it."""


@dataclass(frozen=True)
class Script:
    """What one student handed in at one time: an answers file, or a row of a table."""

    place: str
    student: str
    responses: Mapping[str, str]
    """The text under each field, such as q1.P or q1.alpha.0.2. A part that was there to be filled in, but was not, has ""."""
    name: str = ""
    email: str = ""
    variant: str = ""
    time: str = ""
    """As the file gives it."""
    doubt: str = ""
    """Why its cells may not be what they seem."""
    submission: int = 0
    number: int = 0


@dataclass(frozen=True)
class Decision:
    """Something that a person has decided. One that was read from their file lapses if that is withdrawn.

    | `kind` | `field` | `value` |
    |---|---|---|
    | answer | a part or a box | what the student wrote, `ok` or `no` |
    | blank | a part | a dash, or nothing if it was left empty beside others that were entered |
    | score, comment | a question or a part | as typed |
    | share | a question or a part | the fraction of its points that a marker gave at the desk; nothing takes a person's mark away |
    | owner | the fingerprint of a script that is this student's | the ID that it came in under |
    | cross | a part, a step or a box | nothing: what is written or cannot be read there earns no marks |
    | rubric | a written part | the rubric's name, and the lines that are ticked |
    | line | a rubric's name, and a line of it unless this adds one | its text and its share of the points, as JSON |
    | sighting | a question, a part or a box | the `token` of the writing that the entries there, in the same row or action, were made for |
    | placement | the number of a page that could not be read | nothing. With no student, it is nobody's |
    | variant, name, doubt | | as in a `Script` |
    | choice | the fingerprint of the script that counts | those of all that there were |
    | acceptance | the fingerprint of what was waiting | |
    | withdrawal | | the submission's number |
    | extension | `due` or `extra_time` | ISO 8601 with an offset, or as in a `Student`; nothing takes it back |
    | appeal, reply | a question | what the student wrote against its mark, and the marker's answer |
    | participants | | the rows of a Moodle assignment's grading worksheet, as JSON |
    | release | the script's variant | the fingerprint of the marked script that the student may see; nothing to take it back |
    """

    kind: Literal[
        "answer",
        "blank",
        "share",
        "owner",
        "cross",
        "rubric",
        "line",
        "placement",
        "sighting",
        "score",
        "comment",
        "variant",
        "name",
        "doubt",
        "choice",
        "acceptance",
        "withdrawal",
        "extension",
        "appeal",
        "reply",
        "participants",
        "release",
    ]
    student: str = ""
    field: str = ""
    value: str = ""
    why: str = ""
    """A reason, or the file and row that it was read from."""
    who: str = ""
    made: str = ""
    submission: int | None = None

    @property
    def is_from_the_desk(self) -> bool:
        return self.why.endswith(f" at {DESK}")


@dataclass(frozen=True)
class Contents:
    """What was found in one file."""

    scripts: list[Script] = field(default_factory=list)
    decisions: list[Decision] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)


@dataclass(frozen=True)
class Entries:
    """All that a record holds but the files' bytes and the pictures, oldest first. `notes` are by submission."""

    submissions: Mapping[int, Submission]
    scripts: Sequence[Script]
    decisions: Sequence[Decision]
    notes: Sequence[tuple[int, Note]]
    pages: Sequence[Page] = ()

    @cached_property
    def withdrawn(self) -> set[int]:
        return {int(decision.value) for decision in self.decisions if decision.kind == "withdrawal"}

    @cached_property
    def standing(self) -> list[Submission]:
        """The submissions that have not been withdrawn."""
        return [submission for number, submission in self.submissions.items() if number not in self.withdrawn]

    @property
    def files(self) -> list[Submission]:
        """Every submission, withdrawn or not, but for the actions at the desk."""
        return [submission for submission in self.submissions.values() if not submission.marker]

    @cached_property
    def counted(self) -> "Entries":
        """The entries that grading uses.

        A file that was passed both ways is the instructor's own. A file's notes give way to those of its next version.
        """
        own = {submission.digest for submission in self.standing if submission.is_own}
        kept = {s.number: s for s in self.standing if s.is_own or s.pages or s.digest not in own}
        latest = set({submission.origin: number for number, submission in kept.items()}.values())
        return Entries(
            kept,
            [script for script in self.scripts if script.submission in kept],
            [decision for decision in self.decisions if decision.submission in kept or decision.submission is None],
            [(number, note) for number, note in self.notes if number in latest],
            [page for page in self.pages if page.submission in kept],
        )
