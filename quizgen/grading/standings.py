"""Cut what waits in a student's script into tasks."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from quizgen.answers.tables import as_text
from quizgen.exams.appeals import Appeal
from quizgen.exams.exam import Exam
from quizgen.exams.review import Note
from quizgen.grading.box_tiles import BoxAtIssue
from quizgen.grading.dossiers import Dossier
from quizgen.grading.grades import Outcome
from quizgen.grading.marker import MarkedQuestion
from quizgen.grading.registry import Registry
from quizgen.grading.tasks import Essay, Standing, Stray, Task, Tile
from quizgen.intake.box_tables import ID_BOX

OF_THE_ID = ("unconfirmed ID", "unnamed paper")
OF_THE_SCRIPT = ("repeated student", "unknown variant", "other variant", "other student")
"""While one of these waits, it is not known which script or key counts, so nothing in the script is handed out."""


def general_tasks(registry: Registry, appeals: Sequence[Appeal]) -> list[Task]:
    appellants = dict.fromkeys(appeal.student for appeal in appeals if not appeal.reply)
    return [
        *(
            Stray(queue="pages", student="", field=str(page.number), order=(page.number,), note=note)
            for page, note in registry.strays
        ),
        *(Task(queue="appeals", student=student, order=(n,)) for n, student in enumerate(appellants)),
    ]


def standing_of(exam: Exam, dossier: Dossier, outcome: Outcome, digits: int) -> Standing:
    waits, result = [note for note in outcome.notes if note.status == "waiting"], outcome.result
    tasks = list(_tasks(exam, dossier, outcome.marked, waits, digits))
    return Standing(
        dossier.student,
        result.variant if result else "",
        (result.score, result.points) if result else None,
        Counter(note.kind for note in waits),
        tasks,
        outcome.settlements if any(task.queue == "absent" for task in tasks) else (),
    )


def _tasks(
    exam: Exam, dossier: Dossier, marked: Sequence[MarkedQuestion], waits: Sequence[Note], digits: int
) -> Iterator[Task]:
    student, kinds = dossier.student.id, {note.kind for note in waits}
    if kinds & set(OF_THE_ID):
        yield from _id_tiles(exam, dossier)
    elif kinds & set(OF_THE_SCRIPT):
        yield Task(queue="scripts", student=student)
    elif kinds == {"missing student"}:
        yield Task(queue="absent", student=student)
    else:
        left = set(waits)
        for number, question in enumerate(marked, 1):
            for name in question.question.weights:
                part = _Part(dossier, number, question, name, digits)
                notes = part.notes_among(left)
                tasks = list(part.essays(notes) if name in question.question.written else part.tiles(notes))
                left -= notes if tasks else set()
                yield from tasks
        if left:
            yield Task(queue="loose", student=student)


def _id_tiles(exam: Exam, dossier: Dossier) -> Iterator[Tile]:
    for paper in dossier.unconfirmed:
        text, is_clear = paper.written_id(exam)
        pages = [page.number for page in paper.pages if any(box.holds == "id" for box in page.boxes)]
        yield Tile(
            queue="ids",
            student=paper.variant.code,
            field=ID_BOX,
            order=(is_clear,),
            why="a paper printed with no name",
            proposal=text if is_clear else None,
            readings=[text] if text else [],
            page=(pages or [paper.pages[0].number])[0],
            text=""
            if pages
            else "The page with this paper's ID has not been scanned. Scan it, or type the ID from the paper.",
            can_be_crossed=False,
        )


@dataclass(frozen=True)
class _Part:
    dossier: Dossier
    number: int
    marked: MarkedQuestion
    name: str
    digits: int

    @property
    def subject(self) -> str:
        return f"q{self.number}.{self.name}"

    def _token(self, field: str) -> str:
        return self.dossier.rivals[0].token(field) if self.dossier.rivals else ""

    def notes_among(self, waits: set[Note]) -> set[Note]:
        """Those that this part's tasks would settle."""
        entered = self.marked.entered.parts[self.name]
        if self.name not in self.marked.question.written:
            kinds = ("unsettled box", "unreadable answer")
            return {n for n in waits if (n.kind in kinds and n.where in (self.subject, *entered.handwriting))} | (
                waits & {entered.fault}
            )
        is_only_part = len(self.marked.question.weights) == 1
        places = (self.subject, f"{self.subject}.score", f"q{self.number}.score" * is_only_part)
        kinds = ("needs a hand mark", "missing page" * bool(self.dossier.placed))
        return {n for n in waits if n.kind in kinds and n.where in places} | (waits & {entered.mark.fault})

    def essays(self, notes: set[Note]) -> Iterator[Essay]:
        entered, result = self.marked.entered.parts[self.name], self.marked.result
        if not notes and (result.is_marked_whole or not entered.mark.source):
            return
        paper = self.dossier.rivals[0].paper if self.dossier.rivals else None
        pages = [p.number for p in paper.pages if any(box.field == self.subject for box in p.boxes)] if paper else []
        yield Essay(
            queue="written",
            student=self.dossier.student.id,
            field=self.subject,
            token=self._token(self.subject),
            order=(self.number, self.name, entered.rubric.name if entered.rubric else ""),
            is_done=not notes,
            variant=self.dossier.variant.code if self.dossier.variant else "",
            points=result.parts[self.name].points,
            text=as_text(self.marked.entered.typed.get(self.name)),
            pages=pages,
            added=[page.number for page in self.dossier.placed],
            is_blank=entered.is_blank and not self.dossier.placed,
            share=None if notes else entered.mark.share,
            ticked=None if notes else entered.mark.ticked,
            comment=result.parts[self.name].comment,
            marked_in=(entered.mark.source and entered.mark.source.submission) or 0,
        )

    def tiles(self, notes: set[Note]) -> Iterator[Tile]:
        entered, places = self.marked.entered.parts[self.name], {note.where for note in notes}
        if boxes := [name for name in entered.handwriting if name in places and name in self.marked.unsettled]:
            yield from (BoxAtIssue(self.dossier, self.marked, name, self.digits).tile() for name in boxes)
        elif notes:
            yield from self._unread()

    def _unread(self) -> Iterator[Tile]:
        entered, paper = (
            self.marked.entered.parts[self.name],
            self.dossier.rivals[0].paper if self.dossier.rivals else None,
        )
        for piece in self.marked.entered.unread(self.name):
            scanned = [name for name in piece.boxes or [piece.field] if paper and name in paper.fields]
            yield Tile(
                queue="unreadable",
                student=self.dossier.student.id,
                field=piece.field,
                token=self._token(piece.field),
                order=(self.number, self.name, piece.reason, piece.text),
                why=piece.reason + " No cell of it can be read, so “wrong” is for all of it." * piece.is_whole_table,
                page=paper.page_of(scanned[0]).number if paper and scanned else 0,
                text=piece.text,
                boxes=piece.boxes,
                likeness=f"{self.subject}: {piece.reason if piece.is_short else piece.text.strip()}",
                can_be_crossed=not entered.fault,
            )
