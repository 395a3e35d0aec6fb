"""Whole documents, in each format."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import ceil
from pathlib import Path
from typing import Any, Literal

from quizgen import files
from quizgen.errors import unknown
from quizgen.exams import deadlines
from quizgen.exams.prints import PrintedPaper
from quizgen.exams.roster import Student
from quizgen.messages import Message
from quizgen.papers.paper import Paper
from quizgen.papers.points import points_text
from quizgen.papers.question import Question
from quizgen.render import blocks, fonts, pdf
from quizgen.render.blocks import Picture
from quizgen.render.html import HTML
from quizgen.render.own_pictures import own_picture
from quizgen.render.plain import Markdown, Terminal
from quizgen.render.setting import Setting
from quizgen.render.sittings import Sitting
from quizgen.render.templating import Templates, templates
from quizgen.render.views import QuestionView, own_words, points_message

FORMATS = ("pdf", "html", "md")
DEFAULT_FORMATS = ("pdf", "html")


@dataclass(frozen=True)
class Document:
    """The questions of a `paper`, their worked `solutions`, a marker's `key`, the usual `mistakes`, or a student's `marks`.

    A practice sheet shows its `seed`, and the `code` by which it can be made again.
    """

    kind: Literal["paper", "solutions", "key", "mistakes", "marks"]
    paper: Paper
    questions: Sequence[QuestionView]
    sitting: Sitting | None = None
    seed: str = ""
    code: str = ""

    @property
    def templates(self) -> Templates:
        return templates_of(self.paper)

    @property
    def title(self) -> str:
        return self.templates.translate(self.paper.title) or self._plain(
            Message("Exam") if self.sitting else Message("Practice sheet")
        )

    @property
    def subtitle(self) -> str:
        names = {
            "solutions": Message("Solutions"),
            "key": Message("Marking key"),
            "mistakes": Message("The usual mistakes"),
            "marks": Message("Your marks"),
        }
        return self._plain(names[self.kind]) if self.kind in names else ""

    @property
    def facts(self) -> list[str]:
        """The line under the title."""
        points = Message("%(points)s in all", points=points_message(self._points)) if self.kind != "mistakes" else None
        code = Message("Sheet code %(code)s", code=self.code) if self.code else None
        said = [self._plain(message) for message in (self._time, self._due, points, code) if message]
        return [fact for fact in (self.paper.course, self.paper.date, *said) if fact]

    @property
    def _time(self) -> Message | None:
        extra, minutes = self.sitting.extra_time if self.sitting else "", self.paper.duration
        if extra.endswith("%") and not minutes:
            return Message("%(share)s extra time", share=extra)
        more = deadlines.extra_minutes(minutes, extra)
        if not minutes:
            return Message("%(minutes)s minutes of extra time", minutes=more) if more else None
        return Message("%(minutes)s minutes", minutes=minutes + more)

    @property
    def _due(self) -> Message | None:
        if self.kind != "paper":
            return None
        student = Student(extra_time=self.sitting.extra_time if self.sitting else "")
        window = deadlines.window(self.paper.terms, self.paper.duration, student)
        return Message("Due %(time)s", time=window.text(window.due)) if window.due else None

    @property
    def _points(self) -> Fraction:
        return sum((view.question.points for view in self.questions), Fraction(0))

    @property
    def total(self) -> str:
        return points_text(self._points)

    @property
    def form(self) -> str:
        """Which of an exam's A and B papers this is."""
        return (
            self._plain(Message("Paper %(form)s", form=self.sitting.form)) if self.sitting and self.sitting.form else ""
        )

    @property
    def logo(self) -> Picture | None:
        return own_picture(self.paper.pictures[self.paper.logo], self.paper.institution) if self.paper.logo else None

    @property
    def cover_rules(self) -> list[blocks.Block]:
        return blocks.split(own_words(self.paper.cover.rules, self.paper.pictures)) if self.paper.cover else []

    @property
    def stamp(self) -> str:
        """What every page carries, so that a loose one can be traced."""
        if self.sitting:
            code = self.sitting.code and self._plain(Message("Variant %(code)s", code=self.sitting.code))
            return " · ".join(filter(None, [self.form, code]))
        return self._plain(Message("Seed %(seed)s", seed=self.seed)) if self.seed else ""

    @property
    def rules(self) -> str:
        """The marking rule, as Markdown."""
        return blocks.joined(self.templates.render("pages/rules.md.j2", paper=self.paper))

    def _plain(self, message: Message) -> str:
        return message.plain(self.templates.translate)

    def html(self) -> bytes:
        font = fonts.math_font_address()
        return self.templates.encoded(f"pages/{self.kind}.html.j2", document=self, out=HTML, math_font=font)

    def pdf(self) -> bytes:
        return self.typeset[0]

    @cached_property
    def typeset(self) -> tuple[bytes, PrintedPaper | None]:
        """The PDF, and where the boxes of an exam's paper are."""
        setting = Setting(self.kind, self.paper, self.sitting)
        source = self._page("typ", setting.writer, setting=setting)
        if self.kind != "paper":
            return pdf.compile_pdf(source), None
        return setting.typeset(
            source, self.templates, ceil((len(self.questions) + 2) * (setting.writer.size / 10) ** 2)
        )

    def terminal(self) -> str:
        return self._page("md", Terminal())

    def write(self, stem: Path, formats: Sequence[str]) -> list[Path]:
        """Write `stem` with each format's suffix; return those files."""
        written = []
        for name in formats:
            markdown = Markdown(stem.name)
            content = self.pdf() if name == "pdf" else self.html() if name == "html" else self._page("md", markdown)
            written.append(files.write(stem.with_name(f"{stem.name}.{name}"), content))
            for figure, data in markdown.files.items():
                files.write(stem.with_name(figure), data)
        return written

    def _page(self, suffix: str, writer: Any, **values: object) -> str:
        text = self.templates.render(f"pages/{self.kind}.{suffix}.j2", document=self, out=writer, **values)
        return tidy_lines(text) if suffix == "md" else text


def tidy_lines(text: str) -> str:
    lines = [line.rstrip() for line in text.strip().split("\n")]
    return "".join(f"{line}\n" for line, before in zip(lines, ["x", *lines], strict=False) if line or before)


def templates_of(paper: Paper) -> Templates:
    return templates(paper.language, paper.catalogue.folders)


def views(paper: Paper, questions: Sequence[Question], **settings: Any) -> list[QuestionView]:
    return [
        QuestionView(number, question, templates_of(paper), paper.calculator, policy=paper.policy, **settings)
        for number, question in enumerate(questions, 1)
    ]


def check_formats(formats: Sequence[str]) -> list[str]:
    for name in formats or [""]:
        if name not in FORMATS:
            raise unknown("format", name, FORMATS)
    return list(dict.fromkeys(formats))
