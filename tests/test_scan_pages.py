import io
import pickle
import struct
import zipfile
import zlib
from dataclasses import replace
from functools import cache
from hashlib import sha256
from random import Random

import cv2
import damage
import numpy as np
import pen
import pypdf
import pytest
import zxingcpp
from PIL import Image, ImageDraw, ImageFont

from quizgen.errors import InputError
from quizgen.exams import page_marks
from quizgen.exams.page_marks import MM, PageCode
from quizgen.exams.prints import PrintedBox, PrintedPaper
from quizgen.exams.readings import Reading
from quizgen.intake.scans import formats, pages, sources
from quizgen.intake.scans.pages import read_page
from quizgen.intake.scans.sources import find_pages
from quizgen.parallel import Workers

PX = 200 / 25.4
CODE = PageCode(123456789012, "BBBBB", 1, 1)


def box(field, x, y, width, height=9.5, holds="number", choice=""):
    return PrintedBox(field, 1, x * MM, y * MM, width * MM, height * MM, holds, choice)


TABLE = [box(f"t{row}{column}", 70 + 21.5 * column, 95 + 11 * row, 20) for row in range(4) for column in range(3)]
SINGLES = [box(f"s{index}", 40 + 52 * index, 50, 28) for index in range(3)]
BUBBLES = [box("c", 28 + 13 * index, 165, 4.5, 4.5, "bubble", letter) for index, letter in enumerate("ABCDEFGHJKLM")]
PROSE = box("why", 20, 225, 168, 35, "prose")
BOXES = [*SINGLES, *TABLE, *BUBBLES, PROSE]
ANSWERS = dict(
    zip(
        (b.field for b in SINGLES + TABLE),
        ["-3.25", "14", "0.7", "5", "-2", "38", "0.25", "7", "64", "-9", "3", "2.5", "48", "-0.5", "26"],
        strict=True,
    )
)


def edges(printed):
    return [value / MM * PX for value in (printed.x, printed.y, printed.x + printed.width, printed.y + printed.height)]


@cache
def blank(code=CODE, size="a4"):
    """A page as it is printed. It is drawn at twice the resolution, for lines of the right weight."""
    points = 2 * PX / MM
    page = Image.new("L", [2 * round(side / MM * PX) for side in page_marks.PAGE_SIZES[size]], 255)
    draw, font = ImageDraw.Draw(page), ImageFont.load_default(10 * points)

    def paste(cells, corner, side):
        picture = Image.fromarray(np.uint8(cells)).resize([round(side * points)] * 2, Image.Resampling.NEAREST)
        page.paste(picture, [round(value * points) for value in corner])

    for bits, corner in zip(page_marks.MARKERS, page_marks.marker_corners(size), strict=True):
        paste(np.pad(np.reshape([255 * int(bit) for bit in f"{bits:016b}"], (4, 4)), 1), corner, page_marks.MARKER_SIZE)
    barcode = zxingcpp.create_barcode(str(code), zxingcpp.BarcodeFormat.QRCode, ec_level="Q")
    for corner in page_marks.code_corners(size):
        paste(np.array(barcode.to_image(add_quiet_zones=False)), corner, page_marks.CODE_SIZE)
    for printed in BOXES:
        left, top, right, bottom = (2 * edge for edge in edges(printed))
        shape = draw.ellipse if printed.holds == "bubble" else draw.rectangle
        shape((left - 1.5, top - 1.5, right + 1, bottom + 1), outline=0, width=3)
        if printed.holds == "bubble":
            draw.text((right + 3 * PX, (top + bottom) / 2), printed.choice, 0, font, "lm")
        elif printed in SINGLES or printed.field.endswith("0"):
            draw.text((left - 4 * PX, (top + bottom) / 2), f"{printed.field} =", 0, font, "rm")
    for y in (28, 80, 152, 214):
        draw.text((36 * PX, 2 * y * PX), f"({y}) Give the weights after one step, and say which class wins.", 0, font)
    return np.array(page.reduce(2))


def filled(answers=ANSWERS, *, size="a4", seed=0):
    page, rng = Image.fromarray(blank(CODE, size)).convert("RGB"), Random(seed)
    for printed in BOXES:
        if printed.field in answers:
            pen.write(page, (printed.x, printed.y, printed.width, printed.height), answers[printed.field], rng)
    return np.array(page.convert("L"))


def stroke(page, printed, *points, shade=40, width=3):
    """Draw through points, in millimetres from the middle of a box."""
    left, top, right, bottom = edges(printed)
    line = np.array(points) * PX + ((left + right - 1) / 2, (top + bottom - 1) / 2)
    cv2.polylines(page, [np.int32(16 * line)], False, shade, width - 1, cv2.LINE_AA, 4)


def circle(radius, x=0):
    return pen.arc(x, 0, radius, radius, 0, 360)


def fill(page, bubble, shade=40):
    for radius in np.arange(0.1, 2.3, 0.2):
        stroke(page, bubble, *circle(radius), shade=shade)


def read(image, size="a4", *, has_blank=True, boxes=BOXES):
    paper = PrintedPaper(size, 2, boxes)
    return read_page(
        image,
        lambda code: paper if code.exam == CODE.exam else None,
        lambda code: blank(code, size) if has_blank else None,
    )


def readings(page):
    return {found.box.choice or found.box.field: found.reading for found in page.boxes}


def settled(page):
    return {name: reading.text for name, reading in readings(page).items() if reading.clearly(reading.text.__eq__)}


@pytest.fixture
def crops(monkeypatch):
    """What the handwriting reader is given, by field. It answers that all is well."""
    seen = {}

    def keep(given, holds):
        seen.update(zip((printed.field for printed in SINGLES + TABLE), given, strict=True))
        return [Reading((("0", 1.0),))] * len(holds)

    monkeypatch.setattr(pages, "read_boxes", keep)
    return seen


def doubts(page):
    return {name: reading.doubt for name, reading in readings(page).items() if reading.doubt and name != "why"}


def likeness(crop, page, printed):
    """The correlation of a crop with what was written in the box."""
    left, top, right, bottom = map(round, edges(printed))
    written = page[top + 4 : bottom - 4, left + 4 : right - 4]
    return cv2.matchTemplate(damage.blurred(crop, 1.5), damage.blurred(written, 1.5), cv2.TM_CCOEFF_NORMED).max()


DAMAGES = {
    "dithered at 150 dpi": lambda page, rng: damage.copier(page, rng, dpi=150, tone="dither"),
    "black and white at 94%": lambda page, rng: damage.copier(damage.shrunk(page), rng, dpi=200, tone="threshold"),
    "fitted on Letter": lambda page, rng: damage.copier(
        damage.on_other_paper(page, "fitted"), rng, dpi=300, tone="grey"
    ),
    "cropped at both ends": lambda page, rng: damage.turned(damage.on_other_paper(page, "centred"), 1),
    "cropped at the foot": lambda page, rng: damage.skewed(damage.on_other_paper(page, "top"), 182),
    "photographed with a curl": lambda page, rng: damage.phone(page, rng, curl=5),
}


@pytest.mark.parametrize("how", DAMAGES)
def test_each_box_of_a_damaged_page_gives_its_own_writing(how, crops):
    clean = filled()
    fill(clean, BUBBLES[2])
    page = read(DAMAGES[how](clean, Random(how)))
    assert (page.status, page.code, doubts(page)) == ("read", CODE, {})
    assert min(likeness(crops[printed.field], clean, printed) for printed in SINGLES + TABLE) > 0.8
    assert {b.choice: settled(page)[b.choice] for b in BUBBLES} == {
        b.choice: str(int(b.choice == "C")) for b in BUBBLES
    }


def test_a_curled_letter_page_is_followed_without_its_blank(crops):
    clean = filled(size="letter")
    page = read(damage.phone(clean, Random(1), curl=5), "letter", has_blank=False)
    assert doubts(page) == {}
    assert min(likeness(crops[printed.field], clean, printed) for printed in SINGLES + TABLE) > 0.8


def test_a_page_is_read_and_kept_for_a_person():
    page = read(damage.copier(filled({"s0": "-3.25", "t11": "0.25", "why": "42"}), Random(3), dpi=300, tone="grey"))
    found = readings(page)
    assert (found["s0"].text, found["t11"].text, found["t12"].doubt, found["why"].doubt) == (
        "-3.25",
        "0.25",
        "blank",
        "",
    )
    assert Image.open(io.BytesIO(page.picture)).size == (1240, 1754)
    assert len(page.picture) < 100_000
    assert [box.box for box in page.boxes if not box.crop.startswith(b"\x89PNG")] == [PROSE]
    assert pickle.loads(pickle.dumps(page)) == page


def test_outlines_are_erased_and_strokes_across_them_are_not(crops):
    clean = filled({})
    stroke(clean, SINGLES[0], (0, -5.6), (0, 5.6))
    stroke(clean, SINGLES[1], (-14, -3), (-14, 3), width=4)
    page = read(damage.blurred(damage.skewed(clean, 1.5), 0.7))
    assert [field for field, crop in crops.items() if crop.min() < 200] == ["s0", "s1"]
    assert readings(page)["why"].doubt == "blank"
    _, _, stats, _ = cv2.connectedComponentsWithStats(np.uint8(crops["s0"] < 150))
    ((_, _, width, height, _),) = stats[1:]
    assert width < PX < 11 * PX < height


def test_writing_beside_a_box_is_doubted_but_a_small_overshoot_is_not(crops):
    clean = filled()
    stroke(clean, SINGLES[0], (-15.6, 0.3), (-14.6, 0.3))  # a minus between the label and the box
    pen_page = Image.fromarray(clean)
    pen.write(pen_page, (94 * MM, 42 * MM, 20 * MM, 8 * MM), "15", Random(0))  # a correction above
    clean = np.array(pen_page)
    stroke(clean, SINGLES[2], (8, -2), (8, 6))
    stroke(clean, TABLE[1], (7, -2), (7, 6.6))  # into the rim of the box below
    stroke(clean, TABLE[9], (-5, 0), (27, 0))  # through two boxes
    image = damage.copier(clean, Random(5), dpi=200, tone="grey")
    expected = dict.fromkeys(["s0", "s1", "t30", "t31"], "writing beside it")
    assert doubts(read(image)) == expected
    assert crops["t11"][: round(2 * PX)].min() > 200
    assert doubts(read(image, has_blank=False)) == expected


def test_a_table_that_is_a_row_off_is_not_found(crops):
    lower = [replace(printed, y=printed.y + 11 * MM) if printed in TABLE else printed for printed in BOXES]
    assert doubts(read(filled(), has_blank=False, boxes=lower)) == {printed.field: "not found" for printed in TABLE}


@pytest.mark.parametrize(
    "scan", [lambda page: damage.copier(page, Random(2), tone="grey"), lambda page: damage.phone(page, Random(2))]
)
def test_only_plain_bubbles_are_sure(scan, crops):
    clean = filled({})
    full, ticked, crossed, faint, erased, half, cancelled, ringed, _, letter_ringed, dotted, _ = BUBBLES
    fill(clean, full)
    stroke(clean, ticked, (-1.5, 0), (-0.3, 1.4), (2.6, -2.8))
    fill(clean, faint, shade=175)
    fill(clean, erased, shade=225)
    for y in np.arange(0, 2.2, 0.2):
        stroke(clean, half, (-((5 - y * y) ** 0.5), y), ((5 - y * y) ** 0.5, y))
    fill(clean, cancelled)
    for side in (-1, 1):
        stroke(clean, crossed, (-2, -2 * side), (2, 2 * side))
        stroke(clean, cancelled, (-2.8, -2.8 * side), (2.8, 2.8 * side))
    stroke(clean, ringed, *circle(3.3))
    stroke(clean, letter_ringed, *circle(2.6, 5.2))
    stroke(clean, dotted, *circle(0.3))
    sure = settled(read(scan(clean)))
    assert {letter: sure[letter] for letter in "ABCDEFGHKLM" if letter in sure} == {
        "A": "1",
        "B": "1",
        "C": "1",
        "M": "0",
    }


def without(page, *squares):
    page = page.copy()
    for corner, side in squares:
        x, y = (round(value / MM * PX) for value in corner)
        page[y - 4 : y + round(side / MM * PX) + 4, x - 4 : x + round(side / MM * PX) + 4] = 255
    return page


def test_pages_that_cannot_be_read_say_why(crops):
    codes = [(corner, page_marks.CODE_SIZE) for corner in page_marks.code_corners("a4")]
    markers = [(corner, page_marks.MARKER_SIZE) for corner in page_marks.marker_corners("a4")]
    first, second, foreign = blank(), blank(replace(CODE, page=2)), replace(CODE, exam=7)
    cases = [
        (without(first, codes[0], *markers[:2]), "read", CODE),
        (np.pad(first[112:-112], ((112, 112), (0, 0)), constant_values=255), "read", CODE),
        (blank(foreign), "foreign", foreign),
        (without(first, *markers), "unaligned", CODE),
        (without(first, *codes), "unidentified", None),
        (np.vstack([first[:1200], second[1200:]]), "unidentified", None),
        (np.hstack([first, without(second, *codes)]), "unidentified", None),
        (first[:, ::-1].copy(), "unaligned", CODE),
        (np.zeros((900, 700), np.uint8), "unidentified", None),
        (np.full((1, 5000), 255, np.uint8), "unidentified", None),
    ]
    found = [read(image) for image, _, _ in cases]
    assert [(page.status, page.code) for page in found] == [(status, code) for _, status, code in cases]
    assert all(Image.open(io.BytesIO(page.picture)).format == "JPEG" for page in found)


def test_a_back_is_blank_unless_it_is_written_on():
    rng = Random(4)
    back = damage.with_show_through(np.full_like(blank(), 255), filled(), 0.2)
    assert read(damage.noisy(damage.with_edge_shadows(damage.with_dust(back, rng), rng), rng, 3)).status == "blank"
    assert read(damage.shaded(damage.photographed(back, rng), rng)).status == "blank"
    stroke(back, TABLE[4], (0, -2), (0, 2), shade=130)
    assert read(back).status == "unidentified"


# Files


def card(number=0):
    """A small page that is unlike itself turned or mirrored, and unlike the other cards."""
    page = np.full((280, 200), 255, np.uint8)
    page[20:80, 20:80] = page[120 + 20 * number : 140 + 20 * number, 20:180] = 0
    return page


def is_like(image, page):
    same_shape = abs(image.shape[0] / image.shape[1] - page.shape[0] / page.shape[1]) < 0.02
    return image.dtype == np.uint8 and same_shape and cv2.absdiff(cv2.resize(image, page.shape[::-1]), page).mean() < 4


def load(*paths):
    with find_pages(paths) as (files, notes):
        return {file.name: [file.image(index) for index in range(file.pages)] for file in files}, notes


def test_pictures_of_every_kind_come_out_upright_and_grey(tmp_path):
    page = damage.blurred(card(), 0.5)
    for suffix in ("jpg", "png", "tif", "heic"):
        for orientation in (1, 3, 6, 8):
            damage.save_picture(tmp_path / f"{orientation}.{suffix}", page, orientation=orientation)
    Image.fromarray(page.astype(np.uint16) * 257).save(tmp_path / "deep.png")
    Image.fromarray(page).convert("RGB").quantize(8).save(tmp_path / "palette.png")
    Image.fromarray(np.dstack([0 * page, 255 - page])).save(tmp_path / "alpha.png")
    Image.fromarray(page).convert("CMYK").save(tmp_path / "cmyk.jpg")
    Image.fromarray(card()[::2] > 0).save(tmp_path / "fax.tif", compression="group3", dpi=(200, 100))
    Image.fromarray(page).save(tmp_path / "misnamed.pdf", "PNG")
    images, notes = load(tmp_path)
    assert (len(images), notes) == (22, [])
    assert [name for name, (image,) in images.items() if not is_like(image, page)] == []


def test_pages_in_nested_zips_load_in_any_order_and_in_other_processes(tmp_path, monkeypatch):
    monkeypatch.setattr(formats, "PDF_MEMORY", 1)
    cards = [card(number) for number in range(4)]
    pdf = damage.save_pdf(tmp_path / "a.pdf", map(damage.pdf_image, cards), pixels_as_points=True)
    with zipfile.ZipFile(tmp_path / "inner", "w", zipfile.ZIP_DEFLATED) as inner:
        inner.write(damage.save_tiff(tmp_path / "b.tif", cards), "b.tif")
    with zipfile.ZipFile(tmp_path / "all.zip", "w", zipfile.ZIP_DEFLATED) as outer:
        outer.write(pdf, "../a.pdf")
        outer.write(tmp_path / "inner", "inner")
        outer.writestr("__MACOSX/._a.pdf", "litter")
    with find_pages([tmp_path / "all.zip", pdf]) as (files, notes):
        assert [(file.name, file.pages, file.is_named) for file in files] == [
            ("all.zip/../a.pdf", 4, False),
            ("all.zip/inner/b.tif", 4, False),
            ("a.pdf", 4, True),
        ]
        assert files[0].digest == files[2].digest == sha256(pdf.read_bytes()).hexdigest()
        assert all(is_like(file.image(index), cards[index]) for file in files[:2] for index in (3, 0, 2, 1))
        assert all(map(is_like, Workers(2).map(files[1].image, range(4), ""), cards))
    assert notes == []
    assert not files[0].path.exists()


def test_ink_from_a_tablet_is_drawn(tmp_path):
    writer = pypdf.PdfWriter()
    writer.add_blank_page(595, 842)
    ink = {"/Subtype": "/Ink", "/Rect": [90, 390, 510, 410], "/InkList": [[100, 400, 500, 400]], "/C": [0, 0, 0]}
    writer.add_annotation(0, ink)
    writer.write(tmp_path / "tablet.pdf")
    (image,) = load(tmp_path / "tablet.pdf")[0]["tablet.pdf"]
    assert image[:, 800].argmin() == pytest.approx(442 / 842 * len(image), abs=3)
    assert formats.printed_page(tmp_path / "tablet.pdf", 1).shape == (2339, 1653)


def test_bad_files_are_noted_and_the_rest_go_on(tmp_path):
    good = damage.save_pdf(tmp_path / "good.pdf", [damage.pdf_image(card())])
    locked = pypdf.PdfWriter(clone_from=good)
    locked.encrypt("secret", algorithm="RC4-128")
    locked.write(tmp_path / "locked.pdf")
    (tmp_path / "cut.pdf").write_bytes(good.read_bytes()[:100])
    (tmp_path / "cut.zip").write_bytes(b"PK\x03\x04 and no more")
    (tmp_path / "notes.jpg").write_text("Room 12")
    whole = damage.save_picture(tmp_path / "cut.png", damage.noisy(card(), Random(0), 9))
    whole.write_bytes(whole.read_bytes()[:2000])
    with find_pages([tmp_path]) as (files, notes):
        causes = {note.where.split("/")[1]: note.message for note in notes if note.kind == "bad file"}
        assert list(causes) == ["cut.pdf", "cut.zip", "locked.pdf", "notes.jpg"]
        assert "password" in causes["locked.pdf"]
        with pytest.raises(InputError, match=r"cut\.png: page 1: this page is damaged"):
            files[0].image(0)
        assert is_like(files[1].image(0), card())


@pytest.mark.parametrize("side", [9500, 60_000])
def test_too_many_pixels_are_refused_from_the_header(tmp_path, side):
    data = damage.save_picture(tmp_path / "huge.png", card()).read_bytes()
    header = b"IHDR" + struct.pack(">II", side, side) + data[24:29]
    (tmp_path / "huge.png").write_bytes(data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:])
    with pytest.raises(InputError, match=r"huge\.png: .*80 million pixels"):
        load(tmp_path / "huge.png")
    with pytest.raises(InputError, match=r"huge\.pdf: page 1: .*80 million pixels"):
        load(damage.save_pdf(tmp_path / "huge.pdf", [(side, side, *damage.pdf_image(card())[2:])]))


@pytest.mark.parametrize(
    ("limit", "value", "cause"),
    [("MOST_PAGES", 2, "pages"), ("LARGEST_FILE", 0, "larger"), ("MOST_UNPACKED", 0, "unpacked")],
)
def test_input_past_a_limit_is_refused(tmp_path, monkeypatch, limit, value, cause):
    with zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
        archive.write(damage.save_tiff(tmp_path / "three.tif", [card()] * 3), "three.tif")
    monkeypatch.setattr(sources, limit, value)
    with pytest.raises(InputError, match=rf"all\.zip.*{cause}"):
        load(tmp_path / "all.zip")
