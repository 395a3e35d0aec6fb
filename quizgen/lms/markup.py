"""HTML for an LMS, which typesets LaTeX itself and keeps figures as files."""

import re
from collections.abc import Iterable
from hashlib import sha256
from html import escape

from markupsafe import Markup

from quizgen.answers import numbers
from quizgen.messages import Message
from quizgen.render.blocks import Block, Picture
from quizgen.render.html import Html
from quizgen.render.views import PartView, QuestionView


class LmsHtml(Html):
    """`pictures` collects the figures that the text refers to, under `base`."""

    def __init__(self, base: str) -> None:
        self.base = base
        self.pictures: dict[str, bytes] = {}

    def math(self, latex: str) -> str:
        return rf"\({escape(latex, quote=False)}\)"

    def display(self, latex: str) -> str:
        return rf"<p>\(\displaystyle {escape(latex, quote=False)}\)</p>"

    def blocks(self, blocks: Iterable[Block]) -> Markup:
        return Markup(ruled(super().blocks(blocks)))

    def address(self, picture: Picture) -> str:
        name = f"{sha256(picture.data).hexdigest()[:16]}.{picture.suffix}"
        self.pictures[name] = picture.data
        return self.base + name

    def taken_pictures(self) -> dict[str, bytes]:
        taken, self.pictures = self.pictures, {}
        return taken

    def say(self, view: QuestionView, message: Message) -> str:
        return str(self.inline(view.templates.say(message)))

    def statement(self, view: QuestionView, code: str) -> str:
        digits = Message(
            "Type decimals with a point, to at least %(digits)s significant digits. Fractions are not read.",
            digits=view.policy.digits,
        )
        has_numbers = any(part.kind.numeric for part in view.question.parts)
        heading = f"<p><strong>{self.inline(view.title)}</strong> ({self.say(view, Message('Variant %(code)s', code=code))})</p>"
        return f"{heading}{self.blocks(view.statement)}" + (f"<p>{self.say(view, digits)}</p>" if has_numbers else "")

    def prompt(self, part: PartView, notes: list[Message]) -> str:
        remarks = "".join(f" <em>{self.say(part.owner, note)}</em>" for note in notes)
        choices = "".join(f"<li>{letter}. {self.inline(text)}</li>" for letter, text in part.choices)
        return f"<p>{part.label} {self.inline(part.prompt)}{remarks}</p>" + (f"<ul>{choices}</ul>" if choices else "")


def ruled(html: str) -> str:
    """`html` with lines and padding in its tables. An LMS has no stylesheet for them, and would run the cells together."""
    html = re.sub(r"<table\b[^>]*>", '<table style="border-collapse:collapse;margin:8px 0">', html)
    return re.sub(r"<(t[dh])>", r'<\1 style="border:1px solid #888;padding:4px 10px;text-align:center">', html)


def decimal(value: float) -> str:
    return numbers.decimal(value, 12)


def xml_safe(text: str) -> str:
    return re.sub("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]", " ", text)
