"""What became of each scanned page and box."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from quizgen.exams.entries import Entries
from quizgen.exams.exam import Exam
from quizgen.grading.dossiers import Dossier
from quizgen.grading.marker import MarkedQuestion
from quizgen.grading.results import BoxResult, PageResult
from quizgen.intake.box_tables import ID_BOX


def box_results(exam: Exam, dossier: Dossier, marked: Sequence[MarkedQuestion], waits: set[str]) -> Iterator[BoxResult]:
    """`waits` are the places of the student's notes that still wait."""
    student, paper = dossier.student.id, dossier.rivals[0].paper if dossier.rivals else None
    for unnamed in (each for each in dossier.unconfirmed if each.variant.code in waits):
        crops = [number for box in unnamed.id_boxes for number in box.crops]
        yield BoxResult(student, unnamed.variant.code, ID_BOX, unnamed.written_id(exam)[0], "to be confirmed", crops)
    if not paper or not marked:
        return
    entered_as = paper.variant.code if paper in dossier.unconfirmed else student
    for field, writing in paper.fields.items() if not paper.is_unused else ():
        number, name = field.split(".")[:2]
        question = marked[int(number[1:]) - 1]
        part = question.entered.parts[name]
        if writing.holds == "prose":
            is_open = question.result.parts[name].by == "nobody yet" and not question.result.settled
            yield BoxResult(student, entered_as, field, "", "written" * is_open)
            continue
        reason = question.unsettled.get(field, "") if field in waits else ""
        box = BoxResult(student, entered_as, field, part.fields.get(field, ""), reason, writing.crops)
        yield replace(box, page=paper.page_of(field).page, token=paper.token(field)) if reason else box


def page_results(entries: Entries, dossiers: Sequence[Dossier], waiting: set[str]) -> list[PageResult]:
    """`waiting` are the students whose grades are not settled."""
    papers = [(dossier.student.id, row.paper) for dossier in dossiers for row in dossier.rows if row.paper]
    owners = {paper.variant.code: student for student, paper in papers}
    counting = {page.number for _, paper in papers for page in paper.pages}
    placed = {page.number: dossier.student.id for dossier in dossiers for page in dossier.placed}
    results = []
    for page in entries.pages:
        student = owners.get(page.variant, "") if page.status == "read" else ""
        is_wanted = student in waiting and bool(page.boxes) if student else page.status not in ("blank", "read")
        status: str = "doubled" if student and page.number not in counting else page.status
        if page.number in placed:
            student, status, is_wanted = placed[page.number], "placed", placed[page.number] in waiting
        file = entries.submissions[page.submission].name
        results.append(
            PageResult(file, page.position, status, student, page.variant, page.page, page.number, is_wanted)
        )
    return results
