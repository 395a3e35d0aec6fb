"""The problem page: check the answers, give a hint, show the solution, or take a student's own mark.

Every action posts the whole form, and gets the page as it then stands. site/practice.js asks for the form alone, and
copies what has changed into the page that it has.
"""

import time
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from flask import request

from quizgen.marking.policy import Verdict
from quizgen.messages import Message
from quizgen.papers import bank
from quizgen.render import blocks
from quizgen.render.views import QuestionView
from quizgen.web.practice import help_given, schedule, self_marking
from quizgen.web.practice.checking import Checked, Fields, whole_rows
from quizgen.web.practice.hinting import Card, Hinter, why_not_chosen
from quizgen.web.practice.progress import UNSCORED, Check
from quizgen.web.practice.site import learner, page, posted_answers, site
from quizgen.web.practice.visit import Visit
from quizgen.web.sitting.readings import read_boxes


def record(
    view: QuestionView, topic: str, problem: str, share: float, fields: Mapping[str, str], *, helped: bool
) -> None:
    mistake = (view.marks and view.marks.mistake) or ""
    cells = [cell for part in view.marks.parts.values() for cell in part.cells.values()] if view.marks else []
    has_wrong = any(cell.verdict == Verdict.WRONG for cell in cells)
    check = Check(time.time(), topic, view.question.problem.exercise.name, problem, share, helped, mistake, has_wrong)
    site().progress.record(learner(), check, fields)


def share_of(view: QuestionView) -> float:
    assert view.marks
    return float(
        view.marks.score(view.question.calculated, view.policy) / (sum(view.question.calculated.values()) or 1)
    )


def work_on(view: QuestionView, topic: str, problem: str, **values: Any) -> Any:
    """The reply to the posted action. `problem` names these numbers in the learner's progress."""
    fields, action = posted_answers(), request.form.get("action", "")
    if action == "read":
        return _readings(view, fields)
    bench = Workbench(view, topic, problem, fields, Visit.read(request.form.get("visit", "")))
    notice = bench.do(action)
    is_update = "update" in request.form
    return page(
        "problem-update" if is_update else "problem",
        bench=bench,
        view=view,
        action=action,
        notice=notice,
        is_update=is_update,
        read=_readings(view, {} if is_update else fields),
        pass_mark=round(100 * schedule.PASS),
        **values,
    )


def _readings(view: QuestionView, fields: Fields) -> dict[str, dict[str, str]]:
    """A row that is only begun is no fault."""
    readings, _ = read_boxes([view], fields, are_saved=False)
    _, faults = read_boxes([view], whole_rows(view, fields), are_saved=False)
    return {"readings": readings, "faults": faults}


class Workbench:
    """One problem, what is in its boxes, and what the student has done with it."""

    def __init__(self, view: QuestionView, topic: str, problem: str, fields: Fields, visit: Visit) -> None:
        self.view, self.topic, self.problem, self.fields, self.visit = view, topic, problem, fields, visit
        self.is_written = view.question.is_marked_by_hand

    def do(self, action: str) -> Message | None:
        """Returns what to tell the student, if the action could not be done."""
        actions = {"hint": self._hint, "more": self._more}
        actions |= {"rate": self._rate} if self.is_written else {"check": self._check}
        self.visit.is_revealed |= action == "solution"
        notice = actions[action]() if action in actions else None
        if any(self.visit.hints.values()):
            help_given.note_help(self.view.question, self.problem)
        elif self.visit.is_revealed:
            help_given.note_solutions([self.view.question], self.problem)
        return notice

    @property
    def checked(self) -> Checked | None:
        if self.is_written or not self.visit.checked:
            return None
        return Checked(self.view, self.visit.checked, self.visit.before)

    @property
    def cards(self) -> list[Card]:
        return Hinter(self.view, self.fields).cards(self.visit.hints) if self.visit.hints else []

    @property
    def was_helped(self) -> bool:
        return help_given.was_helped(self.view.question, self.problem)

    @property
    def objection(self) -> Sequence[blocks.Block]:
        """Why the last check's choice is wrong, in a question that is one choice. A hint's reason is not repeated."""
        checked = self.checked
        is_wrong = checked and self.view.is_one_choice and checked.steps_with(Verdict.WRONG)
        if not is_wrong:
            return []
        struck = {hint.removes for card in self.cards for hint in card.shown}
        return why_not_chosen(self.view, self.visit.checked, struck)

    @property
    def outcome(self) -> schedule.Outcome | None:
        """What the learner's progress makes of this problem's checks, if any has counted."""
        progress, known = site().progress, bank.problems(site().catalogue)
        attempts = schedule.attempts(progress.checks(learner()), progress.helped(learner()), known)
        name = schedule.identity(self.problem, known)
        return next((attempt.outcome for attempt in reversed(attempts) if attempt.problem == name), None)

    @property
    def solved(self) -> QuestionView:
        """A written question's rubric is a list to tick, so its solution goes without. Tables match the boxes above."""
        return replace(self.view, shows_rubrics=not self.is_written, repeats_tables=True)

    @property
    def rubric(self) -> list[self_marking.RubricLine]:
        return self_marking.rubric_lines(self.view)

    @property
    def rules(self) -> list[blocks.Block]:
        return blocks.split(self.view.templates.render("pages/rules.md.j2", paper=self.view))

    def _check(self) -> Message | None:
        visit, last = self.visit, self.checked
        if not self.fields:
            return (
                Message("Choose an answer first.")
                if self.view.is_one_choice
                else Message("Fill in at least one box first.")
            )
        if not (last and last.to_redo) and visit.checked != self.fields:
            visit.before = visit.checked
        visit.checked = dict(self.fields)
        checked = Checked(self.view, visit.checked, visit.before)
        if visit.hinted not in checked.steps_with(Verdict.WRONG):
            visit.hinted = ""
        if checked.counts:
            share = share_of(checked.marked)
            record(checked.marked, self.topic, self.problem, share, self.fields, helped=self.was_helped)
        elif checked.mistake:
            exercise = self.view.question.problem.exercise.name
            check = Check(time.time(), self.topic, exercise, self.problem, UNSCORED, self.was_helped, checked.mistake)
            site().progress.record(learner(), check, self.fields)
        return None

    def _hint(self) -> Message | None:
        """The next hint for the cell that needs one. A value is given only by `_more`, whose button says so."""
        card = Hinter(self.view, self.fields).next_step(self.visit.hints, request.form.get("at", ""))
        if card is None and (self.is_written or self.view.is_one_choice):
            return Message("There is no further hint.")
        if card is None:
            return Message("There is no further hint: every cell is right, or has its value on show.")
        self._show_hints(card.step, len(card.shown) + (card.following != "value"))
        return None

    def _more(self) -> Message | None:
        """The hint that the button promised. Its count comes with the button, so a repeated request gives no further one."""
        step, _, count = request.form.get("promised", "").partition(" ")
        if step not in self.visit.hints or count != str(self.visit.hints[step] + 1):
            return None
        self._show_hints(step, int(count))
        return None

    def _show_hints(self, step: str, count: int) -> None:
        self.visit.hints = {other: n for other, n in self.visit.hints.items() if other != step} | {step: count}
        self.visit.hinted = step

    def _rate(self) -> Message | None:
        self.visit.ticked = request.form.getlist("line")
        mark = self_marking.own_mark(self.view, request.form.get("rating", ""), self.visit.ticked)
        if mark is None:
            return Message("Tick the lines that your answer earns, or type a mark from 0 to 100.")
        self.visit.rating = mark
        typed = {**self.fields, "rating": f"{mark:g}"}
        record(self.view, self.topic, self.problem, mark / 100, typed, helped=self.was_helped)
        return None
