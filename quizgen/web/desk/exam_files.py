"""An exam's frozen variants, scheme and overrides, read again whenever one of their files changes."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from quizgen import files
from quizgen.exams import exam, overrides, record, scheme
from quizgen.exams.exam import Exam, instructor_folder, open_exam
from quizgen.exams.overrides import Override
from quizgen.exams.prints import Prints
from quizgen.exams.scheme import Scheme, read_scheme
from quizgen.intake.overrides import read_overrides
from quizgen.papers.question import Question

Stamp = tuple[int, int] | None


@dataclass(frozen=True, eq=False)
class Contents:
    exam: Exam
    prints: Prints
    scheme: Scheme
    overrides: Sequence[Override]


@lru_cache(maxsize=64)
def printed_question(contents: Contents, code: str, field: str) -> Question:
    """The question of this paper that a field such as q3.text is in."""
    return contents.exam.questions(contents.exam.by_code[code])[int(field[1:].partition(".")[0]) - 1]


class ExamFiles:
    def __init__(self, folder: Path) -> None:
        self.folder, self.instructor = folder, instructor_folder(folder)
        self.record = self.instructor / record.FILE
        self._read: tuple[list[Stamp], Contents] | None = None

    def contents(self) -> Contents:
        """The same object for as long as no file changes, and the same `exam` for as long as its own does not."""
        stamps = [_stamp(self.instructor / module.FILE) for module in (exam, scheme, overrides)]
        if self._read is None or self._read[0] != stamps:
            if self._read and self._read[0][0] == stamps[0]:
                frozen, prints = self._read[1].exam, self._read[1].prints
            else:
                files.forget()
                frozen, prints = open_exam(self.folder), Prints(self.instructor)
            rules = read_scheme(frozen, self.instructor)
            self._read = stamps, Contents(frozen, prints, rules, read_overrides(self.instructor, rules))
        return self._read[1]


def _stamp(path: Path) -> Stamp:
    return (path.stat().st_mtime_ns, path.stat().st_size) if path.exists() else None
