"""A grading run: from handed-in files to the results folder."""

import json
import shutil
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from quizgen import files
from quizgen.answers.tables import as_text
from quizgen.classroom import inbox, overrides
from quizgen.classroom.building import save
from quizgen.classroom.exam import LARGEST_EXAM, Exam, open_exam
from quizgen.classroom.gradebooks import gradebooks
from quizgen.classroom.inbox import Upload
from quizgen.classroom.lookalikes import lookalikes
from quizgen.classroom.marker import Correction, Marker
from quizgen.classroom.overrides import Override
from quizgen.classroom.report import class_report
from quizgen.classroom.results import Change, Results, StudentResult
from quizgen.classroom.review import Note
from quizgen.classroom.roster import id_key
from quizgen.classroom.scheme import Scheme, read_scheme
from quizgen.classroom.scripts import Registry, Script
from quizgen.classroom.submissions import read_submissions
from quizgen.errors import InputError, KeyMismatchError
from quizgen.parallel import Workers
from quizgen.render import fonts

RESULTS, PREVIOUS, SUBMITTED = "results", "results-previous", "submitted.zip"
MOST_CORRECTIONS_SHOWN = 5


def grade_exam(
    folder: Path, typed: Sequence[Path], own: Sequence[Path], workers: Workers, *, corrected_key: bool, feedback: bool
) -> Results:
    exam, instructor = open_exam(folder), folder / "instructor"
    scheme = read_scheme(exam, instructor)
    overridden = overrides.by_student(overrides.read_overrides(instructor, scheme))
    uploads, review = _uploads(instructor, typed, own), list[Note]()
    scripts = _scripts(exam, scheme, uploads, overridden, review)
    if feedback:
        fonts.math_font_address()
    with files.scratch_beside(instructor / RESULTS) as new:
        marked = list(
            workers.map(Marker(exam, scheme, overridden, new / "feedback" if feedback else None), scripts, "Grading")
        )
        corrections = [correction for each in marked for correction in each.corrections]
        if corrections and not corrected_key:
            raise KeyMismatchError(_describe(corrections))
        students = [each.result for each in marked]
        review += [note for each in marked for note in each.review]
        review += lookalikes(exam, scheme, zip(scripts, students, strict=True))
        results = Results(students, review, _changes(_last_run(instructor), students))
        for name, content in gradebooks(exam, scheme, results).items():
            files.write(new / name, content)
        if enrolled := [student for student in students if student.is_enrolled]:
            files.write(new / "report.html", class_report(exam, enrolled))
        files.write(new / "results.json", json.dumps(results.data()))
        inbox.keep(uploads, new / SUBMITTED)
        if (instructor / RESULTS).exists():
            shutil.rmtree(instructor / PREVIOUS, ignore_errors=True)
            (instructor / RESULTS).rename(instructor / PREVIOUS)
        new.rename(instructor / RESULTS)
    if corrections:
        save(_corrected(exam, corrections), instructor)
    return results


def add_override(folder: Path, student: str, question: str, score: str, reason: str) -> None:
    exam, instructor = open_exam(folder), folder / "instructor"
    scheme = read_scheme(exam, instructor)
    known = {id_key(name): name for name in [*_totals(_last_run(instructor)), *(each.id for each in exam.students)]}
    if id_key(student) not in known:
        raise InputError("this student is neither on the roster nor among those graded", student[:80])
    override = overrides.make_override(scheme, known[id_key(student)], question, score, "", " ".join(reason.split()))
    files.replace(
        instructor / overrides.FILE, overrides.as_csv([*overrides.read_overrides(instructor, scheme), override])
    )


def _last_run(instructor: Path) -> Path | None:
    return next((instructor / name for name in (RESULTS, PREVIOUS) if (instructor / name / SUBMITTED).exists()), None)


def _uploads(instructor: Path, typed: Sequence[Path], own: Sequence[Path]) -> list[Upload]:
    """The files passed now, or else those of the last run. The exam's key table is the instructor's own."""
    if not typed and not own:
        last = _last_run(instructor)
        if last is None:
            raise InputError(
                "nothing has been graded yet; name the submissions, or your own file with --marks",
                str(instructor.parent),
            )
        return inbox.kept(last / SUBMITTED)
    key = (instructor / "key.csv").read_bytes() if (instructor / "key.csv").exists() else None
    uploads = [replace(upload, is_own=upload.data == key) for upload in inbox.gather(typed, is_own=False)]
    return uploads + inbox.gather(own, is_own=True)


def _scripts(
    exam: Exam,
    scheme: Scheme,
    uploads: Sequence[Upload],
    overridden: dict[str, dict[int, Override]],
    review: list[Note],
) -> list[Script]:
    submissions = read_submissions(exam, uploads, review)
    if not submissions:
        faults = "".join(f"\n  {note.where}: {note.message}" for note in review[:10])
        raise InputError(f"no file holds any answers, so nothing was graded{faults}")
    scripts = Registry(exam, scheme.submissions, review).scripts(submissions)
    graded = {id_key(script.student.id) for script in scripts}
    for variant in (v for v in exam.variants if v.student.id and id_key(v.student.id) not in graded):
        if id_key(variant.student.id) in overridden:
            scripts.append(Script(variant.student, variant, is_enrolled=True))
            graded.add(id_key(variant.student.id))
        review.append(Note("missing student", "No script of this student was graded.", variant.student.id))
    for key in sorted(overridden.keys() - graded):
        student = next(iter(overridden[key].values())).student
        review.append(Note("unknown student", "This override is for nobody who was graded.", student, overrides.FILE))
    return scripts


def _totals(run: Path | None) -> dict[str, float]:
    if run is None:
        return {}
    try:
        students = json.loads(files.read_bytes(run / "results.json", LARGEST_EXAM))["students"]
        return {student["student"]: float(student["score"]) for student in students}
    except (ValueError, LookupError, TypeError):
        raise InputError("this is damaged; move its folder away and grade again", str(run / "results.json")) from None


def _changes(last: Path | None, students: Sequence[StudentResult]) -> list[Change]:
    before, after = _totals(last), {result.student.id: float(result.score) for result in students}
    return [
        Change(name, before.get(name), after.get(name))
        for name in after | before
        if last and before.get(name) != after.get(name)
    ]


def _describe(corrections: Sequence[Correction]) -> str:
    lines = [
        f"  variant {c.variant}, q{c.question}.{name}: frozen {as_text(c.frozen[name])}; today {as_text(key)}"
        for c in corrections[:MOST_CORRECTIONS_SHOWN]
        for name, key in c.key.items()
        if key != c.frozen[name]
    ]
    count = len({(c.variant, c.question) for c in corrections})
    return "\n".join(
        [
            f"nothing was graded, because today's solver disagrees with {count} frozen key(s):",
            *lines,
            "To grade with today's keys, add --corrected-key.",
        ]
    )


def _corrected(exam: Exam, corrections: Sequence[Correction]) -> Exam:
    """The exam with today's keys. Each first key stays beside its correction."""
    keys = {(correction.variant, correction.question): correction.key for correction in corrections}
    variants = [
        replace(
            variant,
            questions=[
                {"first_key": record["key"]} | record | {"key": keys[variant.code, n]}
                if (variant.code, n) in keys
                else record
                for n, record in enumerate(variant.questions, 1)
            ],
        )
        for variant in exam.variants
    ]
    return replace(exam, variants=variants)
