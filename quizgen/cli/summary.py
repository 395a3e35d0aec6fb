"""A grading run, as lines for the terminal."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from quizgen.papers.points import points_text

if TYPE_CHECKING:
    from quizgen.exams.review import Note
    from quizgen.grading.results import Results, StudentResult

MOST_SHOWN = 5


def summary(results: "Results", exam: str, *, lists_accepted: bool) -> Iterator[str]:
    waiting = results.waiting
    for s in results.students:
        state = "" if s.settled else f"  waiting: {_kinds(waiting[s.student.id])}"
        yield f"{s.student.id:16} {s.variant}  {points_text(s.score):>7} / {points_text(s.points)}{_timing(s)}{state}"
    graded = {result.student.id for result in results.students}
    for student in (student for student in waiting if student not in graded):
        yield f"{student:16} {'no score':>19}  waiting: {_kinds(waiting[student])}"
    if results.changed:
        yield from ("", f"Scores that changed: {len(results.changed)}")
        for change in results.changed:
            before, after = ("none" if score is None else points_text(score) for score in (change.before, change.after))
            yield f"  {change.student:16} {before} -> {after}"
    by_status = {
        status: [n for n in results.review if n.status == status] for status in ("waiting", "accepted", "note")
    }
    yield from _grouped("Waiting for you", by_status["waiting"], MOST_SHOWN)
    yield from _grouped("Accepted as it stands", by_status["accepted"], None if lists_accepted else 0)
    yield from _grouped("Also note", by_status["note"], MOST_SHOWN)
    yield ""
    if results.trial:
        yield "This was a trial of the key. Nothing was stored, and the results are as they were."
        return
    if results.pages:
        yield from _scans(results, Path(exam, "instructor", "results"))
    yield f"Settled, and in moodle.csv and canvas.csv: {len(results.released)}. Waiting, and left out: {len(waiting)}."
    if waiting:
        yield f"Settle it with `quizgen desk {exam}` or in a --marks file, or accept it all as it stands with --settle."
    if results.released:
        yield f"In Moodle, import into a grade item whose maximum is {points_text(results.released[0].points)}."
    yield f"Results: {Path(exam, 'instructor', 'results')}"


def _timing(result: "StudentResult") -> str:
    """Only where there is a due time."""
    handed_in = result.handed_in
    if not (handed_in.time and handed_in.window.due):
        return ""
    late = f", {handed_in.delay.plain()} late: -{points_text(result.penalty)}" if handed_in.late else ""
    return f"  {handed_in.time.astimezone(handed_in.window.zone):%Y-%m-%d %H:%M} by the {handed_in.clock}'s clock{late}"


def _scans(results: "Results", folder: Path) -> Iterator[str]:
    statuses = Counter(page.status for page in results.pages)
    yield f"Scanned pages: {', '.join(f'{count} {status}' for status, count in statuses.most_common())}."
    boxes = [box for box in results.boxes if box.crops]
    waiting = sum(not box.settled for box in boxes)
    yield f"Scanned boxes: {len(boxes) - waiting} settled" + (
        f", {waiting} to look at, at the desk or in {folder / 'boxes.xlsx'}" if waiting else "."
    )


def _kinds(notes: Sequence["Note"]) -> str:
    return ", ".join(dict.fromkeys(note.kind for note in notes))


def _grouped(title: str, notes: Sequence["Note"], most: int | None) -> Iterator[str]:
    if notes:
        yield from ("", f"{title}: {len(notes)}")
    for kind in dict.fromkeys(note.kind for note in notes):
        alike = [note for note in notes if note.kind == kind]
        yield f"  {kind}: {len(alike)}" + (" (all are in review.csv)" if len(alike[:most]) < len(alike) else "")
        yield from ("    " + ": ".join(filter(None, [n.student, n.where, n.message])) for n in alike[:most])
