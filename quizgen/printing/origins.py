"""Open an exam's paper as it is now, with the options that the exam was built with."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from quizgen import files
from quizgen.exams.stored_paper import Origin
from quizgen.papers import bank
from quizgen.papers.catalogue import Catalogue
from quizgen.papers.paper import Paper, open_paper, with_options


def present_paper(
    exam: Path, paper: str | Path, options: Mapping[str, str | None], folders: Sequence[str | Path], earlier: Origin
) -> tuple[Paper, Origin]:
    """An option that is not given is as it was `earlier`, unless the paper has changed its own mind about it since."""
    origin = replace(earlier, folders=tuple(_from(exam, folder) for folder in folders) or earlier.folders)
    files.forget()
    written = open_paper(paper, Catalogue(_folders(exam, origin)))
    kept = {key: used for key, (then, used) in earlier.options.items() if then in ("", getattr(written, key))}
    chosen = kept | {key: value for key, value in options.items() if value}
    remembered = {key: (getattr(written, key), value) for key, value in chosen.items()}
    name = _from(exam, paper) if Path(paper).is_file() else str(paper)
    return with_options(written, **chosen), replace(origin, paper=name, options=remembered)


def remembered_paper(exam: Path, origin: Origin) -> Path | None:
    """The file that the exam was built from; `None` if that, or a folder of it, is not to be found any more."""
    path, folders = (exam.resolve() / origin.paper).resolve(), _folders(exam, origin)
    if not all(folder.is_dir() for folder in folders):
        return None
    return path if path.is_file() else bank.ready_papers(Catalogue(folders)).get(origin.paper)


def _from(exam: Path, path: str | Path) -> str:
    """Paths count from the exam's folder, so that both can be moved together. A ready paper goes by its name."""
    target, start = Path(path).resolve(), exam.resolve()
    if target.parent == (bank.BANK / "papers").resolve():
        return target.stem
    return (Path(os.path.relpath(target, start)) if target.drive == start.drive else target).as_posix()


def _folders(exam: Path, origin: Origin) -> tuple[Path, ...]:
    return tuple((exam.resolve() / folder).resolve() for folder in origin.folders)
