"""What stands in one question of a script: the student's answers, and each entry that a person has made on them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from quizgen.answers.fields import from_fields, part_of
from quizgen.answers.tables import Boxes
from quizgen.errors import InputError
from quizgen.exams.entries import DESK, Decision
from quizgen.exams.identifiers import cleaned
from quizgen.exams.review import Concern, Note, waiting
from quizgen.exams.rubrics import Rubric, ticks_in
from quizgen.exams.scores import share_of
from quizgen.grading.scanned_papers import Handwriting, ScannedPaper
from quizgen.grading.scripts import CROSS, TICK
from quizgen.grading.unreadable import HANDWRITTEN, UnreadPiece, step_field, unread_pieces
from quizgen.intake.columns import Column
from quizgen.intake.damage import is_damaged_answer
from quizgen.intake.own_files import QUERIES
from quizgen.intake.submissions import is_blank
from quizgen.papers.question import Question


@dataclass
class HandMark:
    """A person's mark on a question or a part, as a share of its points."""

    share: Fraction | None = None
    source: Decision | None = None
    fault: Note | None = None
    """Why a later mark could not be used."""
    ticked: frozenset[str] | None = None
    """The lines that give it, if it was made with the rubric."""


@dataclass
class EnteredPart:
    fields: dict[str, str] = field(default_factory=dict)
    """The answer's text, whole or by box."""
    is_seen: bool = False
    """Whether some file had a place for it, so that no text means that the student left it blank."""
    is_ticked: bool = False
    fault: Note | None = None
    """Why the text cannot be marked."""
    mark: HandMark = field(default_factory=HandMark)
    handwriting: dict[str, Handwriting] = field(default_factory=dict)
    """The fields that hold the machine's reading, which no person has confirmed or corrected."""
    missing_page: int = 0
    """A page with some of its boxes that has not been scanned."""
    is_scanned: bool = False
    crossed: set[str] = field(default_factory=set)
    """The steps, or the whole part, in which a person has said that what cannot be read earns nothing."""
    rubric: Rubric | None = None
    """That of a written part."""

    @property
    def typed(self) -> str | Boxes | None:
        """The answer as it was written, if there is one."""
        return next(iter(from_fields(self.fields).values()), None)

    @property
    def is_blank(self) -> bool:
        """Whether the student is known to have written nothing here."""
        is_inked = any(writing.reading.doubt != "blank" for writing in self.handwriting.values())
        is_typed = not all(map(is_blank, self.fields.values()))
        return self.is_seen and not (is_inked or is_typed or self.is_ticked or self.missing_page)


class EnteredQuestion:
    """What stands in one question of one student's script, once every entry has been applied."""

    def __init__(self, printed: Question, student: str) -> None:
        self.printed, self.student = printed, student
        self.parts = {name: EnteredPart() for name in printed.weights}
        self.mark = HandMark()
        self.comments: dict[str, str] = {}
        """By part; that on the whole question is under ""."""
        self.notes: list[Note] = []

    @property
    def typed(self) -> dict[str, Any]:
        """Each part's answer as it was written."""
        return {name: typed for name, part in self.parts.items() if (typed := part.typed)}

    @property
    def answers(self) -> dict[str, Any]:
        """Those that a spreadsheet has not damaged."""
        return {name: answer for name, answer in self.typed.items() if not self.parts[name].fault}

    def unread(self, name: str) -> list[UnreadPiece]:
        """What cannot be read in a calculated part, and has not been crossed."""
        part = self.parts[name]
        if part.fault:
            return [
                UnreadPiece(field, text, "A spreadsheet has changed this. Type what was meant.")
                for field, text in part.fields.items()
            ]
        pieces = unread_pieces(self.printed.problem, name, part.fields)
        return [piece for piece in pieces if piece.field not in part.crossed]

    def take_response(self, column: Column, text: str, where: str) -> None:
        """A cell of the script that counts."""
        if column.holds != "answer" or not self._is_asked(column, text, where):
            return
        self.parts[column.part].is_seen = True
        if text.strip() and not TICK.fullmatch(text.strip()):
            self._write(column, text, where)

    def refuse_mark(self, column: Column, text: str, where: str) -> None:
        """A tick or a score in a student's file: the instructor may have forgotten --marks."""
        message = f"“{cleaned(text)[:40]}” is not used: marks and ticks count only in a --marks file."
        note = self._waiting("not the instructor's", message, where, column)
        if column.holds == "comment":
            self.notes.append(Note(note.kind, note.message, note.student, note.where))
        else:
            self._mark_of(column).fault = note

    def take_decision(self, column: Column, decision: Decision) -> None:
        text = cleaned(decision.value[:300])
        if not self._is_asked(column, text, decision.why):
            return
        if decision.kind == "blank" and self.parts[column.part].is_scanned:
            if text:
                self._drop_readings(column)
        elif decision.kind == "blank":
            self.parts[column.part].is_seen = True
            if text and not self.parts[column.part].fields:  # The reader knows where a dash is a class's name.
                self._write(column, text, decision.why)
        elif decision.kind == "comment":
            self.comments[column.part] = decision.value.strip()
        elif decision.kind == "cross":
            self._take_cross(column)
        elif decision.kind == "share":
            self._take_mark(column, HandMark(Fraction(decision.value), decision) if decision.value else HandMark())
        elif decision.kind == "rubric":
            self._take_ticks(column, decision)
        elif text in QUERIES:
            self._mark_of(column).fault = self._waiting(
                "bad mark", "You have left a question mark.", decision.why, column
            )
        elif decision.kind == "score":
            self._take_score(column, text, decision)
        elif self._is_verdict(column, text):
            self._take_score(column, text, decision)
            self.parts[column.part].is_ticked = bool(TICK.fullmatch(text))
        else:
            self._take_answer(column, decision)
        if decision.kind == "answer" and self._has_earlier_score(decision):
            message = "The question has a score from an earlier file, which this entry does not change."
            self.notes.append(Note("earlier entry", message, self.student, f"{decision.why}, {column.subject}"))

    def question_score(self, column: Column, decision: Decision) -> None:
        """A score from the desk, given for another answer than the one that now counts."""
        message = f"The answer has changed since {decision.why} gave it a score, so that score is not used."
        self._mark_of(column).fault = self._waiting("outdated mark", message, DESK, column)

    def _is_asked(self, column: Column, text: str, where: str) -> bool:
        if column.part and column.part not in self.parts and not is_blank(text):
            message = f"This student's variant has no such part, so “{cleaned(text)[:40]}” is not read."
            self.notes.append(Note("unmatched column", message, self.student, f"{where}, {column.subject}"))
        return not column.part or column.part in self.parts

    def _is_verdict(self, column: Column, text: str) -> bool:
        """Whether this is `ok` or `no`. Where a part asks for one word, and this may be it, it is the student's answer."""
        if column.box or not (TICK.fullmatch(text) or CROSS.fullmatch(text)):
            return False
        if not text[0].isalpha() or column.part in self.printed.written or self.printed.problem.parts[column.part].axes:
            return True
        return bool(self.printed.mark({column.part: text}, 3).parts[column.part].unreadable)

    def _take_answer(self, column: Column, decision: Decision) -> None:
        """It replaces the student's text, and an earlier `ok` or `no`. A score stays."""
        part = self.parts[column.part]
        if part.mark.source and part.mark.source.kind == "answer":
            part.mark = HandMark()
        self._drop_readings(column)
        part.fields = {f: text for f, text in part.fields.items() if column.box and f.count(".") > 1}
        part.is_seen, part.is_ticked, part.fault, part.mark.fault = True, False, None, None
        part.crossed = part.crossed - {step_field(self.printed.problem, column.subject)} if column.box else set()
        self._write(column, decision.value, decision.why)

    def _take_cross(self, column: Column) -> None:
        """The machine's reading may not be what was written, so nothing is carried from it."""
        part = self.parts[column.part]
        if column.subject in part.handwriting:
            self._drop_readings(column)
            part.fields[column.subject] = HANDWRITTEN
        part.crossed.add(step_field(self.printed.problem, column.subject))

    def _take_ticks(self, column: Column, decision: Decision) -> None:
        part, (name, ticked) = self.parts[column.part], ticks_in(decision)
        if not part.rubric or part.rubric.name != name:
            message = f"This was marked by {decision.why} with a rubric that its question no longer has. Mark it again."
            part.mark.fault = self._waiting("outdated mark", message, decision.why, column)
        else:
            self._take_mark(column, HandMark(part.rubric.share(ticked), decision, ticked=ticked))

    def _take_mark(self, column: Column, mark: HandMark) -> None:
        """One from the desk. A part's replaces the score of its whole question."""
        self.mark = HandMark() if column.part else mark
        if column.part:
            self.parts[column.part].mark = mark

    def _drop_readings(self, column: Column) -> None:
        """A person has said what is in this box, or in this whole part."""
        part = self.parts[column.part]
        if part.is_scanned:
            gone = [column.subject] if column.box else [*part.fields, *part.handwriting]
            part.fields = {name: text for name, text in part.fields.items() if name not in gone}
            part.handwriting = {name: each for name, each in part.handwriting.items() if name not in gone}
            part.is_seen, part.missing_page = True, part.missing_page if column.box else 0

    def take_paper(self, number: int, paper: ScannedPaper, responses: Mapping[str, str]) -> None:
        """The best reading of each of the question's scanned boxes."""
        for name, part in self.parts.items():
            subject = f"q{number}.{name}"
            part.handwriting = {f: each for f, each in paper.fields.items() if part_of(f) == subject}
            part.fields = {f: responses[f] for f in part.handwriting if responses[f]}
            part.missing_page = next((page for page, parts in paper.missing.items() if subject in parts), 0)
            part.is_seen, part.is_scanned = bool(part.handwriting), True

    def _has_earlier_score(self, decision: Decision) -> bool:
        return bool(self.mark.source and self.mark.source.submission != decision.submission)

    def _write(self, column: Column, text: str, where: str) -> None:
        part, shown = self.parts[column.part], cleaned(text[:300])
        part.fields[column.subject] = text
        is_calculated = column.part in self.printed.calculated and not column.box
        if is_calculated and is_damaged_answer(shown, self.printed.key[column.part]):
            message = f"A spreadsheet has turned this into “{shown}”. Enter it again in a --marks file."
            part.fault = self._waiting("damaged cell", message, where, column)

    def _take_score(self, column: Column, text: str, decision: Decision) -> None:
        """Scores are out of the printed points. A part's, from a later file, replaces that of its whole question."""
        mark = self._mark_of(column)
        points = self.printed.part_points[column.part] if column.part else self.printed.points
        try:
            if is_damaged_answer(text, "1/2"):
                message = f"A spreadsheet has turned this mark into “{text}”. Enter it again."
                mark.fault = self._waiting("damaged cell", message, decision.why, column)
                return
            share = (
                Fraction(1)
                if TICK.fullmatch(text)
                else Fraction(0)
                if CROSS.fullmatch(text)
                else share_of(text, points)
            )
        except InputError as error:
            mark.fault = self._waiting("bad mark", f"{error}.", decision.why, column)
            return
        if column.part and decision.kind == "score" and self._has_earlier_score(decision):
            self.mark = HandMark()
        mark.fault = self._conflict(mark, share, column, decision)
        mark.share, mark.source, mark.ticked = share, decision, None

    def _conflict(self, mark: HandMark, share: Fraction, column: Column, decision: Decision) -> Note | None:
        """A later file's mark replaces an earlier one. Two in one file are for a person to choose between."""
        earlier = mark.source
        if not earlier or mark.share == share or earlier.submission != decision.submission:
            return None
        if earlier.why == decision.why and earlier.kind != decision.kind and decision.kind == "score":
            return None
        message = f"{earlier.why} gives another mark, “{cleaned(earlier.value)[:40]}”. The later is used for now."
        return self._waiting("two entries", message, decision.why, column)

    def _mark_of(self, column: Column) -> HandMark:
        return self.parts[column.part].mark if column.part in self.parts else self.mark

    def _waiting(self, kind: Concern, message: str, where: str, column: Column) -> Note:
        return waiting(kind, message, self.student, f"{where}, {column.subject}")
