"""What an exam's folder has in print."""

from collections.abc import Sequence
from pathlib import Path

from quizgen.parallel import Workers
from quizgen.printing.papers import Printing
from quizgen.render.documents import DEFAULT_FORMATS, FORMATS

PRINTED = ("students", "instructor/solutions", "instructor/keys")


def as_before(folder: Path, formats: Sequence[str] | None, workers: Workers, *, has_workbook: bool = False) -> Printing:
    """The formats and the extras that the folder has. The workbook may have been filled in, so it is left out unless asked for."""
    found = formats_in(folder)
    lacking = [name for name in ("solutions", "keys") if not (folder / "instructor" / name).is_dir()]
    if "pdf" in found and not any(folder.glob("instructor/print-room*.pdf")):
        lacking.append("print-room")
    return Printing(formats or found or DEFAULT_FORMATS, lacking if has_workbook else [*lacking, "workbook"], workers)


def formats_in(folder: Path) -> list[str]:
    return [name for name in FORMATS if any(folder.glob(f"students/*.{name}"))]


def files_of(stem: str, folder: Path) -> list[Path]:
    pages = [folder / inner / f"{stem}.{suffix}" for inner in PRINTED for suffix in FORMATS]
    has_figures = [page.parent for page in pages if page.suffix == ".md" and page.exists()]
    return [page for page in pages if page.exists()] + [
        path for inner in has_figures for path in inner.glob(f"{stem}-*")
    ]
