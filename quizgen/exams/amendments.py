"""What markers' keys and solutions say beyond the frozen exam, and whether those in print still say it.

A stored question remembers, as `amended`, a digest of the amendment with which it was last printed.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from hashlib import sha256
from pathlib import Path
from typing import Any

from quizgen.core.reading import rational
from quizgen.exams.exam import Exam, Variant
from quizgen.exams.review import Note
from quizgen.exams.scheme import Scheme
from quizgen.papers.question import Stored

STAMP = "amended"
KEY_FOLDERS = ("keys", "solutions")


@dataclass(frozen=True)
class Amendment:
    """How grading treats one question of one paper differently from how it was built. By default, in no way."""

    key: Any = None
    """The corrected key, or the givens that hold it."""
    accepted: Sequence[tuple[str, str]] = ()
    """A part, and a further answer to it."""
    reason: str = ""
    points: Fraction | None = None
    """What the question counts, if that or a part's weight is not as printed."""
    weights: Mapping[str, Fraction] | None = None

    @property
    def digest(self) -> str:
        return "" if self == Amendment() else sha256(ascii(self).encode()).hexdigest()[:12]


def amendment(exam: Exam, scheme: Scheme, variant: Variant, number: int) -> Amendment:
    stored, correction = variant.questions[number - 1], scheme.correction(variant.code, number)
    key = correction.mended["given"]["correct"] if correction.mended else stored.get("first_key") and stored["key"]
    found = Amendment(key, tuple(correction.accepted), correction.reason)
    points, weights = scheme.points[number - 1], changed_weights(stored, scheme.weights[number - 1])
    return replace(found, points=points, weights=weights) if weights or points != exam.points[number - 1] else found


def changed_weights(stored: Stored, weights: Mapping[str, Fraction]) -> dict[str, Fraction]:
    """Those of the `weights` that differ from the stored question's."""
    printed = {name: rational(weight) for name, weight in stored.get("weights", {}).items()}
    return {name: weights[name] for name in stored["key"] if name in weights and weights[name] != printed.get(name)}


def as_printed(exam: Exam, scheme: Scheme, positions: Collection[int]) -> Exam:
    """The exam, remembering that the keys of the variants at these positions have today's amendments."""

    def stamped(variant: Variant, number: int, stored: Stored) -> Stored:
        digest = amendment(exam, scheme, variant, number).digest
        return {name: value for name, value in stored.items() if name != STAMP} | ({STAMP: digest} if digest else {})

    variants = [
        replace(v, questions=[stamped(v, *each) for each in enumerate(v.questions, 1)]) if n in positions else v
        for n, v in enumerate(exam.variants)
    ]
    return replace(exam, variants=variants)


def outdated_keys(exam: Exam, scheme: Scheme, instructor: Path) -> list[Note]:
    """One note, if a key or solutions that are in print differ from what grading uses."""
    if not any((instructor / name).is_dir() for name in KEY_FOLDERS):
        return []
    stale = [
        f"q{n}"
        for n in range(1, len(exam.points) + 1)
        if any(v.questions[n - 1].get(STAMP, "") != amendment(exam, scheme, v, n).digest for v in exam.variants)
    ]
    message = "The marking has changed since the keys and solutions were printed. Run `quizgen reprint` with --keys."
    return [Note("outdated print", message, where=", ".join(stale))] if stale else []
