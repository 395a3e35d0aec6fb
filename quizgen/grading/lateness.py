"""What one student's lateness costs them, and what about it waits for a person."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from quizgen.answers.fields import part_of
from quizgen.exams.review import Note, waiting
from quizgen.grading.dossiers import Dossier
from quizgen.grading.results import QuestionResult
from quizgen.grading.scripts import HandIn
from quizgen.papers.points import points_text

LIFT = "`quizgen extend` lifts that."


def late_penalty(dossier: Dossier, questions: Sequence[QuestionResult]) -> tuple[Fraction, list[Note]]:
    """The points to take off, and the notes on them.

    The penalty is a share of the paper's points, but never more than the late script earned: a question that it does
    not answer keeps whatever the instructor has entered.
    """
    if not dossier.rivals:
        return Fraction(0), []
    script = dossier.rivals[0]
    answered = {field.partition(".")[0] for field in script.answers}
    at_stake = sum((q.score for n, q in enumerate(questions, 1) if f"q{n}" in answered), Fraction(0))
    penalty = min(at_stake, script.handed_in.share * sum(question.points for question in questions))
    return penalty, [*_on_the_script(dossier, script, is_moot=not at_stake), *_on_the_others(dossier)]


def _on_the_script(dossier: Dossier, script: HandIn, *, is_moot: bool) -> Iterator[Note]:
    """Where the script earned nothing, its time `is_moot`."""
    handed_in, student, where = script.handed_in, dossier.student.id, script.script.place
    facts = _facts(script)
    if is_moot:
        if handed_in.late:
            yield Note("late script", facts, student, where)
    elif handed_in.doubt:
        yield waiting("unclear time", f"{facts} {handed_in.doubt}", student, where)
    elif handed_in.share and not handed_in.window.penalty:
        message = (
            f"{facts} The paper has no late_penalty: set one in marking.toml, use `quizgen extend`, or accept this."
        )
        yield waiting("late script", message, student, where)
    elif handed_in.share and _is_retyped(dossier, script):
        message = f"{facts} But you have entered all of its answers yourself; if those came in time, {LIFT}"
        yield waiting("late script", message, student, where)
    elif handed_in.late:
        yield Note("late script", facts, student, where)
    elif handed_in.time and not handed_in.is_judged and not script.paper and handed_in.window.cost(handed_in.time):
        message = "This table has no column of times, such as Timestamp, so it counts as in time."
        yield Note("untimed script", message, student, where)


def _on_the_others(dossier: Dossier) -> Iterator[Note]:
    for rival in dossier.rivals[1:]:
        if rival.is_void:
            message = f"{_facts(rival)} Script {dossier.rivals[0].script.number} counts in its place."
            yield Note("late script", message, dossier.student.id, rival.script.place)


def _is_retyped(dossier: Dossier, script: HandIn) -> bool:
    """Whether the instructor's entries replace the whole script, as those of a paper that was handed in too would."""
    entered = {decision.field for decision in dossier.decided("answer", "blank")}
    return all(field in entered or part_of(field) in entered for field in script.answers)


def _facts(script: HandIn) -> str:
    handed_in = script.handed_in
    if not handed_in.time or not handed_in.late:
        return "For now it counts as in time."
    cost = f"costs {points_text(100 * handed_in.share)}% of the points" if handed_in.share else "costs nothing"
    outcome = "is not taken, and earns nothing" if handed_in.is_refused else cost
    return f"Handed in at {handed_in.window.text(handed_in.time)}, {handed_in.delay.plain()} late, it {outcome}."
