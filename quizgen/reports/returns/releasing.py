"""`quizgen release`: let settled students see their marked scripts behind their links, or take that back.

A release names the fingerprint of the marks, so a student sees no mark that came after it.
"""

import json
import time
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from quizgen.errors import InputError
from quizgen.exams import links
from quizgen.exams.deadlines import window
from quizgen.exams.drafts import is_past
from quizgen.exams.entries import Decision
from quizgen.exams.exam import Exam, Variant
from quizgen.exams.releases import releases
from quizgen.exams.scheme import Scheme, read_scheme
from quizgen.exams.sittings import HostedSitting, Sittings, is_hosted
from quizgen.grading.results import Results, StudentResult
from quizgen.intake.filing import exam_at_hand
from quizgen.reports.returns.copies import CopiedResult
from quizgen.reports.returns.returning import Returned, return_scripts
from quizgen.reports.runs import Run

NO_LINK = "with no roster, only a sitting in the browser tells whose a link is"


@dataclass(frozen=True)
class Released:
    returned: Returned
    students: Sequence[str]
    """All whose links now show their present marks."""
    new: Sequence[str]
    """Those of them who could not see these marks before."""
    left_out: Mapping[str, str]
    """Why each of the others is not among them."""
    held_for: Sequence[str]
    """Who can still sit a question whose solution a script that was left out would show."""

    def data(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("students", "new", "left_out", "held_for")}


def release(run: Run, *, anyway: bool) -> Released:
    """`run` must ask for `copies` in both formats. With `anyway`, no script is held back for those still to sit."""
    returned, instructor = return_scripts(run), run.folder / "instructor"
    ready = [each for each in returned.results.students if isinstance(each, CopiedResult) and not each.fault]
    with exam_at_hand(run.folder) as (exam, record):
        decisions, hosted = record.decisions("release", "extension"), _hosted_sittings(exam, instructor)
        earlier, left_out, held_for = releases(decisions), dict(returned.left_out), dict[str, None]()
        to_sit = _still_to_sit(exam, read_scheme(exam, instructor), decisions, hosted, returned.results)
        for result in ready:
            is_out = anyway or result.student.id in earlier  # They have seen the solutions already.
            problems = set() if is_out else _problems(exam.by_code[result.variant])
            if not exam.students and not _sat_by_link(exam, result, hosted):
                left_out[result.student.id] = NO_LINK
            elif others := [who for who, theirs in to_sit.items() if theirs & problems]:
                left_out[result.student.id] = "others can still sit one of its questions"
                held_for |= dict.fromkeys(others)
        shown = [result for result in ready if result.student.id not in left_out]
        seen = {student: decision.value for student, decision in earlier.items()}
        new = [result for result in shown if seen.get(result.student.id) != result.fingerprint]
        record.decide(Decision("release", result.student.id, result.variant, result.fingerprint) for result in new)
    return Released(returned, _ids(shown), _ids(new), left_out, list(held_for))


def _ids(results: Iterable[StudentResult]) -> list[str]:
    return [result.student.id for result in results]


def _hosted_sittings(exam: Exam, instructor: Path) -> dict[str, HostedSitting]:
    """By their papers' codes."""
    if not is_hosted(instructor):
        return {}
    with Sittings(instructor, exam.id) as hosted:
        return {sitting.variant: sitting for sitting in hosted.all()}


def _sat_by_link(exam: Exam, result: StudentResult, hosted: Mapping[str, HostedSitting]) -> bool:
    sitting = hosted.get(result.variant)
    return sitting is not None and exam.student_key(sitting.student) == exam.student_key(result.student.id)


def _still_to_sit(
    exam: Exam, scheme: Scheme, extensions: Sequence[Decision], hosted: Mapping[str, HostedSitting], results: Results
) -> dict[str, set[str]]:
    """The problems of each student who is in a sitting, or has handed nothing in and is not too late to."""
    answered = (result for result in results.students if any(q.by != "nobody yet" for q in result.questions))
    graded = {result.student.id if exam.students else result.variant for result in answered}
    found = {}
    for variant in links.linked_papers(exam).values():
        sitting, who = hosted.get(variant.code), variant.student.id or variant.code
        student = sitting.sitter(variant.student) if sitting else variant.student
        own = window(scheme.terms, scheme.duration, student, extensions)
        if sitting:
            can_sit = sitting.ended is None and not is_past(sitting.deadline(own), time.time())
        else:
            can_sit = who not in graded and not own.is_closed(datetime.now(UTC))
        if can_sit:
            found[who] = _problems(variant)
    return found


def _problems(variant: Variant) -> set[str]:
    """What two papers have in common if a solution of one gives away the other's. Shuffled choices leave the prompt."""
    asked = ([stored["exercise"], stored["given"].get("prompt") or stored["given"]] for stored in variant.questions)
    return {json.dumps(problem, sort_keys=True) for problem in asked}


def take_back(folder: Path, students: Sequence[str]) -> list[str]:
    """End the release for these students, or for everyone. Returns for whom."""
    with exam_at_hand(folder) as (exam, record):
        standing = {exam.student_key(student): student for student in releases(record.decisions("release"))}
        for typed in students:
            if exam.student_key(typed) not in standing:
                raise InputError("nothing is released to this student", typed[:80])
        taken = list(dict.fromkeys(standing[key] for key in map(exam.student_key, students or standing.values())))
        record.decide(Decision("release", student) for student in taken)
    return taken
