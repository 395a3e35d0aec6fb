"""Count and decode the pages of one PDF or picture file."""

import os
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Protocol

import numpy as np
import pillow_heif
import pypdfium2 as pdfium
from PIL import Image, ImageOps, UnidentifiedImageError

from quizgen.errors import InputError
from quizgen.files import MEGABYTE
from quizgen.intake.scans.pixels import DPI, Grey

MOST_PIXELS = 80_000_000
"""Of one page. A3 at 600 dpi has 70 million."""
TOO_MANY_PIXELS = f"a page has more than the limit of {MOST_PIXELS // 10**6} million pixels; scan at 300 dpi"
MOST_PAGES = 10_000
"""Of one run."""
ENOUGH = 3200
"""Pixels along a page. A picture with twice as many is reduced as it is loaded."""
PDF_SIDES = 1600, 2340, 3600
"""The fewest, usual and most pixels along a PDF's page."""
PDF_MEMORY = 40 * MEGABYTE
PICTURES = ("JPEG", "PNG", "TIFF", "HEIF")
SUBFILE_TYPE, X_RESOLUTION, Y_RESOLUTION, ORIENTATION = 254, 282, 283, 274

pillow_heif.register_heif_opener(thumbnails=False, depth_images=False, aux_images=False, decode_threads=1)


class LimitError(InputError):
    """Input past a stated limit."""


class _Pages(Protocol):
    def count(self) -> int: ...
    def image(self, index: int) -> Grey: ...
    def close(self) -> None: ...


_last: dict[tuple[int, Path, str], _Pages] = {}
"""The file that this process read last. It stays open, since finding a page afresh takes longer the later it is."""


def count_pages(path: Path) -> int:
    """From the headers alone."""
    with _faults("this file is damaged"):
        pages = _open(path)
        try:
            return pages.count()
        finally:
            pages.close()


def load_page(path: Path, digest: str, index: int) -> Grey:
    key = os.getpid(), path, digest  # A forked process must not share its parent's place in the file.
    try:
        with _faults("this page is damaged"):
            if key not in _last:
                close_files()
                _last[key] = _open(path)
            return _last[key].image(index)
    except InputError:
        close_files()
        raise


def close_files() -> None:
    while _last:
        _last.popitem()[1].close()


def printed_page(pdf: Path, page: int) -> Grey:
    """A page of a paper, counted from 1, as `read_page` wants its blank."""
    with _faults("this file is damaged"), pdfium.PdfDocument(pdf) as document:
        return _rendered(document[page - 1], DPI / 72)


def _open(path: Path) -> _Pages:
    with path.open("rb") as file:
        is_pdf = b"%PDF-" in file.read(1024)
    return _Pdf(path) if is_pdf else _Picture(path)


@contextmanager
def _faults(cause: str) -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except InputError:
        raise
    except Image.DecompressionBombError:
        raise LimitError(TOO_MANY_PIXELS) from None
    except UnidentifiedImageError:
        raise InputError("this is not a PDF, TIFF, JPEG, PNG or HEIC file, or it is damaged") from None
    except pdfium.PdfiumError as error:
        is_locked = error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY)
        raise InputError("this PDF has a password; save a copy without one" if is_locked else cause) from None
    except Exception:  # Decoders raise errors of every kind on damaged data.
        raise InputError(cause) from None


def _check_size(width: int, height: int) -> None:
    if width * height > MOST_PIXELS:
        raise LimitError(TOO_MANY_PIXELS)


class _Pdf:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.document = pdfium.PdfDocument(path)
        self.page_bytes = path.stat().st_size / max(1, len(self.document))
        self.held = 0.0

    def count(self) -> int:
        return len(self.document)

    def image(self, index: int) -> Grey:
        if self.held > PDF_MEMORY:  # PDFium keeps all that it has read until the file is closed.
            self.close()
            self.document, self.held = pdfium.PdfDocument(self.path), 0.0
        self.held += self.page_bytes
        page = self.document[index]
        try:
            return _rendered(page, self._side(page) / max(page.get_size()))
        finally:
            page.close()

    @staticmethod
    def _side(page: pdfium.PdfPage) -> float:
        """The pixels along a page that keep the resolution of its scan, whatever size the page claims to have."""
        fewest, usual, most = PDF_SIDES
        finest = 0.0
        for picture in page.get_objects([pdfium.raw.FPDF_PAGEOBJ_IMAGE]):
            pixels = picture.get_px_size()
            _check_size(*pixels)
            left, bottom, right, top = picture.get_bounds()
            finest = max(finest, max(pixels) * max(page.get_size()) / max(right - left, top - bottom, 1e-3))
        return usual if finest < fewest else min(finest, most)

    def close(self) -> None:
        self.document.close()


def _rendered(page: pdfium.PdfPage, scale: float) -> Grey:
    # PDFium rounds the size up, and one pixel too many would blur a scan.
    bitmap = page.render(scale * (1 - 1e-6), grayscale=True, draw_annots=True)
    try:
        return np.array(bitmap.to_numpy(), dtype=np.uint8).reshape(bitmap.height, bitmap.width)
    finally:
        bitmap.close()


class _Picture:
    def __init__(self, path: Path) -> None:
        with ExitStack() as stack:
            self.picture = Image.open(stack.enter_context(path.open("rb")), formats=PICTURES)
            self.frames = self._frames()
            self.close = stack.pop_all().close

    def _frames(self) -> list[int]:
        """Only a TIFF has several pages: the further frames of other formats, and some of its own, are previews."""
        picture = self.picture
        frames: list[int] = []
        _check_size(*picture.size)
        if picture.format != "TIFF":
            return [picture.tell()]
        for frame in range(2 * MOST_PAGES + 2):
            try:
                picture.seek(frame)
            except EOFError:
                break
            except Exception:  # The file was cut short. The pages before are good, and this one will say so.
                return [*frames, frame]
            _check_size(*picture.size)
            if not picture.getexif().get(SUBFILE_TYPE, 0) & 1:
                frames.append(frame)
        return frames

    def count(self) -> int:
        return len(self.frames)

    def image(self, index: int) -> Grey:
        picture = self.picture
        picture.seek(self.frames[index])
        stretch = _stretch(picture)
        picture.draft(
            "L", (picture.width * ENOUGH // max(picture.size) or 1, picture.height * ENOUGH // max(picture.size) or 1)
        )
        ImageOps.exif_transpose(picture, in_place=True)
        grey = _grey(picture)
        if not 0.95 < stretch < 1.05:
            size = (
                (grey.width, round(grey.height * stretch))
                if stretch > 1
                else (round(grey.width / stretch), grey.height)
            )
            _check_size(*size)
            grey = grey.resize(size, Image.Resampling.BILINEAR)
        return np.array(grey.reduce(max(1, max(grey.size) // ENOUGH)), dtype=np.uint8)


def _stretch(picture: Image.Image) -> float:
    """A pixel's height over its width, as the page is shown. It is 2 in a fax."""
    if picture.format != "TIFF":
        return 1
    tags = picture.getexif()
    across, down = (float(tags.get(tag, 0)) for tag in (X_RESOLUTION, Y_RESOLUTION))
    if not (across > 0 and down > 0 and 0.2 < across / down < 5):
        return 1
    return down / across if tags.get(ORIENTATION, 1) > 4 else across / down


def _grey(picture: Image.Image) -> Image.Image:
    if picture.mode.startswith(("I", "F")):
        values = np.asarray(picture)
        return Image.fromarray((values * np.float32(255 / (values.max() or 1))).clip(0, 255).astype(np.uint8))
    if picture.mode == "LAB":
        return picture.getchannel("L")
    if not picture.has_transparency_data:
        return picture.convert("L")
    shade, alpha = (picture if picture.mode == "RGBA" else picture.convert("RGBA")).convert("LA").split()
    return Image.composite(shade, Image.new("L", picture.size, 255), alpha)
