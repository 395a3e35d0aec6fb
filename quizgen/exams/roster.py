"""The students of a class, and who sits near whom."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise, product
from typing import Literal

MOST_STUDENTS = 5000

IdKind = Literal["number", "login", "email", "canvas"]


@dataclass(frozen=True)
class Student:
    """`id_kind` says what the ID is, so that a gradebook file can put it where the LMS looks for it."""

    id: str = ""
    name: str = ""
    seat: str = ""
    email: str = ""
    login: str = ""
    id_kind: IdKind = "number"
    form: str = ""
    """Which of the A and B papers the roster gives them, if it does."""
    extra_time: str = ""
    """Minutes, or a percentage with its sign."""
    type_size: float = 0
    """In points, if they have large print."""


def _seat_key(seat: str) -> list[tuple[int, int, str]]:
    """B2 before B10."""
    runs = re.findall(r"\d+|[^\W\d_]+", unicodedata.normalize("NFKC", seat).casefold())
    return [(0, int(run), "") if run.isdecimal() else (1, len(run), run) for run in runs]


def in_print_order(students: Sequence[Student]) -> list[Student]:
    """By seat where there are seats, else as listed."""
    return sorted(students, key=lambda student: (not student.seat, _seat_key(student.seat)))


def neighbours(printed: Sequence[Student], listed: Sequence[Student]) -> list[set[int]]:
    """For each paper, those next to it in the pile or in the roster, and those in the seats around it."""
    position = {student: n for n, student in enumerate(printed) if student.id}
    pairs = [*pairwise(range(len(printed))), *pairwise(position[student] for student in listed if student in position)]
    seats = {seat: n for n, student in enumerate(printed) if (seat := coordinates(student.seat))}
    for (room, row, column), n in seats.items():
        around = [(room, row + down, column + across) for down, across in product((-1, 0, 1), repeat=2)]
        pairs += [(n, seats[seat]) for seat in around if seat in seats and seats[seat] != n]
    near: list[set[int]] = [set() for _ in printed]
    for first, second in pairs:
        near[first].add(second)
        near[second].add(first)
    return near


def coordinates(seat: str) -> tuple[str, int, int] | None:
    """The room, row and column of a seat such as B12, 3-14, 12C or 3排14座."""
    runs = [run for run in _seat_key(seat) if not run[2] or run[2].isascii()]
    places = [ord(text) if len(text) == 1 else size for _, size, text in runs if len(text) <= 1]
    if len(places) < 2:
        return None
    return repr([text for _, _, text in runs if len(text) > 1] + places[:-2]), places[-2], places[-1]
