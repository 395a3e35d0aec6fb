"""The math font that HTML pages carry. Without one, browsers draw boxes and brackets that do not stretch."""

import base64
import io
import logging
import os
from contextlib import suppress
from functools import cache
from hashlib import sha256
from importlib.util import find_spec
from pathlib import Path

from quizgen import files

RANGES = [
    (0x20, 0x7E), (0xA0, 0xB7), (0xD7, 0xD7), (0xF7, 0xF7), (0x2C6, 0x2DC), (0x300, 0x308), (0x332, 0x338),
    (0x391, 0x3F5), (0x2016, 0x2033), (0x203E, 0x203E), (0x20D7, 0x20D7), (0x2102, 0x2134), (0x2190, 0x2194),
    (0x21A6, 0x21A6), (0x21D0, 0x21D4), (0x2200, 0x222B), (0x223C, 0x2265), (0x226A, 0x226B), (0x2282, 0x22A5),
    (0x22C5, 0x22C6), (0x22EE, 0x22F1), (0x2308, 0x230B), (0x23DE, 0x23DF), (0x2713, 0x2713), (0x27C2, 0x27C2),
    (0x27E8, 0x27E9), (0x27F5, 0x27FA), (0x1D400, 0x1D467), (0x1D49C, 0x1D4B5), (0x1D538, 0x1D550),
    (0x1D5B3, 0x1D5B3), (0x1D6A8, 0x1D755), (0x1D7CE, 0x1D7CF),
]  # fmt: skip


@cache
def math_font() -> bytes:
    """The part of STIX Two Math (SIL Open Font License) that formulas use, as WOFF2. It is cut once and kept."""
    from platformdirs import user_cache_path

    spec = find_spec("ziamath")
    assert spec and spec.origin
    source = Path(spec.origin).parent / "fonts" / "STIXTwoMath-Regular.ttf"
    kept = (
        user_cache_path("quizgen")
        / f"math-{sha256(repr((RANGES, source.stat().st_size)).encode()).hexdigest()[:12]}.woff2"
    )
    if kept.is_file():
        return kept.read_bytes()
    font = _subset(source)
    with suppress(OSError):
        files.write(kept.with_suffix(f".{os.getpid()}"), font).replace(kept)
    return font


def _subset(source: Path) -> bytes:
    from fontTools import subset

    logging.getLogger("fontTools").setLevel(logging.ERROR)
    options = subset.Options(flavor="woff2", hinting=False, layout_features=["ssty", "dtls", "flac"], name_IDs=["*"])
    font = subset.load_font(str(source), options)
    subsetter = subset.Subsetter(options)
    subsetter.populate(unicodes=[code for first, last in RANGES for code in range(first, last + 1)])
    subsetter.subset(font)
    file = io.BytesIO()
    subset.save_font(font, file, options)
    return file.getvalue()


@cache
def math_font_address() -> str:
    from markupsafe import Markup

    return Markup("data:font/woff2;base64," + base64.b64encode(math_font()).decode())
