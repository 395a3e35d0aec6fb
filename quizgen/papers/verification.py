"""No key is issued unless the exercise's twin reaches it too."""

from collections.abc import Mapping
from contextlib import suppress
from difflib import get_close_matches
from typing import Any

import numpy as np

from quizgen.answers.discrete import Prose
from quizgen.core.exercise import BREAKDOWNS, Problem
from quizgen.core.givens import in_floats, plain_given
from quizgen.core.parts import Part, Place
from quizgen.core.work import Alternatives, ExactWork, Nearest, Trace, listing
from quizgen.errors import InputError, KeyMismatchError
from quizgen.messages import Message
from quizgen.papers.question import Question


def verify(problem: Problem) -> None:
    """Raise `KeyMismatchError` unless the twin agrees with every part of the key, up to ties and free signs."""
    if problem.exercise.twin is None:
        return
    trace = problem.trace
    with np.errstate(all="ignore"):
        twin = Twin(problem, problem.exercise.twin(in_floats(problem.given), problem.options))
    difference = twin.difference(trace)
    if difference:
        with suppress(*BREAKDOWNS):
            difference = twin.difference(problem.run(_Following(problem.parts, twin))) and difference
    if difference:
        raise KeyMismatchError(
            f"{problem.exercise.name}: no key is issued, because two solvers disagree: {difference}. "
            f"Given: {plain_given(problem.given)}"
        )


def require_whole_key(problem: Problem) -> None:
    """Refuse a solver that leaves a cell of a part without a value, as when a step's name is misspelt."""
    trace = problem.trace
    working = list({name for name, _ in trace.steps} - set(problem.parts))
    for name, part in problem.parts.items():
        cells = trace.cells(name)
        like = [] if cells else get_close_matches(name, working, n=1, cutoff=0.75)
        rows = max((index[0] + 1 for index in cells if index), default=0)
        missing = [index for index in part.indices(rows) if part.step_of(index) == index and index not in cells]
        missing = [index for index in missing if index not in part.fixed]
        # A run may rightly have no rows, and a written part no model answer.
        if not isinstance(part.kind, Prose) and (missing or (like and name not in trace.runs)):
            where = f" at the index {missing[0]}" if cells else ""
            advice = f"; it records '{like[0]}', which is no part" if like else ""
            cause = f"the solver records no step '{name}'{where}, so that part has no key{advice}"
            raise InputError(cause, str(problem.exercise.source or problem.exercise.name))


def require_markable(question: Question) -> None:
    """Refuse fixed numbers whose own key would not earn full marks. `quizgen check` covers drawn ones."""
    marks = {} if question.is_marked_by_hand else question.mark(question.key, 3).parts
    for name, part in marks.items():
        if part.worst != "correct":
            cause = Message("with these numbers, %(part)s is too long or too badly scaled to be marked", part=name)
            raise InputError(cause, "given")


class Twin:
    """A twin's results, by step."""

    def __init__(self, problem: Problem, results: Mapping[str, Any]) -> None:
        self.parts = {name: part for name, part in problem.parts.items() if not isinstance(part.kind, Prose)}
        self.results = results
        self.scales = {name: _scale(results.get(name)) for name in self.parts}

    def value(self, place: Place) -> Any:
        value = self.results[place[0]]
        for position in place[1]:
            value = value[position]
        return value

    def agrees(self, place: Place, value: Any) -> bool:
        return self.parts[place[0]].kind.agrees(value, self.value(place), self.scales[place[0]])

    def difference(self, trace: Trace) -> str:
        for name, part in self.parts.items():
            if name not in self.results:
                return f"the twin gives no {name}"
            cells = trace.cells(name)
            rows = len(self.results[name]) if part.axes else 0
            if set(cells) != set(part.indices(rows)) or (part.axes and part.shape[0] not in (None, rows)):
                return f"{name} has {len(cells)} cells, but the twin gives {rows} rows"
            for index, value in cells.items():
                if not self.agrees((name, index), value):
                    where = "".join(f"[{position + 1}]" for position in index)
                    return f"{name}{where} is {part.kind.plain(value)}, but the twin gives {self.value((name, index))}"
        return ""


class _Following(ExactWork):
    """The exact solution that makes the twin's free choices."""

    def __init__(self, parts: Mapping[str, Part], twin: Twin) -> None:
        super().__init__(parts)
        self.twin = twin

    def settle(self, place: Place, value: Any, also: Alternatives, nearest: Nearest | None) -> Any:
        value = super().settle(place, value, also, nearest)
        if place[0] not in self.twin.parts or self.twin.agrees(place, value):
            return value
        others = listing(also)
        if nearest:
            theirs = self.twin.value(place)
            others.append(nearest(tuple(map(int, theirs)) if isinstance(value, tuple) else theirs))
        return next((other for other in others if self.twin.agrees(place, other)), value)


def _scale(result: Any) -> float:
    try:
        return float(np.abs(np.asarray(result, dtype=float)).max(initial=0))
    except (TypeError, ValueError):
        return 0.0
