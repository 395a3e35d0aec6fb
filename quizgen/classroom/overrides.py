"""`instructor/overrides.csv`: scores set by hand, each with its reason. They hold through every regrade."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

from quizgen.classroom import sheets, spreadsheets
from quizgen.classroom.roster import id_key
from quizgen.classroom.scheme import Scheme
from quizgen.classroom.sheets import cleaned
from quizgen.core.givens import plain_number
from quizgen.core.reading import rational
from quizgen.errors import InputError, at
from quizgen.files import read_bytes

FILE = "overrides.csv"
HEADER = ["student", "question", "score", "out of", "reason"]


@dataclass(frozen=True)
class Override:
    """If the question's points change, the score keeps its share of them."""

    student: str
    question: int
    score: Fraction
    out_of: Fraction
    reason: str


def make_override(scheme: Scheme, student: str, question: str, score: str, out_of: str, reason: str) -> Override:
    number = question.lower().removeprefix("q")
    if number not in map(str, range(1, len(scheme.points) + 1)):
        raise InputError(f"'{question[:40]}' is not one of the questions q1 to q{len(scheme.points)}")
    if not student or not reason:
        raise InputError("an override needs a student and a reason")
    value, most = rational(score), rational(out_of) if out_of else scheme.points[int(number) - 1]
    if most and not 0 <= value <= most:
        raise InputError(f"the score {score} is not from 0 to {float(most):g}")
    return Override(student, int(number), value, most, reason)


def read_overrides(instructor: Path, scheme: Scheme) -> list[Override]:
    """Of two for one student and question, the later holds."""
    path = instructor / FILE
    if not path.exists():
        return []

    def names(header: Sequence[str]) -> list[str]:
        return [cleaned(heading).casefold().replace("_", " ") for heading in header]

    data, found = read_bytes(path, sheets.LARGEST_FILE), []
    with at(path):
        tables = sheets.read_tables(data, lambda header: set(names(header)) >= set(HEADER) - {"out of"})
        if not tables:
            raise InputError(f"the header must be {', '.join(HEADER)}")
        for number, row in tables[0].rows:
            fields = dict(zip(names(tables[0].header), map(cleaned, row), strict=False))
            with at(f"row {number}"):
                if any(map(str.strip, row[len(tables[0].header) :])):
                    raise InputError("this row has more cells than the header; put text that has a comma in quotes")
                found.append(make_override(scheme, *(fields.get(name, "") for name in HEADER)))
    return found


def by_student(overrides: Sequence[Override]) -> dict[str, dict[int, Override]]:
    grouped: dict[str, dict[int, Override]] = {}
    for override in overrides:
        grouped.setdefault(id_key(override.student), {})[override.question] = override
    return grouped


def as_csv(overrides: Sequence[Override]) -> bytes:
    inert = spreadsheets.inert
    rows = [
        [inert(o.student), f"q{o.question}", plain_number(o.score), plain_number(o.out_of), inert(o.reason)]
        for o in overrides
    ]
    return spreadsheets.as_csv([HEADER, *rows])
