"""Read pages' QR codes, even blurred or cut ones."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import product

import cv2
import numpy as np
import zxingcpp

from quizgen.exams.page_marks import PageCode, read_page_code
from quizgen.intake.scans import pixels
from quizgen.intake.scans.pixels import SHOW_THROUGH, Array

QR = zxingcpp.barcode_formats_from_str("QRCode")
MODULES = 21
"""Along a QR code of version 1."""
MODULE = 6
"""Its pixels, in an upright patch that is cut out round a code."""


def codes_in(image: Array) -> list[tuple[PageCode, Array]]:
    """Each code that quizgen printed, with its corners."""
    found = []
    for barcode in zxingcpp.read_barcodes(image, QR, try_rotate=False, try_downscale=False):
        at = barcode.position
        corners = np.array([(p.x, p.y) for p in (at.top_left, at.top_right, at.bottom_right, at.bottom_left)]) - 0.5
        if (code := read_page_code(barcode.text)) and pixels.is_printed(image, corners):
            found.append((code, corners))
    return found


def codes_with_effort(image: Array) -> list[tuple[PageCode, Array]]:
    if found := codes_in(image):
        return found
    soft = pixels.blurred(image, 1.2)
    return codes_in(soft) or codes_in(cv2.addWeighted(soft, 3, pixels.blurred(image, 3.5), -2, 0))


def mended_codes(patches: Sequence[Array]) -> set[PageCode]:
    """Read the copies of a page's code from their modules, where these ought to be.

    If neither of two can be read, each fills in what the other has lost.
    """
    copies = [list(_samplings(patch)) for patch in patches]
    codes = {next(filter(None, map(_decoded, samplings)), None) for samplings in copies}
    if not any(codes) and len(copies) == 2:
        pairs = product(*(samplings[:6] for samplings in copies))
        joined = (modules for pair in pairs for modules in (np.minimum(*pair), np.maximum(*pair)))
        codes = {next(filter(None, map(_decoded, joined)), None)}
    return set(filter(None, codes))


@cache
def _fixed_modules() -> Array:
    """What every code has: 1 where it is light, -1 where it is dark, and 0 where codes differ."""
    ring = np.maximum(*np.abs(np.mgrid[-3:5, -3:5]))
    finder = np.where((ring == 2) | (ring == 4), 1, -1)
    fixed = np.zeros((MODULES, MODULES), np.float32)
    fixed[:8, :8], fixed[:8, -8:], fixed[-8:, :8] = finder, finder[:, ::-1], finder[::-1]
    fixed[6, 8:13] = fixed[8:13, 6] = -1, 1, -1, 1, -1
    return fixed


def _samplings(patch: Array) -> Iterator[Array]:
    """The modules' brightness, from 0 to 1, for the likeliest places and sizes of the code."""
    fixed = _fixed_modules()
    soft = pixels.blurred(pixels.evenly_lit(patch, MODULE * 1.6).astype(np.float32), 1.2)
    outline = np.pad(np.where(fixed == 0, -0.3, fixed), 1, constant_values=1).astype(np.float32)
    fits = []
    for stretch in product((1, 0.97, 1.03, 0.92, 1.08, 0.86), (1, 0.96, 1.04)):
        steps = np.array(stretch) * MODULE
        template = cv2.resize(outline, None, fx=steps[0], fy=steps[1], interpolation=cv2.INTER_NEAREST_EXACT)
        _, score, _, corner = cv2.minMaxLoc(cv2.matchTemplate(soft, template, cv2.TM_CCOEFF_NORMED))
        fits.append((score, corner + 1.5 * steps - 0.5, steps))
    best = sorted((fit for fit in fits if fit[0] > 0.2), key=lambda fit: -fit[0])[:6]
    for nudge, (_, first, steps) in product(((0, 0), (1.5, 0), (-1.5, 0), (0, 1.5), (0, -1.5)), best):
        grid = np.column_stack([np.diag(steps), first + nudge])
        modules = cv2.warpAffine(soft, grid, fixed.shape, flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)
        dark, light = np.percentile(modules, [10, 90])
        if dark < SHOW_THROUGH * light:
            yield (modules - dark) / (light - dark)


def _decoded(modules: Array) -> PageCode | None:
    fixed = _fixed_modules()
    for sharpness in (0, 1, 2.5):
        sharp = modules + sharpness * (modules - pixels.blurred(modules, 0.8))
        is_light = np.pad(np.where(fixed == 0, sharp > 0.5, fixed > 0), 4, constant_values=True)
        barcode = zxingcpp.read_barcode(is_light.repeat(2, 0).repeat(2, 1) * np.uint8(255), QR, is_pure=True)
        if barcode and (code := read_page_code(barcode.text)):
            return code
    return None
