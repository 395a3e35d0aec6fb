"""quizgen's operations. Each raises `InputError` for bad input, and `KeyMismatchError` rather than use a doubtful key."""

import secrets
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

from quizgen.errors import InputError, KeyMismatchError, unknown
from quizgen.papers import bank
from quizgen.papers.catalogue import Catalogue
from quizgen.papers.paper import open_paper, with_options
from quizgen.papers.practice import practice_seed
from quizgen.papers.selection import select_paper
from quizgen.papers.variants import Dealer, with_answered_parts
from quizgen.parallel import Workers
from quizgen.render.documents import DEFAULT_FORMATS, Document, check_formats, views

if TYPE_CHECKING:
    from quizgen.checks.suite import Report
    from quizgen.exams.deadlines import Window
    from quizgen.exams.links import Link
    from quizgen.exams.prints import PrintedBox
    from quizgen.exams.roster import Student
    from quizgen.grading.results import Results
    from quizgen.intake.filing import Withdrawal
    from quizgen.intake.invigilation import Attendance, Reopened
    from quizgen.printing.building import Built
    from quizgen.printing.redrawing import Redrawn
    from quizgen.printing.reprinting import Reprinted
    from quizgen.reports.returns.releasing import Released
    from quizgen.reports.returns.returning import Returned
    from quizgen.reports.scanning import Scanned

__all__ = [
    "InputError",
    "KeyMismatchError",
    "Workers",
    "boxes",
    "build",
    "check",
    "choose",
    "contents",
    "desk",
    "end_sittings",
    "export",
    "extend",
    "grade",
    "host",
    "links",
    "new",
    "override",
    "redraw",
    "reissue_link",
    "release",
    "reopen",
    "reprint",
    "return_scripts",
    "revoke_link",
    "scan",
    "sheet",
    "sittings",
    "solve",
    "take_back",
    "untranslated",
    "withdraw",
]

Location = str | Path


def contents(*, folders: Sequence[Location] = ()) -> dict[str, list[dict[str, Any]]]:
    """The `exercises`, bank `problems` and ready `papers` that there are."""
    from quizgen.papers.listing import listing

    return listing(_catalogue(folders))


@dataclass(frozen=True)
class Sheet:
    seed: str
    files: list[Path]


def sheet(
    *names: Location,
    output: Location = "sheet",
    seed: int | str | None = None,
    language: str | None = None,
    layout: str | None = None,
    level: str = "",
    formats: Sequence[str] = DEFAULT_FORMATS,
    folders: Sequence[Location] = (),
) -> Sheet:
    """Write a practice sheet and its solutions. `names` are papers, exercises, problems or topics; none gives a mix.

    One name that is the code printed on a sheet gives that sheet again.
    """
    from quizgen.papers.sheet_codes import Order, find, is_code
    from quizgen.printing.sheets import write_sheet

    if len(names) == 1 and is_code(str(names[0])):
        order = find(str(names[0]), _catalogue(folders)).order
        names, level, seed = order.names, order.level, order.seed
    formats, fresh = check_formats(formats), _seed(seed)
    paper = with_options(select_paper(names, _catalogue(folders), fresh, level), language, layout)
    used = practice_seed(paper, fresh if seed is not None else paper.seed or fresh)
    return Sheet(used, write_sheet(paper, Order(tuple(map(str, names)), level, used), Path(output), formats))


@dataclass(frozen=True)
class Solved:
    """A paper's solutions, with the marks for any answers that it holds."""

    document: Document

    def text(self) -> str:
        return self.document.terminal()

    def data(self) -> dict[str, Any]:
        return {"questions": [view.question.stored() | view.outcome() for view in self.document.questions]}


def solve(
    paper: Location, *, seed: int | str | None = None, language: str | None = None, folders: Sequence[Location] = ()
) -> Solved:
    """Solve a paper's questions, and mark its `answers`."""
    read = with_options(open_paper(paper, _catalogue(folders)), language)
    used = practice_seed(read, _seed(seed) if seed is not None or not read.seed else read.seed)
    drawn = [slot for slot in read.slots if slot.is_drawn(read.catalogue)]
    for slot in drawn:
        if slot.answers and seed is None and not read.seed:
            cause = "answers need the numbers that they belong to: add `given`, or pass the sheet's --seed"
            raise InputError(cause, *slot.place)
    questions = zip(Dealer(read, used).variant(), read.slots, strict=True)
    shown = views(read, [with_answered_parts(question, slot) for question, slot in questions], draws_plots=False)
    for n, (slot, view) in enumerate(zip(read.slots, shown, strict=True)):
        if slot.answers is not None and not view.question.is_marked_by_hand:
            shown[n] = replace(view, marks=view.question.mark(slot.answers, read.policy.digits))
    return Solved(Document("solutions", read, shown, seed=used if drawn and used != read.seed else ""))


def build(
    paper: Location,
    output: Location,
    *,
    variants: int | None = None,
    roster: Location | None = None,
    spares: int | None = None,
    add: bool = False,
    language: str | None = None,
    layout: str | None = None,
    formats: Sequence[str] = DEFAULT_FORMATS,
    skip: Sequence[str] = (),
    folders: Sequence[Location] = (),
    workers: Workers = Workers(),
) -> "Built":
    """Build an exam of unnamed `variants`, or of one for each student of a `roster` and some `spares`.

    With both, the roster is dealt that many variants, A, B and so on. With `add`, `output` is a built exam, which gets
    more papers. `skip` names files to leave out: solutions, keys, print-room, workbook.
    """
    from quizgen.exams.exam import open_exam
    from quizgen.exams.roster import MOST_STUDENTS
    from quizgen.exams.stored_paper import Origin
    from quizgen.printing import building, dealing, origins, papers

    if variants is None and roster is None:
        raise InputError("give a number of variants, a roster, or both")
    for extra in skip:
        if extra not in papers.EXTRAS:
            raise unknown("file to skip", extra, papers.EXTRAS)
    folder = Path(output)
    earlier = open_exam(folder).origin if add else Origin()
    read, origin = origins.present_paper(folder, paper, {"language": language, "layout": layout}, folders, earlier)
    students = _students(roster)
    forms = (variants or 0) if students else 0
    usual_spares = 0 if add or not students else max(2, len(students) // 30)
    unnamed = (variants or 0) - forms + (usual_spares if spares is None else spares)
    if min(variants or 0, spares or 0) < 0 or not 1 <= len(students) + unnamed <= 2 * MOST_STUDENTS:
        raise InputError(f"an exam needs from 1 to {2 * MOST_STUDENTS} variants")
    order = dealing.Order(students, unnamed, papers.Printing(check_formats(formats), tuple(skip), workers), forms)
    return building.add_to_exam(read, folder, order) if add else building.build_exam(read, folder, order, origin)


def reprint(
    exam: Location,
    paper: Location | None = None,
    *,
    roster: Location | None = None,
    language: str | None = None,
    layout: str | None = None,
    formats: Sequence[str] | None = None,
    folders: Sequence[Location] = (),
    workers: Workers = Workers(),
) -> "Reprinted":
    """Print an exam's frozen numbers again, with its paper's present wording and layout, and as marking.toml marks it.

    `paper` is by default the one that it was built from. A `roster` brings names, seats, extra time and large print up to
    date. Earlier prints can still be scanned.
    """
    from quizgen.exams.exam import open_exam
    from quizgen.printing import origins, reprinting

    folder = Path(exam)
    earlier, present = open_exam(folder).origin, None
    if found := paper or origins.remembered_paper(folder, earlier):
        present = origins.present_paper(folder, found, {"language": language, "layout": layout}, folders, earlier)
    elif language or layout or folders:
        raise InputError("the exam's paper is not where it was; name it", str(folder))
    return reprinting.reprint_exam(folder, present, _students(roster), formats and check_formats(formats), workers)


def reprint_keys(exam: Location, *, workers: Workers = Workers()) -> int:
    """Print an exam's keys and solutions again, as grading now marks it, and nothing else. Returns how many there are."""
    from quizgen.printing import reprinting

    return reprinting.reprint_keys(Path(exam), workers)


def redraw(exam: Location, student: str, question: int | str | None = None) -> "Redrawn":
    """Give a paper that nobody has answered new numbers, in one question or in all. A spare is named by its code."""
    from quizgen.printing.redrawing import redraw_paper

    return redraw_paper(Path(exam), student, None if question is None else str(question))


def boxes(exam: Location, variant: str) -> "list[PrintedBox]":
    """Where the boxes and bubbles are on the latest print of the paper with this code, or of this student."""
    from quizgen.exams import codes, prints
    from quizgen.exams.exam import instructor_folder, open_exam

    frozen, code = open_exam(Path(exam)), codes.as_code(variant)
    found = frozen.by_code.get(code) or frozen.assigned(variant) or frozen.forms.get(code)
    if not found:
        raise InputError("no paper has this code or this student's ID", variant[:80])
    printed = prints.Prints(instructor_folder(Path(exam))).latest(found.code)
    if not printed:
        raise InputError(prints.NOT_PRINTED, str(exam))
    return list(printed.boxes)


def grade(
    exam: Location,
    *submissions: Location,
    marks: Sequence[Location] = (),
    settle: bool | Sequence[str] = False,
    corrected_key: bool = False,
    feedback: bool = True,
    workers: Workers = Workers(),
) -> "Results":
    """Add students' `submissions` and the instructor's own `marks` files to the exam's record, and grade all of it.

    `settle` accepts whatever still waits for a person as it stands, for everyone or for the students that it lists.
    The exam's key table, passed alone, is a trial.
    """
    from quizgen.reports.runs import Run

    run = Run(Path(exam), workers, [settle] if isinstance(settle, str) else settle, corrected_key, feedback)
    return run.grade([Path(path) for path in submissions], [Path(path) for path in marks])


def scan(exam: Location, *files: Location, feedback: bool = True, workers: Workers = Workers()) -> "Scanned":
    """Add scanned pages to the exam's record, read their boxes, and grade all of it. It needs the extra `scan`."""
    from quizgen.reports import runs, scanning

    return scanning.scan(runs.Run(Path(exam), workers, False, False, feedback), [Path(path) for path in files])


def desk(
    exam: Location,
    *,
    port: int = 8001,
    host: str = "127.0.0.1",
    names: Sequence[str] = (),
    markers: Sequence[str] = (),
    opens_browser: bool = False,
    workers: Workers = Workers(0),
) -> None:
    """Run the markers' site until it is interrupted. It prints its link, and one for each further marker."""
    from quizgen.web.desk.serving import serve

    serve(
        Path(exam),
        host=host,
        port=port,
        names=names,
        markers=markers,
        opens_browser=opens_browser,
        workers=workers.count,
    )


def return_scripts(
    exam: Location, *, moodle: Location | None = None, upload_limit: int = 50, workers: Workers = Workers()
) -> "Returned":
    """Grade the exam, and write each settled student's marked script as a PDF. Those that are current are kept.

    `moodle` is an assignment's grading worksheet, which is remembered. With it, or with submissions that came from the
    assignment, the PDFs are also put in zips of at most `upload_limit` megabytes, to be uploaded as feedback files.
    """
    from quizgen.reports.returns import returning
    from quizgen.reports.runs import Run

    if upload_limit < 1:
        raise InputError("the upload limit must be at least 1 MB")
    if moodle is not None:
        returning.keep_worksheet(Path(exam), Path(moodle))
    return returning.return_scripts(Run(Path(exam), workers, False, False, True, ["pdf"], upload_limit))


def release(exam: Location, *, anyway: bool = False, workers: Workers = Workers()) -> "Released":
    """Grade the exam, and let each settled student see their marked script behind their link, and appeal.

    A script is held back while another student can still sit one of its questions, unless it is released `anyway`.
    """
    from quizgen.reports.returns import releasing
    from quizgen.reports.runs import Run

    return releasing.release(Run(Path(exam), workers, False, False, True, ["pdf", "html"]), anyway=anyway)


def take_back(exam: Location, *students: str) -> list[str]:
    """End the release of these students' marks, or of everyone's. Returns whose links no longer show them."""
    from quizgen.reports.returns import releasing

    return releasing.take_back(Path(exam), students)


def withdraw(exam: Location, file: Location | int, reason: str = "") -> "Withdrawal":
    """Take a submitted file, folder or zip out of every later `grade`. Give its path, its name or its number."""
    from quizgen.intake import filing

    with filing.exam_at_hand(Path(exam)) as (_, record):
        return filing.withdraw(record, str(file), reason)


def choose(exam: Location, student: str, script: int, reason: str = "") -> None:
    """Say which of a student's scripts is theirs and counts, by the number that the review list gives it."""
    from quizgen.reports.rulings import choose_script

    choose_script(Path(exam), student, script, reason)


def override(exam: Location, student: str, question: int | str, score: float | str, reason: str) -> None:
    """Set a student's score on a question, for every later `grade`."""
    from quizgen.reports.rulings import add_override

    add_override(Path(exam), student, str(question), str(score), reason)


def extend(
    exam: Location,
    student: str,
    *,
    due: datetime | str | None = None,
    extra_time: int | str | None = None,
    clear: bool = False,
    reason: str = "",
) -> "Window":
    """Give one student a `due` time of their own, or `extra_time` in minutes or such as "25%". Returns their window.

    A time with no zone is in the paper's. `clear` takes back what was given before. With none of these, nothing changes.
    """
    from quizgen.reports.extensions import extend_for

    return extend_for(Path(exam), student, due, None if extra_time is None else str(extra_time), clear, reason)


def host(
    *exams: Location, port: int = 8100, host: str = "127.0.0.1", names: Sequence[str] = (), url: str | None = None
) -> None:
    """Run the students' site for these exams until it is interrupted. It writes each one's instructor/links.csv."""
    from quizgen.web.sitting import serving

    serving.host(list(map(Path, exams)), host=host, port=port, names=names, url=url)


def links(exam: Location, *, url: str | None = None) -> "list[Link]":
    """Each student's secret link for `quizgen host`, which is also written to instructor/links.csv.

    `url` is where students reach the site. The exam remembers it until it is given another, or "".
    """
    from quizgen.intake.invigilation import write_links

    return write_links(Path(exam), url)


def revoke_link(exam: Location, student: str) -> "Link":
    """Make a student's link open nothing. Their answers stay. With no roster, give the paper's code."""
    from quizgen.intake.invigilation import change_link

    return change_link(Path(exam), student, reissue=False)


def reissue_link(exam: Location, student: str) -> "Link":
    """Give a student a new link to the same paper and answers. The old one opens nothing."""
    from quizgen.intake.invigilation import change_link

    return change_link(Path(exam), student, reissue=True)


def sittings(exam: Location) -> "list[Attendance]":
    """Who has started a hosted exam, and whose sitting has ended. Those that have are filed in the record.

    It is empty for an exam that has not been hosted.
    """
    from quizgen.intake.invigilation import attendance

    return attendance(Path(exam))


def end_sittings(exam: Location, *students: str) -> "list[Attendance]":
    """Hand in what these students have saved; with none, what everyone has who is still sitting. Returns those ended."""
    from quizgen.intake import invigilation

    return invigilation.end_sittings(Path(exam), students)


def add_minutes(exam: Location, minutes: int) -> "list[Attendance]":
    """Give these minutes back to everyone whose clock is running, as after an outage. The due time still holds."""
    from quizgen.intake import invigilation

    return invigilation.add_minutes(Path(exam), minutes)


def reopen(exam: Location, *students: str, minutes: int | None = None) -> "list[Reopened]":
    """Let these students go on with sittings that have ended; with none, all who did not hand in themselves.

    They have the time that they had left, or these `minutes`. What they had handed in is withdrawn.
    Each row's `cautions` say if changes will be late, or the solutions have been released to that student.
    """
    from quizgen.intake import invigilation

    return invigilation.reopen(Path(exam), students, minutes)


def export(exam: Location, to: str, output: Location, *, workers: Workers = Workers()) -> Path:
    """Write the exam's variants as a file for `to`: "moodle" or "canvas"."""
    from quizgen.lms.export import export_exam

    return export_exam(Path(exam), to, Path(output), workers)


def check(
    *names: str, seeds: int = 20, folders: Sequence[Location] = (), workers: Workers = Workers()
) -> "Iterator[Report]":
    """Put each named exercise or topic, or every exercise, through the checks that all must pass."""
    from quizgen.checks.suite import check_exercise

    catalogue = _catalogue(folders)
    for name in names:
        if name not in (*catalogue.names, *catalogue.topics):
            raise unknown("exercise", name, [*catalogue.names, *catalogue.topics])
    bank.problems(catalogue)
    chosen = [name for name in catalogue.names if not names or {name, catalogue.topic_of(name)} & set(names)]
    return (check_exercise(name, seeds, catalogue, workers) for name in chosen)


def new(name: str, folder: Location = "my-exercises", *, toml: bool = False) -> list[Path]:
    """Write a working exercise and a paper into `folder`, to be edited: in Python, or with `toml` as one TOML file."""
    from quizgen.papers.starter import write_starter

    return write_starter(name, Path(folder), toml=toml)


def untranslated(language: str, *, files: Sequence[Location] = (), folders: Sequence[Location] = ()) -> str:
    """A gettext catalogue, to be filled in, of the text that has no translation into `language`."""
    from quizgen.checks import wording

    return wording.untranslated(language, _catalogue(folders), [Path(file).resolve() for file in files])


def _catalogue(folders: Sequence[Location]) -> Catalogue:
    return Catalogue(tuple(Path(folder).resolve() for folder in folders))


def _students(roster: Location | None) -> "list[Student]":
    if roster is None:
        return []
    from quizgen.intake.rosters import read_roster

    return read_roster(Path(roster))


def _seed(seed: int | str | None) -> str:
    return str(secrets.randbelow(10**6) if seed is None else seed)
