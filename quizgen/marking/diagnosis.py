"""Name the one mistake that explains a script's wrong steps, where the evidence is strong."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

import numpy as np

from quizgen.answers import numbers
from quizgen.answers.tables import Index
from quizgen.core.givens import declarations, given_numbers, with_number
from quizgen.core.parts import Place
from quizgen.marking.attempt import Attempt
from quizgen.marking.replay import Carry
from quizgen.marking.slips import SLIPS
from quizgen.messages import Math, Message

MOST_CELLS_OF_A_MISREADING = 12
MOST_GIVENS_TRIED = 60
MOST_GRAINS = 10_000


@dataclass(frozen=True)
class Diagnosis:
    """A recognised mistake, the wrong steps that it explains, and how many it leaves."""

    name: str
    feedback: Message
    explained: frozenset[Place]
    unexplained: int


def diagnose(plain: Attempt, rounded: set[Place], errors: int) -> Diagnosis | None:
    """The diagnosis of the script as typed, given the entries that `rounded` honestly and the fewest `errors` found."""
    # A mistake may well give values that look made up. What merely follows from those is no evidence for it.
    trusting = replace(plain, script=replace(plain.script, barred=frozenset())) if plain.script.barred else plain
    wrong = (set(trusting.misfits) | trusting.stopped) - rounded
    for candidates in (_listed, _transposed, _misread):
        found = [
            diagnosis
            for name, feedback, attempt, least in candidates(trusting, wrong)
            if (diagnosis := _weighed(name, feedback, attempt, wrong, rounded, least))
            and diagnosis.unexplained < errors
        ]
        found.sort(key=lambda diagnosis: diagnosis.unexplained)
        if found:
            is_clear = len(found) == 1 or found[0].unexplained < found[1].unexplained
            return found[0] if is_clear else replace(found[0], name="", feedback=Message(""))
    return None


Candidate = tuple[str, Message, Attempt, int]
"""A name, its feedback, the script judged as if that had happened, and the fewest steps that it must explain."""


def _weighed(
    name: str, feedback: Message, attempt: Attempt, wrong: set[Place], rounded: set[Place], least: int
) -> Diagnosis | None:
    written = attempt.replay(Carry.WRITTEN, until=wrong)
    if wrong <= attempt.script.entries.keys() - written.fits.keys() - written.coarse:
        return None
    left = (set(attempt.misfits) | attempt.stopped) - rounded
    if left and len(left) < len(wrong) and (len(left) <= 3 or attempt.in_order(wrong)[0] not in left):
        left -= attempt.within_rounding
    explained, contradicted = wrong - left, left - wrong
    telling = [place for place in explained if not attempt.problem.parts[place[0]].kind.guessable]
    is_strong = len(telling) >= least or len(explained) >= 3
    if (
        is_strong
        and 2 * len(contradicted) < len(explained)
        and len(left) <= max(len(explained), 2)
        and len(left) < len(wrong)
    ):
        return Diagnosis(name, feedback, frozenset(explained), len(left))
    return None


def _listed(plain: Attempt, wrong: set[Place]) -> Iterator[Candidate]:
    for mistake in plain.problem.mistakes:
        yield mistake.name, mistake.feedback, replace(plain, mistake=mistake), 1


def _transposed(plain: Attempt, wrong: set[Place]) -> Iterator[Candidate]:
    for name in sorted({name for name, _ in wrong}):
        part = plain.problem.parts[name]
        if len(part.shape) == 2 and part.shape[0] == part.shape[1] and not part.symmetric:
            entries = {(n, index[::-1] if n == name else index): e for (n, index), e in plain.script.entries.items()}
            flipped = replace(plain, script=replace(plain.script, entries=entries))
            if not any(place[0] == name for place in flipped.misfits):
                yield (
                    "transposed-table",
                    SLIPS["transposed-table"],
                    flipped,
                    2,
                )


def _misread(plain: Attempt, wrong: set[Place]) -> Iterator[Candidate]:
    """For each given, the value that would make the first wrong number right, if a reader could have seen it."""
    problem = plain.problem
    computed = [
        place for place in plain.misfits if place in wrong and _flat(plain.script.entries[place].value) is not None
    ]
    if not 2 <= len(computed) <= MOST_CELLS_OF_A_MISREADING or computed[0] not in plain.written.targets:
        return
    givens = list(given_numbers(problem.given))[:MOST_GIVENS_TRIED]
    entered = _flat(plain.script.entries[computed[0]].value)
    before = _flat(
        plain.written.targets[computed[0]][
            plain.script.choices.get(("choice", computed[0]), 0) % len(plain.written.targets[computed[0]])
        ]
    )
    item = int(np.abs(entered - before).argmax())
    for name, index, value in givens:
        grain = Fraction(1, int(np.lcm.reduce([other.denominator for field, _, other in givens if field == name])))
        guess, known = value + grain, (value, before[item])
        for _ in range(3):  # secant steps
            given = with_number(problem.given, name, index, guess)
            targets = replace(plain, given=given).replay(Carry.WRITTEN, until=computed[:1]).targets.get(computed[0])
            if (
                not targets
                or _flat(targets[0]).shape != entered.shape
                or (after := _flat(targets[0])[item]) == known[1]
            ):
                break
            step = float(guess - known[0]) * (entered[item] - after) / (after - known[1])
            if not abs(step / grain) < MOST_GRAINS:
                break
            better = guess + round(step / grain) * grain
            if better == guess and declarations(given)[name].allows(guess):
                feedback = Message(
                    "This is what %(misreading)s would give.", misreading=_misreading(given, name, index, guess)
                )
                yield "misread-given", feedback, replace(plain, given=given), 2
            if better in (guess, value):
                break
            guess, known = better, (guess, after)


def _flat(value: Any) -> Any:
    return np.array(value, dtype=float).ravel() if isinstance(value, Fraction | float | int | np.ndarray) else None


def _misreading(given: Any, name: str, index: Index, value: Fraction) -> Math:
    positions = ",".join(f"#{axis}" for axis in range(1, len(index) + 1))
    symbol = declarations(given)[name].symbol or rf"\text{{{name.replace('_', ' ')}}}" + (
        f"_{{{positions}}}" if index else ""
    )
    return Math(re.sub(r"#(\d)", lambda slot: str(index[int(slot[1]) - 1] + 1), symbol) + f" = {numbers.latex(value)}")
