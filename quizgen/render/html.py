"""Blocks as HTML."""

import re
from collections.abc import Callable, Iterable
from functools import lru_cache
from html import escape
from typing import Any

from markupsafe import Markup

from quizgen.render import formulas
from quizgen.render.blocks import INLINE_PICTURE, Block, Display, Picture, parser
from quizgen.render.text_math import unicode_math

PHONE_WIDTH = 34
BEFORE_PUNCTUATION = re.compile(r"<math>(?:(?!</math>).)*</math>[.,;:?)”，。；：？）、](?!</span>)")
PRIMED = re.compile(r"<msup>(<mi\b[^>]*>[^<]*</mi>)<mo>′</mo></msup>")
TAGS = {"table_open": '<div class="wide"><table class="data">', "table_close": "</table></div>"}


class Html:
    """Math is MathML, and figures are inside the page, so that it needs no script and no network."""

    def math(self, latex: str) -> str:
        return "<wbr>".join(_mathml(piece) if piece else " " for piece in formulas.pieces(latex, PHONE_WIDTH))

    def display(self, latex: str) -> str:
        pieces = formulas.pieces(latex, PHONE_WIDTH)
        shown = "".join(_mathml(piece, True) if piece else "</span><span>" for piece in pieces)
        inline = shown.replace('display="block"', 'displaystyle="true"')
        return f'<div class="formula"><span>{inline}</span></div>'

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
        return Markup(_remembered(_inline, markdown)(self, markdown))

    def spoken(self, markdown: str) -> str:
        """Inline Markdown as plain text, for an attribute."""
        return plain(markdown)

    def _block(self, block: Block) -> str:
        if isinstance(block, Display):
            return self.display(block.latex)
        return self.picture(block) if isinstance(block, Picture) else _remembered(_prose, block)(self, block)


def _remembered(convert: Any, markdown: str) -> Callable[[Html, str], str]:
    """Text with a picture is converted each time, as a writer may have to collect the picture's file."""
    chosen: Callable[[Html, str], str] = convert.__wrapped__ if INLINE_PICTURE.search(markdown) else convert
    return chosen


def _mathml(latex: str, display: bool = False) -> str:
    """The prime is a raised glyph already, which browsers would shrink and raise again."""
    markup = formulas.mathml(latex, display)
    return PRIMED.sub(r'<mrow>\1<mo lspace="0.08em" rspace="0">′</mo></mrow>', markup) if "′" in markup else markup


@lru_cache(maxsize=4096)
def plain(markdown: str) -> str:
    tokens = parser().parseInline(markdown)[0].children
    return "".join(
        unicode_math(t.content) if t.type == "math_inline" else t.content or " " * ("break" in t.type) for t in tokens
    )


@lru_cache(maxsize=4096)
def _prose(writer: Html, markdown: str) -> str:
    return _tokens(writer, parser().parse(markdown))


@lru_cache(maxsize=4096)
def _inline(writer: Html, markdown: str) -> str:
    return _tokens(writer, parser().parseInline(markdown))


def _tokens(writer: Html, tokens: Iterable[Any]) -> str:
    html = "".join(_token(writer, token) for token in tokens if not token.hidden)
    return BEFORE_PUNCTUATION.sub(r'<span class="tied">\g<0></span>', html)


def _token(writer: Html, token: Any) -> str:
    match token.type:
        case "inline":
            return _tokens(writer, token.children)
        case "text":
            return escape(token.content, quote=False)
        case "math_inline":
            return writer.math(token.content)
        case "picture":
            return str(writer.image(token.meta["picture"]))
        case "code_inline":
            return f"<code>{escape(token.content, quote=False)}</code>"
        case "softbreak":
            return "\n"
        case "table_open" | "table_close":
            return TAGS[token.type]
    start = f' start="{token.attrs["start"]}"' if "start" in token.attrs else ""
    return f"</{token.tag}>" if token.nesting < 0 else f"<{token.tag}{start}>"


HTML = Html()
