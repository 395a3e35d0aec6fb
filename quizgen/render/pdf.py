"""Typst source as a PDF."""

import io
import json
import re
import threading
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from quizgen import files
from quizgen.errors import InputError
from quizgen.render.typst_math import literal

FONT_ADVICE = (
    "install one that has it; for Chinese, Noto Serif CJK (on Debian or Ubuntu: apt install fonts-noto-cjk), "
    "or choose --format html"
)
LONG_SOURCE = 60_000
_lock = threading.Lock()


class MissingFontError(InputError):
    """No font has some character of a document."""


@cache
def _compiler(system_fonts: bool) -> Any:
    import typst

    return typst.Compiler(font_paths=typst.Fonts(include_system_fonts=system_fonts))


def compile_pdf(source: str, *, system_fonts: bool = True, tags: bool = True) -> bytes:
    """`tags` give screen readers the structure, and make a PDF that is mostly math three times as large."""
    return compile_and_ask(source, "", system_fonts=system_fonts, tags=tags)[0]


def compile_and_ask(source: str, expression: str, *, system_fonts: bool = True, tags: bool = True) -> tuple[bytes, Any]:
    """The PDF, and the value of a Typst expression in it. PDF/A makes a missing glyph an error, not a printed box."""
    from typst import TypstError

    try:
        with _lock, TemporaryDirectory() as scratch:
            compiler = _compiler(system_fonts)
            main = files.write(Path(scratch, "main.typ"), _without_positions(source))  # Only a file can be asked.
            document = compiler.compile(
                main, root=scratch, format="pdf", pdf_standards=["a-2b"], timestamp=0, pdf_tags=tags
            )
            value = json.loads(compiler.eval(expression, root=scratch)) if expression else None
            # Typst keeps the layouts of its last ten runs. Empty runs push long documents out, which halves the memory.
            for _ in range(2 if len(source) > LONG_SOURCE else 0):
                compiler.compile(input=b"", format="pdf")
            return bytes(document), value
    except TypstError as error:
        missing = re.search(r'the text [`"]*(.+?)[`"]* could not be displayed', str(error))
        if missing:
            raise MissingFontError(f"no font on this computer can print “{missing[1]}”; {FONT_ADVICE}") from None
        raise InputError(f"the page cannot be typeset: {error}") from None


def _without_positions(source: str) -> str:
    """The same document, as one string to evaluate.

    Typst reuses a layout from an earlier run only for content at the same position in the source. All of a string has one
    position, so what variants have in common is laid out once.
    """
    escaped = source.replace("\\", "\\\\").replace('"', '\\"')
    return f'#eval("{escaped}", mode: "markup")'


def compile_with_any_text(source: str, texts: Iterable[str], *, tags: bool) -> tuple[bytes, str]:
    """The PDF of a source that quotes people's `texts`, and the characters of those that it shows as [U+1F600].

    Those are the ones that no font has, or that PDF/A forbids. Any other that cannot be printed is still an error.
    """
    try:
        return compile_pdf(source, tags=tags), ""
    except InputError:
        unprintable = _unprintable(sorted({c for text in texts for c in text if not c.isascii() and c in source}))
        if not unprintable:
            raise
    numbered = source.translate({ord(c): f"[U+{ord(c):04X}]" for c in unprintable})
    return compile_pdf(numbered, tags=tags), unprintable


def _unprintable(characters: Sequence[str]) -> str:
    """Found by halving, as Typst names only the first that it meets."""
    try:
        compile_pdf("".join(f"#par({literal(character)})" for character in characters))
    except InputError:
        half = len(characters) // 2
        return _unprintable(characters[:half]) + _unprintable(characters[half:]) if half else characters[0]
    return ""


def joined_for_duplex(paths: Iterable[Path]) -> bytes:
    """One PDF in which each of these starts on a new sheet of paper."""
    from pypdfium2 import PdfDocument

    file = io.BytesIO()
    with PdfDocument.new() as joined:
        for path in paths:
            with PdfDocument(path.read_bytes()) as paper:
                joined.import_pages(paper)
            if len(joined) % 2:
                joined.new_page(*joined.get_page_size(len(joined) - 1)).close()
        joined.save(file)
    return file.getvalue()
