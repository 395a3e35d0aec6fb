"""`instructor/cache/`: what grading gave for each student, kept so that an unchanged student is not marked again.

A student's key is a digest of the program, the grader and their dossier, which are all that marking is given. A file
begins with the checksum of that key and of its own contents. So one that is outdated, damaged, half written or foreign
fails the same test, and counts as missing. That is also why no lock is needed.
"""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import Any, Literal

from quizgen import files
from quizgen.errors import InputError
from quizgen.exams.entries import Decision
from quizgen.exams.review import Note
from quizgen.exams.roster import Student
from quizgen.grading import results, tasks
from quizgen.grading.dossiers import Dossier
from quizgen.grading.grades import Grader, Outcome
from quizgen.reports.digests import Digests
from quizgen.reports.packing import Packer

FOLDER = "cache"
LARGEST_ENTRY = 20
"""In megabytes."""
FILE_NAME = re.compile(r"[0-9a-f]{32}\.(outcome|standing)")

Kind = Literal["outcome", "standing"]
"""A `Presented` outcome, for a grading run; or a `Standing`, for the desk."""


@dataclass(frozen=True)
class Presented:
    """An outcome in words, with the checksum of its feedback `page` and its copies' `fingerprint`, if it has any."""

    outcome: Outcome
    page: str
    fingerprint: str


PACKER = Packer(
    Presented, Outcome, Note, Decision, Student, results.StudentResult, results.QuestionResult, results.PartResult,
    results.RubricMark, results.Option, results.BoxResult, tasks.Standing, tasks.Task, tasks.Tile, tasks.Essay,
)  # fmt: skip


@dataclass(frozen=True)
class Key:
    """Each student has one file of each kind, whose `stem` is made from their ID."""

    stem: str
    digest: str

    def seal(self, kind: Kind, packed: bytes) -> bytes:
        return sha256(f"{self.digest} {kind}\n".encode() + packed).hexdigest().encode()

    def entry(self, kind: Kind, value: object) -> dict[str, bytes]:
        """A file's name and contents; nothing for a value that is not plain data, as an own exercise might give."""
        try:
            packed = PACKER.pack(value)
        except TypeError:
            return {}
        return {f"{self.stem}.{kind}": self.seal(kind, packed) + b"\n" + packed}


class Store:
    """Open it just after `files.forget`, so that the instructor's folders are read anew both for keys and for marks."""

    def __init__(self, instructor: Path) -> None:
        self._folder, self._digests = instructor / FOLDER, Digests()
        self._unsaved: dict[str, bytes] = {}
        self._basis: tuple[Grader, str] | None = None

    def key(self, grader: Grader, dossier: Dossier) -> Key:
        if not self._basis or self._basis[0] is not grader:
            self._basis = grader, self._digests.of(self._digests.program, grader)
        return Key(self._digests.of(dossier.student.id)[:32], self._digests.of(self._basis[1], dossier))

    def get(self, key: Key, kind: Kind) -> Any:
        """None unless it was kept under this very key."""
        with suppress(InputError):
            seal, _, packed = files.read_bytes(self._folder / f"{key.stem}.{kind}", LARGEST_ENTRY).partition(b"\n")
            if seal == key.seal(kind, packed):
                return PACKER.unpack(packed)
        return None

    def add(self, entries: dict[str, bytes]) -> None:
        self._unsaved |= entries

    def save(self) -> None:
        """A folder that cannot be written only costs time."""
        entries, self._unsaved = self._unsaved, {}
        if entries and self._digests.still_hold():
            with suppress(OSError):
                for name, content in entries.items():
                    files.write(self._folder / name, content)

    def keep_only(self, keys: Iterable[Key]) -> None:
        """Remove the files of students who are no longer graded."""
        stems = {key.stem for key in keys}
        with suppress(OSError):
            for path in self._folder.iterdir():
                if FILE_NAME.fullmatch(path.name) and path.stem not in stems:
                    path.unlink(missing_ok=True)
