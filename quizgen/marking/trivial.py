"""Wrong entries that would make the rest of a question trivial."""

from typing import Any

import numpy as np

from quizgen.answers.numbers import has_digits
from quizgen.core.parts import Place
from quizgen.marking.attempt import Attempt

EASY_VALUES = (1, -1, 0.5, 0.1)


def trivialising(attempt: Attempt) -> frozenset[Place]:
    """The wrong entries of each row that is all zeros, or has easy values in place of two or more, or of a long one."""
    rows: dict[Place, list[Place]] = {}
    for name, index in attempt.script.entries:
        part = attempt.problem.parts[name]
        if part.kind.numeric and isinstance(attempt.key.trace.steps.get((name, index)), np.ndarray):
            rows[name, index] = [(name, index)]
        elif part.kind.numeric and not part.kind.fills_row:
            rows.setdefault((name, () if part.symmetric else index[:-1]), []).append((name, index))
    barred: list[Place] = []
    for row in rows.values():
        wrong = [place for place in row if place in attempt.misfits and place in attempt.key.targets]
        if wrong and _is_trivial(attempt, row, wrong):
            barred += wrong
    return frozenset(barred)


def _is_trivial(attempt: Attempt, row: list[Place], wrong: list[Place]) -> bool:
    values = _numbers([attempt.script.entries[place].value for place in row])
    if not values.any():
        return True
    entered = _numbers([attempt.script.entries[place].value for place in wrong])
    targets = _numbers([attempt.key.targets[place][0] for place in wrong])
    misses = (~np.isclose(entered, targets)).sum()
    is_one_easy_value = len(set(entered)) == 1 < len(set(targets)) and entered[0] in EASY_VALUES
    if all(map(_is_made_up, entered, targets)) or (misses >= 2 and is_one_easy_value):
        return True
    return bool(misses >= 2 and (set(values) <= {0, 1} or len(set(values)) == 1))


def _is_made_up(entry: float, target: float) -> bool:
    """No slip leads from a number of three or more digits to an easy one far from it."""
    is_long = not has_digits(target, 2) and not float(target).is_integer()
    return entry in EASY_VALUES and is_long and abs(entry - target) > 0.25 * abs(target)


def _numbers(values: list[Any]) -> Any:
    return np.array(values, dtype=float).ravel()
