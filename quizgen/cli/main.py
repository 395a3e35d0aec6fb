"""Parse the command line, and turn errors into messages. Nothing heavy is imported until a command runs."""

import argparse
import atexit
import gc
import io
import os
import sys
from collections.abc import Callable, Sequence

from quizgen.errors import InputError, KeyMismatchError
from quizgen.parallel import collect_garbage_seldom


def whole(low: int, high: int) -> Callable[[str], int]:
    def number(text: str) -> int:
        if not low <= int(text) <= high:
            raise argparse.ArgumentTypeError(f"must be from {low} to {high}")
        return int(text)

    return number


def listed(text: str) -> list[str]:
    return text.lower().replace(",", " ").split()


def _add_address(sub: argparse.ArgumentParser, port: int, visitors: str) -> None:
    """The options of a command that runs a site."""
    sub.add_argument(
        "--port", type=whole(0, 65535), default=port, metavar="N", help=f"default: {port}; 0 takes a free one"
    )
    sub.add_argument(
        "--host", default="127.0.0.1", help=f"an address that {visitors} can reach (default: this computer only)"
    )
    sub.add_argument(
        "--name", action="append", default=[], metavar="HOSTNAME", help="a further name by which browsers reach it"
    )


def parser() -> argparse.ArgumentParser:
    root = argparse.ArgumentParser("quizgen", description="Draw, solve, print and mark pattern recognition exercises.")
    commands = root.add_subparsers(dest="command", required=True, metavar="COMMAND")
    shared: dict[str, dict[str, object]] = {
        "--seed": {"metavar": "N", "help": "the same seed gives the same questions"},
        "--lang": {"metavar": "en|zh", "help": "language (default: the paper's, else en)"},
        "--format": {
            "type": listed,
            "default": ["pdf", "html"],
            "metavar": "pdf,html,md",
            "help": "default: pdf,html",
        },
        "--layout": {"choices": ["default", "compact"], "help": "of the PDF (default: the paper's)"},
        "--json": {"action": "store_true", "help": "print JSON"},
        "--folder": {
            "action": "append",
            "default": [],
            "metavar": "DIR",
            "help": "your own exercises, bank and templates",
        },
        "--workers": {"type": whole(1, 256), "default": 0, "metavar": "N", "help": "processes (default: one a core)"},
    }

    def command(name: str, summary: str, *options: str) -> argparse.ArgumentParser:
        sub = commands.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")
        for option in options:
            sub.add_argument(option, **shared[option])  # type: ignore[arg-type]
        return sub

    sub = command("list", "list the exercises, bank problems and ready papers", "--json", "--folder")
    sub.add_argument("exercise", nargs="?", help="show this exercise's options, givens and problems")

    sub = command(
        "sheet", "write a practice sheet and its solutions", "--seed", "--lang", "--layout", "--format", "--folder"
    )
    sub.add_argument("names", nargs="*", metavar="NAME", help="a paper, exercise, problem or topic (default: a mix)")
    sub.add_argument("--level", choices=["easy", "medium", "hard"], default="")
    sub.add_argument("-o", "--output", default="sheet", metavar="DIR", help="default: sheet")

    sub = command(
        "solve", "print worked solutions, and mark the answers in the file", "--seed", "--lang", "--json", "--folder"
    )
    sub.add_argument("paper")

    sub = command("build", "build an exam", "--lang", "--layout", "--format", "--folder", "--workers")
    sub.add_argument("paper")
    sub.add_argument("--roster", metavar="FILE", help="a named paper for each student")
    sub.add_argument(
        "--variants",
        type=whole(1, 10_000),
        metavar="N",
        help="unnamed variants; with --roster, deal papers A, B… by seat",
    )
    sub.add_argument("--spares", type=whole(0, 5000), metavar="N", help="default: one for 30 students, at least 2")
    sub.add_argument("--add", action="store_true", help="add late students or more variants to the exam in DIR")
    sub.add_argument("--skip", type=listed, default=[], metavar="solutions,keys,print-room,workbook")
    sub.add_argument("-o", "--output", required=True, metavar="DIR")

    sub = command(
        "reprint",
        "print an exam's numbers again, with today's wording and marking",
        "--lang",
        "--layout",
        "--folder",
        "--workers",
    )
    sub.add_argument("exam", metavar="DIR")
    sub.add_argument("paper", nargs="?", help="default: the one that it was built from")
    sub.add_argument("--keys", action="store_true", help="only the keys and solutions, as the exam is now marked")
    sub.add_argument("--roster", metavar="FILE", help="take names, seats, extra time and large print from this")
    sub.add_argument("--format", type=listed, metavar="pdf,html,md", help="default: as before")

    sub = command("redraw", "give a paper that nobody has answered new numbers")
    sub.add_argument("exam", metavar="DIR")
    sub.add_argument("student", help="an ID, or a spare's code")
    sub.add_argument("question", nargs="?", help="default: every question")

    sub = command("grade", "add files to an exam's record, and grade all of it", "--json", "--workers")
    sub.add_argument("exam", metavar="DIR")
    sub.add_argument("submissions", nargs="*", help="students' answers files and tables, or folders or zips of them")
    sub.add_argument(
        "--marks",
        action="append",
        default=[],
        metavar="FILE",
        help="a file of your own, in which hand marks, ticks and variants count",
    )
    sub.add_argument("--settle", action="store_true", help="accept whatever still waits as it stands, and list it")
    sub.add_argument("--settle-student", action="append", default=[], metavar="ID", help="the same, for one student")
    sub.add_argument(
        "--corrected-key", action="store_true", help="use today's key where it differs from the frozen one"
    )
    sub.add_argument(
        "--no-feedback", action="store_true", help="write no pages for students, and remove the last run's"
    )

    sub = command(
        "scan", "read scanned or photographed scripts into an exam's record, and grade", "--json", "--workers"
    )
    sub.add_argument("exam", metavar="DIR")
    sub.add_argument(
        "files", nargs="+", metavar="FILE", help="PDF, TIFF, JPEG, PNG or HEIC, or folders or zips of them"
    )
    sub.add_argument(
        "--no-feedback", action="store_true", help="write no pages for students, and remove the last run's"
    )

    sub = command("desk", "settle, mark and return an exam's scripts in the browser", "--workers")
    sub.add_argument("exam", metavar="DIR")
    _add_address(sub, 8001, "markers")
    sub.add_argument(
        "--marker", action="append", default=[], metavar="NAME", help="give this marker a link of their own"
    )
    sub.add_argument("--no-browser", action="store_true", help="do not open a browser")

    sub = command("return", "grade, and write each settled student's marked script as a PDF", "--json", "--workers")
    sub.add_argument("exam", metavar="DIR")
    sub.add_argument("--moodle", metavar="FILE", help="an assignment's grading worksheet, to zip the PDFs for it")
    sub.add_argument("--upload-limit", type=whole(1, 2000), default=50, metavar="MB", help="of each zip (default: 50)")

    sub = command(
        "release", "grade, and show settled students their marked scripts by their links", "--json", "--workers"
    )
    sub.add_argument("exam", metavar="DIR")
    either = sub.add_mutually_exclusive_group()
    either.add_argument("--anyway", action="store_true", help="even while others can still sit the same questions")
    either.add_argument(
        "--take-back", nargs="*", metavar="ID", help="end the release, for everyone or for these students"
    )

    sub = command("withdraw", "take a submitted file out of every later grading")
    sub.add_argument("exam", metavar="DIR")
    sub.add_argument("file", metavar="FILE", help="a file, folder or zip; or a submitted file's name or number")
    sub.add_argument("--reason", default="", help="kept in the record")

    sub = command("choose", "say which of a student's scripts counts")
    sub.add_argument("exam", metavar="DIR")
    sub.add_argument("student")
    sub.add_argument("script", type=int, help="its number on the review list")
    sub.add_argument("--reason", default="", help="kept in the record")

    sub = command("override", "set a student's score on a question, for every later grading")
    for name in ("exam", "student", "question", "score"):
        sub.add_argument(name, metavar="DIR" if name == "exam" else None)
    sub.add_argument("--reason", required=True, help="the student will see it")

    sub = command("extend", "give one student a later due time or extra time, or show theirs")
    sub.add_argument("exam", metavar="DIR")
    sub.add_argument("student")
    sub.add_argument("--due", metavar="TIME", help='such as "2027-03-10 18:00", in the paper\'s time zone')
    sub.add_argument("--extra-time", metavar="AMOUNT", help="such as 30min or 25%%, in place of the roster's")
    sub.add_argument("--clear", action="store_true", help="take back this student's extensions")
    sub.add_argument("--reason", default="", help="kept in the record")

    sub = command("export", "write an exam's variants for an LMS", "--workers")
    sub.add_argument("exam", metavar="DIR")
    sub.add_argument("--to", required=True, choices=["moodle", "canvas"])
    sub.add_argument("-o", "--output", required=True, metavar="FILE")

    sub = command("serve", "practise in the browser", "--lang", "--folder", "--workers")
    _add_address(sub, 8000, "a class")
    sub.add_argument("--homework", action="store_true", help="with --host, solve visitors' own numbers too")
    sub.add_argument("--data", metavar="DIR", help="where progress is kept (default: your data folder)")
    sub.add_argument("--no-browser", action="store_true", help="do not open a browser")

    sub = command("host", "let a class sit exams in the browser, each student by a secret link")
    sub.add_argument("exams", nargs="+", metavar="DIR")
    _add_address(sub, 8100, "a class")
    sub.add_argument("--url", help="what links begin with, such as a proxy's https://exams.example.edu; it is kept")

    sub = command("links", "write a hosted exam's links, revoke one, or issue one again")
    sub.add_argument("exam", metavar="DIR")
    sub.add_argument("--revoke", action="append", default=[], metavar="STUDENT", help="their link opens nothing")
    sub.add_argument("--reissue", action="append", default=[], metavar="STUDENT", help="replace their link")
    sub.add_argument("--url", help="what links begin with, as for `host`")

    sub = command("sittings", "show who is sitting a hosted exam, and who has handed in", "--json")
    sub.add_argument("exam", metavar="DIR")
    action = sub.add_mutually_exclusive_group()
    action.add_argument("--end", nargs="*", metavar="STUDENT", help="hand in what they have saved (default: everyone)")
    action.add_argument("--add-minutes", type=whole(1, 10_000), metavar="N", help="to every clock that is running")

    sub = command("reopen", "let students go on with hosted sittings that have ended")
    sub.add_argument("exam", metavar="DIR")
    sub.add_argument("students", nargs="*", metavar="STUDENT")
    sub.add_argument("--timed-out", action="store_true", help="everyone who did not hand in themselves")
    sub.add_argument("--minutes", type=whole(1, 10_000), metavar="N", help="default: the time that they had left")

    sub = command("new", "start an exercise of your own")
    sub.add_argument("name", help="such as gradient-descent")
    sub.add_argument("--toml", action="store_true", help="as one TOML file, with no Python")
    sub.add_argument("-o", "--output", default="my-exercises", metavar="DIR", help="default: my-exercises")

    sub = command("untranslated", "print, as a gettext catalogue, the text that a language lacks", "--folder")
    sub.add_argument("language", help="such as zh or de")
    sub.add_argument("files", nargs="*", metavar="FILE", help="only the text of these modules, templates or bank files")

    sub = command("check", "run the checks that every exercise must pass", "--folder", "--workers")
    sub.add_argument("names", nargs="*", metavar="EXERCISE", help="an exercise or a topic (default: all)")
    sub.add_argument("--seeds", type=whole(1, 100_000), default=20, metavar="N", help="default: 20")
    return root


def _parsed(arguments: Sequence[str] | None) -> argparse.Namespace:
    """Files to grade may also follow an option, as in `grade exam --marks mine.csv late.csv`."""
    options, rest = parser().parse_known_args(arguments)
    if options.command == "grade" and not any(word.startswith("-") for word in rest):
        options.submissions += rest
    elif rest:
        parser().error(f"unrecognized arguments: {' '.join(rest)}")
    return options


def _tune_process() -> None:
    """Settings for a process that is the command's own, which a program that calls quizgen might not want."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # The matrices are tiny; threads only cost time.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")  # It would look for them in every installed package.
    collect_garbage_seldom()
    atexit.register(gc.freeze)  # Python need not look for garbage in what is about to go anyway.


def main(arguments: Sequence[str] | None = None) -> int:
    """0 on success, 1 if a check fails or two keys disagree, 2 for bad input."""
    options = _parsed(arguments)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    if arguments is None:
        _tune_process()
    try:
        from quizgen.cli import commands

        return getattr(commands, f"run_{options.command}")(options) or 0
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except (InputError, KeyMismatchError) as error:
        print(f"quizgen: {error}", file=sys.stderr)
        return 2 if isinstance(error, InputError) else 1
    except OSError as error:
        print(f"quizgen: {error.filename or 'error'}: {error.strerror or error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("quizgen: interrupted", file=sys.stderr)
        return 130
