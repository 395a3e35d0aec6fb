"""Each command: one call of the API, and its result as text."""

import json
import sys
from argparse import Namespace
from collections.abc import Iterable
from itertools import groupby
from pathlib import Path
from typing import Any

from quizgen import api
from quizgen.cli import hosting
from quizgen.cli.hosting import run_host, run_links, run_reopen, run_sittings  # noqa: F401
from quizgen.cli.returns import released_lines, returned_lines
from quizgen.cli.summary import summary
from quizgen.errors import InputError, unknown

MOST_FAULTS_SHOWN = 5
MOODLE_STEPS = """\
In the quiz, add one random question from each category. Moodle gives each of them 1 mark, so set each one's
maximum mark to the points in its category's name, and the quiz's maximum grade to their total."""


def print_json(data: Any) -> None:
    print(json.dumps(data, ensure_ascii=False, indent=1))


def workers(options: Namespace) -> api.Workers:
    return api.Workers(options.workers, progress=True)


def run_list(options: Namespace) -> None:
    contents = api.contents(folders=options.folder)
    if options.exercise:
        exercises = {exercise["name"]: exercise for exercise in contents["exercises"]}
        if options.exercise not in exercises:
            raise unknown("exercise", options.exercise, exercises)
        problems = [problem for problem in contents["problems"] if problem["exercise"] == options.exercise]
        contents = {"exercises": [exercises[options.exercise]], "problems": problems, "papers": []}
    if options.json:
        print_json(contents)
    elif options.exercise:
        _describe(contents["exercises"][0], contents["problems"])
    else:
        for topic, members in groupby(contents["exercises"], lambda exercise: exercise["topic"]):
            print(topic)
            for exercise in members:
                count = sum(problem["exercise"] == exercise["name"] for problem in contents["problems"])
                print(f"  {exercise['name']:24}{exercise['title']} ({count} in the bank)")
        print("ready papers", *(f"  {paper['name']:24}{paper['title']}" for paper in contents["papers"]), sep="\n")
        print("\n`quizgen list EXERCISE` shows an exercise's options, givens and bank problems.")


def _describe(exercise: dict[str, Any], problems: list[dict[str, Any]]) -> None:
    print(f"{exercise['name']}: {exercise['title']}\n\noptions (the default first)")
    for name, values in exercise["options"].items():
        span = ", or any from {} to {}".format(*exercise["ranges"][name]) if name in exercise["ranges"] else ""
        print(f"  {name:24}{', '.join(map(json.dumps, values))}{span}")
    print("given")
    for name, given in exercise["given"].items():
        print(f"  {name:24}{given['about']}{'' if given['required'] else ' (optional)'}")
    print("problems")
    for problem in problems:
        print(f"  {problem['id']:40}{problem['level']:8}{problem['topic']}")


def run_sheet(options: Namespace) -> None:
    sheet = api.sheet(
        *options.names,
        output=options.output,
        seed=options.seed,
        layout=options.layout,
        language=options.lang,
        level=options.level,
        formats=options.format,
        folders=options.folder,
    )
    print(*sheet.files, sep="\n")
    if options.seed is None:
        print(f"To get this sheet again, add --seed {sheet.seed}", file=sys.stderr)


def run_solve(options: Namespace) -> None:
    solved = api.solve(options.paper, seed=options.seed, language=options.lang, folders=options.folder)
    if options.json:
        print_json(solved.data())
    else:
        print(solved.text(), end="")


def run_check(options: Namespace) -> int:
    failed = False
    for report in api.check(*options.names, seeds=options.seeds, folders=options.folder, workers=workers(options)):
        verdict = f"{len(report.faults)} faults" if report.faults else "ok"
        twin = "" if report.has_twin else "; no twin, so its keys are computed only once"
        print(f"{report.exercise:24}{verdict} ({report.problems} problems, {report.keys} keys{twin})", flush=True)
        for fault in report.faults[:MOST_FAULTS_SHOWN]:
            print(f"    {fault}")
        failed |= bool(report.faults)
    return int(failed)


def run_untranslated(options: Namespace) -> None:
    print(api.untranslated(options.language, files=options.files, folders=options.folder), end="")


def run_new(options: Namespace) -> None:
    written = api.new(options.name, options.output, toml=options.toml)
    print(*written, sep="\n")
    print(f"Try it: quizgen sheet {written[-1]}", file=sys.stderr)
    print(f"Check it: quizgen check {options.name} --folder {options.output}", file=sys.stderr)


def run_build(options: Namespace) -> None:
    built = api.build(
        options.paper,
        options.output,
        variants=options.variants,
        roster=options.roster,
        spares=options.spares,
        add=options.add,
        layout=options.layout,
        language=options.lang,
        formats=options.format,
        skip=options.skip,
        folders=options.folder,
        workers=workers(options),
    )
    forms = ", ".join(f"{count} of {form}" for form, count in sorted(built.forms.items()))
    print(f"Variants {'added' if options.add else 'built'}: {len(built.codes)}" + (f" ({forms})" if forms else ""))
    print(f"To hand out: {built.folder / 'students'}\nTo keep secret: {built.folder / 'instructor'}")
    allowed = f" (the paper allows {built.duration})" if built.duration else ""
    print(f"Time needed: about {built.minutes} minutes{allowed}")
    for number, keys in built.repeated.items():
        print(
            f"Question {number} "
            + ("is the same for everyone" if keys == 1 else f"repeats: it has {keys} different keys")
        )


def run_reprint(options: Namespace) -> None:
    if options.keys:
        if any((options.paper, options.roster, options.layout, options.lang, options.format, options.folder)):
            raise InputError("--keys changes nothing else, so it takes no paper, roster, language, layout or format")
        count = api.reprint_keys(options.exam, workers=workers(options))
        print(f"Keys and solutions printed again: {count}, in {Path(options.exam, 'instructor')}")
        return
    done = api.reprint(
        options.exam,
        options.paper,
        roster=options.roster,
        layout=options.layout,
        language=options.lang,
        formats=options.format,
        folders=options.folder,
        workers=workers(options),
    )
    print(f"Papers printed again: {done.papers}, in {Path(options.exam, 'students')}")
    if not done.paper:
        print("The paper's file was not found, so the wording is as it was. To change it, name the paper.")
    if done.paper or done.changes:
        _print_lines([f"Changed: {', '.join(done.changes) or 'nothing in the paper'}"])
    if done.new_points:
        print(f"New points in {_questions(done.new_points)}. Enter scores out of these, and use only the new papers.")
    if done.old_points:
        print(
            f"The marking has begun, so the printed points stay in {_questions(done.old_points)}. Grades use the new ones."
        )
    if done.removed:
        print(f"Removed, as they were not printed again: the files in {', '.join(done.removed)}")
    if done.lacking:
        _print_lines([f"No paper yet for {', '.join(done.lacking)}: use `quizgen build --add`"])


def _questions(numbers: Iterable[int]) -> str:
    return ", ".join(f"q{n}" for n in numbers)


def run_redraw(options: Namespace) -> None:
    done = api.redraw(options.exam, options.student, options.question)
    print(f"Variant {done.code} replaces {done.old_code}, with new numbers in {_questions(done.questions)}")
    print(*done.files, sep="\n")
    print(f"Destroy any copy of {done.old_code}, and change that code in your entry workbook.", file=sys.stderr)


def run_grade(options: Namespace) -> None:
    results = api.grade(
        options.exam,
        *options.submissions,
        marks=options.marks,
        settle=options.settle or options.settle_student,
        corrected_key=options.corrected_key,
        feedback=not options.no_feedback,
        workers=workers(options),
    )
    if options.json:
        print_json(results.data())
    else:
        _print_lines(summary(results, options.exam, lists_accepted=bool(options.settle or options.settle_student)))
    hosting.print_still_sitting(options.exam)


def run_scan(options: Namespace) -> None:
    scanned = api.scan(options.exam, *options.files, feedback=not options.no_feedback, workers=workers(options))
    if options.json:
        print_json(scanned.data())
    else:
        _print_lines(
            [*summary(scanned.results, options.exam, lists_accepted=False), f"Pages read now: {scanned.added}"]
        )


def _print_lines(lines: Iterable[str]) -> None:
    """They may hold students' text, whose control characters must not reach the terminal."""
    for line in lines:
        print("".join(c if c.isprintable() else " " for c in line))


def run_desk(options: Namespace) -> None:
    api.desk(
        options.exam,
        port=options.port,
        host=options.host,
        names=options.name,
        markers=options.marker,
        opens_browser=not options.no_browser,
        workers=workers(options),
    )


def run_return(options: Namespace) -> None:
    returned = api.return_scripts(
        options.exam, moodle=options.moodle, upload_limit=options.upload_limit, workers=workers(options)
    )
    if options.json:
        print_json(returned.data())
    else:
        _print_lines(returned_lines(returned, has_worksheet=bool(options.moodle)))


def run_release(options: Namespace) -> None:
    if options.take_back is not None:
        taken = api.take_back(options.exam, *options.take_back)
        data, lines = {"taken_back": taken}, [f"Links that no longer show their marks: {len(taken)}"]
    else:
        released = api.release(options.exam, anyway=options.anyway, workers=workers(options))
        data, lines = released.data(), list(released_lines(released, options.exam))
    if options.json:
        print_json(data)
    else:
        _print_lines(lines)


def run_withdraw(options: Namespace) -> None:
    withdrawal = api.withdraw(options.exam, options.file, options.reason)
    _print_lines(f"Withdrawn: {file.name} (number {file.number})" for file in withdrawal.files)
    _print_lines(f"Another version still counts: {f.name} (number {f.number})" for f in withdrawal.other_versions)
    _print_next_step(options)


def run_choose(options: Namespace) -> None:
    api.choose(options.exam, options.student, options.script, options.reason)
    _print_next_step(options)


def _print_next_step(options: Namespace) -> None:
    print(f"Recorded. To apply it, run: quizgen grade {options.exam}")


def run_override(options: Namespace) -> None:
    api.override(options.exam, options.student, options.question, options.score, options.reason)
    _print_next_step(options)


def run_extend(options: Namespace) -> None:
    changes = {name: getattr(options, name) for name in ("due", "extra_time", "clear")}
    window = api.extend(options.exam, options.student, **changes, reason=options.reason)
    print(f"Due: {window.text(window.due) if window.due else 'at no set time'}")
    if window.closes and window.closes != window.due:
        print(f"Late work is taken until: {window.text(window.closes)}")
    if window.minutes:
        print(f"Minutes allowed: {window.minutes}")
    if any(changes.values()):
        _print_next_step(options)
        hosting.print_how_to_reopen(options.exam, options.student)


def run_export(options: Namespace) -> None:
    print(api.export(options.exam, options.to, options.output, workers=workers(options)))
    if options.to == "moodle":
        print(MOODLE_STEPS, file=sys.stderr)


def run_serve(options: Namespace) -> None:
    from quizgen.web.practice.serving import serve

    serve(
        host=options.host,
        port=options.port,
        names=options.name,
        homework=options.homework,
        language=options.lang,
        data=Path(options.data) if options.data else None,
        folders=[Path(folder).resolve() for folder in options.folder],
        opens_browser=not options.no_browser,
        workers=options.workers,
    )
