"""The math font that HTML pages carry. Without one, browsers draw boxes and brackets that do not stretch."""

import base64
from functools import cache

from markupsafe import Markup

from quizgen.translation import TEMPLATES

MATH_FONT = TEMPLATES / "fonts" / "math.woff2"
"""The part of STIX Two Math that formulas use. Its licence lies beside it, and benchmarks/cut_math_font.py makes it."""


@cache
def math_font() -> bytes:
    return MATH_FONT.read_bytes()


@cache
def math_font_address() -> str:
    return Markup("data:font/woff2;base64," + base64.b64encode(math_font()).decode())
