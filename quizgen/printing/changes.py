"""How a paper and a roster, as they are now, differ from those that an exam was printed from."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from quizgen.errors import InputError
from quizgen.exams.exam import Exam, fingerprint
from quizgen.exams.own_folders import changed_files
from quizgen.exams.roster import Student
from quizgen.exams.stored_paper import stored_framing, stored_heading
from quizgen.papers.paper import Paper

ARRANGEMENTS = {"extra_time": "extra time", "type_size": "large print"}


def require_same_questions(exam: Exam, paper: Paper, folder: Path) -> None:
    if fingerprint(paper) != exam.fingerprint:
        cause = (
            "this exam was built from other questions, numbers or points; use the paper as it was then, "
            "change points in marking.toml, or build a new exam"
        )
        raise InputError(cause, str(folder))


def changed_wording(exam: Exam, paper: Paper) -> Iterator[str]:
    """The keys and the files that have changed."""
    then, now = stored_heading(exam.paper), stored_heading(paper)
    yield from (key for key in now if now[key] != then[key])
    for n, (framing, slot) in enumerate(zip(exam.framings, paper.slots, strict=True), 1):
        then, now = stored_framing(framing), stored_framing(slot.framing)
        yield from (f"{key} of question {n}" for key in now if now[key] != then[key])
    copies, folders = exam.paper.catalogue.folders, paper.catalogue.folders
    if len(copies) != len(folders):
        yield "folders"
        return
    used = {source.exercise for slot in paper.slots for source in slot.sources}
    for folder, copy in zip(folders, copies, strict=True):
        yield from (str(folder / name) for name in changed_files(folder, copy, used))


def changed_arrangements(exam: Exam, students: Sequence[Student]) -> Iterator[str]:
    """What a roster now arranges for students who have a paper without it."""
    for student in students:
        if variant := exam.assigned(student.id):
            for name, words in ARRANGEMENTS.items():
                if getattr(student, name) and getattr(student, name) != getattr(variant.student, name):
                    yield f"{words} for {student.id}"


def require_same_forms(exam: Exam, students: Sequence[Student]) -> None:
    for student in students:
        variant = exam.assigned(student.id)
        if variant and not variant.is_called(student.form) and student.form != variant.student.form:
            cause = f"this student has paper {variant.form or variant.code}, which the roster cannot change; if they sit another, give its variant in a --marks file"
            raise InputError(cause, student.id)
