"""Make the points and weights of marking.toml the printed ones.

A score that a person enters is out of the printed points. So these change only until the marking has begun.
"""

from dataclasses import replace
from pathlib import Path

from quizgen.core.givens import plain_number
from quizgen.exams.amendments import changed_weights
from quizgen.exams.entries import Entries, Script
from quizgen.exams.exam import Exam, Variant
from quizgen.exams.scheme import Scheme
from quizgen.intake import filing, inbox


def repointed(exam: Exam, scheme: Scheme) -> list[int]:
    """The numbers of the questions whose points or weights are not as printed. A dropped one keeps its points."""
    return [
        n + 1
        for n, weights in enumerate(scheme.weights)
        if scheme.full_points[n] != exam.points[n]
        or any(changed_weights(variant.questions[n], weights) for variant in exam.variants)
    ]


def workbooks(folder: Path) -> list[Path]:
    """Those that `build` made for entering marks."""
    return [path for name in ("entry.xlsx", "entry-[0-9]*.xlsx") for path in folder.glob(f"instructor/{name}")]


def marking_has_begun(exam: Exam, entries: Entries, folder: Path) -> bool:
    """Whether anything has been handed in or entered, if only in a workbook. Scores that were withdrawn may be passed again."""
    scores = (text for row in entries.scripts for field, text in row.responses.items() if field.endswith(".score"))
    if entries.counted.submissions or any(scores):
        return True
    books = filing.read_uploads(exam, inbox.gather(workbooks(folder), is_own=False))
    return any(book.contents.notes or any(_is_filled_in(exam, row) for row in book.contents.scripts) for book in books)


def _is_filled_in(exam: Exam, row: Script) -> bool:
    """To say who sat a paper is an entry too."""
    is_as_issued = row.variant in exam.by_code and exam.by_code[row.variant].student.id == row.student
    return bool(row.doubt) or any(row.responses.values()) or not is_as_issued


def with_new_points(exam: Exam, scheme: Scheme) -> Exam:
    def weighed(variant: Variant) -> Variant:
        questions = []
        for stored, weights in zip(variant.questions, scheme.weights, strict=True):
            changed = {name: plain_number(weight) for name, weight in changed_weights(stored, weights).items()}
            questions.append(stored | {"weights": stored.get("weights", {}) | changed})
        return replace(variant, questions=questions)

    slots = [
        replace(slot, points=points, weights={**slot.weights, **weights})
        for slot, points, weights in zip(exam.paper.slots, scheme.full_points, scheme.weights, strict=False)
    ]
    paper = replace(exam.paper, slots=tuple(slots))
    return replace(exam, paper=paper, points=scheme.full_points, variants=list(map(weighed, exam.variants)))
