"""`quizgen extend`: record a due time or extra time for one student."""

from datetime import datetime
from pathlib import Path

from quizgen.errors import InputError, at
from quizgen.exams.deadlines import Window, window
from quizgen.exams.entries import Decision
from quizgen.exams.roster import Student
from quizgen.exams.scheme import Scheme, read_scheme
from quizgen.grading.registry import Registry
from quizgen.intake.arrangements import extra_time_of
from quizgen.intake.filing import exam_at_hand
from quizgen.papers.times import END_OF_DAY, placed, written_time


def extend_for(
    folder: Path, typed: str, due: datetime | str | None, extra_time: str | None, clear: bool, reason: str
) -> Window:
    """With a roster, the student must be on it or have handed something in. With none, any ID will do."""
    with exam_at_hand(folder) as (exam, record):
        scheme, variant = read_scheme(exam, folder / "instructor"), exam.assigned(typed)
        if variant or exam.students or not typed.strip():
            student = (variant or Registry(exam, record.entries(), scheme).dossier_of(typed)).student
        else:
            student = Student(typed.strip())
        values = {"due": "", "extra_time": ""} if clear else {}
        if due is not None:
            with at("due"):
                values["due"] = _later_due(scheme, due).isoformat()
        if extra_time is not None:
            values["extra_time"] = _usable_extra_time(scheme, extra_time)
        record.decide(Decision("extension", student.id, field, value, reason) for field, value in values.items())
        return window(scheme.terms, scheme.duration, student, record.decisions("extension"))


def _later_due(scheme: Scheme, written: datetime | str) -> datetime:
    usual = window(scheme.terms, scheme.duration, Student())
    if not usual.due:
        raise InputError("this exam has no due time to extend; set `due` in instructor/marking.toml")
    due = placed(written_time(written, END_OF_DAY), usual.zone)
    if due < usual.due:
        raise InputError(f"{usual.text(due)} is before the class's due time, {usual.text(usual.due)}")
    return due


def _usable_extra_time(scheme: Scheme, written: str) -> str:
    """It is "0" for none, as nothing would bring back the roster's."""
    amount = extra_time_of(written, "")
    usual, longer = (window(scheme.terms, scheme.duration, Student(extra_time=each)) for each in ("", amount))
    if amount and longer == usual:
        raise InputError(f"the paper has no `duration` that the extra time “{written}” could lengthen; use --due")
    return amount or "0"
