"""Put a student's marks into words, and write their feedback page."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from quizgen import files
from quizgen.exams.exam import Exam
from quizgen.exams.scheme import Scheme
from quizgen.grading.marker import MarkedQuestion
from quizgen.grading.results import StudentResult
from quizgen.render import fonts
from quizgen.render.html import HTML, plain
from quizgen.reports.marked_script import MarkedScript, stem_for


@dataclass(frozen=True)
class Feedback:
    """Pages go under `folder`, if there is one: in `feedback` once the grade is settled, and until then in `waiting`."""

    exam: Exam
    scheme: Scheme
    folder: Path | None

    def __call__(self, result: StudentResult, marked: Sequence[MarkedQuestion]) -> StudentResult:
        script = MarkedScript(self.exam, self.scheme, result, marked)
        worded = [
            replace(question, feedback=list(map(plain, shown.feedback)))
            for question, shown in zip(result.questions, script.questions, strict=True)
        ]
        if self.folder:
            page = script.render("pages/feedback.html.j2", out=HTML, math_font=fonts.math_font_address())
            files.write(self.folder / place_of_page(result), page.encode(errors="replace"))
        return replace(result, questions=worded)


def place_of_page(result: StudentResult) -> Path:
    """Within `results/`."""
    name = stem_for(result.student.id)
    return Path("feedback", name, "feedback.html") if result.settled else Path("waiting", f"{name}.html")
