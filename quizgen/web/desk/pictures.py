"""Scanned pages for the desk: whole, with a box pointed out, or cut down to one answer."""

import io
from collections.abc import Sequence
from typing import Any

from flask import Blueprint, Response, abort, request
from PIL import Image

from quizgen.exams import page_marks
from quizgen.exams.record import reading
from quizgen.intake.box_tables import ID_BOX
from quizgen.web.desk.site import address, desk, desk_templates

pages = Blueprint("pictures", __name__)

MARGIN = 7 * page_marks.MM
"""What is shown above and below a written answer's box, where writing may run over."""
SLACK = page_marks.MM
"""A strip goes no further than this into the page's head and foot, where the student's name is printed."""
ABOVE_AN_ID = 16 * page_marks.MM
"""The student's name is written there."""

Area = tuple[float, float, float, float]
"""Left, top, right and bottom, as shares of the page."""


def _number() -> int:
    return request.args.get("page", type=int) or abort(404)


def _areas(number: int, field: str, above: float = 0, below: float = 0) -> list[Area]:
    """Where the boxes of a field, a step or a part were printed on a scanned page."""
    with reading(desk().files.record) as record:
        page = record.page(number) or abort(404)
    paper = desk().files.contents().prints.paper(page.variant, page.print) if page.status == "read" else None
    if not paper:
        return []
    width, height = page_marks.PAGE_SIZES[paper.size]
    wanted = "student." if field == ID_BOX else f"{field}."
    highest, lowest = page_marks.END_MARGIN - SLACK, height - page_marks.END_MARGIN + SLACK
    return [
        (
            box.x / width,
            max(box.y - above, highest) / height,
            (box.x + box.width) / width,
            min(box.y + box.height + below, lowest) / height,
        )
        for box in paper.boxes
        if box.page == page.page and f"{box.field}.".startswith(wanted)
    ]


@pages.get("/picture")
def picture() -> Response:
    """With a `field`, only the strip of the page that has its boxes."""
    field = request.args.get("field", "")
    areas = _areas(_number(), field or "-", ABOVE_AN_ID if field == ID_BOX else MARGIN, MARGIN)
    with reading(desk().files.record) as record:
        data = record.picture(_number()) or abort(404)
    return Response(
        _strip(data, areas) if areas else data,
        mimetype="image/jpeg",
        headers={"Cache-Control": "private, max-age=3600"},
    )


def _strip(data: bytes, areas: Sequence[Area]) -> bytes:
    image, file = Image.open(io.BytesIO(data)), io.BytesIO()
    top, bottom = min(area[1] for area in areas), max(area[3] for area in areas)
    image.crop((0, round(top * image.height), image.width, round(bottom * image.height))).save(file, "JPEG", quality=85)
    return file.getvalue()


@pages.get("/page")
def whole_page() -> Any:
    """What the viewer shows: the page, with a frame round the field's boxes."""
    areas = _areas(_number(), request.args.get("field") or "-")
    return desk_templates().render("desk/page.html.j2", source=address("picture", page=_number()), areas=areas)
