"""A class sits an exam on a `quizgen host` that this script starts on loopback.

python benchmarks/hosting.py [--students 300] [--seconds 60] [--pause 2] [--paper midterm]

Each student has a variant and a connection of their own. They all start within `--start` seconds. Then each types their
answers, half a box at a time, with a random pause of up to twice `--pause` seconds between saves. Then all hand in within
ten seconds, each with a box that is not saved yet. At the end the server is killed, and what each student typed is
compared with the record.
"""

import argparse
import http.client
import json
import re
import subprocess
import sys
import tempfile
import threading
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle
from pathlib import Path
from random import Random
from urllib.parse import urlsplit

import numpy as np
from site_load import fields

from quizgen import api
from quizgen.exams.exam import open_exam
from quizgen.exams.record import reading

HAND_IN_SECONDS = 10
FILING_SECONDS = 30
ESSAY = "The prior pulls the estimate towards zero, which trades bias for variance. " * 8


class Student:
    def __init__(self, link, variant, times):
        self.address, self.rng, self.times = urlsplit(link), Random(variant.code), times
        self.connection = http.client.HTTPConnection(self.address.netloc, timeout=60)
        self.typed, self.edits, self.draft = {}, cycle(self.keystrokes(variant)), ""

    def keystrokes(self, variant):
        for n, stored in enumerate(variant.questions, 1):
            for part, answer in stored["key"].items():
                boxes = fields(f"q{n}.{part}", ESSAY if part in stored.get("written", ()) else answer)
                for field, text in boxes.items():
                    yield from ((field, text[: (len(text) + 1) // 2]), (field, text))

    def request(self, phase, method, path, body=None):
        """The reply's text. An error is counted, and gives nothing."""
        start = time.perf_counter()
        try:
            headers = {"Content-Type": "application/json"} if body else {}
            self.connection.request(method, self.address.path + path, body and json.dumps(body), headers)
            reply = self.connection.getresponse()
            text, is_good = reply.read().decode(), reply.status in (200, 303)
        except (OSError, http.client.HTTPException):
            self.connection.close()
            text, is_good = "", False
        self.times[phase].append(time.perf_counter() - start if is_good else None)
        return text if is_good else ""

    def start(self):
        self.request("starting", "GET", "")
        self.request("starting", "POST", "/start")
        page = self.request("starting", "GET", "")
        self.draft = json.loads(re.search("data-state='(.*?)'", page)[1])["draft"]
        self.on_page = set(re.findall(r'name="(q\d[^"]*)"', page))

    def save(self, phase, **wish):
        field, text = next(edit for edit in self.edits if edit[0] in self.on_page)
        self.typed[field] = text
        stamp = time.time_ns() // 10**6
        boxes = {field: {"text": text, "stamp": stamp, "seen": {"onlypage": stamp}}}
        self.request(phase, "POST", "/draft", {"draft": self.draft, "boxes": boxes, **wish})
        time.sleep(0.002)  # So that no two edits have one stamp.

    def sit(self, options, together):
        time.sleep(self.rng.uniform(0, options.start))
        self.start()
        together.wait(timeout=options.start + 120)
        self.connection.close()
        end = time.monotonic() + options.seconds
        while time.monotonic() + (pause := self.rng.uniform(0, 2 * options.pause)) < end:
            time.sleep(pause)
            self.save("typing")
        time.sleep(max(0, end - time.monotonic()) + self.rng.uniform(0, HAND_IN_SECONDS))
        self.save("handing in", hand_in=True)
        self.request("handing in", "GET", "")


def filed(exam, expected):
    """The record's scripts once it has them all, read without the help of any command; and the seconds that took."""
    start = time.monotonic()
    while True:
        with reading(exam / "instructor" / "record.sqlite3") as record:
            scripts = record.entries().scripts
        if len(scripts) >= expected or time.monotonic() - start > FILING_SECONDS:
            return scripts, time.monotonic() - start
        time.sleep(0.1)


def run(options, folder):
    exam, roster = folder / "exam", folder / "roster.csv"
    roster.write_text("id,name\n" + "".join(f"{n:05},Student {n}\n" for n in range(1, options.students + 1)))
    skip = ["solutions", "keys", "workbook"]
    api.build(options.paper, exam, roster=roster, spares=0, formats=["md"], skip=skip, workers=api.Workers(0))
    command, times = [sys.executable, "-m", "quizgen", "host", str(exam), "--port", "0"], defaultdict(list)
    with subprocess.Popen(command, stdout=subprocess.PIPE) as server:
        try:
            server.stdout.readline()
            frozen, together = open_exam(exam), threading.Barrier(options.students)
            students = {
                link.student: Student(link.link, frozen.assigned(link.student), times) for link in api.links(exam)
            }
            time.sleep(options.lead)
            with ThreadPoolExecutor(options.students) as pool:
                list(pool.map(lambda student: student.sit(options, together), students.values()))
            scripts, delay = filed(exam, options.students)
        finally:
            server.kill()
    print("| Phase | Requests | Errors | Median, ms | 95th percentile, ms | Slowest, ms |\n|---|--:|--:|--:|--:|--:|")
    for phase, taken in times.items():
        figures = 1000 * np.percentile([seconds for seconds in taken if seconds], [50, 95, 100])
        print(f"| {phase} | {len(taken)} | {taken.count(None)} | {' | '.join(f'{ms:.0f}' for ms in figures)} |")
    recorded = {script.student: script.responses for script in scripts}
    kept = [recorded.get(name, {}).get(f) == text for name, each in students.items() for f, text in each.typed.items()]
    print(f"\nScripts in the record: {len(scripts)} of {len(students)}, {delay:.1f} s after the last was handed in.")
    print(f"Answers lost: {kept.count(False)} of {len(kept)}.")
    return not all(kept) or len(scripts) != len(students) or any(None in taken for taken in times.values())


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=300, choices=range(1, 1001), metavar="N")
    parser.add_argument("--paper", default="midterm")
    parser.add_argument("--lead", type=float, default=30, help="seconds for which the server runs before anyone comes")
    parser.add_argument("--start", type=float, default=20)
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--pause", type=float, default=2)
    with tempfile.TemporaryDirectory() as folder:
        sys.exit(run(parser.parse_args(), Path(folder)))


if __name__ == "__main__":
    main()
