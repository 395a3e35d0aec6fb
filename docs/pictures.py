"""Make the pictures in docs/images/ from the product itself: python docs/pictures.py

The README's three show one problem: typed on the practice site, printed as an exam, and scanned and marked. The script is
written with the tests' stroke font. It needs the `dev` dependencies and Chromium.
"""

import contextlib
import io
import shutil
import sys
import tempfile
from fractions import Fraction
from pathlib import Path

import pypdfium2
from PIL import Image
from playwright.sync_api import sync_playwright

from quizgen import api
from quizgen.web.practice.progress import Progress

ROOT = Path(__file__).resolve().parents[1]
sys.path += [str(ROOT / "tests"), str(ROOT / "benchmarks")]

import practice_support  # noqa: E402
import scan_support  # noqa: E402

SIDE = 600
"""Of the README's square pictures, in pixels: about twice the size at which they are shown."""
PROBLEM, SEED = "hmm-forward-easy", 1
ALPHA = [["0.06", "0.56"], ["0.1162", "0.1632"], ["0.0961", "0.0427"]]
"""0.1632 is a slip for 0.1362, and all that comes after it follows from it."""
ANSWERS = {f"q1.alpha.{t}.{i}": text for t, row in enumerate(ALPHA) for i, text in enumerate(row)} | {"q1.P": "0.139"}


def save(picture, name, width=SIDE):
    picture = picture.convert("RGB").resize((width, round(picture.height * width / picture.width)), Image.LANCZOS)
    picture.quantize(128, Image.Quantize.MAXCOVERAGE).save(ROOT / "docs" / "images" / name, optimize=True)


def site():
    """The front page after some weeks of practice, and a problem that has just been checked on a phone."""
    practice_support.weeks_of_practice(Progress(Path("data/progress.sqlite3")))
    with practice_support.serving("data") as address, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1000, "height": 945})
        page.goto(address)
        save(Image.open(io.BytesIO(page.screenshot())), "home.png", 1000)

        page = browser.new_page(viewport={"width": 420, "height": 1400}, device_scale_factor=2)
        page.goto(f"{address}problem/{PROBLEM}/{SEED}")
        for field, text in ANSWERS.items():
            page.fill(f"[name='{field}']", text)
        page.get_by_role("button", name="Check answers").click()
        page.wait_for_selector(".advice.slip")
        top = page.locator("#problem").bounding_box()["y"] - 10
        shot = page.screenshot(clip={"x": 0, "y": top, "width": 420, "height": 420})
        save(Image.open(io.BytesIO(shot)), "practise.png")


def square(pdf, page, left, top, side):
    """A square of a PDF's page. Pages count from 1, and lengths are in points."""
    scale = 2 * SIDE / side
    whole = pypdfium2.PdfDocument(pdf)[page - 1].render(scale=scale).to_pil()
    return whole.crop([round(length * scale) for length in (left, top, left + side, top + side)])


def exam():
    """The printed page, and the same page as it is returned. It is in large print, to be legible when small."""
    given = practice_support.question(PROBLEM, SEED).stored()["given"]
    numbers = "".join(f"{name} = {value}\n" for name, value in given.items())
    Path("quiz.toml").write_text(
        f'cover = true\nseed = 1\n[[question]]\nexercise = "hmm-forward"\n[question.given]\n{numbers}'
    )
    Path("roster.csv").write_text("student,large print\n0101,16\n")
    (code,) = api.build("quiz.toml", "exam", roster="roster.csv", spares=0, formats=["pdf"]).codes
    first = api.boxes("exam", code)[0]
    save(square(scan_support.paper_of(code), first.page, 0, 0, 595), "exam.png")

    api.scan("exam", scan_support.scanned("pile.pdf", scan_support.filled_pages(code, ANSWERS)))
    (student,) = api.grade("exam", settle=True).students  # The slip's box waits for a person to confirm it.
    if student.score != 10 - Fraction(8, 6):
        sys.exit(f"The script earns {student.score}, but should lose only the slip's cell.")
    api.return_scripts("exam")
    returned = "exam/instructor/results/returned/0101.pdf"  # It opens with a page of scores.
    save(square(returned, first.page + 1, 28, first.y - 44, 270), "scan.png")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        site()
        exam()
