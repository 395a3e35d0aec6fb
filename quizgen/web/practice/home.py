"""The front page, a topic's page, progress, and the way from each of them to a problem."""

import time
from datetime import date
from itertools import islice
from typing import Any
from urllib.parse import quote

from flask import Blueprint, abort, redirect, request

from quizgen.papers import bank
from quizgen.web.practice import course, homework, mistakes, revealing, schedule
from quizgen.web.practice.advice import Adviser
from quizgen.web.practice.course import Unit
from quizgen.web.practice.site import fresh_seed, learner, never_stale, page, site

pages = Blueprint("home", __name__)
pages.after_request(never_stale)

MOST_MISTAKES = 8


def _adviser() -> Adviser:
    return Adviser(site().progress, learner(), site().catalogue, date.fromtimestamp(time.time()))


@pages.get("/")
def front() -> str:
    catalogue = site().catalogue
    return page("home", adviser=_adviser(), topics=course.outline(catalogue), units=course.units(catalogue))


@pages.get("/topic/<path:name>")
def topic(name: str) -> str:
    catalogue = site().catalogue
    units = course.outline(catalogue).get(name) or abort(404)
    sources = {unit: bank.select(catalogue, unit.exercise, name) for unit in units}
    return page("topic", adviser=_adviser(), topic=name, units=units, sources=sources)


@pages.get("/progress")
def progress() -> str:
    adviser, catalogue = _adviser(), site().catalogue
    return page(
        "progress",
        adviser=adviser,
        topics=course.outline(catalogue),
        units=course.units(catalogue),
        habits=list(islice(mistakes.habits(site().progress, learner(), adviser.attempts, catalogue), MOST_MISTAKES)),
        schedule=schedule,
    )


@pages.get("/next")
def pick() -> Any:
    """A problem of the `topic`, `exercise` and `level`; what these leave open, the adviser chooses.

    With `mistake` it is one in which that would show. `after` names the bank problem that the learner comes from.
    """
    adviser, catalogue, asked = _adviser(), site().catalogue, request.args
    fitting = bank.select(catalogue, *(asked.get(name, "") for name in ("exercise", "topic", "level"))) or abort(404)
    offered = {Unit(source.topic, source.exercise) for source in fitting}
    units = [unit for unit in course.units(catalogue) if unit in offered]
    unit, mistake = units[0], asked.get("mistake", "")
    if len(units) > 1:
        step = adviser.step(units)
        unit, mistake = step.unit, step.habit.name if step.habit else mistake
    sources = [source for source in fitting if (source.topic, source.exercise) == unit]
    choices = adviser.choices(sources, asked.get("after", ""))
    if not choices:
        skipped, revised = adviser.unseen(sources), adviser.for_revision(sources)
        others = [other for other in course.units(catalogue) if other != unit] or units
        step = adviser.step(others)
        return page("no-more", adviser=adviser, unit=unit, skipped=skipped, again=revised, step=step, seed=fresh_seed())
    seeds = [fresh_seed() for _ in range(mistakes.SEEDS_TRIED)]
    found = revealing.in_the_bank(site().progress, catalogue, mistake, choices, seeds) if mistake else None
    needs_own_numbers = mistake and not found and site().homework
    if needs_own_numbers and (own := revealing.beyond_the_bank(catalogue, unit.exercise, mistake, seeds[0])):
        return redirect(homework.address_of(own))
    source, seed = found or (choices[0], seeds[0])
    return redirect(f"/problem/{quote(source.id)}/{seed}")
