"""A question as the page templates see it."""

import re
import string
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from pathlib import Path
from typing import Any

from quizgen.answers import numbers
from quizgen.answers.discrete import Choice, Prose, Subset
from quizgen.answers.kind import RowKind
from quizgen.answers.shapes import Index
from quizgen.core.figures import Plot
from quizgen.core.parts import Part
from quizgen.core.work import Trace
from quizgen.errors import unknown
from quizgen.marking.marks import Marks
from quizgen.marking.policy import Policy
from quizgen.messages import Message, plain_text
from quizgen.papers import drawing, effort
from quizgen.papers.catalogue import blaming
from quizgen.papers.function_values import function_values, needs_powers, printed_digits
from quizgen.papers.points import points_text
from quizgen.papers.question import Question
from quizgen.render import blocks, final_answers, forms, graphs, own_pictures, plots
from quizgen.render.blocks import Block, Picture
from quizgen.render.forms import BoxGrid, InputTable
from quizgen.render.html import plain
from quizgen.render.templating import Templates
from quizgen.render.worked_values import WorkedValues

CENTIMETRES_A_MINUTE = 0.6
MONEY = re.compile(r"(?<![\\$\w}])\$(?=\d[^$]*\s\$[\w\\])")


@numbers.by_value
def points_message(points: Fraction) -> Message:
    return Message("1 point") if points == 1 else Message("%(points)s points", points=points_text(points))


def own_words(markdown: str, pictures: Mapping[str, Path]) -> str:
    """Markdown from a paper's file, in which $5 and $10 are sums of money."""
    return markdown and own_pictures.with_pictures(MONEY.sub(r"\\$", markdown), pictures.__getitem__)


@dataclass(frozen=True, eq=False)
class QuestionView:
    """Each property is computed when a page asks for it, so a student's paper never touches the solution."""

    number: int
    question: Question
    templates: Templates
    calculator: bool = True
    draws_plots: bool = True
    """A solution may go without its plots, to be quicker and shorter."""
    marks: Marks | None = None
    policy: Policy = Policy()
    shows_rubrics: bool = True
    """A page that has the rubric as the markers left it has no use for the printed one."""
    repeats_tables: bool = False
    """Whether a solution ends in every table of the key, though its working shows them."""
    amendments: Sequence[str] = ()
    """What a key or a solution says about changes to the marking, as plain text."""

    @property
    def title(self) -> str:
        own = self.question.framing.title
        return self._own_words(own) if own else self.templates.say(self.question.problem.exercise.title)

    @property
    def section(self) -> str:
        """The title of the section that begins here, if one does."""
        return self._own_words(self.question.framing.section)

    def _own_words(self, text: str) -> str:
        return own_words(text, self.question.framing.pictures)

    def with_pictures(self, markdown: str) -> str:
        """Markdown of the exercise or its problem, with the pictures that it names."""
        return own_pictures.with_pictures(markdown, self._picture_file)

    def _picture_file(self, name: str) -> Path:
        return own_pictures.picture_of(self.question, self.templates.folders, name)

    @property
    def points(self) -> str:
        return self.templates.say(points_message(self.question.points))

    @property
    def worth(self) -> str:
        return points_text(self.question.points)

    @property
    def is_one_choice(self) -> bool:
        return [part.control for part in self.parts] in (["radio"], ["checkbox"])

    @cached_property
    def parts(self) -> list["PartView"]:
        letters = string.ascii_lowercase if len(self.question.parts) > 1 else [""]
        return [PartView(self, part, letter) for part, letter in zip(self.question.parts, letters, strict=False)]

    @cached_property
    def statement(self) -> list[Block]:
        problem = self.question.problem
        text = self._call("question", problem.given, problem.options)
        if not self.calculator and (tables := function_values(problem)):
            text += self.templates.render(
                "pages/function_values.md.j2",
                tables=tables,
                has_powers=needs_powers(problem),
                digits=self.policy.digits + 1,
                printed_digits=printed_digits,
            )
        story = blocks.split(self._own_words(self.question.framing.text))
        return story + blocks.split(text, lambda name: self._picture(name, Trace(), with_plots=True))

    @cached_property
    def solution(self) -> list[Block]:
        problem = self.question.problem
        text = self.solution_text(problem.trace)
        for part in self.parts if self.shows_rubrics else ():
            if part.control == "prose" and (lines := self.question.rubric(part.part.name)):
                text += "\n\n" + self.with_pictures(
                    self.templates.render("pages/rubric.md.j2", label=part.label, lines=lines)
                )
        return blocks.split(text, lambda name: self._picture(name, problem.sketch, with_plots=self.draws_plots))

    @cached_property
    def worked_values(self) -> WorkedValues:
        return WorkedValues(self.solution)

    def solution_text(self, trace: Trace) -> str:
        problem = self.question.problem
        return self._call("solution", problem.given, problem.options, trace)

    @property
    def space(self) -> float:
        """Centimetres to leave for working, or for writing."""
        if self.question.framing.space is not None:
            return self.question.framing.space
        if not any(part.kind.numeric for part in self.question.parts) and not self.question.written:
            return 0
        return round(min(12, max(4, CENTIMETRES_A_MINUTE * effort.minutes(self.question, calculator=False))), 1)

    @property
    def feedback(self) -> list[str]:
        return [self.templates.say(message) for message in self.marks.feedback] if self.marks else []

    @property
    def score(self) -> str:
        assert self.marks
        return points_text(self.marks.score(self.question.calculated_points, self.policy))

    @property
    def out_of(self) -> str:
        """The points that `score` can reach: those of the calculated parts."""
        return self.templates.say(points_message(sum(self.question.calculated_points.values(), Fraction(0))))

    @property
    def has_full_marks(self) -> bool:
        return bool(self.marks and all(part.worst == "correct" for part in self.marks.parts.values()))

    def outcome(self) -> dict[str, Any]:
        """The marks as plain data; nothing if there were no answers."""
        if self.marks is None:
            return {}
        return {
            "marks": {name: part.verdicts for name, part in self.marks.parts.items()},
            "feedback": [plain(line) for line in self.feedback],
            "mistake": self.marks.mistake,
            "score": float(self.marks.score(self.question.calculated_points, self.policy)),
            "points": float(sum(self.question.calculated_points.values())),
        }

    @property
    def mistakes(self) -> list[tuple[str, str]]:
        """The label and the feedback of each of the exercise's listed mistakes."""
        listed = enumerate(self.question.problem.exercise.mistakes, 1)
        return [(f"M{n}", self.templates.say(mistake.feedback)) for n, mistake in listed]

    @property
    def mistaken_values(self) -> list[tuple[str, str]]:
        """The label of each mistake that shows here, and the first wrong value that it gives."""
        problem, found = self.question.problem, []
        parts = {view.part.name: view for view in self.parts}
        possible = problem.mistakes
        for n, mistake in enumerate(problem.exercise.mistakes, 1):
            wrong = drawing.wrong_steps(problem, mistake, self.question.calculated) if mistake in possible else {}
            for (name, index), value in list(wrong.items())[:1]:
                part = parts[name].part
                cell = f"{self.templates.say(part.cell_name(index))} = " if part.axes and part.symbol else ""
                found.append((f"M{n}", f"{parts[name].label} {cell}${part.kind.marker_latex(value)}$".strip()))
        return found

    def _call(self, macro: str, *arguments: Any) -> str:
        exercise = self.question.problem.exercise
        if macro in exercise.passages:
            return self.with_pictures("\n\n".join(map(self.templates.say, exercise.passages[macro](*arguments))))
        return self.with_pictures(self.templates.call(f"exercises/{exercise.name}.md.j2", macro, *arguments))

    def _picture(self, name: str, trace: Trace, *, with_plots: bool) -> Picture | None:
        problem = self.question.problem
        if name not in problem.exercise.figures:
            raise unknown("figure", name, problem.exercise.figures)
        with blaming(problem.exercise.source):
            figure = problem.exercise.figures[name](problem.given, problem.options, trace)
            if figure is None or (isinstance(figure, Plot) and not with_plots):
                return None
            svg = plots.svg(figure, self.templates) if isinstance(figure, Plot) else graphs.svg(figure, self.templates)
        return Picture(name, plain_text(figure.alt, self.templates.translate), svg.encode())


@dataclass(frozen=True, eq=False)
class PartView:
    owner: QuestionView
    part: Part
    letter: str

    @property
    def name(self) -> str:
        """The part's column in a table of submissions."""
        return f"q{self.owner.number}.{self.part.name}"

    @property
    def label(self) -> str:
        return f"({self.letter})" if self.letter else ""

    @cached_property
    def prompt(self) -> str:
        return self._say(self.part.prompt)

    @property
    def worth(self) -> Fraction:
        return self.owner.question.part_points[self.part.name]

    @property
    def points(self) -> str:
        return self._say(points_message(self.worth))

    @property
    def worth_text(self) -> str:
        return points_text(self.worth)

    @property
    def points_a_step(self) -> str:
        steps = [i for i in self._key if i not in self.part.fixed and self.part.step_of(i) == i]
        return f"{len(steps)} × {numbers.decimal(self.worth / len(steps), 3)}" if len(steps) > 1 else ""

    @property
    def score(self) -> str:
        assert self.owner.marks
        if self.control == "prose":
            return f"–/{points_text(self.worth)}"
        return f"{points_text(self.worth * self.owner.marks.parts[self.part.name].share(self.owner.policy))}/{points_text(self.worth)}"

    @cached_property
    def instruction(self) -> str:
        notes = [
            self.part.kind.instruction(),
            Message("Not all the boxes may be needed.") if self.part.is_run else None,
        ]
        return " ".join(self._say(note) for note in notes if note)

    @property
    def printed_instruction(self) -> str:
        """On paper, choices are bubbles."""
        is_several = self.choices and isinstance(self.part.kind, Subset)
        return self._say(Message("Fill in the bubble of each that applies.")) if is_several else self.instruction

    @property
    def writing_height(self) -> float:
        """Centimetres of a written part's box: its share, by points, of the question's space."""
        question = self.owner.question
        weights = [question.weights[name] for name in question.written]
        share = question.weights[self.part.name] / sum(weights) if any(weights) else 1 / len(weights)
        return max(float(share * self.owner.space), 1.2 if question.framing.space is not None else 2.5)

    @cached_property
    def typing_hint(self) -> str:
        hint = self.part.kind.typing_hint()
        return self._say(hint) if hint else ""

    @cached_property
    def choices(self) -> Sequence[tuple[str, str]]:
        kind = self.part.kind
        inner = kind.member if isinstance(kind, Subset) else kind.item if isinstance(kind, RowKind) else kind
        return (
            [(letter, self._say(text)) for letter, text in inner.options.items()] if isinstance(inner, Choice) else []
        )

    @cached_property
    def control(self) -> str:
        """How a page takes the answer: `radio`, `checkbox`, `prose` or `boxes`."""
        if isinstance(self.part.kind, Prose):
            return "prose"
        if self.choices and not self.part.axes and not isinstance(self.part.kind, RowKind):
            return "checkbox" if isinstance(self.part.kind, Subset) else "radio"
        return "boxes"

    @cached_property
    def blank(self) -> list[BoxGrid]:
        return forms.blank(self.part, self._blank_length, self._say)

    @cached_property
    def whole_blank(self) -> BoxGrid:
        return forms.whole_blank(self.part, self._blank_length, self._say)

    @cached_property
    def input_table(self) -> InputTable:
        grid = self.whole_blank
        steps = tuple([tuple([self.step_name(box.step) for box in boxes]) for _, boxes in grid.rows])
        return InputTable(self.name, self.label, self.prompt, self.part.is_run, grid, steps)

    def box_name(self, row: str, column: str) -> str:
        """Instructors' copies of `macros.html.j2` ask for this."""
        return self.input_table.box_name(row, column)

    @property
    def box_headings(self) -> dict[str, str]:
        """The row and column headings of each field, in Markdown. They tell nothing of the prompt."""
        if self.control != "boxes":
            return {self.name: ""}
        grid = self.whole_blank
        return {
            box.field(self.name): ", ".join(filter(None, (row, column)))
            for row, boxes in grid.rows
            for column, box in zip(grid.columns, boxes, strict=True)
        }

    def step_name(self, index: Index) -> str:
        """A page's name for a cell's step, such as alpha.0.2."""
        return ".".join([self.part.name, *map(str, self.part.step_of(index))])

    @property
    def _blank_length(self) -> int:
        return self._length(self.owner.question.problem.sketch.cells(self.part.name)) if self.part.is_run else 0

    @cached_property
    def key(self) -> list[BoxGrid]:
        return [] if self.control == "prose" else forms.filled(self.part, self._key, self._length(self._key), self._say)

    @property
    def answer(self) -> str:
        """The part's line at the end of a solution: its final answer, or what stands for its table."""
        if self.owner.is_one_choice:  # Its prompt and its options stand above the solution.
            return f"${self.part.kind.latex(self._key[()])}$"
        if final_answers.fits_a_line(self.part, self._key):
            return final_answers.line(self.part, self._key, dict(self.choices), self._say)
        return self.prompt if self.answer_tables else final_answers.pointer(self.prompt, self._say)

    @cached_property
    def answer_tables(self) -> list[BoxGrid]:
        """The key's table, if the working does not show it, or a student has their own wrong one to compare with it."""
        if final_answers.fits_a_line(self.part, self._key):
            return []
        marks = self.owner.marks.parts.get(self.part.name) if self.owner.marks else None
        is_compared = self.owner.repeats_tables or (marks is not None and marks.worst != "correct")
        return self.key if is_compared or not self.owner.worked_values.shows(self.part, self._key) else []

    @property
    def whole_key(self) -> BoxGrid:
        return forms.whole_filled(self.part, self._key, self._length(self._key), self._say, for_marker=True)

    @property
    def marked(self) -> list[BoxGrid]:
        assert self.owner.marks
        if self.control == "prose":
            return []
        return forms.marked(self.part, self.owner.marks.parts[self.part.name], self._say)

    @cached_property
    def _key(self) -> dict[Any, Any]:
        return self.owner.question.problem.trace.cells(self.part.name)

    def _length(self, cells: dict[Any, Any]) -> int:
        return max((index[0] + 1 for index in cells if index), default=0)

    def _say(self, value: object) -> str:
        return self.owner.with_pictures(self.owner.templates.say(value))
