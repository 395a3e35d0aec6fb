"""Tables with a row a variant and a column a part: the key, and the blank workbook that assistants fill in."""

from collections.abc import Sequence

from quizgen.answers.tables import as_text
from quizgen.classroom.exam import Exam, Variant
from quizgen.classroom.spreadsheets import as_csv, as_xlsx, inert
from quizgen.render.views import points_text

GUIDE = (
    "For each part, type the answer (commas in a row, semicolons between rows), or ok if it equals the key. "
    "Or give a whole question a mark under its score. Pass this file to quizgen grade with --marks."
)


def key_csv(exam: Exam) -> bytes:
    """Questions that are marked by hand have their full score in place of a key."""
    rows = []
    for variant in exam.variants:
        row = {"student": inert(variant.student.id or variant.code), "variant": variant.code}
        for n, record in enumerate(variant.questions, 1):
            key = {"score": str(exam.points[n - 1])} if record.get("by_hand") else record["key"]
            row |= {f"q{n}.{name}": as_text(value) for name, value in key.items()}
        rows.append(row)
    names = dict.fromkeys(name for row in rows for name in row)
    header = sorted(names, key=lambda name: int(name[1 : name.index(".")]) if "." in name else 0)
    return as_csv(
        [header, *([row.get(name, "") for name in header] for row in rows)],
        for_excel=not "".join(row["student"] for row in rows).isascii(),
    )


def entry_workbook(exam: Exam, variants: Sequence[Variant]) -> bytes:
    header = ["student", "name", "variant"]
    for n, (parts, points) in enumerate(zip(exam.parts, exam.points, strict=True), 1):
        if not all(variant.questions[n - 1].get("by_hand") for variant in variants):
            header += [
                f"q{n}.{name}" + (f"\n({chr(97 + k)})" if len(parts) > 1 else "") for k, name in enumerate(parts)
            ]
        header.append(f"q{n}.score\nout of {points_text(points)}")
    rows = [[v.student.id, v.student.name, v.code, *[""] * (len(header) - 3)] for v in variants]
    return as_xlsx({"Answers": [[GUIDE], header, *rows]}, header=1, frozen_columns=3)
