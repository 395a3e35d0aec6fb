"""The marking policy: from typed answers to verdicts."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from quizgen.answers.numeric import Number
from quizgen.answers.tables import Index, Unread
from quizgen.core.exercise import Problem
from quizgen.core.parts import Part, Place
from quizgen.marking import feedback
from quizgen.marking.attempt import Attempt, best_reading
from quizgen.marking.diagnosis import Diagnosis, diagnose
from quizgen.marking.marks import Cell, Marks, PartMarks
from quizgen.marking.policy import Verdict
from quizgen.marking.replay import Carry
from quizgen.marking.script import Reading, read_script
from quizgen.marking.trivial import trivialising

FREE_WRONG_STEPS = 2


def mark(problem: Problem, answers: Mapping[str, Any], asked: Sequence[str], digits: int = 3) -> Marks:
    """Mark the `asked` parts. Answers to other parts count as working that later steps may follow from."""
    reading = read_script(problem, answers, digits)
    plain = Attempt(problem, reading.script, digits)
    if barred := plain.misfits and trivialising(plain):
        plain = replace(plain, script=replace(plain.script, barred=barred))
    attempt = best_reading(plain)

    errors = attempt.errors - len(attempt.within_rounding & set(attempt.misfits))
    diagnosis = diagnose(plain, attempt.within_rounding, errors) if errors else None
    if diagnosis and diagnosis.explained & plain.script.barred:
        attempt = best_reading(
            replace(plain, script=replace(plain.script, barred=plain.script.barred - diagnosis.explained))
        )

    verdicts = _verdicts(attempt)
    followed = {place for place in verdicts if place not in attempt.key.fits and place not in attempt.key.coarse}
    is_earned = _earns_follow_through(attempt, verdicts, diagnosis)
    if not is_earned:
        verdicts |= {place: Verdict.WRONG for place in followed if verdicts[place] != Verdict.CORRECT}

    parts = {name: _part_marks(problem.parts[name], reading, attempt, verdicts) for name in asked}
    return feedback.explained(parts, attempt, verdicts, diagnosis, is_earned=is_earned)


def _verdicts(attempt: Attempt) -> dict[Place, Verdict]:
    verdicts = dict.fromkeys(attempt.script.entries, Verdict.CORRECT)
    for place in attempt.unmatched:
        if place not in attempt.within_rounding:
            verdicts[place] = Verdict.WRONG if place in attempt.misfits else Verdict.IMPRECISE
    if Verdict.WRONG in verdicts.values() or attempt.stopped:
        accepted = attempt.replay(Carry.ACCEPTED)
        for place, verdict in verdicts.items():
            is_own = (
                place in attempt.key.fits or place in accepted.fits or _is_untouched(attempt, accepted.targets, place)
            )
            if verdict == Verdict.CORRECT and not is_own:
                verdicts[place] = Verdict.CARRIED
    return verdicts


def _is_untouched(attempt: Attempt, targets: Mapping[Place, list[Any]], place: Place) -> bool:
    """Whether no wrong entry moves the target of an entry that honest rounding explains."""
    if place not in attempt.within_rounding or place not in targets or place not in attempt.written.targets:
        return False
    kind = attempt.problem.parts[place[0]].kind
    return kind.matches(attempt.written.targets[place][0], targets[place][0], attempt.digits)


def _earns_follow_through(attempt: Attempt, verdicts: Mapping[Place, Verdict], diagnosis: Diagnosis | None) -> bool:
    slips = {_slip_behind(attempt, place) for place, verdict in verdicts.items() if verdict == Verdict.WRONG}
    wrong = len(slips) + attempt.errors - len(attempt.misfits)
    if diagnosis:
        wrong = min(wrong, 1 + diagnosis.unexplained)
    parts = attempt.problem.parts
    right = sum(verdict == Verdict.CORRECT and parts[name].kind.numeric for (name, _), verdict in verdicts.items())
    is_invented = attempt.script.barred and attempt.script.barred & trivialising(attempt)
    return wrong <= max(0 if is_invented else FREE_WRONG_STEPS, right)


def _slip_behind(attempt: Attempt, place: Place) -> object:
    """One wrong number, copied into several cells of a row that all have the same right value, is one slip."""
    name, index = place
    value, targets = attempt.script.entries[place].value, attempt.written.targets.get(place)
    if targets and len(index) == 2 and isinstance(attempt.problem.parts[name].kind, Number):
        return name, index[0], value, f"{float(targets[0]):.9e}"
    return place


def _part_marks(part: Part, reading: Reading, attempt: Attempt, verdicts: Mapping[Place, Verdict]) -> PartMarks:
    typed = reading.cells.get(part.name, {})
    unread = [cell.reason for index, cell in typed.items() if isinstance(cell, Unread) and index not in part.fixed]
    reason = reading.refused.get(part.name) or next(iter(unread), None)
    unread_steps = {part.step_of(index) for index, cell in typed.items() if isinstance(cell, Unread)}

    def cell(index: Index) -> Cell:
        place = part.name, part.step_of(index)
        if index in part.fixed:
            return Cell(Verdict.CORRECT, str(part.kind.plain(part.fixed[index])), counts=False)
        if place in verdicts:
            text = typed[index].text if index in typed and not part.is_run else attempt.script.entries[place].text
            return Cell(verdicts[place], text, counts=place[1] == index)
        if place in attempt.script.skipped or place in attempt.stopped:
            return Cell(Verdict.WRONG)
        is_unread = part.name in reading.refused or place[1] in unread_steps
        text = typed[index].text if index in typed and is_unread else ""
        return Cell(Verdict.UNREADABLE if is_unread else Verdict.BLANK, text, counts=place[1] == index)

    if not part.is_run:
        return PartMarks({index: cell(index) for index in part.indices()}, unreadable=reason)
    written = attempt.script.lengths.get(part.name, 0)
    is_cut = (part.name, (written,)) in attempt.stopped
    length = len(attempt.problem.sketch.cells(part.name))
    rows = [cell(index) for index in part.indices(written + is_cut or min(length, 1 + len(part.fixed)))]
    for (name, (row,)), entry in reversed(attempt.script.surplus):
        if name == part.name:
            rows.insert(row, Cell(Verdict.WRONG, entry.text))
    return PartMarks({(n,): row for n, row in enumerate(rows)}, max(length - len(rows), 0) if is_cut else 0, reason)
