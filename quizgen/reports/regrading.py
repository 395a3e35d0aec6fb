"""Each student's outcome and files in one grading: from the store and the last results if they hold, else made anew.

No option of a run reaches the marking. Options only say which files are wanted, and a student who lacks one is marked.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from quizgen import files
from quizgen.grading.dossiers import Dossier
from quizgen.grading.grades import Grader, Outcome
from quizgen.grading.handing_in import HandedIn
from quizgen.grading.results import StudentResult
from quizgen.grading.standings import standing_of
from quizgen.parallel import Workers
from quizgen.reports import publishing
from quizgen.reports.feedback import Feedback, place_of_page
from quizgen.reports.marked_script import MarkedScript
from quizgen.reports.returns.copies import Copier, Copies, carry_over
from quizgen.reports.store import Key, Presented, Store

Graded = tuple[Presented, Copies | None]


@dataclass(frozen=True)
class Pages:
    """Feedback pages go under `new`. Those of the last run are under `earlier`."""

    earlier: Path
    new: Path

    def keep(self, result: StudentResult, checksum: str) -> bool:
        """Carry over a student's page, if it is still the one with this checksum."""
        place = place_of_page(result)
        if carry_over(self.earlier / place, self.new / place) and publishing.checksum(self.new / place) == checksum:
            return True
        (self.new / place).unlink(missing_ok=True)
        return False


class Regrading:
    """Gives `grade` its outcomes. With no `pages` and no `copier`, it writes no file until it is told to `save`."""

    def __init__(
        self, instructor: Path, workers: Workers, pages: Pages | None = None, copier: Copier | None = None
    ) -> None:
        files.forget()
        self._store, self._workers, self._pages, self._copier = Store(instructor), workers, pages, copier
        self._keys: list[Key] = []
        self.checksums: dict[Path, str] = {}
        """Those of the feedback pages."""

    def __call__(self, grader: Grader, dossiers: Sequence[Dossier]) -> list[Outcome]:
        self._keys = [self._store.key(grader, dossier) for dossier in dossiers]
        graded = {n: kept for n, key in enumerate(self._keys) if (kept := self._kept(key))}
        lacking = {n: (dossier, self._keys[n]) for n, dossier in enumerate(dossiers) if n not in graded}
        marking = _Marking(grader, self._pages.new if self._pages else None, self._copier)
        for n, (made, entries) in zip(lacking, self._workers.map(marking, [*lacking.values()], "Grading"), strict=True):
            graded[n] = made
            self._store.add(entries)
        return [self._outcome(dossier, *graded[n]) for n, dossier in enumerate(dossiers)]

    def save(self) -> None:
        self._store.save()
        self._store.keep_only(self._keys)

    def _kept(self, key: Key) -> Graded | None:
        kept: Presented | None = self._store.get(key, "outcome")
        if not kept or not (result := kept.outcome.result):
            return (kept, None) if kept else None
        copies = None
        if self._copier and _is_returned(result) and not (copies := self._copier.kept(result, kept.fingerprint)):
            return None
        return (kept, copies) if not self._pages or self._pages.keep(result, kept.page) else None

    def _outcome(self, dossier: Dossier, presented: Presented, copies: Copies | None) -> Outcome:
        if not presented.outcome.result:
            return presented.outcome
        result = replace(presented.outcome.result, handed_in=dossier.handed_in)
        if self._pages:
            self.checksums[place_of_page(result)] = presented.page
        return replace(presented.outcome, result=copies.of(result) if copies else result)


@dataclass(frozen=True)
class _Marking:
    """Runs in a worker. It marks one student, writes their files, and gives their entries for the store."""

    grader: Grader
    pages: Path | None
    copier: Copier | None

    def __call__(self, student: tuple[Dossier, Key]) -> tuple[Graded, dict[str, bytes]]:
        (dossier, key), exam, scheme = student, self.grader.exam, self.grader.scheme
        outcome, worded, page, copies = self.grader.outcome(dossier, {}), None, "", None
        if result := outcome.result:
            worded = Feedback(exam, scheme, self.pages)(result, outcome.marked)
            worded = replace(worded, handed_in=HandedIn())  # The dossier has it.
            page = publishing.checksum(self.pages / place_of_page(result)) if self.pages else ""
            if self.copier and _is_returned(result):
                copies = self.copier.made(MarkedScript(exam, scheme, result, outcome.marked, draws_plots=True))
        presented = Presented(replace(outcome, result=worded, marked=[]), page, copies.fingerprint if copies else "")
        if outcome.disputes:
            return (presented, copies), {}
        standing = standing_of(exam, dossier, outcome, scheme.policy.digits)
        return (presented, copies), key.entry("outcome", presented) | key.entry("standing", standing)


def _is_returned(result: StudentResult) -> bool:
    return result.settled and result.is_enrolled
