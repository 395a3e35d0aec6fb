"""`instructor/marking.toml`: the points, credits and due time that grading uses, which may be changed after the exam."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache
from pathlib import Path
from typing import Any

from pydantic import Field, create_model

from quizgen.core.givens import plain_number
from quizgen.errors import InputError, at, unknown
from quizgen.exams.corrections import Correction, Corrections, CorrectionTable, corrections_of
from quizgen.exams.exam import Exam
from quizgen.files import read_toml
from quizgen.marking.policy import Policy
from quizgen.papers.catalogue import Catalogue
from quizgen.papers.paper import MarkingSettings, Paper
from quizgen.papers.question import Question, restore
from quizgen.papers.schema import Flag, Points, Schema, validated
from quizgen.papers.terms import Terms, TermsTable

FILE = "marking.toml"
CORRECTION_EXAMPLE = [
    "# To mend the key of a concept or true-false question, or to accept a further answer:",
    "# [[correction]]",
    '# problem = "my-margin"  # or question = 3',
    "# correct = 2            # the choice's number in your file, or its text",
    "# accept = [3]",
    '# reason = "Students see this."',
]


@dataclass(frozen=True)
class Scheme:
    policy: Policy
    submissions: str
    points: Sequence[Fraction]
    """Of each question; 0 if it is dropped."""
    full_points: Sequence[Fraction]
    """What each question is worth when it counts."""
    weights: Sequence[Mapping[str, Fraction]]
    corrections: Corrections
    catalogue: Catalogue
    terms: Terms = Terms()
    duration: int = 0
    """The paper's, in minutes."""

    @property
    def total(self) -> Fraction:
        return sum(self.points, Fraction(0))

    def ruling(self, paper: Paper) -> Paper:
        """The paper, with today's digits, credits and times."""
        return replace(paper, policy=self.policy, submissions=self.submissions, terms=self.terms)

    def correction(self, code: str, number: int) -> Correction:
        return self.corrections.get((code, number), Correction())

    def applied(self, code: str, number: int, printed: Question) -> Question:
        """Question `number` of the variant `code`, with today's points, weights and key."""
        mended = self.correction(code, number).mended
        question = restore(mended, self.catalogue, printed.points) if mended else printed
        weights = {name: self.weights[number - 1].get(name, weight) for name, weight in question.weights.items()}
        if not any(weights.values()):
            raise InputError("some part must have a weight above 0", FILE, f"q{number}", "weights")
        return replace(question, points=self.points[number - 1], weights=weights, framing=printed.framing)


class _QuestionTable(Schema):
    points: Points | None = None
    dropped: Flag = False
    weights: dict[str, Points] = Field(default_factory=dict)


class _SchemeFile(MarkingSettings):
    correction: list[CorrectionTable] = Field(default_factory=list)


def _document(instructor: Path) -> dict[str, Any]:
    return read_toml(instructor / FILE) if (instructor / FILE).exists() else {}


def read_terms(exam: Exam, instructor: Path) -> Terms:
    """The scheme's `terms` alone, which are much quicker to read."""
    keys = {key: value for key, value in _document(instructor).items() if key in TermsTable.model_fields}
    with at(instructor / FILE):
        return validated(TermsTable, keys).terms(exam.paper.terms)


@lru_cache(maxsize=8)
def _file_with(questions: tuple[str, ...]) -> type[_SchemeFile]:
    """Making a schema takes far longer than reading a file by it."""
    tables: dict[str, Any] = dict.fromkeys(questions, (_QuestionTable, _QuestionTable()))
    return create_model("Scheme", __base__=_SchemeFile, **tables)


def read_scheme(exam: Exam, instructor: Path) -> Scheme:
    path, document = instructor / FILE, _document(instructor)
    tables = tuple(f"q{n + 1}" for n in range(len(exam.points)))
    with at(path):
        written = validated(_file_with(tables), document)
        questions: list[_QuestionTable] = [getattr(written, name) for name in tables]
        for name, question, parts in zip(tables, questions, exam.parts, strict=True):
            for part in question.weights.keys() - set(parts):
                with at(name):
                    raise unknown("part", part, parts)
        pairs = list(zip(questions, exam.points, strict=True))
        return Scheme(
            written.policy(exam.paper.policy),
            written.submissions if "submissions" in written.model_fields_set else exam.paper.submissions,
            [(printed if q.points is None else q.points) * (not q.dropped) for q, printed in pairs],
            [question.points or printed for question, printed in pairs],
            [question.weights for question in questions],
            corrections_of(exam, written.correction),
            exam.paper.catalogue,
            written.terms(exam.paper.terms),
            exam.paper.duration,
        )


def _terms_as_toml(terms: Terms) -> list[str]:
    written = {key: json.dumps(value) for key, value in terms.stored().items() if value}
    if terms.late_penalty:
        pairs = ", ".join(f"{key} = {json.dumps(value)}" for key, value in terms.late_penalty.stored().items())
        written["late_penalty"] = f"{{ {pairs} }}" if pairs else "0"
    hint = ["# A line that is deleted has the paper's value again; `due = false` means no due time."]
    return [*(f"{key} = {value}" for key, value in written.items()), *(hint if terms.due else [])]


def as_toml(exam: Exam) -> str:
    def number(value: Fraction | str) -> str:
        return repr(plain_number(Fraction(value)))

    policy = exam.paper.policy
    lines = [
        "# Change this file, then run `quizgen grade` to regrade, or `quizgen reprint` to print the change.",
        f"digits = {policy.digits}",
        f"credits = {{ carried = {number(policy.carried)}, imprecise = {number(policy.imprecise)} }}",
        f'submissions = "{exam.paper.submissions}"',
        *_terms_as_toml(exam.paper.terms),
    ]
    for n, points in enumerate(exam.points):
        records = [variant.questions[n] for variant in exam.variants]
        exercises = ", ".join(dict.fromkeys(record["exercise"] for record in records))
        lines += ["", f"[q{n + 1}] # {exercises}", f"points = {number(points)}", "dropped = false"]
        weights = records[0]["weights"]
        if len(weights) > 1 and all(record["weights"] == weights for record in records):
            lines.append(f"weights = {{ {', '.join(f'{name} = {number(share)}' for name, share in weights.items())} }}")
    return "\n".join([*lines, "", *CORRECTION_EXAMPLE]) + "\n"
