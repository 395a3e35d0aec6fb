"""Random sequences of commands, some killed midway, against a model that knows nothing of quizgen's record."""

import json
import os
import signal
import sys
import time
import zipfile
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from random import Random

import pytest
from exam_support import INSTRUCTOR, QUICK, RESULTS, grade, litter, rows_of, table

from quizgen import api
from quizgen.exams.record import ExamRecord

PAPER = """
[[question]]
exercise = "hmm-forward"
options = { states = 2, length = 2 }
ask = ["P"]
[[question]]
exercise = "written"
points = 5
"""
STEPS = 25
CHANGES = {"os.rename", "os.remove", "os.mkdir", "os.rmdir", "sqlite3.connect", "test.insert"}


@dataclass
class Model:
    """`files` hold, by student, what their answer is like or their essay's mark."""

    students: list
    files: dict = field(default_factory=dict)
    withdrawn: set = field(default_factory=set)
    overrides: dict = field(default_factory=dict)

    def entries(self, kind, student):
        counted = [rows for name, rows in self.files.items() if name.startswith(kind) and name not in self.withdrawn]
        return [rows[student] for rows in counted if student in rows]

    def settled(self):
        grades = {}
        for student in self.students:
            scripts, essays = set(self.entries("answers", student)) - {"blank"}, self.entries("marks", student)
            first = self.overrides.get((student, 1), {"right": 10, "wrong": 0}.get(min(scripts, default="")))
            second = self.overrides.get((student, 2), essays[-1] if essays else None)
            if len(scripts) < 2 and first is not None and second is not None:
                grades[student] = first + second
        return grades


def variants():
    return {v["student"]["id"]: v for v in json.loads((INSTRUCTOR / "exam.json").read_bytes())["variants"]}


def typed(student, kind):
    """The right answer is the sum over all four paths."""
    given = variants()[student]["questions"][0]["given"]
    pi, A, B, (first, second) = given["pi"], given["A"], given["B"], given["obs"]
    right = sum(pi[i] * B[i][first - 1] * A[i][j] * B[j][second - 1] for i in (0, 1) for j in (0, 1))
    return {"right": f"{right:.4g}", "wrong": "7", "unreadable": "see overleaf", "blank": ""}[kind]


def killed(action, after):
    """Run `action` in a process that gets SIGKILL just before one of its changes to the disk."""
    if (child := os.fork()) == 0:
        try:
            changes, insert = count(), ExamRecord._insert
            ExamRecord._insert = lambda *arguments: (sys.audit("test.insert"), insert(*arguments))[1]
            sys.addaudithook(
                lambda event, _: event in CHANGES and next(changes) == after and os.kill(os.getpid(), signal.SIGKILL)
            )
            action()
            os._exit(0)
        finally:
            os._exit(1)
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    assert status in (0, -signal.SIGKILL)
    return status != 0


def archived():
    archive = zipfile.ZipFile(RESULTS / "submitted.zip")
    return {Path(name).name: (name.startswith("withdrawn"), archive.read(name)) for name in archive.namelist()}


def command(rng, model, step):
    """A command, what it does to the model, and how to tell afterwards whether it took effect."""
    kind = rng.choice(["answers", "answers", "marks", "marks", "add", "override", "withdraw", "again"])
    counted = sorted(model.files.keys() - model.withdrawn)
    if kind == "add":
        student = f"s{step}"
        roster = table(f"roster-{step}.csv", {"student": student})
        return (
            lambda: api.build("paper.toml", "exam", roster=roster, add=True, **QUICK),
            lambda: model.students.append(student),
            lambda: student in variants(),
        )
    if kind == "override":
        place, score = (rng.choice(model.students), rng.choice([1, 2])), rng.randint(0, 5)
        return (
            lambda: api.override("exam", *place, score, f"step {step}"),
            lambda: model.overrides.update({place: score}),
            lambda: f"step {step}" in [row["reason"] for row in rows_of(INSTRUCTOR / "overrides.csv")],
        )
    if kind == "withdraw" and counted:
        name = rng.choice(counted)
        return lambda: api.withdraw("exam", name), lambda: model.withdrawn.add(name), lambda: archived()[name][0]
    if kind == "again" and counted:
        name = rng.choice(counted)
        return lambda: grade(marks=[name]) if name.startswith("marks") else grade(name), lambda: None, lambda: True
    students, name = (
        rng.sample(model.students, rng.randint(1, 3)),
        f"{'marks' if kind == 'marks' else 'answers'}-{step}.csv",
    )
    if kind == "marks":
        rows = {student: rng.randint(0, 5) for student in students}
        table(name, *({"student": student, "q2.score": score, "batch": step} for student, score in rows.items()))
    else:
        rows = {student: rng.choice(["right"] * 5 + ["wrong", "unreadable", "blank"]) for student in students}
        table(
            name, *({"student": student, "q1.P": typed(student, like), "batch": step} for student, like in rows.items())
        )
    action = (lambda: grade(marks=[name])) if kind == "marks" else lambda: grade(name)
    return action, lambda: model.files.update({name: rows}), lambda: name in archived()


def gradebooks():
    moodle = {row["ID number"]: float(row["Exam"]) for row in rows_of(RESULTS / "moodle.csv")}
    return moodle, {row["SIS User ID"]: float(row["Exam"]) for row in rows_of(RESULTS / "canvas.csv")[1:]}


@pytest.mark.filterwarnings("ignore:.*fork")
@pytest.mark.parametrize("seed", range(int(os.environ.get("QUIZGEN_SEQUENCES", 3))))
def test_no_script_is_lost_and_no_unsettled_grade_is_exported(quizgen, seed):
    rng, model, kills = Random(seed), Model(["a1", "b2", "c3"]), 0
    Path("paper.toml").write_text(f"seed = {seed}{PAPER}")
    api.build("paper.toml", "exam", roster=table("roster.csv", *({"student": s} for s in model.students)), **QUICK)
    model.files["marks.csv"] = {"a1": 3}
    grade(marks=[table("marks.csv", {"student": "a1", "q2.score": 3})])
    for step in range(STEPS):
        before, (action, apply, took_effect) = model.settled(), command(rng, model, step)
        is_killed = killed(action, int(rng.expovariate(1 / 12)) if rng.random() < 0.6 else -1)
        kills, left = kills + is_killed, gradebooks()
        results = grade()
        if not is_killed or took_effect():
            apply()
        settled = model.settled()
        assert all(grades in (before, settled) for grades in left)
        assert gradebooks() == (settled, settled)
        assert {result.student.id: result.score for result in results.students if result.settled} == settled
        assert results.waiting.keys() == set(model.students) - settled.keys()
        assert archived() == {name: (name in model.withdrawn, Path(name).read_bytes()) for name in model.files}
        papers = {path.stem[-5:] for path in Path("exam/students").glob("*.md")}
        assert (
            papers
            == {row["variant"] for row in rows_of(INSTRUCTOR / "key.csv")}
            >= {v["code"] for v in variants().values()}
        )
        assert not list(INSTRUCTOR.rglob("*-yours*"))
    time.sleep(0.1 * bool(litter()))
    assert kills and not litter()
