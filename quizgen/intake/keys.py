"""Know the exam's key table among handed-in files, under any name, and after a spreadsheet has saved it."""

import math
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from quizgen.exams.entries import Script
from quizgen.exams.exam import Exam, Variant
from quizgen.exams.identifiers import cleaned, id_key
from quizgen.exams.key_table import key_cells
from quizgen.intake.damage import is_damaged_answer, is_damaged_id


def is_key_table(exam: Exam, rows: Sequence[Script]) -> bool:
    """Whether these rows are the keys of all the variants that the exam has, or once had, or of a spare among others.

    A few rows that are merely right are students' scripts.
    """
    codes = {row.variant for row in rows}
    if not rows or not codes <= exam.by_code.keys():
        return False
    is_whole = len(codes) in exam.batches and codes == {variant.code for variant in exam.variants[: len(codes)]}
    has_spare = bool(exam.students) and any(row.student == row.variant for row in rows)
    return (is_whole or has_spare) and all(_is_key(exam, exam.by_code[row.variant], row) for row in rows)


def _is_key(exam: Exam, variant: Variant, row: Script) -> bool:
    """A key that has been corrected since may stand in either form."""
    if id_key(row.student) != id_key(variant.student.id or variant.code) and not is_damaged_id(row.student):
        return False
    first = replace(variant, questions=[q | {"key": q.get("first_key", q["key"])} for q in variant.questions])
    return any(
        all(field in row.responses and _is_copy(row.responses[field], key) for field, key in cells.items())
        for cells in (key_cells(exam, variant), key_cells(exam, first))
    )


def _is_copy(text: str, key: str) -> bool:
    text, key = cleaned(text), cleaned(key)
    if text == key or is_damaged_answer(text, key) or text == f"={key}":
        return True
    try:
        return len(text) < 25 and math.isclose(float(text.replace(",", ".")), Fraction(key), rel_tol=1e-8)
    except (ValueError, ZeroDivisionError):
        return False
