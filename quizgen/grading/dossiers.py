"""All that the record holds on one student."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from quizgen.answers.fields import part_of
from quizgen.errors import InputError
from quizgen.exams.entries import Decision, Script
from quizgen.exams.exam import Variant
from quizgen.exams.overrides import Override
from quizgen.exams.pages import Page
from quizgen.exams.review import Concern, Note, waiting
from quizgen.exams.roster import Student
from quizgen.grading.handing_in import HandedIn
from quizgen.grading.scanned_papers import ScannedPaper
from quizgen.grading.scripts import HandIn

ENTRIES = ("answer", "blank", "cross", "score", "share", "rubric", "comment")
SPENT = ("variant", "name", "release")
"""The kinds of decision that have no more to say once the record is sorted."""


@dataclass
class Dossier:
    """All that is known of one student. With no `variant`, there is nothing that can be graded."""

    student: Student
    is_enrolled: bool
    rows: list[HandIn] = field(default_factory=list)
    """All that came in under their ID, but for repeats."""
    decisions: list[Decision] = field(default_factory=list)
    overrides: dict[int, Override] = field(default_factory=dict)
    rivals: list[HandIn] = field(default_factory=list)
    """Their different scripts. The first is graded."""
    rivalry: Note | None = None
    """What to wait for, unless all the rivals turn out to earn the same."""
    is_chosen: bool = False
    """Whether a person has said that the first is theirs, knowing of all the others."""
    variant: Variant | None = None
    notes: list[Note] = field(default_factory=list)
    unconfirmed: list[ScannedPaper] = field(default_factory=list)
    """Unnamed papers that are here by the machine's reading of the ID, or under their own code."""
    placed: list[Page] = field(default_factory=list)
    """Pages that could not be read, and that a person has said are theirs."""

    @property
    def script(self) -> Script | None:
        return self.rivals[0].script if self.rivals else None

    @property
    def pages(self) -> list[Page]:
        """The scanned pages of the script that counts, as they were printed, and then those `placed` with it."""
        paper = self.rivals[0].paper if self.rivals else None
        return sorted(paper.pages if paper else [], key=lambda page: (page.print, page.page)) + self.placed

    @property
    def handed_in(self) -> HandedIn:
        """When the script that counts came in. The instructor's own entries have no time."""
        return self.rivals[0].handed_in if self.rivals else HandedIn()

    def decided(self, *kinds: str) -> list[Decision]:
        return [decision for decision in self.decisions if decision.kind in kinds]

    @property
    def own_entries(self) -> list[Decision]:
        """The entries that hold with no script: all but those that were made at the desk beside one."""
        sighted = {each.submission for each in self.decided("sighting") if each.is_from_the_desk}
        return [entry for entry in self.decided(*ENTRIES) if entry.submission not in sighted]

    def wait(self, kind: Concern, message: str, where: str = "") -> None:
        self.notes.append(waiting(kind, message, self.student.id, where))

    def drop_repeats(self) -> None:
        """Leave out what cannot bear on a mark, so that a table which is passed again changes only its edited rows' dossiers."""
        self.rows, self.decisions = list(self._telling_rows()), list(self._telling_decisions())

    def _telling_rows(self) -> Iterator[HandIn]:
        """A repeat still tells if it holds a tick or a score, as the note on that names its place."""
        seen = set()
        for row in self.rows:
            if row.cells not in seen or row.paper or row.has_marks:
                yield row
            if not row.paper:
                seen.add(row.cells)

    def _telling_decisions(self) -> Iterator[Decision]:
        """To say again that a box is blank adds nothing, unless something else was entered in its part meanwhile."""
        sighted = {each.submission for each in self.decided("sighting")}
        blanks: dict[str, set[tuple[str, str]]] = {}
        for decision in (each for each in self.decisions if each.kind not in SPENT):
            said = blanks.setdefault(part_of(decision.field), set())
            if decision.kind != "blank" or decision.submission in sighted:
                said.clear()
            elif (decision.field, decision.value) in said:
                continue
            else:
                said.add((decision.field, decision.value))
            yield decision


def described(row: HandIn) -> str:
    when = row.script.time + ", late" * bool(row.handed_in.late)
    return f"{row.script.place} ({when})" if when else row.script.place


def choice_of(dossier: Dossier, number: int, reason: str) -> Decision:
    """The decision that a student's script with this number is the one that counts."""
    chosen = [rival for rival in dossier.rivals if rival.script.number == number]
    if not chosen:
        listed = "".join(f"\n  {rival.script.number}: {described(rival)}" for rival in dossier.rivals)
        raise InputError(
            f"this student has no script {number}{'. Theirs are:' * bool(listed)}{listed}", dossier.student.id
        )
    known = " ".join(rival.fingerprint for rival in dossier.rivals)
    return Decision("choice", dossier.student.id, chosen[0].fingerprint, known, reason)
