"""A student's marked script as it is shown to them, whether on a feedback page, in a PDF or behind their link."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from hashlib import sha256

from quizgen.answers.tables import as_text
from quizgen.errors import InputError
from quizgen.exams.corrections import Correction
from quizgen.exams.exam import Exam
from quizgen.exams.scheme import Scheme
from quizgen.grading.marker import MarkedQuestion
from quizgen.grading.results import PartResult, QuestionResult, RubricMark, StudentResult
from quizgen.messages import markdown
from quizgen.papers.points import points_text
from quizgen.printing.papers import file_name, sitting
from quizgen.render.documents import Document, templates_of
from quizgen.render.typst_markup import TYPST
from quizgen.render.views import PartView, QuestionView


@dataclass(frozen=True)
class ShownPart:
    """One part of a question, with its mark."""

    view: PartView
    question: MarkedQuestion

    @property
    def mark(self) -> PartResult:
        return self.question.result.parts[self.view.part.name]

    @cached_property
    def typed(self) -> str:
        """The answer as it was typed, or as it was read from the scan."""
        return as_text(self.question.entered.parts[self.view.part.name].typed)

    @property
    def is_scanned(self) -> bool:
        return self.question.entered.parts[self.view.part.name].is_scanned

    @property
    def score(self) -> str:
        """Such as 1.5/2; nothing where a person gave one score for the whole question."""
        if self.question.result.is_marked_whole:
            return ""
        earned = "–" if self.mark.by == "nobody yet" else points_text(self.mark.score)
        return f"{earned}/{points_text(self.mark.points)}"

    @property
    def is_right(self) -> bool:
        """Whether every entry equals the key."""
        marks = self.question.marks and self.question.marks.parts.get(self.view.part.name)
        return bool(marks and marks.worst == "correct")

    @property
    def is_overruled(self) -> bool:
        """Whether a person gave this part other points than its verdicts earn."""
        return bool(self.question.marks and self.mark.by == "hand" and self.score and self.view.score != self.score)

    @property
    def is_unchecked(self) -> bool:
        """Whether a person's mark stands in for readings of handwriting that nobody has confirmed."""
        is_read = bool(self.question.entered.parts[self.view.part.name].handwriting)
        return is_read and self.mark.by != "quizgen" and not (self.is_right and self.mark.share == 1)

    @cached_property
    def has_verdicts(self) -> bool:
        """Whether the verdict on each entry is shown. One that the points contradict, or on a doubtful reading, is not."""
        is_answered = bool(self.typed) or self.mark.by == "quizgen"
        is_calculated = bool(self.question.marks) and self.view.control != "prose"
        return is_calculated and is_answered and not self.is_overruled and not self.is_unchecked

    @property
    def is_quoted(self) -> bool:
        """Whether the answer is shown whole: where it has no verdicts, or could not be divided into entries."""
        cells = (
            self.question.marks.parts[self.view.part.name].cells if self.question.marks and self.has_verdicts else {}
        )
        return bool(self.typed) and not self.is_unchecked and not any(c.text and c.counts for c in cells.values())

    @property
    def is_only_on_the_scan(self) -> bool:
        return self.is_scanned and not (self.mark.is_blank or self.has_verdicts or self.is_quoted)

    @property
    def rubric(self) -> list[RubricMark]:
        return [replace(line, text=_printable(line.text)) for line in self.mark.rubric]


@dataclass(frozen=True)
class ShownQuestion:
    view: QuestionView
    marked: MarkedQuestion
    correction: Correction

    @property
    def result(self) -> QuestionResult:
        return self.marked.result

    @cached_property
    def parts(self) -> list[ShownPart]:
        return [ShownPart(part, self.marked) for part in self.view.parts]

    @property
    def is_explained(self) -> bool:
        """Whether quizgen's account of the first slip holds: not if it may rest on a misreading, or a marker saw none."""
        slip = self.marked.marks and self.marked.marks.first_slip
        slipped = [part for part in self.parts if slip and part.view.part.name == slip[0]]
        return not any(part.is_unchecked or (part.is_overruled and part.mark.share == 1) for part in slipped)

    @property
    def feedback(self) -> list[str]:
        """As Markdown. It does not call a part unreadable once a person has marked it."""
        if not self.marked.marks or not self.is_explained:
            return []
        by_hand = {name for name, part in self.result.parts.items() if part.by == "hand" or self.result.is_marked_whole}
        lines = (line for line in self.marked.marks.feedback if line.values.get("unread") not in by_hand)
        return [self.view.templates.say(line) for line in lines]


@dataclass(frozen=True)
class MarkedScript:
    """A solution has its plots only with `draws_plots`, and where points were lost."""

    exam: Exam
    scheme: Scheme
    result: StudentResult
    marked: Sequence[MarkedQuestion]
    draws_plots: bool = False

    @cached_property
    def questions(self) -> list[ShownQuestion]:
        templates, policy = templates_of(self.exam.paper), self.scheme.policy
        return [
            ShownQuestion(
                QuestionView(
                    n,
                    each.question,
                    templates,
                    draws_plots=self.draws_plots and each.result.share < 1,
                    marks=each.marks,
                    policy=policy,
                    shows_rubrics=not any(part.rubric for part in each.result.parts.values()),
                ),
                each,
                self.scheme.correction(self.result.variant, n),
            )
            for n, each in enumerate(self.marked, 1)
        ]

    @cached_property
    def document(self) -> Document:
        student, variant = self.result.student, self.exam.by_code[self.result.variant]
        whose = replace(sitting(self.exam, variant), student=student.id, name=student.name)
        return Document("marks", self.exam.paper, [question.view for question in self.questions], whose)

    @cached_property
    def own_words(self) -> list[str]:
        """All that the student or a marker wrote in it, which may hold any character."""
        said = [self.result.student.id, self.result.student.name]
        for question in self.questions:
            said += [question.result.reason, question.result.comment, question.correction.reason]
            for part in question.parts:
                said += [part.typed, part.mark.comment, *(line.text for line in part.mark.rubric)]
        return said

    @cached_property
    def fingerprint(self) -> str:
        """It changes with any mark, remark, answer or scanned page, and not with the paper's wording or layout."""
        shown = [(question.is_explained, [part.has_verdicts for part in question.parts]) for question in self.questions]
        numbers = self.exam.by_code[self.result.variant].questions
        marks = self.result.questions, self.result.score, self.result.timeliness, self.result.pages
        facts = self.exam.id, self.result.variant, numbers, self.scheme.policy, marks, self.own_words, shown
        return sha256(ascii(facts).encode()).hexdigest()[:32]

    def render(self, template: str, **values: object) -> str:
        return self.document.templates.render(
            template, script=self, document=self.document, points=points_text, **values
        )


def stem_for(student: str) -> str:
    """A name for a student's files, which no other student's shares."""
    name = file_name(student)
    is_plain = name == student and name.isascii()
    return name if is_plain else f"{name}-{sha256(student.encode(errors='replace')).hexdigest()[:8]}"


def _printable(text: str) -> str:
    """A marker's Markdown; or, if a formula in it cannot be typeset, Markdown that shows it as it was typed."""
    try:
        TYPST.inline(text)
    except InputError:
        return markdown(text)
    return text
