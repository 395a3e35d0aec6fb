"""Put handed-in files into an exam's record, and take them out of the grading."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from hashlib import file_digest
from pathlib import Path

from quizgen.errors import InputError
from quizgen.exams import folder as exam_folder
from quizgen.exams.entries import Contents, Decision, Entries, Submission
from quizgen.exams.exam import Exam, instructor_folder, open_exam
from quizgen.exams.record import FILE, ExamRecord, locked_record, reading
from quizgen.exams.review import Note
from quizgen.exams.sittings import Sittings, is_hosted
from quizgen.intake import archive, inbox, sittings
from quizgen.intake.inbox import Upload
from quizgen.intake.keys import is_key_table
from quizgen.intake.own_files import as_decisions
from quizgen.intake.submissions import read_scripts

MOST_LISTED = 10


@dataclass(frozen=True)
class Arrival:
    """A file, and what was read in it."""

    upload: Upload
    contents: Contents
    is_key: bool = False
    is_bad: bool = False


def not_yet_filed(folder: Path, uploads: Sequence[Upload]) -> list[Upload]:
    """Those that need reading: all but the readable files that count already, and that `file_arrivals` would pass over."""
    if not uploads:
        return []
    with reading(instructor_folder(folder) / FILE) as record:
        receipts = record.receipts()
    bad = {number for number, note in receipts.notes if note.kind == "bad file"}
    known = {(each.digest, each.is_own) for each in receipts.standing if each.number not in bad}
    latest = _latest_versions(receipts)
    changed = {
        upload.origin
        for upload in uploads
        if (upload.digest, upload.is_own) not in known or _is_changed_back(upload, latest)
    }
    return [upload for upload in uploads if upload.origin in changed]


def _latest_versions(receipts: Entries) -> dict[tuple[str, bool], str]:
    return {(submission.origin, submission.is_own): submission.digest for submission in receipts.standing}


def _is_changed_back(upload: Upload, latest: Mapping[tuple[str, bool], str]) -> bool:
    """For a file whose contents the record has."""
    return latest.get((upload.origin, upload.is_own), upload.digest) != upload.digest


def read_uploads(exam: Exam, uploads: Iterable[Upload]) -> list[Arrival]:
    arrivals = []
    for upload in uploads:
        try:
            contents = read_scripts(exam, upload)
        except InputError as error:
            arrivals.append(
                Arrival(upload, Contents(notes=[Note("bad file", str(error), where=upload.name)]), is_bad=True)
            )
            continue
        is_key = is_key_table(exam, contents.scripts)
        arrivals.append(Arrival(upload, as_decisions(exam, contents) if upload.is_own or is_key else contents, is_key))
    return arrivals


@contextmanager
def exam_at_hand(folder: Path) -> Iterator[tuple[Exam, ExamRecord]]:
    """An exam and its record, for one command at a time. An exam with no record gets one, of what was last graded.

    Hosted sittings that have ended are filed first.
    """
    instructor = instructor_folder(folder)
    with locked_record(instructor / FILE) as record:
        exam_folder.recover(folder)
        exam = open_exam(folder)
        if record.is_new:
            _file_last_run(exam, record, instructor)
        sittings.take_in(exam, record, instructor)
        yield exam, record


def file_sittings(folder: Path, exam: Exam | None = None) -> bool:
    """Bring the hosted sittings that have ended, or whose time is up, into the record. Says whether there were any.

    `exam_at_hand` does so too. This waits for the record's lock only if there is something to add, so it is quick enough to
    call often: give the `exam` if it is open already. Do not call it while holding that lock.
    """
    instructor = instructor_folder(folder)
    if not is_hosted(instructor):
        return False
    exam = exam or open_exam(folder)
    with Sittings(instructor, exam.id) as hosted, reading(instructor / FILE) as record:
        extensions = record.decisions("extension")
        is_due = bool(sittings.outstanding(hosted, record) or sittings.overdue(exam, hosted, instructor, extensions))
    if is_due:
        with exam_at_hand(folder):
            pass
    return is_due


def _file_last_run(exam: Exam, record: ExamRecord, instructor: Path) -> None:
    """Format 1 kept two runs. The one before counts only if the last is missing, or only tried the key."""
    for path in (instructor / run / archive.FILE for run in ("results", "results-previous")):
        arrivals = read_uploads(exam, archive.read_archive(path)) if path.is_file() else []
        file_arrivals(record, arrivals)
        if not all(arrival.is_key for arrival in arrivals):
            return


def require_something_readable(arrivals: Sequence[Arrival]) -> None:
    if arrivals and all(arrival.is_bad for arrival in arrivals):
        faults = [
            f"\n  {note.where}: {note.message}" for each in arrivals[:MOST_LISTED] for note in each.contents.notes
        ]
        raise InputError(f"no file holds any answers, so nothing was graded{''.join(faults)}")


def file_arrivals(record: ExamRecord, arrivals: Sequence[Arrival]) -> list[Note]:
    """Add the files that the record lacks, and say which were left out. A withdrawn one returns only if it is named."""
    entries, notes = record.receipts(), []
    standing = {(submission.digest, submission.is_own) for submission in entries.standing}
    withdrawn = {entries.submissions[number].digest for number in entries.withdrawn} - {d for d, _ in standing}
    latest = _latest_versions(entries)
    received = datetime.now(UTC).isoformat()
    for arrival in arrivals:
        upload = arrival.upload
        if arrival.is_key:
            notes.append(Note("file left out", "This is the exam's key, not anybody's answers.", where=upload.name))
        elif upload.digest in withdrawn and not upload.is_named:
            notes.append(Note("file left out", "This was withdrawn; name it to count it again.", where=upload.name))
        elif (upload.digest, upload.is_own) not in standing or _is_changed_back(upload, latest):
            latest[upload.origin, upload.is_own] = upload.digest
            standing.add((upload.digest, upload.is_own))
            record.submit(
                Submission(upload.name, upload.origin, upload.digest, upload.is_own, received),
                upload.data,
                arrival.contents,
            )
    return notes


def file_as_trial(record: ExamRecord, key: Arrival) -> None:
    """Put the key table in a record, which must be one that is not kept."""
    file_arrivals(record, [replace(key, upload=replace(key.upload, is_own=True), is_key=False)])


@dataclass(frozen=True)
class Withdrawal:
    files: list[Submission]
    other_versions: list[Submission]
    """Those that still count."""


def withdraw(record: ExamRecord, what: str, reason: str) -> Withdrawal:
    entries = record.receipts()
    named = _named(entries.files, entries.withdrawn, what)
    standing = [submission for submission in entries.standing if not submission.marker]
    if not named:
        raise InputError(f"no such file was submitted{_listed('These count', standing)}", what)
    taken = [submission for submission in named if submission.number not in entries.withdrawn]
    others = [s for s in standing if s not in named and s.origin in {each.origin for each in named}]
    if not taken:
        raise InputError(f"this has been withdrawn already{_listed('Other versions of it count', others)}", what)
    record.decide(Decision("withdrawal", value=str(submission.number), why=reason) for submission in taken)
    return Withdrawal(taken, others)


def _named(submissions: Sequence[Submission], withdrawn: set[int], what: str) -> list[Submission]:
    """The submissions with the contents of this file or inside this folder or zip; else with this number, path or name."""
    path, origin = Path(what), Path(what).resolve().as_posix()
    digests = {upload.digest for upload in inbox.gather([path], is_own=False)} if path.exists() else set()
    if path.is_file():  # A scan may be larger than any table.
        with path.open("rb") as file:
            digests.add(file_digest(file, "sha256").hexdigest())
    inside = [s for s in submissions if s.digest in digests or s.origin.startswith(f"{origin}/")]
    if inside:
        return inside
    found = [s for s in submissions if what == str(s.number) or s.origin == origin] or [
        s for s in submissions if f"/{s.name}".endswith(f"/{path.name if path.is_absolute() else path.as_posix()}")
    ]
    counting = [submission for submission in found if submission.number not in withdrawn]
    if len({submission.digest for submission in counting}) > 1:
        raise InputError(f"several files have this name{_listed('Give the number of one', counting)}", what)
    return found


def _listed(heading: str, submissions: Sequence[Submission]) -> str:
    lines = [
        f"\n  {s.number}: {s.origin}, received {s.received[:19].replace('T', ' ')} UTC"
        for s in submissions[-MOST_LISTED:]
    ]
    more = f" (the last {MOST_LISTED} of {len(submissions)})" if len(submissions) > MOST_LISTED else ""
    return f". {heading}{more}:{''.join(lines)}" if lines else ""
