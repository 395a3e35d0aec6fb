"""The class report."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from quizgen.exams.exam import Exam
from quizgen.grading.results import StudentResult
from quizgen.render import fonts
from quizgen.render.documents import templates_of
from quizgen.render.html import HTML
from quizgen.reports import analysis
from quizgen.reports.losses import counted, losses


def class_report(exam: Exam, students: Sequence[StudentResult]) -> str:
    found, points = analysis.analyse(exam, students), float(students[0].points)
    counts, _ = np.histogram(np.round(found.totals / (points or 1) * 10, 9), range(11))
    return templates_of(replace(exam.paper, language="en")).render(
        "pages/report.html.j2",
        paper=exam.paper,
        found=found,
        losses=losses(exam, students),
        penalised=counted(student.penalty for student in students if student.settled),
        points=points,
        median=float(np.median(found.totals)) if len(found.totals) else None,
        waiting=len(students) - len(found.totals),
        bands=counts.tolist(),
        limits=analysis,
        out=HTML,
        math_font=fonts.math_font_address(),
    )
