"""Mark one student's script, and write their feedback page."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from hashlib import sha256
from pathlib import Path
from typing import Any

from quizgen import files
from quizgen.answers.tables import as_text
from quizgen.classroom.building import file_name
from quizgen.classroom.exam import Exam
from quizgen.classroom.overrides import Override
from quizgen.classroom.results import QuestionResult, StudentResult
from quizgen.classroom.review import Note
from quizgen.classroom.roster import id_key
from quizgen.classroom.scheme import Scheme
from quizgen.classroom.scripts import Script
from quizgen.marking.marks import Marks
from quizgen.marking.slips import SLIPS
from quizgen.messages import markdown
from quizgen.papers.question import Question, Record
from quizgen.papers.verification import verify
from quizgen.render import fonts
from quizgen.render.documents import Document, templates_of
from quizgen.render.html import HTML, plain
from quizgen.render.views import QuestionView, points_text

KEY_DIGITS = 9


@dataclass(frozen=True)
class Correction:
    """A frozen key that today's solver does not reach."""

    variant: str
    question: int
    frozen: Mapping[str, Any]
    key: Mapping[str, Any]


@dataclass
class Marked:
    result: StudentResult
    review: list[Note] = field(default_factory=list)
    corrections: list[Correction] = field(default_factory=list)


@dataclass(frozen=True)
class Marker:
    """Feedback pages go into `feedback`, if there is such a folder."""

    exam: Exam
    scheme: Scheme
    overrides: Mapping[str, Mapping[int, Override]]
    feedback: Path | None

    def __call__(self, script: Script) -> Marked:
        results: list[QuestionResult] = []
        marked, views = Marked(StudentResult(script.student, script.variant.code, script.is_enrolled, results)), []
        for n, (printed, record) in enumerate(
            zip(self.exam.questions(script.variant), script.variant.questions, strict=True), 1
        ):
            if not still_holds(printed, record):
                verify(printed.problem)
                marked.corrections.append(Correction(script.variant.code, n, record["key"], printed.key))
            question, paper = self.scheme.applied(n - 1, printed), self.exam.paper
            view = QuestionView(n, question, templates_of(paper), draws_plots=False, policy=self.scheme.policy)
            answers = answers_to(script, n, question)
            if not question.is_marked_by_hand and (answers or n not in script.hand_marks):
                view = replace(view, marks=question.mark(answers, self.scheme.policy.digits))
            views.append(view)
            results.append(self._result(script, view, answers))
            marked.review += self._notes(script, view, results[-1], answers)
        if self.feedback:
            self._write_feedback(self.feedback, script, marked.result, views)
        return marked

    def _result(self, script: Script, view: QuestionView, answers: Mapping[str, Any]) -> QuestionResult:
        question, marks, n = view.question, view.marks, view.number
        result = QuestionResult(question.problem.exercise.name, Fraction(0), question.points, "nobody yet")
        if marks:
            named = SLIPS | {mistake.name: mistake.feedback for mistake in question.problem.mistakes}
            result = replace(
                result,
                share=marks.score(question.weights, self.scheme.policy) / sum(question.weights.values()),
                by="quizgen",
                marks={name: part.verdicts for name, part in marks.parts.items()},
                feedback=[plain(line) for line in view.feedback],
                first_slip=_first_slip(question, marks),
                mistake=(marks.mistake, markdown(named[marks.mistake])) if marks.mistake else None,
            )
        if override := self.overrides.get(id_key(script.student.id), {}).get(n):
            return replace(
                result,
                share=override.score / override.out_of if override.out_of else Fraction(0),
                by="override",
                reason=override.reason,
            )
        if n in script.hand_marks:
            return replace(result, share=script.hand_marks[n], by="hand")
        is_ticked = question.is_marked_by_hand and all((n, name) in script.ticks for name in question.weights)
        return replace(result, share=Fraction(1), by="hand") if is_ticked else result

    def _notes(
        self, script: Script, view: QuestionView, result: QuestionResult, answers: Mapping[str, Any]
    ) -> list[Note]:
        student, n = script.student.id, view.number
        if result.by == "nobody yet" and result.points:
            return [
                Note(
                    "needs a hand mark", "This counts 0 until it has a score in a --marks file.", student, f"q{n}.score"
                )
            ]
        return [
            Note(
                "unreadable answer",
                f"“{as_text(answers[name])[:200]}”: {part.unreadable.plain()}",
                student,
                f"q{n}.{name}",
            )
            for name, part in (
                view.marks.parts.items() if view.marks and result.by == "quizgen" and result.points else ()
            )
            if part.unreadable and (n, name) not in script.damaged
        ]

    def _write_feedback(self, folder: Path, script: Script, result: StudentResult, views: list[QuestionView]) -> None:
        student = script.student
        sitting = replace(self.exam.sitting(script.variant), student=student.id, name=student.name)
        document = Document("solutions", self.exam.paper, views, sitting)
        prose = ["\n".join(as_text(text) for (n, _), text in script.answers.items() if n == v.number) for v in views]
        page = document.templates.render(
            "pages/feedback.html.j2",
            document=document,
            out=HTML,
            math_font=fonts.math_font_address(),
            result=result,
            prose=prose,
            points=points_text,
        )
        files.write(folder / feedback_folder(student.id) / "feedback.html", page.encode(errors="replace"))


def _first_slip(question: Question, marks: Marks) -> str:
    """Where the script first went wrong, as Markdown. A question of one step is named by its bank problem."""
    if marks.first_slip is None:
        return ""
    part = question.problem.parts[marks.first_slip[0]]
    if part.axes:
        return f"{markdown(part.prompt)}, {markdown(part.cell_name(marks.first_slip[1]))}"
    return markdown(question.bank_id if question.bank_id and len(question.parts) == 1 else part.prompt)


def feedback_folder(student: str) -> str:
    """A name that no other student's shares."""
    name = file_name(student)
    return (
        name
        if name == student and name.isascii()
        else f"{name}-{sha256(student.encode(errors='replace')).hexdigest()[:8]}"
    )


def answers_to(script: Script, number: int, question: Question) -> dict[str, Any]:
    """A tick stands for the key. A cell that a spreadsheet damaged stays unreadable."""
    typed = {name: script.answers[number, name] for name in question.weights if (number, name) in script.answers}
    ticked = {name: question.key[name] for name in typed if (number, name) in script.ticks}
    return (
        typed
        | ticked
        | {name: f"#{text}" for (n, name), text in script.damaged.items() if n == number and name in question.weights}
    )


def still_holds(question: Question, record: Record) -> bool:
    """Whether the frozen key is today's, up to how it is written and to free choices."""
    if question.is_marked_by_hand or question.key == record["key"]:
        return True
    return all(part.worst == "correct" for part in question.mark(record["key"], KEY_DIGITS).parts.values())
