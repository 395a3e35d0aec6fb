"""Blocks as HTML."""

import re
from collections.abc import Iterable
from functools import lru_cache
from html import escape
from typing import Any

from markupsafe import Markup

from quizgen.render import formulas
from quizgen.render.blocks import Block, Display, Picture, parser, without_formulas
from quizgen.render.text_math import unicode_math

PHONE_WIDTH = 34
BEFORE_PUNCTUATION = re.compile(r"<math>(?>.*?</math>)[.,;:?)”，。；：？）、]")
PRIMED = re.compile(r"<msup>(<mi\b[^>]*>[^<]*</mi>)<mo>′</mo></msup>")
EDGE = "\0"
"""Stands on each side of a formula. The parser lets none through from a text."""
TAGS = {"table_open": '<div class="wide"><table class="data">', "table_close": "</table></div>"}


class Html:
    """Math is MathML, and figures are inside the page, so that it needs no script and no network."""

    def math(self, latex: str) -> str:
        return "<wbr>".join([_mathml(piece, False) if piece else " " for piece in formulas.pieces(latex, PHONE_WIDTH)])

    def display(self, latex: str) -> str:
        pieces = formulas.pieces(latex, PHONE_WIDTH)
        shown = "".join([_mathml(piece, True) if piece else "</span><span>" for piece in pieces])
        return f'<div class="formula"><span>{shown}</span></div>'

    def picture(self, picture: Picture) -> str:
        return (
            f'<figure>{self.image(picture)}<figcaption aria-hidden="true">{escape(picture.alt)}</figcaption></figure>'
        )

    def image(self, picture: Picture) -> Markup:
        style = f' style="width: {picture.width}; max-width: 100%; vertical-align: middle"' if picture.width else ""
        return Markup(f'<img src="{self.address(picture)}" alt="{escape(picture.alt)}"{style}>')

    def address(self, picture: Picture) -> str:
        return picture.address

    def blocks(self, blocks: Iterable[Block]) -> Markup:
        return Markup("\n".join(map(self._block, blocks)))

    def inline(self, markdown: str) -> Markup:
        return (_kept if _can_be_kept(markdown) else _convert)(self, markdown, True)

    def spoken(self, markdown: str) -> str:
        """Inline Markdown as plain text, for an attribute."""
        return plain(markdown)

    def _block(self, block: Block) -> str:
        if isinstance(block, Display):
            return self.display(block.latex)
        if isinstance(block, Picture):
            return self.picture(block)
        return (_kept if _can_be_kept(block) else _convert)(self, block, False)


def _can_be_kept(markdown: str) -> bool:
    """Text with a picture is converted each time, as a writer may have to collect the picture's file."""
    return "](picture:" not in markdown


@lru_cache(maxsize=8192)
def _mathml(latex: str, display: bool) -> str:
    """The prime is a raised glyph already, which browsers would shrink and raise again."""
    markup = formulas.mathml.__wrapped__(latex, display).replace('display="block"', 'displaystyle="true"', 1)
    return PRIMED.sub(r'<mrow>\1<mo lspace="0.08em" rspace="0">′</mo></mrow>', markup) if "′" in markup else markup


@lru_cache(maxsize=4096)
def plain(markdown: str) -> str:
    tokens = parser().parseInline(markdown)[0].children
    return "".join(
        unicode_math(t.content) if t.type == "math_inline" else t.content or " " * ("break" in t.type) for t in tokens
    )


def _convert(writer: Html, markdown: str, is_inline: bool) -> Markup:
    text, found = without_formulas(markdown)
    pieces = list((_frame if _can_be_kept(text) else _frame.__wrapped__)(writer, text, is_inline))
    pieces[1::2] = [writer.math(found[int(formula)] if found else formula) for formula in pieces[1::2]]
    return Markup(BEFORE_PUNCTUATION.sub(lambda tied: f'<span class="tied">{tied[0]}</span>', "".join(pieces)))


_kept = lru_cache(maxsize=4096)(_convert)


@lru_cache(maxsize=4096)
def _frame(writer: Html, markdown: str, is_inline: bool) -> tuple[str, ...]:
    """HTML and the LaTeX of its formulas, in turn."""
    tokens = parser().parseInline(markdown) if is_inline else parser().parse(markdown)
    return tuple(_tokens(writer, tokens).split(EDGE))


def _tokens(writer: Html, tokens: Iterable[Any]) -> str:
    return "".join(_token(writer, token) for token in tokens if not token.hidden)


def _token(writer: Html, token: Any) -> str:
    match token.type:
        case "inline":
            return _tokens(writer, token.children)
        case "text":
            return escape(token.content, quote=False)
        case "math_inline":
            return f"{EDGE}{token.content}{EDGE}"
        case "picture":
            return str(writer.image(token.meta["picture"])).replace(EDGE, "")
        case "code_inline":
            return f"<code>{escape(token.content, quote=False)}</code>"
        case "softbreak":
            return "\n"
        case "table_open" | "table_close":
            return TAGS[token.type]
    start = f' start="{token.attrs["start"]}"' if "start" in token.attrs else ""
    return f"</{token.tag}>" if token.nesting < 0 else f"<{token.tag}{start}>"


HTML = Html()
