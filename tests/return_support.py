"""A small exam whose keys are worked by hand, for the tests of returning and releasing. It stands in `exam`."""

import io
from pathlib import Path

from exam_support import INSTRUCTOR, QUICK, table
from PIL import Image, ImageDraw
from pypdf import PdfReader

from quizgen import api
from quizgen.exams.entries import Contents, Submission
from quizgen.exams.exam import open_exam
from quizgen.exams.pages import Page, ScannedBox
from quizgen.exams.prints import Prints
from quizgen.exams.readings import Reading
from quizgen.exams.record import locked_record

PAPER = """
title = "Quiz"
layout = "compact"
seed = "return"

[[question]]
exercise = "hmm-forward"
points = 5
weights = { alpha = 4, P = 1 }
[question.given]
pi = [0.6, 0.4]
A = [[0.7, 0.3], [0.4, 0.6]]
B = [[0.5, 0.5], [0.1, 0.9]]
obs = [1, 2]

[[question]]
exercise = "concept"
points = 2
given = { prompt = "Which is prime?", choices = ["Four", "Five", "Six"], correct = 2, explanation = "Five has no divisor." }

[[question]]
exercise = "written"
level = "easy"
points = 3
"""
NAMES = {"0101": "Student One", "0102": "Student Two", "0103": "Student Three"}
RIGHT = {"q1.alpha": "0.3, 0.04; 0.113, 0.1026", "q1.P": "0.2156", "q2.choice": "B", "q3.text": "An essay."}
SLIPPED = RIGHT | {"q1.alpha": "0.3, 0.04; 0.135, 0.1026", "q1.P": "0.2376"}
"""One cell of four is wrong, and the sum follows from it."""


def build(paper=PAPER, roster=None, **options):
    Path("paper.toml").write_text(paper, encoding="utf-8")
    table("roster.csv", *(roster or [{"student": student, "name": name} for student, name in NAMES.items()]))
    return api.build("paper.toml", "exam", roster="roster.csv", spares=0, **QUICK | options)


def build_and_mark(paper=PAPER):
    """0101 earns 10 and 0102 earns 8. The essay of 0103 has no mark, so that grade waits."""
    build(paper)
    answers = [{"student": "0101"} | RIGHT, {"student": "0102"} | SLIPPED, {"student": "0103"} | RIGHT]
    marks = [{"student": "0101", "q3.score": "3"}, {"student": "0102", "q3.score": "2", "q3.comment": "Say why."}]
    api.grade("exam", table("answers.csv", *answers), marks=[table("marks.csv", *marks)], feedback=False)


def text_of(pdf):
    return " ".join(" ".join(page.extract_text() for page in PdfReader(pdf).pages).split())


def add_scan(student, answers, inked=()):
    """Put a student's pages in the record as if they had been read, surely, as `answers`. `inked` boxes get a blot."""
    code = open_exam(Path("exam")).assigned(student).code
    paper = Prints(INSTRUCTOR).latest(code)
    with locked_record(INSTRUCTOR / "record.sqlite3") as record:
        file = Submission(f"{student}.pdf", f"/{student}.pdf", student, False, "", pages=paper.pages)
        number = record.submit(file, None, Contents())
        for page in range(1, paper.pages + 1):
            boxes, picture = [box for box in paper.boxes if box.page == page], Image.new("L", (1191, 1684), 255)
            for box in (box for box in boxes if box.field in inked):
                inside = box.x + 7, box.y + 5, box.x + box.width - 7, box.y + box.height - 5
                ImageDraw.Draw(picture).rectangle([2 * length for length in inside], fill=0)
            read = [ScannedBox(box.field, box.choice, box.holds, _reading(box, answers)) for box in boxes]
            stored = Page(number, page, "read", code, 1, page, paper.parts, read)
            record.add_page(stored, jpeg(picture), [jpeg(Image.new("L", (8, 8)))] * len(read))


def _reading(box, answers):
    text = answers.get(box.field, "")
    if box.holds == "bubble":
        return Reading((("1" if box.choice == text else "0", 1.0),))
    return Reading(doubt="blank") if not text else Reading() if box.holds == "prose" else Reading(((text, 1.0),))


def jpeg(picture):
    file = io.BytesIO()
    picture.save(file, "JPEG")
    return file.getvalue()


def decide(*decisions):
    with locked_record(INSTRUCTOR / "record.sqlite3") as record:
        record.submit(
            Submission("marked", "", "", True, "", marker="Marker"), None, Contents(decisions=list(decisions))
        )
