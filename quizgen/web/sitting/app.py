"""The Flask application of `quizgen host`. It has no page but those behind a link, and no cookie."""

from collections.abc import Sequence
from typing import Any

from flask import Flask, Response, g, request
from werkzeug.exceptions import HTTPException

from quizgen import translation
from quizgen.errors import InputError
from quizgen.messages import Message
from quizgen.render.templating import templates
from quizgen.web import guards
from quizgen.web.sitting import marks, pages
from quizgen.web.sitting.hosting import HostedExam, log
from quizgen.web.sitting.visits import THROTTLE_SECONDS, Host, Throttle

NO_SUCH_LINK = Message(
    "Open the whole link that you were sent. If it no longer works, ask your instructor for a new one."
)
UNAVAILABLE = Message("The site cannot do this just now. Try again, and tell your instructor if it goes on.")
STATUSES = {
    404: NO_SUCH_LINK,
    413: Message("This is more than the site accepts at once."),
    422: Message("Go back, and type your student ID."),
    429: NO_SUCH_LINK,
    500: UNAVAILABLE,
    503: UNAVAILABLE,
}


def create_app(exams: Sequence[HostedExam], names: Sequence[str] = ()) -> Flask:
    app = guards.guarded_app(names)
    app.extensions["quizgen"] = Host(exams, Throttle())
    app.json.sort_keys = False  # type: ignore[attr-defined]
    app.register_blueprint(pages.pages)
    app.register_blueprint(marks.pages)
    guards.add_static_files(app, ["site/site.css", "site/sitting.js", "site/marks.css", "site/appeals.js"], templates)
    app.after_request(_keep_private)
    app.register_error_handler(Exception, _explain)
    return app


def _keep_private(response: Response) -> Response:
    """No cache may keep a student's page, and Back must fetch it again."""
    if request.endpoint != "static":
        response.headers.update({"Cache-Control": "no-store", "X-Robots-Tag": "noindex"})
    return response


def _explain(error: Exception) -> Any:
    """A fault's own words go to the instructor alone, as they may hold a path or a key. The link is not logged."""
    status = error.code or 400 if isinstance(error, HTTPException) else 503
    if not isinstance(error, HTTPException):
        log.error("quizgen: %s", error, exc_info=not isinstance(error, InputError))
    wished = (language.split("-")[0] for language in request.accept_languages.values())
    words = g.get("templates") or templates(next((each for each in wished if each in translation.languages()), "en"))
    cause = STATUSES.get(status, Message("This is not allowed here.")).plain(words.translate)
    headers = {"Retry-After": str(THROTTLE_SECONDS)} if status == 429 else {}
    return words.render("site/hosted-error.html.j2", cause=cause), status, headers
