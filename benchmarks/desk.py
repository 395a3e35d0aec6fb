"""Settle a scanned class at the marking desk in Chromium, by keyboard alone: count the key presses, and time the screens.

python benchmarks/desk.py FOLDER [--scripts 200] [--seed 0] [--keep DIR] [--workers 2]

The class is that of scanning.py, and FOLDER is the same. The simulated marker sees what was written, makes no slip, looks
at a screen of crops for one second, and takes the fewest keys that the screen offers. They enter a struck-through box as blank. They press a key for
every formula, though these are set in type and mostly read well, as written ones would not be.
At the end, each grade is compared with what the same answers earn when they are typed.
"""

import json
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter, defaultdict
from pathlib import Path
from random import Random

import numpy as np
import scanning
from playwright.sync_api import sync_playwright

from quizgen import api
from quizgen.answers.fields import from_fields
from quizgen.exams.exam import open_exam
from quizgen.exams.prints import Prints

WINDOW = {"width": 1366, "height": 680}
BLANK = "(blank)"
LOOK = 1
"""Seconds for which a screen must have been shown before it can be confirmed untouched."""
STOPWATCH = """
window.screens = [];
document.addEventListener("submit", () => (window.isSent = true));
addEventListener("keydown", (event) => event.key === "Enter" && (window.pressed = event.timeStamp), true);
document.addEventListener("screen", async () => {
  const inView = [...document.images].filter((image) => image.getBoundingClientRect().top < innerHeight);
  await Promise.allSettled(inView.map((image) => image.decode()));
  await new Promise(requestAnimationFrame);
  window.screens.push(window.pressed ? performance.now() - window.pressed : null);
  window.pressed = 0;
});
"""
TILES = """() => ({
  columns: getComputedStyle(document.querySelector(".grid")).gridTemplateColumns.split(" ").length,
  tiles: [...document.querySelectorAll(".tile")].map((tile) => ({
    task: JSON.parse(tile.querySelector("[name=shown]").value)[0],
    value: tile.querySelector(".entry").value,
    readings: JSON.parse(tile.dataset.readings),
  })),
})"""


class Marker:
    def __init__(self, page, written):
        self.page, self.written, self.rng = page, written, Random(0)
        self.presses, self.items, self.times = Counter(), Counter(), defaultdict(list)

    def press(self, kind, *keys):
        for key in keys:
            self.page.keyboard.press(key)
        self.presses[kind] += len(keys)

    def work(self):
        """Until the overview says that nothing is left."""
        while True:
            if self.page.locator("#tiles").count():
                self.tiles(self.page.locator("[name=queue]").input_value())
            elif self.page.locator("#marking").count():
                self.essay()
            elif self.page.locator("#done").count():
                return
            elif self.page.locator("#next").count():
                with self.page.expect_navigation():
                    self.press("moving between queues", "Enter")
                self.page.wait_for_function("screens.length")
            elif self.page.locator("[data-key=a]").count():
                self.press("loose ends", "a")
                self.confirm("loose ends")
            else:
                assert self.page.locator("#progress").count(), self.page.inner_text("main")
                time.sleep(0.5)

    def confirm(self, kind):
        """On a screen that is longer than the window, Enter first leads through the rest of it."""
        shown, pause = self.page.evaluate("screens.length"), LOOK * (kind != "written")
        while True:
            time.sleep(pause)
            pause = 0.35
            self.page.evaluate("window.isSent = false")
            self.press(kind, "Enter")
            if self.page.evaluate("isSent"):
                break
        self.page.wait_for_function(f"screens.length > {shown} || document.querySelector('.notice.error')")
        assert not self.page.locator(".notice.error").count(), self.page.inner_text("#notices")
        self.times[kind].append(self.page.evaluate("screens.at(-1)"))

    def tiles(self, queue):
        screen, at = self.page.evaluate(TILES), 0
        for n, tile in enumerate(screen["tiles"]):
            if keys := self.keys_for(queue, tile):
                self.press(queue, *route(at, n, screen["columns"]), *keys)
                at = n if keys[-1] == " " else min(n + 1, len(screen["tiles"]) - 1)
        self.items[queue] += len(screen["tiles"])
        self.confirm(queue)

    def keys_for(self, queue, tile):
        if queue in ("unreadable", "formulas"):
            return ["/" if queue == "unreadable" else "="]
        text = self.written.get((tile["task"]["student"], tile["task"]["field"])) or BLANK
        if text == tile["value"]:
            return []
        options = [["Delete"] if text == BLANK else [*text, "Enter"]]
        cycle = list(dict.fromkeys([*tile["readings"], tile["value"]]))
        if text in cycle:
            options.append([" "] * ((cycle.index(text) - cycle.index(tile["value"])) % len(cycle)))
        return min(options, key=len)

    def essay(self):
        """Each line is earned by half of the class."""
        lines = self.page.locator("[name=line]").count()
        earned = [str(n + 1) for n in range(lines) if self.rng.random() < 0.5]
        self.press("written", *(["f"] if len(earned) == lines else earned or ["0"]))
        self.items["written"] += 1
        self.confirm("written")


def route(start, end, columns):
    """The arrow keys from one tile to a later one."""
    down, across = divmod(end - start, columns)
    routes = [["ArrowDown"] * down + ["ArrowRight"] * across]
    if start >= columns - across:
        routes.append(["ArrowLeft"] * (columns - across) + ["ArrowDown"] * (down + 1))
    return min(routes, key=len)


def misgraded(folder, written, results):
    """Each question that earns something else than the same answers would if they were typed, with the likely cause."""
    exam, taken = open_exam(folder), {(box.student, box.field): box.text for box in results.boxes}
    for result in results.students:
        for n, question in enumerate(exam.questions(exam.by_code[result.variant]), 1):
            fields = {
                field.partition(".")[2]: text
                for (student, field), text in written.items()
                if student == result.student.id and field.startswith(f"q{n}.")
            }
            if not question.written:
                marks = question.mark(from_fields(fields), exam.paper.policy.digits)
                if marks.score(question.calculated_points, exam.paper.policy) != result.questions[n - 1].score:
                    read = {name: taken[result.student.id, f"q{n}.{name}"] for name in fields}
                    unlike = [
                        f"{name}: “{text}” taken as “{read[name]}”"
                        for name, text in fields.items()
                        if read[name] != text
                    ]
                    yield f"  {result.student.id} q{n}: {'; '.join(unlike)}"


def settle(exam, written, workers):
    """The marker at the end, and the seconds until the desk had marked the class and until it was settled."""
    command = [sys.executable, "-m", "quizgen", "desk", exam, "--port", 0, "--no-browser", "--workers", workers]
    start = time.perf_counter()
    with (
        subprocess.Popen(list(map(str, command)), stdout=subprocess.PIPE, text=True) as desk,
        sync_playwright() as driver,
    ):
        try:
            page = driver.chromium.launch(executable_path=shutil.which("chromium")).new_page(
                viewport=WINDOW, bypass_csp=True
            )
            page.set_default_timeout(30_000)
            page.add_init_script(STOPWATCH)
            page.goto(desk.stdout.readline().strip())
            page.wait_for_selector("#next")
            first = time.perf_counter() - start
            page.wait_for_selector("#busy", state="detached", timeout=600_000)
            marker, marked = Marker(page, written), time.perf_counter() - start
            marker.work()
            return marker, (first, marked, time.perf_counter() - start)
        finally:
            desk.kill()


def main():
    arguments = scanning.class_arguments(__doc__)
    workers = api.Workers(arguments.workers, progress=True)
    with tempfile.TemporaryDirectory() as scratch:
        folder = (arguments.keep or Path(scratch)) / f"{arguments.scripts}-{arguments.split}-{arguments.seed}"
        if not (folder / "scanned").exists():
            scanning.sit(folder, arguments.scripts, arguments)
            api.scan(
                shutil.copytree(folder / "exam", folder / "scanned"), folder / "scans", feedback=False, workers=workers
            )
        exam, truth = (
            shutil.copytree(folder / "scanned", Path(scratch, "exam")),
            json.loads((folder / "truth.json").read_bytes()),
        )
        written = {(student, field): text for student, field, text, _ in truth["boxes"]}
        written |= dict.fromkeys(map(tuple, truth["struck"]), "")
        marker, seconds = settle(exam, written, arguments.workers)
        results, prints = api.grade(exam, feedback=False, workers=workers), Prints(exam / "instructor")
        boxes = sum(len({box.field for box in prints.latest(result.variant).boxes}) for result in results.students)
        report(marker, boxes, len(truth["boxes"]))
        print(
            f"First task after {seconds[0]:.1f} s; class marked after {seconds[1]:.0f} s; settled after {seconds[2]:.0f} s."
        )
        print(
            f"Settled: {len(results.released)} of {arguments.scripts}. Graded unlike the same answers typed:", end=" "
        )
        print(f"{len(found := list(misgraded(exam, written, results)))} questions", *found, sep="\n")


def report(marker, boxes, answers):
    def row(title, items, presses, times):
        typical, slow = (f"{value:.0f} ms" for value in np.percentile(times, [50, 95])) if times else ("", "")
        print(f"| {title} | {items:,} | {len(times)} | {presses:,} | {typical} | {slow} |")

    print("| Queue | Items | Screens | Key presses | Median | 95th percentile |\n|---|--:|--:|--:|--:|--:|")
    for kind, presses in marker.presses.items():
        row(kind, marker.items[kind], presses, marker.times[kind])
    total = marker.presses.total()
    row("All", marker.items.total(), total, [each for times in marker.times.values() for each in times])
    print(
        f"\nOne press for every {boxes / total:.1f} of the {boxes:,} boxes (target: 5); {answers:,} of them are needed."
    )


if __name__ == "__main__":
    main()
