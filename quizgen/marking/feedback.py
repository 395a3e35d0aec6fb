"""Say what went wrong, at the first place where it did."""

from collections.abc import Iterator, Mapping

from quizgen.core.parts import Part, Place
from quizgen.marking.attempt import Attempt
from quizgen.marking.diagnosis import Diagnosis
from quizgen.marking.marks import Guidance, Marks, PartMarks
from quizgen.marking.policy import Verdict
from quizgen.marking.slips import SLIPS, name_slip
from quizgen.marking.trivial import is_beyond_a_slip, is_rounded_to_zero
from quizgen.messages import Math, Message, plain_text


def explained(
    parts: Mapping[str, PartMarks],
    attempt: Attempt,
    verdicts: Mapping[Place, Verdict],
    diagnosis: Diagnosis | None,
    trivial: frozenset[Place],
    *,
    is_earned: bool,
) -> Marks:
    transcript = attempt.transcript
    wrong = {place for place, verdict in verdicts.items() if verdict == Verdict.WRONG}
    slips = attempt.in_order(wrong | attempt.stopped | transcript.skipped | {place for place, _ in transcript.surplus})
    messages, name = [], None
    if slips:
        if diagnosis and diagnosis.name:
            name = diagnosis.name
            messages.append(diagnosis.feedback)
        elif slips[0] in wrong and (targets := attempt.written.targets.get(slips[0])):
            kind = attempt.problem.parts[slips[0][0]].kind
            if name := name_slip(kind, transcript.entries[slips[0]], targets[0], attempt.digits):
                messages.append(SLIPS[name])
        messages += _follow_through(attempt, verdicts, trivial, is_earned=is_earned)
    remarks = list(_wrong_fixed_cells(parts, attempt))
    if Verdict.IMPRECISE in verdicts.values() or (
        slips and slips[0] in wrong and is_rounded_to_zero(attempt, slips[0])
    ):
        remarks.append(
            Message("Some values are cut too short: give %(digits)s significant digits.", digits=attempt.digits)
        )
    unreadable = [
        _complaint(attempt.problem.parts[part], marks.unreadable) for part, marks in parts.items() if marks.unreadable
    ]
    told, pointed = ([_first_slip(attempt, place, tells=tells) for place in slips[:1]] for tells in (True, False))
    guidance = Guidance((*pointed, *messages), tuple(remarks), frozenset(attempt.stopped))
    return Marks(parts, (*told, *messages, *remarks, *unreadable), slips[0] if slips else None, name, guidance)


def _complaint(part: Part, reason: Message) -> Message:
    """Why a part cannot be read. The value `unread` is not printed: it tells which part the message is about."""
    if plain_text(part.prompt).endswith((".", "?", "!", ":", "。", "？", "！", "：")):
        return Message("%(part)s %(reason)s", part=part.prompt, reason=reason, unread=part.name)
    return Message("%(part)s: %(reason)s", part=part.prompt, reason=reason, unread=part.name)


def _first_slip(attempt: Attempt, place: Place, *, tells: bool) -> Message:
    """Where it is; and if it `tells`, the right value."""
    part, transcript = attempt.problem.parts[place[0]], attempt.transcript
    step = part.cell_name(place[1])
    if any(place == before for before, _ in transcript.surplus):
        return Message("The first slip is a row too many, where %(step)s should stand.", step=step)
    if place in transcript.skipped:
        return Message("The first slip is a missing row: %(step)s is left out.", step=step)
    if place in attempt.stopped:
        return Message("The run stops too early: it should go on to %(step)s.", step=step)
    targets = attempt.key.targets.get(place) or attempt.written.targets.get(place)
    if not targets:
        return Message("The first slip is at %(step)s: the run has ended by then.", step=step)
    entry = transcript.entries[place].quotation.replace("-", "−")
    is_the_only_step = len(attempt.problem.parts) == 1 and not part.axes
    if not tells and is_the_only_step:
        return Message("You answered %(entry)s, which is not right.", entry=entry)
    if not tells:
        return Message("The first slip is at %(step)s, where you wrote %(entry)s.", step=step, entry=entry)
    target = Math(part.kind.latex(attempt.problem.shown(place, targets[0])))
    if is_the_only_step:
        return Message("You wrote %(entry)s, but the answer is %(target)s.", entry=entry, target=target)
    return Message(
        "The first slip is at %(step)s: you wrote %(entry)s, but it should be %(target)s.",
        step=step,
        entry=entry,
        target=target,
    )


def _wrong_fixed_cells(parts: Mapping[str, PartMarks], attempt: Attempt) -> Iterator[Message]:
    """A word on the first wrong cell of each part among those that the method fixes."""
    for name, marks in parts.items():
        part = attempt.problem.parts[name]
        wrong = [index for index in part.fixed if index in marks.cells and marks.cells[index].verdict == Verdict.WRONG]
        for index in wrong[:1]:
            yield Message(
                "%(step)s is always %(target)s. That cell carries no marks.",
                step=part.cell_name(index),
                target=Math(part.kind.latex(part.fixed[index])),
            )


def _follow_through(
    attempt: Attempt, verdicts: Mapping[Place, Verdict], trivial: frozenset[Place], *, is_earned: bool
) -> Iterator[Message]:
    if Verdict.CARRIED in verdicts.values():
        yield Message("Steps marked as carried follow correctly from your own earlier values.")
    elif not is_earned and any(v == Verdict.WRONG and place not in attempt.misfits for place, v in verdicts.items()):
        yield Message("Too many steps are wrong for the ones that follow from them to earn credit.")
    dead_ends = [place for place in attempt.misfits[:-1] if place in trivial or not _is_possible(attempt, place)]
    if any(is_beyond_a_slip(attempt, place) for place in dead_ends[:1]):
        yield Message("No credit is carried from a formula that is wrong in more ways than one slip explains.")
    elif any(verdicts[place] == Verdict.WRONG for place in dead_ends):
        yield Message("No credit is carried from a value that is impossible or makes the rest trivial.")


def _is_possible(attempt: Attempt, place: Place) -> bool:
    return attempt.problem.parts[place[0]].kind.is_possible(attempt.transcript.entries[place].value)
