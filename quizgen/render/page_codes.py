"""The markers and QR codes of an exam's pages, as SVG."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from itertools import groupby

from quizgen.exams.page_marks import MARKERS, PageCode


@cache
def markers() -> list[str]:
    def is_black(bits: int, row: int, column: int) -> bool:
        return not (0 <= row < 4 and 0 <= column < 4 and bits >> (15 - 4 * row - column) & 1)

    return [
        _svg([[is_black(bits, row, column) for column in range(-1, 5)] for row in range(-1, 5)]) for bits in MARKERS
    ]


def page_codes(first: PageCode, pages: int) -> list[str]:
    import numpy as np
    import zxingcpp

    texts = (str(replace(first, page=page)) for page in range(1, pages + 1))
    codes = (zxingcpp.create_barcode(text, zxingcpp.BarcodeFormat.QRCode, ec_level="Q") for text in texts)
    return [_svg((np.array(code.to_image(add_quiet_zones=False)) == 0).tolist()) for code in codes]


def _svg(modules: list[list[bool]]) -> str:
    path = "".join(f"M{x} {y}h{run}v1h-{run}z" for y, row in enumerate(modules) for x, run in _black_runs(row))
    return (
        f"<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 {len(modules)} {len(modules)}'><path d='{path}'/></svg>"
    )


def _black_runs(row: list[bool]) -> Iterable[tuple[int, int]]:
    start = 0
    for is_black, run in groupby(row):
        length = len(list(run))
        if is_black:
            yield start, length
        start += length
