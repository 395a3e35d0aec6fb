"""The frozen exam: every variant's numbers and key, as `instructor/exam.json` stores them."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from fractions import Fraction
from functools import cached_property, lru_cache
from hashlib import sha256
from pathlib import Path
from typing import Any

from pydantic import BaseModel, Field

from quizgen import files
from quizgen.core.reading import rational
from quizgen.errors import InputError, at
from quizgen.exams.identifiers import id_key
from quizgen.exams.own_folders import own_folders
from quizgen.exams.roster import Student
from quizgen.exams.stored_paper import Origin, StoredHeading, StoredSlot, restored_paper, stored_heading, stored_slot
from quizgen.papers.catalogue import Catalogue
from quizgen.papers.framing import Framing
from quizgen.papers.paper import Paper
from quizgen.papers.points import points_text
from quizgen.papers.question import Question, Stored, restore, without_hints
from quizgen.papers.schema import Points, Schema, validated

FILE = "exam.json"
FORMAT = 4
LARGEST_EXAM = 500
KEY_DIGITS = 9


@dataclass(frozen=True)
class Variant:
    """A spare, or a variant of an exam with no roster, has a student with no ID. Those of one `form` share their numbers."""

    code: str
    student: Student
    questions: Sequence[Stored]
    form: str = ""

    def is_called(self, code: str) -> bool:
        """Whether what stands for the variant in a script is nothing, this one's code, or its form."""
        return code in ("", self.code, self.form)

    def stored(self) -> dict[str, Any]:
        return {"code": self.code, "form": self.form, "student": asdict(self.student), "questions": self.questions}


@dataclass(frozen=True)
class Exam:
    id: str
    seed: str
    paper: Paper
    """Its settings and, from format 3 on, what its questions are drawn from. The questions are in the variants."""
    fingerprint: str
    points: Sequence[Fraction]
    """Of each question, as printed."""
    variants: Sequence[Variant]
    batches: Sequence[int] = ()
    """How many variants there were after the first build, and after each that added some."""
    prints: int = 0
    """How many commands have printed papers."""
    origin: Origin = field(default_factory=Origin)
    redrawn: Sequence[Variant] = ()
    """Papers that were given new numbers and a new code. One may have been sat all the same."""

    @cached_property
    def by_code(self) -> dict[str, Variant]:
        return {variant.code: variant for variant in (*self.variants, *self.redrawn)}

    @cached_property
    def forms(self) -> dict[str, Variant]:
        """A paper of each form: the last, which is a spare if the form has one."""
        return dict(sorted({variant.form: variant for variant in self.variants if variant.form}.items()))

    @cached_property
    def distinct(self) -> list[Variant]:
        """The variants, with each form only once."""
        return list({variant.form or variant.code: variant for variant in self.variants}.values())

    @cached_property
    def students(self) -> list[Student]:
        return [variant.student for variant in self.variants if variant.student.id]

    @cached_property
    def parts(self) -> list[tuple[str, ...]]:
        """The parts that each question asks in any variant."""
        asked = [
            [stored["key"] for stored in alike] for alike in zip(*(v.questions for v in self.variants), strict=True)
        ]
        return [tuple(dict.fromkeys(name for key in keys for name in key)) for keys in asked]

    @cached_property
    def _assigned(self) -> dict[str, Variant]:
        names = [(getattr(v.student, name), v) for name in ("email", "login", "id") for v in self.variants]
        return {id_key(name): variant for name, variant in names if name}

    def assigned(self, typed: str) -> Variant | None:
        """The variant that the roster gives to the student with this ID, login or email address."""
        return self._assigned.get(id_key(typed))

    def former_codes(self, typed: str) -> list[str]:
        """Those of this student's papers that have been redrawn."""
        variant = self.assigned(typed)
        return [each.code for each in self.redrawn if variant and each.student.id == variant.student.id]

    def student_key(self, typed: str) -> str:
        """The same for every way in which one student is named."""
        variant = self.assigned(typed)
        return id_key(variant.student.id if variant else typed)

    def questions(self, variant: Variant) -> list[Question]:
        """A variant's questions, with their points as printed."""
        with at(f"variant {variant.code}"):
            return [
                replace(restore(stored, self.paper.catalogue, points), framing=framing)
                for stored, points, framing in zip(variant.questions, self.points, self.framings, strict=True)
            ]

    def worths(self, number: int, part: str = "") -> set[str]:
        """The points that are printed for a question, or for one of its parts on the papers that ask it."""
        points = self.points[number - 1]
        if not part:
            return {points_text(points)}
        weights = [variant.questions[number - 1].get("weights", {}) for variant in self.variants]
        shares = {rational(each[part]) / sum(map(rational, each.values())) for each in weights if part in each}
        return {points_text(points * share) for share in shares}

    @property
    def framings(self) -> list[Framing]:
        return [slot.framing for slot in self.paper.slots] or [Framing()] * len(self.points)

    def as_json(self) -> str:
        head = {
            "format": FORMAT,
            "id": self.id,
            "seed": self.seed,
            "paper": stored_heading(self.paper),
            "origin": asdict(self.origin),
            "folders": len(self.paper.catalogue.folders),
            "fingerprint": self.fingerprint,
            "points": [str(points) for points in self.points],
            "batches": self.batches,
            "prints": self.prints,
            "slots": list(map(stored_slot, self.paper.slots)),
            "redrawn": [variant.stored() for variant in self.redrawn],
        }
        lines = ",\n".join(json.dumps(variant.stored(), ensure_ascii=False) for variant in self.variants)
        return f'{json.dumps(head, ensure_ascii=False)[:-1]}, "variants": [\n{lines}\n]}}\n'


def fingerprint(paper: Paper, hinted: str = "") -> str:
    """Changes with anything that changes which questions a paper draws, and with the hints of the `hinted` exercise."""
    slots = [
        [
            [
                (s.exercise, s.options, s.given if s.exercise == hinted else without_hints(s.exercise, s.given), s.ask)
                for s in slot.sources
            ],
            slot.points,
            slot.weights,
        ]
        for slot in paper.slots
    ]
    return sha256(json.dumps([slots, paper.calculator], default=str, sort_keys=True).encode()).hexdigest()[:16]


def still_holds(question: Question, stored: Stored) -> bool:
    """Whether the frozen key is today's, up to how it is written and to free choices."""
    if all(question.key[name] == stored["key"][name] for name in question.calculated):
        return True
    return all(part.worst == "correct" for part in question.mark(stored["key"], KEY_DIGITS).parts.values())


class _StoredQuestion(BaseModel, defer_build=True):
    exercise: str
    options: dict[str, Any]
    given: dict[str, Any]
    key: dict[str, Any]


class _StoredVariant(Schema):
    code: str
    form: str = ""
    student: Student
    questions: list[_StoredQuestion]


class _StoredExam(Schema):
    format: int = Field(ge=1)
    id: str
    seed: str
    paper: StoredHeading
    origin: Origin | None = None
    folders: int
    fingerprint: str
    points: list[Points]
    batches: list[int] = Field(default_factory=list)
    prints: int = 0
    slots: list[StoredSlot] = Field(default_factory=list)
    redrawn: list[_StoredVariant] = Field(default_factory=list)
    variants: list[_StoredVariant] = Field(min_length=1)


def instructor_folder(folder: Path) -> Path:
    """The secret half of the exam in `folder`."""
    if not (folder / "instructor" / FILE).is_file():
        raise InputError(f"this is not an exam's folder: it has no instructor/{FILE}", str(folder))
    return folder / "instructor"


def open_exam(folder: Path) -> Exam:
    path = instructor_folder(folder) / FILE
    stored, variants, redrawn = _parsed(files.read_bytes(path, LARGEST_EXAM), path)
    with at(path):
        catalogue = Catalogue(own_folders(path.parent, stored.folders))
        paper = restored_paper(stored.paper, stored.slots, stored.points, catalogue, path.parent)
    exam = Exam(stored.id, stored.seed, paper, stored.fingerprint, stored.points, variants, redrawn=redrawn)
    origin = stored.origin or Origin(options={"language": ("", paper.language)})
    return replace(exam, batches=stored.batches or [len(variants)], prints=stored.prints, origin=origin)


@lru_cache(maxsize=1)
def _parsed(content: bytes, path: Path) -> tuple[_StoredExam, list[Variant], list[Variant]]:
    """With its variants and those that were redrawn. A command opens an exam again whenever it takes the lock."""
    try:
        data = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise _damaged(path, error) from None
    if isinstance(data, dict) and isinstance(data.get("format"), int) and data["format"] > FORMAT:
        cause = f"this exam has format {data['format']}, and this quizgen reads up to {FORMAT}; upgrade quizgen"
        raise InputError(cause, str(path))
    try:
        stored = validated(_StoredExam, data)
    except InputError as error:
        raise _damaged(path, error) from None
    if any(len(variant.questions) != len(stored.points) for variant in (*stored.variants, *stored.redrawn)):
        raise _damaged(path, "a variant lacks a question")
    variants, redrawn = (
        [
            Variant(variant.code, variant.student, list(map(_with_written_parts, raw["questions"])), variant.form)
            for variant, raw in zip(getattr(stored, name), data.get(name, []), strict=True)
        ]
        for name in ("variants", "redrawn")
    )
    return stored.model_copy(update={"variants": [], "redrawn": []}), variants, redrawn


def _with_written_parts(stored: Stored) -> Stored:
    """Format 1 says only that a whole question is marked `by_hand`."""
    return stored | {"written": list(stored["key"])} if stored.pop("by_hand", False) else stored


def _damaged(path: Path, cause: object) -> InputError:
    return InputError(f"this file is damaged ({cause}); restore it from a copy", str(path))


def require_not_handed_out(path: Path) -> None:
    """Refuse to put keys or solutions in the `students` folder of any exam."""
    for folder in (path.resolve(), *path.resolve().parents):
        if folder.name.lower() == "students" and (folder.parent / "instructor" / FILE).is_file():
            raise InputError("this output holds the keys, so it cannot go among the files to hand out", str(path))
