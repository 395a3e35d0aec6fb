"""The commands of a hosted exam: one call of the API each, and its result as text."""

import json
import sys
from argparse import Namespace
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from quizgen import api
from quizgen.errors import InputError
from quizgen.exams.identifiers import id_key
from quizgen.papers.times import time_text

if TYPE_CHECKING:
    from quizgen.intake.invigilation import Attendance


def run_host(options: Namespace) -> None:
    api.host(*options.exams, host=options.host, port=options.port, names=options.name, url=options.url)


def run_links(options: Namespace) -> None:
    for student in options.revoke:
        print(f"Revoked the link of {api.revoke_link(options.exam, student).student}")
    links = api.links(options.exam, url=options.url)
    for student in options.reissue:
        link = api.reissue_link(options.exam, student)
        print(f"{link.student}: {link.link}")
    print(f"{Path(options.exam, 'instructor', 'links.csv')}: {len(links)} links")


def run_sittings(options: Namespace) -> None:
    if options.add_minutes:
        rows = api.add_minutes(options.exam, options.add_minutes)
        print(f"Clocks put back: {len(rows)}. The due time, if there is one, has not moved.", file=sys.stderr)
    else:
        rows = api.sittings(options.exam) if options.end is None else api.end_sittings(options.exam, *options.end)
    if options.json:
        data = [asdict(row) | {"time": row.time and row.time.isoformat(timespec="seconds")} for row in rows]
        print(json.dumps(data, ensure_ascii=False, indent=1))
    else:
        _print_attendance(rows)


def run_reopen(options: Namespace) -> None:
    if bool(options.students) == options.timed_out:
        raise InputError("name the students, or give --timed-out")
    rows = api.reopen(options.exam, *options.students, minutes=options.minutes)
    _print_attendance(rows)
    for caution in dict.fromkeys(caution for row in rows for caution in row.cautions):
        print(f"{', '.join(row.student for row in rows if caution in row.cautions)}: {caution}", file=sys.stderr)


def print_still_sitting(exam: str) -> None:
    """After a grading, in which they are missing."""
    if count := sum(row.state in ("sitting", "reopened") for row in api.sittings(exam)):
        print(f"Still sitting online, and not graded yet: {count}. See: quizgen sittings {exam}", file=sys.stderr)


def print_how_to_reopen(exam: str, student: str) -> None:
    """After an extension, which does not by itself undo the end of a sitting."""
    for row in api.sittings(exam):
        if row.state in ("handed in", "ended") and id_key(row.student) == id_key(student):
            print(f"Their online sitting has ended. To let them go on, run: quizgen reopen {exam} {row.student}")


def _print_attendance(rows: Sequence["Attendance"]) -> None:
    width = max((len(row.student or row.variant) for row in rows), default=0)
    for row in rows:
        when = (
            f"{'until' if row.state in ('sitting', 'reopened') else 'in at'} {time_text(row.time, row.time.tzinfo)}"
            if row.time and row.time.tzinfo
            else ""
        )
        boxes = "" if row.state == "not started" else f"boxes filled: {row.boxes}"
        print(
            f"{row.student or row.variant:{width}}  {row.state:11}  {', '.join(filter(None, [boxes, when]))}".rstrip()
        )
    counts = Counter(row.state for row in rows)
    print(", ".join(f"{count} {state}" for state, count in counts.items()) or "There is no sitting to show.")
