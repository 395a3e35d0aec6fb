"""Print a built exam's papers again: all of them with new wording, or one of them with new numbers."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from quizgen import files, staging
from quizgen.errors import InputError, at
from quizgen.exams import roster
from quizgen.exams.codes import as_code, new_code
from quizgen.exams.entries import Entries
from quizgen.exams.exam import Exam, Variant
from quizgen.exams.own_folders import FOLDERS, keep_folders
from quizgen.exams.roster import Student
from quizgen.exams.scheme import FILE as SCHEME
from quizgen.exams.scheme import read_scheme
from quizgen.exams.stored_paper import PICTURES, Origin, keep_pictures
from quizgen.intake.filing import exam_at_hand
from quizgen.intake.overrides import read_overrides
from quizgen.papers.paper import Paper
from quizgen.papers.question import Stored
from quizgen.papers.variants import Dealer, deal
from quizgen.parallel import Workers
from quizgen.printing import changes
from quizgen.printing.building import refreeze
from quizgen.printing.papers import Printing, file_name, print_for_all, print_variants, stem_of
from quizgen.render import pdf
from quizgen.render.documents import DEFAULT_FORMATS, FORMATS

PRINTED = ("students", "instructor/solutions", "instructor/keys")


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


@dataclass(frozen=True)
class Redrawn:
    old_code: str
    code: str
    questions: list[int]
    """Those that have new numbers."""
    files: list[Path]
    """To hand out."""


def reprint_exam(
    folder: Path,
    present: tuple[Paper, Origin] | None,
    students: Sequence[Student],
    formats: Sequence[str] | None,
    workers: Workers,
) -> Reprinted:
    """With no `present` paper, the exam's own copy is printed. `students` bring names, seats and arrangements up to date."""
    with exam_at_hand(folder) as (earlier, _), staging.scratch_in(folder / "instructor") as scratch:
        paper, origin = present or (earlier.paper, earlier.origin)
        if present:
            changes.require_same_questions(earlier, paper, folder)
            _require_same_marking(earlier, paper, folder)
        changed = [
            *(changes.changed_wording(earlier, paper) if present else ()),
            *changes.changed_arrangements(earlier, students),
        ]
        exam = replace(_with_students(earlier, students), paper=paper, origin=origin, prints=earlier.prints + 1)
        if paper.catalogue.folders or earlier.paper.catalogue.folders:
            changes.require_only_reworded(earlier, exam)
        new, positions = scratch / "new", range(len(exam.variants))
        printing = _as_before(folder, formats, workers)
        removed = [name for name in _formats_in(folder) if name not in printing.formats]
        print_variants(exam, positions, new, printing)
        print_for_all(exam, positions, new, printing)
        keep_folders(paper.catalogue.folders, new / "instructor")
        keep_pictures(paper, new / "instructor")
        stems = [*(stem_of(earlier, n) for n in positions), *map(file_name, earlier.forms)]
        outdated = [
            *(path for stem in stems for path in _files_of(stem, folder)),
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
    )


def _require_same_marking(exam: Exam, paper: Paper, folder: Path) -> None:
    """The paper prints the rules of marking, but marking.toml decides them."""
    scheme, printed = read_scheme(exam, folder / "instructor"), (paper.policy, paper.submissions)
    if printed not in ((exam.paper.policy, exam.paper.submissions), (scheme.policy, scheme.submissions)):
        cause = "the paper's digits, credits or submissions have changed; set the same here, as this decides the marks"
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


def _as_before(folder: Path, formats: Sequence[str] | None, workers: Workers) -> Printing:
    """The formats and the extras that the folder has. The workbook may have been filled in, so it is never replaced."""
    found = _formats_in(folder)
    lacking = [name for name in ("solutions", "keys") if not (folder / "instructor" / name).is_dir()]
    if "pdf" in found and not any(folder.glob("instructor/print-room*.pdf")):
        lacking.append("print-room")
    return Printing(formats or found or DEFAULT_FORMATS, [*lacking, "workbook"], workers)


def _formats_in(folder: Path) -> list[str]:
    return [name for name in FORMATS if any(folder.glob(f"students/*.{name}"))]


def _files_of(stem: str, folder: Path) -> list[Path]:
    pages = [folder / inner / f"{stem}.{suffix}" for inner in PRINTED for suffix in FORMATS]
    has_figures = [page.parent for page in pages if page.suffix == ".md" and page.exists()]
    return [page for page in pages if page.exists()] + [
        path for inner in has_figures for path in inner.glob(f"{stem}-*")
    ]


def redraw_paper(folder: Path, student: str, question: str | None) -> Redrawn:
    """The paper gets a new code too, so that a copy of the old one is never marked against the new numbers."""
    with exam_at_hand(folder) as (earlier, record), staging.scratch_in(folder / "instructor") as scratch:
        old = earlier.assigned(student) or earlier.by_code.get(as_code(student))
        if not old or old in earlier.redrawn:
            raise InputError("no paper has this student's ID or this code", student[:80])
        if not earlier.paper.slots:
            cause = "an earlier release built this exam; run `quizgen reprint` with its paper first"
            raise InputError(cause, str(folder))
        _require_unanswered(earlier, old, record.entries(), folder)
        position = earlier.variants.index(old)
        with at(student[:80]):
            drawn = _new_numbers(earlier, position, question)
        variant = Variant(new_code(earlier.seed, position, earlier.by_code), old.student, drawn)
        variants = [variant if each is old else each for each in earlier.variants]
        exam = replace(earlier, variants=variants, redrawn=[*earlier.redrawn, old], prints=earlier.prints + 1)
        new, printing = scratch / "new", _as_before(folder, None, Workers())
        print_variants(exam, [position], new, printing)
        outdated = [*_files_of(stem_of(earlier, position), folder), *_with_new_print_room(exam, new, folder)]
        made = [folder / path.relative_to(new) for path in sorted((new / "students").iterdir())]
        refreeze(earlier, exam, new, folder, [path.relative_to(folder) for path in outdated])
    changed = [n for n, (now, then) in enumerate(zip(drawn, old.questions, strict=True), 1) if now != then]
    return Redrawn(old.code, variant.code, changed, made)


def _require_unanswered(exam: Exam, variant: Variant, entries: Entries, folder: Path) -> None:
    def is_theirs(student: str, code: str = "") -> bool:
        return code == variant.code or (bool(student) and exam.assigned(student) is variant)

    counted, instructor = entries.counted, folder / "instructor"
    found = [
        *(
            s.place
            for s in counted.scripts
            if is_theirs(s.student, s.variant) and any(map(str.strip, s.responses.values()))
        ),
        *(d.why for d in counted.decisions if d.submission and is_theirs(d.student, d.value * (d.kind == "variant"))),
        *(
            counted.submissions[page.submission].name
            for page in counted.pages
            if page.variant == variant.code and page.is_written
        ),
        *("overrides.csv" for o in read_overrides(instructor, read_scheme(exam, instructor)) if is_theirs(o.student)),
    ]
    if found:
        cause = f"this paper has been answered ({found[0]}), so its numbers must stay; withdraw that first"
        raise InputError(cause, variant.student.id or variant.code)


def _new_numbers(exam: Exam, position: int, question: str | None) -> list[Stored]:
    """Numbers that nobody has, or if there are too few, that neither this paper nor a neighbour has."""
    old, asked = exam.variants[position].questions, range(len(exam.points))
    if question is not None:
        number = question.strip().lower().removeprefix("q")
        if not (number.isdecimal() and 1 <= int(number[:9]) <= len(old)):
            raise InputError(f"the question is a number from 1 to {len(old)}")
        asked = range(int(number) - 1, int(number))
    near = roster.neighbours([variant.student for variant in exam.variants], ())[position]
    earlier = [variant.questions for variant in (*exam.variants, *exam.redrawn)]
    dealer = Dealer(exam.paper, exam.seed, alike=True)
    (drawn,) = deal(dealer, earlier, [near], Workers(), unlike=old)
    if all(drawn[n]["given"] == old[n]["given"] for n in asked):
        raise InputError(
            "there are no other numbers to draw: "
            + ("this question is fixed" if question else "every question is fixed")
        )
    return [drawn[n] if n in asked else stored for n, stored in enumerate(old)]


def _with_new_print_room(exam: Exam, new: Path, folder: Path) -> list[Path]:
    """Make one file of all the papers that are there, if the exam has any such files; return those."""
    earlier = list(folder.glob("instructor/print-room*.pdf"))
    names = [Path("students", f"{stem_of(exam, n)}.pdf") for n in range(len(exam.variants))]
    papers = [root / name for name in names for root in (new, folder) if (root / name).exists()]
    if earlier and papers:
        files.write(new / "instructor" / "print-room.pdf", pdf.joined_for_duplex(papers))
    return earlier
