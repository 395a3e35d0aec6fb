"""What every site refuses, what its responses carry, and how it serves its own files."""

import ipaddress
import re
from collections.abc import Callable, Collection, Sequence
from pathlib import PurePosixPath

from flask import Flask, Response, abort, request

from quizgen.render import fonts
from quizgen.render.templating import Templates

LARGEST_REQUEST = 300_000
LOOPBACK = ("localhost", "127.0.0.1", "::1")
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; form-action 'self'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
}
MEDIA_TYPES = {".css": "text/css", ".js": "text/javascript", ".woff2": "font/woff2"}


def guarded_app(names: Sequence[str] = ()) -> Flask:
    """An application that browsers may reach on loopback; with `names`, also by those and by any IP address."""
    app = Flask("quizgen", static_folder=None)
    app.config.update(MAX_CONTENT_LENGTH=LARGEST_REQUEST, MAX_FORM_PARTS=5000)
    app.before_request(lambda: _admit(names))
    app.after_request(_with_headers)
    return app


def _admit(names: Sequence[str]) -> None:
    """Refuse a foreign Host, by which another site could read this one, and a post from another site."""
    name = re.sub(r":\d*$", "", request.host).strip("[]").lower()
    if name not in (*LOOPBACK, *names) and not (names and _is_address(name)):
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


def _with_headers(response: Response) -> Response:
    response.headers.update(HEADERS)
    return response


def add_static_files(app: Flask, paths: Collection[str], templates: Callable[[], Templates]) -> None:
    """Serve these templates, such as site/site.css, and the math font, each at /static/ and its name."""
    by_name = {PurePosixPath(path).name: path for path in paths}

    def static(name: str) -> Response:
        if name not in (*by_name, "math.woff2"):
            abort(404)
        content = templates().render(by_name[name]) if name in by_name else fonts.math_font()
        media_type = MEDIA_TYPES[PurePosixPath(name).suffix]
        return Response(content, mimetype=media_type, headers={"Cache-Control": "max-age=3600"})

    app.add_url_rule("/static/<name>", view_func=static)
