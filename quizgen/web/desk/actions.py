"""Put what a marker has decided into the record, unless somebody has decided otherwise since their screen was made."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path

from quizgen.errors import InputError
from quizgen.exams.entries import DESK, Contents, Decision, Submission
from quizgen.exams.exam import Exam
from quizgen.exams.record import ExamRecord, locked_record
from quizgen.web.desk.markers import Marker

MATTERS = {
    "answer": "mark", "blank": "mark", "cross": "mark", "score": "mark", "share": "mark",
    "rubric": "mark", "comment": "comment",
    "choice": "script", "variant": "script", "owner": "script", "placement": "page", "line": "line", "reply": "reply",
    "extension": "extension", "acceptance": "acceptance",
}  # fmt: skip
"""Decisions of kinds that share a word here may contradict each other."""


@dataclass(frozen=True)
class Change:
    """Decisions on one thing, which are kept or refused together. The marker saw the record's first `seen` decisions."""

    decisions: Sequence[Decision]
    seen: int


def change(seen: int, *decisions: Decision, writing: tuple[str, str] = ("", "")) -> Change:
    """`writing` is a field and its token, if the decisions are to hold only for what is written there now."""
    field, token = writing
    return Change([*decisions, *[Decision("sighting", decisions[0].student, field, token)] * bool(token)], seen)


def save(path: Path, exam: Exam, marker: str, summary: str, changes: Sequence[Change]) -> list[Decision]:
    """Store one action, and return for each change that is refused the decision that got there first.

    A change that is sent twice is stored once. `summary` says what was done; `{count}` in it stands for the number
    of changes that were stored.
    """
    refused, fresh = list[Decision](), list[Change]()
    with locked_record(path) as record:
        later = _later(record, exam, changes)
        for each in changes:
            wanted = [decision for decision in each.decisions if decision.kind in MATTERS]
            since = (old for number, old in later[_owner(exam, wanted[0])] if number > each.seen)
            rivals = [old for old in since if any(_is_about_the_same(exam, old, new) for new in wanted)]
            if not rivals:
                fresh.append(each)
            elif list(map(_gist, rivals[-len(wanted) :])) != list(map(_gist, wanted)):
                refused.append(max(reversed(rivals), key=lambda old: old.kind != "comment"))
        if fresh:
            name, now = summary.replace("{count}", str(len(fresh))), datetime.now(UTC).isoformat()
            decisions = [replace(d, why=f"{marker} at {DESK}") for each in fresh for d in each.decisions]
            record.submit(Submission(name, DESK, "", True, now, marker=marker), None, Contents(decisions=decisions))
    return refused


def _owner(exam: Exam, decision: Decision) -> str:
    """The key of the student whose marks it is about. One on whose a paper or a page is may concern any."""
    return "" if MATTERS[decision.kind] in ("script", "page") else exam.student_key(decision.student)


def _later(record: ExamRecord, exam: Exam, changes: Sequence[Change]) -> dict[str, list[tuple[int, Decision]]]:
    """By owner, the numbered decisions that may have come after a change's screen was made."""
    seen, owners = (
        min((each.seen for each in changes), default=0),
        {_owner(exam, each.decisions[0]) for each in changes},
    )
    names = [name for name in record.students_decided(seen) if "" in owners or exam.student_key(name) in owners]
    later: dict[str, list[tuple[int, Decision]]] = defaultdict(list)
    for number, decision in record.numbered_decisions(list(MATTERS), seen, names).items():
        later[_owner(exam, decision)].append((number, decision))
    return later


def _gist(decision: Decision) -> tuple[str, ...]:
    return decision.kind, decision.field, decision.value, decision.student


def _is_about_the_same(exam: Exam, old: Decision, new: Decision) -> bool:
    matter = MATTERS[new.kind]
    if MATTERS[old.kind] != matter:
        return False
    if matter == "line":  # Two markers may each add a line.
        return old.field == new.field and (not new.field.endswith("/") or old.value == new.value)
    if matter == "page":
        return old.field == new.field
    if matter == "script" and old.kind == new.kind != "choice" and (old.field, old.value) == (new.field, new.value):
        return True
    shorter, longer = sorted([f"{old.field}.", f"{new.field}."], key=len)
    is_one_place = matter == "script" or (longer.startswith(shorter) if matter == "mark" else shorter == longer)
    return is_one_place and exam.student_key(old.student) == exam.student_key(new.student)


def undo(path: Path, marker: Marker, number: int) -> tuple[Submission, list[Decision]]:
    """Withdraw an action, if that has not been done; give it, and what it had decided."""
    with locked_record(path) as record:
        action = next((each for each in record.actions(up_to=number) if each.number == number), None)
        if not action or not (marker.is_lead or action.marker == marker.name):
            raise InputError("only your own actions can be undone from this link")
        if number not in record.withdrawals():
            record.decide([Decision("withdrawal", value=str(number), why=f"undone at {DESK}")], marker.name)
        return action, record.decided_in(number)
