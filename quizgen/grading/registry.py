"""Sort a record by student: whose each script is, which one counts, and on which variant."""

from collections.abc import Sequence
from dataclasses import replace

from quizgen.errors import InputError
from quizgen.exams import codes, deadlines
from quizgen.exams.entries import DESK, Decision, Entries, Script
from quizgen.exams.exam import Exam, Variant
from quizgen.exams.identifiers import id_key
from quizgen.exams.overrides import FILE as OVERRIDES
from quizgen.exams.overrides import Override
from quizgen.exams.pages import Page
from quizgen.exams.review import Note, waiting
from quizgen.exams.roster import Student
from quizgen.exams.scheme import Scheme
from quizgen.grading.dossiers import Dossier, described
from quizgen.grading.key_index import KeyIndex
from quizgen.grading.revisions import Revisions
from quizgen.grading.scanned_papers import ScannedPaper, scanned_papers, stray_pages, unfinished_scans
from quizgen.grading.scripts import HandIn, hand_ins, rivals, scanned_hand_in
from quizgen.grading.timekeeper import Timekeeper

MOST_RIVALS_LISTED = 10


class Registry:
    """The `dossiers` of the roster's students in the order of their papers, then of others as they arrived."""

    def __init__(
        self,
        exam: Exam,
        entries: Entries,
        scheme: Scheme,
        overrides: Sequence[Override] = (),
        last: "Registry | None" = None,
    ) -> None:
        """`last` is one of the same record as it was earlier. Its slowest work is taken over where that still holds."""
        self.exam, self.entries = exam, entries.counted
        last = last if last and last.exam is exam else None
        self.index: KeyIndex = last.index if last else KeyIndex(exam)
        self.papers: list[ScannedPaper] = (
            last.papers if last and last.entries.pages == self.entries.pages else scanned_papers(exam, self.entries)
        )
        self.notes = [note for _, note in self.entries.notes]
        self.dossiers = {id_key(student.id): Dossier(student, is_enrolled=True) for student in exam.students}
        self._named = {student.name.casefold(): student for student in exam.students if student.name}
        self._sitters: dict[str, str] = {}
        """Who sat each unnamed paper that has been scanned, by its code."""
        self.strays: list[tuple[Page, Note]] = []
        """The pages that could not be read, and that nobody has placed."""
        self._sort_in(overrides)
        self._time_scripts(scheme)
        for dossier in self.dossiers.values():
            self._choose_script(dossier, scheme.submissions)
            self._name_after_script(dossier)
            self._find_variant(dossier)
            if dossier.variant:
                self._question_identity(dossier, dossier.variant)
                self._question_gift(dossier)
            elif dossier.rivalry:
                dossier.notes.append(dossier.rivalry)
        self._question_shared_papers()
        for dossier in self.dossiers.values():
            dossier.drop_repeats()

    def dossier_of(self, typed: str) -> Dossier:
        if self.exam.student_key(typed) not in self.dossiers:
            raise InputError("this student is neither on the roster nor among those graded", typed[:80])
        return self.dossiers[self.exam.student_key(typed)]

    def _opened(self, typed: str, name: str = "") -> Dossier:
        typed = self._sitters.get(typed.upper(), typed)
        dossier = self.dossiers.setdefault(
            self.exam.student_key(typed), Dossier(Student(typed), not self.exam.students)
        )
        if name and not dossier.student.name and not self.exam.assigned(typed):
            dossier.student = replace(dossier.student, name=name)
        return dossier

    def _sort_in(self, overrides: Sequence[Override]) -> None:
        key = self.exam.student_key
        owners = {(d.field, key(d.value)): d.student for d in self.entries.decisions if d.kind == "owner"}
        for row in hand_ins(self.exam, self.entries):
            if row.script.student:
                given_to = owners.get((row.fingerprint, key(row.script.student))) if owners else None
                self._opened(given_to or row.script.student, row.script.name).rows.append(row)
            elif row.answers:
                message = "These answers have no student ID, so they are not graded."
                self.notes.append(Note("unknown student", message, where=row.script.place))
        revisions = Revisions(self.exam, self.entries)
        self._sort_in_scans(revisions.decisions)
        self._place_strays(revisions.decisions)
        for decision in (decision for decision in revisions.decisions if decision.student):
            if decision.kind == "variant" and self._is_taken_from(decision.student, decision.value):
                continue
            may_open = decision.submission is not None and not decision.is_from_the_desk
            if may_open or key(decision.student) in self.dossiers:
                name = decision.value if decision.kind == "name" else ""
                self._opened(decision.student, name).decisions.append(decision)
        for note in revisions.notes:
            owner = self._opened(note.student)
            owner.notes.append(replace(note, student=owner.student.id))
        for override in overrides:
            if dossier := self.dossiers.get(self.exam.student_key(override.student)):
                dossier.overrides[override.question] = override
            else:
                message = "This override is for nobody who was graded."
                self.notes.append(Note("unknown student", message, override.student, OVERRIDES))

    def _is_taken_from(self, typed: str, code: str) -> bool:
        """Whether a scanned paper that was entered for this student has since been entered for another."""
        key = self.exam.student_key
        return code in self._sitters and key(self._sitters[code]) != key(typed)

    def _sort_in_scans(self, decisions: Sequence[Decision]) -> None:
        """A paper is of whoever it is entered for; else of the student whose name it has; else of the ID in its boxes."""
        self.notes += unfinished_scans(self.entries)
        entered = {
            d.value: d.student
            for d in decisions
            if d.kind == "variant"
            and d.student.upper() != d.value
            and self.exam.assigned(d.student) is not self.exam.by_code.get(d.value)
        }
        for paper in self.papers:
            code = paper.variant.code
            known, (written, is_clear) = entered.get(code) or paper.variant.student.id, paper.written_id(self.exam)
            if not known and not written and paper.is_blank:
                self.notes.append(
                    Note("unused paper", "Nothing is written in the scanned boxes of this unnamed paper.", where=code)
                )
                continue
            dossier = self._opened(known or (written if is_clear else code))
            if not paper.variant.student.id:
                self._sitters[code] = dossier.student.id
            if not known:
                dossier.unconfirmed.append(paper)
                reading = f"reads as “{written}”" if written else "is blank, or its page has not been scanned"
                doubt = "" if is_clear or not written else ", which is not clear or not on the roster"
                message = (
                    f"This paper was printed with no name. Its ID {reading}{doubt}. Say whose it is in a --marks file."
                )
                dossier.wait("unconfirmed ID" if is_clear else "unnamed paper", message, code)
            dossier.rows.append(scanned_hand_in(paper, dossier.student.id))
            dossier.notes += [replace(note, student=dossier.student.id) for note in paper.notes]

    def _place_strays(self, decisions: Sequence[Decision]) -> None:
        owners = {int(decision.field): decision.student for decision in decisions if decision.kind == "placement"}
        for page, note in stray_pages(self.entries):
            if page.number not in owners:
                self.strays.append((page, note))
                self.notes.append(note)
            elif owners[page.number]:
                dossier = self._opened(owners[page.number])
                dossier.placed.append(page)
                message = (
                    "This page was put with the script by hand, and has not been read. Enter or mark what is on it."
                )
                dossier.wait("added page", message, note.where)

    def _origin(self, decision: Decision) -> str:
        return self.entries.submissions[decision.submission].origin if decision.submission else ""

    def _time_scripts(self, scheme: Scheme) -> None:
        timekeeper = Timekeeper(self.entries, scheme.terms)
        for dossier in self.dossiers.values():
            window = deadlines.window(scheme.terms, scheme.duration, dossier.student, dossier.decisions)
            dossier.rows = [
                replace(row, handed_in=(timekeeper.scanned if row.paper else timekeeper.typed)(row.script, window))
                for row in dossier.rows
            ]

    def _choose_script(self, dossier: Dossier, counts: str) -> None:
        """Until a person chooses, one that seems to be somebody else's never displaces one that does not."""
        found, assigned = rivals(dossier.rows, counts), self.exam.assigned(dossier.student.id)
        if len(found) > 1 and assigned:
            found.sort(key=lambda row: self._seems_foreign(row, assigned))
        for choice in dossier.decided("choice"):
            found.sort(key=lambda row: row.fingerprint != choice.field)
            prints = [row.fingerprint for row in found if not row.is_void or row is found[0]]
            dossier.is_chosen = choice.field in prints and set(prints) <= set(choice.value.split())
        dossier.rivals = found or dossier.rows[-1:]
        if not all(row.is_void for row in found[1:]) and not dossier.is_chosen:
            listed = "; ".join(f"script {row.script.number} is {described(row)}" for row in found[:MOST_RIVALS_LISTED])
            message = (
                f"There are {len(found)} different scripts: {listed}. Script {found[0].script.number} is marked for now; "
                "say which counts with `quizgen choose`."
            )
            dossier.rivalry = waiting("repeated student", message, dossier.student.id)

    def _name_after_script(self, dossier: Dossier) -> None:
        """Rivals under an ID that no roster names may be two people's, so the name is that on the one that counts."""
        script = dossier.script
        if not script or len(dossier.rivals) == 1 or self.exam.assigned(dossier.student.id):
            return
        own = (row.script.name for row in dossier.rows if row.script.variant == script.variant)
        names = [script.name, *own, *(decision.value for decision in dossier.decided("name"))]
        dossier.student = replace(dossier.student, name=next(filter(None, names), ""))

    def _seems_foreign(self, row: HandIn, assigned: Variant) -> tuple[bool, bool]:
        is_signed_by_another = not assigned.is_called(row.script.variant) or self._other_student(row.script, assigned)
        return bool(is_signed_by_another), bool(self.index.likelier(row.answers, assigned))

    def _other_student(self, script: Script, assigned: Variant) -> Student | None:
        """Another student of the roster, if the script has their name or address."""
        by_address = self.exam.assigned(script.email) if script.email else None
        if by_address and by_address is not assigned:
            return by_address.student
        is_own_name = script.name.casefold() == assigned.student.name.casefold()
        return None if is_own_name else self._named.get(script.name.casefold())

    def _find_variant(self, dossier: Dossier) -> None:
        assigned, script = self.exam.assigned(dossier.student.id), dossier.script
        if not (script or dossier.own_entries or dossier.overrides or dossier.placed):
            dossier.wait("missing student", "No script of this student has come in.")
            return
        code, where = assigned.code if assigned else script.variant if script else "", script.place if script else ""
        origins = set()
        for decision in dossier.decided("variant"):
            # The entry workbook comes with the roster's code filled in, which does not undo another file's.
            is_prefilled = assigned and assigned.is_called(decision.value) and self._origin(decision) != DESK
            if not is_prefilled or self._origin(decision) in origins:
                code, where = decision.value, decision.why
                origins.add(self._origin(decision))
        if script and dossier.rivals[0].paper:  # The code on the page is the one that was printed with the numbers.
            code, where = script.variant, script.place
        if not code and len(self.exam.variants) == 1:
            code = self.exam.variants[0].code
        is_own = assigned and code and assigned.is_called(code)
        dossier.variant = assigned if is_own else self.exam.by_code.get(code) or self.exam.forms.get(code)
        self._question_redrawn(dossier, where)
        if code and not dossier.variant:
            fault = (
                "is not of this exam" if codes.is_well_formed(code) else "is mistyped: its check letter does not fit"
            )
            dossier.wait("unknown variant", f"The code {code} {fault}. The script is not graded.", where)
        elif not dossier.is_enrolled and not dossier.unconfirmed:
            owner = dossier.variant.student.id if dossier.variant else ""
            outcome = (
                "it is graded, but left out of the gradebooks." if code else "with no variant code, it is not graded."
            )
            whose = f" The variant is that of {owner}." if owner else ""
            dossier.wait("unknown student", f"This ID is not on the roster: {outcome}{whose}", where)
        elif not code:
            dossier.wait("unknown variant", "There is no variant code, so the script is not graded.", where)

    def _question_redrawn(self, dossier: Dossier, where: str) -> None:
        """After a redraw, only the new code shows that the old copy was not the one that was sat."""
        variant, assigned = dossier.variant, self.exam.assigned(dossier.student.id)
        named = {decision.value for decision in dossier.decided("variant")} | {
            row.script.variant for row in dossier.rivals[:1]
        }
        old = self.exam.former_codes(dossier.student.id)
        if variant in self.exam.redrawn:
            message = "This paper was replaced by `quizgen redraw`, but is graded, as it is the one that is entered."
            dossier.wait("other variant", message, where)
        elif variant and old and variant.code not in named:
            message = f"This student's paper was redrawn. Give the code on the copy that they sat: {assigned and assigned.code}, or the old {', '.join(old)}."
            dossier.wait("other variant", message, where)

    def _question_identity(self, dossier: Dossier, variant: Variant) -> None:
        """Note what makes it doubtful that the entries are this student's, on this variant, and in their columns."""
        for doubt in dossier.decided("doubt"):
            dossier.wait("doubtful row", doubt.value, doubt.why)
        script, assigned = dossier.script, self.exam.assigned(dossier.student.id)
        if not script or dossier.is_chosen:
            return
        if script.doubt:
            dossier.wait("doubtful row", script.doubt, script.place)
        is_ruled = dossier.decided("variant") and variant is not assigned
        if not variant.is_called(script.variant) and not is_ruled:
            message = f"The script names variant {script.variant}, but is graded as {variant.code}. To change that, give the variant in a --marks file."
            dossier.wait("other variant", message, script.place)
        if assigned and (other := self._other_student(script, assigned)):
            dossier.wait("other student", f"The script has the name or address of {other.id}.", script.place)

    def _question_gift(self, dossier: Dossier) -> None:
        """A script that a marker gives to a student who has entries already may well be somebody else's."""
        is_scanned = any(rival.paper for rival in dossier.rivals)
        gifts = [d for d in dossier.decided("owner", *["variant"] * is_scanned) if d.is_from_the_desk]
        earlier = [
            entry
            for entry in (dossier.own_entries if gifts else ())
            if (entry.submission or 0) < (gifts[-1].submission or 0) and entry.student not in self.exam.by_code
        ]
        if earlier:
            message = "This student had entries before a script was given to them at the desk. They are laid over it; check that it is theirs."
            dossier.wait("other student", message, earlier[0].why)

    def _question_shared_papers(self) -> None:
        """With a roster, each paper is printed once."""
        sitters: dict[str, list[Dossier]] = {}
        for dossier in self.dossiers.values():
            is_by_form = any(decision.value in self.exam.forms for decision in dossier.decided("variant"))
            if dossier.variant and dossier.is_enrolled and self.exam.students and not is_by_form:
                sitters.setdefault(dossier.variant.code, []).append(dossier)
        for code, dossiers in sitters.items():
            for dossier in dossiers if len(dossiers) > 1 else ():
                if dossier.variant != self.exam.assigned(dossier.student.id) and not dossier.is_chosen:
                    others = ", ".join(other.student.id for other in dossiers if other is not dossier)
                    dossier.wait("other variant", f"The paper {code} is also entered for {others[:200]}.")
