"""Open an exam's paper again, as it is now, with the options that it was built with."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from quizgen.exams.stored_paper import Origin
from quizgen.papers import bank
from quizgen.papers.catalogue import Catalogue


def origin_of(
    exam: Path,
    paper: str | Path | None,
    language: str | None,
    folders: Sequence[str | Path],
    earlier: Origin = Origin(),
) -> Origin:
    """What is not given is as it was `earlier`. Paths count from the exam's folder, so that both can be moved together."""
    name = _from(exam, paper) if paper is not None and Path(paper).is_file() else paper
    given = {
        "paper": str(name or ""),
        "language": language,
        "folders": tuple(_from(exam, folder) for folder in folders),
    }
    return replace(earlier, **{key: value for key, value in given.items() if value})  # type: ignore[arg-type]


def _from(exam: Path, path: str | Path) -> str:
    target, start = Path(path).resolve(), exam.resolve()
    return (Path(os.path.relpath(target, start)) if target.drive == start.drive else target).as_posix()


def folders_of(exam: Path, origin: Origin) -> list[Path]:
    return [(exam.resolve() / folder).resolve() for folder in origin.folders]


def paper_of(exam: Path, origin: Origin) -> str | Path | None:
    """The paper's file or a ready paper's name; `None` if it is not to be found any more."""
    path, folders = (exam.resolve() / origin.paper).resolve(), folders_of(exam, origin)
    if not all(folder.is_dir() for folder in folders):
        return None
    return path if path.is_file() else bank.ready_papers(Catalogue(tuple(folders))).get(origin.paper)
