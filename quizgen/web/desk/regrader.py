"""Keep a share of the class graded as its record grows. It runs in a process of its own, so that no page waits for it.

Each time, it sorts the whole record by student as `quizgen grade` does, and marks again only the dossiers that differ.
It begins with the standings that a grading, or an earlier desk, has left in the store.
"""

import os
import signal
import time
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from quizgen.exams.appeals import Appeal, appeals
from quizgen.exams.entries import Entries
from quizgen.exams.record import reading
from quizgen.exams.review import Note
from quizgen.exams.rubrics import Rubrics
from quizgen.grading import disputes
from quizgen.grading.dossiers import Dossier
from quizgen.grading.grades import Grader, Outcome, Worked
from quizgen.grading.registry import Registry
from quizgen.grading.standings import general_tasks, standing_of
from quizgen.grading.tasks import Standing, Task
from quizgen.intake.filing import file_sittings
from quizgen.parallel import end_with_parent
from quizgen.reports.store import Store
from quizgen.web.desk.exam_files import Contents, ExamFiles
from quizgen.web.desk.script_view import ScriptView, script_view

SECONDS_A_STEP = 0.15
NICENESS = 5


@dataclass(frozen=True)
class Survey:
    """The record at one moment, when it had `seen` decisions. `students` are the keys of all its dossiers, in order."""

    seen: int = 0
    students: Sequence[str] = ()
    tasks: Sequence[Task] = ()
    """Those that hold up no grade: stray pages and appeals."""
    appeals: Sequence[Appeal] = ()
    notes: Sequence[Note] = ()


@dataclass(frozen=True)
class Step:
    """The `standings` that were made in one step, and the students of this share who are still `pending`."""

    survey: Survey
    standings: dict[str, Standing]
    pending: frozenset[str]


def share_of(student_key: str, shares: int) -> int:
    return zlib.crc32(student_key.encode(errors="replace")) % shares


class Regrader:
    def __init__(self, folder: Path, share: int, shares: int) -> None:
        self._files, self._share = ExamFiles(folder), (share, shares)
        self._state: tuple[Contents, object] | None = None
        self._entries, self._survey = Entries({}, [], [], []), Survey()
        self._papers: dict[str, Worked] = {}
        self._graded: dict[str, Dossier] = {}
        self._pending: dict[str, Dossier] = {}
        self._registry: Registry
        self._grader: Grader
        self._store: Store

    def step(self, first: Sequence[str]) -> Step:
        """Mark for a moment, beginning with the students in `first`."""
        if self._share[0] == 0:
            file_sittings(self._files.folder, self._files.contents().exam)
        self._catch_up()
        standings, end = {}, time.monotonic() + SECONDS_A_STEP
        for key in sorted(self._pending, key=lambda key: key not in first):
            standings[key] = self._standing(self._pending[key])
            if time.monotonic() > end:
                break
        self._graded |= {key: self._pending.pop(key) for key in standings}
        if not self._pending:
            self._store.save()
        return Step(self._survey, standings, frozenset(self._pending))

    def script(self, student: str, question: int) -> ScriptView:
        self._catch_up()
        dossier = self._registry.dossier_of(student)
        return script_view(
            self._grader, dossier, self._outcome(dossier), question, self._survey.appeals, self._survey.seen
        )

    def _standing(self, dossier: Dossier) -> Standing:
        grader = self._grader
        key = self._store.key(grader, dossier)
        standing: Standing | None = self._store.get(key, "standing")
        if not standing:
            standing = standing_of(grader.exam, dossier, self._outcome(dossier), grader.scheme.policy.digits)
            self._store.add(key.entry("standing", standing))
        return standing

    def _outcome(self, dossier: Dossier) -> Outcome:
        outcome = self._grader.outcome(dossier, self._papers)
        if outcome.disputes:
            raise disputes.refusal(outcome.disputes)
        return outcome

    def _catch_up(self) -> None:
        contents = self._files.contents()
        with reading(self._files.record) as record:
            state = contents, record.extent
            if state == self._state:
                return
            entries = record.entries(self._entries)
        registry = Registry(
            contents.exam, entries, contents.scheme, contents.overrides, self._registry if self._state else None
        )
        self._take_rules(contents, registry)
        self._state, self._entries, self._registry = state, entries, registry
        self._graded = {key: dossier for key, dossier in self._graded.items() if key in registry.dossiers}
        self._pending = {
            key: dossier
            for key, dossier in registry.dossiers.items()
            if share_of(key, self._share[1]) == self._share[0] and self._graded.get(key) != dossier
        }
        found = appeals(registry.entries.decisions)
        self._survey = Survey(
            len(entries.decisions), list(registry.dossiers), general_tasks(registry, found), found, registry.notes
        )

    def _take_rules(self, contents: Contents, registry: Registry) -> None:
        """Forget what a changed exam, scheme or rubric has put out of date."""
        exam, scheme, rubrics = contents.exam, contents.scheme, Rubrics(contents.exam.paper, registry.entries.decisions)
        old = self._grader if self._state and self._grader.exam is exam else None
        if not old:
            self._store = Store(self._files.instructor)
        if not old or (old.scheme.policy.digits, old.scheme.corrections) != (scheme.policy.digits, scheme.corrections):
            self._papers = {}
        if not old or old.scheme != scheme or old.rubrics.changes != rubrics.changes:
            self._graded, self._grader = {}, Grader(exam, scheme, registry.index, rubrics)


_own: list[Regrader] = []
"""This process's regrader, which the two functions below call on behalf of the server."""


def begin(folder: Path, share: int, shares: int) -> None:
    end_with_parent()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the server, which then stops this.
    if hasattr(os, "nice"):
        os.nice(NICENESS)
    _own[:] = [Regrader(folder, share, shares)]


def step(first: Sequence[str]) -> Step:
    return _own[0].step(first)


def script(student: str, question: int) -> ScriptView:
    return _own[0].script(student, question)
