"""Print an exam's variants: each student's paper, its solutions and key, and the files for the print room and for entry."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from quizgen import files
from quizgen.exams import amendments, prints
from quizgen.exams.exam import Exam, Variant
from quizgen.exams.prints import PrintedPaper
from quizgen.exams.scheme import Scheme
from quizgen.papers.question import restore
from quizgen.parallel import Workers
from quizgen.printing import answer_tables
from quizgen.printing.keys import amended_views
from quizgen.render import pdf
from quizgen.render.documents import Document, views
from quizgen.render.sittings import Sitting

EXTRAS = ("solutions", "keys", "print-room", "workbook")
FEWEST_ID_BOXES, USUAL_ID_BOXES, MOST_ID_BOXES = 6, 12, 30


@dataclass(frozen=True)
class Printing:
    """The `formats` to print in, and which of the `EXTRAS` to `skip`."""

    formats: Sequence[str]
    skip: Collection[str]
    workers: Workers


def file_name(text: str) -> str:
    """`text` as part of a file's name, on any system."""
    return re.sub(r"[^\w@-]+", "_", text)[:40]


def stem_of(exam: Exam, position: int) -> str:
    """The name of a variant's files, without their suffix."""
    variant = exam.variants[position]
    return "-".join(filter(None, [f"{position + 1:04}", file_name(variant.student.id), variant.code]))


def sitting(exam: Exam, variant: Variant) -> Sitting:
    student = variant.student
    return Sitting(
        exam.id,
        variant.code,
        student.id,
        student.name,
        student.seat,
        variant.form,
        student.extra_time,
        student.type_size,
    )


def print_variants(exam: Exam, scheme: Scheme, positions: Sequence[int], folder: Path, printing: Printing) -> Exam:
    """Print these variants, as print number `exam.prints`, with the scheme's rules and keys. Returns the exam to store.

    A form has one key and one set of solutions for all its papers.
    """
    task = partial(_print_variant, exam, scheme, folder, printing, set(_with_keys(exam, positions)))
    printed = zip(positions, printing.workers.map(task, positions, "Printing"), strict=True)
    if papers := {exam.variants[n].code: paper for n, paper in printed if paper}:
        prints.write_print(folder / "instructor", exam.prints, papers)
    if "keys" not in printing.skip:
        _mistakes(exam).write(folder / "instructor" / "mistakes", printing.formats[:1])
    return amendments.as_printed(exam, scheme, positions)


def print_keys(exam: Exam, scheme: Scheme, folder: Path, printing: Printing) -> Exam:
    """Print every key and every set of solutions, but no paper. Returns the exam to store."""
    positions = range(len(exam.variants))
    list(
        printing.workers.map(
            partial(_print_key, exam, scheme, folder, printing), _with_keys(exam, positions), "Printing"
        )
    )
    return amendments.as_printed(exam, scheme, positions)


def _with_keys(exam: Exam, positions: Sequence[int]) -> list[int]:
    """One paper of each form, and each that has numbers of its own."""
    return list({exam.variants[n].form or n: n for n in positions}.values())


def print_for_all(exam: Exam, positions: range, folder: Path, printing: Printing, batch: str = "") -> None:
    """The files that cover these variants, which are printed already. Their names end in `batch`."""
    if "pdf" in printing.formats and "print-room" not in printing.skip:
        papers = [folder / "students" / f"{stem_of(exam, n)}.pdf" for n in positions]
        files.write(folder / "instructor" / f"print-room{batch}.pdf", pdf.joined_for_duplex(papers))
    if "workbook" not in printing.skip:
        workbook = answer_tables.entry_workbook(exam, [exam.variants[n] for n in positions])
        files.write(folder / "instructor" / f"entry{batch}.xlsx", workbook)


def _print_variant(
    exam: Exam, scheme: Scheme, folder: Path, printing: Printing, marked: Collection[int], position: int
) -> PrintedPaper | None:
    variant, paper = exam.variants[position], _paper(exam, scheme, position)
    paper.write(folder / "students" / stem_of(exam, position), printing.formats)
    if position in marked:
        _print_key(exam, scheme, folder, printing, position, paper)
    if "pdf" not in printing.formats:
        return None
    files.write(prints.Prints(folder / "instructor").pdf(variant.code, exam.prints), paper.pdf())
    return paper.typeset[1]


def _paper(exam: Exam, scheme: Scheme, position: int) -> Document:
    variant, ruled = exam.variants[position], scheme.ruling(exam.paper)
    whose = replace(sitting(exam, variant), print=exam.prints, id_length=0 if variant.student.id else _id_length(exam))
    return Document("paper", ruled, views(ruled, exam.questions(variant)), whose)


def _print_key(
    exam: Exam, scheme: Scheme, folder: Path, printing: Printing, position: int, paper: Document | None = None
) -> None:
    """And its solutions. They use again what was made for the `paper`, if that has just been printed."""
    variant, paper = exam.variants[position], paper or _paper(exam, scheme, position)
    shared = replace(paper, sitting=Sitting(exam.id, "", form=variant.form)) if variant.form else paper
    shared = replace(shared, questions=amended_views(exam, scheme, variant, paper.questions))
    name = file_name(variant.form) or stem_of(exam, position)
    if "solutions" not in printing.skip:
        replace(shared, kind="solutions").write(folder / "instructor" / "solutions" / name, printing.formats)
    if "keys" not in printing.skip:
        replace(shared, kind="key").write(folder / "instructor" / "keys" / name, printing.formats[:1])


def _id_length(exam: Exam) -> int:
    longest = max((len(student.id) for student in exam.students), default=USUAL_ID_BOXES)
    return min(max(longest, FEWEST_ID_BOXES), MOST_ID_BOXES)


def _mistakes(exam: Exam) -> Document:
    """A question's number stands once for each exercise that it has in some variant."""
    shown = []
    for n, (points, framing) in enumerate(zip(exam.points, exam.framings, strict=True)):
        for stored in {variant.questions[n]["exercise"]: variant.questions[n] for variant in exam.variants}.values():
            question = replace(restore(stored, exam.paper.catalogue, points), framing=replace(framing, section=""))
            shown.append(replace(views(exam.paper, [question])[0], number=n + 1))
    return Document("mistakes", exam.paper, shown, Sitting(exam.id, ""))
