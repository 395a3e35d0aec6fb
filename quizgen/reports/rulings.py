"""An instructor's rulings on one student, which the next grading applies."""

from pathlib import Path

from quizgen import staging
from quizgen.exams import overrides
from quizgen.exams.scheme import read_scheme
from quizgen.grading.dossiers import choice_of
from quizgen.grading.registry import Registry
from quizgen.intake.filing import exam_at_hand
from quizgen.intake.overrides import read_overrides, with_override


def add_override(folder: Path, student: str, question: str, score: str, reason: str) -> None:
    instructor = folder / "instructor"
    with exam_at_hand(folder) as (exam, record):
        scheme, variant = read_scheme(exam, instructor), exam.assigned(student)
        read_overrides(instructor, scheme)
        known = (variant or Registry(exam, record.entries(), scheme).dossier_of(student)).student
        override = overrides.make_override(scheme, known.id, question, score, "", " ".join(reason.split()))
        staging.replace(instructor / overrides.FILE, with_override(instructor, override))


def choose_script(folder: Path, student: str, script: int, reason: str) -> None:
    with exam_at_hand(folder) as (exam, record):
        registry = Registry(exam, record.entries(), read_scheme(exam, folder / "instructor"))
        record.decide([choice_of(registry.dossier_of(student), script, reason)])
