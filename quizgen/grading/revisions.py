"""Which of an instructor's entries stand, when their files are edited, copied and passed again."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from quizgen.exams.entries import Decision, Entries, Script, Submission
from quizgen.exams.exam import Exam
from quizgen.exams.review import Note, waiting

FEWEST_IN_A_COPY = 3
COPIED_SHARE = 3 / 4
"""A file that repeats this share of another's entries, and at least that many, began as a copy of it."""

Cell = tuple[str, str]
"""A student's key, and a column such as q1.P or q1.score."""


@dataclass
class _Version:
    """One of the instructor's files."""

    submission: Submission
    decisions: list[Decision] = field(default_factory=list)
    rows: list[Script] = field(default_factory=list)
    filled: dict[Cell, list[str]] = field(default_factory=dict)

    def shared_with(self, other: "_Version") -> set[Cell]:
        return {cell for cell, texts in self.filled.items() if other.filled.get(cell) == texts}


class Revisions:
    """The `decisions` in force, oldest first, and `notes` on those that a later file left in doubt."""

    def __init__(self, exam: Exam, entries: Entries) -> None:
        self.exam, self.entries = exam, entries
        self.decisions: list[Decision] = []
        self._notes: dict[Cell, Note] = {}
        self._latest: dict[Cell, Decision] = {}
        files: list[_Version] = []
        for version in self._versions():
            if version.submission.marker:
                self._take_action(version)
            else:
                self._take(version, files)
                files.append(version)
        self.decisions += [decision for decision in entries.decisions if decision.submission is None]

    @property
    def notes(self) -> list[Note]:
        return list(self._notes.values())

    def _versions(self) -> list[_Version]:
        versions = {number: _Version(each) for number, each in self.entries.submissions.items() if each.is_own}
        for row in (row for row in self.entries.scripts if row.submission in versions):
            versions[row.submission].rows.append(row)
        for decision in self.entries.decisions:
            if version := versions.get(decision.submission or 0):
                version.decisions.append(decision)
                if decision.kind in ("answer", "score", "comment") and not version.submission.marker:
                    version.filled.setdefault(self._cell(decision), []).append(decision.value)
        return list(versions.values())

    def _cell(self, decision: Decision) -> Cell:
        suffix = {"answer": "", "share": ".score", "rubric": ".score"}.get(decision.kind, f".{decision.kind}")
        return self.exam.student_key(decision.student), decision.field + suffix

    def _take_action(self, action: _Version) -> None:
        """A marker at the desk sees what stands, so what they decide leaves nothing in doubt."""
        self.decisions += action.decisions
        for decision in action.decisions:
            cell = self._cell(decision)
            self._latest[cell] = decision
            self._notes.pop(cell, None)

    def _take(self, version: _Version, earlier: list[_Version]) -> None:
        """A cell that is as it was in the file that this one was made from undoes nothing that was decided in between."""
        same_file = [other for other in earlier if other.submission.origin == version.submission.origin]
        source = same_file[-1] if same_file else _copied_from(version, earlier)
        unchanged = version.shared_with(source) if source else set()
        if same_file:
            self._clear(version, same_file)
        for decision in version.decisions:
            cell = self._cell(decision)
            latest = self._latest.get(cell)
            if cell not in unchanged or not latest:
                self.decisions.append(decision)
                self._latest[cell] = decision
                self._notes.pop(cell, None)
                if latest and cell in version.filled and latest.submission != decision.submission:
                    self._replaces(cell, latest, decision, source)
            elif not same_file and latest.value != decision.value and not self._is_action(latest):
                message = f"This copy still has “{decision.value[:40]}”, which {latest.why} changed. The change stands for now."
                self._notes[cell] = waiting("two entries", message, decision.student, f"{decision.why}, {cell[1]}")

    def _is_action(self, decision: Decision) -> bool:
        return bool(self.entries.submissions[decision.submission or 0].marker)

    def _replaces(self, cell: Cell, old: Decision, new: Decision, source: _Version | None) -> None:
        """Two files that came in one command have no order, so a person must say which is right."""
        first, second = (self.entries.submissions[each.submission or 0] for each in (old, new))
        is_edit = first.origin == second.origin or (source and source.submission == first)
        if old.value.strip() != new.value.strip() and not is_edit:
            note = waiting if first.received == second.received else Note
            message = f"This replaces “{old.value[:40]}” from {old.why}."
            self._notes[cell] = note("two entries", message, new.student, f"{new.why}, {cell[1]}")

    def _clear(self, version: _Version, same_file: list[_Version]) -> None:
        """Drop what has been rubbed out. A fresh blank form saved under the old name rubs nothing out."""
        last, key = same_file[-1], self.exam.student_key
        empty = {(key(row.student), name) for row in version.rows for name, text in row.responses.items() if not text}
        gone, is_edit = last.filled.keys() - version.filled.keys(), bool(version.shared_with(last))
        moved = _moved_rows(last.filled, version.filled)
        rubbed_out = {cell for cell in gone & empty if is_edit or cell[0] in moved}
        listed = {key(row.student) for row in version.rows}
        emptied = {student for student, _ in rubbed_out} - {student for student, _ in version.filled}
        numbers = {other.submission.number for other in same_file}

        def lapses(decision: Decision) -> bool:
            cell = self._cell(decision)
            is_gone = cell in rubbed_out or cell[0] in emptied or (decision.kind == "doubt" and cell[0] in listed)
            return decision.submission in numbers and is_gone

        self.decisions = [decision for decision in self.decisions if not lapses(decision)]
        self._latest = {self._cell(decision): decision for decision in self.decisions}
        for cell in sorted(gone - rubbed_out) if is_edit or moved else ():
            if (old := self._latest.get(cell)) and old.submission in numbers:
                message = f"This is no longer in the file, but counts until you withdraw number {old.submission}."
                self._notes[cell] = Note("earlier entry", message, old.student, f"{old.why}, {cell[1]}")


def _copied_from(version: _Version, earlier: Iterable[_Version]) -> _Version | None:
    overlaps = [(len(version.shared_with(other)), other) for other in earlier]
    copies = [pair for pair in overlaps if pair[0] >= max(FEWEST_IN_A_COPY, COPIED_SHARE * len(pair[1].filled))]
    return max(reversed(copies), key=lambda pair: pair[0])[1] if copies else None


def _moved_rows(before: Mapping[Cell, list[str]], after: Mapping[Cell, list[str]]) -> set[str]:
    """The students who have no entries now, and whose entries stand under another who had none before."""
    old, new = _by_student(before), _by_student(after)
    arrived = [row for student, row in new.items() if student not in old]
    return {student for student, row in old.items() if student not in new and len(row) > 1 and row in arrived}


def _by_student(filled: Mapping[Cell, list[str]]) -> dict[str, dict[str, list[str]]]:
    rows: dict[str, dict[str, list[str]]] = {}
    for (student, column), texts in filled.items():
        rows.setdefault(student, {})[column] = texts
    return rows
