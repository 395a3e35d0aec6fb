"""Pictures as arrays: their scale, their light and their encoding."""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

Grey = NDArray[np.uint8]
"""Paper is light."""
Array = NDArray[Any]

DPI = 200
"""Of a straightened page."""
PX = DPI / 25.4
"""Its pixels in a millimetre."""
SHOW_THROUGH = 0.6
"""Print that is lighter than this share of the paper's brightness is on the other side of the sheet."""

cv2.setNumThreads(1)  # Pages are spread over processes.


def resized(image: Array, factor: float) -> Array:
    height, width = image.shape
    while factor <= 0.5 and min(image.shape) > 1:  # Halving is several times quicker than other reductions.
        image = cv2.resize(image, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        factor, height, width = factor * 2, height / 2, width / 2
    if factor == 1:
        return image
    if min(height, width) * factor < 1:
        return cv2.resize(image, (max(1, round(width * factor)), max(1, round(height * factor))))
    return cv2.resize(image, None, fx=factor, fy=factor, interpolation=cv2.INTER_LINEAR)


def blurred(image: Array, sigma: float) -> Array:
    return cv2.GaussianBlur(image, (0, 0), sigma)


def square(side: float) -> Array:
    return np.ones((int(side) | 1,) * 2, np.uint8)


def descreened(image: Grey) -> Array:
    """A scan that shows grey as a spray of dots, made grey again. Any other is left as it is."""
    height, width = image.shape
    rows = np.arange(height // 5, height * 4 // 5, 8)
    if len(rows) < 10 or width < 10:
        return image
    around = np.minimum.reduce([image[rows - 1, 1:-1], image[rows + 1, 1:-1], image[rows, :-2], image[rows, 2:]])
    dots = (around.astype(np.int16) - image[rows, 1:-1] > 50).mean()
    if dots < 0.0005:
        return image
    return cv2.convertScaleAbs(blurred(image, 1), alpha=1.2)  # A lone dot fades into the paper.


def paper_light(image: Array, mm: float) -> Array:
    """How bright bare paper would be at each pixel, at `mm` pixels a millimetre."""
    step = 2 ** max(0, round(np.log2(mm / 2)))
    small = blurred(resized(image, 1 / step), 0.8)
    light = cv2.morphologyEx(small, cv2.MORPH_CLOSE, square(9 * mm / step))
    light = np.maximum(light, np.uint8(max(1, np.percentile(light[::4, ::4], 80) / 4)))  # A blot is not a shadow.
    return cv2.resize(light, image.shape[::-1], interpolation=cv2.INTER_LINEAR)


def evenly_lit(image: Array, mm: float) -> Array:
    return cv2.divide(image, paper_light(image, mm), scale=255)


def whitened(image: Array, black: float) -> Array:
    """An evenly lit page, stretched so that the grain of its paper is white and its print is black."""
    low, middle = np.percentile(image[::7, ::7], [25, 60])
    white = max(min(middle - 2.2 * (middle - low), 250), 190)
    black = min(black, white - 100)
    return cv2.LUT(image, np.interp(np.arange(256), [black, white], [0, 255]).round().astype(np.uint8))


def is_printed(image: Array, corners: Array) -> bool:
    """Whether the pattern within these corners is on this side of the sheet."""
    x, y, width, height = cv2.boundingRect((corners + (corners - corners.mean(axis=0)) * 0.3).astype(np.int32))
    patch = image[max(0, y) : y + height, max(0, x) : x + width]
    dark, light = np.percentile(patch, [5, 90]) if patch.size else (1, 1)
    return bool(dark < SHOW_THROUGH * light)


def jpeg(image: Array) -> bytes:
    return cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, 40, cv2.IMWRITE_JPEG_OPTIMIZE, 1])[1].tobytes()


def png(image: Array) -> bytes:
    """In sixteen greys, which halves the size."""
    return cv2.imencode(".png", (image >> 4) * np.uint8(17), [cv2.IMWRITE_PNG_COMPRESSION, 3])[1].tobytes()
