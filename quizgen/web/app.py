"""The Flask application: who may ask, what every response carries, and its files."""

import ipaddress
import re
import secrets
from typing import Any

from flask import Flask, Response, abort, g, request
from werkzeug.exceptions import HTTPException

from quizgen import translation
from quizgen.errors import InputError, KeyMismatchError
from quizgen.messages import Message
from quizgen.render import fonts
from quizgen.web import home, homework, mock, practice
from quizgen.web.site import Site, page, site, site_templates

LARGEST_REQUEST = 300_000
LOOPBACK = ("localhost", "127.0.0.1", "::1")
YEAR = 365 * 86_400
POLICY = "default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; form-action 'self'; frame-ancestors 'none'"
STATUSES = {
    403: Message("This is not allowed here."),
    404: Message("There is no such page."),
    413: Message("This is more than the site accepts at once."),
}


def create_app(settings: Site) -> Flask:
    app = Flask(__name__, static_folder=None)
    app.extensions["quizgen"] = settings
    app.config.update(MAX_CONTENT_LENGTH=LARGEST_REQUEST, MAX_FORM_PARTS=5000)
    app.before_request(_admit)
    app.before_request(_identify)
    app.after_request(_finish)
    for module in (home, practice, homework, mock):
        app.register_blueprint(module.pages)
    app.add_url_rule("/static/<name>", view_func=_static)
    for error in (HTTPException, InputError, KeyMismatchError):
        app.register_error_handler(error, _explain)
    return app


def _admit() -> None:
    """Refuse a foreign Host, by which another site could read this one, and a post from another site."""
    name = re.sub(r":\d*$", "", request.host).strip("[]").lower()
    if name not in (*LOOPBACK, *site().names) and not (site().shared and _is_address(name)):
        abort(403)
    origin, relation = request.headers.get("Origin"), request.headers.get("Sec-Fetch-Site", "none")
    is_foreign = relation not in ("same-origin", "none") or (
        origin is not None and origin.partition("://")[2] != request.host
    )
    if request.method == "POST" and is_foreign:
        abort(403)


def _is_address(name: str) -> bool:
    try:
        ipaddress.ip_address(name)
    except ValueError:
        return False
    return True


def _identify() -> None:
    known = translation.languages(site().catalogue.folders)
    accepted = [language.split("-")[0] for language in request.accept_languages.values()]
    wishes = [request.args.get("lang"), request.cookies.get("language"), site().language, *accepted, "en"]
    g.language = next(wish for wish in wishes if wish in known)
    token = request.cookies.get("learner", "")
    g.learner = (
        "local" if not site().shared else token if re.fullmatch("[0-9a-f]{32}", token) else secrets.token_hex(16)
    )


def _finish(response: Response) -> Response:
    response.headers.update(
        {"Content-Security-Policy": POLICY, "X-Content-Type-Options": "nosniff", "Referrer-Policy": "same-origin"}
    )
    if (
        "learner" in g
        and site().shared
        and request.cookies.get("learner") != g.learner
        and request.endpoint != "_static"
    ):
        response.set_cookie("learner", g.learner, max_age=YEAR, httponly=True, samesite="Lax")
    if "language" in g and request.args.get("lang") == g.language:
        response.set_cookie("language", g.language, max_age=YEAR, samesite="Lax")
    return response


def _static(name: str) -> Response:
    types = {"site.css": "text/css", "mock.js": "text/javascript", "math.woff2": "font/woff2"}
    if name not in types:
        abort(404)
    content = fonts.math_font() if name == "math.woff2" else site_templates().render(f"site/{name}")
    return Response(content, mimetype=types[name], headers={"Cache-Control": "max-age=3600"})


def _explain(error: Exception) -> Any:
    translate = site_templates().translate
    if isinstance(error, HTTPException):
        status = error.code or 400
        return page("error", cause=STATUSES.get(status, STATUSES[403]).plain(translate)), status
    return page("error", cause=error.describe(translate) if isinstance(error, InputError) else str(error)), 400
