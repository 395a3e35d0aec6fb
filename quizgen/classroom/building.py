"""Build an exam's folder, or add late students to one."""

import re
import secrets
import shutil
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import partial
from hashlib import sha256
from itertools import count
from pathlib import Path

from quizgen import files
from quizgen.classroom import answer_tables, overrides, roster, scheme
from quizgen.classroom.codes import new_code
from quizgen.classroom.exam import Exam, Variant, fingerprint, open_exam, own_folders
from quizgen.classroom.roster import Student, id_key
from quizgen.errors import InputError
from quizgen.papers import effort
from quizgen.papers.paper import Paper
from quizgen.papers.variants import Dealer, deal, identity
from quizgen.parallel import Workers
from quizgen.render import fonts, pdf
from quizgen.render.documents import Document, views

EXTRAS = ("solutions", "keys", "print-room", "workbook")
OWN_FILES = ("exercises", "problems", "pages", "locales", "site")


@dataclass(frozen=True)
class Order:
    """What to make: a paper for each student and `spares` unnamed ones, without the `skip`ped extras."""

    students: Sequence[Student]
    spares: int
    formats: Sequence[str]
    skip: Collection[str]
    workers: Workers


@dataclass(frozen=True)
class Built:
    folder: Path
    codes: list[str]
    """Of the variants that were made."""
    minutes: int
    """A rough estimate of the time needed."""
    duration: int
    repeated: dict[int, int]
    """For each question that has fewer different keys than there are variants, how many it has."""


def build_exam(paper: Paper, folder: Path, order: Order) -> Built:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(
            "this exists, and an exam is never overwritten; choose another folder, or add students with --add",
            str(folder),
        )
    seed = paper.seed or secrets.token_hex(16)
    name = sha256(f"{seed}/exam/{fingerprint(paper)}".encode()).hexdigest()[:12]
    empty = Exam(name, seed, paper, fingerprint(paper), [slot.points for slot in paper.slots], [])
    with files.scratch_beside(folder) as new:
        exam = _with_more_variants(empty, paper, order)
        _print(exam, 0, new, order, "")
        instructor = new / "instructor"
        for source, copy in zip(
            paper.catalogue.folders, own_folders(instructor, len(paper.catalogue.folders)), strict=True
        ):
            copy.mkdir(parents=True)
            for inner in (inner for inner in OWN_FILES if (source / inner).is_dir()):
                shutil.copytree(source / inner, copy / inner, ignore=shutil.ignore_patterns("__pycache__", ".*"))
        files.write(instructor / scheme.FILE, scheme.as_toml(exam))
        files.write(instructor / overrides.FILE, overrides.as_csv([]))
        save(exam, instructor)
        if folder.exists():  # It is empty, and may be the working directory.
            for inner in ("students", "instructor"):
                (new / inner).rename(folder / inner)
        else:
            new.rename(folder)
    return _summary(exam, 0, folder)


def add_to_exam(paper: Paper, folder: Path, order: Order) -> Built:
    """Make papers for those of the students who have none. No earlier paper, and no filled-in workbook, changes."""
    earlier = open_exam(folder)
    if fingerprint(paper) != earlier.fingerprint:
        raise InputError(
            "this exam was built from other questions; add students with the paper as it was then", str(folder)
        )
    known = {id_key(student.id) for student in earlier.students}
    late = [student for student in order.students if id_key(student.id) not in known]
    if not late and not order.spares:
        raise InputError("every student in the roster has a paper already", str(folder))
    exam = _with_more_variants(
        earlier, replace(earlier.paper, slots=paper.slots), replace(order, students=late), order.students
    )
    batches = (f"-{n}" for n in count(2))
    batch = next(batch for batch in batches if not any((folder / "instructor").glob(f"*{batch}.*")))
    with files.scratch_beside(folder / "instructor") as new:
        _print(exam, len(earlier.variants), new, order, batch)
        for path in [path for path in new.rglob("*") if path.is_file()]:
            (folder / path.relative_to(new)).parent.mkdir(exist_ok=True)
            path.replace(folder / path.relative_to(new))
    save(exam, folder / "instructor")
    return _summary(exam, len(earlier.variants), folder)


def save(exam: Exam, instructor: Path) -> None:
    files.replace(instructor / "key.csv", answer_tables.key_csv(exam))
    files.replace(instructor / "exam.json", exam.as_json())


def _with_more_variants(exam: Exam, paper: Paper, order: Order, listed: Sequence[Student] = ()) -> Exam:
    students = [*roster.in_print_order(order.students), *[Student()] * order.spares]
    everyone = [*(variant.student for variant in exam.variants), *students]
    near = roster.neighbours(everyone, listed or order.students)[len(exam.variants) :]
    dealer = Dealer(paper, exam.seed, alike=True)
    drawn = deal(dealer, [variant.questions for variant in exam.variants], near, order.workers)
    variants = dict(exam.by_code)
    for student, records in zip(students, drawn, strict=True):
        code = new_code(exam.seed, len(variants), variants)
        variants[code] = Variant(code, student, records)
    return replace(exam, variants=list(variants.values()))


def file_name(text: str) -> str:
    """`text` as part of a file's name, on any system."""
    return re.sub(r"[^\w@-]+", "_", text)[:40]


def _print(exam: Exam, first: int, folder: Path, order: Order, batch: str) -> None:
    if "html" in order.formats:
        fonts.math_font_address()
    task = partial(_print_variant, exam, folder, order)
    stems = list(order.workers.map(task, range(first, len(exam.variants)), "Printing"))
    if "pdf" in order.formats and "print-room" not in order.skip:
        papers = [folder / "students" / f"{stem}.pdf" for stem in stems]
        files.write(folder / "instructor" / f"print-room{batch}.pdf", pdf.joined_for_duplex(papers))
    if "workbook" not in order.skip:
        files.write(
            folder / "instructor" / f"entry{batch}.xlsx", answer_tables.entry_workbook(exam, exam.variants[first:])
        )


def _print_variant(exam: Exam, folder: Path, order: Order, number: int) -> str:
    variant = exam.variants[number]
    stem = "-".join(filter(None, [f"{number + 1:04}", file_name(variant.student.id), variant.code]))
    paper = Document("paper", exam.paper, views(exam.paper, exam.questions(variant)), exam.sitting(variant))
    paper.write(folder / "students" / stem, order.formats)
    if "solutions" not in order.skip:
        replace(paper, kind="solutions").write(folder / "instructor" / "solutions" / stem, order.formats)
    if "keys" not in order.skip:
        replace(paper, kind="key").write(folder / "instructor" / "keys" / stem, order.formats[:1])
    return stem


def _summary(exam: Exam, first: int, folder: Path) -> Built:
    minutes = sum(
        effort.minutes(question, calculator=exam.paper.calculator) for question in exam.questions(exam.variants[0])
    )
    keys = {n + 1: len({identity(variant.questions[n]) for variant in exam.variants}) for n in range(len(exam.points))}
    repeated = {number: different for number, different in keys.items() if different < len(exam.variants)}
    codes = [variant.code for variant in exam.variants[first:]]
    return Built(folder, codes, max(5, 5 * round(minutes / 5)), exam.paper.duration, repeated)
