"""The markers and QR codes of an exam's pages, as SVG."""

import re
from dataclasses import replace
from functools import cache

from quizgen.exams.page_marks import MARKERS, PageCode

BLACK_RUN = re.compile(b"\0+")


@cache
def markers() -> list[str]:
    def is_white(bits: int, row: int, column: int) -> bool:
        return 0 <= row < 4 and 0 <= column < 4 and bool(bits >> (15 - 4 * row - column) & 1)

    return [
        _svg([bytes(is_white(bits, row, column) for column in range(-1, 5)) for row in range(-1, 5)])
        for bits in MARKERS
    ]


def page_codes(first: PageCode, pages: int) -> list[str]:
    import zxingcpp

    texts = (str(replace(first, page=page)) for page in range(1, pages + 1))
    codes = (zxingcpp.create_barcode(text, zxingcpp.BarcodeFormat.QRCode, ec_level="Q") for text in texts)
    return [code.to_svg(add_quiet_zones=False) for code in codes]


def _svg(rows: list[bytes]) -> str:
    """A module is black where its byte is 0."""
    runs = ((run.start(), y, len(run[0])) for y, row in enumerate(rows) for run in BLACK_RUN.finditer(row))
    path = "".join(f"M{x} {y}h{length}v1h-{length}z" for x, y, length in runs)
    return f"<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 {len(rows)} {len(rows)}'><path d='{path}'/></svg>"
