"""Commands that run at once, are killed, or are pointed at somebody's files."""

import json
import os
import resource
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pytest
from exam_support import INSTRUCTOR, RESULTS, exported, grade, litter, rows_of, snapshot, table
from pypdf import PdfReader

from quizgen import api, parallel, staging
from quizgen.errors import InputError

QUICK = ["--format", "md", "--skip", "solutions,keys"]


def start(*arguments, **options):
    command = [sys.executable, "-m", "quizgen", *map(str, arguments)]
    return subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, **options)


def until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_commands_at_once_lose_nothing(example):
    students = ["0101", "0102", "0103", "0104"]
    commands = [("override", "exam", student, "q3", 1, "--reason", "Seen") for student in students]
    commands += [
        ("build", "quiz.toml", "--roster", table(f"{s}.csv", {"student": s}), "--add", *QUICK, "-o", "exam")
        for s in ("0105", "0106")
    ]
    commands += [
        ("grade", "exam", "answers.csv", "--no-feedback"),
        ("grade", "exam", "--marks", "marks.csv", "--no-feedback"),
    ]
    running = [start(*command) for command in commands]
    assert [(process.communicate()[1], process.returncode) for process in running] == [("", 0)] * 8
    codes = {row["student"]: row["variant"] for row in rows_of(INSTRUCTOR / "key.csv")}
    assert len(set(codes.values())) == 8 == len(list(Path("exam/students").iterdir()))
    assert all(list(Path("exam/students").glob(f"*-{student}-{codes[student]}.md")) for student in ("0105", "0106"))
    grade()
    assert exported() == {"0101": 21, "0102": 19.67, "0103": 19, "0104": 18} and not litter()


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGTERM, signal.SIGINT], ids=lambda how: how.name)
@pytest.mark.parametrize("target", [["-o", "new"], ["--add", "-o", "exam"]], ids=["build", "add"])
def test_a_kill_leaves_no_litter_and_no_process(example, how, target):
    before, here = snapshot(), set(Path().iterdir())
    process = start(
        "build",
        "quiz.toml",
        "--variants",
        60,
        "--format",
        "md",
        "--workers",
        2,
        *target,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    )
    until(lambda: any(Path().rglob(".quizgen-*/*/students/*")) and len(psutil.Process(process.pid).children()) == 3)
    children = psutil.Process(process.pid).children()
    process.send_signal(how)
    process.communicate()

    def is_gone(child):
        with suppress(psutil.NoSuchProcess):
            return child.status() == psutil.STATUS_ZOMBIE
        return True

    until(lambda: all(map(is_gone, children)))
    assert (snapshot(), set(Path().iterdir()), litter()) == (before, here, [])


def test_what_a_power_cut_left_is_swept_but_a_running_command_s_is_not(example):
    with staging.scratch_in(INSTRUCTOR) as live:
        ended = subprocess.Popen([sys.executable, "-c", ""])
        ended.wait()
        live.with_name(live.name.replace(f"-{os.getpid()}-", f"-{ended.pid}-")).mkdir()
        grade("answers.csv")
        assert [path.name for path in litter()] == [live.name]


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("export exam --to moodle -o answers.csv", "quizgen did not write this"),
        ("export exam --to canvas -o exam/instructor/results/submitted.zip", "quizgen did not write this"),
        ("export exam --to moodle -o mine", "quizgen did not write this"),
        ("sheet perceptron --format html,pdf -o mine", "solutions.pdf: quizgen did not write this"),
        ("sheet quiz.toml -o exam/students", "holds the keys"),
        ("sheet quiz.toml -o link/practice", "holds the keys"),
        ("build quiz.toml --variants 1 -o exam/students/again", "holds the keys"),
    ],
)
def test_an_output_replaces_nobody_s_file_and_leaks_no_key(example, command, words):
    grade("answers.csv")
    Path("mine").mkdir()
    Path("mine/solutions.pdf").write_bytes(b"%PDF-1.7 my own")
    Path("link").symlink_to("exam/students")
    before = snapshot(".")
    status, _, err = example(*command.split())
    assert status == 2 and words in err and snapshot(".") == before


def test_quizgen_s_own_files_are_replaced_until_somebody_changes_them(example):
    for seed in (1, 2):
        files = api.sheet("perceptron", seed=seed, formats=["pdf", "html", "md"]).files
        files += [api.export("exam", lms, f"{lms}.out") for lms in ("moodle", "canvas")]
    assert "Seed 2" in PdfReader("sheet/sheet.pdf", strict=True).pages[0].extract_text()
    Path("sheet/sheet.md").write_text("My working\n" + Path("sheet/sheet.md").read_text("utf-8"), "utf-8")
    with pytest.raises(InputError, match="changed since"):
        api.sheet("perceptron", formats=["md"])


@pytest.mark.parametrize(
    "command", ["sheet quiz.toml --format html", "export exam --to moodle -o m.xml", "grade exam", "grade exam big.csv"]
)
def test_a_full_disk_leaves_the_earlier_files_whole(example, command):
    example("grade", "exam", "answers.csv", "--workers", 1)
    table("big.csv", {"student": "0104", "q3.text": "long " * 20_000})
    assert "big" in command or example(*command.split())[0] == 0
    before = snapshot(".")
    process = start(
        *command.split(),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (70_000 if "grade" in command else 5000,) * 2),
    )
    message = process.communicate()[1]
    assert process.returncode == 2 and message.startswith("quizgen: ") and "Traceback" not in message
    assert snapshot(".") == before and not litter()


def test_a_paper_s_seed_gives_practice_other_numbers_than_the_exam(example):
    variants = json.loads((INSTRUCTOR / "exam.json").read_bytes())["variants"]
    frozen = [variant["questions"][1] for variant in variants]
    assert frozen[0]["key"]["w"] == ["3", "2", "2"]  # As in answers.csv.
    sheet = api.sheet("quiz.toml", formats=["md"])
    solved = [api.solve("quiz.toml", seed=seed).data()["questions"][1] for seed in (None, "example", sheet.seed)]
    assert solved[0] == solved[1] == solved[2] and solved[0]["given"] not in [each["given"] for each in frozen]
    text = Path("sheet/solutions.md").read_text("utf-8")
    assert "Seed example" not in text and sheet.seed in text


@pytest.mark.parametrize("is_practice", [True, False])
def test_answers_in_a_seeded_paper_are_marked_on_the_numbers_that_they_fit(example, is_practice):
    """The first release drew a problem with P = 0.0278 for this file."""
    answer = api.solve("quiz.toml").data()["questions"][0]["key"]["P"] if is_practice else "0.0278"
    Path("quiz.toml").write_text(
        Path("quiz.toml").read_text().replace("length = 3 }", f'length = 3 }}\nanswers.P = "{answer}"')
    )
    assert api.solve("quiz.toml").data()["questions"][0]["marks"]["P"] == "correct"


def test_as_on_windows_an_open_file_stops_nothing_but_its_own_replacement(example, monkeypatch):
    """Windows refuses to rename an open file, or a folder that holds one."""
    grade("answers.csv")
    held = [RESULTS / "mine.txt"]
    held[0].write_text("open in an editor")

    def refusing(rename):
        def guarded(source, target):
            if any(path.resolve().is_relative_to(Path(each).resolve()) for path in held for each in (source, target)):
                raise PermissionError(13, "Access is denied")
            rename(source, target)

        return guarded

    for name in ("rename", "replace"):
        monkeypatch.setattr(os, name, refusing(getattr(os, name)))
    grade(marks=["marks.csv"])
    assert len(exported()) == 4
    held.append(RESULTS / "results.xlsx")
    api.override("exam", "0101", "q1", 0, "Copied")
    before = snapshot(RESULTS)
    with pytest.raises(InputError, match=r"results\.xlsx: this is open in another program"):
        grade()
    assert snapshot(RESULTS) == before


def test_as_on_windows_a_pool_has_61_workers_at_most(monkeypatch):
    def pool(count, *_, **__):
        raise ValueError(count)

    monkeypatch.setattr("concurrent.futures.ProcessPoolExecutor", pool)
    monkeypatch.setattr(parallel.sys, "platform", "win32")
    with pytest.raises(ValueError, match=r"^61$"):
        list(parallel.Workers(128).map(abs, range(500), ""))


def test_a_scratch_folder_is_not_private(tmp_path):
    """On Windows, what is made in a private folder stays private wherever it is moved."""
    (tmp_path / "plain").mkdir()
    with staging.scratch_in(tmp_path) as scratch:
        assert scratch.stat().st_mode == (tmp_path / "plain").stat().st_mode
