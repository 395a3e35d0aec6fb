"""Name the one mistake that explains a script's wrong steps, where the evidence is strong."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np

from quizgen.answers import numbers
from quizgen.answers.tables import Index
from quizgen.core.givens import declarations, given_numbers, with_number
from quizgen.core.parts import Place
from quizgen.marking.attempt import Attempt
from quizgen.marking.replay import Carry
from quizgen.marking.slips import SLIPS, name_slip
from quizgen.messages import Math, Message, as_message

STEPS_FOR_A_LISTED_MISTAKE = 1
"""An exercise lists few mistakes, so one computed value that agrees with one of them is no accident."""
STEPS_FOR_A_FITTED_CAUSE = 2
"""Some misread number can be found for almost any one wrong value. Only a second value puts it to the test."""
STEPS_THAT_ARE_NO_LUCK = 3
"""Labels and choices agree by luck, but seldom this many."""
EXPLAINED_FOR_EACH_CONTRADICTED = 2
"""A cause may make a right step look wrong, as students are not consistent, if it explains over twice as many."""
SLIPS_BESIDE_A_MISTAKE = 2
"""A cause may leave this many wrong steps unexplained, or as many as it explains."""
FEW_LEFT = 3
"""Rounding replays are costly: they are run for a cause that leaves so few steps, or that explains the first."""
MOST_CELLS_OF_A_MISREADING = 12
"""A script with more wrong numbers than this has worse faults than one misread given."""
MOST_GIVENS_TRIED = 60
"""Each given costs a few replays."""
SECANT_STEPS = 3
"""One finds the misread value where a step is linear in it, one confirms it, and one allows for a curve."""
MOST_GRAINS = 10_000
"""A value that lies more units of its last digit than this from the printed one is no misreading of it."""


@dataclass(frozen=True)
class Diagnosis:
    """A recognised mistake, the wrong steps that it explains, and how many it leaves."""

    name: str
    feedback: Message
    explained: frozenset[Place]
    unexplained: int


def diagnose(plain: Attempt, rounded: set[Place], errors: int, trivial: frozenset[Place]) -> Diagnosis | None:
    """The diagnosis of the script as typed, given the entries that `rounded` honestly and the fewest `errors` found.

    `plain` carries from every possible value. A listed mistake may well give `trivial` ones, and what merely follows
    from those is no evidence for it.
    """
    wrong = (set(plain.misfits) | plain.stopped) - rounded
    for candidates in (_listed, _transposed, partial(_misread, errors=errors, trivial=trivial)):
        found = [
            diagnosis
            for name, feedback, attempt, least in candidates(plain, wrong)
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
    if wrong <= attempt.transcript.entries.keys() - written.fits.keys() - written.coarse:
        return None
    left = (set(attempt.misfits) | attempt.stopped) - rounded
    if left and len(left) < len(wrong) and (len(left) <= FEW_LEFT or attempt.in_order(wrong)[0] not in left):
        left -= attempt.reached(left)
    explained, contradicted = wrong - left, left - wrong
    telling = [place for place in explained if not attempt.problem.parts[place[0]].kind.guessable]
    is_strong = len(telling) >= least or len(explained) >= STEPS_THAT_ARE_NO_LUCK
    if (
        is_strong
        and EXPLAINED_FOR_EACH_CONTRADICTED * len(contradicted) < len(explained)
        and len(left) <= max(len(explained), SLIPS_BESIDE_A_MISTAKE)
        and len(left) < len(wrong)
    ):
        return Diagnosis(name, feedback, frozenset(explained), len(left))
    return None


def _listed(plain: Attempt, wrong: set[Place]) -> Iterator[Candidate]:
    for mistake in plain.problem.mistakes:
        yield mistake.name, as_message(mistake.feedback), replace(plain, mistake=mistake), STEPS_FOR_A_LISTED_MISTAKE


def _transposed(plain: Attempt, wrong: set[Place]) -> Iterator[Candidate]:
    for name in sorted({name for name, _ in wrong}):
        part = plain.problem.parts[name]
        if len(part.shape) == 2 and part.shape[0] == part.shape[1] and not part.symmetric:
            entries = {
                (n, index[::-1] if n == name else index): e for (n, index), e in plain.transcript.entries.items()
            }
            flipped = replace(plain, transcript=replace(plain.transcript, entries=entries))
            if not any(place[0] == name for place in flipped.misfits):
                yield "transposed-table", SLIPS["transposed-table"], flipped, STEPS_FOR_A_FITTED_CAUSE


def _misread(plain: Attempt, wrong: set[Place], errors: int, trivial: frozenset[Place]) -> Iterator[Candidate]:
    """Each misreading of one given that would make the first wrong number right, unless something simpler would."""
    entries = plain.transcript.entries
    computed = [place for place in plain.misfits if place in wrong and _flat(entries[place].value) is not None]
    if not STEPS_FOR_A_FITTED_CAUSE <= len(computed) <= MOST_CELLS_OF_A_MISREADING:
        return
    if errors == 1 or computed[0] in trivial or computed[0] not in plain.written.targets:
        return
    if _has_simpler_cause(plain, computed):
        return
    for name, index, guess in _misreadings(plain, computed[0]):
        given = with_number(plain.problem.given, name, index, guess)
        feedback = Message("This is what %(misreading)s would give.", misreading=_misreading(given, name, index, guess))
        yield "misread-given", feedback, replace(plain, given=given), STEPS_FOR_A_FITTED_CAUSE


def _has_simpler_cause(plain: Attempt, wrong: list[Place]) -> bool:
    """Whether these wrong numbers are one slip and what follows from it, one slip of the pen repeated, or two swapped."""
    blind = plain.replay(Carry.BLINDLY, until=wrong)
    slips = [place for place in wrong if place not in blind.fits and place not in blind.coarse]
    if len(slips) < STEPS_FOR_A_FITTED_CAUSE:
        return True
    if not blind.targets.keys() >= set(slips):
        return False
    found = [(plain.problem.parts[p[0]].kind, plain.transcript.entries[p], blind.targets[p][0]) for p in slips]
    names = {name_slip(kind, entry, target, plain.digits) for kind, entry, target in found}
    if len(names) == 1 and None not in names:
        return True
    (kind, first, its_target), (_, second, target), *others = found
    if others or slips[0][0] != slips[1][0]:
        return False
    return kind.matches(first.value, target, plain.digits) and kind.matches(second.value, its_target, plain.digits)


def _misreadings(plain: Attempt, place: Place) -> Iterator[tuple[str, Index, Fraction]]:
    """For each given, the value that would make the entry at `place` right, if a reader could have seen it."""
    problem, targets = plain.problem, plain.written.targets[place]
    givens = list(given_numbers(problem.given))[:MOST_GIVENS_TRIED]
    entered = _flat(plain.transcript.entries[place].value)
    before = _flat(targets[plain.transcript.choices.get(("choice", place), 0) % len(targets)])
    item = int(np.abs(entered - before).argmax())
    for name, index, value in givens:
        grain = Fraction(1, int(np.lcm.reduce([other.denominator for field, _, other in givens if field == name])))
        guess, known = value + grain, (value, before[item])
        for _ in range(SECANT_STEPS):
            given = with_number(problem.given, name, index, guess)
            moved = replace(plain, given=given).replay(Carry.WRITTEN, until=[place]).targets.get(place)
            if not moved or _flat(moved[0]).shape != entered.shape or (after := _flat(moved[0])[item]) == known[1]:
                break
            step = float(guess - known[0]) * (entered[item] - after) / (after - known[1])
            if not abs(step / grain) < MOST_GRAINS:
                break
            better = guess + round(step / grain) * grain
            if better == guess and declarations(given)[name].allows(guess):
                yield name, index, guess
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
