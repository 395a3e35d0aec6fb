"""What waits in one student's script, cut into the pieces of work that the desk hands to markers."""

import dataclasses
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from quizgen.answers.fields import position_of
from quizgen.answers.kind import RowKind
from quizgen.answers.numeric import Number
from quizgen.answers.reader import values
from quizgen.answers.tables import as_text
from quizgen.exams.appeals import Appeal
from quizgen.exams.entries import Decision
from quizgen.exams.exam import Exam
from quizgen.exams.review import Note
from quizgen.exams.roster import Student
from quizgen.grading.dossiers import Dossier, Registry
from quizgen.grading.grades import Outcome
from quizgen.grading.marker import MarkedQuestion
from quizgen.grading.scanned_papers import Handwriting, token_of
from quizgen.intake.box_tables import ID_BOX
from quizgen.marking.hints import right_values
from quizgen.marking.policy import Verdict

Queue = Literal[
    "pages", "ids", "scripts", "doubts", "corrections", "wrong", "blanks", "choices", "formulas", "unreadable",
    "written", "loose", "absent", "appeals",
]  # fmt: skip
"""In the order in which they are best done: whose a script is, then what it says, then what it earns."""

OF_THE_ID = ("unconfirmed ID", "unnamed paper")
OF_THE_SCRIPT = ("repeated student", "unknown variant", "other variant", "other student")
"""While one of these waits, it is not known which script or key counts, so nothing in the script is handed out."""
CORRECTED = ("struck through", "overwritten", "writing beside it")
MOST_READINGS = 4


@dataclass(frozen=True, kw_only=True)
class Task:
    """`field` is a box or a part; a task on a script as a whole has none. `token` stands for what is written there."""

    queue: Queue
    student: str
    field: str = ""
    token: str = ""
    order: tuple[str | float, ...] = ()
    """Sorts a queue, so that like stands beside like."""
    is_done: bool = False
    key: str = dataclasses.field(init=False)
    """Names it in claims and addresses, without giving the student away."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "key", task_key(self.student, self.field or self.queue))


def task_key(student: str, matter: str) -> str:
    return token_of(student) + token_of(student, matter)


@dataclass(frozen=True, kw_only=True)
class Tile(Task):
    """One of the many things that are judged on a screen together: a scanned box, an ID, or text that cannot be read."""

    why: str
    proposal: str | None = None
    """What confirming it enters: a reading, or "" for a blank. With none, a person has to say."""
    readings: Sequence[str] = ()
    crops: Sequence[int] = ()
    page: int = 0
    """Its page's number in the record."""
    targets: Sequence[tuple[str, str]] = ()
    """For a formula, the key and what follows from the student's earlier slips: each as it is typed, and in LaTeX."""
    text: str = ""
    boxes: Sequence[str] = ()
    """The fields that a vector's entries go into."""
    likeness: str = ""
    """Tiles that share this are settled at once."""
    can_be_crossed: bool = True


@dataclass(frozen=True, kw_only=True)
class Essay(Task):
    """A written part, marked or not. `pages` are the scanned ones that it is on, and `added` those placed by hand."""

    variant: str
    points: Fraction
    text: str
    pages: Sequence[int]
    added: Sequence[int]
    is_blank: bool
    share: Fraction | None
    ticked: frozenset[str] | None
    comment: str


@dataclass(frozen=True, kw_only=True)
class Stray(Task):
    """A page that could not be read. Its `field` is its number in the record."""

    note: Note


@dataclass(frozen=True)
class Standing:
    """A student's grade so far, with what it waits for and the tasks that would settle it."""

    student: Student
    variant: str
    score: tuple[Fraction, Fraction] | None
    waits: Counter[str]
    tasks: Sequence[Task]
    acceptances: Sequence[Decision] = ()
    """If nothing has come in, what records that they were absent."""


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
        )

    def tiles(self, notes: set[Note]) -> Iterator[Tile]:
        entered, places = self.marked.entered.parts[self.name], {note.where for note in notes}
        if boxes := [name for name in entered.handwriting if name in places and name in self.marked.unsettled]:
            yield from (self._box(name, entered.handwriting[name]) for name in boxes)
        elif notes:
            yield from self._unread()

    def _box(self, name: str, writing: Handwriting) -> Tile:
        reading, why, paper = writing.reading, self.marked.unsettled[name], self.dossier.rivals[0].paper
        assert paper
        readings = _readings(writing)
        queue, proposal = (
            _queue_of(writing, why),
            "" if why in ("blank", "struck through") else next(iter(readings), None),
        )
        order: tuple[str | float, ...] = (self.number, self.name, name)
        if queue == "formulas" and not self._earns(name):
            proposal = None  # Print is read well and a written formula is not, so no reading takes marks by default.
        if queue in ("doubts", "corrections"):
            order = (why * (queue == "corrections"), reading.candidates[0][1] if reading.candidates else 0)
        return Tile(
            queue=queue,
            student=self.dossier.student.id,
            field=name,
            token=self._token(name),
            order=(proposal is None, *order) if queue == "formulas" else order,
            why=why,
            proposal=proposal,
            readings=readings,
            crops=writing.crops,
            page=paper.page_of(name).number,
            targets=self._targets(name) if queue == "formulas" else (),
        )

    def _earns(self, name: str) -> bool:
        step = position_of(name)[: len(self.marked.question.problem.parts[self.name].axes)]
        cell = self.marked.marks.parts[self.name].cells.get(step) if self.marked.marks else None
        return cell is not None and cell.verdict in (Verdict.CORRECT, Verdict.CARRIED)

    def _targets(self, name: str) -> list[tuple[str, str]]:
        question, position = self.marked.question, position_of(name)
        part = question.problem.parts[self.name]
        answers = {each: answer for each, answer in self.marked.entered.answers.items() if each in question.calculated}
        kind, values = (
            part.kind,
            right_values(question.problem, answers, (self.name, position[: len(part.axes)]), self.digits),
        )
        if isinstance(kind, RowKind):
            kind, values = kind.item, [value[position[-1]] for value in values]
        return [(as_text(kind.plain(value)), kind.latex(value)) for value in values]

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
                why=piece.reason,
                page=paper.page_of(scanned[0]).number if paper and scanned else 0,
                text=piece.text,
                boxes=piece.boxes,
                likeness=f"{self.subject}: {piece.reason if piece.is_short else piece.text.strip()}",
                can_be_crossed=not entered.fault,
            )


def _readings(writing: Handwriting) -> list[str]:
    """The likeliest texts. In a box for a number, one that is no number is not worth offering."""
    texts = [text for text, _ in writing.reading.candidates if text]
    if writing.holds in ("number", "label"):
        texts = [text for text in texts if values.plain(Number(), text)]
    return texts[:MOST_READINGS]


def _queue_of(writing: Handwriting, why: str) -> Queue:
    """A wrong value whose reading is not sure goes among the doubts, so the wrong values can be confirmed at a glance."""
    if writing.holds == "bubble":
        return "choices"
    if why == "blank":
        return "blanks"
    if writing.holds == "text":
        return "formulas"
    if why in CORRECTED:
        return "corrections"
    return "wrong" if why == "loses marks" and writing.reading.is_sure else "doubts"
