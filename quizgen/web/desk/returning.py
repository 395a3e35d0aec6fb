"""The desk's last step: write the results and the marked scripts, and offer them for download."""

import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from flask import Blueprint, Response, request, send_from_directory

from quizgen import api
from quizgen.exams import links
from quizgen.exams.record import reading
from quizgen.exams.releases import releases
from quizgen.parallel import Workers
from quizgen.reports.returns.releasing import Released
from quizgen.reports.returns.returning import keep_worksheet
from quizgen.reports.runs import RESULTS
from quizgen.web.desk.overview import GLANCE
from quizgen.web.desk.site import desk, exam, page, reply, require_lead

pages = Blueprint("returning", __name__)

TABLES = {
    "results.xlsx": "Everyone's scores, and where points were lost",
    "moodle.csv": "The settled grades, for Moodle's gradebook",
    "canvas.csv": "The settled grades, for Canvas's gradebook",
    "report.html": "The class report: what to teach again",
}


def _basis() -> object:
    """Changes with anything that could change a grade."""
    with reading(desk().files.record) as record:
        submissions, decisions, scanned = record.extent
        return desk().files.contents(), submissions, decisions - len(record.decisions("release", "appeal")), scanned


@pages.get("/return")
def show() -> str:
    """Files are offered only while nothing has been decided since they were made."""
    require_lead()
    state, job = desk(), desk().jobs.latest
    is_current = state.board.catch_up(GLANCE)
    is_running = bool(job and not job.outcome.done())
    fault = job.outcome.exception() if job and not is_running else None
    is_made = job and not is_running and not fault and job.basis == _basis()
    outcome = job.outcome.result() if job and is_made else None
    with reading(state.files.record) as record:
        shown_to = releases(record.decisions("release"))
    standings = [row.standing for row in state.board.rows.values()]
    return page(
        "return",
        title=exam().paper.title or "Exam",
        is_current=is_current,
        settled=sum(each.is_settled for each in standings),
        unsettled=sum(bool(each.waits) for each in standings),
        is_running=is_running,
        fault=fault,
        is_outdated=job and not is_running and not fault and not is_made,
        returned=outcome.returned if isinstance(outcome, Released) else outcome,
        released=outcome if isinstance(outcome, Released) and shown_to else None,
        shown_to=shown_to,
        is_hosted=(state.files.instructor / links.FILE).exists(),
        results=state.files.folder / RESULTS,
        tables=TABLES,
    )


@pages.post("/return")
def start() -> Any:
    require_lead()
    folder = desk().files.folder
    if "take back" in request.form:
        return reply("return", [f"The release is taken back for {len(api.take_back(folder))}."])
    if worksheet := request.files.get("worksheet"):
        with tempfile.TemporaryDirectory() as scratch:
            worksheet.save(path := Path(scratch, "worksheet").with_suffix(Path(worksheet.filename or "").suffix[:8]))
            keep_worksheet(folder, path)
    work: Callable[..., Any] = api.release if "release" in request.form else api.return_scripts
    desk().jobs.start(partial(work, folder, workers=Workers(0)), _basis())
    return reply("return")


@pages.get("/file")
def download() -> Response:
    require_lead()
    response = send_from_directory(desk().files.folder / RESULTS, request.args.get("name", ""), as_attachment=True)
    response.headers["Cache-Control"] = "no-store"
    return response
