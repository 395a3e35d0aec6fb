"""The desk's Flask application. Every page stands under a marker's secret."""

from typing import Any

from flask import Flask, Response, abort, g, request
from werkzeug.exceptions import HTTPException

from quizgen.errors import InputError, KeyMismatchError
from quizgen.web import guards
from quizgen.web.desk import history, overview, pictures, returning, scripts, strays, tiles, written
from quizgen.web.desk.site import Desk, desk, desk_templates

STATUSES = {
    403: "This is not allowed here.",
    404: "There is no such page. The desk opens only by a marker's own link, and one that has been removed no longer works.",
    413: "This is more than the desk accepts at once.",
}


def create_app(state: Desk) -> Flask:
    app = guards.guarded_app(state.names)
    app.extensions["quizgen"] = state
    for module in (overview, tiles, written, scripts, strays, pictures, history, returning):
        app.register_blueprint(module.pages, url_prefix="/<string(length=32):secret>")
    app.url_value_preprocessor(_identify)
    app.after_request(_uncached)
    guards.add_static_files(
        app,
        [f"desk/{name}" for name in ("desk.css", "desk.js", "entries.js", "tiles.js", "written.js")],
        desk_templates,
    )
    for error in (HTTPException, InputError, KeyMismatchError):
        app.register_error_handler(error, _explain)
    return app


def _identify(endpoint: str | None, values: dict[str, Any] | None) -> None:
    if values and "secret" in values:
        g.marker = desk().markers.with_secret(values.pop("secret")) or abort(404)


def _uncached(response: Response) -> Response:
    """A page that came back from the browser's cache would offer tasks that are done."""
    response.headers.setdefault("Cache-Control", "no-store")
    return response


def _explain(error: Exception) -> Any:
    """A form is told in JSON, so that its page stays as the marker has filled it in."""
    status = error.code or 400 if isinstance(error, HTTPException) else 400
    cause = (
        STATUSES.get(status, "This request is not one that the desk makes.")
        if isinstance(error, HTTPException)
        else str(error)
    )
    if request.method == "POST":
        return {"error": f"Not saved: {cause.rstrip('.')}."}, status
    return desk_templates().render("desk/error.html.j2", cause=cause, has_link="marker" in g), status
