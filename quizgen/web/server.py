"""Run the practice site."""

import logging
import socket
import sys
import threading
import webbrowser
from collections.abc import Sequence
from pathlib import Path

from platformdirs import user_data_path
from waitress import create_server

from quizgen import translation
from quizgen.errors import InputError
from quizgen.papers import bank
from quizgen.papers.catalogue import Catalogue
from quizgen.web.app import LARGEST_REQUEST, LOOPBACK, create_app
from quizgen.web.progress import Progress
from quizgen.web.site import Site

THREADS = 4
MOST_CONNECTIONS = 400


def serve(
    *,
    host: str,
    port: int,
    names: Sequence[str],
    homework: bool,
    language: str | None,
    data: Path | None,
    folders: Sequence[Path],
    opens_browser: bool,
) -> None:
    catalogue, is_shared = Catalogue(tuple(folders)), host not in LOOPBACK or bool(names)
    translation.catalogue(language or "en", catalogue.folders)
    bank.problems(catalogue)
    own_names = [host, socket.gethostname(), f"{socket.gethostname()}.local"] if is_shared else []
    progress = Progress((data or user_data_path("quizgen")) / "progress.sqlite3")
    site = Site(
        progress,
        catalogue,
        language,
        is_shared,
        tuple(n.lower() for n in (*own_names, *names)),
        homework or not is_shared,
    )
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise InputError(
            f"cannot listen here ({error.strerror}); choose another --port or --host", f"{host}:{port}"
        ) from None
    server = create_server(
        create_app(site),
        sockets=[listener],
        threads=THREADS,
        connection_limit=MOST_CONNECTIONS,
        max_request_body_size=2 * LARGEST_REQUEST,
    )
    shown = socket.gethostname() if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
    address = f"http://{shown}:{listener.getsockname()[1]}/"
    print(address, flush=True)
    print("The practice site is running. Press Ctrl-C to stop it.", file=sys.stderr, flush=True)
    if opens_browser and not is_shared and sys.stdout.isatty():
        threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
    server.run()
