"""From the picture of a page to what is in each of its boxes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

import cv2
import numpy as np

from quizgen.exams.page_marks import PageCode
from quizgen.exams.pages import Status
from quizgen.exams.prints import PrintedBox, PrintedPaper
from quizgen.exams.readings import Reading
from quizgen.intake.handwriting.reader import read_boxes
from quizgen.intake.scans import backs, bubbles, landmarks, outlines, pixels, straightening
from quizgen.intake.scans.outlines import INK, PAD
from quizgen.intake.scans.pixels import DPI, PX, Array, Grey
from quizgen.intake.scans.strokes import Strokes

PICTURE_DPI = 150
RAW_PICTURE_SIDE = 1400
CROP_MARGIN = 6, 4
"""Millimetres across and down that a person sees round a box."""
CORRECTED_MARGIN = 28, 10
"""The same, where the student may have written another answer near it."""
CORRECTED = ("struck through", "overwritten", "writing beside it")


@dataclass(frozen=True)
class BoxReading:
    box: PrintedBox
    crop: bytes
    """A PNG for a person to look at. Prose has none."""
    reading: Reading


@dataclass(frozen=True)
class ScannedPage:
    status: Status
    code: PageCode | None
    picture: bytes
    """A JPEG of the straightened page if it was read, or else of the whole picture."""
    boxes: list[BoxReading] = field(default_factory=list)


def read_page(
    image: Grey, paper_of: Callable[[PageCode], PrintedPaper | None], blank_of: Callable[[PageCode], Grey | None]
) -> ScannedPage:
    """`blank_of` gives the page as it was printed, at `DPI`. With it, small writing beside a box is told from labels."""
    image = pixels.descreened(image)
    found = landmarks.find_landmarks(image)

    def unread(status: Status) -> ScannedPage:
        return ScannedPage(
            status, found.code, pixels.jpeg(pixels.resized(image, min(1, RAW_PICTURE_SIDE / max(image.shape))))
        )

    if found.code is None:
        return unread("blank" if not (found.markers or found.is_crowded) and backs.is_blank(image) else "unidentified")
    paper = paper_of(found.code)
    if paper is None or not 1 <= found.code.page <= paper.pages:
        return unread("foreign")
    anchors = found.anchors(paper.size)
    if anchors is None:
        return unread("unaligned")
    boxes = [box for box in paper.boxes if box.page == found.code.page]
    shape = straightening.page_shape(paper.size)
    blank = _fitted(blank_of(found.code), shape) if boxes else None
    drawn, near = _drawn(boxes, shape)
    page = straightening.straighten(image, paper.size, anchors, drawn if blank is None else blank, near)
    readings = _read(page, blank, boxes) if boxes else []
    if readings and all(box.reading.doubt == "not found" for box in readings):
        return unread("unaligned")
    return ScannedPage("read", found.code, pixels.jpeg(pixels.resized(page, PICTURE_DPI / DPI)), readings)


def _fitted(blank: Grey | None, shape: tuple[int, int]) -> Array | None:
    """Renderers round a page's size in different ways."""
    return blank if blank is None or blank.shape == shape else cv2.resize(blank, shape[::-1])


def _drawn(boxes: Sequence[PrintedBox], shape: tuple[int, int]) -> tuple[Array, Array]:
    """A page with just the boxes, and a mask of their surroundings."""
    near = np.zeros((shape[0] + 2 * PAD, shape[1] + 2 * PAD), np.uint8)
    page = np.full_like(near, 255)
    for box in boxes:
        outline = outlines.as_printed(box)
        outline.draw(page, box.holds == "bubble", 0, 1)
        near[outline.window(8)] = 1
    return page[PAD:-PAD, PAD:-PAD], near[PAD:-PAD, PAD:-PAD]


def _padded_ink(page: Array) -> Array:
    return np.pad(255 - page, PAD)


def _read(page: Array, blank: Array | None, boxes: Sequence[PrintedBox]) -> list[BoxReading]:
    shown = _padded_ink(page)
    ink = shown.copy()
    places = outlines.lift_outlines(ink, boxes)
    strokes = Strokes(ink, None if blank is None else _padded_ink(blank), boxes, places)
    writings = {index: strokes.writing(index) for index, box in enumerate(boxes) if box.holds != "bubble"}
    short = [index for index in writings if boxes[index].holds != "prose"]
    texts = read_boxes([writings[index].crop for index in short], [boxes[index].holds for index in short])
    readings = dict(zip(short, texts, strict=True))
    results = []
    for index, (box, place) in enumerate(zip(boxes, places, strict=True)):
        if box.holds == "bubble":
            reading = bubbles.read_bubble(strokes, index)
        else:
            reading = readings[index] if index in readings else _prose(writings[index].crop)
            if writings[index].has_more_beside and reading.doubt not in ("struck through", "overwritten"):
                reading = replace(reading, doubt="writing beside it")
        crop = (
            b"" if box.holds == "prose" else _crop(shown, place, reading.doubt in CORRECTED and box.holds != "bubble")
        )
        results.append(BoxReading(box, crop, reading if place.is_found else replace(reading, doubt="not found")))
    return results


def _crop(ink: Array, place: outlines.Outline, is_corrected: bool) -> bytes:
    """A wide crop shows other boxes too, so its own is shaded."""
    if not is_corrected:
        return pixels.png(255 - ink[place.window(*CROP_MARGIN)])
    (rows, columns), (own_rows, own_columns) = place.window(*CORRECTED_MARGIN), place.window()
    wide = 255 - ink[rows, columns]
    own = wide[
        own_rows.start - rows.start : own_rows.stop - rows.start,
        own_columns.start - columns.start : own_columns.stop - columns.start,
    ]
    own -= own // 5
    return pixels.png(wide)


def _prose(crop: Array) -> Reading:
    stats = cv2.connectedComponentsWithStats((crop < 255 - INK).view(np.uint8))[2]
    return Reading() if (stats[1:, 2:4].max(axis=1, initial=0) > 1.2 * PX).any() else Reading(doubt="blank")
