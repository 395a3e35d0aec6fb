"""Which scanned boxes need no person: those that clearly earn their marks. The machine never takes a mark away."""

import dataclasses
import math
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from quizgen.answers.fields import from_fields, position_of
from quizgen.answers.grammar import UnreadableError
from quizgen.answers.numeric import Number
from quizgen.answers.tables import Index
from quizgen.answers.values import read
from quizgen.core.parts import Part
from quizgen.grading.entered import EnteredQuestion
from quizgen.grading.scanned_papers import Handwriting
from quizgen.marking.marks import Cell, Marks
from quizgen.marking.policy import Policy, Verdict
from quizgen.papers.question import Question

NEAR = 0.02
LIKELY = 0.05
"""The least probability of a second reading that is tried for a box's neighbour."""


@dataclass(frozen=True)
class BoxJudge:
    """Each reading goes through the marker, so roundings, other signs and follow-through count as when they are typed."""

    question: Question
    entered: EnteredQuestion
    policy: Policy
    marks: Marks
    """Of the best readings."""
    mark: Callable[[Mapping[str, Any]], Marks]
    _marked: dict[frozenset[tuple[str, str]], Marks] = dataclasses.field(default_factory=dict)

    def unsettled(self, name: str) -> Iterator[tuple[str, str]]:
        """The fields of a part that wait for a person, each with the reason."""
        part = self.entered.parts[name]
        is_whole = self._is_whole(self.marks, name)
        for field, writing in part.handwriting.items():
            if reason := self._reason(name, field, writing, is_whole=is_whole):
                yield field, reason

    def _reason(self, name: str, field: str, writing: Handwriting, *, is_whole: bool) -> str:
        reading = writing.reading
        if reading.doubt == "blank":
            return "" if is_whole or self._is_unneeded(name, field) else "blank"
        if writing.holds == "text":
            return "a formula or words"
        if reading.doubt:
            return reading.doubt
        readings = (rest for rest in self._other_readings(name, field) if self._earns(name, field, rest))
        rest = next(readings, None) if reading.text else None
        if rest is None:
            return "loses marks"
        is_clear = reading.clearly(
            lambda text: _is_near(text, reading.text) and self._earns(name, field, {**rest, field: text})
        )
        return "" if is_clear and not self._may_follow_a_misreading(name, field) else "doubtful"

    def _may_follow_a_misreading(self, name: str, field: str) -> bool:
        """What is carried from a wrong box is only as sure as that box's reading."""
        cells = self._cells(self.marks, name, field, self.entered.parts[name].fields)
        return any(cell.verdict == Verdict.CARRIED for cell in cells) and self._has_unsure_slip

    @cached_property
    def _has_unsure_slip(self) -> bool:
        return any(
            writing.reading.text and not writing.reading.is_sure and not self._earns(name, field, {})
            for name in self.question.calculated
            for field, writing in self.entered.parts[name].handwriting.items()
        )

    def _other_readings(self, name: str, field: str) -> Iterator[dict[str, str]]:
        """The best readings as they are; then with a second reading of an unsure box that is judged together with this.

        That box waits for a person, so the rest of its row need not. If it proves wrong, they wait then.
        """
        yield {}
        part, step = self.question.problem.parts[name], _step(self.question.problem.parts[name], field)
        for other, writing in self.entered.parts[name].handwriting.items():
            if other != field and _step(part, other) == step:
                yield from (
                    {other: text} for text, probability in writing.reading.candidates[1:] if probability >= LIKELY
                )

    def _is_unneeded(self, name: str, field: str) -> bool:
        """The mirror of a right cell may be left empty, and so may the rows of a run that are well past its end."""
        problem = self.question.problem
        if not problem.parts[name].is_run:
            return problem.parts[name].symmetric and self._earns(name, field, {})
        written = max((position_of(other)[0] + 1 for other in self.entered.parts[name].fields), default=0)
        return position_of(field)[0] >= max(written + 1, len(problem.sketch.cells(name)))

    def _earns(self, name: str, field: str, changes: Mapping[str, str]) -> bool:
        """Whether a box earns its marks, with these `changes` to the best readings of its part."""
        fields, marks = {**self.entered.parts[name].fields, **changes}, self.marks
        if fields != self.entered.parts[name].fields:
            if (key := frozenset(fields.items())) not in self._marked:
                self._marked[key] = self.mark(
                    self.entered.answers | dict.fromkeys([name], *from_fields(fields).values())
                )
            marks = self._marked[key]
        cells = self._cells(marks, name, field, fields)
        return self._is_whole(marks, name) or (bool(cells) and all(self._is_full(cell) for cell in cells))

    def _is_whole(self, marks: Marks, name: str) -> bool:
        part = marks.parts[name]
        return not part.unreadable and part.share(self.policy) == 1 and all(map(self._is_full, part.cells.values()))

    def _is_full(self, cell: Cell) -> bool:
        return self.policy.credit(cell.verdict) == 1

    def _cells(self, marks: Marks, name: str, field: str, fields: Mapping[str, str]) -> list[Cell]:
        """The cells that a box may be in. The marker may move a run's rows, so those are found by what they hold."""
        part, cells = self.question.problem.parts[name], marks.parts[name].cells
        step = position_of(field)[: len(part.axes)]
        if not part.is_run:
            return [cells[step]]
        row = [
            text
            for other, text in sorted(fields.items(), key=lambda pair: position_of(pair[0]))
            if position_of(other)[:1] == step[:1]
        ]
        return [cell for cell in cells.values() if _signs(cell.text) == _signs("".join(row))]


def _is_near(text: str, best: str) -> bool:
    """Marking is slow, and a number that is far from one that earns the marks hardly ever earns them too."""
    try:
        return math.isclose(read(Number(), text).value, read(Number(), best).value, rel_tol=NEAR)
    except UnreadableError:
        return True


def _step(part: Part, field: str) -> Index:
    return part.step_of(position_of(field)[: len(part.axes)])


def _signs(text: str) -> str:
    return re.sub(r"[\s,;()\[\]{}]", "", text)
