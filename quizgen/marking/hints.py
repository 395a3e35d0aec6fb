"""The right values of steps, as far as a student's own answers bear on them."""

from collections.abc import Collection, Mapping
from typing import Any

from quizgen.core.exercise import Problem
from quizgen.core.parts import Place
from quizgen.marking.attempt import Attempt
from quizgen.marking.transcript import transcribe


def solution_steps(
    problem: Problem, answers: Mapping[str, Any], asked: Collection[str], digits: int
) -> list[tuple[Place, Any, bool]]:
    """Each asked step in the order of the work: its value under the student's own signs and ties, and if they have it."""
    key = Attempt(problem, transcribe(problem, answers, digits).transcript, digits).key
    return [
        (place, problem.shown(place, value), place in key.fits)
        for place, value in key.trace.steps.items()
        if place[0] in asked and place[1] not in problem.parts[place[0]].fixed
    ]


def right_values(problem: Problem, answers: Mapping[str, Any], place: Place, digits: int) -> list[Any]:
    """A step's value under the student's own signs and ties; then, if it differs, what follows from their earlier slips."""
    attempt = Attempt(problem, transcribe(problem, answers, digits).transcript, digits)
    key, carried = (
        replay.targets[place][0] if place in replay.targets else replay.trace.steps.get(place)
        for replay in (attempt.key, attempt.written)
    )
    key = problem.trace.steps.get(place) if key is None else problem.shown(place, key)
    if key is None:
        return []
    return [key] if carried is None or problem.parts[place[0]].kind.matches(carried, key, digits) else [key, carried]
