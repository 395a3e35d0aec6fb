"""What a person needs to settle scanned scripts: workbooks of the boxes that wait, and the pictures of pages."""

import io
from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import Path

from quizgen import files
from quizgen.exams.record import reading
from quizgen.grading.results import BoxResult, PageResult, Results
from quizgen.intake.box_tables import HEADER
from quizgen.printing.papers import file_name
from quizgen.spreadsheets import as_xlsx

GUIDE = (
    "Put x under confirm if the reading is what the student wrote. If not, type what they wrote under answer, or - for nothing.",
    "For a formula or a choice, ok or no will do. A row with neither goes on waiting. Whole pages are in the folder pages.",
    "Save this under a name of your own, and pass it to quizgen grade with --marks.",
)
MOST_ROWS = 2000
"""In one workbook, so that it opens quickly and markers can share the work."""


def write_waiting_boxes(results: Results, record: Path, folder: Path) -> None:
    """Like boxes stand together: by field, then by reason."""
    waiting = sorted(
        (box for box in results.boxes if box.reason and box.crops), key=lambda box: (_place(box), box.reason)
    )
    for name, start in zip(_names(), range(0, len(waiting), MOST_ROWS), strict=False):
        boxes = waiting[start : start + MOST_ROWS]
        rows = [
            [box.entered_as, box.field, box.reason, "", "", box.text, "", str(box.page), box.token] for box in boxes
        ]
        with reading(record) as kept:
            crops = [list(map(kept.crop, box.crops)) for box in boxes]
        pictures = list(map(_side_by_side, crops))
        sheet = {"Boxes": [*([line] for line in GUIDE), HEADER, *rows]}
        files.write(
            folder / name,
            as_xlsx(sheet, header=len(GUIDE), frozen_columns=0, pictures=(HEADER.index("picture"), pictures)),
        )
    for page in (page for page in results.pages if page.is_wanted):
        with reading(record) as kept:
            picture = kept.picture(page.number)
        if picture:
            files.write(folder / "pages" / f"{_page_name(page)}.jpg", picture)


def _page_name(page: PageResult) -> str:
    if not page.student or page.status == "placed":
        return f"{file_name(page.student)}-placed-{page.number}" if page.student else f"unplaced-{page.number}"
    name = f"{file_name(page.student)}-{page.variant}-page-{page.page}"
    return f"{name}-copy-{page.number}" if page.status == "doubled" else name


def _place(box: BoxResult) -> tuple[int, str]:
    number, _, rest = box.field.partition(".")
    return (int(number[1:]), rest) if rest else (0, "")


def _names() -> Iterator[str]:
    yield "boxes.xlsx"
    yield from (f"boxes-{n}.xlsx" for n in count(2))


def _side_by_side(crops: Sequence[bytes]) -> bytes:
    from PIL import Image

    if len(crops) == 1:
        return crops[0]
    images = [Image.open(io.BytesIO(crop)) for crop in crops]
    joined, left = Image.new("L", (sum(i.width for i in images), max(i.height for i in images)), 255), 0
    for image in images:
        joined.paste(image, (left, 0))
        left += image.width
    file = io.BytesIO()
    joined.save(file, "PNG")
    return file.getvalue()
