"""The reader of one box."""

from random import Random

import numpy as np
import pen
import pytest
from PIL import Image

from quizgen.intake.handwriting.reader import read_boxes


def crop(text):
    page = Image.new("L", (252, 92), 255)
    pen.write(page, (3, 3, 85, 27), text, Random(text))
    return np.asarray(page)


@pytest.mark.parametrize("text", ["0", "1", "7", "-0.25", "3/14", "1968", "0.0307", "-11"])
def test_tidy_writing_is_settled(text):
    (reading,) = read_boxes([crop(text)], ["number"])
    assert reading.clearly(text.__eq__), reading


def test_a_blank_box_waits():
    assert read_boxes([crop("")], ["number"])[0].doubt == "blank"
