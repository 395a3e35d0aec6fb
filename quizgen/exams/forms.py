"""A and B papers: a few sets of numbers, dealt so that neighbours have different ones."""

import string
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from quizgen.errors import InputError
from quizgen.exams import roster
from quizgen.exams.roster import Student

LETTERS = string.ascii_uppercase
BESIDE, IN_LINE, NEAR = 100, 10, 1
"""How bad it is to share a form with the next in the row, with the seat in front, and with any other neighbour."""


def form_names(count: int, students: Sequence[Student]) -> list[str]:
    """A, B… for a `count` of forms. The roster may call them something else, if it has as many names."""
    asked = sorted({student.form for student in students} - {""})
    if count > len(LETTERS):
        raise InputError(
            f"a roster can be dealt {len(LETTERS)} variants at most; with no --variants, each has their own"
        )
    names = asked if len(asked) == count else list(LETTERS[:count])
    for student in students:
        if student.form not in ("", *names):
            cause = f"the roster gives this student variant {student.form}, but there are only {', '.join(names)}"
            raise InputError(cause, student.id)
    return names


def dealt_forms(everyone: Sequence[Student], fixed: Sequence[str], names: Sequence[str]) -> list[str]:
    """A form for each paper, in the order of print. Those that are not `fixed` get the one least seen around them."""
    forms, clashes = list(fixed), _clashes(everyone)
    uses = Counter(forms)
    for n in (n for n, form in enumerate(fixed) if not form):
        seen = {name: sum(cost for other, cost in clashes[n].items() if forms[other] == name) for name in names}
        forms[n] = min(names, key=lambda name: (seen[name], uses[name]))
        uses[forms[n]] += 1
    return forms


def _clashes(everyone: Sequence[Student]) -> list[dict[int, int]]:
    """Seats may be left empty, so a row's next occupied seat is beside it."""
    clashes = [dict.fromkeys(near, NEAR) for near in roster.neighbours(everyone, ())]
    places = {n: roster.coordinates(student.seat) for n, student in enumerate(everyone)}
    seats = {n: place for n, place in places.items() if place}
    in_rows = sorted(seats, key=seats.__getitem__)
    in_lines = sorted(seats, key=lambda n: (seats[n][0], seats[n][2], seats[n][1]))
    unseated = [n for n, place in places.items() if not place]
    pairs = [
        *((a, b, IN_LINE) for a, b in pairwise(in_lines) if seats[a][::2] == seats[b][::2]),
        *((a, b, BESIDE) for a, b in pairwise(in_rows) if seats[a][:2] == seats[b][:2]),
        *((a, b, BESIDE) for a, b in pairwise(unseated)),
    ]
    for a, b, cost in pairs:
        clashes[a][b] = clashes[b][a] = cost
    return clashes
