"""Bring a hosted exam's ended sittings into its record, each exactly once.

Whoever holds the record's lock does this, so it needs no server. Nothing marks a hand-in as filed but the record itself,
which knows it by its digest: a run that is killed half-way, or a record restored from a copy, only leaves it for next time.
"""

import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from quizgen.errors import InputError
from quizgen.exams.deadlines import window
from quizgen.exams.drafts import is_past
from quizgen.exams.entries import HOST, Decision, Submission
from quizgen.exams.exam import Exam
from quizgen.exams.record import ExamRecord
from quizgen.exams.scheme import read_terms
from quizgen.exams.sittings import HandedIn, Sittings, is_hosted
from quizgen.intake.inbox import Upload
from quizgen.intake.submissions import read_scripts


def take_in(exam: Exam, record: ExamRecord, instructor: Path) -> None:
    """End the sittings whose time is up, file all that have ended, and withdraw those that have been reopened."""
    if not is_hosted(instructor):
        return
    with Sittings(instructor, exam.id) as sittings:
        end(sittings, overdue(exam, sittings, instructor, record.decisions("extension")))
        filed = record.numbers()
        for hand_in in outstanding(sittings, record):
            number = filed.get(hand_in.digest) or _file(exam, record, hand_in, sittings.data(hand_in))
            if hand_in.is_replaced:
                record.decide([Decision("withdrawal", value=str(number), why="The sitting was reopened.")])


def overdue(exam: Exam, sittings: Sittings, instructor: Path, extensions: Sequence[Decision]) -> dict[str, float]:
    """When each sitting that should have ended did, by its variant. One whose paper has been redrawn ends now.

    While marking.toml has a fault the times are not known, so none ends by them; `grade` reports the fault.
    """
    now, unended = time.time(), sittings.unended()
    ends = {each.variant: now for each in unended if each.variant in (old.code for old in exam.redrawn)}
    with suppress(InputError):
        terms = read_terms(exam, instructor)
        for each in (each for each in unended if each.variant in exam.by_code):
            student = each.sitter(exam.by_code[each.variant].student)
            deadline = each.deadline(window(terms, exam.paper.duration, student, extensions))
            if deadline and is_past(deadline, now):
                ends[each.variant] = deadline
    return ends


def end(sittings: Sittings, ends: dict[str, float]) -> None:
    """End these sittings at these times, unless their students have just done so."""
    with sittings.transaction():
        for variant, ended in ends.items():
            if (sitting := sittings.of(variant)) and sitting.ended is None:
                # The due time may have been moved back to before a change that had been taken.
                sittings.put(replace(sitting, ended=max(ended, sitting.saved)))


def outstanding(sittings: Sittings, record: ExamRecord) -> list[HandedIn]:
    """The hand-ins that the record lacks, or still counts though they have been replaced."""
    numbers, withdrawn = record.numbers(), record.withdrawals()
    return [
        each
        for each in sittings.hand_ins()
        if each.digest not in numbers or (each.is_replaced and numbers[each.digest] not in withdrawn)
    ]


def _file(exam: Exam, record: ExamRecord, hand_in: HandedIn, data: bytes) -> int:
    name = f"sitting-{hand_in.variant}{f'-{hand_in.round}' if hand_in.round > 1 else ''}.json"
    upload = Upload(name, f"{HOST} {hand_in.variant}", is_own=False, data=data)
    submission = Submission(name, upload.origin, hand_in.digest, is_own=False, received=hand_in.time)
    return record.submit(submission, data, read_scripts(exam, upload))
