"""Print the compact final for a class, fill it in with real hands, damage and shuffle the pages, and scan them.

python benchmarks/scanning.py FOLDER [--scripts 200] [--seed 0] [--split test] [--keep DIR] [--workers 2]

FOLDER holds numbers.zip, hands.json and write.py. A class a tenth the size is scanned too, to compare the times.
What a box deserves is decided by marking the same answers typed. The hands have no letters or commas, so formulas,
lists and prose are set in type, and count in no row.
"""

import argparse
import csv
import io
import json
import pickle
import re
import runpy
import shutil
import subprocess
import sys
import tempfile
import time
import zipfile
from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from random import Random

import cv2
import damage
import numpy as np
import psutil
from corrections import STRIKES, overwrite, strike_through
from PIL import Image, ImageDraw, ImageFont
from speed import resident

from quizgen import api
from quizgen.answers.fields import from_fields
from quizgen.checks.students import SimulatedStudent, significant
from quizgen.exams.exam import open_exam
from quizgen.exams.prints import Prints
from quizgen.intake.scans.formats import printed_page
from quizgen.intake.scans.pixels import DPI
from quizgen.papers.bank import BANK

FINAL = BANK / "papers" / "final.toml"
FAULTS = {"": 73, "near miss": 17, "struck through": 3.5, "overwritten": 3.5, "blank": 3}
"""Percentages of the steps. A step with several boxes has its fault in one of them."""
PHONES, BLANK_BACKS = 0.25, 0.03
WRITABLE = re.compile(r"-?\d+(\.\d+|/\d+)?")
ROWS = {
    "decimal": ("Right integers and decimals settled", "at least 95%"),
    "fraction": ("Right fractions settled", "at least 80%"),
    "near miss": ("Near misses that earn marks unseen", "at most 0.1% of 3,000"),
    "corrected": ("Struck-through or overwritten right answers settled", "at most 2%"),
    "struck through": ("of these, struck through", ""),
    "overwritten": ("of these, overwritten", ""),
    "loses marks": ("Other boxes that lose marks settled, blank ones included", ""),
    "right choice": ("Right choices settled", ""),
    "wrong choice": ("Wrong choices settled", ""),
    "identified": ("Pages identified", "at least 99.9%"),
    "misplaced": ("Pages given to the wrong student or page number", "none"),
    "back": ("Blank backs taken as blank", ""),
}


@dataclass
class Answer:
    """What a student puts in one field, and the `row` of the table that it counts in."""

    text: str
    right: str
    fault: str = ""
    row: str = ""


def flattened(name, answer):
    if not isinstance(answer, list):
        return {name: str(answer)}
    return {field: text for n, item in enumerate(answer) for field, text in flattened(f"{name}.{n}", item).items()}


def near_miss(text, rng):
    """`text` with another digit, sign or place of the point."""
    place, bare = rng.choice([match.start() for match in re.finditer(r"\d", text)]), text.replace(".", "")
    digit = [text[:place] + other + text[place + 1 :] for other in "0123456789"]
    sign = [text[1:] if text.startswith("-") else "-" + text]
    point = [bare, *(f"{bare[:n]}.{bare[n:]}" for n in range(1, len(bare)))] if "/" not in text else []
    misses = rng.choices([digit, sign, point], [3, 1, 1])[0]
    return rng.choice([miss for miss in misses if miss != text and WRITABLE.fullmatch(miss)] or sign)


def step_of(question, field):
    name, *position = field.split(".")
    return name, tuple(map(int, position))[: len(question.problem.parts[name].axes)]


def answer_question(question, boxes, policy, rng):
    """`boxes` are by field, without the question's number."""
    rounded = SimulatedStudent(question.problem, rng, significant(policy.digits)).answers(question.calculated)
    answers, steps = {}, defaultdict(list)
    for name, answer in rounded.items():
        exact = flattened(name, question.key[name])
        for field, text in flattened(name, answer).items():
            is_fraction = re.fullmatch(r"-?\d{1,3}/\d{1,3}", exact.get(field, "")) and rng.random() < 0.5
            if field in boxes:
                answers[field] = Answer(*[exact[field] if is_fraction else text] * 2)
                steps[step_of(question, field)].append(field)
    for field in map(rng.choice, steps.values()):
        answer, holds = answers[field], boxes[field][0].holds
        if holds == "bubble" and rng.random() < 0.25:
            answer.text = rng.choice([box.choice for box in boxes[field]])
        elif holds in ("number", "label") and WRITABLE.fullmatch(answer.text):
            answer.fault = rng.choices(list(FAULTS), FAULTS.values())[0]
            answer.text = {"near miss": near_miss(answer.text, rng), "blank": ""}.get(answer.fault, answer.text)
    judge(question, answers, boxes, policy)
    return answers


def judge(question, answers, boxes, policy):
    """Give each answer its row. A near miss counts only if the script would earn more without it."""

    def marked(changes):
        marks = question.mark(from_fields({field: a.text for field, a in answers.items()} | changes), policy.digits)
        return marks, sum(part.share(policy) for part in marks.parts.values())

    marks, score = marked({})
    for field, answer in answers.items():
        name, step = step_of(question, field)
        cell, holds = marks.parts[name].cells.get(step), boxes[field][0].holds
        earns = cell is not None and policy.credit(cell.verdict) == 1
        if holds == "bubble":
            answer.row = "right choice" if earns else "wrong choice"
        elif holds not in ("number", "label") or not WRITABLE.fullmatch(answer.right):
            continue
        elif not earns:
            is_missed = answer.fault == "near miss" and marked({field: answer.right})[1] > score
            answer.row = "near miss" if is_missed else "loses marks"
        elif answer.fault in ("struck through", "overwritten"):
            answer.row = answer.fault
        elif answer.text:
            answer.row = "fraction" if "/" in answer.text else "decimal"


@cache
def hands(folder):
    return runpy.run_path(str(folder / "write.py"))


def writers_of(folder, split):
    with zipfile.ZipFile(folder / "numbers.zip") as archive:
        labels = csv.DictReader(io.StringIO(archive.read("labels.csv").decode()))
    return sorted({label["writer"] for label in labels if label["split"] == split} & set(hands(folder)["HANDS"]))


def mark_bubble(page, box, style, rng):
    middle = (np.array([box.x, box.y]) + box.width / 2) * DPI / 72 + (rng.gauss(0, 1), rng.gauss(0, 1))
    lines = {
        "fill": [[(t * np.cos(38 * t), t * np.sin(38 * t)) for t in np.linspace(0, 0.95, 120)]],
        "tick": [[(-0.6, 0), (-0.1, 0.6), (1, -1.1)]],
        "cross": [[(-0.8, -0.8), (0.8, 0.8)], [(0.8, -0.8), (-0.8, 0.8)]],
    }[style]
    for line in lines:
        points = middle + np.array(line) * box.width / 2 * DPI / 72 * rng.uniform(0.9, 1.1)
        ImageDraw.Draw(page).line(points.ravel().tolist(), 50, 3, "curve")


@cache
def printed(folder):
    return open_exam(folder), Prints(folder / "instructor")


@dataclass(frozen=True)
class Sitting:
    """Called with a student's number, it leaves their scanned pages in `loose`, and gives their answers and pages."""

    exam: Path
    loose: Path
    handwriting: Path
    writers: list[str]
    seed: int

    def __call__(self, number):
        (exam, prints), rng = printed(self.exam), Random(f"{self.seed}/{number}")
        variant = exam.variants[number]
        paper, answers = prints.latest(variant.code), {}
        for n, question in enumerate(exam.questions(variant), 1):
            boxes = defaultdict(list)
            for box in paper.boxes:
                if box.field.startswith(f"q{n}."):
                    boxes[box.field.partition(".")[2]].append(box)
            if not question.is_marked_by_hand:
                given = answer_question(question, boxes, exam.paper.policy, rng)
                answers |= {f"q{n}.{field}": answer for field, answer in given.items()}
        (pdf,) = self.exam.glob(f"students/*{variant.code}.pdf")
        writer, style = self.writers[number % len(self.writers)], rng.choice(["fill", "fill", "tick", "cross"])
        scans = []
        for n in range(1, paper.pages + 1):
            page = Image.fromarray(printed_page(pdf, n))
            for box in paper.boxes:
                if box.page == n:
                    self.write(page, box, answers.get(box.field), writer, style, rng)
            sheet = damage.printed(np.array(page), rng)
            scans.append((self.scanned(sheet, rng), variant.student.id, n))
            if rng.random() < BLANK_BACKS:
                back = damage.with_show_through(np.full_like(sheet, 255), sheet, rng.uniform(0, 0.15))
                scans.append((self.scanned(back, rng), "", 0))
        return {(variant.student.id, field): answer for field, answer in answers.items()}, scans

    def write(self, page, box, answer, writer, style, rng):
        place, hand = (box.x, box.y, box.width, box.height), hands(self.handwriting)
        text = answer.text if answer else "By the Markov property, sum over the last state." * (box.holds == "prose")
        if box.holds == "bubble":
            if box.choice in re.findall(r"\w+", text):
                mark_bubble(page, box, style, rng)
        elif WRITABLE.fullmatch(text):
            hand["write"](page, place, text, writer, rng)
            if answer.fault == "struck through":
                strike_through(page, place, rng.choice(STRIKES), rng)
            elif answer.fault == "overwritten":
                digit = rng.choice([digit for digit in "0123456789" if digit not in text])
                overwrite(page, place, hand["strokes"](digit, writer, rng), rng)
        elif text:
            font = ImageFont.load_default(min(40, 4 * box.width / len(text)))
            ImageDraw.Draw(page).text(((box.x + 5) * DPI / 72, (box.y + 5) * DPI / 72), text, 50, font)

    def scanned(self, sheet, rng):
        """A phone's picture, or a copier's page: black and white for the TIFF, or else packed for the PDF."""
        stem = self.loose / f"{rng.getrandbits(60):015x}"
        if rng.random() < PHONES:
            (suffix,) = rng.choices([".jpg", ".heic", ".png"], [90, 5, 5])
            photo, orientation = damage.phone(sheet, rng), rng.choice([1, 6])
            return damage.save_picture(stem.with_suffix(suffix), photo, colour=True, orientation=orientation)
        page = damage.copier(sheet, rng)
        if damage.is_bilevel(page) and rng.random() < 0.5:
            return damage.save_tiff(stem.with_suffix(".tif"), [page])
        stem.write_bytes(pickle.dumps(damage.pdf_image(page, colour=rng.random() < 0.3)))
        return stem


def sit(folder, scripts, arguments):
    """Make `exam`, `scans` and `truth.json` in `folder`."""
    shutil.rmtree(folder, ignore_errors=True)
    loose, scans, workers = folder / "loose", folder / "scans", api.Workers(arguments.workers, progress=True)
    loose.mkdir(parents=True)
    scans.mkdir()
    (folder / "final.toml").write_text(
        f'layout = "compact"\nseed = "scanning benchmark {arguments.seed}"\n{FINAL.read_text("utf-8")}', "utf-8"
    )
    (folder / "roster.csv").write_text("student,name\n" + "".join(f"s{n:04},Student {n}\n" for n in range(scripts)))
    extras = ["solutions", "keys", "print-room", "workbook"]
    api.build(
        folder / "final.toml",
        folder / "exam",
        roster=folder / "roster.csv",
        spares=0,
        formats=["pdf"],
        skip=extras,
        workers=workers,
    )
    sitting = Sitting(
        folder / "exam", loose, arguments.folder, writers_of(arguments.folder, arguments.split), arguments.seed
    )
    done = list(workers.map(sitting, range(scripts), "Filling in"))
    pages = sorted(page for _, pages in done for page in pages)  # Their names are random.
    packed, bilevel = ([page for page in pages if page[0].suffix == suffix] for suffix in ("", ".tif"))
    places = []
    if packed:
        damage.save_pdf(scans / "copier.pdf", (pickle.loads(path.read_bytes()) for path, _, _ in packed))
        places += [("scans/copier.pdf", n, *page[1:]) for n, page in enumerate(packed, 1)]
    if bilevel:
        damage.save_tiff(scans / "copier.tif", (cv2.imread(str(path), cv2.IMREAD_GRAYSCALE) for path, _, _ in bilevel))
        places += [("scans/copier.tif", n, *page[1:]) for n, page in enumerate(bilevel, 1)]
    with zipfile.ZipFile(scans / "phone.zip", "w") as archive:
        for path, student, page in (page for page in pages if page[0].suffix not in ("", ".tif")):
            archive.write(path, path.name)
            places.append((f"scans/phone.zip/{path.name}", 1, student, page))
    shutil.rmtree(loose)
    boxes = [(*field, answer.text, answer.row) for answers, _ in done for field, answer in answers.items()]
    struck = [field for answers, _ in done for field, answer in answers.items() if answer.fault == "struck through"]
    (folder / "truth.json").write_text(json.dumps({"pages": places, "boxes": boxes, "struck": struck}))


def scan(folder, workers):
    """The command's JSON, its seconds, and the peak memory of all its processes together in MB."""
    with tempfile.TemporaryDirectory() as scratch, (folder / "scanned.json").open("wb") as output:
        exam = shutil.copytree(folder / "exam", Path(scratch) / "exam")
        command = ["scan", exam, folder / "scans", "--json", "--workers", workers]
        start, peak = time.perf_counter(), 0
        process = psutil.Popen([sys.executable, "-m", "quizgen", *map(str, command)], stdout=output)
        while process.poll() is None:
            peak = max(peak, sum(map(resident, [process, *process.children(recursive=True)])))
            time.sleep(0.1)
        seconds = time.perf_counter() - start
    if not (folder / "scanned.json").stat().st_size:
        raise subprocess.CalledProcessError(process.returncode, "quizgen scan")
    return json.loads((folder / "scanned.json").read_bytes()), seconds, peak / 1e6


def tally(truth, scanned):
    """For each row, whether each of its cases came out so. A box on a page that was not read is not settled."""
    rows = defaultdict(list)
    settled = {(box["student"], box["field"]) for box in scanned["boxes"] if box["settled"]}
    for student, field, _, row in truth["boxes"]:
        rows[row].append((student, field) in settled)
    rows["corrected"] = rows["struck through"] + rows["overwritten"]
    pages = {(page["file"], page["position"]): page for page in scanned["pages"]}
    for file, position, student, number in truth["pages"]:
        page = pages[file, position]
        is_right = (page["student"], page["page"]) == (student, number)
        rows["identified" if student else "back"].append(is_right if student else page["status"] == "blank")
        rows["misplaced"].append(bool(page["student"]) and not is_right)
    return rows


def measure(kept, scripts, arguments):
    folder = kept / f"{scripts}-{arguments.split}-{arguments.seed}"
    if not (folder / "truth.json").exists():
        sit(folder, scripts, arguments)
    truth = json.loads((folder / "truth.json").read_bytes())
    scanned, seconds, peak = scan(folder, arguments.workers)
    return tally(truth, scanned), len(truth["pages"]), seconds, peak


def class_arguments(description):
    parser = argparse.ArgumentParser(description=description.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--scripts", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--split", choices=["dev", "test"], default="test", help="whose hands to use")
    parser.add_argument("--keep", type=Path, help="a folder that keeps the pages for the next run")
    parser.add_argument("--workers", type=int, default=2)
    return parser.parse_args()


def main():
    arguments = class_arguments(__doc__)
    with tempfile.TemporaryDirectory() as scratch:
        kept, scripts = arguments.keep or Path(scratch), arguments.scripts
        rows, pages, seconds, peak = measure(kept, scripts, arguments)
        print("| Measure | Result | Count | Target |\n|---|--:|--:|---|")
        for row, (title, target) in ROWS.items():
            if cases := rows[row]:
                print(f"| {title} | {np.mean(cases):.2%} | {sum(cases):,} of {len(cases):,} | {target} |")
        print(f"| Time for {scripts} scripts | {seconds:.0f} s | {pages:,} pages | 900 s for 200 scripts |")
        print(
            f"| Peak memory of all processes | {peak:,.0f} MB | {arguments.workers} workers | under 1,500 MB |",
            flush=True,
        )
        if scripts >= 10:
            _, fewer, shorter, _ = measure(kept, scripts // 10, arguments)
            print(
                f"| Time over that of {scripts // 10} scripts | {seconds / shorter:.1f} | {pages / fewer:.1f} times the pages | at most 11 for 10 |"
            )


if __name__ == "__main__":
    main()
