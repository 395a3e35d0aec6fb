"""An exercise, and a problem: an exercise with its numbers."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from pathlib import Path
from random import Random
from typing import Any

import numpy as np

from quizgen.answers import grammar
from quizgen.core import arithmetic
from quizgen.core.figures import Figure
from quizgen.core.options import NoOptions
from quizgen.core.parts import Part, Place, nested
from quizgen.core.reading import read_given
from quizgen.core.work import ExactWork, Mistake, Trace, Work
from quizgen.errors import InputError
from quizgen.messages import Message, Wording, make_message

Written = Mapping[str, Any]
"""Givens as a paper writes them: numbers, text and nested lists."""


@dataclass(frozen=True, eq=False)
class Exercise:
    """Everything particular to one kind of question but its template.

    - `draw(rng, options)` makes givens as a paper would write them, or `None` to be asked again.
    - `validate(given, options)` raises `InputError` for what the declarations cannot express.
    - `workable(given, options, trace)` says whether drawn numbers are fit to work by hand.
    - `figures` maps a name to `function(given, options, trace)`; in a question the trace is empty.
    - `shuffle(rng, written)` reorders a bank problem for each variant.
    - `twin(given, options)` solves it again. The catalogue finds those of quizgen's own exercises.
    - `topic` files an instructor's own exercise under one of quizgen's topics, or a new one.
    - `passages` maps `question` and `solution` to functions that stand in for the template's macros.
    - `rubric(given, trace, part)` lists what earns a written part's marks: each line's text and its weight.
    """

    title: Wording
    given: type
    parts: Callable[[Any, Any], Iterable[Part]]
    solve: Callable[[Any, Any, Work], None]
    options: type = NoOptions
    draw: Callable[[Random, Any], Written | None] | None = None
    validate: Callable[[Any, Any], None] = lambda given, options: None
    workable: Callable[[Any, Any, Trace], bool] = lambda given, options, trace: True
    mistakes: Sequence[Mistake] = ()
    figures: Mapping[str, Callable[[Any, Any, Trace], Figure | None]] = field(default_factory=dict)
    shuffle: Callable[[Random, Written], Written] | None = None
    twin: Callable[[Any, Any], Mapping[str, Any]] | None = None
    name: str = ""
    topic: str = ""
    source: Path | None = None
    """The file of an instructor's own exercise."""
    passages: Mapping[str, Callable[..., Sequence[Message]]] = field(default_factory=dict)
    points: Fraction | None = None
    """What its parts' points add up to, if it states them."""
    rubric: Callable[[Any, Trace, str], Sequence[tuple[Message, int | Fraction]]] = lambda given, trace, part: ()

    def __post_init__(self) -> None:
        make_message(self, "title")

    def problem(self, written: Written, options: Any) -> "Problem":
        given: Any = read_given(self.given, written)
        self.validate(given, options)
        return Problem(self, options, given)


@dataclass(frozen=True, eq=False)
class Problem:
    exercise: Exercise
    options: Any
    given: Any

    @cached_property
    def parts(self) -> dict[str, Part]:
        return {part.name: part for part in self.exercise.parts(self.given, self.options)}

    @property
    def mistakes(self) -> list[Mistake]:
        return [mistake for mistake in self.exercise.mistakes if mistake.when(self.given, self.options)]

    def run(self, work: Work, given: Any = None) -> Trace:
        """Run the solver through `work`, on these givens or others of the same sizes."""
        with arithmetic.using(work.lookup, exact=work.exact), np.errstate(all="ignore"):
            self.exercise.solve(given or self.given, self.options, work)
        return work.trace

    def mistaken(self, mistake: Mistake) -> Trace:
        """The work of a student who makes `mistake`, as far as they get."""
        work = Work(self.parts, mistake)
        with suppress(*BREAKDOWNS):
            self.run(work)
        return work.trace

    def _solved(self, work: Work) -> Trace:
        try:
            return self.run(work)
        except (ArithmeticError, ValueError) as error:
            cause = Message("these numbers have no solution: a step divides by zero or leaves the real numbers")
            raise InputError(cause) from error

    @cached_property
    def trace(self) -> Trace:
        """The exact solution."""
        trace = self._solved(ExactWork(self.parts))
        for (name, _), value in trace.steps.items():
            try:
                if name in self.parts and isinstance(value, Fraction | float):
                    grammar.bounded(value, tiny=False)
            except OverflowError:
                cause = Message("with these numbers, %(part)s is too small or too large to write down", part=name)
                raise InputError(cause) from None
        return trace

    @cached_property
    def sketch(self) -> Trace:
        """The solution with floats for irrational numbers, which is much quicker to get."""
        return self._solved(Work(self.parts))

    @cached_property
    def exact_zeros(self) -> dict[Place, Any]:
        """The steps whose key is exactly 0; for a vector, a mask of such entries."""
        if not self.sketch.lookups:
            return {}
        masks = {place: value == 0 for place, value in self.trace.steps.items()}
        return {place: mask for place, mask in masks.items() if np.any(mask)}

    def shown(self, place: Place, value: Any) -> Any:
        """`value`, in its exact form if it is the key's."""
        key = self.trace.steps.get(place)
        return key if key is not None and self.parts[place[0]].kind.agrees(key, value, 0) else value

    def answer(self, name: str, trace: Trace | None = None) -> Any:
        """A part of the key, or of another trace, as text or nested lists of text."""
        cells = (trace or self.trace).cells(name)
        return nested({index: self.parts[name].kind.plain(value) for index, value in cells.items()})


BREAKDOWNS = (ArithmeticError, ValueError, LookupError, InputError)
"""What a solver may raise when it runs on wrong values."""
