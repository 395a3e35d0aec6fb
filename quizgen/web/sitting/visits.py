"""From the secret in a link to whose it is, and where they stand."""

import threading
import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import cached_property
from typing import Any

from flask import abort, current_app, g, request
from werkzeug.exceptions import NotFound, TooManyRequests

from quizgen.exams import links
from quizgen.exams.deadlines import Window
from quizgen.exams.drafts import is_past
from quizgen.exams.exam import Exam, Variant
from quizgen.exams.roster import Student
from quizgen.exams.sittings import HostedSitting
from quizgen.messages import Message
from quizgen.printing.papers import sitting as copy_for
from quizgen.render.documents import Document
from quizgen.render.html import HTML
from quizgen.render.views import QuestionView
from quizgen.web.sitting import lateness
from quizgen.web.sitting.hosting import HostedExam, Standing

PATIENCE = 2
"""Seconds for which a page waits for changed files to be read."""
MOST_MISSES, THROTTLE_SECONDS = 20, 60


@dataclass(frozen=True)
class Visit:
    """One request by the holder of a link. They have no `sitting` if they never started, or sat the exam on paper."""

    hosted: HostedExam
    standing: Standing
    variant: Variant
    address: str
    """The link's path."""
    sitting: HostedSitting | None
    now: float

    def afresh(self) -> "Visit":
        """With the sitting and the time as they are now. Call it inside a transaction that is to change the sitting."""
        return replace(self, sitting=self.hosted.sittings.of(self.variant.code), now=time.time())

    @property
    def moment(self) -> datetime:
        return datetime.fromtimestamp(self.now, UTC)

    @property
    def exam(self) -> Exam:
        return self.standing.papers.exam

    @property
    def views(self) -> tuple[QuestionView, ...]:
        return self.standing.papers.views(self.variant.code)

    @property
    def student(self) -> Student:
        """With no roster this is only the ID that was typed at the start: the link vouches for `variant` alone."""
        return self.sitting.sitter(self.variant.student) if self.sitting else self.variant.student

    @cached_property
    def window(self) -> Window:
        return self.standing.window(self.student)

    @property
    def deadline(self) -> float | None:
        return self.sitting.deadline(self.window) if self.sitting else None

    @property
    def has_ended(self) -> bool:
        """One whose time is up has, even before that is written down."""
        return self.sitting is not None and (self.sitting.ended is not None or is_past(self.deadline, self.now))

    @property
    def is_running(self) -> bool:
        return self.sitting is not None and self.sitting.started is not None and not self.has_ended

    @property
    def is_early(self) -> bool:
        return self.window.opens is not None and self.now < self.window.opens.timestamp()

    @property
    def may_start(self) -> bool:
        is_closed = self.window.is_closed(self.moment)
        return not (self.is_early or is_closed or self.is_running or self.has_ended)

    @property
    def draft_name(self) -> str:
        """What the browser keeps the outbox under. It is not the secret, which must not stay on a shared computer."""
        return f"hosted/{self.exam.id}/{self.variant.code}"

    def say(self, *sentences: Message) -> str:
        """Plain text, in the exam's language."""
        return " ".join(sentence.plain(self.standing.papers.templates.translate) for sentence in sentences)

    def page(self, name: str, **values: Any) -> str:
        """The template site/NAME.html.j2, in the exam's language. `document` has the paper's heading and rules."""
        document = Document("paper", self.standing.papers.paper, self.views, copy_for(self.exam, self.variant))
        values |= {"visit": self, "document": document, "late_rules": self.say(*lateness.rules(self.window))}
        return document.templates.render(f"site/{name}.html.j2", out=HTML, **values)


class Throttle:
    """Counts each address's wrong links, a minute at a time.

    A valid link is never refused, as a whole class may share the address of a proxy or a router with someone who guesses.
    """

    def __init__(self) -> None:
        self._misses: Counter[str] = Counter()
        self._since, self._lock = time.monotonic(), threading.Lock()

    def is_exceeded_by(self, address: str) -> bool:
        with self._lock:
            if time.monotonic() - self._since > THROTTLE_SECONDS:
                self._misses, self._since = Counter(), time.monotonic()
            self._misses[address] += 1
            return self._misses[address] > MOST_MISSES


@dataclass(frozen=True)
class Host:
    exams: Sequence[HostedExam]
    throttle: Throttle


def visit_by(secret: str, patience: float = PATIENCE) -> Visit:
    """Ends the request unless the secret is that of a link which has not been revoked."""
    host: Host = current_app.extensions["quizgen"]
    for hosted in host.exams:
        if (position := links.position_for(hosted.sittings, secret.lower())) is not None:
            standing = hosted.standing(patience)
            g.templates, variants = standing.papers.templates, standing.papers.exam.variants
            if position >= len(variants):  # It has just been added, and the exam is still being read.
                abort(503)
            return Visit(hosted, standing, variants[position], f"/s/{secret}", None, 0).afresh()
    raise TooManyRequests if host.throttle.is_exceeded_by(request.remote_addr or "") else NotFound
