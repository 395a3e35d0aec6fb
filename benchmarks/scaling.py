"""Time every command, API call and page on a small input, and on one ten times larger.

python benchmarks/scaling.py [NAME ...] [--cpu] [--size 10] [--times 10]

A name is a command (grade), a function (api.grade) or a table: commands, api, practice-site, desk-site, host-site.
Commands and functions run once, with their default workers: a command uses every core, and a function one.
A function has been called once before.
A page's time is the median of three requests by Flask's test client, beside the longest of them.
The run fails if a command, a function or a route has no row.
"""

import argparse
import os
import sys
import tempfile
from contextlib import chdir
from pathlib import Path
from statistics import median

sys.path.append(str(Path(__file__).resolve().parents[1] / "tests"))


def print_head(*titles):
    print("\n| " + " | ".join(titles) + " |\n|---|---" + "|--:" * (len(titles) - 2) + "|", flush=True)


def print_row(label, start, sizes, figures, digits, *more):
    """`start` is the stage that was worked on, and has the unit of the `sizes`."""
    small, large = figures
    amounts = " and ".join(str(start.amount(size)) for size in sizes)
    cells = [label, f"{amounts} {start.unit}", f"{small:.{digits}f}", f"{large:.{digits}f}", f"{large / small:.1f}"]
    print("| " + " | ".join([*cells, *more]) + " |", flush=True)


def main():
    # These are imported here because each worker that quizgen spawns imports this file again.
    from scaling_bench import Bench
    from scaling_commands import OPERATIONS, lacking_operations
    from scaling_pages import SITES

    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*")
    parser.add_argument("--cpu", action="store_true", help="the processor time of all processes, not the time waited")
    parser.add_argument("--size", type=int, default=10, help="students in the small class; other inputs follow it")
    parser.add_argument("--times", type=int, default=10, help="how much larger the large input is")
    options = parser.parse_args()
    known = {"commands", "api", *SITES, *(name for each in OPERATIONS for name in (each.command, each.function))}
    if unknown := set(options.names) - known:
        parser.error(f"there is no {', '.join(sorted(unknown))}")
    if options.size < 6:
        parser.error("the small class needs at least 6 students")
    chosen, sizes = set(options.names) or known, (options.size, options.size * options.times)
    lacking = lacking_operations()
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # Users' installs keep their bytecode.
    os.environ["PYTHONWARNINGS"] = "ignore:resource_tracker"  # It clears up after a killed desk, and would say so.
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        bench = Bench(Path(scratch), options.cpu)
        if commands := [each for each in OPERATIONS if each.command and chosen & {"commands", each.command}]:
            bench.warm_up()
            print_head("Command", "Input", "Small, s", "Large, s", "Ratio")
            for each in commands:
                print_row(each.label(each.command), each.start, sizes, [each.as_command(bench, n) for n in sizes], 2)
        if calls := [each for each in OPERATIONS if each.function and chosen & {"api", each.function}]:
            print_head("Function", "Input", "Small, s", "Large, s", "Ratio")
            for each in calls:
                _, *seconds = (each.as_call(bench, size) for size in (sizes[0], *sizes))
                print_row(each.label(each.function), each.start, sizes, seconds, 3)
        for name, site in SITES.items():
            if name in chosen:
                small, large = (site.timed(bench, size) for size in sizes)
                print_head(
                    f"Page of the {name.replace('-', ' ')}", "Input", "Small, ms", "Large, ms", "Ratio", "Longest, ms"
                )
                for label in small.times:
                    both = small.times[label], large.times[label]
                    print_row(label, site.start, sizes, map(median, both), 1, f"{max(map(max, both)):.0f}")
                lacking += small.unvisited()
    if lacking:
        sys.exit(f"These have no row: {', '.join(lacking)}")


if __name__ == "__main__":
    main()
