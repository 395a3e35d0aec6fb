"""Listen on a socket, and run a site on it with waitress: in one process, or in several."""

import logging
import multiprocessing
import socket
import sys
import threading
import webbrowser
from collections.abc import Callable, Sequence
from contextlib import suppress

from flask import Flask
from waitress import create_server

from quizgen.errors import InputError
from quizgen.web.guards import LARGEST_REQUEST, LOOPBACK

MOST_CONNECTIONS = 400


def listen(host: str, port: int) -> tuple[socket.socket, str]:
    """The socket, and the address by which a browser reaches it."""
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        cause = f"cannot listen here ({error.strerror}); choose another --port or --host"
        raise InputError(cause, f"{host}:{port}") from None
    shown = socket.gethostname() if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
    return listener, f"http://{shown}:{listener.getsockname()[1]}/"


def shared_names(host: str, names: Sequence[str]) -> tuple[str, ...]:
    """The names by which other computers may reach a site; none if it is for this computer only."""
    if host in LOOPBACK and not names:
        return ()
    return tuple(name.lower() for name in (host, socket.gethostname(), f"{socket.gethostname()}.local", *names))


def open_browser(address: str) -> None:
    """Unless the output goes to a program."""
    if sys.stdout.isatty():
        threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()


def run(app: Flask, listener: socket.socket, threads: int, **settings: object) -> None:
    """`settings` are waitress's."""
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    limits = {"connection_limit": MOST_CONNECTIONS, "max_request_body_size": 2 * LARGEST_REQUEST}
    create_server(app, sockets=[listener], threads=threads, **limits | settings).run()


def start_assistants(make_app: Callable[[], Flask], listener: socket.socket, threads: int, count: int) -> None:
    """Further processes on the same socket. `make_app` is sent to each, so pickle must be able to carry it."""
    context = multiprocessing.get_context("spawn")
    for _ in range(count):
        context.Process(target=_assist, args=(make_app, listener, threads), daemon=True).start()


def _assist(make_app: Callable[[], Flask], listener: socket.socket, threads: int) -> None:
    """Serve for as long as the first process lives, however that ends."""
    parent = multiprocessing.parent_process()
    assert parent
    threading.Thread(target=run, args=(make_app(), listener, threads), daemon=True).start()
    with suppress(KeyboardInterrupt):
        parent.join()
