"""`quizgen return`: grade an exam, and write each settled student's marked script as a PDF."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from quizgen.grading.results import Results
from quizgen.reports.returns.copies import FOLDERS, CopiedResult, Format, place_of
from quizgen.reports.runs import RESULTS, Run


@dataclass(frozen=True)
class Returned:
    """What there is to hand back. The mappings are by student's ID."""

    results: Results
    folder: Path
    files: Mapping[str, Path]
    made: Sequence[str]
    """Whose PDFs were typeset now. The others' were current already."""
    left_out: Mapping[str, str]
    """Why each student who has no PDF has none."""
    unprintable: Mapping[str, str]
    """The characters that a new PDF shows by their numbers, as no font on this computer has them."""
    zips: Sequence[Path] = ()
    """For Moodle: one, or several if one would be too large to upload."""

    def data(self) -> dict[str, Any]:
        return {
            "files": {student: str(path) for student, path in self.files.items()},
            "made": list(self.made),
            "left_out": dict(self.left_out),
            "unprintable": dict(self.unprintable),
            "zips": list(map(str, self.zips)),
        }


def return_scripts(run: Run, formats: Sequence[Format] = ("pdf",)) -> Returned:
    results, folder = replace(run, copies=formats).grade([], []), run.folder / RESULTS
    copied = {result.student.id: result for result in results.students if isinstance(result, CopiedResult)}
    left_out = {result.student.id: "not on the roster" for result in results.students if not result.is_enrolled}
    for student, notes in results.waiting.items():
        left_out[student] = f"not settled: {', '.join(dict.fromkeys(note.kind for note in notes))}"
    left_out |= {student: result.fault for student, result in copied.items() if result.fault}
    return Returned(
        results,
        folder / FOLDERS["pdf"],
        {student: folder / place_of(student, "pdf") for student in copied if student not in left_out},
        [student for student, result in copied.items() if result.is_new],
        left_out,
        {student: result.unprintable for student, result in copied.items() if result.unprintable},
    )
