"""Which marked script each student has been allowed to see."""

from collections.abc import Iterable

from quizgen.exams.entries import Decision


def releases(decisions: Iterable[Decision]) -> dict[str, Decision]:
    """Each student's last release, unless it has been taken back. `decisions` may be of any kind."""
    last = {decision.student: decision for decision in decisions if decision.kind == "release"}
    return {student: decision for student, decision in last.items() if decision.value}
