"""Item analysis of a class's results. A statistic that the class is too small for is `None`."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from quizgen.exams.exam import Exam
from quizgen.grading.results import StudentResult
from quizgen.papers.variants import identity

FEWEST_FOR_SPREAD = 5
FEWEST_FOR_CORRELATION = 20
FEWEST_ON_A_VARIANT = 5
SIGNIFICANCE = 0.05


@dataclass(frozen=True)
class VariantEffect:
    """Whether the versions of a question differ in difficulty, and the codes and mean shortfall of the hardest."""

    p: float
    codes: list[str]
    shortfall: float


@dataclass(frozen=True)
class Item:
    number: int
    exercise: str
    points: float
    scripts: int
    difficulty: float
    """The mean share of the points."""
    discrimination: float | None
    """The correlation with the total of the other questions."""
    variants: VariantEffect | None


@dataclass(frozen=True)
class Analysis:
    totals: Any
    deviation: float | None
    reliability: float | None
    items: list[Item]

    @property
    def harder(self) -> list[Item]:
        """The questions whose versions differ by more than chance, allowing for how many were tested."""
        tested = [item for item in self.items if item.variants]
        return [item for item in tested if item.variants and item.variants.p < SIGNIFICANCE / len(tested)]


def analyse(exam: Exam, students: Sequence[StudentResult]) -> Analysis:
    """Totals are those of the settled grades, before any late penalty. A question is judged by the scripts in which it waits for nothing."""
    settled, count = [student for student in students if student.settled], len(exam.points)
    scores = np.array([[float(q.score) for q in student.questions] for student in settled]).reshape(-1, count)
    totals, counting = scores.sum(axis=1), [n for n, q in enumerate(students[0].questions) if q.points]
    items = [
        _item(exam, n, marked, correlation(scores[:, n], totals - scores[:, n]))
        for n in counting
        if (marked := [student for student in students if student.questions[n].settled])
    ]
    deviation = float(totals.std(ddof=1)) if len(settled) >= FEWEST_FOR_SPREAD else None
    return Analysis(totals, deviation, cronbach_alpha(scores[:, counting]), items)


def _item(exam: Exam, n: int, students: Sequence[StudentResult], discrimination: float | None) -> Item:
    results = [student.questions[n] for student in students]
    shares = np.array([float(result.share) for result in results])
    versions = [identity(exam.by_code[student.variant].questions[n]) for student in students]
    return Item(
        n + 1,
        ", ".join(dict.fromkeys(result.exercise for result in results)),
        float(results[0].points),
        len(results),
        float(shares.mean()),
        discrimination,
        variant_effect(shares, versions, [student.variant for student in students]),
    )


def correlation(first: Any, second: Any) -> float | None:
    if len(first) < FEWEST_FOR_CORRELATION or min(np.ptp(first), np.ptp(second)) < 1e-9:
        return None
    return float(np.corrcoef(first, second)[0, 1])


def cronbach_alpha(scores: Any) -> float | None:
    students, questions = scores.shape
    if students < FEWEST_FOR_CORRELATION or questions < 2 or np.ptp(scores.sum(axis=1)) < 1e-9:
        return None
    return float(questions / (questions - 1) * (1 - scores.var(axis=0).sum() / scores.sum(axis=1).var()))


def variant_effect(shares: Any, versions: Sequence[str], codes: Sequence[str]) -> VariantEffect | None:
    """One-way analysis of variance over the versions that enough students had."""
    common = [version for version, count in Counter(versions).items() if count >= FEWEST_ON_A_VARIANT]
    had = np.array(versions)
    groups = [shares[had == version] for version in common]
    if len(groups) < 2:
        return None
    pooled = np.concatenate(groups)
    within = sum(((group - group.mean()) ** 2).sum() for group in groups)
    between = max(((pooled - pooled.mean()) ** 2).sum() - within, 0)
    freedom = len(groups) - 1, len(pooled) - len(groups)
    p = (
        incomplete_beta(float(within / (within + between)), freedom[1] / 2, freedom[0] / 2)
        if within > 1e-12
        else float(between < 1e-12)
    )
    hardest = int(np.argmin([group.mean() for group in groups]))
    others = np.concatenate(groups[:hardest] + groups[hardest + 1 :])
    sat = sorted({code for code, version in zip(codes, versions, strict=True) if version == common[hardest]})
    return VariantEffect(p, sat, float(others.mean() - groups[hardest].mean()))


def incomplete_beta(x: float, a: float, b: float) -> float:
    """The regularised I_x(a, b), by its power series. To import scipy's takes a tenth of a whole regrading."""
    if x <= 0 or x >= 1:
        return float(x >= 1)
    if x > (a + 1) / (a + b + 2):  # Up to there, each term is smaller than the last.
        return 1 - _beta_series(1 - x, b, a)
    return _beta_series(x, a, b)


def _beta_series(x: float, a: float, b: float) -> float:
    total, term, n = 0.0, 1.0, 0
    while total + term > total:
        total, term, n = total + term, term * x * (a + b + n) / (a + 1 + n), n + 1
    log_beta = math.lgamma(a) + math.lgamma(b) - math.lgamma(a + b)
    return math.exp(a * math.log(x) + b * math.log1p(-x) - log_beta) * total / a
