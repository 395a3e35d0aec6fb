"""A written part's rubric: the lines that its question came with, as markers have since added to them and changed them."""

import json
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from hashlib import sha256

from quizgen.exams.entries import Decision
from quizgen.messages import Message, markdown
from quizgen.papers.paper import Paper
from quizgen.papers.question import Question
from quizgen.translation import translator

ONLY_LINE = Message("A full answer.")
"""For a part whose exercise gives no rubric."""


@dataclass(frozen=True)
class Line:
    """Its `share` of the part's points is negative for a deduction. `text` is Markdown; `typed` is as a marker gave it."""

    id: str
    text: str
    share: Fraction
    typed: str = ""


@dataclass(frozen=True)
class Rubric:
    """Variants share a `name` where they ask the same written question."""

    name: str
    lines: Sequence[Line]

    def share(self, ticked: Collection[str]) -> Fraction:
        """No answer earns less than nothing, or more than the part is worth."""
        total = sum((line.share for line in self.lines if line.id in ticked), Fraction(0))
        return min(max(total, Fraction(0)), Fraction(1))


class Rubrics:
    """All the rubrics of an exam, from its decisions in the order in which they were made."""

    def __init__(self, paper: Paper, decisions: Iterable[Decision]) -> None:
        self.changes = [decision for decision in decisions if decision.kind == "line"]
        self._paper = paper

    def of(self, number: int, question: Question, part: str) -> Rubric:
        translate = translator(self._paper.language, self._paper.catalogue.folders)
        printed = question.rubric(part) or [(ONLY_LINE, Fraction(1))]
        gist = question.bank_id or question.problem.exercise.name, [text.text for text, _ in printed]
        name = f"q{number}.{part}/{sha256(repr(gist).encode()).hexdigest()[:8]}"
        lines = {
            str(n): Line(str(n), " ".join(text.markdown(translate).split()), share)
            for n, (text, share) in enumerate(printed, 1)
        }
        for change in self.changes:
            rubric, _, line = change.field.rpartition("/")
            if rubric == name and (not line or line in lines):
                line, (typed, share) = line or f"a{change.submission}", json.loads(change.value)
                reworded = Line(line, markdown(typed), Fraction(share), typed)
                lines[line] = reworded if typed else replace(lines[line], share=Fraction(share))
        return Rubric(name, list(lines.values()))


def line_decision(rubric: Rubric, line: str, typed: str, share: Fraction) -> Decision:
    """Change the `line` with this ID, or with none add one. With no `typed` text, it keeps its words."""
    return Decision("line", field=f"{rubric.name}/{line}", value=json.dumps([typed, str(share)], ensure_ascii=False))


def ticks_decision(student: str, part: str, rubric: Rubric, ticked: Iterable[str]) -> Decision:
    return Decision("rubric", student, part, " ".join([rubric.name, *ticked]))


def ticks_in(decision: Decision) -> tuple[str, frozenset[str]]:
    """The name of the rubric that a marker saw, and the lines that they ticked."""
    name, *ticked = decision.value.split()
    return name, frozenset(ticked)
