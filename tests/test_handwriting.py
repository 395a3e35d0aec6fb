"""The reader of one box, and the rule that settles a box."""

from random import Random

import corrections
import handwriting
import made_up_writing
import numpy as np
import pen
import pytest
from PIL import Image, ImageDraw, ImageFont

from quizgen.exams.readings import Reading
from quizgen.intake.handwriting.reader import read_boxes
from quizgen.intake.handwriting.spelling import SYMBOLS, likeliest

BOX = (3, 3, 85, 27)
NUMBERS = ["0", "1", "7", "-0.25", "3/14", "1968", "0.0307", "-11", "-5/6", "42.5"]


def page_with(text, box=BOX):
    page = Image.new("L", (252, 92), 255)
    pen.write(page, box, text, Random(text))
    return page


def read(page, holds="number"):
    return read_boxes([np.asarray(page)], [holds])[0]


def is_settled_as(page, text, holds="number"):
    return read(page, holds).clearly(text.__eq__)


def is_settled(page):
    return read(page).clearly(lambda _: True)


def typeset(text):
    page = page_with("")
    ImageDraw.Draw(page).text((126, 46), text, 0, ImageFont.load_default(48), "mm")
    return page


@pytest.mark.parametrize("scanner", handwriting.SCANNERS)
def test_tidy_writing_is_settled_and_its_near_misses_are_not(scanner):
    for text in NUMBERS:
        reading = read(handwriting.scanned(page_with(text), scanner, Random(text)))
        assert reading.clearly(text.__eq__), (text, reading)
        assert not any(reading.clearly(key.__eq__) for key in handwriting.near_keys(text, Random(0)))


@pytest.mark.parametrize(
    ("written", "holds", "typed"),
    [("2,75", "number", "2.75"), ("3", "label", "3"), ("1, 3, 4", "numbers", "1, 3, 4"), ("2", "numbers", "2")],
)
def test_a_comma_means_what_the_box_holds(written, holds, typed):
    assert is_settled_as(page_with(written), typed, holds)


def test_a_label_is_a_whole_number():
    assert read(page_with("2.5"), "label").doubt == "not a number"


def test_an_id_has_digits_and_letters():
    assert [read(page_with(digit), "id").text for digit in "0123456789"] == list("0123456789")
    assert [read(typeset(letter), "id").text for letter in "AKMX"] == list("AKMX")


@pytest.mark.parametrize(("text", "holds"), [("2x+y", "text"), ("none", "numbers"), ("yes", "number")])
def test_words_are_read_but_wait_for_a_person(text, holds):
    reading = read(typeset(text), holds)
    assert (reading.text, reading.doubt) == (text, "not a number")


@pytest.mark.parametrize("touching", [False, True])
def test_a_stacked_fraction(touching):
    page = page_with("3", (30, 1, 30, 17))
    pen.write(page, (30, 16, 30, 17), "14", Random(0))
    foot = np.flatnonzero(np.asarray(page)[:44].min(axis=1) < 255)[-1]
    level = foot + (2 if touching else 7)
    ImageDraw.Draw(page).line((95, level, 155, level), 0, 3)
    assert is_settled_as(page, "3/14")
    ImageDraw.Draw(page).line((65, level, 85, level), 0, 3)
    assert is_settled_as(page, "-3/14")


def test_a_root_ends_where_its_sign_does():
    page = page_with("10", (20, 6, 28, 24))
    ImageDraw.Draw(page).line([(30, 50), (42, 74), (54, 18), (132, 18)], 0, 3)
    pen.write(page, (50, 6, 30, 24), "/5", Random(0))
    assert is_settled_as(page, "sqrt(10)/5")


@pytest.mark.parametrize("style", corrections.STRIKES)
def test_what_is_struck_through_waits(style):
    for text in ("4", "-0.25", "3/1684", "968"):
        page = page_with(text)
        corrections.strike_through(page, BOX, style, Random(text))
        assert not read(page).clearly(text.__eq__), text
    assert read(page).doubt in ("struck through", "overwritten")


@pytest.mark.parametrize(("text", "digit"), [("4", "2"), ("0.25", "7"), ("3/16", "4"), ("170", "5")])
def test_what_is_overwritten_waits(text, digit):
    page = page_with(text)
    corrections.overwrite(page, BOX, pen.strokes(digit, Random(0)), Random(text))
    assert read(page).doubt == "overwritten"


def test_a_new_answer_after_a_struck_one_waits():
    page = page_with("35", (3, 3, 40, 27))
    corrections.strike_through(page, BOX, "scribble", Random(0))
    pen.write(page, (48, 3, 40, 27), "36", Random(0))
    assert not is_settled(page)


@pytest.mark.parametrize(("shade", "length"), [(30, 9), (30, 25), (200, 25)])
def test_a_short_or_pale_minus_is_not_passed_over(shade, length):
    page = page_with("25")
    ImageDraw.Draw(page).line((75 - length, 46, 75, 46), shade, 3)
    assert not is_settled_as(page, "25")


@pytest.mark.parametrize("shade", [30, 195])
def test_a_small_or_pale_point_is_not_passed_over(shade):
    page = page_with("2", (25, 3, 20, 27))
    pen.write(page, (47, 3, 20, 27), "5", Random(0))
    assert is_settled_as(page, "25")
    ImageDraw.Draw(page).rectangle((126, 62, 128, 64), shade)
    assert not is_settled_as(page, "25")


def test_specks_and_slivers_of_border_are_not_writing():
    for text, doubt in (("", "blank"), ("-0.25", "")):
        page = page_with(text)
        draw = ImageDraw.Draw(page)
        draw.line((20, 8, 120, 8), 0, 2)
        draw.line((243, 10, 243, 80), 0, 2)
        for x, y in ((15, 70), (130, 16), (230, 50)):
            draw.rectangle((x, y, x + 1, y + 1), 0)
        assert (read(page).text, read(page).doubt) == (text, doubt)


@pytest.mark.parametrize("holds", ["number", "numbers", "id", "text"])
def test_what_is_no_writing_is_never_settled(holds):
    rng = np.random.default_rng(0)
    crops = [np.zeros((0, 0)), np.zeros((1, 1)), np.zeros((92, 252)), rng.integers(256, size=(92, 120))]
    crops += [np.pad(np.zeros(shape), 20, constant_values=255) for shape in ((3, 200), (50, 50), (1, 12))]
    readings = read_boxes([crop.astype(np.uint8) for crop in crops], [holds] * len(crops))
    assert not any(reading.clearly(lambda _: True) for reading in readings), readings


def test_a_reading_does_not_depend_on_its_batch():
    crops = [np.asarray(page_with(text)) for text in NUMBERS[:5]]
    assert read_boxes(crops, ["number"] * 5) == [read(crop) for crop in reversed(crops)][::-1]


def test_the_search_adds_up_the_ways_to_spell_a_text():
    frames = np.zeros((3, 1 + len(SYMBOLS)), np.float32)
    frames[:, [0, 1 + SYMBOLS.index("7")]] = 0.5
    assert likeliest(frames) == pytest.approx({"7": 6 / 8, "77": 1 / 8, "": 1 / 8})


def test_the_training_lines_use_the_models_symbols():
    rng = np.random.default_rng(0)
    assert {symbol for _ in range(1000) for symbol in made_up_writing.example(rng)[1]} == set(SYMBOLS)


def test_readings_that_all_earn_the_marks_add_up():
    reading = Reading((("0.333", 0.6), ("0.3333", 0.38), ("0.833", 0.02)))
    assert reading.clearly(lambda text: text.startswith("0.333"))
    assert not reading.clearly("0.333".__eq__)
    assert not Reading((("4", 1.0),), "overwritten").clearly("4".__eq__)
