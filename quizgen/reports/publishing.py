"""Put a run's files into `results/`, replacing and removing only what quizgen wrote there."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from hashlib import file_digest
from pathlib import Path

from quizgen import files, staging
from quizgen.errors import InputError

CHECKSUMS = "checksums.txt"
"""The SHA-256 sum of each file as quizgen wrote it."""
FORMAT_1_FILES = (
    "results.xlsx", "results.csv", "results.json", "review.csv", "moodle.csv", "canvas.csv", "report.html",
    "feedback/*/feedback.html", "submitted.zip",
)  # fmt: skip
"""What a run wrote in format 1, which kept no checksums."""

Written = set[tuple[str, str]]
"""Pairs of a checksum and a path within the folder."""


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return file_digest(file, "sha256").hexdigest()


def checksums(new: Path, known: Mapping[Path, str]) -> Written:
    """Those of all the files under `new`, of which some are `known`."""
    return {(known.get(path) or checksum(new / path), path.as_posix()) for path in staging.contents(new)}


def last_published(results: Path) -> object:
    """A value that changes whenever a run publishes, even if its files are the same as the last one's."""
    with suppress(FileNotFoundError):
        status = (results / CHECKSUMS).stat()
        return status.st_ino, status.st_mtime_ns, _written(results)
    return None


def publish(new: Path, fresh: Written, results: Path) -> list[Path]:
    """Move the files under `new`, whose `checksums` are `fresh`, to `results`. Return where any in the way were put."""
    kept = [] if (results / CHECKSUMS).is_file() else _shelve(results)
    earlier, names = _written(results), {name for _, name in fresh}
    linked = {(digest, name) for digest, name in fresh if _are_one_file(new / name, results / name)}
    others = (names | {name for _, name in earlier}) - {name for _, name in linked}
    present = linked | _checksums(results, map(Path, others))
    ours = {name for _, name in present & (earlier | fresh)}
    for name in ours - {name for _, name in linked}:
        _require_closed(results / name)
    _list(earlier | fresh, new, results)  # Were this run killed, the next would still know both sets as its own.
    kept += [staging.set_aside(results / name) for name in sorted(names - ours) if (results / name).exists()]
    for name in sorted(ours - names):
        (results / name).unlink()
        _remove_empty_folders(results / name, results)
    for name in sorted((name for _, name in fresh - present), key=lambda name: ("/" in name, name)):
        staging.move(new / name, results / name)
    _list(fresh, new, results)
    return kept


def _checksums(folder: Path, paths: Iterable[Path]) -> Written:
    return {(checksum(folder / path), path.as_posix()) for path in paths if (folder / path).is_file()}


def _are_one_file(first: Path, second: Path) -> bool:
    """A file that a run keeps from the last is linked to it, and need not be read again."""
    return second.is_file() and first.samefile(second)


def _shelve(results: Path) -> list[Path]:
    """Move earlier results that may have been edited, for all that can be told, to a folder of their own."""
    shelf = staging.free_name(results, "-earlier")
    patterns = FORMAT_1_FILES if (results / "submitted.zip").is_file() else ()
    paths = [path for pattern in patterns for path in results.glob(pattern)]
    for path in paths:
        staging.move(path, shelf / path.relative_to(results))
        _remove_empty_folders(path, results)
    return [shelf] if paths else []


def _written(results: Path) -> Written:
    text = (results / CHECKSUMS).read_text("utf-8", "replace") if (results / CHECKSUMS).is_file() else ""
    lines = (line.partition("  ") for line in text.splitlines())
    return {(digest, name) for digest, _, name in lines if ".." not in Path(name).parts and not Path(name).anchor}


def _list(written: Written, scratch: Path, results: Path) -> None:
    lines = [f"{digest}  {name}\n" for digest, name in sorted(written, key=lambda pair: pair[::-1])]
    staging.move(files.write(scratch / CHECKSUMS, "".join(lines)), results / CHECKSUMS)


def _require_closed(path: Path) -> None:
    """Windows cannot replace a file that is open. Finding that out first keeps the results of two runs apart."""
    try:
        path.rename(path)
    except PermissionError:
        raise InputError("this is open in another program; close it, and run the command again", str(path)) from None


def _remove_empty_folders(path: Path, results: Path) -> None:
    """Those that held the file at `path`."""
    with suppress(OSError):
        for folder in path.relative_to(results).parents[:-1]:
            (results / folder).rmdir()
