"""Time whole commands, with warm caches: the median of several runs, and their peak memory.

python benchmarks/speed.py [NAME ...] [--runs 3] [--against PYTHON]

`--against` names the Python of another installed release. The two then take turns on the same input.
"""

import argparse
import csv
import os
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from functools import cache
from pathlib import Path
from random import Random
from statistics import median
from threading import Event, Thread

import psutil

from quizgen.answers.tables import as_text
from quizgen.checks.students import SimulatedStudent, scored_steps, significant
from quizgen.exams.exam import open_exam

HMM = str(Path(__file__).with_name("five-hmm.toml").resolve())
PAPERS_AND_SOLUTIONS = ["--skip", "keys,print-room,workbook"]
NOTHING_PRINTED = ["--format", "md", "--skip", "solutions,keys,workbook"]


def run(python, *arguments):
    """Seconds, and the peak memory of the command and its workers together, in MB."""
    start, samples, ended = time.perf_counter(), [0], Event()
    command = [python, "-P", "-m", "quizgen", *map(str, arguments)]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)

    def sample(parent):
        with suppress(psutil.NoSuchProcess):
            while not ended.wait(0.5):
                samples.append(sum(map(resident, [parent, *parent.children(recursive=True)])))

    Thread(target=sample, args=[psutil.Process(process.pid)], daemon=True).start()
    failed, seconds = process.wait(), time.perf_counter() - start
    ended.set()
    if failed:
        raise SystemExit(f"quizgen {arguments} failed")
    return seconds, max(samples) / 1e6


def resident(process):
    try:
        return process.memory_info().rss
    except psutil.NoSuchProcess:
        return 0


def write_answers(folder):
    """Every student's answers to three digits. A third of the questions have a slip, a listed mistake, or both."""
    exam, rng, rows = open_exam(folder), Random(0), []
    for variant in exam.variants:
        rows.append({"student": variant.code, "variant": variant.code})
        for n, question in enumerate(exam.questions(variant), 1):
            problem, slips, mistake = question.problem, {}, None
            if not question.is_marked_by_hand:
                if rng.random() < 1 / 3:
                    mistake = rng.choice(
                        [None, *problem.mistakes[:1], *rng.sample(problem.mistakes, len(problem.mistakes))][:3]
                    )
                    place = rng.choice(scored_steps(problem, question.weights))
                    if mistake is None or rng.random() < 0.3:
                        slips = {place: lambda value, kind=problem.parts[place[0]].kind: kind.changed(value, rng)}
                answers = SimulatedStudent(problem, rng, significant(3), 0.5, slips, mistake).answers(question.weights)
                rows[-1] |= {f"q{n}.{name}": as_text(answer) for name, answer in answers.items()}
    with (folder / "answers.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, dict.fromkeys(name for row in rows for name in row))
        writer.writeheader()
        writer.writerows(rows)
    return folder / "answers.csv"


def write_apart(folder):
    """The class's answers in one table, and the last student's in another."""
    with write_answers(folder).open(encoding="utf-8", newline="") as file:
        header, *rows = csv.reader(file)
    for name, some in ("most.csv", rows[:-1]), ("late.csv", rows[-1:]):
        with (folder / name).open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([header, *some])
    return folder / "most.csv", folder / "late.csv"


def commands(scratch, builder):
    """Each benchmark's name, its target as times as fast as commit c46ee5e, and a function that prepares one run by a Python
    and gives its command.

    The Python `builder` builds the exams that are graded, so that an earlier release can open them too.
    """
    out = scratch / "out"

    @cache
    def exam(students):
        folder = scratch / f"final-{students}"
        run(builder, "build", "final", "--variants", students, *NOTHING_PRINTED, "-o", folder)
        return folder, *write_apart(folder)

    @cache
    def graded(python, *tables):
        folder = shutil.copytree(tables[0].parent, tempfile.mkdtemp(dir=scratch), dirs_exist_ok=True)
        run(python, "grade", folder, *tables)
        return folder

    def build(paper, variants, *options):
        return lambda _: ["build", paper, "--variants", variants, *options, "-o", out]

    def grade(students, graded_before=0):
        """`graded_before` is how many of the two tables an earlier run has graded."""

        def prepare(python):
            folder, *tables = exam(students)
            before = graded(python, *tables[:graded_before]) if graded_before else folder
            return ["grade", shutil.copytree(before, out), *tables]

        return prepare

    return [
        ("hmm-pdf", 1.6, build(HMM, 100, "--format", "pdf", *PAPERS_AND_SOLUTIONS)),
        ("hmm-html", 1.6, build(HMM, 100, "--format", "html", *PAPERS_AND_SOLUTIONS)),
        ("final-60", 2, build("final", 60)),
        ("grade-200", 2, grade(200)),
        ("grade-200-unchanged", 8, grade(200, graded_before=2)),
        ("grade-200-one-late", 8, grade(200, graded_before=1)),
        ("hmm-pdf-1000", None, build(HMM, 1000, "--format", "pdf", *PAPERS_AND_SOLUTIONS)),
        ("final-300", None, build("final", 300)),
        ("grade-1000", None, grade(1000)),
        ("grade-1000-unchanged", None, grade(1000, graded_before=2)),
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*", help="of benchmarks; without any, those that have a target")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--against", metavar="PYTHON")
    options = parser.parse_args()
    pythons = [sys.executable, *filter(None, [options.against])]
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # Users' installs keep their bytecode.
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        benchmarks = commands(scratch, pythons[-1])
        if unknown := set(options.names) - {label for label, _, _ in benchmarks}:
            parser.error(f"no benchmark is called {', '.join(unknown)}")
        for n, python in enumerate(pythons):
            run(python, "sheet", "final", "-o", scratch / f"warm-{n}")
        header = ["Seconds", "MB", *["Against, s", "MB", "Times as fast", "Target"] * bool(options.against)]
        print(f"| Benchmark | {' | '.join(header)} |\n|---{'|--:' * len(header)}|")
        for label, target, prepare in benchmarks:
            if label in options.names or (target and not options.names):
                results = [[] for _ in pythons]
                for _ in range(options.runs):
                    for python, runs in zip(pythons, results, strict=True):
                        shutil.rmtree(scratch / "out", ignore_errors=True)
                        runs.append(run(python, *prepare(python)))
                print(f"| {label} | {' | '.join(cells(results, target))} |", flush=True)


def cells(results, target):
    seconds = [median(taken for taken, _ in runs) for runs in results]
    for taken, runs in zip(seconds, results, strict=True):
        yield from (f"{taken:.2f}", f"{max(memory for _, memory in runs):.0f}")
    if len(results) > 1:
        ratio = seconds[1] / seconds[0]
        yield from (f"{ratio:.2f}", f"{target}{', **missed**' * (ratio < target)}" if target else "")


if __name__ == "__main__":
    main()
