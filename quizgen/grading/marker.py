"""Give each part of one question its mark, and say what in it waits for a person."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

from quizgen.answers.tables import as_text
from quizgen.exams.corrections import Correction
from quizgen.exams.overrides import Override
from quizgen.exams.review import Concern, Note, waiting
from quizgen.grading.entered import EnteredQuestion
from quizgen.grading.results import MarkedBy, PartResult, QuestionResult, RubricMark
from quizgen.grading.settling import BoxJudge
from quizgen.grading.unreadable import HANDWRITTEN
from quizgen.marking.marks import Marks, PartMarks
from quizgen.marking.policy import Policy, Verdict
from quizgen.marking.slips import SLIPS
from quizgen.messages import markdown
from quizgen.papers.question import Question

ABSENCES: dict[Concern, str] = {
    "missing column": "No file of this student has a place for this.",
    "blank script": "There is no answer or mark for this: what came in under this ID is empty.",
    "missing script": "There is no answer or mark for this, and no script.",
}


@dataclass(frozen=True)
class MarkedQuestion:
    """A question's result, with all that a page needs to show how it came about."""

    question: Question
    entered: EnteredQuestion
    marks: Marks | None
    result: QuestionResult
    waits: list[Note]
    unsettled: Mapping[str, str]
    """Why each scanned box that waits for a person does."""


@dataclass(frozen=True)
class QuestionMarker:
    """`question` has today's points and key. An override comes first, then the question's hand mark, then a part's."""

    number: int
    question: Question
    entered: EnteredQuestion
    policy: Policy
    correction: Correction
    override: Override | None
    absence: Concern
    """What to call a part that no file has a place for: one of `ABSENCES`."""
    remembered: dict[str, Marks]
    """The marks that answers to this question have had, as marking is slow."""

    def marked(self) -> MarkedQuestion:
        question, marks = self.question, self._marks()
        parts = {name: self._part(name, marks) for name in question.weights}
        share = sum(parts[name].share * weight for name, weight in question.weights.items())
        result = QuestionResult(
            question.problem.exercise.name,
            Fraction(share, sum(question.weights.values())),
            question.points,
            parts,
            reason=self.override.reason if self.override else "",
            comment=self.entered.comments.get("", ""),
            is_marked_whole=bool(self.override or self.entered.mark.source),
        )
        if marks:
            named = SLIPS | {mistake.name: mistake.feedback for mistake in question.problem.mistakes}
            result = replace(
                result,
                marks={name: part.verdicts for name, part in marks.parts.items()},
                first_slip=_first_slip(question, marks),
                mistake=(marks.mistake, markdown(named[marks.mistake])) if marks.mistake else None,
            )
        unsettled = self._unsettled(marks) if marks else {}
        return MarkedQuestion(question, self.entered, marks, result, self._waits(marks, unsettled), unsettled)

    def _unsettled(self, marks: Marks) -> dict[str, str]:
        judge = BoxJudge(self.question, self.entered, self.policy, marks, self._marks_for)
        scanned = [name for name in self.question.calculated if self.entered.parts[name].handwriting]
        return dict(
            box for name in scanned if not self.entered.parts[name].mark.source for box in judge.unsettled(name)
        )

    def _marks(self) -> Marks | None:
        """The verdicts on the calculated parts; none if a person has marked the question and nothing was typed."""
        is_answered = (part.is_ticked or part.typed for part in self.entered.parts.values())
        if self.question.is_marked_by_hand or (self.entered.mark.source and not any(is_answered)):
            return None
        return self._marks_for(self.entered.answers)

    def _marks_for(self, written: Mapping[str, Any]) -> Marks:
        ticked = {name: self.question.key[name] for name, part in self.entered.parts.items() if part.is_ticked}
        answers = {**written, **ticked}
        if (key := repr(answers)) not in self.remembered:
            self.remembered[key] = self.question.mark(answers, self.policy.digits)
        marks = self.correction.accepting(self.remembered[key], self.question, answers, self.policy.digits)
        damaged = {name: self.entered.typed[name] for name, part in self.entered.parts.items() if part.fault}
        unread = {
            name: _unread(marks.parts[name], as_text(text)) for name, text in damaged.items() if name not in answers
        }
        return self._without_crossed(replace(marks, parts={**marks.parts, **unread}))

    def _without_crossed(self, marks: Marks) -> Marks:
        """`marks`, with what cannot be read counted as wrong in each part where a person has seen all of it."""
        for name, part in marks.parts.items():
            entered = self.entered.parts[name]
            if entered.crossed and part.unreadable and not self.entered.unread(name):
                is_quoted = any(cell.text for cell in part.cells.values() if cell.counts)
                quoted = part if is_quoted else _unread(part, as_text(self.entered.typed[name]))
                cells = {
                    index: replace(cell, verdict=Verdict.WRONG) if cell.verdict == Verdict.UNREADABLE else cell
                    for index, cell in quoted.cells.items()
                }
                moot = part.unreadable if HANDWRITTEN in entered.fields.values() else None
                feedback = tuple(line for line in marks.feedback if not moot or line.values.get("reason") is not moot)
                marks = replace(marks, parts={**marks.parts, name: PartMarks(cells, part.unseen)}, feedback=feedback)
        return marks

    def _part(self, name: str, marks: Marks | None) -> PartResult:
        entered = self.entered.parts[name]
        ranked: list[tuple[Fraction | None, MarkedBy]] = [
            (self.override.share if self.override else None, "override"),
            (self.entered.mark.share, "hand"),
            (entered.mark.share, "hand"),
            (
                marks.parts[name].share(self.policy) if marks and name in marks.parts and entered.is_seen else None,
                "quizgen",
            ),
        ]
        share, by = next(((share, by) for share, by in ranked if share is not None), (Fraction(0), "nobody yet"))
        points, ticked = self.question.part_points[name], entered.mark.ticked
        is_by_rubric = ticked is not None and not (self.override or self.entered.mark.source)
        lines = entered.rubric.lines if entered.rubric and is_by_rubric else ()
        rubric = [RubricMark(line.text, line.share * points, line.id in (ticked or ())) for line in lines]
        return PartResult(share, points, by, self.entered.comments.get(name, ""), rubric, entered.is_blank)

    def _waits(self, marks: Marks | None, unsettled: Mapping[str, str]) -> list[Note]:
        """Nothing waits that could not change the score."""
        whole = self.entered.mark
        if self.override or not self.question.points:
            return []
        if whole.source:
            return [whole.fault] if whole.fault else []
        counting = [name for name, weight in self.question.weights.items() if weight]
        by_hand = [name for name in counting if self.entered.parts[name].mark.source]
        is_moot = len(by_hand) == len(counting) and whole.fault and whole.fault.kind == "not the instructor's"
        waits = [None if is_moot else whole.fault]
        for name in counting:
            waits += self._scan_waits(name, unsettled) or [self._part_waits(name, marks)]
        return _once_for_the_question([note for note in waits if note], f"q{self.number}", len(counting))

    def _scan_waits(self, name: str, unsettled: Mapping[str, str]) -> list[Note]:
        part, student, notes = self.entered.parts[name], self.entered.student, []
        if part.missing_page and not part.mark.source:
            message = f"Page {part.missing_page} of the paper has not been scanned. Scan it, or enter this part."
            notes.append(waiting("missing page", message, student, f"q{self.number}.{name}"))
        for field in (field for field in part.handwriting if field in unsettled):
            reading = f"; the best reading is “{part.fields[field][:200]}”" if field in part.fields else ""
            notes.append(waiting("unsettled box", f"{unsettled[field].capitalize()}{reading}.", student, field))
        return [*notes, *filter(None, [part.mark.fault])] if notes else []

    def _part_waits(self, name: str, marks: Marks | None) -> Note | None:
        entered, student, where = self.entered.parts[name], self.entered.student, f"q{self.number}.{name}"
        is_verdict = (
            entered.mark.source.kind == "answer" if entered.mark.source else HANDWRITTEN in entered.fields.values()
        )
        if is_verdict and (
            self.correction.mended or (name in dict(self.correction.accepted) and not entered.is_ticked)
        ):
            message = "The key has been corrected, so `ok` or `no` may no longer hold. Enter the answer, or a score."
            return waiting("outdated mark", message, student, where)
        if entered.mark.fault or entered.mark.source:
            return entered.mark.fault
        if name in self.question.written:
            column = f"{where}.score" if len(self.question.weights) > 1 else f"q{self.number}.score"
            return waiting("needs a hand mark", "This is written, and has no score in a --marks file.", student, column)
        if not entered.is_seen:
            return waiting(self.absence, ABSENCES[self.absence], student, where)
        if not entered.fault and marks and (reason := marks.parts[name].unreadable):
            text = as_text(self.entered.typed[name])[:200]
            advice = " If that is what was written, give the part a score in a --marks file." * entered.is_scanned
            return waiting("unreadable answer", f"“{text}”: {reason.plain()}{advice}", student, where)
        return entered.fault


def _once_for_the_question(notes: list[Note], question: str, parts: int) -> list[Note]:
    is_all_missing = len(notes) == parts > 1 and all(note.kind in ABSENCES for note in notes)
    return [replace(notes[0], where=question)] if is_all_missing else notes


def _unread(marks: PartMarks, text: str) -> PartMarks:
    """A part with no entries, shown as one that could not be read."""
    counting = [index for index, cell in marks.cells.items() if cell.counts]
    unread = {i: replace(marks.cells[i], verdict=Verdict.UNREADABLE, text=text * (i == counting[0])) for i in counting}
    return replace(marks, cells={**marks.cells, **unread})


def _first_slip(question: Question, marks: Marks) -> str:
    """Where the script first went wrong, as Markdown. A question of one step is named by its bank problem."""
    if marks.first_slip is None:
        return ""
    part = question.problem.parts[marks.first_slip[0]]
    if part.axes:
        return f"{markdown(part.prompt)}, {markdown(part.cell_name(marks.first_slip[1]))}"
    return markdown(question.bank_id if question.bank_id and len(question.parts) == 1 else part.prompt)
