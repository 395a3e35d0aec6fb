"""Lay an instructor's entries over a student's script, in order, leaving out those that no longer hold."""

from collections.abc import Mapping, Sequence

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
    sightings: dict[str, list[Decision]] = {}
    for sighting in dossier.decided("sighting"):
        sightings.setdefault(sighting.field, []).append(sighting)
    for decision in sorted(dossier.decided(*ENTRIES), key=lambda d: (d.submission or 0, d.kind == "score")):
        subject = decision.field if "." in decision.field else f"{decision.field}.score"
        column = column_of(exam, subject)
        if column and not _is_outdated(
            decision, sightings, dossier, entered[column.question - 1].parts.get(column.part)
        ):
            entered[column.question - 1].take_decision(column, decision)
    for number, question in enumerate(entered, 1):
        _outdate_marks(question, number, dossier)
    return entered


def _is_outdated(
    decision: Decision,
    sightings: Mapping[str, Sequence[Decision]],
    dossier: Dossier,
    part: EnteredPart | None,
) -> bool:
    """An entry that was made beside the student's writing holds only for that. A box's gives way to its part's `ok` or `no`."""
    seen = sightings.get(decision.field, ())
    own = [each for each in seen if (each.submission, each.why) == (decision.submission, decision.why)]
    if not own:
        return False
    if not part or not dossier.rivals:
        return True
    mark = part.mark.source
    is_marked = mark and mark.field != decision.field and mark.kind == "answer"
    return bool(is_marked) or dossier.rivals[0].token(decision.field) not in (own[0].value, seen[-1].value)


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
