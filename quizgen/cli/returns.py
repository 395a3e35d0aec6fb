"""Returned and released scripts, as lines for the terminal."""

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from quizgen.reports.returns.releasing import Released
    from quizgen.reports.returns.returning import Returned

MOST_NAMED = 10


def returned_lines(returned: "Returned", *, has_worksheet: bool) -> Iterator[str]:
    yield from _by_reason("Left out", returned.left_out)
    codes = dict.fromkeys(returned.unprintable, "in their or their marker's text")
    yield from _by_reason("Characters that no font here has are shown by number, as [U+1F600]", codes)
    yield f"Marked scripts: {len(returned.files)}, of which {len(returned.made)} are new, in {returned.folder}"
    if returned.zips or has_worksheet:
        reason = "no participant in Moodle is surely theirs, so upload these one by one"
        yield from _by_reason("In no zip", dict.fromkeys(returned.not_in_zips, reason))
    elif returned.files:
        yield "For a zip that Moodle takes, add --moodle with the assignment's grading worksheet."
    if returned.zips:
        yield "In Moodle's assignment, choose “Upload multiple feedback files in a zip” for:"
        yield from (f"  {path}" for path in returned.zips)


def released_lines(released: "Released", exam: str) -> Iterator[str]:
    yield from _by_reason("Not released", released.left_out)
    if released.held_for:
        yield f"Those who can still sit: {_named(released.held_for)}"
        yield "Release again when their time is over (`due` in instructor/marking.toml sets it), or now with --anyway."
    yield f"Released: {len(released.students)}, of which {len(released.new)} are new or changed."
    if released.students:
        yield f"Students see their marks by their links while `quizgen host {exam}` runs."


def _by_reason(title: str, reasons: Mapping[str, str]) -> Iterator[str]:
    if reasons:
        yield f"{title}: {len(reasons)}"
    for reason in dict.fromkeys(reasons.values()):
        yield f"  {reason}: {_named([student for student, own in reasons.items() if own == reason])}"


def _named(students: Sequence[str]) -> str:
    more = f" and {len(students) - MOST_NAMED} more" if len(students) > MOST_NAMED else ""
    return ", ".join(students[:MOST_NAMED]) + more
