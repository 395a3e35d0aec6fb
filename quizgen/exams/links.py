"""The secret links of a hosted exam, and `instructor/links.csv`, which lists them.

A link belongs to a position among the exam's papers, so it still works after its paper is redrawn. With a roster each
student has one, and spares have none. With no roster every paper has one, and is listed under its code.
"""

import re
import secrets
import time
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from quizgen import staging
from quizgen.errors import InputError
from quizgen.exams.codes import as_code
from quizgen.exams.exam import Exam, Variant
from quizgen.exams.sittings import LINKS, Sittings
from quizgen.spreadsheets import as_csv, inert

FILE = LINKS
PORT = 8100
SECRET_BYTES = 16


@dataclass(frozen=True)
class Link:
    """`link` is empty while it is revoked."""

    student: str
    name: str
    link: str


def linked_papers(exam: Exam) -> dict[int, Variant]:
    return {n: variant for n, variant in enumerate(exam.variants) if variant.student.id or not exam.students}


def position_of(exam: Exam, typed: str) -> int:
    """That of the paper of this student, or with this code."""
    variant = exam.assigned(typed) or exam.by_code.get(as_code(typed))
    for position, each in linked_papers(exam).items():
        if each is variant:
            return position
    raise InputError("no link is for this student's ID or this paper's code", typed[:80])


def position_for(sittings: Sittings, secret: str) -> int | None:
    """That of the paper which this secret opens."""
    rows = sittings.run("SELECT position FROM link WHERE secret = ? AND revoked IS NULL", secret)
    return int(rows[0][0]) if rows else None


def revoke(sittings: Sittings, position: int) -> None:
    sittings.run("UPDATE link SET revoked = ? WHERE position = ? AND revoked IS NULL", time.time(), position)


def issue(sittings: Sittings, position: int) -> None:
    """A new link, in place of any earlier one."""
    revoke(sittings, position)
    sittings.run("INSERT INTO link VALUES (?, ?, ?, NULL)", secrets.token_hex(SECRET_BYTES), position, time.time())


def site_url(typed: str) -> str:
    """The address at which students reach the site, with a slash at its end; nothing for nothing."""
    if not typed:
        return ""
    if not re.fullmatch(r"https?://([a-z0-9][a-z0-9.-]*|\[[0-9a-f:]+\])(:\d{1,5})?/?", typed.lower()):
        raise InputError("an address with no path is expected, such as https://exams.example.edu", typed[:200])
    return urlsplit(typed.lower())._replace(path="/").geturl()


def publish(exam: Exam, sittings: Sittings, instructor: Path) -> list[Link]:
    """Give a link to each paper that has never had one, and write them all down.

    They begin with the setting `url`, which an instructor gave; else with `address`, where the server last listened.
    """
    with sittings.transaction():
        known = {position for (position,) in sittings.run("SELECT position FROM link")}
        for position in linked_papers(exam).keys() - known:
            issue(sittings, position)
    with sittings.transaction():  # Of two commands that write the file, the later must not write the older links.
        links = _links(exam, sittings)
        rows = [(inert(each.student), inert(each.name), each.link) for each in links]
        _write(instructor / FILE, as_csv([("student", "name", "link"), *rows]))
    return links


def _links(exam: Exam, sittings: Sittings) -> list[Link]:
    site = sittings.setting("url") or sittings.setting("address") or f"http://127.0.0.1:{PORT}/"
    valid = dict(sittings.run("SELECT position, secret FROM link WHERE revoked IS NULL"))
    return [
        Link(variant.student.id or variant.code, variant.student.name, f"{site}s/{valid[n]}" if n in valid else "")
        for n, variant in linked_papers(exam).items()
    ]


def _write(path: Path, table: bytes) -> None:
    """Only its owner can read it."""
    if not path.is_file() or path.read_bytes() != table:
        with staging.scratch_in(path.parent) as scratch:
            (scratch / FILE).touch(mode=0o600)
            staging.move(staging.write_durably(scratch / FILE, table), path)
