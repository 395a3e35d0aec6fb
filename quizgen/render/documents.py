"""Whole documents, in each format."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Any, Literal

from quizgen import files
from quizgen.errors import unknown
from quizgen.messages import Message
from quizgen.papers.paper import Paper
from quizgen.papers.question import Question
from quizgen.render import blocks, fonts, pdf
from quizgen.render.html import HTML
from quizgen.render.plain import Markdown, Terminal
from quizgen.render.templating import Templates, templates
from quizgen.render.typst_markup import TYPST
from quizgen.render.views import QuestionView, points_message

FORMATS = ("pdf", "html", "md")
DEFAULT_FORMATS = ("pdf", "html")


@dataclass(frozen=True)
class Sitting:
    """Whose exam paper this is. A spare has only a code."""

    exam: str
    code: str
    student: str = ""
    name: str = ""
    seat: str = ""


@dataclass(frozen=True)
class Document:
    """The questions of a `paper`, their worked `solutions`, or a marker's `key`. A practice sheet shows its `seed`."""

    kind: Literal["paper", "solutions", "key"]
    paper: Paper
    questions: Sequence[QuestionView]
    sitting: Sitting | None = None
    seed: str = ""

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
        names = {"solutions": Message("Solutions"), "key": Message("Marking key")}
        return self._plain(names[self.kind]) if self.kind in names else ""

    @property
    def facts(self) -> list[str]:
        """The line under the title."""
        paper, total = self.paper, points_message(sum((view.question.points for view in self.questions), Fraction(0)))
        duration = self._plain(Message("%(minutes)s minutes", minutes=paper.duration)) if paper.duration else ""
        return [
            fact
            for fact in (paper.course, paper.date, duration, self._plain(Message("%(points)s in all", points=total)))
            if fact
        ]

    @property
    def stamp(self) -> str:
        """What every page carries, so that a loose one can be traced."""
        if self.sitting:
            return self._plain(Message("Variant %(code)s", code=self.sitting.code))
        return self._plain(Message("Seed %(seed)s", seed=self.seed)) if self.seed else ""

    @property
    def rules(self) -> str:
        """The marking rule, as Markdown."""
        return blocks.joined(self.templates.render("pages/rules.md.j2", paper=self.paper))

    def _plain(self, message: Message) -> str:
        return message.plain(self.templates.translate)

    def html(self) -> str:
        return self._page("html", HTML, math_font=fonts.math_font_address())

    def pdf(self) -> bytes:
        return pdf.compile_pdf(self._page("typ", TYPST))

    def terminal(self) -> str:
        return self._page("md", Terminal())

    def write(self, stem: Path, formats: Sequence[str]) -> list[Path]:
        """Write `stem` with each format's suffix; return those files."""
        written = []
        for name in formats:
            markdown = Markdown(stem.name)
            content = self.pdf() if name == "pdf" else self.html() if name == "html" else self._page("md", markdown)
            written.append(files.write(stem.with_name(f"{stem.name}.{name}"), content))
            for figure, svg in markdown.files.items():
                files.write(stem.with_name(figure), svg)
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
