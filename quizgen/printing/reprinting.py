"""Print a built exam's frozen numbers again, with today's wording and marking."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from quizgen import files, staging
from quizgen.errors import InputError
from quizgen.exams.amendments import KEY_FOLDERS
from quizgen.exams.exam import Exam
from quizgen.exams.own_folders import FOLDERS, keep_folders
from quizgen.exams.roster import Student
from quizgen.exams.scheme import FILE as SCHEME
from quizgen.exams.scheme import read_scheme
from quizgen.exams.stored_paper import PICTURES, Origin, keep_pictures, stored_heading
from quizgen.grading import disputes
from quizgen.intake.filing import exam_at_hand
from quizgen.papers.paper import Paper
from quizgen.parallel import Workers
from quizgen.printing import changes, new_points
from quizgen.printing.building import refreeze
from quizgen.printing.papers import file_name, print_for_all, print_keys, print_variants, stem_of
from quizgen.printing.printed_files import as_before, files_of, formats_in


@dataclass(frozen=True)
class Reprinted:
    papers: int
    paper: str
    """The file or ready paper whose wording was used; nothing if it was the exam's own copy."""
    changes: list[str]
    removed: list[str]
    """The formats that were not printed again, and are gone with their old wording."""
    lacking: list[str]
    """The students of the roster who have no paper yet."""
    new_points: list[int]
    """The questions whose printed points or weights are now those of marking.toml."""
    old_points: list[int]
    """Those that keep their printed points though marking.toml has others, as the marking has begun."""


def reprint_exam(
    folder: Path,
    present: tuple[Paper, Origin] | None,
    students: Sequence[Student],
    formats: Sequence[str] | None,
    workers: Workers,
) -> Reprinted:
    """With no `present` paper, the exam's own copy is printed. `students` bring names, seats and arrangements up to date."""
    with exam_at_hand(folder) as (earlier, record), staging.scratch_in(folder / "instructor") as scratch:
        paper, origin = present or (earlier.paper, earlier.origin)
        if present:
            paper = changes.without_later_problems(earlier, paper)
            changes.require_same_questions(earlier, paper, folder)
            paper = changes.with_printed_points(earlier, paper)
        changed = [
            *(changes.changed_wording(earlier, paper) if present else ()),
            *changes.changed_arrangements(earlier, students),
        ]
        exam = replace(_with_students(earlier, students), paper=paper, origin=origin, prints=earlier.prints + 1)
        if paper.catalogue.folders or earlier.paper.catalogue.folders:
            changes.require_only_reworded(earlier, exam)
        scheme = read_scheme(exam, folder / "instructor")
        _require_no_overruled_edit(earlier.paper, paper, scheme.ruling(paper), folder)
        repointed = new_points.repointed(exam, scheme)
        takes_points = bool(repointed) and not new_points.marking_has_begun(earlier, record.entries(), folder)
        blank_workbooks = new_points.workbooks(folder) if takes_points else []
        if takes_points:
            exam = new_points.with_new_points(exam, scheme)
        new, positions = scratch / "new", range(len(exam.variants))
        printing = as_before(folder, formats, workers, has_workbook=bool(blank_workbooks))
        removed = [name for name in formats_in(folder) if name not in printing.formats]
        exam = print_variants(exam, scheme, positions, new, printing)
        print_for_all(exam, positions, new, printing)
        keep_folders(paper.catalogue.folders, new / "instructor")
        keep_pictures(paper, new / "instructor")
        outdated = [
            *blank_workbooks,
            *_variants_files(earlier, folder),
            *(path for pattern in ("print-room*.pdf", "mistakes.*") for path in folder.glob(f"instructor/{pattern}")),
            *(
                path
                for kept in (FOLDERS, PICTURES)
                for path in (folder / "instructor" / kept).rglob("*")
                if path.is_file()
            ),
        ]
        refreeze(earlier, exam, new, folder, [path.relative_to(folder) for path in outdated])
    files.forget()
    return Reprinted(
        len(positions),
        origin.paper if present else "",
        changed,
        removed,
        [s.id for s in students if not exam.assigned(s.id)],
        repointed if takes_points else [],
        [] if takes_points else repointed,
    )


def reprint_keys(folder: Path, workers: Workers) -> int:
    """Print only the keys and the solutions again, from the exam's own copy of everything, as grading uses it."""
    with exam_at_hand(folder) as (earlier, _), staging.scratch_in(folder / "instructor") as scratch:
        printing = as_before(folder, None, workers)
        if all(name in printing.skip for name in KEY_FOLDERS):
            raise InputError("this exam was built without keys and solutions", str(folder))
        if any(disputes.disputes_of(variant, earlier.questions(variant)) for variant in earlier.distinct):
            raise InputError(f"an exercise {changes.DISPUTED}", str(folder))
        exam = print_keys(earlier, read_scheme(earlier, folder / "instructor"), scratch / "new", printing)
        printed = (path.relative_to(folder) for path in _variants_files(earlier, folder))
        refreeze(earlier, exam, scratch / "new", folder, [path for path in printed if path.parent.name in KEY_FOLDERS])
    return len(exam.distinct)


def _variants_files(exam: Exam, folder: Path) -> list[Path]:
    stems = [*(stem_of(exam, n) for n in range(len(exam.variants))), *map(file_name, exam.forms)]
    return [path for stem in stems for path in files_of(stem, folder)]


def _require_no_overruled_edit(earlier: Paper, paper: Paper, ruled: Paper, folder: Path) -> None:
    """An edit to the paper's file must not pass unnoticed where marking.toml says otherwise."""
    then, now, in_force = map(stored_heading, (earlier, paper, ruled))
    if keys := [key for key in now if now[key] not in (then[key], in_force[key])]:
        cause = f"the paper's file has changed in {', '.join(keys)}; since the build, that is set here, so make the change here"
        raise InputError(cause, str(folder / "instructor" / SCHEME))


def _with_students(exam: Exam, students: Sequence[Student]) -> Exam:
    changes.require_same_forms(exam, students)
    updated = {}
    for student in students:
        if not (variant := exam.assigned(student.id)):
            continue
        old = variant.student
        details = {name: getattr(student, name) or getattr(old, name) for name in ("name", "seat")}
        updated[variant.code] = replace(old, **details, extra_time=student.extra_time, type_size=student.type_size)
    return replace(exam, variants=[replace(v, student=updated.get(v.code, v.student)) for v in exam.variants])
