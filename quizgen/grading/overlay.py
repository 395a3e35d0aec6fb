"""Lay an instructor's entries over a student's script, in order, leaving out those that no longer hold."""

from collections.abc import Sequence

from quizgen.answers.fields import position_of
from quizgen.exams.entries import Decision
from quizgen.exams.exam import Exam
from quizgen.exams.review import waiting
from quizgen.exams.rubrics import Rubrics
from quizgen.grading.dossiers import ENTRIES, Dossier
from quizgen.grading.entered import EnteredPart, EnteredQuestion
from quizgen.intake.columns import column_of
from quizgen.intake.submissions import is_blank
from quizgen.papers.question import Question


def overlaid(exam: Exam, dossier: Dossier, printed: Sequence[Question], rubrics: Rubrics) -> list[EnteredQuestion]:
    """The student's script, then the instructor's entries in the order of their files, answers before marks."""
    entered, script = [EnteredQuestion(question, dossier.student.id) for question in printed], dossier.script
    for number, question in enumerate(entered, 1):
        for name in question.printed.written:
            question.parts[name].rubric = rubrics.of(number, question.printed, name)
    paper = dossier.rivals[0].paper if script else None
    if script and paper and not paper.is_unused:
        for number, question in enumerate(entered, 1):
            question.take_paper(number, paper, script.responses)
    elif script and dossier.rivals[0].answers:
        for field_name, text in script.responses.items():
            if column := column_of(exam, field_name):
                entered[column.question - 1].take_response(column, text, script.place)
    for row in (row for row in dossier.rows if not row.paper):
        for field_name, text in row.script.responses.items():
            if field_name not in row.answers and not is_blank(text) and (column := column_of(exam, field_name)):
                entered[column.question - 1].refuse_mark(column, text, row.script.place)
    sightings = _Sightings(dossier)
    for decision in sorted(dossier.decided(*ENTRIES), key=lambda d: (d.submission or 0, d.kind == "score")):
        if column := column_of(exam, decision.field if "." in decision.field else f"{decision.field}.score"):
            question = entered[column.question - 1]
            if not sightings.outdate(decision, question.parts.get(column.part)):
                question.take_decision(column, decision)
            elif decision.kind == "share" and decision.value and dossier.rivals:
                question.question_score(column, decision)
    for number, question in enumerate(entered, 1):
        _outdate_marks(question, number, dossier)
    return entered


class _Sightings:
    """An entry that was made beside the student's writing holds only for that writing."""

    def __init__(self, dossier: Dossier) -> None:
        self._script, sightings = dossier.rivals[0] if dossier.rivals else None, dossier.decided("sighting")
        self._made = {(each.submission, each.why, each.field): each for each in reversed(sightings)}
        self._renewed = {each.field: each.value for each in sightings if not each.is_from_the_desk}
        """A workbook's entry that is passed again unchanged has only its sighting anew."""

    def outdate(self, decision: Decision, part: EnteredPart | None) -> bool:
        """Whether the entry no longer holds. A box's also gives way to its part's `ok` or `no`."""
        places = (decision.field.rsplit(".", n)[0] for n in range(1 + len(position_of(decision.field))))
        own = next(filter(None, (self._made.get((decision.submission, decision.why, each)) for each in places)), None)
        if not own or not self._script:
            return bool(own)
        mark = part.mark.source if part else None
        if mark and mark.field != decision.field and mark.kind == "answer":
            return True
        tokens = [own.value] if own.is_from_the_desk else [own.value, self._renewed[own.field]]
        return self._script.token(own.field) not in tokens


def _outdate_marks(question: EnteredQuestion, number: int, dossier: Dossier) -> None:
    """A mark does not pass unseen to an answer that came in after it, in place of the one that was marked."""
    for name, part in question.parts.items():
        mark, subject = question.mark if question.mark.source else part.mark, f"q{number}.{name}"
        if not mark.source or mark.fault or not dossier.rivals:
            continue
        now = dossier.rivals[0].answer_to(subject)
        marked = [row for row in dossier.rows if row.script.submission < (mark.source.submission or 0) and row.answers]
        then = [row.answer_to(subject) for row in marked if row.has_place_for(subject)]
        if now and then and now not in then:
            message = f"The answer has changed since {mark.source.why} marked it. Mark it again, in another file."
            mark.fault = waiting("outdated mark", message, question.student, subject)
