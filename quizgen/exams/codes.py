"""Variant codes: four letters and a check letter. With no vowels or digits, they spell no word, number or date."""

import unicodedata
from collections.abc import Collection
from hashlib import sha256
from itertools import count

LETTERS = "BCDFGHJKMNPQRSTVWXZ"
"""Their number is prime, so the check letter shows any one wrong letter and any two that have changed places."""


def new_code(seed: str, number: int, taken: Collection[str]) -> str:
    digests = (sha256(f"{seed}/code/{number}/{attempt}".encode()).digest() for attempt in count())
    bodies = ("".join(LETTERS[byte % len(LETTERS)] for byte in digest[:4]) for digest in digests)
    return next(code for body in bodies if (code := body + _check_letter(body)) not in taken)


def as_code(typed: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFKC", typed).upper() if c.isalnum())


def is_well_formed(code: str) -> bool:
    return len(code) == 5 and set(code) <= set(LETTERS) and code[4] == _check_letter(code[:4])


def _check_letter(body: str) -> str:
    return LETTERS[sum(weight * LETTERS.index(letter) for weight, letter in enumerate(body, 1)) % len(LETTERS)]


def as_number(code: str) -> int:
    """A code's first four letters, as digits in base 19."""
    return sum(LETTERS.index(letter) * int(len(LETTERS) ** place) for place, letter in enumerate(code[:4]))


def from_number(number: int) -> str:
    body = "".join(LETTERS[number // len(LETTERS) ** place % len(LETTERS)] for place in range(4))
    return body + _check_letter(body)
