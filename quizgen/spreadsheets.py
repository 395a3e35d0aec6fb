"""Write CSV and xlsx files in which text stays text."""

import csv
import io
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

Row = Sequence[Any]
PICTURE_WIDTH = 520
"""In pixels."""


def inert(text: str) -> str:
    """Text that a spreadsheet will not run as a formula."""
    return f"'{text}" if re.match(r"\s*[-+=@]|[\t\r]", text) else text


def as_csv(rows: Iterable[Row], *, for_excel: bool = True) -> bytes:
    """The caller makes users' text `inert`. Excel needs a byte order mark to read UTF-8."""
    file = io.StringIO()
    csv.writer(file).writerows(rows)
    return file.getvalue().encode("utf-8-sig" if for_excel else "utf-8", errors="replace")


def as_xlsx(
    sheets: Mapping[str, Sequence[Row]],
    *,
    header: int = 0,
    frozen_columns: int = 1,
    pictures: tuple[int, Sequence[bytes]] | None = None,
) -> bytes:
    """A workbook in which every string, even an empty one, is a Text cell. `header` is that row's position.

    `pictures` are a column's position, and a PNG to stand in it for each row under the header.
    """
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Alignment, Font
    from openpyxl.utils import get_column_letter

    workbook, beside_picture = Workbook(write_only=True), Alignment(wrap_text=True, vertical="center")
    for title, rows in sheets.items():
        sheet = workbook.create_sheet(title)
        sheet.freeze_panes = f"{get_column_letter(frozen_columns + 1)}{header + 2}"
        for n, column in enumerate(zip(*rows[header : header + 50], strict=False), 1):
            longest = max(len(line) for value in column for line in str(value).split("\n"))
            sheet.column_dimensions[get_column_letter(n)].width = min(24 if pictures else 60, max(10, longest + 3))
        if pictures:
            _add_pictures(sheet, get_column_letter(pictures[0] + 1), header + 2, pictures[1])
        for position, row in enumerate(rows):
            cells = list(row)
            for n, value in enumerate(row):
                if isinstance(value, str):
                    cells[n] = WriteOnlyCell(
                        sheet, re.sub("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]", " ", value) or None
                    )
                    cells[n].number_format, cells[n].data_type = "@", "s" if value else "n"
                    if position == header:
                        cells[n].font, cells[n].alignment = Font(bold=True), Alignment(wrap_text=True, vertical="top")
                    elif pictures and position > header:
                        cells[n].alignment = beside_picture
            sheet.append(cells)
    file = io.BytesIO()
    workbook.save(file)
    return file.getvalue()


def _add_pictures(sheet: Any, column: str, first_row: int, pictures: Sequence[bytes]) -> None:
    from openpyxl.drawing.image import Image

    sheet.column_dimensions[column].width = PICTURE_WIDTH / 7 + 1  # In characters of seven pixels.
    for row, data in enumerate(pictures, first_row):
        image = Image(io.BytesIO(data))
        scale = min(0.5, PICTURE_WIDTH / image.width)
        image.width, image.height = image.width * scale, image.height * scale
        sheet.row_dimensions[row].height = 0.75 * image.height + 9  # In points.
        sheet.add_image(image, f"{column}{row}")
