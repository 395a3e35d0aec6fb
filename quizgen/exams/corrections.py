"""The `[[correction]]` tables of marking.toml: a mended key, or further answers that are accepted, for the class."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from string import ascii_uppercase
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from quizgen.answers.shapes import as_text
from quizgen.core.parts import Place
from quizgen.errors import InputError, at, unknown
from quizgen.exams.codes import as_code
from quizgen.exams.exam import Exam
from quizgen.exercises.concepts.concept import HINTS
from quizgen.marking.marks import Marks
from quizgen.marking.policy import Verdict
from quizgen.papers import bank
from quizgen.papers.question import Question, Stored, restore
from quizgen.papers.schema import Schema, Text

Listed = Annotated[list[Any], BeforeValidator(lambda value: value if isinstance(value, list) else [value])]
CHOICE_QUESTION = "concept"
STATEMENT = "true-false"


class CorrectionTable(Schema):
    question: Text = ""
    problem: Text = ""
    variant: Text = ""
    part: Text = ""
    correct: Listed = Field(default_factory=list)
    accept: Listed = Field(default_factory=list)
    reason: Text = ""


@dataclass(frozen=True)
class Correction:
    """What changes in one question of one variant."""

    mended: Stored | None = None
    """The question with its right key."""
    accepted: Sequence[tuple[str, str]] = ()
    """A part, and a further answer to it that earns its marks."""
    reason: str = ""

    def accepted_steps(self, question: Question, digits: int) -> list[tuple[Place, Any]]:
        """Each step of each accepted answer, with its value."""
        return [step for name, text in self.accepted for step in _steps(question, {name: text}, digits).items()]

    def accepting(self, marks: Marks, question: Question, answers: Mapping[str, Any], digits: int) -> Marks:
        """The `marks` of `answers`, with each step correct that matches an accepted answer."""
        problem = question.problem
        concerned = {name: answers[name] for name, _ in self.accepted if name in answers}
        if not concerned:
            return marks
        typed = _steps(question, concerned, digits)
        right = {
            place
            for place, value in self.accepted_steps(question, digits)
            if place in typed and problem.parts[place[0]].kind.matches(typed[place], value, digits)
        }
        parts = dict(marks.parts)
        for name in concerned:
            step_of = problem.parts[name].step_of
            cells = {
                index: replace(cell, verdict=Verdict.CORRECT) if (name, step_of(index)) in right else cell
                for index, cell in parts[name].cells.items()
            }
            parts[name] = replace(parts[name], cells=cells)
        return Marks(parts) if marks.first_slip in right else replace(marks, parts=parts)


Corrections = Mapping[tuple[str, int], Correction]
"""By variant's code and question's number."""


def corrections_of(exam: Exam, tables: Sequence[CorrectionTable]) -> Corrections:
    found: dict[tuple[str, int], Correction] = {}
    for position, table in enumerate(tables, 1):
        with at(f"correction {position}"):
            if not table.correct and not table.accept:
                raise InputError("give the `correct` choice, or an answer to `accept`")
            for place, stored in _concerned(exam, table).items():
                found[place] = _added(found.get(place, Correction()), table, stored, exam)
    return found


def _concerned(exam: Exam, table: CorrectionTable) -> dict[tuple[str, int], Stored]:
    """The questions that a correction names. They must all be one problem, though its choices may be shuffled."""
    if not table.question and not table.problem:
        raise InputError("name a `question` by its number, or a bank `problem` by its id")
    concerned = {
        (variant.code, n): stored
        for variant in exam.variants
        for n, stored in enumerate(variant.questions, 1)
        if table.question.lower() in ("", str(n), f"q{n}")
        and table.problem in ("", stored.get("problem"))
        and variant.is_called(as_code(table.variant))
    }
    if not concerned:
        used = {r["problem"] for variant in exam.variants for r in variant.questions if "problem" in r}
        if table.problem and table.problem not in used:
            raise unknown("problem", table.problem, sorted(used))
        raise InputError("no paper of this exam has such a question")
    if len(set(map(_problem_of, concerned.values()))) > 1:
        raise InputError("this question differs between variants; name its bank `problem`, or one `variant`")
    return concerned


def _problem_of(stored: Stored) -> str:
    is_shuffled = stored["exercise"] == CHOICE_QUESTION and "problem" in stored
    return str(stored["problem" if is_shuffled else "given"])


def _added(earlier: Correction, table: CorrectionTable, stored: Stored, exam: Exam) -> Correction:
    mended, accept = earlier.mended, table.accept
    if stored["exercise"] == CHOICE_QUESTION:
        with at("correct"):
            mended = _mended(stored, _as_printed(table.correct, stored, exam)) if table.correct else mended
        with at("accept"):
            accept = [[ascii_uppercase[n - 1] for n in _as_printed(answer, stored, exam)] for answer in accept]
    elif table.correct and stored["exercise"] == STATEMENT:
        mended = _with_verdict(stored, table.correct)
    elif table.correct:
        cause = "only a concept or true-false question has a key to correct; for another, `accept` an answer"
        raise InputError(cause, "correct")
    question = restore(mended or stored, exam.paper.catalogue, exam.points[0])
    part = table.part or (next(iter(question.calculated)) if len(question.calculated) == 1 else "")
    if part not in question.calculated:
        raise unknown("part", part, question.calculated) if part else InputError("name the `part` to accept it in")
    accepted = [(part, _readable(question, part, as_text(answer))) for answer in accept]
    return replace(
        earlier, mended=mended, accepted=[*earlier.accepted, *accepted], reason=table.reason or earlier.reason
    )


def _as_printed(named: Any, stored: Stored, exam: Exam) -> list[int]:
    """The numbers on this variant's paper of choices that are named by their text, or by their number in the bank."""
    printed = stored["given"]["choices"]
    source = bank.problems(exam.paper.catalogue).get(stored.get("problem", ""))
    listed = source.given["choices"] if source and source.given else [] if "problem" in stored else printed
    numbers = set()
    for choice in named if isinstance(named, list) else [named]:
        text = listed[choice - 1] if type(choice) is int and 1 <= choice <= len(listed) else choice
        if text not in printed:
            cause = "is not a choice; give its text, or its number in your file (letters differ between variants)"
            raise InputError(f"“{str(choice)[:80]}” {cause}")
        numbers.add(printed.index(text) + 1)
    return sorted(numbers)


def _mended(stored: Stored, correct: list[int]) -> Stored:
    """The explanation and hints go, as they argue for the old key. The question stays of the kind that was printed."""
    takes_several = stored["options"].get("all_that_apply") or len(stored["given"]["correct"]) > 1
    if len(correct) > 1 and not takes_several:
        raise InputError("students were asked for exactly one choice; put the others under `accept`")
    return stored | {
        "given": stored["given"] | {"correct": correct, "explanation": ""} | dict.fromkeys(HINTS),
        "options": stored["options"] | {"all_that_apply": takes_several},
    }


def _with_verdict(stored: Stored, correct: list[Any]) -> Stored:
    """The statement with this key, and without the argument for the old one."""
    if len(correct) > 1 or not isinstance(correct[0], bool):
        raise InputError("write true or false, without quotes; to allow both, `accept` the other", "correct")
    return stored | {"given": {"prompt": stored["given"]["prompt"], "correct": correct[0]}}


def _readable(question: Question, part: str, answer: str) -> str:
    fault = question.mark({part: answer}, 3).parts[part].unreadable
    if fault or not _steps(question, {part: answer}, 3):
        raise InputError(fault or "this is blank", "accept")
    return answer


def _steps(question: Question, answers: Mapping[str, Any], digits: int) -> dict[Place, Any]:
    """The value that these answers give each step."""
    from quizgen.marking.transcript import transcribe

    entries = transcribe(question.problem, answers, digits).transcript.entries
    return {place: entry.value for place, entry in entries.items()}
