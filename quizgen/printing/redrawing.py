"""Give one paper of a built exam new numbers."""

from dataclasses import dataclass, replace
from pathlib import Path

from quizgen import files, staging
from quizgen.errors import InputError, at
from quizgen.exams import roster
from quizgen.exams.codes import as_code, new_code
from quizgen.exams.entries import Entries
from quizgen.exams.exam import Exam, Variant
from quizgen.exams.scheme import read_scheme
from quizgen.exams.sittings import Sittings, is_hosted
from quizgen.intake.filing import exam_at_hand
from quizgen.intake.overrides import read_overrides
from quizgen.papers.question import Stored
from quizgen.papers.variants import Dealer, deal
from quizgen.parallel import Workers
from quizgen.printing.building import refreeze
from quizgen.printing.papers import print_variants, stem_of
from quizgen.printing.printed_files import as_before, files_of
from quizgen.render import pdf


@dataclass(frozen=True)
class Redrawn:
    old_code: str
    code: str
    questions: list[int]
    """Those that have new numbers."""
    files: list[Path]
    """To hand out."""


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
        _require_not_being_sat(earlier, old, folder / "instructor")
        position = earlier.variants.index(old)
        with at(student[:80]):
            drawn = _new_numbers(earlier, position, question)
        variant = Variant(new_code(earlier.seed, position, earlier.by_code), old.student, drawn)
        variants = [variant if each is old else each for each in earlier.variants]
        exam = replace(earlier, variants=variants, redrawn=[*earlier.redrawn, old], prints=earlier.prints + 1)
        new, printing = scratch / "new", as_before(folder, None, Workers())
        exam = print_variants(exam, read_scheme(exam, folder / "instructor"), [position], new, printing)
        outdated = [*files_of(stem_of(earlier, position), folder), *_with_new_print_room(exam, new, folder)]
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


def _require_not_being_sat(exam: Exam, variant: Variant, instructor: Path) -> None:
    """A hosted sitting with nothing in it gives way to the new paper."""
    if is_hosted(instructor):
        with Sittings(instructor, exam.id) as sittings:
            sitting = sittings.of(variant.code)
        if sitting and sitting.ended is None and sitting.draft.answers:
            cause = "this paper is being answered online, so its numbers must stay; end that with `quizgen sittings --end`, and withdraw it"
            raise InputError(cause, sitting.student)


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
