"""Time `quizgen return` and `quizgen release` on a copy of an exam, with the longest that a marker's save would wait.

python benchmarks/returning.py EXAM
python benchmarks/returning.py --typed 200

EXAM has its scripts in its record, as the folder `scanned` that desk.py keeps does. With `--typed`, so many
simulated students type the final. Whatever waits is accepted as it stands.
"""

import argparse
import csv
import shutil
import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import mean

from speed import NOTHING_PRINTED, run, write_answers

from quizgen.exams.record import FILE, locked_record


def longest_wait(record, done):
    """For the record's write lock, which is asked for ten times a second."""
    longest = 0
    while not done.wait(0.1):
        start = time.perf_counter()
        with locked_record(record):
            longest = max(longest, time.perf_counter() - start)
    return longest


def timed(label, command, exam, *options):
    done = threading.Event()
    with ThreadPoolExecutor(1) as pool:
        wait = pool.submit(longest_wait, exam / "instructor" / FILE, done)
        try:
            seconds, memory = run(sys.executable, command, exam, *options)
        finally:
            done.set()
    print(f"| {label} | {seconds:.1f} | {memory:.0f} | {wait.result():.1f} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("exam", nargs="?", type=Path)
    source.add_argument("--typed", type=int, metavar="N")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        exam, answers = Path(scratch, "exam"), []
        if options.typed:
            run(sys.executable, "build", "final", "--variants", options.typed, *NOTHING_PRINTED, "-o", exam)
            answers = [write_answers(exam)]
        else:
            shutil.copytree(options.exam / "instructor", exam / "instructor", ignore=shutil.ignore_patterns("results"))
        run(sys.executable, "grade", exam, *answers, "--settle", "--no-feedback")
        results = exam / "instructor" / "results"
        student = list(csv.reader((results / "moodle.csv").read_text("utf-8").splitlines()))[1][0]
        print("| Command | Seconds | MB of memory | Longest wait to save, seconds |\n|---|--:|--:|--:|")
        timed("`grade`", "grade", exam)
        timed("`return`", "return", exam)
        run(sys.executable, "override", exam, student, 1, 1, "--reason", "Appeal")
        timed("`return` after one changed mark", "return", exam)
        timed("`release` after that", "release", exam, "--anyway")
        sizes = [path.stat().st_size / 1e6 for path in (results / "returned").iterdir()]
        print(f"\n{len(sizes)} PDFs of {mean(sizes):.2f} MB on average, and {max(sizes):.2f} MB at most")


if __name__ == "__main__":
    main()
