"""A grading run: add files to an exam's record, grade all of it, and write the results.

The record is locked while it is read and while the results are put in place. In between, markers and students can go
on saving, and the results are those of the moment of reading.
"""

import json
import shutil
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from quizgen import files, staging
from quizgen.errors import InputError
from quizgen.exams.amendments import outdated_keys
from quizgen.exams.appeals import open_appeals
from quizgen.exams.entries import Decision, Entries
from quizgen.exams.exam import FILE as EXAM
from quizgen.exams.exam import LARGEST_EXAM, Exam, open_exam
from quizgen.exams.overrides import FILE as OVERRIDES
from quizgen.exams.record import FILE as RECORD
from quizgen.exams.record import locked_record
from quizgen.exams.review import Note
from quizgen.exams.roster import Student
from quizgen.exams.scheme import Scheme, read_scheme
from quizgen.grading import disputes
from quizgen.grading.grades import Grading, grade
from quizgen.grading.results import Change, Results
from quizgen.intake import archive, filing, inbox
from quizgen.intake.filing import Arrival, exam_at_hand
from quizgen.intake.overrides import read_overrides
from quizgen.parallel import Workers
from quizgen.printing.building import refreeze
from quizgen.reports import publishing
from quizgen.reports.class_report import class_report
from quizgen.reports.gradebooks import gradebooks
from quizgen.reports.regrading import Pages, Regrading
from quizgen.reports.returns import moodle
from quizgen.reports.returns.copies import UNPUBLISHED, Copier, Format
from quizgen.reports.waiting_boxes import write_waiting_boxes

RESULTS = Path("instructor", "results")
TRIES_WITHOUT_THE_LOCK = 2


@dataclass(frozen=True)
class _Draft:
    """Results that have been written in a scratch `folder`."""

    grading: Grading
    folder: Path
    checksums: publishing.Written
    regrading: Regrading


@dataclass(frozen=True)
class Run:
    """The options of one `quizgen grade`."""

    folder: Path
    workers: Workers
    settle: bool | Sequence[str]
    """For everyone, or for these students."""
    corrected_key: bool
    feedback: bool
    copies: Sequence[Format] = ()
    """The formats in which each settled student's marked script is to be written."""
    upload_limit: int = 0
    """In megabytes, if their PDFs are to be zipped for Moodle."""

    def grade(self, submissions: Sequence[Path], marks: Sequence[Path]) -> Results:
        """The files are in the record before any is graded, so a run that fails or is killed loses none."""
        first = open_exam(self.folder)
        uploads = inbox.gather(submissions, is_own=False) + inbox.gather(marks, is_own=True)
        unfiled = filing.not_yet_filed(self.folder, uploads)
        arrivals = filing.read_uploads(first, unfiled)
        is_one_file = all(upload.is_named for upload in uploads) and len({upload.digest for upload in uploads}) == 1
        if is_one_file and arrivals and arrivals[0].is_key:
            return self._trial(first, arrivals[0])
        with exam_at_hand(self.folder) as (exam, record):
            scheme = read_scheme(exam, self.folder / "instructor")
            overrides = read_overrides(self.folder / "instructor", scheme)
            if exam != first:
                arrivals = filing.read_uploads(exam, unfiled)
            if len(unfiled) == len(uploads):
                filing.require_something_readable(arrivals)
            left_out = filing.file_arrivals(record, arrivals)
            if not (self.folder / "instructor" / OVERRIDES).exists():
                left_out.append(Note("file left out", "This file is gone, so no override holds.", where=OVERRIDES))
            if not record.extent[0] and not overrides:
                cause = "nothing has been handed in yet; name the submissions, or your own file with --marks"
                raise InputError(cause, str(self.folder))
        if self.settle:
            with exam_at_hand(self.folder) as (exam, record):
                entries = record.entries()
            grading = grade(exam, entries, scheme, overrides, Regrading(self.folder / "instructor", self.workers))
            self._require_sound_keys(grading)
            with exam_at_hand(self.folder) as (_, record):
                record.decide(self._wanted(exam, grading))
        with staging.scratch_in(self.folder / "instructor") as scratch:
            results = self._publish(scratch)
        return replace(results, review=[*left_out, *self._outdated_keys(exam, scheme), *results.review])

    def _outdated_keys(self, exam: Exam, scheme: Scheme) -> list[Note]:
        """`exam` is as it was before this run corrected any key."""
        return outdated_keys(open_exam(self.folder) if self.corrected_key else exam, scheme, self.folder / "instructor")

    def _wanted(self, exam: Exam, grading: Grading) -> list[Decision]:
        if isinstance(self.settle, bool):
            return grading.settlements
        known = [*grading.results.waiting, *(result.student.id for result in grading.results.students)]
        for student in self.settle:
            if not exam.assigned(student) and exam.student_key(student) not in map(exam.student_key, known):
                raise InputError("this student is neither on the roster nor among those graded", student[:80])
        named = set(map(exam.student_key, self.settle))
        return [decision for decision in grading.settlements if exam.student_key(decision.student) in named]

    def _publish(self, scratch: Path) -> Results:
        """Start again if another command has meanwhile published, or changed the exam. The last try lets none do so."""
        drafts: list[Path] = []
        for _ in range(TRIES_WITHOUT_THE_LOCK):
            with exam_at_hand(self.folder) as (exam, record):
                entries, seen = record.entries(), self._state()
            drafts.append(scratch / f"results-{len(drafts)}")
            draft = self._draft(exam, entries, drafts)
            with exam_at_hand(self.folder):
                if self._state() == seen:
                    return self._put_in_place(exam, draft, scratch)
        with exam_at_hand(self.folder) as (exam, record):
            draft = self._draft(exam, record.entries(), [*drafts, scratch / "results"])
            return self._put_in_place(exam, draft, scratch)

    def _state(self) -> object:
        frozen = files.read_bytes(self.folder / "instructor" / EXAM, LARGEST_EXAM)
        return frozen, publishing.last_published(self.folder / RESULTS)

    def _draft(self, exam: Exam, entries: Entries, drafts: Sequence[Path]) -> _Draft:
        """Grade, and write the results into the last of these folders. The others are those of earlier tries."""
        instructor, (*earlier, new) = self.folder / "instructor", drafts
        pages = Pages(self.folder / RESULTS, new) if self.feedback else None
        copier = Copier.of(exam, entries, [self.folder / RESULTS, *earlier], new, self.copies)
        regrading, scheme = Regrading(instructor, self.workers, pages, copier), read_scheme(exam, instructor)
        grading = grade(exam, entries, scheme, read_overrides(instructor, scheme), regrading)
        self._require_sound_keys(grading)
        results = replace(grading.results, changed=_changes(self.folder / RESULTS / "results.json", grading.results))
        results = replace(results, review=[*results.review, *open_appeals(entries.counted.decisions)])
        for name, content in gradebooks(exam, scheme, results).items():
            files.write(new / name, content)
        if enrolled := [student for student in results.students if student.is_enrolled]:
            files.write(new / "report.html", class_report(exam, enrolled))
        files.write(new / "results.json", json.dumps(results.data()))
        write_waiting_boxes(results, instructor / RECORD, new)
        archive.write_archive(entries, instructor / RECORD, new / archive.FILE)
        members = moodle.members_of(exam, entries, results, new)
        if self.upload_limit:
            moodle.write_zips(members, new, self.upload_limit)
        else:
            moodle.keep_zips(members, self.folder / RESULTS, new)
        return _Draft(replace(grading, results=results), new, publishing.checksums(new, regrading.checksums), regrading)

    def _put_in_place(self, exam: Exam, draft: _Draft, scratch: Path) -> Results:
        self._keep_today_s_keys(exam, draft.grading, scratch)
        in_the_way = publishing.publish(draft.folder, draft.checksums, self.folder / RESULTS)
        draft.regrading.save()
        if self.copies:
            shutil.rmtree(self.folder / "instructor" / UNPUBLISHED, ignore_errors=True)
        message = "What stood in the place of the new results may hold changes of yours, so it is kept here."
        kept = [Note("file set aside", message, where=path.name) for path in in_the_way]
        return replace(draft.grading.results, review=[*kept, *draft.grading.results.review])

    def _trial(self, exam: Exam, key: Arrival) -> Results:
        """Grade the printed keys in a record that is not kept, as if each spare were a student's."""
        named = [v if v.student.id else replace(v, student=Student(v.code)) for v in exam.variants]
        in_force = read_scheme(exam, self.folder / "instructor")
        scheme = replace(in_force, corrections={})
        with locked_record(None) as record:
            filing.file_as_trial(record, key)
            regrading = Regrading(self.folder / "instructor", self.workers)
            grading = grade(replace(exam, variants=named), record.entries(), scheme, [], regrading)
        self._require_sound_keys(grading)
        if grading.disputes:
            with exam_at_hand(self.folder) as (exam, _), staging.scratch_in(self.folder / "instructor") as scratch:
                self._keep_today_s_keys(exam, grading, scratch)
        review = [*self._outdated_keys(exam, in_force), *grading.results.review]
        if in_force.corrections:
            message = "This trial leaves out the corrections, as key.csv holds the keys as they were built. Students' answers are marked with them."
            review.insert(0, Note("corrections not tried", message, where="marking.toml"))
        return replace(grading.results, trial=True, review=review)

    def _require_sound_keys(self, grading: Grading) -> None:
        if grading.disputes and not self.corrected_key:
            raise disputes.refusal(grading.disputes)

    def _keep_today_s_keys(self, exam: Exam, grading: Grading, scratch: Path) -> None:
        self._require_sound_keys(grading)
        if grading.disputes:
            refreeze(exam, disputes.with_today_s_keys(exam), scratch / "exam", self.folder)


def _changes(last: Path, results: Results) -> list[Change]:
    """None are known if the last run's results are gone or damaged: they are only made from the record."""
    try:
        students = json.loads(files.read_bytes(last, LARGEST_EXAM))["students"]
        before = {student["student"]: float(student["score"]) for student in students}
    except (InputError, ValueError, LookupError, TypeError):
        return []
    after = {result.student.id: float(result.score) for result in results.students}
    return [
        Change(name, before.get(name), after.get(name))
        for name in after | before
        if before.get(name) != after.get(name)
    ]
