"""Run the marking desk."""

import gc
import sys
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from quizgen.intake.filing import exam_at_hand
from quizgen.parallel import cores
from quizgen.web import server
from quizgen.web.desk.app import create_app
from quizgen.web.desk.board import Board
from quizgen.web.desk.exam_files import ExamFiles
from quizgen.web.desk.jobs import Jobs
from quizgen.web.desk.markers import Markers
from quizgen.web.desk.site import Desk

THREADS = 16
"""Most of them only wait: for the record's lock, or for a script to be marked again."""
MOST_PROCESSES = 4
SCRIPTS_A_PROCESS = 20


def serve(
    folder: Path,
    *,
    host: str,
    port: int,
    names: Sequence[str],
    markers: Sequence[str],
    opens_browser: bool,
    workers: int,
) -> None:
    files = ExamFiles(folder.resolve())
    with exam_at_hand(files.folder):  # It brings an older exam's record up to date.
        variants = len(files.contents().exam.variants)
    listener, address = server.listen(host, port)
    known = Markers(files.instructor)
    for name in markers:
        known.add(name)
    lead, *others = known.all()
    print(f"{address}{lead.secret}/", *(f"{address}{m.secret}/  {m.name}" for m in others), sep="\n", flush=True)
    print("The first link is yours; keep it secret. Press Ctrl-C to stop the desk.", file=sys.stderr, flush=True)
    if opens_browser:
        server.open_browser(f"{address}{lead.secret}/")
    processes = workers or min(cores(), MOST_PROCESSES, 1 + variants // SCRIPTS_A_PROCESS)
    gc.freeze()  # Or the collector would go through the libraries and the exam again and again, while a marker waits.
    with closing(Board(files.folder, processes)) as board:
        server.run(create_app(Desk(files, board, known, Jobs(), server.shared_names(host, names))), listener, THREADS)
