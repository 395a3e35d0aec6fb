"""What an instructor does about a hosted exam: give out and revoke links, see who is sitting, end and reopen sittings.

All of it works whether or not the server is running, which sees each change at once.
"""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

from quizgen.errors import InputError
from quizgen.exams import links
from quizgen.exams.deadlines import Window, window
from quizgen.exams.entries import Decision
from quizgen.exams.exam import Exam, instructor_folder, open_exam
from quizgen.exams.links import Link
from quizgen.exams.record import FILE as RECORD
from quizgen.exams.record import reading
from quizgen.exams.releases import releases
from quizgen.exams.scheme import read_terms
from quizgen.exams.sittings import HostedSitting, Sittings, is_hosted
from quizgen.intake.filing import exam_at_hand, file_sittings
from quizgen.intake.sittings import end, take_in
from quizgen.papers.points import percentage
from quizgen.papers.terms import Terms


@dataclass(frozen=True)
class Attendance:
    """Where one student stands. `time` is when their script came in, or when the sitting will end if it is running."""

    student: str
    name: str
    variant: str
    state: Literal["not started", "sitting", "reopened", "handed in", "ended"]
    """It has `ended` if its time ran out, or the instructor ended it."""
    boxes: int = 0
    """How many are filled in."""
    time: datetime | None = None


@dataclass(frozen=True)
class Reopened(Attendance):
    cautions: Sequence[str] = ()
    """What the instructor may not have intended: that changes will be late, or that the solutions are known."""


@contextmanager
def _hosted(folder: Path) -> Iterator[tuple[Exam, Sittings]]:
    """It needs no lock on the record, so a link can be revoked during a long `grade`."""
    exam = open_exam(folder)
    with Sittings(folder / "instructor", exam.id) as sittings:
        yield exam, sittings


def write_links(folder: Path, url: str | None) -> list[Link]:
    site = url and links.site_url(url)
    with _hosted(folder) as (exam, sittings):
        if site is not None:
            sittings.set("url", site)
        return links.publish(exam, sittings, folder / "instructor")


def change_link(folder: Path, student: str, *, reissue: bool) -> Link:
    with _hosted(folder) as (exam, sittings):
        position = links.position_of(exam, student)
        with sittings.transaction():
            links.issue(sittings, position)  # Revoked at once, it also stops a first link from being issued later.
            if not reissue:
                links.revoke(sittings, position)
        published = links.publish(exam, sittings, folder / "instructor")
    return published[list(links.linked_papers(exam)).index(position)]


def attendance(folder: Path) -> list[Attendance]:
    """Nobody's, if the exam has not been hosted."""
    instructor = instructor_folder(folder)
    if not is_hosted(instructor):
        return []
    file_sittings(folder)
    with reading(instructor / RECORD) as record:
        extensions = record.decisions("extension")
    with _hosted(folder) as (exam, sittings):
        terms, begun = read_terms(exam, instructor), {sitting.variant: sitting for sitting in sittings.all()}
    rows = []
    for variant in links.linked_papers(exam).values():
        if sitting := begun.get(variant.code):
            rows.append(_attendance(sitting, _window(exam, terms, extensions, sitting)))
        else:
            rows.append(Attendance(variant.student.id, variant.student.name, variant.code, "not started"))
    return rows


def _window(exam: Exam, terms: Terms, extensions: Sequence[Decision], sitting: HostedSitting) -> Window:
    return window(terms, exam.paper.duration, sitting.sitter(exam.by_code[sitting.variant].student), extensions)


def _attendance(sitting: HostedSitting, allowed: Window) -> Attendance:
    row = Attendance(sitting.student, sitting.name, sitting.variant, "reopened", len(sitting.draft.answers))
    if sitting.ended is not None:
        state: Literal["handed in", "ended"] = "handed in" if sitting.is_handed_in else "ended"
        return replace(row, state=state, time=sitting.time.astimezone(allowed.zone))
    deadline = sitting.deadline(allowed)
    row = replace(row, time=datetime.fromtimestamp(deadline, UTC).astimezone(allowed.zone) if deadline else None)
    return row if sitting.started is None else replace(row, state="sitting")


def end_sittings(folder: Path, students: Sequence[str]) -> list[Attendance]:
    """Those of these students, or with none all that are under way."""
    with _hosted(folder) as (exam, sittings):
        chosen = _sittings_of(exam, sittings, students) or sittings.unended()
        ends = {sitting.variant: time.time() for sitting in chosen if sitting.ended is None}
    file_sittings(folder)  # One whose time is up ends at its own deadline.
    with _hosted(folder) as (_, sittings):
        end(sittings, ends)
    return [row for row in attendance(folder) if row.variant in ends]


def add_minutes(folder: Path, minutes: int) -> list[Attendance]:
    """Put back every clock that is running, as after an outage.

    Nothing is filed first, so a sitting whose time ran out while the server was down goes on too.
    """
    if not is_hosted(instructor_folder(folder)):
        return []
    with _hosted(folder) as (exam, sittings), sittings.transaction():
        if minutes < 1 or not exam.paper.duration:
            cause = "minutes can be added only for a paper with a `duration`, and must be 1 or more; move `due` in instructor/marking.toml"
            raise InputError(cause, str(folder))
        running = {each.variant: each for each in sittings.all() if each.started is not None and each.ended is None}
        for sitting in running.values():
            sittings.put(replace(sitting, used=sitting.used - 60 * minutes))
    return [row for row in attendance(folder) if row.variant in running]


def reopen(folder: Path, students: Sequence[str], minutes: int | None) -> list[Reopened]:
    """Those of these students, or with none all that ended without being handed in. If one cannot be, none is."""
    instructor = instructor_folder(folder)
    file_sittings(folder)
    with exam_at_hand(folder) as (exam, record), Sittings(instructor, exam.id) as sittings:
        terms, extensions = read_terms(exam, instructor), record.decisions("extension")
        released = set(map(exam.student_key, releases(record.decisions("release"))))
        cautions = {}
        with sittings.transaction():
            for sitting in _sittings_of(exam, sittings, students) or _cut_short(exam, sittings):
                allowed = _window(exam, terms, extensions, sitting)
                _require_open(sitting, allowed, is_named=bool(students))
                sittings.put(_reopened(sitting, allowed, minutes))
                cautions[sitting.variant] = list(_cautions(allowed, exam.student_key(sitting.student) in released))
        take_in(exam, record, instructor)
    rows = attendance(folder)
    return [Reopened(**vars(row), cautions=cautions[row.variant]) for row in rows if row.variant in cautions]


def _require_open(sitting: HostedSitting, allowed: Window, *, is_named: bool) -> None:
    if allowed.closes and allowed.is_closed(datetime.fromtimestamp(time.time(), UTC)):
        advice = "use `quizgen extend --due`" if is_named else "move the class's `due` in instructor/marking.toml"
        cause = f"the exam closed for this student at {allowed.text(allowed.closes)}; first {advice}"
        raise InputError(cause, sitting.student)


def _cautions(allowed: Window, is_released: bool) -> Iterator[str]:
    now, limit = datetime.fromtimestamp(time.time(), UTC), allowed.last_in_time
    if limit and allowed.lateness(now):
        yield (
            f"Any change makes the script late, which at present costs {percentage(allowed.cost(now))} of the points. "
            "`quizgen extend --due` lifts that."
        )
    elif limit and limit != allowed.last_taken:
        yield f"A change after {allowed.text(limit)} makes the script late."
    if is_released:
        yield "Their marked script has been released to them, with its solutions."


def _cut_short(exam: Exam, sittings: Sittings) -> list[HostedSitting]:
    present = {variant.code for variant in exam.variants}
    return [s for s in sittings.all() if s.ended is not None and not s.is_handed_in and s.variant in present]


def _reopened(sitting: HostedSitting, allowed: Window, minutes: int | None) -> HostedSitting:
    """Its clock stands still until the student goes on."""
    if sitting.ended is None:
        raise InputError("this sitting has not ended; to give it more time, use `quizgen extend`", sitting.student)
    if minutes is not None and (minutes < 1 or not allowed.minutes):
        raise InputError("minutes can be given only for a paper with a `duration`, and must be 1 or more")
    used = sitting.used + (0 if sitting.started is None else sitting.ended - sitting.started)
    if minutes:
        used = 60 * (allowed.minutes - minutes)
    if allowed.minutes and used > 60 * allowed.minutes - 1:
        raise InputError(
            "this student has no time left; give --minutes, or first use `quizgen extend`", sitting.student
        )
    return replace(
        sitting, started=None, ended=None, is_handed_in=False, round=sitting.round + 1, used=used, late_after=None
    )


def _sittings_of(exam: Exam, sittings: Sittings, students: Sequence[str]) -> list[HostedSitting]:
    found = (_sitting_of(exam, sittings, typed) for typed in students)
    return list({sitting.variant: sitting for sitting in found}.values())


def _sitting_of(exam: Exam, sittings: Sittings, typed: str) -> HostedSitting:
    """With no roster, a student may also be named by the ID that they typed."""
    signed = (
        [] if exam.students else [s for s in sittings.all() if exam.student_key(s.student) == exam.student_key(typed)]
    )
    if len(signed) > 1:
        raise InputError(
            f"several sittings have this ID; name one of {', '.join(s.variant for s in signed)}", typed[:80]
        )
    if sitting := signed[0] if signed else sittings.of(exam.variants[links.position_of(exam, typed)].code):
        return sitting
    raise InputError("this student has not started", typed[:80])
