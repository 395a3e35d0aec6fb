"""Where a class lost its points, and to what: the part of the class report that says what to reteach.

Each question is judged by the scripts in which it waits for nothing. Every text here is inline Markdown.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from heapq import nlargest
from statistics import fmean

from quizgen.exams.exam import Exam
from quizgen.grading.results import Option, PartResult, QuestionResult, StudentResult
from quizgen.messages import markdown
from quizgen.papers.question import restore
from quizgen.render.documents import templates_of
from quizgen.render.views import PartView, QuestionView

MOST_MISTAKES, MOST_CAUSES = 3, 2
COMMON = 0.1
"""A cause is named for the class only if this share of it had it, and more than one student."""


@dataclass(frozen=True)
class Count:
    """So many `students` out of a `total`, and what they did."""

    students: int
    total: int
    text: str = ""

    def __str__(self) -> str:
        return f"{self.students} of {self.total}"

    @property
    def share(self) -> float:
        return self.students / self.total if self.total else 0


def counted(facts: Iterable[object], text: str = "") -> Count:
    """How many of these are true."""
    truths = list(map(bool, facts))
    return Count(sum(truths), len(truths), text)


@dataclass(frozen=True)
class Tally:
    """How often an option was picked, or a line of a rubric cost points. `remark` says what it was worth."""

    count: Count
    remark: str
    is_fault: bool


@dataclass(frozen=True)
class PartLoss:
    """One part, in the scripts that were asked it. It is worded as in one of them."""

    view: PartView
    scripts: Sequence[QuestionResult]

    @property
    def name(self) -> str:
        return self.view.part.name

    @cached_property
    def marks(self) -> list[PartResult]:
        return [script.parts[self.name] for script in self.scripts]

    @cached_property
    def points(self) -> float:
        return fmean(mark.points for mark in self.marks)

    @cached_property
    def mean(self) -> float:
        return fmean(mark.score for mark in self.marks)

    @cached_property
    def blank(self) -> Count:
        return counted(mark.is_blank for mark in self.marks)

    @property
    def skipped(self) -> Count:
        facts = (script.parts[self.name].is_blank and not _is_blank(script) for script in self.scripts)
        return counted(facts, f"began the question, but left blank {self.view.label} {self.view.prompt}")

    @cached_property
    def _slipped(self) -> list[QuestionResult]:
        """Not those whom a marker has given the part's points all the same."""
        return [s for s in self.scripts if s.slip and s.slip[0] == self.name and s.parts[self.name].share < 1]

    @property
    def first_slips(self) -> Count:
        return Count(len(self._slipped), len(self.scripts))

    @property
    def usual_slip(self) -> Count | None:
        """The entry of a table in which most went wrong first, if several did."""
        for place, students in Counter(script.slip for script in self._slipped).most_common(1):
            if students > 1 and self.view.part.axes:
                return Count(students, len(self.scripts), next(s.first_slip for s in self._slipped if s.slip == place))
        return None

    @cached_property
    def options(self) -> list[Tally]:
        """The most picked first. There are none if the options, or which are right, differ between the scripts."""
        offered = [script.options.get(self.name, ()) for script in self.scripts]
        if len({frozenset((option.text, option.is_right) for option in options) for options in offered}) > 1:
            return []
        alike: dict[str, list[Option]] = {}
        for option in (option for options in offered for option in options):
            alike.setdefault(option.text, []).append(option)
        tallies = []
        for text, options in sorted(alike.items()):
            remark = "right" if options[0].is_right else "accepted" * any(option.is_accepted for option in options)
            picked = counted((option.is_picked for option in options), self.view.owner.with_pictures(text))
            tallies.append(Tally(picked, remark, is_fault=not remark))
        return sorted(tallies, key=lambda tally: -tally.count.students)

    @property
    def unknown_picks(self) -> Count:
        """Scripts that have a mark for a choice, with no record of what was chosen."""
        return counted(
            not mark.is_blank and not any(option.is_picked for option in script.options.get(self.name, ()))
            for script, mark in zip(self.scripts, self.marks, strict=True)
        )

    @cached_property
    def rubric(self) -> list[Tally]:
        """Of the answers that were marked with it. A line costs points if it is missed or, being a deduction, ticked."""
        marked = [mark.rubric for mark in self.marks if mark.rubric and not mark.is_blank]
        return [
            Tally(
                counted((line.is_ticked == (line.points < 0) for line in lines), lines[0].text),
                "deducted" if lines[0].points < 0 else "missed",
                is_fault=True,
            )
            for lines in zip(*marked, strict=False)
            if lines[0].points
        ]

    def causes(self) -> Iterator[Count]:
        label = self.view.label
        for tally in self.options:
            if tally.is_fault:
                yield replace(tally.count, text=f"chose “{tally.count.text}”{f' in {label}' * bool(label)}")
            elif tally.remark == "right" and self.view.control == "checkbox":
                left_out = tally.count.total - tally.count.students - self.blank.students - self.unknown_picks.students
                yield Count(left_out, tally.count.total, f"left out “{tally.count.text}”")
        for tally in self.rubric:
            verb = "missed" if tally.remark == "missed" else "lost points for"
            yield replace(tally.count, text=f"{verb} “{tally.count.text}”")
        recognised = Counter(script.mistake[0] for script in self._slipped if script.mistake)
        is_explained = 2 * max(recognised.values(), default=0) >= len(self._slipped)  # The mistake says more.
        if not self.options and not is_explained:
            yield replace(self.first_slips, text=f"first went wrong in {label or 'this:'} {self.view.prompt}")


@dataclass(frozen=True)
class ProblemLoss:
    """The scripts that had one exercise, or one problem of an exercise that draws nothing, such as a concept question."""

    views: Sequence[QuestionView]
    """As few of their questions as have all the parts."""
    scripts: Sequence[QuestionResult]

    @property
    def view(self) -> QuestionView:
        return self.views[0]

    @property
    def is_prose(self) -> bool:
        """Whether its text says what it is about, as its title cannot."""
        return all(part.control != "boxes" for part in self.view.parts)

    @property
    def name(self) -> str:
        problem = self.view.question.bank_id
        return markdown(problem) if problem and self.is_prose else self.view.title

    @cached_property
    def lost(self) -> float:
        return float(sum(script.points - script.score for script in self.scripts if script.share != 1))

    @cached_property
    def mean(self) -> float:
        return fmean(script.score for script in self.scripts)

    @property
    def blank(self) -> Count:
        return counted(map(_is_blank, self.scripts))

    @cached_property
    def parts(self) -> list[PartLoss]:
        asked: dict[str, PartView] = {}
        for part in (part for view in self.views for part in view.parts):
            asked.setdefault(part.part.name, part)
        return [PartLoss(part, [s for s in self.scripts if name in s.parts]) for name, part in asked.items()]

    @cached_property
    def mistakes(self) -> list[Count]:
        made = [script.mistake for script in self.scripts if script.mistake and script.share < 1]
        usual = Counter(name for name, _ in made).most_common(MOST_MISTAKES)
        return [Count(students, len(self.scripts), dict(made)[name]) for name, students in usual]

    def causes(self) -> Iterator[Count]:
        yield from (replace(mistake, text=f"made the same mistake: {mistake.text}") for mistake in self.mistakes)
        counting = [part for part in self.parts if part.points]
        yield from (cause for part in counting for cause in part.causes())
        # Those who give up leave several parts blank, which is one cause.
        yield from nlargest(1, (part.skipped for part in counting), key=lambda count: count.students)


@dataclass(frozen=True)
class QuestionLoss:
    """One question of the paper. Its `problems` are in the order of the points lost on them."""

    number: int
    problems: Sequence[ProblemLoss]
    waiting: Sequence[QuestionResult]

    @cached_property
    def scripts(self) -> list[QuestionResult]:
        return [script for problem in self.problems for script in problem.scripts]

    @property
    def title(self) -> str:
        titles = " / ".join(dict.fromkeys(problem.view.title for problem in self.problems))
        is_named = len(self.problems) == 1 and self.problems[0].name != titles
        return f"{titles}, {self.problems[0].name}" if is_named else titles

    @property
    def points(self) -> float:
        return float([*self.scripts, *self.waiting][0].points)

    @property
    def lost(self) -> float:
        """By the average script."""
        return sum(problem.lost for problem in self.problems) / max(len(self.scripts), 1)

    @property
    def blank(self) -> Count:
        return counted(map(_is_blank, self.scripts), "left it blank")

    @property
    def blank_among_waiting(self) -> Count:
        return counted(map(_is_blank, self.waiting))

    @property
    def imperfect(self) -> Count:
        return counted(script.share < 1 for script in self.scripts)

    @property
    def causes(self) -> list[Count]:
        """The commonest reasons for losing points. One student's slip is no reason to teach something again."""
        found = [self.blank]
        for problem in self.problems:
            whose = f"who had “{problem.name}” " * (len(self.problems) > 1)
            found += [replace(cause, text=whose + cause.text) for cause in problem.causes()]
        common = [cause for cause in found if cause.students >= max(2, COMMON * len(self.scripts))]
        return sorted(common, key=lambda cause: -cause.students)[:MOST_CAUSES]


def losses(exam: Exam, students: Sequence[StudentResult]) -> list[QuestionLoss]:
    """The questions that count, the costliest first."""
    found = [_question(exam, n, students) for n, question in enumerate(students[0].questions) if question.points]
    return sorted(found, key=lambda question: -round(question.lost, 9))


def _question(exam: Exam, n: int, students: Sequence[StudentResult]) -> QuestionLoss:
    groups: dict[tuple[str, str], list[StudentResult]] = {}
    for student in (student for student in students if student.questions[n].settled):
        stored = exam.by_code[student.variant].questions[n]
        is_drawn = exam.paper.catalogue.exercise(stored["exercise"]).draw
        groups.setdefault((stored["exercise"], "" if is_drawn else stored.get("problem", "")), []).append(student)
    problems = [ProblemLoss(_views(exam, n, group), [s.questions[n] for s in group]) for group in groups.values()]
    waiting = [student.questions[n] for student in students if not student.questions[n].settled]
    return QuestionLoss(n + 1, sorted(problems, key=lambda problem: -problem.lost), waiting)


def _views(exam: Exam, n: int, students: Sequence[StudentResult]) -> list[QuestionView]:
    views, shown, templates = [], set[str](), templates_of(replace(exam.paper, language="en"))
    for student in sorted(students, key=lambda student: -len(student.questions[n].parts)):
        if not student.questions[n].parts.keys() <= shown:
            shown |= student.questions[n].parts.keys()
            question = restore(exam.by_code[student.variant].questions[n], exam.paper.catalogue, exam.points[n])
            views.append(QuestionView(n + 1, replace(question, framing=exam.framings[n]), templates))
    return views


def _is_blank(script: QuestionResult) -> bool:
    return all(part.is_blank for part in script.parts.values())
