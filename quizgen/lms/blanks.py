"""A question as blanks that can be graded one by one, with a normal form wherever quizgen leaves a choice free."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import product
from string import ascii_uppercase
from typing import Any

import numpy as np

from quizgen.answers import numbers
from quizgen.answers.combination import Combination
from quizgen.answers.discrete import Choice, Grouping, Label, Subset, text_latex
from quizgen.answers.itemsets import Itemsets
from quizgen.answers.kind import Kind, RowKind
from quizgen.answers.numbers import Real
from quizgen.answers.numeric import Direction, Number, Vector
from quizgen.answers.symbolic import Equation, Expression, Function
from quizgen.answers.tables import Index
from quizgen.core.arithmetic import array
from quizgen.core.exercise import BREAKDOWNS, Problem
from quizgen.core.parts import Part, Place
from quizgen.core.work import Alternatives, Mistake, Nearest, Work, listing
from quizgen.exams.corrections import Correction
from quizgen.messages import Math, Message, Wording, as_message
from quizgen.render.views import PartView

PROBES = 3


@dataclass(frozen=True)
class Blank:
    """A number within `tolerance`, one of the `choices`, or one of some `spellings`."""

    step: Index
    item: int | None
    """Its place in a step that has several blanks."""
    label: str
    number: float | None = None
    tolerance: float = 0
    choices: Sequence[str] = ()
    spellings: Sequence[str] = ()
    mistakes: list[tuple[float, Message]] = field(default_factory=list)
    accepted: list["Blank"] = field(default_factory=list)
    """The same blank with each further answer that the instructor accepts."""

    @property
    def right_spellings(self) -> list[str]:
        return list(dict.fromkeys(spelling for each in (self, *self.accepted) for spelling in each.spellings))

    @property
    def right_numbers(self) -> list[tuple[float, float]]:
        """Each with its tolerance, the key first."""
        pairs = ((each.number, each.tolerance) for each in (self, *self.accepted) if each.number is not None)
        return list(dict.fromkeys(pairs))


@dataclass(frozen=True)
class Blanks:
    """A part's blanks, each worth `points`, and what the student must be told about them."""

    part: PartView
    blanks: Sequence[Blank]
    points: Fraction
    notes: Sequence[Message]


class NormalForm(Work):
    """The solution in which each vector whose scale is free has 1 as its first entry that is not 0."""

    def __init__(self, problem: Problem, mistake: Mistake | None = None) -> None:
        super().__init__(problem.parts, mistake)
        self.problem = problem
        self.scaled: set[str] = set()

    def solved(self) -> "NormalForm":
        with suppress(*BREAKDOWNS if self.mistake else ()):
            self.problem.run(self)
        return self

    def settle(self, place: Place, value: Any, also: Alternatives, nearest: Nearest | None) -> Any:
        kind = self.parts[place[0]].kind if place[0] in self.parts else None
        if isinstance(kind, Direction) or (
            isinstance(kind, Vector)
            and nearest
            and kind.is_possible(2 * value)
            and kind.matches(2 * value, nearest(2 * value), 6)
        ):
            self.scaled.add(place[0])
            return array(_led_by_one(value))
        return value


class ByTable(Work):
    """The solution of a student who reads each tabulated value in one `way`."""

    def __init__(self, problem: Problem, way: int) -> None:
        super().__init__(problem.parts)
        self.way = way

    def settle(self, place: Place, value: Any, also: Alternatives, nearest: Nearest | None) -> Any:
        readings = listing(also) if _is_tabulated(self.parts.get(place[0])) else []
        return readings[self.way] if self.way < len(readings) else value


def _is_tabulated(part: Part | None) -> bool:
    return part is not None and isinstance(part.kind, Number) and part.kind.tabulated


def _by_tables(problem: Problem) -> list[dict[Place, Any]]:
    """The steps under each way of reading a table. A blank's tolerance must hold them all."""
    steps = problem.sketch.alternatives.items()
    counts = [len(listing(also)) for (name, _), (also, _) in steps if _is_tabulated(problem.parts.get(name))]
    return [problem.run(ByTable(problem, way)).steps for way in range(max(counts, default=0))]


def blanks_of(views: Sequence[PartView], correction: Correction) -> list[Blanks]:
    question, digits = views[0].owner.question, views[0].owner.policy.digits
    problem, accepted = question.problem, correction.accepted_steps(question, digits)
    normal = NormalForm(problem).solved()
    outcomes = [(NormalForm(problem, mistake).solved().trace.steps, mistake.feedback) for mistake in problem.mistakes]
    found, by_tables = [], _by_tables(problem)
    for view in views:
        part, say, blanks = view.part, view.owner.templates.say, []
        for step, key in normal.trace.cells(part.name).items():
            if step in part.fixed or part.step_of(step) != step:
                continue
            items, values = _items(part.kind, key)
            name = say(part.cell_name(step))
            for n, ((heading, kind), value) in enumerate(zip(items, values(key), strict=True)):
                label = f"{name}, {say(heading)}" if heading and part.axes else say(heading) if heading else name
                blanks.append(_blank(step, n if heading else None, label, kind, value, digits))
            if by_tables and isinstance(part.kind, Number):
                spread = max(abs(float(steps[part.name, step] - key)) for steps in by_tables)
                blanks[-1] = replace(blanks[-1], tolerance=blanks[-1].tolerance + spread)
            for other in (value for place, value in accepted if place == (part.name, step)):
                entries = _led_by_one(values(other)) if part.name in normal.scaled else values(other)
                for blank, (_, kind), value in zip(blanks[-len(items) :], items, entries, strict=False):
                    blank.accepted.append(_blank(step, blank.item, blank.label, kind, value, digits))
            for answers, feedback in outcomes:
                if (part.name, step) in answers:
                    _note_mistake(blanks[-len(items) :], values(answers[part.name, step]), feedback)
        found.append(Blanks(view, blanks, view.worth / (len(blanks) or 1), list(_notes(view, normal))))
    return found


def _items(kind: Kind, key: Any) -> tuple[list[tuple[Math | Message | None, Kind]], Callable[[Any], list[Any]]]:
    """The heading and kind of each blank of one step, and the function that gives a value's entries for them."""
    if isinstance(kind, Expression):
        powers = product(*(range(max(column) + 1) for column in zip((0,) * kind.size, *key.terms, strict=True)))
        terms = sorted((p for p in powers if sum(p) <= key.degree), key=lambda p: (sum(p), p), reverse=True)
        scale = _led_by_one if isinstance(kind, Equation) else list
        headings = [Math(kind.monomial(p) or "1") for p in terms]
        return [(heading, Number()) for heading in headings], lambda value: scale(
            [value.terms.get(p, 0) for p in terms]
        )
    if isinstance(kind, Combination):
        bare = (term.replace("#\\", "\\").replace("#", "1") for term in kind.terms.values())
        return [(Math(term), Number()) for term in bare], kind.coefficients
    if isinstance(kind, Function):
        probes = sorted(kind.probes[::3], key=lambda probe: -abs(key(probe)))[:PROBES]
        places = [Math(kind.point_latex(probe)) for probe in probes]
        return [(place, Number()) for place in places], lambda value: [value(probe) for probe in probes]
    if isinstance(kind, RowKind):
        titles = [heading if isinstance(heading, Message) else Math(heading) for heading in kind.headings]
        return [(title, kind.item) for title in titles], list
    return [(None, kind)], lambda value: [value]


def _led_by_one(values: Sequence[Real]) -> list[Real]:
    floats = [float(value) for value in values]
    lead = next((value for value in floats if abs(value) > 1e-9 * max(map(abs, floats))), 1)
    return [value / lead for value in floats]


def _blank(step: Index, item: int | None, label: str, kind: Kind, value: Any, digits: int) -> Blank:
    if isinstance(kind, Choice):
        return Blank(step, item, label, choices=list(kind.options), spellings=[value])
    if isinstance(kind, Subset | Itemsets):
        members = [_lettered(kind).plain([each]) if isinstance(kind, Itemsets) else str(each) for each in sorted(value)]
        spellings = [gap.join(members) for gap in (", ", ",", " ", "，")] if members else ["none", "无"]
        return Blank(step, item, label, spellings=list(dict.fromkeys(spellings)))
    number = float(value) if abs(float(value)) > 1e-13 or numbers.is_rational(value) else 0.0
    is_exact = not isinstance(kind, Number) or (kind.exact and numbers.is_short_decimal(value))
    negligible = kind.negligible if isinstance(kind, Number) and abs(number) < kind.negligible else 0
    return Blank(step, item, label, number + 0.0, 0 if is_exact else max(numbers.tolerance(number, digits), negligible))


def _lettered(kind: Itemsets) -> Itemsets:
    """With a letter for each item, so that a set has one short spelling and holds no user's text."""
    return kind if kind.is_lettered else Itemsets(ascii_uppercase[: len(kind.names)], kind.size)


def _note_mistake(blanks: Sequence[Blank], values: Sequence[Any], feedback: Wording) -> None:
    for blank, value in zip(blanks, values, strict=False):
        if blank.number is not None and abs(float(value) - blank.number) > 2 * blank.tolerance + 1e-12:
            blank.mistakes.append((float(value), as_message(feedback)))


def _notes(view: PartView, normal: NormalForm) -> Iterator[Message]:
    kind, others = view.part.kind, list(_free_choices(view))
    inner = kind.member if isinstance(kind, Subset) else kind.item if isinstance(kind, RowKind) else kind
    if isinstance(inner, Label) and inner.names:
        numbered = r",\ ".join(f"{label} = {inner.latex(label)}" for label in inner.names)
        yield Message("In this online form, answer with numbers: %(numbered)s.", numbered=Math(numbered))
    if isinstance(kind, Equation):
        yield Message(
            "Write the equation as a polynomial = 0, scaled so that the first of these coefficients that is not 0 is 1."
        )
    elif isinstance(kind, Expression | Combination):
        yield Message("Give the coefficient of each of these terms.")
    elif isinstance(kind, Function):
        yield Message("Give its value at each of these points.")
    elif view.part.name in normal.scaled:
        yield Message(
            "In this online form, scale the vector so that its first entry that is not 0 is 1, and go on with it."
        )
    elif isinstance(kind, Subset):
        yield Message("List them in order, with commas between them, or write “none”.")
    elif isinstance(kind, Itemsets):
        if not kind.is_lettered:
            letters = r",\ ".join(
                rf"\text{{{a}}} = {text_latex(b)}" for a, b in zip(ascii_uppercase, kind.names, strict=False)
            )
            yield Message("In this online form, answer with letters: %(letters)s.", letters=Math(letters))
        yield Message("Write each set as its letters in alphabetical order, and list the sets in that order too.")
    elif isinstance(kind, Grouping):
        yield Message(
            "Keep the question's numbers for the clusters; if it has none, number them in the order of their first points."
        )
    elif isinstance(kind, Vector) and any(kind.matches(-np.asarray(key), other, 6) for key, other in others):
        yield Message(
            "In this online form, take the sign that makes the first entry that is not 0 positive, and go on with it."
        )
    elif others and not _is_tabulated(view.part):
        yield Message("In this online form, break a tie by taking the lowest numbers, and go on with that choice.")


def _free_choices(view: PartView) -> Iterator[tuple[Any, Any]]:
    """Each step's key, with each different value that is as right."""
    part: Part = view.part
    sketch = view.owner.question.problem.sketch
    for place, (also, _) in sketch.alternatives.items():
        for other in listing(also) if place[0] == part.name else ():
            key = sketch.steps[place]
            is_rounding = isinstance(part.kind, Number) and abs(other - key) <= 10**-Work.digits  # As 1 − 0.285 is.
            if not is_rounding and not part.kind.matches(other, key, 6):
                yield key, other
