"""For scaling.py: the inputs, each written into the working folder. An exam stands in `exam`."""

import time
from itertools import cycle, islice
from pathlib import Path

import return_support
import scan_support
import site_pages
from exam_support import INSTRUCTOR, rows_of, table
from hosting import ESSAY
from site_load import fields
from sitting_support import set_terms
from speed import write_answers

from quizgen import api
from quizgen.exams.drafts import Draft
from quizgen.exams.entries import Contents, Submission
from quizgen.exams.exam import open_exam
from quizgen.exams.pages import Page
from quizgen.exams.record import FILE, locked_record
from quizgen.exams.sittings import HostedSitting, Sittings
from quizgen.papers.bank import BANK

EXAM, RECORD = Path("exam"), INSTRUCTOR / FILE
ABSENT = ["1", "2", "3"]
"""The students who hand nothing in."""
TWICE, TYPIST = "4", "5"
"""One who hands in a second script, and one who hands in just one."""
CALCULATIONS = ["kmeans", "least-squares", "naive-bayes"]


def roster(students):
    table("roster.csv", *({"student": n, "name": f"Student {n}"} for n in range(1, students + 1)))


def paper_and_roster(students):
    """Every second question of the machine learning exam, which keeps the run short. The seventh and last is written."""
    heading, *questions = (BANK / "papers" / "machine-learning.toml").read_text("utf-8").split("[[question]]")
    Path("paper.toml").write_text("[[question]]".join([heading, *questions[1::2]]), "utf-8")
    roster(students)
    table("late-roster.csv", {"student": "late", "name": "Late Student"})


def long_paper(questions):
    asked = islice(cycle(CALCULATIONS), questions)
    Path("paper.toml").write_text("".join(f'[[question]]\nexercise = "{name}"\n' for name in asked))


def own_exercises(count):
    for n in range(count):
        api.new(f"own-{n}", "own", toml=True)


def progress(checks):
    site_pages.store(Path(), checks)


def typed_answers(_):
    owners = {variant.code: variant.student.id for variant in open_exam(EXAM).variants}
    rows = [row | {"student": owners[row["variant"]]} for row in rows_of(write_answers(EXAM))]
    table("answers.csv", *(row for row in rows if row["student"] not in ("", *ABSENT)))
    (first,) = (row for row in rows if row["student"] == TWICE)
    table("second.csv", first | {next(name for name in first if name.startswith("q")): "7"})


def right_boxes(questions, essay=ESSAY):
    """The key of some stored questions, by field."""
    return {
        field: str(text)
        for n, stored in enumerate(questions, 1)
        for part, answer in stored["key"].items()
        for field, text in fields(f"q{n}.{part}", essay if part in stored.get("written", ()) else answer).items()
    }


def open_sittings(_):
    """Everyone has filled in every box online, and not handed in."""
    exam, now = open_exam(EXAM), time.time()
    api.links(EXAM)
    with Sittings(INSTRUCTOR, exam.id) as sittings, sittings.transaction():
        for variant in (variant for variant in exam.variants if variant.student.id):
            student, draft = variant.student, Draft(right_boxes(variant.questions))
            sittings.put(HostedSitting(variant.code, student.id, student.name, now, now, draft=draft))


def with_checks(_):
    set_terms(EXAM, "checks = 2")


def pile(scripts):
    """A short exam, filled in with a pen and put through a copier."""
    roster(scripts)
    Path("paper.toml").write_text(return_support.PAPER)
    api.build("paper.toml", EXAM, roster="roster.csv", spares=0, formats=["pdf"], skip=["solutions", "keys"])
    variants = enumerate(open_exam(EXAM).variants)
    filled = (scan_support.filled_pages(each.code, right_boxes(each.questions, "1 2 3"), n) for n, each in variants)
    scan_support.scanned("pile.pdf", (page for pages in filled for page in pages))


def work_for_markers(students):
    """Half of the class has typed. The others' pages are stored as read, with every tenth box wrong, and one is stray."""
    exam, on_paper = open_exam(EXAM), [str(n) for n in range(students // 2 + 3, students + 1)]
    table("answers.csv", *(row for row in rows_of("answers.csv") if row["student"] not in on_paper))
    for student in on_paper:
        boxes = right_boxes(exam.assigned(student).questions)
        return_support.add_scan(student, boxes | dict.fromkeys(list(boxes)[::10], "77"))
    with locked_record(RECORD) as record:
        number = record.submit(Submission("stray.pdf", "/stray.pdf", "stray", False, "", pages=1), None, Contents())
        record.add_page(Page(number, 1, "unidentified"), record.picture(1), [])
    api.grade(EXAM, "answers.csv", "second.csv", feedback=False, workers=api.Workers(0))
