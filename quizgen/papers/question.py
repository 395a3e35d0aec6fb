"""A question: a problem, the parts that are asked, and their points."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

from quizgen.answers.discrete import Prose
from quizgen.core.exercise import Problem
from quizgen.core.givens import plain_given, plain_number
from quizgen.core.options import plain_options, read_options
from quizgen.core.parts import Part
from quizgen.core.reading import rational
from quizgen.errors import InputError, at, unknown
from quizgen.exercises.concepts import concept, true_false
from quizgen.marking.marks import Marks
from quizgen.messages import Message
from quizgen.papers.catalogue import Catalogue, blaming
from quizgen.papers.framing import Framing

HINTS = {"concept": concept.HINTS, "true-false": true_false.HINTS}

Stored = dict[str, Any]
"""A question as JSON holds it: `exercise`, `options`, `given`, `key`, and `problem` if it came from the bank."""


@dataclass(frozen=True, eq=False)
class Question:
    problem: Problem
    weights: Mapping[str, Fraction]
    """The asked parts, in order."""
    points: Fraction
    bank_id: str = ""
    framing: Framing = Framing()

    @property
    def parts(self) -> list[Part]:
        return [self.problem.parts[name] for name in self.weights]

    @cached_property
    def part_points(self) -> dict[str, Fraction]:
        total = sum(self.weights.values())
        return {name: self.points * weight / total for name, weight in self.weights.items()}

    @cached_property
    def written(self) -> list[str]:
        """The asked parts that only a person can mark."""
        return [part.name for part in self.parts if isinstance(part.kind, Prose)]

    @cached_property
    def calculated(self) -> dict[str, Fraction]:
        """The asked parts that quizgen marks, with their weights."""
        return {name: weight for name, weight in self.weights.items() if name not in self.written}

    @cached_property
    def calculated_points(self) -> dict[str, Fraction]:
        return {name: self.part_points[name] for name in self.calculated}

    @property
    def is_marked_by_hand(self) -> bool:
        """Whether every part is written."""
        return not self.calculated

    @cached_property
    def key(self) -> dict[str, Any]:
        return {name: self.problem.answer(name) for name in self.weights}

    def rubric(self, name: str) -> list[tuple[Message, Fraction]]:
        """The lines that the exercise gives for a written part, each with its share of the part's points."""
        lines = self.problem.exercise.rubric(self.problem.given, self.problem.trace, name)
        return [(text, Fraction(weight, sum(each for _, each in lines))) for text, weight in lines]

    def mark(self, answers: Mapping[str, Any], digits: int) -> Marks:
        """The marks of the calculated parts."""
        from quizgen.marking.examiner import mark

        typed = {name: answer for name, answer in answers.items() if name not in self.written}
        with blaming(self.problem.exercise.source):
            return mark(self.problem, typed, list(self.calculated), digits)

    def stored(self) -> Stored:
        return {
            "exercise": self.problem.exercise.name,
            "options": plain_options(self.problem.options),
            "given": plain_given(self.problem.given),
            "key": self.key,
        } | ({"problem": self.bank_id} if self.bank_id else {})

    def frozen(self) -> Stored:
        """The stored question, with what else an exam must keep: the parts' `weights`, and which are `written`."""
        weights = {name: plain_number(weight) for name, weight in self.weights.items()}
        return self.stored() | {"weights": weights} | ({"written": self.written} if self.written else {})


def without_hints(exercise: str, given: Mapping[str, Any] | None) -> Mapping[str, Any] | None:
    """The givens that say which question this is. An exam's fingerprint and a sheet's code both outlive a reworded hint."""
    if exercise not in HINTS or given is None:
        return given
    return {name: value for name, value in given.items() if name not in HINTS[exercise]}


def pose(
    problem: Problem, ask: Sequence[str], weights: Mapping[str, Fraction], points: Fraction, bank_id: str = ""
) -> Question:
    """The question that asks these parts, or the exercise's usual ones. `weights` override the exercise's."""
    for name in ask:
        if name not in problem.parts:
            with at("ask"):
                raise unknown("part", name, problem.parts)
    asked = [part for part in problem.parts.values() if (part.name in ask if ask else part.asked)]
    for part in asked:
        for name in set(part.needs) - {other.name for other in asked}:
            raise InputError(f"{part.name} cannot be asked without {name}, on which its answer depends", "ask")
    shares = {part.name: weights.get(part.name, Fraction(part.weight)) for part in asked}
    if not any(shares.values()):
        raise InputError("some part must have a weight above 0", "weights")
    return Question(problem, shares, points, bank_id)


def restore(stored: Stored, catalogue: Catalogue, points: Fraction) -> Question:
    """The question whose stored form this is."""
    weights = {name: rational(weight) for name, weight in stored.get("weights", {}).items()}
    exercise = catalogue.exercise(stored["exercise"])
    with blaming(exercise.source):
        problem = exercise.problem(stored["given"], read_options(exercise.options, stored["options"]))
        return pose(problem, list(stored["key"]), weights, points, stored.get("problem", ""))
