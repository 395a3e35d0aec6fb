"""Build an exam's folder, or add late students to one."""

import secrets
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from hashlib import sha256
from itertools import count
from pathlib import Path

from quizgen import files, staging
from quizgen.errors import InputError
from quizgen.exams import folder as exam_folder
from quizgen.exams import key_table, overrides, record, scheme
from quizgen.exams.exam import FILE, Exam, fingerprint, require_not_handed_out
from quizgen.exams.own_folders import keep_folders
from quizgen.exams.stored_paper import Origin, keep_pictures
from quizgen.papers import effort
from quizgen.papers.paper import Paper
from quizgen.papers.variants import identity
from quizgen.printing import changes
from quizgen.printing.answer_tables import key_csv
from quizgen.printing.dealing import Order, with_more_variants
from quizgen.printing.papers import print_for_all, print_variants
from quizgen.spreadsheets import as_csv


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
    forms: dict[str, int]
    """How many papers were made of each of A, B…"""


def build_exam(paper: Paper, folder: Path, order: Order, origin: Origin) -> Built:
    require_not_handed_out(folder)
    _require_free(folder)
    seed = paper.seed or secrets.token_hex(16)
    name = sha256(f"{seed}/exam/{fingerprint(paper)}".encode()).hexdigest()[:12]
    empty = Exam(name, seed, paper, fingerprint(paper), [slot.points for slot in paper.slots], [], origin=origin)
    with staging.scratch_in(folder.resolve().parent) as scratch:
        exam, new = with_more_variants(empty, order), scratch / "exam"
        rules = scheme.read_scheme(exam, new / "instructor")
        exam = print_variants(exam, rules, range(len(exam.variants)), new, order.printing)
        print_for_all(exam, range(len(exam.variants)), new, order.printing)
        _start_instructor_folder(exam, new / "instructor")
        try:
            if folder.exists():  # It is empty, and may be the working directory.
                for inner in ("instructor", "students"):
                    (new / inner).rename(folder / inner)
            else:
                new.rename(folder)
        except OSError:
            _require_free(folder)
            raise
    return _summary(exam, 0, folder)


def _require_free(folder: Path) -> None:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        cause = "this exists, and an exam is never overwritten; choose another folder, or add students with --add"
        raise InputError(cause, str(folder))


def _start_instructor_folder(exam: Exam, instructor: Path) -> None:
    keep_folders(exam.paper.catalogue.folders, instructor)
    keep_pictures(exam.paper, instructor)
    files.write(instructor / scheme.FILE, scheme.as_toml(exam))
    files.write(instructor / overrides.FILE, as_csv([overrides.HEADER]))
    _write_frozen(exam, instructor)
    with record.locked_record(instructor / record.FILE):
        pass


def add_to_exam(paper: Paper, folder: Path, order: Order) -> Built:
    """Make papers for those of the students who have none. No earlier paper, and no filled-in workbook, changes."""
    from quizgen.intake.filing import exam_at_hand

    with exam_at_hand(folder) as (earlier, _):
        paper = changes.without_later_problems(earlier, paper)
        _require_unchanged(earlier, paper, order, folder)
        if all(earlier.assigned(student.id) for student in order.students) and not order.spares:
            raise InputError("every student in the roster has a paper already", str(folder))
        slots = changes.with_printed_points(earlier, paper).slots
        exam = with_more_variants(replace(earlier, paper=replace(earlier.paper, slots=slots)), order)
        rules = scheme.read_scheme(exam, folder / "instructor")
        batches = (f"-{n}" for n in count(2))
        batch = next(batch for batch in batches if not any((folder / "instructor").glob(f"*{batch}.*")))
        with staging.scratch_in(folder / "instructor") as scratch:
            positions = range(len(earlier.variants), len(exam.variants))
            exam = print_variants(exam, rules, positions, scratch / "new", order.printing)
            print_for_all(exam, positions, scratch / "new", order.printing, batch)
            refreeze(earlier, exam, scratch / "new", folder)
    return _summary(exam, len(earlier.variants), folder)


def _require_unchanged(exam: Exam, paper: Paper, order: Order, folder: Path) -> None:
    """Late students sit the exam that the others sit."""
    changes.require_same_questions(exam, paper, folder)
    changes.require_same_forms(exam, order.students)
    if changed := list(changes.changed_wording(exam, paper)):
        cause = f"the paper has changed since the exam was printed ({', '.join(changed[:10])}); undo that, or first give it to everyone with `quizgen reprint`"
        raise InputError(cause, str(folder))
    if changed := list(changes.changed_arrangements(exam, order.students)):
        cause = f"the roster has changed for students who have a paper ({', '.join(changed[:10])}); first run `quizgen reprint` with this --roster"
        raise InputError(cause, str(folder))


def refreeze(earlier: Exam, exam: Exam, new: Path, folder: Path, outdated: Sequence[Path] = ()) -> None:
    """Store a changed exam in `folder`, together with the files under `new`. A key table that was edited is kept."""
    _write_frozen(exam, new / "instructor")
    table = folder / "instructor" / key_table.FILE
    if table.exists() and table.read_bytes() != key_csv(earlier):
        staging.set_aside(table)
    exam_folder.commit(new, folder, outdated)


def _write_frozen(exam: Exam, instructor: Path) -> None:
    files.write(instructor / key_table.FILE, key_csv(exam))
    staging.write_durably(instructor / FILE, exam.as_json())


def _summary(exam: Exam, first: int, folder: Path) -> Built:
    minutes = sum(
        effort.minutes(question, calculator=exam.paper.calculator) for question in exam.questions(exam.variants[0])
    )
    keys = {n + 1: len({identity(variant.questions[n]) for variant in exam.variants}) for n in range(len(exam.points))}
    repeated = {number: different for number, different in keys.items() if different < len(exam.distinct)}
    forms = Counter(variant.form for variant in exam.variants[first:] if variant.form)
    codes = [variant.code for variant in exam.variants[first:]]
    return Built(folder, codes, max(5, 5 * round(minutes / 5)), exam.paper.duration, repeated, forms)
