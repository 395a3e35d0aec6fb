"""Draw a problem that can be worked by hand, and on which the listed mistakes show."""

from collections.abc import Collection, Iterator
from itertools import islice
from random import Random
from typing import Any

from quizgen.core.exercise import Exercise, Problem
from quizgen.core.parts import Place
from quizgen.core.work import Mistake
from quizgen.errors import InputError

MOST_DRAWS = 3000
MOST_CANDIDATES = 40
CLOSEST_CALL = 0.02
"""Scores closer than this might change places through a student's rounding."""


class DrawError(InputError):
    """A fault that no further draw can get round."""


def draw_problem(exercise: Exercise, options: Any, rng: Random) -> Problem:
    """The first workable problem on which every mistake shows; failing that, the one that hides the fewest."""
    further: dict[Problem, Iterator[Mistake]] = {}
    for problem in islice(workable_problems(exercise, options, rng, MOST_DRAWS), MOST_CANDIDATES):
        further[problem] = _hidden(problem)
        if next(further[problem], None) is None:
            return problem
    if not further:
        raise InputError(f"{MOST_DRAWS} draws of {exercise.name} gave no workable numbers; choose other options")
    return min(further, key=lambda problem: len(list(further[problem])))


def workable_problems(exercise: Exercise, options: Any, rng: Random, draws: int) -> Iterator[Problem]:
    """Those among this many draws that can be worked by hand."""
    assert exercise.draw
    failure, is_sound = None, False
    for _ in range(draws):
        try:
            written = exercise.draw(rng, options)
            if written is None:
                continue
            problem = exercise.problem(written, options)
            sketch, is_sound = problem.sketch, True
        except DrawError:
            raise
        except InputError as error:
            failure = error
            continue
        if sketch.closest_call >= CLOSEST_CALL and exercise.workable(problem.given, options, sketch):
            yield problem
    if failure and not is_sound:
        raise failure


def outcome(problem: Problem, mistake: Mistake) -> dict[Place, Any]:
    """The answers of a student who makes `mistake`, as far as they get."""
    return _answers(problem, problem.mistaken(mistake).steps)


def wrong_steps(problem: Problem, mistake: Mistake, asked: Collection[str]) -> dict[Place, Any]:
    """The steps of the `asked` parts that `mistake` changes, with their wrong values."""
    key = problem.sketch.steps
    return {
        (name, index): value
        for (name, index), value in outcome(problem, mistake).items()
        if name in asked and (name, index) in key and not problem.parts[name].kind.matches(value, key[name, index], 3)
    }


def hidden_mistakes(problem: Problem) -> list[Mistake]:
    """The mistakes that leave the key as it is, or give the same answers as another."""
    return list(_hidden(problem))


def _hidden(problem: Problem) -> Iterator[Mistake]:
    seen = [_answers(problem, problem.sketch.steps)]
    for mistake in problem.mistakes:
        answers = outcome(problem, mistake)
        if any(_look_alike(problem, answers, other) for other in seen):
            yield mistake
        seen.append(answers)


def _answers(problem: Problem, steps: dict[Place, Any]) -> dict[Place, Any]:
    asked = {name for name, part in problem.parts.items() if part.asked}
    return {place: value for place, value in steps.items() if place[0] in asked}


def _look_alike(problem: Problem, first: dict[Place, Any], second: dict[Place, Any]) -> bool:
    """Whether two sets of answers agree to two digits, which a marker could not tell from coarse rounding."""
    parts = problem.parts
    if first.keys() != second.keys() and any(parts[name].is_run for name, _ in first.keys() ^ second.keys()):
        return False
    for place, value in first.items():
        if place in second and not parts[place[0]].kind.matches(value, second[place], 2):
            return False
    return True
