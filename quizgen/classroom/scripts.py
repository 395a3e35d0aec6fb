"""From submissions to one script a student: whose each is, which one counts, and what in it may be trusted."""

import re
import warnings
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from fractions import Fraction
from typing import Any

from quizgen.answers.tables import as_text
from quizgen.classroom import codes
from quizgen.classroom.exam import Exam, Variant
from quizgen.classroom.review import Kind, Note
from quizgen.classroom.roster import Student, id_key
from quizgen.classroom.sheets import DateText, cleaned
from quizgen.classroom.submissions import SCORE, Column, Submission
from quizgen.core.reading import rational
from quizgen.errors import InputError
from quizgen.papers.question import Record

TICK = re.compile(r"[✓✔☑✅√]\ufe0f?|ok|tick", re.IGNORECASE)
DATE_SERIAL = re.compile(r"4[5-9]\d{3}")
MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
EXCEL_DAMAGE = re.compile(
    rf"\d\d?[-. ]+{MONTH}(?:[- ]\d+)?|{MONTH}[- ]\d+|(?:\d{{4}}年)?\d\d?月(?:\d\d?日)?|#(?:name\?|value!|ref!|div/0!)"
    r"|(?:\d\d?([-/.])\d\d?\1(?:19|20)\d\d|(?:19|20)\d\d([-/.])\d\d?\2\d\d?)(?:[ T][\d:]+)?|\d\d?:\d\d(?::\d\d)?(?: [ap]m)?",
    re.IGNORECASE,
)


@dataclass
class Script:
    student: Student
    variant: Variant
    is_enrolled: bool
    answers: dict[Column, Any] = field(default_factory=dict)
    ticks: set[Column] = field(default_factory=set)
    hand_marks: dict[int, Fraction] = field(default_factory=dict)
    """The share of a question's points."""
    damaged: dict[Column, str] = field(default_factory=dict)


class Registry:
    """Sorts submissions into scripts, and notes for review whatever it has to decide."""

    def __init__(self, exam: Exam, counts: str, review: list[Note]) -> None:
        self.exam, self.counts, self.review = exam, counts, review
        named = [variant for variant in exam.variants if variant.student.id]
        self.assigned = {id_key(v.student.email): v for v in named if v.student.email} | {
            id_key(v.student.id): v for v in named
        }

    def scripts(self, submissions: Sequence[Submission]) -> list[Script]:
        """In the order of the papers, then of arrival."""
        groups: dict[str, list[Submission]] = {id_key(student.id): [] for student in self.exam.students}
        for submission in submissions:
            assigned = self.assigned.get(id_key(submission.student))
            if submission.student:
                groups.setdefault(id_key(assigned.student.id if assigned else submission.student), []).append(
                    submission
                )
            else:
                self._note("unknown student", "These answers have no student ID, so they are not graded.", submission)
        return [
            script for key, group in groups.items() if group and (script := self._script(self.assigned.get(key), group))
        ]

    def _note(self, kind: Kind, message: str, source: Submission, column: Column | None = None) -> None:
        assigned = self.assigned.get(id_key(source.student))
        where = source.where + (f", q{column[0]}.{column[1]}" if column else "")
        self.review.append(Note(kind, message, assigned.student.id if assigned else source.student, where))

    def _script(self, assigned: Variant | None, group: list[Submission]) -> Script | None:
        typed = [submission for submission in group if not submission.is_own]
        used = [*([self._counting(typed, assigned)] if typed else []), *(s for s in group if s.is_own)]
        variant = self._variant(assigned, used)
        if variant is None:
            return None
        is_enrolled = assigned is not None or not self.exam.students
        if not is_enrolled:
            owner = f" The variant is that of {variant.student.id}." if variant.student.id else ""
            self._note(
                "unknown student",
                f"This ID is not on the roster: it is graded, but left out of the gradebooks.{owner}",
                used[0],
            )
        student = (
            assigned.student if assigned else Student(used[-1].student, next((s.name for s in used if s.name), ""))
        )
        script = Script(student, variant, is_enrolled)
        own: dict[Column, Any] = {}
        for submission in used:
            for column, value in submission.cells.items():
                if submission.is_own and own.setdefault(column, value) != value:
                    self._note(
                        "repeated student",
                        "Your own files have two entries here; the later is used.",
                        submission,
                        column,
                    )
                self._enter(script, submission, column, value)
        return script

    def _counting(self, typed: list[Submission], assigned: Variant | None) -> Submission:
        """One from another variant never displaces one from the student's own."""
        if len(typed) == 1:
            return typed[0]
        fitting = [s for s in typed if assigned is None or s.variant in ("", assigned.code)] or typed
        chosen = _by_time(fitting)[0 if self.counts == "first" else -1]
        others = "; ".join(s.where for s in typed if s is not chosen)
        self._note(
            "repeated student",
            f"Of {len(typed)} submissions this one counts, as the {self.counts}. The others: {others[:500]}",
            chosen,
        )
        return chosen

    def _variant(self, assigned: Variant | None, used: list[Submission]) -> Variant | None:
        trusted = [s for s in used if s.variant and (s.is_own or assigned is None)]
        if trusted and trusted[-1].variant not in self.exam.by_code:
            code = trusted[-1].variant
            fault = (
                "is not of this exam" if codes.is_well_formed(code) else "is mistyped: its check letter does not fit"
            )
            self._note("unknown variant", f"The code {code} {fault}. The script is not graded.", trusted[-1])
            return None
        variant = self.exam.by_code[trusted[-1].variant] if trusted else assigned
        if variant is None and len(self.exam.variants) == 1:
            return self.exam.variants[0]
        if variant is None:
            kind: Kind = "unknown student" if self.exam.students else "unknown variant"
            reason = "This ID is not on the roster, and there" if self.exam.students else "There"
            self._note(kind, f"{reason} is no variant code, so the script is not graded.", used[0])
            return None
        for submission in used:
            if submission.variant not in ("", variant.code) and not (
                submission.is_own and assigned and submission.variant == assigned.code
            ):
                message = f"The script names variant {submission.variant}, but is graded as {variant.code}. To change that, give the variant in a --marks file."
                self._note("other variant", message, submission)
        return variant

    def _enter(self, script: Script, source: Submission, column: Column, value: Any) -> None:
        text = cleaned(as_text(value)[:300])
        if _is_damaged(value, text, script.variant.questions[column[0] - 1], column[1]):
            self._note(
                "damaged cell",
                f"A spreadsheet has turned this into “{text}”. It earns nothing until you enter it again.",
                source,
                column,
            )
            script.damaged[column] = text
        elif not source.is_own and (column[1] == SCORE or TICK.fullmatch(text)):
            self._note(
                "not the instructor's",
                f"“{text[:40]}” earns nothing: marks and ticks count only in a --marks file.",
                source,
                column,
            )
        elif column[1] == SCORE:
            self._hand_mark(script, source, column, text)
        elif column[1] not in script.variant.questions[column[0] - 1]["key"]:
            self._note(
                "unmatched column",
                f"Variant {script.variant.code} has no such part, so “{text[:40]}” is not read.",
                source,
                column,
            )
        else:
            script.damaged.pop(column, None)
            script.ticks = script.ticks | {column} if TICK.fullmatch(text) else script.ticks - {column}
            script.answers[column] = value

    def _hand_mark(self, script: Script, source: Submission, column: Column, text: str) -> None:
        points = self.exam.points[column[0] - 1]
        out_of = re.fullmatch(rf"(.+?) */ *{float(points):g}", text)
        try:
            score = points if TICK.fullmatch(text) else rational(out_of[1] if out_of else text)
        except InputError:
            score = Fraction(-1)
        if 0 <= score <= points and (out_of or "/" not in text or text == str(points)):
            script.hand_marks[column[0]] = score / (points or 1)
        else:
            self._note(
                "bad mark",
                f"“{text[:40]}” is not a score from 0 to {float(points):g}, and is not used.",
                source,
                column,
            )


def _is_damaged(value: Any, text: str, record: Record, part: str) -> bool:
    """Whether a spreadsheet has made a date, a time or an error of what was typed."""
    if isinstance(value, DateText):
        return True
    if not isinstance(value, str) or (record.get("by_hand") and part != SCORE):
        return False
    key = record["key"].get(part)
    is_small_fraction = isinstance(key, str) and re.fullmatch(r"-?\d+/\d+", key) and abs(Fraction(key)) < 1000
    return bool(EXCEL_DAMAGE.fullmatch(text) or (is_small_fraction and DATE_SERIAL.fullmatch(text)))


def _by_time(submissions: list[Submission]) -> list[Submission]:
    """By their times, if they all have one and day or month first makes no difference; else as they came."""
    from dateutil.parser import parse

    def moment(submission: Submission, day_first: bool) -> datetime:
        text = re.sub(r"(上午|下午) ?([\d:]+)", lambda m: f"{m[2]} {'AM' if m[1] == '上午' else 'PM'}", submission.time)
        text = re.sub(r"GMT([-+]\d)", r"\1", text)  # dateutil reads GMT+8 as eight hours behind.
        parsed: datetime = parse(text, dayfirst=day_first and not re.match(r"\d{4}", text))
        return parsed.astimezone()

    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # An unknown time zone is the same in every row.
            first, second = (sorted(submissions, key=lambda s: moment(s, day_first)) for day_first in (False, True))
    except (ValueError, OverflowError, OSError):
        return submissions
    return first if first == second else submissions
