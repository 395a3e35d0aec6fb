"""Every variant's key as a table of submissions that earns full marks."""

from quizgen.answers.shapes import as_text
from quizgen.exams.exam import Exam, Variant

FILE = "key.csv"


def key_cells(exam: Exam, variant: Variant) -> dict[str, str]:
    """A variant's row, by column. What is marked by hand has its full score in place of a key."""
    cells = {}
    for n, record in enumerate(variant.questions, 1):
        written = record.get("written", [])
        if len(written) == len(record["key"]):
            cells[f"q{n}.score"] = str(exam.points[n - 1])
            continue
        for name, key in record["key"].items():
            cells |= {f"q{n}.{name}.score": "100%"} if name in written else {f"q{n}.{name}": as_text(key)}
    return cells
