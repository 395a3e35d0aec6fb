"""Find the markers and codes in a picture, which tell what page it shows and where."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from quizgen.exams import page_marks
from quizgen.exams.page_marks import MM, PageCode
from quizgen.intake.scans import pixels, qr
from quizgen.intake.scans.pixels import Array, Grey

CODE_SIZE = page_marks.CODE_SIZE / MM
SQUARE = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], float)
SEARCH_SIDE = 1750
"""Markers are sought in a copy with about this many pixels along it."""


@dataclass(frozen=True)
class Landmarks:
    """`markers` and `codes` have the four corners of each, in pixels. `code` is `None` unless there is just one."""

    code: PageCode | None
    markers: dict[int, Array]
    codes: list[Array]
    is_crowded: bool = False
    """Whether there is more than one page."""

    def anchors(self, size: str) -> tuple[Array, Array] | None:
        """Points of the page in millimetres, and the same in the picture, if they are spread widely enough."""
        if len(self.markers) < 3:
            return None
        on_page, in_picture = _marker_points(self.markers, size)
        for corners in self.codes:
            if (place := _code_place(corners, self.markers, size)) is not None:
                on_page, in_picture = np.vstack([on_page, place]), np.vstack([in_picture, corners])
        return (on_page, in_picture) if np.ptp(on_page, axis=0).min() > 75 else None


def find_landmarks(image: Grey) -> Landmarks:
    factor = 2.0 ** -max(0, round(np.log2(max(image.shape) / SEARCH_SIDE) - 0.1))
    small = pixels.resized(image, factor)
    markers, is_crowded = _find_markers(image, small, factor)
    seen = [(code, (corners + 0.5) / factor - 0.5) for code, corners in qr.codes_in(small)]
    unread = []
    if len(markers) >= 3:
        size = _likelier_size(markers)
        placed = [place for _, corners in seen if (place := _code_place(corners, markers, size)) is not None]
        is_crowded |= len(placed) < len(seen)
        for place in _code_places(size):
            if not any(np.array_equal(place, other) for other in placed):
                patch, to_picture = _patch(image, place, _local_view(markers, size, place))
                found = qr.codes_with_effort(patch)
                seen += [(code, projected(corners, to_picture)) for code, corners in found]
                unread += [] if found else [patch]
    elif not seen and not is_crowded:
        seen = qr.codes_with_effort(image)
    codes = {code for code, _ in seen} | qr.mended_codes(unread)
    is_crowded |= len(codes) > 1
    code = codes.pop() if codes and not is_crowded else None
    return Landmarks(code, markers, [corners for _, corners in seen], is_crowded)


def projected(points: Array, homography: Array) -> Array:
    return cv2.perspectiveTransform(points.reshape(-1, 1, 2).astype(float), homography).reshape(points.shape)


def fit_view(on_page: Array, in_picture: Array) -> Array:
    homography = cv2.findHomography(on_page, in_picture)[0]
    return np.eye(3) if homography is None else homography


@cache
def _detector() -> cv2.aruco.ArucoDetector:
    bits = [np.array([int(bit) for bit in f"{marker:016b}"], np.uint8).reshape(4, 4) for marker in page_marks.MARKERS]
    dictionary = cv2.aruco.Dictionary(np.vstack([cv2.aruco.Dictionary.getByteListFromBits(b) for b in bits]), 4, 1)
    settings = cv2.aruco.DetectorParameters()
    settings.adaptiveThreshWinSizeMin = settings.adaptiveThreshWinSizeMax = 31
    settings.adaptiveThreshConstant = 15
    settings.minMarkerPerimeterRate, settings.maxMarkerPerimeterRate = 0.025, 0.2
    settings.polygonalApproxAccuracyRate = 0.06
    settings.perspectiveRemovePixelPerCell, settings.perspectiveRemoveIgnoredMarginPerCell = 8, 0.25
    settings.errorCorrectionRate = 1
    settings.maxErroneousBitsInBorderRate = 0.15
    settings.minDistanceToBorder = 1
    return cv2.aruco.ArucoDetector(dictionary, settings)


def _find_markers(image: Grey, small: Array, factor: float) -> tuple[dict[int, Array], bool]:
    """The markers by number, and whether they are those of several pages."""
    markers: dict[int, Array] = {}
    for attempt, scale in _marker_attempts(image, small, factor):
        outlines, numbers, _ = _detector().detectMarkers(attempt)
        found = [
            (int(number), (outline.reshape(4, 2).astype(float) + 0.5) / scale - 0.5)
            for number, outline in zip(np.ravel(numbers) if outlines else [], outlines, strict=True)
            if pixels.is_printed(attempt, outline.reshape(4, 2))
        ]
        counts = Counter(number for number, _ in found)
        if sum(count > 1 for count in counts.values()) > 1:
            return {}, True
        markers = _consistent({number: corners for number, corners in found if counts[number] == 1} | markers)
        if len(markers) >= len(page_marks.MARKERS) - 1:
            break
    return markers, False


def _marker_attempts(image: Grey, small: Array, factor: float) -> Iterator[tuple[Array, float]]:
    yield small, factor
    yield pixels.blurred(pixels.evenly_lit(small, max(small.shape) / 330), 1), factor
    if factor < 1:
        yield pixels.resized(image, 2 * factor), 2 * factor


def _marker_points(markers: dict[int, Array], size: str) -> tuple[Array, Array]:
    corners = np.array(page_marks.marker_corners(size))
    on_page = [(corners[number] + SQUARE * page_marks.MARKER_SIZE) / MM for number in markers]
    return np.vstack(on_page), np.vstack(list(markers.values()))


def _misfit(markers: dict[int, Array], size: str) -> float:
    """How far the markers are from those of a flat page, in markers' widths."""
    on_page, in_picture = _marker_points(markers, size)
    errors = np.linalg.norm(projected(on_page, fit_view(on_page, in_picture)) - in_picture, axis=1)
    return float(errors.max() / np.median([cv2.arcLength(c.astype(np.float32), True) / 4 for c in markers.values()]))


def _consistent(markers: dict[int, Array]) -> dict[int, Array]:
    """Without what merely looks like a marker, or belongs to another sheet."""
    while len(markers) >= 3 and _misfit(markers, "a4") > 1.5:
        fewer = [{number: markers[number] for number in markers if number != dropped} for dropped in markers]
        markers = min(fewer, key=lambda rest: _misfit(rest, "a4"))
    return markers


def _likelier_size(markers: dict[int, Array]) -> str:
    """Markers are square, so their sides tell the proportions of the page."""

    def distortion(size: str) -> float:
        on_page, in_picture = _marker_points(markers, size)
        back = projected(in_picture, fit_view(in_picture, on_page)).reshape(-1, 4, 2)
        width, height = np.median(np.ptp(back, axis=1), axis=0)
        return float(abs(width - height))

    return min(page_marks.PAGE_SIZES, key=distortion)


def _code_places(size: str) -> list[Array]:
    return [np.array(corner) / MM + SQUARE * CODE_SIZE for corner in page_marks.code_corners(size)]


def _local_view(markers: dict[int, Array], size: str, place: Array) -> Array:
    """From millimetres to pixels, shifted to be exact at the marker nearest to `place`."""
    on_page, in_picture = _marker_points(markers, size)
    view = fit_view(on_page, in_picture)
    nearest = np.argsort(np.linalg.norm(on_page - place.mean(axis=0), axis=1))[:4]
    right, down = (in_picture - projected(on_page, view))[nearest].mean(axis=0)
    return np.asarray(np.array([(1, 0, right), (0, 1, down), (0, 0, 1)]) @ view)


def _code_place(corners: Array, markers: dict[int, Array], size: str) -> Array | None:
    """Which of the page's two codes this is, if either."""
    for place in _code_places(size):
        expected = projected(place, _local_view(markers, size, place))
        if np.linalg.norm(expected - corners, axis=1).max() < np.linalg.norm(expected[0] - expected[1]):
            return place
    return None


def _patch(image: Grey, place: Array, view: Array) -> tuple[Array, Array]:
    """The surroundings of a code's `place`, upright, and the view from them to the picture."""
    step, margin = CODE_SIZE / qr.MODULES / qr.MODULE, 12 * qr.MODULE
    left, top = place[0] - margin * step
    to_picture = view @ np.array([(step, 0, left), (0, step, top), (0, 0, 1)])
    size = (qr.MODULES * qr.MODULE + 2 * margin,) * 2
    flags = cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP
    return cv2.warpPerspective(image, to_picture, size, flags=flags, borderMode=cv2.BORDER_REPLICATE), to_picture
