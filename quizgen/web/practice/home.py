"""The front page, progress, and downloads."""

import time
from random import choice
from typing import Any
from urllib.parse import quote

from flask import Blueprint, Response, abort, redirect, request

from quizgen.marking.slips import SLIPS
from quizgen.messages import Message
from quizgen.papers import bank
from quizgen.papers.catalogue import topic_title
from quizgen.papers.paper import Paper, Slot
from quizgen.papers.variants import Dealer
from quizgen.render.documents import Document, views
from quizgen.web.practice import advice
from quizgen.web.practice.advice import Standing
from quizgen.web.practice.site import fresh_seed, learner, page, site, site_templates

pages = Blueprint("home", __name__)

MOST_DOWNLOADED = 20


def _topics() -> dict[str, list[str]]:
    """Each topic's exercises, its own first."""
    catalogue, found = site().catalogue, dict[str, list[str]]()
    for topic in bank.topics(catalogue):
        names = dict.fromkeys(source.exercise for source in bank.select(catalogue, topic=topic))
        found[topic] = sorted(names, key=lambda name: catalogue.topic_of(name) != topic)
    return {topic: names for topic, names in found.items() if names}


@pages.get("/")
def front() -> str:
    checks, topics = site().progress.checks(learner()), _topics()
    by_topic = advice.standings(checks, "topic")
    return page(
        "home",
        topics=topics,
        seed=fresh_seed(),
        title_of=topic_title,
        standings=by_topic,
        available={(s.topic, s.exercise, s.level) for s in bank.problems(site().catalogue).values()},
        suggestion=advice.neediest(list(topics), by_topic, time.time())[0],
    )


@pages.get("/progress")
def progress() -> str:
    checks, catalogue, mistakes = site().progress.checks(learner()), site().catalogue, []
    for name, mistake, count in advice.recurring_mistakes(checks):
        if name in catalogue.names:
            exercise = catalogue.exercise(name)
            feedback = (SLIPS | {listed.name: listed.feedback for listed in exercise.mistakes}).get(mistake)
            mistakes += [(exercise, feedback, count)] if feedback else []
    standings = advice.standings(checks, "topic")
    return page(
        "progress", topics=_topics(), title_of=topic_title, standings=standings, mistakes=mistakes[:12], now=time.time()
    )


@pages.get("/next")
def pick() -> Any:
    """A problem that fits the request. What it leaves open is chosen by the learner's need."""
    checks, now = site().progress.checks(learner()), time.time()
    exercise, topic, level = (request.args.get(name, "") for name in ("exercise", "topic", "level"))
    sources = bank.select(site().catalogue, exercise, topic, level) or abort(404)
    for by in ("topic", "exercise"):
        known = advice.standings(checks, by)
        names = list(dict.fromkeys(getattr(source, by) for source in sources))
        best = advice.neediest(names, known, now)[0]
        sources = [source for source in sources if getattr(source, by) == best]
    done = {check.problem.split("/")[0] for check in checks}
    sources = [s for s in sources if s.given is None or s.id not in (*done, request.args.get("after"))] or sources
    sources = [source for source in sources if source.level == known.get(best, Standing()).level] or sources
    return redirect(f"/problem/{quote(choice(sources).id)}/{fresh_seed()}")


@pages.get("/download")
def download() -> Response:
    """A PDF of the chosen problems, or of exercises ("topic/name") at a level, with or without solutions."""
    catalogue, level = site().catalogue, request.args.get("level", "")
    chosen = [[bank.problems(catalogue).get(name) or abort(404)] for name in request.args.getlist("problem")]
    for topic, _, name in (item.partition("/") for item in request.args.getlist("exercise")):
        chosen.append(bank.select(catalogue, name, topic, level) or bank.select(catalogue, name, topic) or abort(404))
    if not 1 <= len(chosen) <= MOST_DOWNLOADED:
        cause = Message("Tick from 1 to %(most)s exercises.", most=MOST_DOWNLOADED).plain(site_templates().translate)
        return Response(page("error", cause=cause), 400)
    seed = str(request.args.get("seed", fresh_seed(), type=int))
    paper = Paper(
        tuple(Slot(tuple(sources)) for sources in chosen), language=site_templates().language, catalogue=catalogue
    )
    is_solved = "solutions" in request.args
    document = Document(
        "solutions" if is_solved else "paper", paper, views(paper, Dealer(paper, seed).variant()), seed=seed
    )
    name = f"{'solutions' if is_solved else 'sheet'}-{seed}.pdf"
    return Response(
        document.pdf(), mimetype="application/pdf", headers={"Content-Disposition": f"attachment; filename={name}"}
    )
