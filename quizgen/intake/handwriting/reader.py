"""Read the handwriting in boxes, without the key."""

import re
from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from quizgen.exams.prints import Holds
from quizgen.exams.readings import Doubt, Reading
from quizgen.intake.handwriting import layout, recogniser
from quizgen.intake.handwriting.cleaning import writing_in
from quizgen.intake.handwriting.lines import read_line
from quizgen.intake.handwriting.marks import Mark, joined
from quizgen.intake.handwriting.spelling import BEAM, Texts, best, typed

CANDIDATES, LEAST = 5, 0.002
LEGIBLE = 0.1
"""If no number is this likely, the box is read as free text."""
LETTER_ODDS = 0.3
"""Of a letter against a digit in an ID, before it is seen."""


def read_boxes(crops: Sequence[NDArray[np.uint8]], holds: Sequence[Holds]) -> list[Reading]:
    """Each crop is a box with its border erased: grey, at 200 dpi, on white paper. Each is read alone."""
    return [_read(crop, kind) for crop, kind in zip(crops, holds, strict=True)]


def _read(crop: NDArray[np.uint8], holds: Holds) -> Reading:
    marks, is_unsure = writing_in(crop)
    if not marks:
        return Reading(doubt="blank")
    if holds == "id":
        return _character(marks)
    if holds not in ("number", "label", "numbers"):
        return _free(marks, "not a number")
    texts, doubt = _spelt(layout.pieces(marks))
    found: Texts = defaultdict(float)
    for text, probability in texts.items():
        if as_typed := typed(text, holds):
            found[as_typed] += probability
    has_letters = sum(probability for text, probability in texts.items() if "?" in text)
    if max(found.values(), default=0) < max(LEGIBLE, has_letters):
        return _free(marks, doubt or "not a number")
    return _reading(found, doubt or ("stray ink" if is_unsure else ""))


def _spelt(pieces: Sequence[layout.Piece]) -> tuple[Texts, Doubt]:
    texts: Texts = {"": 1.0}
    doubt: Doubt = ""
    for piece in pieces:
        if isinstance(piece, str):
            endings = {piece: 1.0}
        else:
            endings, its_doubt = read_line(piece)
            doubt = doubt or its_doubt
        texts = best({text + end: p * q for text, p in texts.items() for end, q in endings.items()}, BEAM)
    return texts, doubt


def _character(marks: Sequence[Mark]) -> Reading:
    """Only the recogniser knows letters, so it says whether this is one. To the other model a letter is a blot."""
    seen = recogniser.characters(joined(marks).ink)
    letters = {letter: LETTER_ODDS * p for letter, p in seen.items() if letter.isalpha()}
    digit = sum(p for character, p in seen.items() if character.isdigit()) + LEAST
    texts, doubt = read_line(marks)
    digits = {text: digit * p for text, p in texts.items() if re.fullmatch(r"\d", text)}
    total = digit + sum(letters.values())
    found = {text: p / total for text, p in (digits | letters).items()}
    if max(found.values()) < LEGIBLE:
        return Reading(doubt=doubt or "not a number")
    return _reading(found, doubt if digit > total / 2 else "")


def _free(marks: Sequence[Mark], doubt: Doubt) -> Reading:
    text, probability = recogniser.free_text(joined(marks).ink)
    return Reading(((text, round(probability, 4)),) if text else (), doubt)


def _reading(texts: Texts, doubt: Doubt) -> Reading:
    return Reading(tuple((text, round(p, 4)) for text, p in best(texts, CANDIDATES).items() if p >= LEAST), doubt)
