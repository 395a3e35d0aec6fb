"""Turn a clean page into what copiers and phones give, and save it as they do.

A page is a grey array at `dpi`. Every function that takes a `Random` gives the same picture for the same seed.
"""

import io
import zlib
from functools import cache
from pathlib import Path

import cv2
import numpy as np
import pillow_heif
from PIL import Image

DPI = 200
PAPERS = {"a4": (210, 297), "letter": (215.9, 279.4)}
UNPRINTABLE = 4.2
"""Millimetres along each edge."""

pillow_heif.register_heif_opener()


def _moved(page, matrix, size, fill=255):
    return cv2.warpAffine(page, np.float32(matrix), size, flags=cv2.INTER_LINEAR, borderValue=fill)


def shrunk(page, scale=0.94):
    height, width = page.shape
    return _moved(page, cv2.getRotationMatrix2D((width / 2, height / 2), 0, scale), (width, height))


def on_other_paper(page, how, dpi=DPI):
    """A4 on Letter or the reverse: `fitted`, `centred`, or cropped from the `top`."""
    height, width = page.shape
    size = [round(side * dpi / 25.4) for side in PAPERS["letter" if height / width > 1.35 else "a4"]]
    scale = min(size[0] / width, size[1] / height) if how == "fitted" else 1
    down = 0 if how == "top" else (size[1] - scale * height) / 2
    sheet = _moved(page, [(scale, 0, (size[0] - scale * width) / 2), (0, scale, down)], size)
    rim = round(UNPRINTABLE * dpi / 25.4)
    return np.pad(sheet[rim:-rim, rim:-rim], rim, constant_values=255)


def stapled(page, rng, dpi=DPI):
    """One upper corner is stapled, cut off or folded over."""
    page, mm = page.copy(), dpi / 25.4
    corner = page if rng.random() < 0.5 else page[:, ::-1]
    side = round(rng.uniform(15, 45) * mm)
    if rng.random() < 0.4:
        patch = corner[:side, :side].copy()
        x, y = (round(rng.uniform(3, 10) * mm) for _ in range(2))
        cv2.line(patch, (x, y + round(8 * mm)), (x + round(8 * mm), y), 50, round(0.7 * mm))
        corner[:side, :side] = patch
    else:
        corner[:side, :side][np.add(*np.ogrid[:side, :side]) < side] = rng.choice([30, 235, 255])
    return page


def with_show_through(page, other_side, strength):
    behind = cv2.GaussianBlur(cv2.resize(other_side, page.shape[::-1])[:, ::-1], (0, 0), 1.5)
    return cv2.multiply(page, cv2.convertScaleAbs(behind, alpha=strength, beta=255 * (1 - strength)), scale=1 / 255)


def with_edge_shadows(page, rng, dpi=DPI):
    page = page.copy()
    for turn in rng.sample(range(4), 2):
        width = round(rng.uniform(1, 4) * dpi / 25.4)
        edge = np.rot90(page, turn)[:width]
        edge[:] = edge * np.linspace(rng.uniform(0.1, 0.5), 1, width)[:, None]
    return page


def with_dust(page, rng, specks=25, dpi=DPI):
    page = page.copy()
    for _ in range(specks):
        middle = rng.randrange(page.shape[1]), rng.randrange(page.shape[0])
        cv2.circle(page, middle, round(rng.uniform(0.03, 0.2) * dpi / 25.4), rng.randrange(40, 180), cv2.FILLED)
    return page


def skewed(page, degrees, shift=(0, 0), fill=255):
    height, width = page.shape
    matrix = cv2.getRotationMatrix2D((width / 2, height / 2), degrees, 1)
    matrix[:, 2] += shift
    return _moved(page, matrix, (width, height), fill)


def turned(page, quarters):
    return np.ascontiguousarray(np.rot90(page, quarters))


def at_resolution(page, dpi, was=DPI):
    how = cv2.INTER_AREA if dpi < was else cv2.INTER_LINEAR
    return page if dpi == was else cv2.resize(page, None, fx=dpi / was, fy=dpi / was, interpolation=how)


def blurred(page, sigma):
    return cv2.GaussianBlur(page, (0, 0), sigma)


@cache
def _grain():
    return np.random.default_rng(0).normal(128, 16, (1024, 1024)).clip(0, 255).astype(np.uint8)


def noisy(page, rng, sigma):
    grain = np.roll(_grain(), (rng.randrange(1024), rng.randrange(1024)), (0, 1))
    grain = np.tile(grain, [side // 1024 + 1 for side in page.shape])[: page.shape[0], : page.shape[1]]
    return cv2.addWeighted(page, 1, grain, sigma / 16, -8 * sigma)


def toned(page, black, white):
    return cv2.convertScaleAbs(page, alpha=(white - black) / 255, beta=black)


def shaded(page, rng, depth=0.45):
    """Light that falls off across the picture, and the shadow of the hand that holds the phone."""
    y, x = np.mgrid[-0.5:0.5:200j, -0.5:0.5:200j]
    angle = rng.uniform(0, 2 * np.pi)
    light = 1 - depth * (0.5 + 0.7 * (x * np.cos(angle) + y * np.sin(angle))) * 0.6
    hand = np.hypot(x - rng.uniform(-0.5, 0.5), y - rng.uniform(0.1, 0.6)) < rng.uniform(0.15, 0.35)
    light *= 1 - depth * rng.random() * cv2.GaussianBlur(hand.astype(float), (0, 0), rng.uniform(0.7, 5))
    return cv2.multiply(page, cv2.resize((255 * light).astype(np.uint8), page.shape[::-1]), scale=1 / 255)


def thresholded(page, level=170):
    return cv2.threshold(page, level, 255, cv2.THRESH_BINARY)[1]


def dithered(page):
    return np.array(Image.fromarray(page).convert("1").convert("L"))


def photographed(page, rng, *, curl=3.0, tilt=0.06, fill=0.85, size=(2250, 3000), dpi=DPI):
    """The page on a desk, taking up `fill` of the frame. `curl` is how far, in millimetres, its middle is displaced."""
    height, width = page.shape
    corners = np.float32([(0, 0), (width, 0), (width, height), (0, height)])
    scale = fill * min(size[0] / width, size[1] / height)
    angle = rng.uniform(-0.06, 0.06)
    turn = np.array([(np.cos(angle), np.sin(angle)), (-np.sin(angle), np.cos(angle))])
    seen = (corners - (width / 2, height / 2)) @ turn * scale
    seen += np.array([(rng.uniform(-tilt, tilt), rng.uniform(-tilt, tilt)) for _ in range(4)]) * width * scale
    seen *= min(1, *(0.49 * np.array(size) / abs(seen).max(axis=0)))
    view = cv2.getPerspectiveTransform(np.float32(seen + np.array(size) / 2), corners)
    step = 10
    grid = np.stack(np.meshgrid(*((np.arange(side // step) + 0.5) * step - 0.5 for side in size)), axis=-1)
    places = cv2.perspectiveTransform(grid, view)
    u, v = places[..., 0] / width, places[..., 1] / height
    along, across = (u, v) if rng.random() < 0.7 else (v, u)
    along = along if rng.random() < 0.5 else 1 - along
    lift = rng.choice([np.sin(np.pi * along), np.sin(1.5 * np.pi * along), 1.5 * np.exp(-4 * along.clip(-0.1))])
    lift = lift * (1 + rng.uniform(-0.5, 0.5) * (across - 0.5))
    direction = rng.uniform(0, 2 * np.pi)
    places += lift[..., None] * (np.cos(direction), np.sin(direction)) * curl * dpi / 25.4
    wood = np.random.default_rng(rng.randrange(2**32)).normal(rng.uniform(40, 150), 9, (size[1] // 6, 12))
    desk = cv2.resize(wood.clip(0, 255).astype(np.uint8), size)
    dense = cv2.resize(places.astype(np.float32), size)
    return cv2.remap(page, dense, None, cv2.INTER_LINEAR, dst=desk, borderMode=cv2.BORDER_TRANSPARENT)


def printed(page, rng):
    """What a print room may do to a page."""
    how = rng.choices(["as is", "94%", "fitted", "centred", "top"], [60, 20, 10, 5, 5])[0]
    return page if how == "as is" else shrunk(page) if how == "94%" else on_other_paper(page, how)


def copier(page, rng, *, dpi=None, tone=None):
    """`tone` is grey, threshold or dither."""
    dpi = dpi or rng.choices([150, 200, 300, 600], [20, 40, 37, 3])[0]
    tone = tone or rng.choices(["grey", "threshold", "dither"], [70, 22, 8])[0]
    if rng.random() < 0.2:
        page = stapled(page, rng)
    if rng.random() < 0.3:
        page = with_show_through(page, page, rng.uniform(0.04, 0.14))
    page = skewed(with_dust(page, rng), rng.gauss(0, 1), (rng.gauss(0, 6), rng.gauss(0, 6)), rng.choice([255, 255, 60]))
    if rng.random() < 0.3:
        page = with_edge_shadows(page, rng)
    page = toned(blurred(page, rng.uniform(0.3, 0.7)), rng.uniform(0, 40), rng.uniform(238, 255))
    page = noisy(at_resolution(turned(page, rng.randrange(4)), dpi), rng, rng.uniform(1, 3))
    return page if tone == "grey" else dithered(page) if tone == "dither" else thresholded(page, rng.uniform(165, 195))


def phone(page, rng, *, curl=None):
    if rng.random() < 0.2:
        page = stapled(page, rng)
    page = toned(with_show_through(page, page, rng.uniform(0, 0.1)), rng.uniform(15, 55), rng.uniform(200, 245))
    page = photographed(page, rng, curl=rng.uniform(0, 4) if curl is None else curl, fill=rng.uniform(0.72, 0.95))
    page = blurred(shaded(page, rng), rng.uniform(0.6, 1.4))
    return turned(noisy(page, rng, rng.uniform(2, 5)), rng.randrange(4))


def is_bilevel(page):
    return not cv2.inRange(page[::5], 1, 254).any()


def as_picture(page, *, colour=False):
    """A Pillow image: of one bit if the page is black and white, and with a warm cast if in `colour`."""
    if is_bilevel(page):
        return Image.fromarray(page > 0)
    return Image.fromarray(cv2.merge([page, toned(page, 0, 250), toned(page, 12, 235)]) if colour else page)


def save_picture(path, page, *, colour=False, orientation=1):
    """In the format of the suffix. With an EXIF `orientation` of 3, 6 or 8, the pixels are stored turned."""
    exif = Image.Exif()
    exif[274] = orientation
    picture = as_picture(turned(page, {1: 0, 3: 2, 6: 1, 8: 3}[orientation]), colour=colour)
    quick = {".heic": {"enc_params": {"preset": "ultrafast"}, "quality": 50}, ".png": {"compress_level": 1}}
    picture.save(path, exif=exif.tobytes(), **quick.get(Path(path).suffix, {}))
    return path


def save_tiff(path, pages):
    """`pages` may be a generator: one page is held at a time."""
    from PIL.TiffImagePlugin import AppendingTiffWriter

    with Path(path).open("w+b") as opened:
        file = AppendingTiffWriter(opened)
        for page in pages:
            as_picture(page).save(file, "TIFF", compression="group4" if is_bilevel(page) else "tiff_lzw")
            file.newFrame()
        del file  # From Python 3.13 it finishes its last page when it goes, and the file must still be open.
    return path


def pdf_image(page, *, colour=False):
    """A page as a copier packs it: its width, its height, the rest of its PDF dictionary, and its bytes."""
    picture = as_picture(page, colour=colour)
    if picture.mode == "1":
        return *picture.size, "/DeviceGray/BitsPerComponent 1/Filter/FlateDecode", zlib.compress(picture.tobytes(), 1)
    picture.save(packed := io.BytesIO(), "JPEG", quality=70)
    space = "/DeviceRGB" if colour else "/DeviceGray"
    return *picture.size, f"{space}/BitsPerComponent 8/Filter/DCTDecode", packed.getvalue()


def save_pdf(path, images, *, pixels_as_points=False):
    """Write `pdf_image`s one at a time, which Pillow and pypdf cannot do."""
    with Path(path).open("wb") as file:
        offsets, pages = {}, []

        def put(number, entries, stream=None):
            offsets[number] = file.tell()
            if stream is None:
                file.write(f"{number} 0 obj\n<<{entries}>>\nendobj\n".encode())
            else:
                file.write(f"{number} 0 obj\n<<{entries}/Length {len(stream)}>>\nstream\n".encode())
                file.write(stream + b"\nendstream\nendobj\n")

        file.write(b"%PDF-1.4\n")
        for index, (width, height, kind, data) in enumerate(images, 1):
            n, scale = 3 * index, 1 if pixels_as_points else 842 / max(width, height)
            w, h = f"{width * scale:.3f}", f"{height * scale:.3f}"
            put(n, f"/Subtype/Image/Width {width}/Height {height}/ColorSpace{kind}", data)
            put(n + 1, "", f"{w} 0 0 {h} 0 0 cm /I Do".encode())
            resources = f"/Resources<</XObject<</I {n} 0 R>>>>"
            put(n + 2, f"/Type/Page/Parent 2 0 R/MediaBox[0 0 {w} {h}]{resources}/Contents {n + 1} 0 R")
            pages.append(f"{n + 2} 0 R")
        put(1, "/Type/Catalog/Pages 2 0 R")
        put(2, f"/Type/Pages/Count {len(pages)}/Kids[{' '.join(pages)}]")
        table = "".join(f"{offsets[number]:010} 00000 n \n" for number in sorted(offsets))
        start, size = file.tell(), len(offsets) + 1
        file.write(f"xref\n0 {size}\n0000000000 65535 f \n{table}".encode())
        file.write(f"trailer\n<</Size {size}/Root 1 0 R>>\nstartxref\n{start}\n%%EOF\n".encode())
    return path
