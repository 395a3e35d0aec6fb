"""Sit a printed exam with a pen, for the tests of scanning. The exam stands in `exam` in the working folder."""

from pathlib import Path
from random import Random

import damage
import numpy as np
import pen
import pypdfium2
from PIL import ImageDraw

from quizgen import api

DPI = 200
PIXELS = DPI / 72


def paper_of(code):
    return next(Path("exam/students").glob(f"*-{code}.pdf"))


def filled_pages(code, answers, seed=0):
    """Every page of a paper as a grey array, with `answers` written in by field. A choice fills its bubbles."""
    pages = [page.render(scale=PIXELS).to_pil().convert("L") for page in pypdfium2.PdfDocument(paper_of(code))]
    rng = Random(seed)
    for box in api.boxes("exam", code):
        text, page = answers.get(box.field, ""), pages[box.page - 1]
        if box.holds != "bubble":
            pen.write(page, (box.x, box.y, min(box.width, 110), min(box.height, 30)), text, rng, DPI)
        elif box.choice in text.split(", "):
            corners = [box.x + 1, box.y + 1, box.x + box.width - 1, box.y + box.height - 1]
            ImageDraw.Draw(page).ellipse([length * PIXELS for length in corners], fill=40)
    return [np.array(page) for page in pages]


def scanned(name, pages, seed=0):
    """The pages as a copier's PDF: skewed, shaded, and turned any way."""
    rng = Random(seed)
    copies = (damage.turned(damage.copier(page, rng, dpi=DPI, tone="grey"), rng.randrange(4)) for page in pages)
    damage.save_pdf(Path(name), map(damage.pdf_image, copies))
    return name
