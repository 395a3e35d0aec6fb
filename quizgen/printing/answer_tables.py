"""Tables with a row a variant and a column a part: the key, and the blank workbook that assistants fill in."""

from collections.abc import Sequence

from quizgen.exams.exam import Exam, Variant
from quizgen.exams.key_table import key_cells
from quizgen.papers.points import points_text
from quizgen.spreadsheets import as_csv, as_xlsx, inert

GUIDE = (
    "For each part, type the answer (commas in a row, semicolons between rows), ok if it equals the key, no if it earns "
    "nothing, or - if it is blank. Or give a whole question a mark under its score. Students see the comments. "
    "Pass this file to quizgen grade with --marks."
)


def key_csv(exam: Exam) -> bytes:
    rows = [
        {"student": inert(variant.student.id or variant.code), "variant": variant.code} | key_cells(exam, variant)
        for variant in exam.variants
    ]
    names = dict.fromkeys(name for row in rows for name in row)
    header = sorted(names, key=lambda name: int(name[1 : name.index(".")]) if "." in name else 0)
    return as_csv(
        [header, *([row.get(name, "") for name in header] for row in rows)],
        for_excel=not "".join(row["student"] for row in rows).isascii(),
    )


def entry_workbook(exam: Exam, variants: Sequence[Variant]) -> bytes:
    header, numbers = ["student", "name", "variant"], range(1, len(exam.points) + 1)
    for n in numbers:
        header += [*_part_headings(exam, n), f"q{n}.score\nout of {points_text(exam.points[n - 1])}"]
    header += [f"q{n}.comment" for n in numbers]
    rows = [[v.student.id, v.student.name, v.code, *[""] * (len(header) - 3)] for v in variants]
    return as_xlsx({"Answers": [[GUIDE], header, *rows]}, header=1, frozen_columns=3)


def _part_headings(exam: Exam, number: int) -> list[str]:
    """A calculated part takes its answer. A written one takes its score, unless it is the whole question."""
    parts, headings = exam.parts[number - 1], []
    for k, name in enumerate(parts):
        records = [r for variant in exam.variants if name in (r := variant.questions[number - 1])["key"]]
        if any(name not in record.get("written", ()) for record in records):
            headings.append(f"q{number}.{name}" + (f"\n({chr(97 + k)})" if len(parts) > 1 else ""))
        elif any(len(record["key"]) > 1 for record in records):
            worths = exam.worths(number, name)
            headings.append(f"q{number}.{name}.score" + (f"\nout of {min(worths)}" if len(worths) == 1 else ""))
    return headings
