"""A timed mock exam from a ready paper, marked at the end."""

import time
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from typing import Any

from flask import Blueprint, abort, redirect, request

from quizgen.papers import bank, effort
from quizgen.papers.framing import Framing
from quizgen.papers.paper import Paper, open_paper
from quizgen.papers.points import points_text
from quizgen.papers.question import Question, Stored, restore
from quizgen.papers.variants import Dealer
from quizgen.render.views import QuestionView
from quizgen.web.practice.progress import Mock
from quizgen.web.practice.site import fresh_seed, learner, page, posted_answers, site, site_templates
from quizgen.web.practice.workbench import answers_for, record, share_of

pages = Blueprint("mock", __name__)

GRACE_SECONDS = 10
"""For the page's last post to arrive."""


def _papers() -> dict[str, Paper]:
    return {name: open_paper(path, site().catalogue) for name, path in bank.ready_papers(site().catalogue).items()}


@pages.get("/mock")
def choose() -> str:
    return page("mocks", papers=_papers(), mocks=site().progress.mocks(learner()), date=_date, now=time.time())


def _date(moment: float) -> str:
    return time.strftime("%Y-%m-%d %H:%M", time.localtime(moment))


@pages.post("/mock")
def start() -> Any:
    name = request.form.get("paper", "")
    paper = _papers().get(name) or abort(404)
    questions = Dealer(paper, f"mock/{fresh_seed()}").variant()
    minutes = paper.duration or round(
        sum(effort.minutes(question, calculator=paper.calculator) for question in questions)
    )
    records = [
        question.frozen()
        | {"points": str(question.points), "calculator": paper.calculator, "framing": _plain(question.framing)}
        for question in questions
    ]
    return redirect(f"/mock/{site().progress.start_mock(learner(), paper.title or name, records, minutes)}", 303)


def _open(name: str) -> tuple[Mock, list[QuestionView]]:
    (mock,) = site().progress.mocks(learner(), name) or abort(404)
    views = [
        QuestionView(n, _restored(stored), site_templates(), stored["calculator"])
        for n, stored in enumerate(mock.questions, 1)
    ]
    return mock, views


def _plain(framing: Framing) -> dict[str, Any]:
    return vars(framing) | {"pictures": {name: str(path) for name, path in framing.pictures.items()}}


def _restored(stored: Stored) -> Question:
    framing = Framing(**stored.get("framing", {}))
    pictures = {name: Path(path) for name, path in framing.pictures.items()}
    question = restore(stored, site().catalogue, Fraction(stored["points"]))
    return replace(question, framing=replace(framing, pictures=pictures))


@pages.post("/mock/<name>")
def save(name: str) -> Any:
    """Keep a draft, or hand in. After the deadline, the last draft is what counts."""
    (mock,) = site().progress.mocks(learner(), name) or abort(404)
    is_draft = request.form.get("action") == "draft"
    if time.time() <= mock.deadline + GRACE_SECONDS:
        site().progress.save_mock(name, posted_answers(), finished=not is_draft)
    return ("", 204) if is_draft else redirect(f"/mock/{name}", 303)


@pages.get("/mock/<name>")
def show(name: str) -> str:
    mock, views = _open(name)
    if not mock.finished and time.time() < mock.deadline:
        return page("mock", mock=mock, views=views, seconds=round(mock.deadline - time.time()))
    site().progress.save_mock(name, mock.fields, finished=True)
    for n, view in enumerate(views):
        if not view.question.is_marked_by_hand:
            answers = answers_for(view, mock.fields)
            views[n] = replace(view, marks=view.question.mark(answers, view.policy.digits))
            source = bank.problems(site().catalogue).get(view.question.bank_id)
            if answers:
                topic = source.topic if source else view.question.problem.exercise.topic
                record(views[n], topic, f"mock/{name}/{view.number}", share_of(views[n]), {}, helped=False)
    marked = [view for view in views if view.marks]
    worths = [sum(view.question.calculated_points.values(), Fraction(0)) for view in marked]
    score, points = sum(share_of(view) * float(worth) for view, worth in zip(marked, worths, strict=True)), sum(worths)
    return page("mock-result", mock=mock, views=views, score=points_text(round(score, 9)), points=points_text(points))
