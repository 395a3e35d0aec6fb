"""A scanning run: read pages into an exam's record, and grade all of it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from quizgen.errors import InputError
from quizgen.exams import prints
from quizgen.exams.exam import instructor_folder, open_exam
from quizgen.grading.results import Results
from quizgen.reports.runs import Run

EXTRA = ("cv2", "onnxruntime", "pillow_heif", "rapidocr")
HOW_TO_INSTALL = (
    'reading scans needs the extra "scan". In quizgen\'s folder, run: pip install ".[scan]" '
    "(or, with uv: uv sync --extra scan)"
)


@dataclass(frozen=True)
class Scanned:
    """`results` are those of the whole exam, with every page and box that its record has."""

    results: Results
    added: int
    """How many pages this run read."""

    def data(self) -> dict[str, Any]:
        pages, boxes = [page.data() for page in self.results.pages], [box.data() for box in self.results.boxes]
        return {"pages": pages, "boxes": boxes} | self.results.data()


def scan(run: Run, paths: Sequence[Path]) -> Scanned:
    open_exam(run.folder)
    if not prints.Prints(instructor_folder(run.folder)).numbers:
        raise InputError(prints.NOT_PRINTED, str(run.folder))
    if not all(map(find_spec, EXTRA)):
        raise InputError(HOW_TO_INSTALL)
    from quizgen.intake.scans.filing import file_scans

    added, notes = file_scans(run.folder, paths, run.workers)
    results = run.grade([], [])
    return Scanned(replace(results, review=[*notes, *results.review]), added)
