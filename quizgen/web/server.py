"""Run the practice site: a process for each core, all on one socket."""

import logging
import multiprocessing
import os
import socket
import sys
import threading
import webbrowser
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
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

THREADS = 3
MOST_PROCESSES = 4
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
    workers: int,
) -> None:
    catalogue = Catalogue(tuple(folders))
    translation.catalogue(language or "en", catalogue.folders)
    bank.problems(catalogue)
    site = Site(Progress((data or user_data_path("quizgen")) / "progress.sqlite3"), catalogue, language)
    if host not in LOOPBACK or names:
        known = (host, socket.gethostname(), f"{socket.gethostname()}.local", *names)
        site = replace(site, shared=True, names=tuple(name.lower() for name in known), homework=homework)
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        cause = f"cannot listen here ({error.strerror}); choose another --port or --host"
        raise InputError(cause, f"{host}:{port}") from None
    for _ in range((workers or min(os.cpu_count() or 1, MOST_PROCESSES)) - 1):
        multiprocessing.get_context("spawn").Process(target=_assist, args=(site, listener), daemon=True).start()

    shown = socket.gethostname() if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
    address = f"http://{shown}:{listener.getsockname()[1]}/"
    print(address, flush=True)
    print("The practice site is running. Press Ctrl-C to stop it.", file=sys.stderr, flush=True)
    if opens_browser and not site.shared and sys.stdout.isatty():
        threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
    _listen(site, listener)


def _listen(site: Site, listener: socket.socket) -> None:
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    limits = {"connection_limit": MOST_CONNECTIONS, "max_request_body_size": 2 * LARGEST_REQUEST}
    create_server(create_app(site), sockets=[listener], threads=THREADS, **limits).run()


def _assist(site: Site, listener: socket.socket) -> None:
    """Serve for as long as the first process lives, however that ends."""
    parent = multiprocessing.parent_process()
    assert parent
    threading.Thread(target=_listen, args=(site, listener), daemon=True).start()
    with suppress(KeyboardInterrupt):
        parent.join()
