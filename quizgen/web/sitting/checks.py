"""A homework's checks: a question's verdicts, a limited number of times, and never a right value.

The marker's feedback names right values, so only the verdict on each of the student's own entries is kept and shown.
"""

import json
from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache
from hashlib import sha256
from typing import Any

from quizgen.answers.fields import from_fields
from quizgen.exams.drafts import Draft
from quizgen.marking.marks import Cell, Marks, PartMarks
from quizgen.marking.policy import Verdict
from quizgen.messages import Message
from quizgen.render.html import HTML
from quizgen.render.views import QuestionView
from quizgen.web.sitting.visits import Visit


def check(visit: Visit, number: int) -> Message | None:
    """Check a question of a running sitting as it is saved, or say why that was not done.

    Answers that were checked before cost nothing, so nor does a double click, a second tab or a request that is repeated.
    """
    assert visit.sitting
    view, scheme = visit.views[number - 1], visit.standing.scheme
    answers = _answers(view, visit.sitting.draft)
    digest = sha256(repr(answers).encode()).hexdigest()[:16]
    if not answers:
        return Message("Fill in at least one box first.")
    if not _is_allowed(visit, number, digest):
        return None
    code, digits = visit.variant.code, scheme.policy.digits
    question = scheme.applied(code, number, view.question)
    marks = scheme.correction(code, number).accepting(question.mark(answers, digits), question, answers, digits)
    if any(part.unreadable for part in marks.parts.values()):
        return Message("Something could not be read. No check was used up.")
    cells = {
        name: [[index, cell.verdict.value, cell.text] for index, cell in part.cells.items()]
        for name, part in marks.parts.items()
    }
    with visit.hosted.sittings.transaction():
        visit = visit.afresh()
        if visit.sitting and visit.is_running and _is_allowed(visit, number, digest):
            others = [made for made in _made(visit, number) if made["answers"] != digest]
            checks = {**visit.sitting.checks, str(number): [*others, {"answers": digest, "cells": cells}]}
            visit.hosted.sittings.put(replace(visit.sitting, checks=checks))
    return None


def _answers(view: QuestionView, draft: Draft) -> dict[str, Any]:
    typed = from_fields({field: text.strip() for field, text in sorted(draft.answers.items())})
    return {part.part.name: typed[part.name] for part in view.parts if part.name in typed and part.control != "prose"}


def _made(visit: Visit, number: int) -> list[Any]:
    return list(visit.sitting.checks.get(str(number), ())) if visit.sitting else []


def _left(visit: Visit, number: int) -> int:
    return max(visit.standing.scheme.terms.checks - len(_made(visit, number)), 0)


def _is_allowed(visit: Visit, number: int, digest: str) -> bool:
    return bool(_left(visit, number)) or any(made["answers"] == digest for made in _made(visit, number))


def panels(visit: Visit, remarks: Mapping[int, Message | None]) -> tuple[dict[str, str], list[int]]:
    """HTML for under each question, with its latest check; and the questions that have no check left."""
    if not visit.standing.scheme.terms.checks:
        return {}, [view.number for view in visit.views]
    shown = {}
    for view in visit.views:
        made, remark = _made(visit, view.number), remarks.get(view.number)
        latest = json.dumps(made[-1]["cells"]) if made else ""
        shown[f"q{view.number}"] = _panel(view, latest, _left(visit, view.number), remark)
    return shown, [view.number for view in visit.views if not _left(visit, view.number)]


@lru_cache(maxsize=8192)
def _panel(view: QuestionView, latest: str, left: int, remark: Message | None) -> str:
    parts = {
        name: PartMarks({tuple(index): Cell(Verdict(verdict), text) for index, verdict, text in cells})
        for name, cells in json.loads(latest or "{}").items()
    }
    marked = replace(view, marks=Marks(parts)) if parts else None
    return view.templates.call("site/sitting.html.j2", "checked", HTML, marked, left, remark)
