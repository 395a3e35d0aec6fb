"""`instructor/marking.toml`: the points and credits that grading uses, which may be changed after the exam."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path

from quizgen.classroom.exam import Exam
from quizgen.core.givens import plain_number
from quizgen.errors import InputError, at, unknown
from quizgen.files import read_toml
from quizgen.marking.policy import Policy
from quizgen.papers.paper import read_policy, read_weights
from quizgen.papers.question import Question
from quizgen.papers.settings import Settings

FILE = "marking.toml"


@dataclass(frozen=True)
class Scheme:
    """A dropped question has 0 points."""

    policy: Policy
    submissions: str
    points: Sequence[Fraction]
    weights: Sequence[Mapping[str, Fraction]]

    @property
    def total(self) -> Fraction:
        return sum(self.points, Fraction(0))

    def applied(self, n: int, question: Question) -> Question:
        weights = {name: self.weights[n].get(name, weight) for name, weight in question.weights.items()}
        if not any(weights.values()):
            raise InputError("some part must have a weight above 0", FILE, f"q{n + 1}", "weights")
        return replace(question, points=self.points[n], weights=weights)


def read_scheme(exam: Exam, instructor: Path) -> Scheme:
    path = instructor / FILE
    document = read_toml(path) if path.exists() else {}
    names = [f"q{n}" for n in range(1, len(exam.points) + 1)]
    points, weights = [], []
    with at(path):
        settings = Settings(document, ["digits", "credits", "submissions", *names])
        for name, printed, parts in zip(names, exam.points, exam.parts, strict=True):
            table = settings.table(name)
            with at(name):
                question = Settings(table, ["points", "dropped", "weights"])
                points.append(
                    question.number("points", printed, 0, 1000) * (not question.flag("dropped", default=False))
                )
                weights.append(read_weights(question))
                for part in weights[-1].keys() - set(parts):
                    raise unknown("part", part, parts)
        submissions = settings.choice("submissions", ["first", "last"], exam.paper.submissions)
        return Scheme(read_policy(settings, exam.paper.policy), submissions, points, weights)


def as_toml(exam: Exam) -> str:
    def number(value: Fraction | str) -> str:
        return repr(plain_number(Fraction(value)))

    policy = exam.paper.policy
    lines = [
        "# Change this file and run `quizgen grade` again to regrade.",
        f"digits = {policy.digits}",
        f"credits = {{ carried = {number(policy.carried)}, imprecise = {number(policy.imprecise)} }}",
        f'submissions = "{exam.paper.submissions}"',
    ]
    for n, points in enumerate(exam.points):
        records = [variant.questions[n] for variant in exam.variants]
        exercises = ", ".join(dict.fromkeys(record["exercise"] for record in records))
        lines += ["", f"[q{n + 1}] # {exercises}", f"points = {number(points)}", "dropped = false"]
        weights = records[0]["weights"]
        if len(weights) > 1 and all(record["weights"] == weights for record in records):
            lines.append(f"weights = {{ {', '.join(f'{name} = {number(share)}' for name, share in weights.items())} }}")
    return "\n".join(lines) + "\n"
