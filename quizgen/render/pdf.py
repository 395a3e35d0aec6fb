"""Typst source as a PDF."""

import io
import re
import threading
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

from quizgen.errors import InputError

FONT_ADVICE = (
    "install one that has it; for Chinese, Noto Serif CJK (on Debian or Ubuntu: apt install fonts-noto-cjk), "
    "or choose --format html"
)
LONG_SOURCE = 40_000
_lock = threading.Lock()


@cache
def _compiler(system_fonts: bool) -> Any:
    import typst

    return typst.Compiler(ignore_system_fonts=not system_fonts)


def compile_pdf(source: str, *, system_fonts: bool = True) -> bytes:
    """PDF/A makes a missing glyph an error, where a plain PDF would print a box."""
    from typst import TypstError

    try:
        with _lock:
            compiler = _compiler(system_fonts)
            document = compiler.compile(input=source.encode(), format="pdf", pdf_standards=["a-2b"], timestamp=0)
            # Typst keeps the layouts of its last ten runs. Empty runs push long documents out, which halves the memory.
            for _ in range(3 if len(source) > LONG_SOURCE else 0):
                compiler.compile(input=b"", format="pdf")
            return bytes(document)
    except TypstError as error:
        missing = re.search(r'the text [`"]*(.+?)[`"]* could not be displayed', str(error))
        if missing:
            raise InputError(f"no font on this computer can print “{missing[1]}”; {FONT_ADVICE}") from None
        raise InputError(f"the page cannot be typeset: {error}") from None


def joined_for_duplex(paths: Iterable[Path]) -> bytes:
    """One PDF in which each of these starts on a new sheet of paper."""
    from pypdf import PdfReader, PdfWriter

    writer = PdfWriter()
    for path in paths:
        for page in PdfReader(path).pages:
            writer.add_page(page)
        if len(writer.pages) % 2:
            writer.add_blank_page()
    file = io.BytesIO()
    writer.write(file)
    return file.getvalue()
