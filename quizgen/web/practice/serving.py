"""Run the practice site: a process for each core, all on one socket."""

import sys
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from platformdirs import user_data_path

from quizgen import translation
from quizgen.papers import bank
from quizgen.papers.catalogue import Catalogue
from quizgen.parallel import cores
from quizgen.web import server
from quizgen.web.practice.app import create_app
from quizgen.web.practice.progress import Progress
from quizgen.web.practice.site import Site

THREADS = 3
MOST_PROCESSES = 4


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
    if known := server.shared_names(host, names):
        site = replace(site, shared=True, names=known, homework=homework)
    listener, address = server.listen(host, port)
    processes = workers or min(cores(), MOST_PROCESSES)
    server.start_assistants(partial(create_app, site), listener, THREADS, processes - 1)
    print(address, flush=True)
    print("The practice site is running. Press Ctrl-C to stop it.", file=sys.stderr, flush=True)
    if opens_browser and not site.shared:
        server.open_browser(address)
    server.run(create_app(site), listener, THREADS)
