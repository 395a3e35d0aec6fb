"""The frozen exam: every variant's numbers and key, as `instructor/exam.json` stores them."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from fractions import Fraction
from functools import cached_property
from hashlib import sha256
from pathlib import Path
from typing import Any

from quizgen import files
from quizgen.classroom.roster import Student
from quizgen.errors import InputError, at
from quizgen.papers.catalogue import Catalogue
from quizgen.papers.paper import PAPER_KEYS, Paper, read_heading
from quizgen.papers.question import Question, Record, restore
from quizgen.papers.settings import Settings
from quizgen.render.documents import Sitting

FORMAT = 1
LARGEST_EXAM = 500
FOLDERS = "folders"


@dataclass(frozen=True)
class Variant:
    """A spare, or a variant of an exam with no roster, has a student with no ID."""

    code: str
    student: Student
    questions: Sequence[Record]


@dataclass(frozen=True)
class Exam:
    id: str
    seed: str
    paper: Paper
    """Its settings only."""
    fingerprint: str
    points: Sequence[Fraction]
    """Of each question, as printed."""
    variants: Sequence[Variant]

    @cached_property
    def by_code(self) -> dict[str, Variant]:
        return {variant.code: variant for variant in self.variants}

    @cached_property
    def students(self) -> list[Student]:
        return [variant.student for variant in self.variants if variant.student.id]

    @cached_property
    def parts(self) -> list[list[str]]:
        """The parts that each question asks in any variant."""
        asked = [
            [record["key"] for record in records] for records in zip(*(v.questions for v in self.variants), strict=True)
        ]
        return [list(dict.fromkeys(name for key in keys for name in key)) for keys in asked]

    def questions(self, variant: Variant) -> list[Question]:
        """A variant's questions, with their points as printed."""
        with at(f"variant {variant.code}"):
            return [
                restore(record, self.paper.catalogue, points)
                for record, points in zip(variant.questions, self.points, strict=True)
            ]

    def sitting(self, variant: Variant) -> Sitting:
        return Sitting(self.id, variant.code, variant.student.id, variant.student.name, variant.student.seat)

    def as_json(self) -> str:
        paper = self.paper
        settings = {key: getattr(paper, key) for key in PAPER_KEYS if hasattr(paper, key) and key != "seed"}
        credits = {"carried": str(paper.policy.carried), "imprecise": str(paper.policy.imprecise)}
        head = {
            "format": FORMAT,
            "id": self.id,
            "seed": self.seed,
            "paper": settings | {"digits": paper.policy.digits, "credits": credits},
            "folders": len(paper.catalogue.folders),
            "fingerprint": self.fingerprint,
            "points": [str(points) for points in self.points],
        }
        variants = [{"code": v.code, "student": asdict(v.student), "questions": v.questions} for v in self.variants]
        lines = ",\n".join(json.dumps(variant, ensure_ascii=False) for variant in variants)
        return f'{json.dumps(head, ensure_ascii=False)[:-1]}, "variants": [\n{lines}\n]}}\n'


def fingerprint(paper: Paper) -> str:
    """Changes with anything that changes which questions a paper draws."""
    slots = [
        [[(s.exercise, s.options, s.given, s.ask) for s in slot.sources], slot.points, slot.weights]
        for slot in paper.slots
    ]
    return sha256(json.dumps([slots, paper.calculator], default=str, sort_keys=True).encode()).hexdigest()[:16]


def own_folders(instructor: Path, count: int) -> tuple[Path, ...]:
    """Where an exam keeps its copies of the instructor's folders."""
    return tuple((instructor / FOLDERS / str(n + 1)).resolve() for n in range(count))


def open_exam(folder: Path) -> Exam:
    path = folder / "instructor" / "exam.json"
    if not path.is_file():
        raise InputError("this is not an exam's folder: it has no instructor/exam.json", str(folder))
    data = files.read_bytes(path, LARGEST_EXAM)
    with at(path):
        try:
            return _exam(json.loads(data), path.parent)
        except (ValueError, LookupError, TypeError, ZeroDivisionError, RecursionError) as error:
            raise InputError(
                f"this file is damaged ({type(error).__name__}: {error}); restore it from a copy"
            ) from None


def _exam(stored: dict[str, Any], instructor: Path) -> Exam:
    if stored["format"] != FORMAT:
        raise InputError(f"this exam has format {stored['format']}, and this quizgen reads {FORMAT}; upgrade quizgen")
    paper = read_heading(Settings(stored["paper"], PAPER_KEYS), Catalogue(own_folders(instructor, stored["folders"])))
    variants = [Variant(v["code"], Student(**v["student"]), v["questions"]) for v in stored["variants"]]
    exam = Exam(
        stored["id"], stored["seed"], paper, stored["fingerprint"], list(map(Fraction, stored["points"])), variants
    )
    if len(exam.parts) != len(exam.points) or any(
        {"exercise", "options", "given"} - set(r) for v in variants for r in v.questions
    ):
        raise LookupError("a question is incomplete")
    return exam
