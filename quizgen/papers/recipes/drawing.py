"""Draw a recipe's givens until its requirements hold and every step has a value."""

from collections import Counter
from collections.abc import Iterator
from random import Random
from types import SimpleNamespace
from typing import Any

from quizgen.answers.numeric import Number
from quizgen.core.exercise import Written
from quizgen.errors import InputError
from quizgen.papers.drawing import DrawError
from quizgen.papers.recipes.arrays import described, shape
from quizgen.papers.recipes.evaluation import Scope
from quizgen.papers.recipes.faults import FormulaError, UndefinedError
from quizgen.papers.recipes.recipe import Recipe, order_name
from quizgen.papers.recipes.rules import Rule

MOST_TRIES = 3000
MOST_OPERATIONS = 100_000
"""In all the tries together."""
TRIAL_DRAWS = 3
"""So many must succeed within those limits when a file is read."""
PATIENCE = 10
"""A variant may take this many times as long, so that bad luck stops no exam whose file was accepted."""


def draw(recipe: Recipe, rng: Random, options: object = None) -> Written:
    try:
        return next(draws(recipe, rng, PATIENCE))
    except InputError as error:
        raise DrawError(error.cause, *error.place) from None


def draws(recipe: Recipe, rng: Random, patience: int = 1) -> Iterator[dict[str, Any]]:
    """Givens that are fit to be asked. When the tries run out, the commonest obstacle is raised."""
    obstacles: Counter[tuple[str, ...]] = Counter()
    is_random = any(given.pool and not given.is_fixed for given in recipe.givens)
    operations = tries = found = 0
    while tries < MOST_TRIES * patience and operations < MOST_OPERATIONS * patience:
        scope, tries = Scope(), tries + 1
        try:
            written = _drawn(recipe, rng, scope)
        except UndefinedError as error:
            if not is_random:
                raise
            obstacles[(str(InputError(error.cause)).rstrip("."), *error.place)] += 1
        else:
            found += 1
            yield written
        operations += scope.operations
    (cause, *place), count = obstacles.most_common(1)[0] if obstacles else (("",), 0)
    share = f"all of {tries}" if count == tries else f"{count} of {tries}"
    left = "no numbers are left" if not found else "too few numbers are left"
    raise InputError(f"{cause} (in {share} draws), so {left} to ask; change this or the givens", *place)


def _drawn(recipe: Recipe, rng: Random, scope: Scope) -> dict[str, Any]:
    written = {}
    for given in recipe.givens:
        if given.pool:
            scope.values[given.name] = written[given.name] = given.pool.draw(rng, scope)
        elif given.rule:
            scope.values[given.name] = scope.evaluate(given.rule)
    late = [rule for rule in recipe.requirements if not rule.names <= scope.values.keys()]
    for rule in recipe.requirements:
        if rule not in late:
            _require(rule, scope)
    for step in recipe.steps:
        if step.choices and step.choices.is_shuffled:
            count = len(step.choices.texts)
            written[order_name(step)] = rng.sample(range(1, count + 1), count)
    _require_solvable(recipe, SimpleNamespace(**written), late, scope)
    return written


def _require_solvable(recipe: Recipe, given: Any, requirements: list[Rule], scope: Scope) -> None:
    """Every step and every placeholder must have a value, and meet the `requirements` that name a step."""
    solved = recipe.worked(given, scope)
    for step, part in zip(recipe.steps, solved, strict=True):
        value: Any = scope.values.get(step.name)
        if isinstance(part.kind, Number) and not all(
            map(part.kind.is_possible, value.flat if shape(value) else [value])
        ):
            raise UndefinedError("the answer lies outside its 'range'", *step.node.place)
    for rule in requirements:
        _require(rule, scope)
    for passage in recipe.passages:
        for rule, _ in passage.placeholders.values():
            scope.evaluate(rule)


def _require(rule: Rule, scope: Scope) -> None:
    holds = scope.evaluate(rule)
    if not isinstance(holds, bool):
        raise FormulaError(f"a condition such as a > b is expected, and this is {described(holds)}", *rule.node.place)
    if not holds:
        raise UndefinedError(f"“{rule.node.value}” does not hold", *rule.node.place)
