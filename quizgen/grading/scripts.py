"""From all that was handed in under one student's ID to the different scripts that it amounts to."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache, cached_property, partial
from hashlib import sha256
from itertools import groupby

from quizgen.answers.fields import part_of
from quizgen.exams.entries import Entries, Script
from quizgen.exams.exam import Exam
from quizgen.grading.clocks import are_one_time, moments
from quizgen.grading.handing_in import HandedIn
from quizgen.grading.scanned_papers import ScannedPaper, token_of
from quizgen.intake.columns import column_of
from quizgen.intake.submissions import is_blank

TICK = re.compile(r"[✓✔☑✅√]\ufe0f?|(ok|ｏｋ|tick)[.。]?", re.IGNORECASE)
CROSS = re.compile(r"[✗✘✕✖☒❌×]\ufe0f?|(no|ｎｏ)[.。]?", re.IGNORECASE)
FIRST_SCANNED = 1_000_000
"""Scanned scripts are numbered from here, clear of typed ones."""


@dataclass(frozen=True)
class HandIn:
    """A script, with the answers among its responses. Blanks, ticks and scores are not answers."""

    script: Script
    answers: Mapping[str, str]
    paper: ScannedPaper | None = None
    """If the responses are the best readings of handwriting."""
    handed_in: HandedIn = HandedIn()

    @cached_property
    def fingerprint(self) -> str:
        return sha256(repr((self.script.variant, sorted(self.answers.items()))).encode()).hexdigest()[:16]

    @cached_property
    def cells(self) -> object:
        """The same for a row in every version of its table, until it is edited."""
        script = self.script
        return script.student, script.variant, script.time, script.doubt, str(script.responses)

    @property
    def is_written(self) -> bool:
        return bool(self.answers) or (self.paper is not None and not self.paper.is_blank)

    @property
    def has_marks(self) -> bool:
        """Whether it holds ticks, scores or comments, which count only in an instructor's file."""
        return any(field not in self.answers and not is_blank(text) for field, text in self.script.responses.items())

    @property
    def is_void(self) -> bool:
        """Whether it surely came too late to be taken."""
        return self.handed_in.is_refused and not self.handed_in.doubt

    def answer_to(self, part: str) -> dict[str, str]:
        """The text in the fields of a part such as q1.alpha."""
        return {field: text for field, text in self.answers.items() if part_of(field) == part}

    def token(self, field: str) -> str:
        """Stands for what is written in a scanned box, or else in the question or the part that `field` is of."""
        if self.paper and field in self.paper.fields:
            return self.paper.token(field)
        written = [pair for pair in self.answers.items() if f"{pair[0]}.".startswith(f"{part_of(field)}.")]
        return token_of(self.paper and self.paper.variant.code, sorted(written))

    def has_place_for(self, part: str) -> bool:
        return part in map(part_of, self.script.responses)

    def adds_nothing_to(self, other: "HandIn") -> bool:
        """Whether `other` has each of these answers, wherever it had a place for it."""
        offered = set(map(part_of, other.script.responses))
        return all(other.answers.get(f) == text for f, text in self.answers.items() if part_of(f) in offered)


def hand_ins(exam: Exam, entries: Entries) -> list[HandIn]:
    """The scripts in the order of arrival, less a table that nobody has filled in, and rows that were edited since."""
    by_origin: dict[str, list[HandIn]] = {}
    answers = cache(partial(_answers, exam))  # Each version of a table repeats most of its rows.
    for number, scripts in groupby(entries.scripts, lambda script: script.submission):
        submission = entries.submissions[number]
        rows = [] if submission.is_own else [HandIn(each, answers(tuple(each.responses.items()))) for each in scripts]
        is_answers_file = any(row.script.place == submission.name for row in rows)
        if is_answers_file or not all(is_blank(text) for row in rows for text in row.script.responses.values()):
            earlier = by_origin.get(submission.origin, [])
            revised = {row.script.number for row in _revised(exam, earlier, rows, is_table=not is_answers_file)}
            by_origin[submission.origin] = [*(row for row in earlier if row.script.number not in revised), *rows]
    return sorted((row for rows in by_origin.values() for row in rows), key=lambda row: row.script.number)


def scanned_hand_in(paper: ScannedPaper, student: str) -> HandIn:
    responses = {
        name: "" if each.reading.doubt == "blank" else each.reading.text for name, each in paper.fields.items()
    }
    script = Script(
        f"the scanned paper {paper.variant.code}",
        student,
        responses,
        variant=paper.variant.code,
        submission=max(page.submission for page in paper.pages),
        number=FIRST_SCANNED + min(page.number for page in paper.pages),
    )
    return HandIn(script, {name: text for name, text in responses.items() if text}, paper)


def _answers(exam: Exam, responses: Iterable[tuple[str, str]]) -> dict[str, str]:
    texts = {field: text.strip() for field, text in responses if not is_blank(text)}
    columns = {field: column_of(exam, field) for field, text in texts.items() if not TICK.fullmatch(text)}
    return {field: texts[field] for field, column in columns.items() if column and column.holds == "answer"}


def _revised(exam: Exam, earlier: Sequence[HandIn], rows: Sequence[HandIn], *, is_table: bool) -> Iterable[HandIn]:
    """The rows of a file's earlier versions that its new `rows` hold under a mended ID or, in a table, edited."""
    before, after = {row.cells for row in earlier}, {row.cells for row in rows}
    edited: dict[str, list[HandIn]] = {}
    for row in (row for row in rows if row.cells not in before and row.answers):
        for key in (exam.student_key(row.script.student), str(row.answers)):
            edited.setdefault(key, []).append(row)
    for old in (row for row in earlier if row.cells not in after):
        was_nobody_s = not old.script.student or (exam.students and not exam.assigned(old.script.student))
        same_student = edited.get(exam.student_key(old.script.student), [])
        is_moved = str(old.answers) in edited and (was_nobody_s or (before & after and len(old.answers) > 1))
        if is_moved or (is_table and any(_is_edit(old, new) for new in same_student)):
            yield old


def _is_edit(old: HandIn, new: HandIn) -> bool:
    """An edit keeps the row's time, or if it has none, half of its answers. Anything else is another attempt."""
    kept = sum(new.answers.get(field) == text for field, text in old.answers.items())
    is_same_row = bool(old.script.time or old.script.doubt) or 2 * kept >= len(old.answers)
    return (
        are_one_time(old.script.time, new.script.time)
        and is_same_row
        and old.answers.keys() <= new.script.responses.keys()
    )


def rivals(rows: Sequence[HandIn], counts: str) -> list[HandIn]:
    """One student's different scripts, the one that `counts` ("first" or "last") in front.

    Rows that do not contradict each other are one script: a repeat, a fuller one, or the halves of a form in two parts.
    Whatever the rule, a script never stands in front of one that its lateness costs less.
    """
    distinct = {(row.fingerprint, row.script.time, str(list(row.script.responses))): row for row in reversed(rows)}
    found: list[HandIn] = []
    for row in _by_time(
        sorted((row for row in distinct.values() if row.is_written), key=lambda row: row.script.number)
    ):
        earlier = next((other for other in found if _agree(other, row, counts)), None)
        if earlier is None:
            found.append(row)
        else:
            found[found.index(earlier)] = _joined(earlier, row)
    return sorted(found if counts == "first" else found[::-1], key=lambda row: row.handed_in.share)


def _agree(earlier: HandIn, later: HandIn, counts: str) -> bool:
    if earlier.paper or later.paper:  # A reading is not sure enough to be joined with anything.
        return False
    sooner, tardier = sorted([earlier, later], key=lambda row: row.handed_in.share)
    adds_late = tardier.handed_in.share > sooner.handed_in.share and tardier.answers.keys() - sooner.answers.keys()
    if adds_late and (tardier.is_void or not tardier.adds_nothing_to(sooner)):
        return False  # The late answers would pass for timely ones, or the timely ones lose points with them.
    is_one_paper = len({earlier.script.variant, later.script.variant} - {""}) < 2
    return is_one_paper and (later.adds_nothing_to(earlier) or (counts == "last" and earlier.adds_nothing_to(later)))


def _joined(earlier: HandIn, later: HandIn) -> HandIn:
    first, second, answers = earlier.script, later.script, {**later.answers, **earlier.answers}
    responses = {**second.responses, **first.responses, **answers}
    doubt = first.doubt if earlier.answers.keys() >= later.answers.keys() else first.doubt or second.doubt
    script = replace(first, responses=responses, variant=first.variant or second.variant, doubt=doubt)
    return HandIn(script, answers, handed_in=_completed([earlier, later], answers))


def _completed(rows: Sequence[HandIn], answers: Mapping[str, str]) -> HandedIn:
    """When all of these `answers` had come in."""

    def cost(handed_in: HandedIn) -> tuple[Fraction, bool]:
        return handed_in.share, bool(handed_in.doubt)

    if whole := [row.handed_in for row in rows if row.answers.keys() >= answers.keys()]:
        return min(whole, key=cost)
    first, last = sorted((row.handed_in for row in rows), key=cost)
    is_partly_late = first.share < last.share and not last.doubt
    return replace(last, doubt="Part of this script came in earlier, in another file.") if is_partly_late else last


def _by_time(rows: list[HandIn]) -> list[HandIn]:
    """By their times, if they all have one and day or month first makes no difference; else as they came."""
    timed = [(times, row) for row in rows if len(rows) > 1 and (times := moments(row.script.time))]
    first, second = ([row for _, row in sorted(timed, key=lambda pair: pair[0][way])] for way in (0, 1))
    return first if len(timed) == len(rows) and first == second else rows
