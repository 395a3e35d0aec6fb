"""The hints on the problem page: which step the next one is for, and those that have been asked for so far."""

from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any

from quizgen.core.parts import Place
from quizgen.marking.hints import solution_steps
from quizgen.marking.policy import Verdict
from quizgen.messages import Math, Message
from quizgen.render.blocks import Block
from quizgen.render.hints import Hint, hints_for, why_wrong
from quizgen.render.views import PartView, QuestionView
from quizgen.web.practice.checking import Checked, Fields, answers_for, whole_rows


@dataclass(frozen=True)
class Card:
    """One step's hints. A page sees those that are `shown`, and of the rest only how many and the next one's kind."""

    part: PartView
    step: str
    cell: Math | Message
    shown: Sequence[Hint]
    following: str
    total: int


@dataclass(frozen=True)
class _Choices:
    """Answers that are equal if they lead to the same `solution`, as only their signs and ties bear on a hint."""

    solution: str
    answers: Mapping[str, Any] = field(compare=False)


@lru_cache(maxsize=2048)
def _hints(view: QuestionView, place: Place, choices: _Choices) -> list[Hint]:
    """A written part's last hint would be the model answer, which the page shows as the solution."""
    hints = hints_for(view, place, choices.answers)
    return hints[:-1] if place[0] in view.question.written else hints


def why_not_chosen(view: QuestionView, fields: Fields, struck: Set[str]) -> Sequence[Block]:
    """For a wrong answer to a question that is one choice: why its first wrong option is wrong, or that it lacks one.

    The options that hints have `struck` out are passed over, as their reasons are on the page already.
    """
    (part,) = view.parts
    chosen = set(fields.get(part.name, "").split(", "))
    if part.control == "checkbox" and chosen < set(view.question.problem.trace.steps[part.part.name, ()]):
        return [view.templates.say(Message("What you ticked is right, but it is not all that applies."))]
    return why_wrong(view, part.part, chosen - struck)


class Hinter:
    """The hints of one problem, given what is in its boxes. Steps go by their names on the page, such as alpha.0.2.

    `counts` always says how many hints of each step have been asked for.
    """

    def __init__(self, view: QuestionView, fields: Fields) -> None:
        self._view = view
        self._fields = {} if view.is_one_choice else whole_rows(view, fields)  # Else a hint would mark the choice.
        answers, question = answers_for(view, self._fields), view.question
        calculated = {name: answer for name, answer in answers.items() if name in question.calculated}
        steps = solution_steps(question.problem, calculated, question.calculated, view.policy.digits)
        self._parts = {part.part.name: part for part in view.parts}
        self._places = {self._parts[name].step_name(index): (name, index) for (name, index), _, _ in steps}
        self._places |= {name: (name, ()) for name in question.written}
        self._matching = {place for place, _, matches in steps if matches}
        self._choices = _Choices(repr([(place, value) for place, value, _ in steps]), calculated)

    def cards(self, counts: Mapping[str, int]) -> list[Card]:
        return [self._card(step, count) for step, count in counts.items() if step in self._places]

    def next_step(self, counts: Mapping[str, int], wanted: str) -> Card | None:
        """The step that is `wanted`, or else the first in the work, if it is not yet right and has a hint left."""
        return self._first_open(counts, [*self._meant_by(wanted, counts), *self._places])

    def _meant_by(self, wanted: str, counts: Mapping[str, int]) -> list[str]:
        """A run's hints go row by row, from a needed box as from a spare one, so they do not tell which is which."""
        part = self._parts.get(wanted.partition(".")[0])
        if part is None or not part.part.is_run:
            return [wanted]
        run = {step: index[0] for step, (name, index) in self._places.items() if name == part.part.name}
        first = self._first_open(counts, run)
        if first is None:
            return []
        return [wanted, first.step] if run.get(wanted) == run[first.step] else [first.step]

    def _first_open(self, counts: Mapping[str, int], steps: Iterable[str]) -> Card | None:
        for step in steps:
            is_open = step in self._places and not self._is_right(step)
            if is_open and (card := self._card(step, counts.get(step, 0))).following:
                return card
        return None

    def _card(self, step: str, count: int) -> Card:
        name, index = place = self._places[step]
        hints, part = _hints(self._view, place, self._choices), self._parts[name]
        following = hints[count].kind if count < len(hints) else ""
        return Card(part, step, part.part.cell_name(index), hints[:count], following, len(hints))

    def _is_right(self, step: str) -> bool:
        return self._places[step] in self._matching or step in self._correct

    @cached_property
    def _correct(self) -> set[str]:
        """The marker also accepts what honest rounding leads to."""
        if not self._choices.answers:
            return set()
        return Checked(self._view, self._fields, {}).steps_with(Verdict.CORRECT)
