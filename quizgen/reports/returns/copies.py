"""The copies of a student's marked script in `results/`, each made once and kept for as long as its marks hold.

A copy ends with a label: the fingerprint of the marks that it shows, and that of the wording and layout, its edition.
Every grading keeps the copies whose marks are still the student's, and so drops all the others.
Until a run has put its copies in place they are also kept in `UNPUBLISHED`, so that an interrupted one loses none.
"""

import os
import re
import shutil
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, fields, replace
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path
from typing import Literal

from quizgen import files, seals, translation
from quizgen.errors import InputError
from quizgen.exams import record
from quizgen.exams.entries import Entries
from quizgen.exams.exam import Exam
from quizgen.exams.pages import Page
from quizgen.exams.prints import Prints
from quizgen.exams.roster import Student
from quizgen.exams.stored_paper import stored_framing, stored_heading
from quizgen.grading.results import StudentResult
from quizgen.render import pdf
from quizgen.render.blocks import Picture
from quizgen.render.html import HTML
from quizgen.render.typst_markup import USUAL_SIZE, Typst
from quizgen.reports.marked_script import MarkedScript, stem_for
from quizgen.reports.returns.annotations import annotated

Format = Literal["pdf", "html"]
FOLDERS: dict[Format, str] = {"pdf": "returned", "html": "online"}
LABEL = re.compile(rb"marks:(\w+) edition:(\w+)")
LABEL_REACH = 300
"""The label lies within this many bytes of the end."""
UNPUBLISHED = Path("cache", "unpublished")
"""Within `instructor/`."""


@dataclass(frozen=True)
class Copy:
    content: bytes
    fingerprint: str
    edition: str


def place_of(student: str, form: Format) -> Path:
    """Within `results/`."""
    return Path(FOLDERS[form], f"{stem_for(student)}.{form}")


def read_copy(path: Path) -> Copy | None:
    """None if there is no such file, or if it is not as quizgen wrote it."""
    try:
        content = path.read_bytes()
    except OSError:
        return None
    label = LABEL.search(content[-LABEL_REACH:])
    return Copy(content, label[1].decode(), label[2].decode()) if label and seals.is_intact(content) else None


def edition_of(exam: Exam) -> str:
    """It changes with a reprint's wording, with a template or a translation, and with quizgen's version."""
    paper = exam.paper
    digest = sha256(ascii([version("quizgen"), stored_heading(paper), *map(stored_framing, exam.framings)]).encode())
    for root in (translation.TEMPLATES, *paper.catalogue.folders):
        for path in sorted(path for suffix in ("j2", "po", "toml") for path in root.rglob(f"*.{suffix}")):
            digest.update(path.read_bytes())
    return digest.hexdigest()[:16]


@dataclass(frozen=True)
class CopiedResult(StudentResult):
    """A settled result, with what became of its copies."""

    fingerprint: str = field(default="", kw_only=True)
    is_new: bool = field(default=False, kw_only=True)
    """Whether its PDF was typeset in this run."""
    fault: str = field(default="", kw_only=True)
    """Why that could not be done."""
    unprintable: str = field(default="", kw_only=True)
    """The characters that were then shown by their numbers, for want of a font."""


@dataclass(frozen=True)
class Copies:
    """What became of one student's copies, as a `CopiedResult` tells it. With no copy, there is no `fingerprint`."""

    fingerprint: str = ""
    is_new: bool = False
    fault: str = ""
    unprintable: str = ""

    def of(self, result: StudentResult) -> CopiedResult:
        return CopiedResult(**{each.name: getattr(result, each.name) for each in fields(result)}, **vars(self))


@dataclass(frozen=True)
class Copier:
    """Puts the copies of each settled script under `new`.

    Those in the `wanted` formats are made unless one of the `earlier` folders has them; others are only kept. The first
    of those folders is `results/`.
    """

    pages: Mapping[int, Page]
    earlier: Sequence[Path]
    new: Path
    wanted: Sequence[Format]
    edition: str
    prints: Prints

    @classmethod
    def of(cls, exam: Exam, entries: Entries, earlier: Sequence[Path], new: Path, wanted: Sequence[Format]) -> "Copier":
        """With only what the workers need of the record."""
        pages = {page.number: replace(page, boxes=()) for page in entries.pages if wanted}
        earlier = [*earlier, earlier[0].parent / UNPUBLISHED] if wanted else earlier
        return cls(pages, earlier, new, wanted, edition_of(exam) if wanted else "", Prints(earlier[0].parent))

    def made(self, script: MarkedScript) -> Copies:
        student = script.result.student
        if not self._concerns(student):
            return Copies()
        copies, lacking = self._carried(student, script.fingerprint)
        try:
            return replace(copies, unprintable=self._make(script, lacking)) if lacking else copies
        except pdf.MissingFontError:
            raise  # It is the paper's own text, so every script would fail.
        except InputError as error:
            return Copies(fault=str(error))

    def kept(self, result: StudentResult, fingerprint: str) -> Copies | None:
        """For a script that has not been marked in this run. None if it must be, for a copy or for its `fingerprint`."""
        if not self._concerns(result.student):
            return Copies()
        copies, lacking = self._carried(result.student, fingerprint)
        return copies if fingerprint and not lacking else None

    def _concerns(self, student: Student) -> bool:
        places = (folder / place_of(student.id, form) for folder in self.earlier for form in FOLDERS)
        return bool(self.wanted) or any(map(Path.is_file, places))

    def _carried(self, student: Student, fingerprint: str) -> tuple[Copies, list[Format]]:
        """Carry over the copies that still hold, and say which of those that are wanted are lacking."""
        sources = {form: self._keep(student, fingerprint, form) for form in FOLDERS}
        is_new = "pdf" in self.wanted and sources["pdf"] != self.earlier[0]
        return Copies(fingerprint, is_new), [form for form in self.wanted if not sources[form]]

    def _keep(self, student: Student, fingerprint: str, form: Format) -> Path | None:
        """The folder from which a copy that still holds has been carried over, if there was one."""
        place = place_of(student.id, form)
        for folder in self.earlier:
            if carry_over(folder / place, self.new / place):
                copy = read_copy(self.new / place)
                is_wanted = copy and (form not in self.wanted or copy.edition == self._edition(student))
                if copy and is_wanted and copy.fingerprint == fingerprint:
                    return folder
                (self.new / place).unlink()
        return None

    def _edition(self, student: Student) -> str:
        """Large print is one of its own."""
        return f"{self.edition}x{student.type_size * 10:.0f}"

    def _make(self, script: MarkedScript, forms: Sequence[Format]) -> str:
        pages = [self.pages[number] for number in script.result.pages]
        scans, unprintable = [scan for page in pages if (scan := self._scan(script, page))], ""
        for form in forms:
            if form == "pdf":
                large_print = script.result.student.type_size
                source = script.render("pages/marks.typ.j2", out=Typst(large_print or USUAL_SIZE), scans=scans)
                content, unprintable = pdf.compile_with_any_text(source, script.own_words, tags=bool(large_print))
            else:
                content = script.render("pages/marks.html.j2", out=HTML, scans=scans).encode(errors="replace")
            label = f"marks:{script.fingerprint} edition:{self._edition(script.result.student)}"
            place = place_of(script.result.student.id, form)
            made = files.write(self.new / place, seals.sealed(content, label))
            if not unprintable:  # Only a run that makes such a PDF can warn of it.
                with suppress(OSError):
                    carry_over(made, self.earlier[0].parent / UNPUBLISHED / place)
        return unprintable

    def _scan(self, script: MarkedScript, page: Page) -> Picture | None:
        """A page that could not be opened has no picture."""
        with record.reading(self.earlier[0].parent / record.FILE) as kept:
            jpeg = kept.picture(page.number)
        is_theirs = page.status == "read" and page.variant == script.result.variant
        printed = self.prints.paper(page.variant, page.print) if is_theirs else None
        return annotated(script, page, printed, jpeg) if jpeg else None


def carry_over(earlier: Path, new: Path) -> bool:
    """Give a file of the last results a place among the new ones. Says whether it was still there."""
    new.unlink(missing_ok=True)
    if not earlier.is_file():
        return False
    new.parent.mkdir(parents=True, exist_ok=True)
    with suppress(FileNotFoundError):
        try:
            os.link(earlier, new)
        except OSError:  # Not every file system has hard links.
            shutil.copyfile(earlier, new)
    return new.is_file()
