"""What grading gives."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Any, Literal

from quizgen.core.parts import Place
from quizgen.exams.review import Note
from quizgen.exams.roster import Student
from quizgen.grading.handing_in import HandedIn
from quizgen.messages import Message

MarkedBy = Literal["quizgen", "hand", "override", "nobody yet"]


def _share_of(points: Fraction, share: Fraction) -> Fraction:
    """Most shares are whole, and every report asks for them all again."""
    return points if share == 1 else share * points


@dataclass(frozen=True)
class RubricMark:
    """A line of the rubric by which a part was marked. Its `text` is Markdown, and its `points` may be negative."""

    text: str
    points: Fraction
    is_ticked: bool

    def data(self) -> dict[str, Any]:
        return {"text": self.text, "points": float(self.points), "ticked": self.is_ticked}


@dataclass(frozen=True)
class PartResult:
    """`share` is of the part's points. It `is_blank` if the student is known to have written nothing in it."""

    share: Fraction
    points: Fraction
    by: MarkedBy
    comment: str = ""
    rubric: Sequence[RubricMark] = ()
    is_blank: bool = False

    @property
    def score(self) -> Fraction:
        return _share_of(self.points, self.share)

    def data(self) -> dict[str, Any]:
        remarks = {"comment": self.comment, "rubric": [line.data() for line in self.rubric]}
        scores = {"score": float(self.score), "points": float(self.points), "by": self.by}
        return scores | {name: remark for name, remark in remarks.items() if remark}


@dataclass(frozen=True)
class Option:
    """One option of a choice. Its `text` is Markdown. It `is_accepted` if it earned the marks though it is not the key."""

    text: str
    is_picked: bool
    is_right: bool
    is_accepted: bool


@dataclass(frozen=True)
class QuestionResult:
    """`share` is of the question's points. `first_slip` is the step's name in Markdown; `mistake` a name and its feedback."""

    exercise: str
    share: Fraction
    points: Fraction
    parts: Mapping[str, PartResult]
    marks: Mapping[str, Any] = field(default_factory=dict)
    """The verdict on each cell of the parts that quizgen marked."""
    feedback: Sequence[str] = ()
    first_slip: str = ""
    mistake: tuple[str, str] | None = None
    reason: str = ""
    """Why it was overridden."""
    comment: str = ""
    is_marked_whole: bool = False
    """Whether a person gave one score for all its parts, which then share it evenly."""
    settled: bool = True
    """Whether nothing in this question, nor about the script as a whole, waits for a person."""
    slip: Place | None = None
    """The part and step of the `first_slip`."""
    options: Mapping[str, Sequence[Option]] = field(default_factory=dict)
    """Those of each part that is a choice."""

    @cached_property
    def score(self) -> Fraction:
        return _share_of(self.points, self.share)

    @cached_property
    def by(self) -> str:
        """Who marked its parts, such as "quizgen" or "quizgen and hand"."""
        markers = {part.by for part in self.parts.values()}
        return " and ".join(by for by in ("quizgen", "hand", "override", "nobody yet") if by in markers)

    def data(self) -> dict[str, Any]:
        return {
            "exercise": self.exercise,
            "score": float(self.score),
            "points": float(self.points),
            "by": self.by,
            "settled": self.settled,
            "parts": {name: part.data() for name, part in self.parts.items()},
            "marks": self.marks,
            "feedback": list(self.feedback),
            "mistake": self.mistake[0] if self.mistake else None,
        } | {name: text for name in ("reason", "comment") if (text := getattr(self, name))}


@dataclass(frozen=True)
class StudentResult:
    """Until it is `settled`, the score is only what has been earned so far."""

    student: Student
    variant: str
    is_enrolled: bool
    questions: Sequence[QuestionResult]
    settled: bool
    pages: Sequence[int] = field(default=(), kw_only=True)
    """The scanned pages of the script that counts, in order, by their numbers in the record."""
    handed_in: HandedIn = field(default=HandedIn(), kw_only=True)
    penalty: Fraction = field(default=Fraction(0), kw_only=True)
    """The points that lateness takes off the total. The questions' scores are without it."""

    @cached_property
    def earned(self) -> Fraction:
        """The score before the penalty."""
        return sum((question.score for question in self.questions), Fraction(0))

    @property
    def score(self) -> Fraction:
        return self.earned - self.penalty

    @property
    def timeliness(self) -> list[Message]:
        """What the student is told of their time and penalty."""
        return self.handed_in.account(self.earned, self.penalty)

    @cached_property
    def points(self) -> Fraction:
        return sum((question.points for question in self.questions), Fraction(0))

    def data(self) -> dict[str, Any]:
        return {
            "student": self.student.id,
            "name": self.student.name,
            "variant": self.variant,
            "score": float(self.score),
            "points": float(self.points),
            "settled": self.settled,
            "questions": [question.data() for question in self.questions],
            "handed_in": self.handed_in.data(),
            "penalty": float(self.penalty),
        }


@dataclass(frozen=True)
class BoxResult:
    """A scanned box, with its best reading or a person's. It waits for the `reason`, if there is one."""

    student: str
    entered_as: str
    """How a --marks file names the script: by the student, or by the paper's code while that is not confirmed."""
    field: str
    text: str
    reason: str
    crops: Sequence[int] = ()
    page: int = 1
    token: str = ""

    @property
    def settled(self) -> bool:
        return not self.reason

    def data(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("student", "field", "text", "settled", "reason")}


@dataclass(frozen=True)
class PageResult:
    """The scanned page at `position` in a `file`. It `is_wanted` if a person may have to look at it."""

    file: str
    position: int
    status: str
    student: str
    variant: str
    page: int
    number: int
    is_wanted: bool

    def data(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("file", "position", "status", "student", "variant", "page")}


@dataclass(frozen=True)
class Change:
    """A student's total in the last run and in this one; `None` where they were not graded."""

    student: str
    before: float | None
    after: float | None


@dataclass(frozen=True)
class Results:
    """`students` are those who have something to grade. A `trial` graded the key table, and stored nothing."""

    students: Sequence[StudentResult]
    review: Sequence[Note]
    changed: Sequence[Change] = ()
    trial: bool = False
    pages: Sequence[PageResult] = ()
    boxes: Sequence[BoxResult] = ()

    @property
    def waiting(self) -> dict[str, list[Note]]:
        """For each student whose grade is not settled, the absent included, what it waits for."""
        found: dict[str, list[Note]] = {}
        for note in self.review:
            if note.status == "waiting":
                found.setdefault(note.student, []).append(note)
        return found

    @property
    def released(self) -> list[StudentResult]:
        """The grades that go into the gradebook files."""
        return [result for result in self.students if result.settled and result.is_enrolled]

    def data(self) -> dict[str, Any]:
        return {
            "students": [student.data() for student in self.students],
            "waiting": list(self.waiting),
            "review": [vars(note) for note in self.review],
            "changed": [vars(change) for change in self.changed],
            "trial": self.trial,
        }
