"""What lets a scanned page be straightened and identified: markers down both margins, and a code at the top and foot.

Lengths are in points from the page's top left corner. Papers that are already printed depend on all of this.
"""

from dataclasses import dataclass
from hashlib import sha256

from quizgen.exams import codes

MM = 72 / 25.4
PAGE_SIZES = {"a4": (210 * MM, 297 * MM), "letter": (612.0, 792.0)}
SIDE_MARGIN, END_MARGIN = 18 * MM, 23 * MM
"""No text or box is printed outside these."""
EDGE = 7 * MM
"""Printers cannot reach much nearer to the edge."""
MARKER_END, CODE_END = 14 * MM, 8.5 * MM
"""From the top and the foot. A4 cropped on Letter paper loses 13 mm of each: that spares the markers, and takes little
from the upper code but its fixed patterns."""
STAPLE_CORNER = 34 * MM
"""The upper code keeps this far from the side, as a stapled corner may be cut off for the copier."""
MARKER_SIZE, CODE_SIZE = 6 * MM, 13 * MM
MARKERS = (0xB532, 0x0F9A, 0x332D, 0x9946, 0x549E, 0x79CD, 0x9E2E, 0xC4F2)
"""The first of ArUco's DICT_4X4_50, row by row inside the black border; 1 is white."""
EXAM_DIGITS, VARIANT_DIGITS, PRINT_DIGITS, PAGE_DIGITS = 12, 6, 4, 3


def marker_corners(page: str) -> list[tuple[float, float]]:
    """The top left corner of each of the `MARKERS`: left then right, in four rows."""
    width, height = PAGE_SIZES[page]
    rows = [MARKER_END + (height - 2 * MARKER_END - MARKER_SIZE) * row / 3 for row in range(4)]
    return [(x, y) for y in rows for x in (EDGE, width - EDGE - MARKER_SIZE)]


def code_corners(page: str) -> list[tuple[float, float]]:
    """The top left corner of each copy of the code. A staple or a thumb may hide one."""
    width, height = PAGE_SIZES[page]
    return [(width - STAPLE_CORNER - CODE_SIZE, CODE_END), (SIDE_MARGIN, height - CODE_END - CODE_SIZE)]


@dataclass(frozen=True)
class PageCode:
    """Which page this is. It is all digits, which fit the smallest QR code, and holds no name, seed or key."""

    exam: int
    """The `exam_number`."""
    variant: str
    print: int
    """Each command that prints an exam's papers has the next number, from 1."""
    page: int

    def __str__(self) -> str:
        return (
            f"{self.exam:0{EXAM_DIGITS}}{codes.as_number(self.variant):0{VARIANT_DIGITS}}"
            f"{self.print:0{PRINT_DIGITS}}{self.page:0{PAGE_DIGITS}}"
        )


def exam_number(exam_id: str, printed: str) -> int:
    """It depends on all that the paper shows, as an exam built again from its seed may give a code to another student."""
    return int.from_bytes(sha256(f"{exam_id}/{printed}".encode(errors="replace")).digest()) % int(10**EXAM_DIGITS)


def read_page_code(text: str) -> PageCode | None:
    """`None` for a QR code that quizgen did not print."""
    if len(text) != EXAM_DIGITS + VARIANT_DIGITS + PRINT_DIGITS + PAGE_DIGITS or not (
        text.isascii() and text.isdigit()
    ):
        return None
    rest, page = divmod(int(text), 10**PAGE_DIGITS)
    rest, printed = divmod(rest, 10**PRINT_DIGITS)
    exam, variant = divmod(rest, 10**VARIANT_DIGITS)
    return PageCode(exam, codes.from_number(variant), printed, page)
