"""One student's script as the desk shows it. It is made in the process that marked the script."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from quizgen.answers.fields import from_fields, part_of
from quizgen.answers.tables import as_text
from quizgen.exams.appeals import Appeal
from quizgen.exams.entries import Decision
from quizgen.exams.review import Note
from quizgen.grading.dossiers import Dossier
from quizgen.grading.grades import Grader, Outcome
from quizgen.grading.scripts import HandIn
from quizgen.grading.standings import OF_THE_ID
from quizgen.grading.tasks import task_key
from quizgen.papers.points import points_text
from quizgen.render.documents import templates_of
from quizgen.render.html import HTML
from quizgen.render.templating import templates
from quizgen.render.views import QuestionView

IN_QUEUES = ("unsettled box", "needs a hand mark")
"""These are counted and not listed, as they have screens of their own."""
MOST_RIVALS = 9


@dataclass(frozen=True)
class ScriptView:
    student: str
    name: str
    question: int
    body: str


def script_view(
    grader: Grader, dossier: Dossier, outcome: Outcome, number: int, appeals: Sequence[Appeal], seen: int
) -> ScriptView:
    """With no question's `number`, it shows the first that is appealed against or waits."""
    exam, student = grader.exam, dossier.student
    own = [appeal for appeal in appeals if exam.student_key(appeal.student) == exam.student_key(student.id)]
    waits: list[tuple[Note, Decision]] = list(
        zip((note for note in outcome.notes if note.status == "waiting"), outcome.settlements, strict=True)
    )
    listed = [(note, acceptance) for note, acceptance in waits if note.kind not in IN_QUEUES]
    if not 1 <= number <= len(outcome.marked):
        appealed = [int(appeal.question[1:]) for appeal in own if not appeal.reply]
        waiting = [n for n, each in enumerate(outcome.marked, 1) if any(note in each.waits for note, _ in listed)]
        number = [*appealed, *waiting, 1][0] if outcome.marked else 0
    script = dossier.rivals[0] if dossier.rivals else None
    body = templates("en").render(
        "desk/script-body.html.j2",
        out=HTML,
        points=points_text,
        dossier=dossier,
        result=outcome.result,
        waits=_grouped(listed),
        kinds={note.kind for note, _ in listed},
        rows_of=partial(_rows_of, dossier),
        queued=Counter(note.kind for note, _ in waits if note.kind in IN_QUEUES),
        notes=[note for note in outcome.notes if note.status != "waiting"],
        of_the_id=OF_THE_ID,
        appeals=own,
        rivals=dossier.rivals[:MOST_RIVALS],
        differences=_differences(dossier.rivals[:MOST_RIVALS]),
        paper=script.paper if script else None,
        token=script.token if script else lambda field: "",
        task_key=task_key,
        seen=seen,
        number=number,
        **_question(grader, outcome, script, number),
    )
    return ScriptView(student.id, student.name, number, body)


def _grouped(waits: Sequence[tuple[Note, Decision]]) -> dict[tuple[str, str], list[tuple[Note, Decision]]]:
    """By kind and message, as a page that is missing holds up each of its parts. Advice on files is left out."""
    groups: dict[tuple[str, str], list[tuple[Note, Decision]]] = {}
    for note, acceptance in waits:
        sentences = [each for each in re.split(r"(?<=\.) ", note.message) if "--marks" not in each]
        groups.setdefault((note.kind, " ".join(sentences)), []).append((note, acceptance))
    return groups


def _rows_of(dossier: Dossier, script: HandIn) -> list[HandIn]:
    """What was handed in that makes up one typed script: itself, its repeats, and its halves."""
    others = {rival.fingerprint for rival in dossier.rivals if rival is not script}
    rows = (row for row in dossier.rows if not row.paper and row.fingerprint not in others)
    return [row for row in rows if row.answers.items() <= script.answers.items() and (row.answers or not others)]


def _question(grader: Grader, outcome: Outcome, script: HandIn | None, number: int) -> dict[str, Any]:
    if not number:
        return {"view": None, "pictures": []}
    marked, paper = outcome.marked[number - 1], grader.exam.paper
    view = QuestionView(
        number, marked.question, templates_of(paper), paper.calculator, False, marked.marks, grader.scheme.policy, False
    )
    pages = script.paper.pages if script and script.paper else []
    pictures = [page for page in pages if any(box.field.startswith(f"q{number}.") for box in page.boxes)]
    return {"view": view, "marked": marked, "pictures": pictures}


def _differences(rivals: Sequence[HandIn]) -> dict[str, list[str]]:
    """For each part in which the scripts are not all alike, what each has there. Of one script, all its answers."""
    answers = [from_fields(rival.answers) for rival in rivals]
    parts = dict.fromkeys(part_of(field) for rival in rivals for field in rival.answers)
    texts = {part: [as_text(each.get(part)) for each in answers] for part in parts}
    return {part: row for part, row in texts.items() if len(set(row)) > 1 or len(rivals) == 1}
