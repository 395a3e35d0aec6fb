"""What grading gives."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, Literal

from quizgen.classroom.review import Note
from quizgen.classroom.roster import Student


@dataclass(frozen=True)
class QuestionResult:
    """`share` is of the question's points. `first_slip` is the step's name in Markdown; `mistake` a name and its feedback."""

    exercise: str
    share: Fraction
    points: Fraction
    by: Literal["quizgen", "hand", "override", "nobody yet"]
    marks: Mapping[str, Any] = field(default_factory=dict)
    feedback: Sequence[str] = ()
    first_slip: str = ""
    mistake: tuple[str, str] | None = None
    reason: str = ""

    @property
    def score(self) -> Fraction:
        return self.share * self.points

    def data(self) -> dict[str, Any]:
        return {
            "exercise": self.exercise,
            "score": float(self.score),
            "points": float(self.points),
            "by": self.by,
            "marks": self.marks,
            "feedback": list(self.feedback),
            "mistake": self.mistake[0] if self.mistake else None,
        } | ({"reason": self.reason} if self.reason else {})


@dataclass(frozen=True)
class StudentResult:
    student: Student
    variant: str
    is_enrolled: bool
    questions: Sequence[QuestionResult]

    @property
    def score(self) -> Fraction:
        return sum((question.score for question in self.questions), Fraction(0))

    @property
    def points(self) -> Fraction:
        return sum((question.points for question in self.questions), Fraction(0))

    def data(self) -> dict[str, Any]:
        return {
            "student": self.student.id,
            "name": self.student.name,
            "variant": self.variant,
            "score": float(self.score),
            "points": float(self.points),
            "questions": [question.data() for question in self.questions],
        }


@dataclass(frozen=True)
class Change:
    """A student's total in the last run and in this one; `None` where they were not graded."""

    student: str
    before: float | None
    after: float | None


@dataclass(frozen=True)
class Results:
    students: Sequence[StudentResult]
    review: Sequence[Note]
    changed: Sequence[Change]

    def data(self) -> dict[str, Any]:
        return {
            "students": [student.data() for student in self.students],
            "review": [vars(note) for note in self.review],
            "changed": [vars(change) for change in self.changed],
        }
