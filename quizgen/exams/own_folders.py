"""An exam's copies of the instructor's folders of exercises, problems and templates."""

import re
from collections.abc import Collection, Iterator
from pathlib import Path

from quizgen import files
from quizgen.papers import pictures

FOLDERS = "folders"
INNER = ("exercises", "problems", "pages", "locales", "site")
TEXTS = (".toml", ".j2", ".py", ".po")


def own_folders(instructor: Path, count: int) -> tuple[Path, ...]:
    """Where an exam keeps its copies."""
    return tuple((instructor / FOLDERS / str(n + 1)).resolve() for n in range(count))


def keep_folders(folders: tuple[Path, ...], instructor: Path) -> None:
    for folder, copy in zip(folders, own_folders(instructor, len(folders)), strict=True):
        contents = {name: (folder / name).read_bytes() for name in worth_keeping(folder)}
        for name, data in (contents or {Path("empty"): b""}).items():  # Only files are moved into place.
            files.write(copy / name, data)


def worth_keeping(folder: Path) -> list[Path]:
    """The files that quizgen reads in a folder, and the pictures that they name, relative to it."""
    found = [
        path
        for inner in INNER
        for path in sorted((folder / inner).rglob("*"))
        if path.is_file() and not any(part.startswith((".", "__pycache__")) for part in path.relative_to(folder).parts)
    ]
    named = [picture for path in found if path.suffix in TEXTS for picture in _named_pictures(path, folder)]
    return list(dict.fromkeys(path.relative_to(folder) for path in (*found, *named)))


def _named_pictures(path: Path, folder: Path) -> Iterator[Path]:
    """Where a name has a placeholder, every file that it might stand for."""
    for name in pictures.mentioned(re.sub(r"<<.*?>>", "*", path.read_text("utf-8", errors="replace"))):
        for start in (path.parent, folder):
            for spelling in pictures.spellings(name):
                place = (start / spelling).resolve()
                if place.is_relative_to(folder) and place != folder:
                    pattern = re.sub(r"\*+", "*", re.sub(r"[\[?]", r"[\g<0>]", str(place.relative_to(folder))))
                    yield from (found for found in folder.glob(pattern) if found.is_file())


def changed_files(folder: Path, copy: Path, exercises: Collection[str]) -> list[Path]:
    """What differs between a folder and its copy, but for bank files and for exercises that are not among these."""

    def matters(name: Path) -> bool:
        if name.parts[0] != "exercises" or name.suffix not in TEXTS:
            return name.parts[0] not in ("problems", "site") or name.suffix not in TEXTS
        return name.name.startswith("_") or name.name.partition(".")[0].replace("_", "-") in exercises

    now, then = ({name: (root / name).read_bytes() for name in worth_keeping(root)} for root in (folder, copy))
    return [name for name in now | then if now.get(name) != then.get(name) and matters(name)]
