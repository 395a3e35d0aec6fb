"""Text for students, kept untranslated until it is shown."""

import re
from collections.abc import Callable
from dataclasses import dataclass

Translate = Callable[[str], str]
MARKUP = re.compile(r"[\\`*_\[\]<>&$#|~!]|^[-+=]|(?<=^\d)[.)](?= )")


@dataclass(frozen=True)
class Math:
    """A LaTeX formula, as a value of a message."""

    latex: str

    def __str__(self) -> str:
        return f"${self.latex}$"


class Message:
    """English Markdown with `%(name)s` slots, and the values that fill them.

    A value is another message, a `Math`, or anything else, which prints as plain text.
    """

    def __init__(self, text: str, /, **values: object) -> None:
        self.text = text
        self.values = values

    def markdown(self, translate: Translate = str) -> str:
        """The message as Markdown, in the language of `translate`."""
        return self._fill(translate, lambda value: markdown(value, translate))

    def plain(self, translate: Translate = str) -> str:
        """The message with its values unescaped, for one that holds no markup."""
        return self._fill(translate, lambda value: plain_text(value, translate))

    def _fill(self, translate: Translate, show: Callable[[object], str]) -> str:
        text = translate(self.text)
        return text % {name: show(value) for name, value in self.values.items()} if self.values else text

    def __repr__(self) -> str:
        return f"Message({self.plain()!r})"


Wording = str | Message
"""What an exercise says to students. A plain string is a message that has no values."""


def as_message(wording: Wording) -> Message:
    return Message(wording) if isinstance(wording, str) else wording


def make_message(frozen: object, attribute: str) -> None:
    """Turn a frozen dataclass's `Wording` into a `Message`, as the dataclass is made."""
    object.__setattr__(frozen, attribute, as_message(getattr(frozen, attribute)))


def plain_text(value: object, translate: Translate = str) -> str:
    """A message in the language of `translate`, or any other value as it is."""
    return value.plain(translate) if isinstance(value, Message) else str(value)


def markdown(value: object, translate: Translate = str) -> str:
    """Markdown that prints a message, a formula, or any other value as plain text."""
    if isinstance(value, Message):
        return value.markdown(translate)
    if isinstance(value, Math):
        return f"${value.latex}$"
    return MARKUP.sub(lambda found: "\\" + found[0], " ".join(str(value).split()))
