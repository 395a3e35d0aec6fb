"""How much real handwriting is settled without a person, and how much that should not be?

python benchmarks/handwriting.py FOLDER [--split dev test] [--each 40]

FOLDER holds numbers.zip, hands.json and write.py. The whole numbers are read as they are. Each hand also writes
`--each` numbers into boxes, which are then damaged as by a copier or a phone. Every answer is read three times: as
written, struck through and overwritten. A near miss is an answer judged against a key that differs in one digit, the
sign or the point, and that the marker rejects when the answer is typed.
"""

import argparse
import csv
import io
import re
import runpy
import time
import zipfile
from dataclasses import dataclass
from functools import cache, partial
from itertools import chain
from pathlib import Path
from random import Random

import cv2
import numpy as np
from corrections import STRIKES, overwrite, strike_through
from PIL import Image, ImageOps

from quizgen.answers import values
from quizgen.answers.grammar import UnreadableError
from quizgen.answers.numeric import Number
from quizgen.answers.spelling import normalise
from quizgen.intake.handwriting.reader import read_boxes

DIGITS, POINTS_A_MM, POINTS_A_PIXEL = 3, 72 / 25.4, 72 / 200
SCANNERS = ("clean", "black and white", "JPEG", "phone", "pencil")
ROWS = PLAIN, OTHER, NEAR, MISREAD, STRUCK, OVERWRITTEN = (
    "Right integers and decimals",
    "Other right numbers",
    "Near misses",
    "Misread, were the key that very misreading",
    "Struck through",
    "Overwritten",
)


@dataclass(frozen=True)
class Answer:
    text: str
    page: Image.Image
    scanner: str = "clean"


@cache
def value(text):
    try:
        return values.read(Number(), normalise(text)).value
    except UnreadableError:
        return None


def earns(key, text):
    return value(text) is not None and Number().matches(value(text), value(key), DIGITS)


def near_keys(text, rng):
    """Keys that `text` just misses: three by a digit, one by the sign, and up to two by the point."""
    places = [match.start() for match in re.finditer(r"\d", text)]
    digit = [text[:place] + other + text[place + 1 :] for place in places for other in "0123456789"]
    bare, point = text.replace(".", ""), []
    if re.fullmatch(r"-?\d+", bare):
        point = [bare, *(f"{bare[:place]}.{bare[place:]}" for place in range(bare.count("-"), len(bare)))]
    sign = [text[1:] if text.startswith("-") else "-" + text]
    for keys, count in ((digit, 3), (sign, 1), (point, 2)):
        missed = [key for key in keys if value(key) is not None and not earns(key, text)]
        yield from rng.sample(missed, min(count, len(missed)))


def whole_numbers(archive, labels):
    for label in labels:
        grey = np.asarray(Image.open(archive.open(label["file"])).convert("L"))
        white = np.minimum(grey * (255 / np.median(grey)), 255).astype(np.uint8)
        text = re.sub(r"√(\d+)", r"sqrt(\1)", label["truth"])
        yield Answer(re.sub(r"/(\d+sqrt.*)", r"/(\1)", text), ImageOps.expand(Image.fromarray(white), 16, 255))


def exam_number(rng):
    form, sign = rng.random(), "-" * (rng.random() < 0.25)
    if form < 0.35:
        return sign + str(rng.randint(1, rng.choice([9, 9, 99, 999]))) if rng.random() < 0.9 else "0"
    if form < 0.8:
        return f"{sign}{rng.uniform(0.1, rng.choice([1, 1, 10, 100])):.{rng.randint(1, 3)}f}"
    return f"{sign}{rng.randint(1, rng.choice([9, 40]))}/{rng.randint(2, rng.choice([9, 99]))}"


def composed_numbers(write, writers, each):
    for writer in writers:
        rng = Random(writer)
        for count in range(each):
            text = exam_number(rng)
            width, height = rng.uniform(max(11, 4 * len(text)), 40) * POINTS_A_MM, rng.uniform(9, 10) * POINTS_A_MM
            page = Image.new("L", [round(side / POINTS_A_PIXEL) + 16 for side in (width, height)], 255)
            write(page, (POINTS_A_MM, POINTS_A_MM, width, height), text, writer, rng)
            yield Answer(text, page, SCANNERS[count % len(SCANNERS)])


def scanned(page, scanner, rng):
    """The crop that `scanner` gives. One in three of the damaged ones has specks, and one in five a sliver of border."""
    if scanner == "clean":
        return np.asarray(page)
    noise = np.random.default_rng(rng.getrandbits(32))
    grey = np.array(page)
    for _ in range(rng.choice([0, 0, rng.randint(1, 3)])):
        x, y, size = rng.randrange(page.width), rng.randrange(page.height), rng.randint(1, 2)
        grey[y : y + size, x : x + size] = 60
    if rng.random() < 0.2:
        side = grey if rng.random() < 0.5 else grey.T
        start = rng.randrange(8, side.shape[1] - 16)
        side[rng.choice([7, -8]), start : min(start + rng.randint(8, 80), side.shape[1] - 8)] = 90
    grey = grey.astype(np.float32)
    if scanner == "pencil":
        grey = 255 - (255 - grey) * rng.uniform(0.45, 0.7) * noise.uniform(0.55, 1, grey.shape)
    grey = cv2.GaussianBlur(grey, (0, 0), rng.uniform(1, 1.5) if scanner == "phone" else 0.5)
    grey = cv2.resize(grey, None, fx=0.75, fy=0.75, interpolation=cv2.INTER_AREA)
    grey = np.clip(grey + noise.normal(0, 4, grey.shape), 0, 255).astype(np.uint8)
    if scanner == "black and white":
        grey = np.where(grey < rng.uniform(140, 180), 0, 255).astype(np.uint8)
    else:
        grey = cv2.imdecode(cv2.imencode(".jpg", grey, [cv2.IMWRITE_JPEG_QUALITY, 50])[1], cv2.IMREAD_GRAYSCALE)
    return cv2.resize(grey, page.size)


def crops(answer, other_digit, rng):
    """The answer as written, struck through and overwritten."""
    struck, overwritten = answer.page.copy(), answer.page.copy()
    box = (0, 0, *(side * POINTS_A_PIXEL for side in answer.page.size))
    strike_through(struck, box, rng.choice(STRIKES), rng)
    digit = rng.choice([digit for digit in "0123456789" if digit not in answer.text] or "8")
    overwrite(overwritten, box, other_digit(digit, rng), rng)
    return [scanned(page, answer.scanner, rng) for page in (answer.page, struck, overwritten)]


def sources(folder, split, each):
    """The answers of one split by their source, and a function that gives a digit's strokes in one of its hands."""
    hands = runpy.run_path(str(folder / "write.py"))
    archive = zipfile.ZipFile(folder / "numbers.zip")
    labels = [row for row in csv.DictReader(io.StringIO(archive.read("labels.csv").decode())) if row["split"] == split]
    writers = sorted(set(hands["HANDS"]) & {label["writer"] for label in labels})
    answers = {"whole": whole_numbers(archive, labels), "composed": composed_numbers(hands["write"], writers, each)}
    return answers, lambda digit, rng: hands["strokes"](digit, rng.choice(writers), rng)


def measure(answers, other_digit):
    """Whether each box was settled, by the table's row, and the CPU time of those without a correction."""
    rows, seconds = {row: [] for row in ROWS}, []
    for count, answer in enumerate(answers):
        rng = Random(count)
        written, *corrected = crops(answer, other_digit, rng)
        start = time.process_time()
        (reading,) = read_boxes([written], ["number"])
        seconds.append(time.process_time() - start)
        right = partial(earns, answer.text)
        rows[PLAIN if re.fullmatch(r"[-\d.]+", answer.text) else OTHER].append(reading.clearly(right))
        rows[NEAR] += [reading.clearly(partial(earns, key)) for key in near_keys(answer.text, rng)]
        is_misread = value(reading.text) is not None and not right(reading.text)
        rows[MISREAD].append(is_misread and reading.clearly(partial(earns, reading.text)))
        for row, other in zip((STRUCK, OVERWRITTEN), read_boxes(corrected, ["number"] * 2), strict=True):
            rows[row].append(other.clearly(right))
    return rows, seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--split", nargs="+", choices=["dev", "test"], default=["dev", "test"])
    parser.add_argument("--each", type=int, default=40)
    arguments = parser.parse_args()
    cv2.setNumThreads(1)
    for split in arguments.split:
        answers, other_digit = sources(arguments.folder, split, arguments.each)
        results = [measure(source, other_digit) for source in answers.values()]
        print(f"\n| Settled, {split} | {' | '.join(answers)} | both |\n|---|--:|--:|--:|")
        for row in ROWS:
            columns = [rows[row] for rows, _ in results]
            cells = [f"{np.mean(cell):.2%} ({sum(cell)} of {len(cell)})" for cell in (*columns, [*chain(*columns)])]
            print(f"| {row} | {' | '.join(cells)} |")
        times = [seconds for _, seconds in results]
        print(f"| CPU a box | {' | '.join(f'{1000 * np.mean(cell):.1f} ms' for cell in (*times, [*chain(*times)]))} |")


if __name__ == "__main__":
    main()
