"""The tile of one scanned box that waits: which screen it belongs on, and which readings it offers."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from quizgen.answers.fields import part_of, position_of
from quizgen.answers.kind import Kind, RowKind
from quizgen.answers.numeric import Number
from quizgen.answers.reader import values
from quizgen.answers.tables import as_text
from quizgen.core.parts import Part, Place
from quizgen.grading.dossiers import Dossier
from quizgen.grading.marker import MarkedQuestion
from quizgen.grading.scanned_papers import Handwriting
from quizgen.grading.tasks import Queue, Tile
from quizgen.marking.hints import right_values
from quizgen.marking.policy import Verdict

CORRECTED = ("struck through", "overwritten", "writing beside it")
MOST_READINGS = 4


@dataclass(frozen=True)
class BoxAtIssue:
    dossier: Dossier
    marked: MarkedQuestion
    field: str
    digits: int

    def tile(self) -> Tile:
        script, queue = self.dossier.rivals[0], self._queue
        assert script.paper
        others = [*filter(None, [self._right_reading]), *self._readings[1:]]
        return Tile(
            queue=queue,
            student=self.dossier.student.id,
            field=self.field,
            token=script.token(self.field),
            order=self._order,
            why=self._why,
            proposal=self._proposal,
            readings=list(dict.fromkeys([*self._readings[:1], *others]))[:MOST_READINGS],
            crops=self._writing.crops,
            page=script.paper.page_of(self.field).number,
            targets=self._targets() if queue == "formulas" else (),
        )

    @cached_property
    def _part(self) -> Part:
        return self.marked.question.problem.parts[part_of(self.field).partition(".")[2]]

    @property
    def _place(self) -> Place:
        return self._part.name, position_of(self.field)[: len(self._part.axes)]

    @property
    def _writing(self) -> Handwriting:
        return self.marked.entered.parts[self._part.name].handwriting[self.field]

    @property
    def _why(self) -> str:
        return self.marked.unsettled[self.field]

    @property
    def _is_numeric(self) -> bool:
        return self._writing.holds in ("number", "label")

    @property
    def _queue(self) -> Queue:
        """A wrong value that may be misread goes among the doubts, so the wrong values can be confirmed at a glance."""
        if self._writing.holds == "bubble":
            return "choices"
        if self._why == "blank":
            return "blanks"
        if self._writing.holds == "text":
            return "formulas"
        if self._why in CORRECTED:
            return "corrections"
        is_plainly_wrong = self._why == "loses marks" and self._writing.reading.is_sure and not self._right_reading
        return "wrong" if is_plainly_wrong else "doubts"

    @property
    def _order(self) -> tuple[str | float, ...]:
        """Those that are likeliest to need a correction stand together, and first."""
        candidates, number = self._writing.reading.candidates, int(self.field[1:].partition(".")[0])
        if self._queue in ("doubts", "corrections"):
            sureness = candidates[0][1] if candidates and self._readings else 0
            return self._why * (self._queue == "corrections"), not self._right_reading, self._is_right, sureness
        return self._proposal is None, number, self.field

    @property
    def _proposal(self) -> str | None:
        """A written formula is read badly, so there no reading takes marks away by being confirmed."""
        if self._why in ("blank", "struck through"):
            return ""
        cell = self.marked.marks.parts[self._part.name].cells.get(self._place[1]) if self.marked.marks else None
        earns = cell is not None and cell.verdict in (Verdict.CORRECT, Verdict.CARRIED)
        return self._readings[0] if self._readings and (earns or self._queue != "formulas") else None

    @cached_property
    def _readings(self) -> list[str]:
        """The likeliest first. In a box for a number, one that is no number is not worth offering."""
        texts = [text for text, _ in self._writing.reading.candidates if text]
        return [text for text in texts if not self._is_numeric or values.plain(Number(), text)]

    @cached_property
    def _is_right(self) -> bool:
        return bool(self._readings) and self._is_key(self._readings[0])

    @cached_property
    def _right_reading(self) -> str:
        """A less likely reading that equals the key where the likeliest does not. A slash and a 1 look alike."""
        if not self._readings or self._is_right:
            return ""
        best = self._readings[0]
        slashed = [f"{best[:n]}/{best[n + 1 :]}" for n, character in enumerate(best) if character == "1"]
        return next(filter(self._is_key, [*self._readings[1:], *slashed]), "")

    def _is_key(self, text: str) -> bool:
        name, step = self._place
        key = self.marked.question.problem.sketch.steps.get((name, self._part.step_of(step)))
        if key is None or not self._is_numeric:
            return False
        kind, (target,) = self._in_this_box([key])
        entry = values.plain(kind, text)
        return entry is not None and kind.accepts(entry.value, target, self.digits)

    def _in_this_box(self, steps: list[Any]) -> tuple[Kind, list[Any]]:
        """The kind of the box's entry, and its share of each of these values of its step."""
        kind = self._part.kind
        if isinstance(kind, RowKind):
            return kind.item, [value[position_of(self.field)[-1]] for value in steps]
        return kind, steps

    def _targets(self) -> list[tuple[str, str]]:
        question = self.marked.question
        answers = {name: answer for name, answer in self.marked.entered.answers.items() if name in question.calculated}
        kind, right = self._in_this_box(right_values(question.problem, answers, self._place, self.digits))
        return [(as_text(kind.plain(value)), kind.latex(value)) for value in right]
