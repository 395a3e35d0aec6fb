"""An instructor's own pictures: how Markdown names one, where it may lie, and its file made ready to print."""

import io
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from quizgen import files
from quizgen.errors import InputError, at

LARGEST_FILE = 20
"""In megabytes."""
MOST_PIXELS = 50_000_000
LONGEST_SIDE = 1600
"""A larger picture is reduced, as every paper carries a copy. This is over 200 dpi across the page."""
SCREEN_DPI = 96
MENTION = re.compile(
    r"\\.|`[^`\n]*`"
    r"|!\[(?P<alt>(?:[^\[\]\n]|\[[^\[\]\n]*\])*)\]"
    r"\( *(?:<(?P<bracketed>[^<>\n]+)>|(?P<path>(?:[^()\"\n]|\([^()\n]*\))+?))(?: +\"[^\"\n]*\")? *\)"
    r"(?:\{(?P<width>[^{}\n]*=[^{}\n]*)\})?"
)
"""`![what it shows](tree.png){width=6cm}`. Escaped characters and code match too, so that they are passed over."""


@dataclass(frozen=True)
class PictureFile:
    """PNG, JPEG or SVG. An SVG keeps its own size, and has none here."""

    data: bytes
    suffix: str
    pixels: tuple[int, int] | None = None
    centimetres: float | None = None


def path_in(mention: re.Match[str]) -> str:
    """The file that a match of `MENTION` names; nothing for other matches, and for an exercise's own figure."""
    path = (mention["bracketed"] or mention["path"] or "").strip()
    return "" if path.startswith("figure:") else path


def mentioned(value: Any) -> Iterator[str]:
    """The pictures that a text names, or any text inside tables and lists."""
    if isinstance(value, str):
        yield from filter(None, map(path_in, MENTION.finditer(value)))
    elif isinstance(value, Mapping | list | tuple):
        for inner in value.values() if isinstance(value, Mapping) else value:
            yield from mentioned(inner)


def locate(name: str, starts: Iterable[Path], folders: Sequence[Path]) -> Path:
    """The picture at `name`, counted from the first of `starts` that has one. It must lie in one of `folders`."""
    if re.match(r"[a-zA-Z][\w+.-]+:", name):
        raise InputError("a picture must be a file beside the paper, not an address", name[:80])
    paths = [(start / text).resolve() for start in starts for text in spellings(name)]
    inside = [path for path in paths if any(path.is_relative_to(folder.resolve()) for folder in folders)]
    found = next((path for path in inside if path.is_file()), None)
    if found:
        with at(name):
            read_picture(found)
        return found
    if paths and (not inside or any(path.is_file() for path in paths)):
        raise InputError("this picture is outside the paper's folder and its `folders`; move it into one", name[:200])
    sought = " or ".join(dict.fromkeys(str(path.parent) for path in inside))
    raise InputError("there is no such picture" + (f" in {sought}" if sought else ""), name[:200])


def spellings(name: str) -> list[str]:
    """The paths that a name may mean: editors write a space as %20, and Windows parts folders with a backslash."""
    texts = dict.fromkeys(text.replace("\\", "/").replace("\0", "") for text in (name, unquote(name)))
    return [text for text in texts if len(text.encode(errors="replace")) < 250]


def read_picture(path: Path) -> PictureFile:
    return _prepared(files.read_bytes(path, LARGEST_FILE))


@lru_cache(maxsize=64)
def _prepared(data: bytes) -> PictureFile:
    """Upright, without the camera's notes, and no larger than print needs."""
    from PIL import Image, ImageOps

    if b"<svg" in data[:4000]:
        return _checked_svg(data)
    try:
        opened = Image.open(io.BytesIO(data), formats=["PNG", "JPEG", "GIF", "WEBP", "BMP", "TIFF"])
        if opened.width * opened.height > MOST_PIXELS:
            raise Image.DecompressionBombError
        image = ImageOps.exif_transpose(opened)
    except Image.DecompressionBombError:
        raise InputError(f"a picture may have {MOST_PIXELS // 10**6} million pixels at most") from None
    except (OSError, ValueError, SyntaxError):
        raise InputError("this is not a PNG, JPEG or SVG picture, or it is damaged") from None
    centimetres = 2.54 * image.width / max(float(opened.info.get("dpi", [0])[0]), SCREEN_DPI)
    if image.mode.startswith("I"):
        image = image.convert("I").point(lambda grey: grey * (1 / 256))
    image = image.convert("RGBA" if image.has_transparency_data else "RGB")
    image.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    image.info.clear()
    file, is_photo = io.BytesIO(), opened.format in ("JPEG", "MPO")
    image.save(file, "JPEG" if is_photo else "PNG", quality=90)
    return PictureFile(file.getvalue(), "jpg" if is_photo else "png", image.size, centimetres)


def _checked_svg(data: bytes) -> PictureFile:
    from defusedxml.ElementTree import ParseError, fromstring

    try:
        fromstring(data.decode("utf-8-sig"))
    except (ParseError, ValueError) as error:
        raise InputError(f"this SVG picture cannot be read: {error}") from None
    return PictureFile(data.decode("utf-8-sig").encode(), "svg")
