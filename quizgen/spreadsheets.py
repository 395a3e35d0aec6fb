"""Write CSV and xlsx files in which text stays text."""

import csv
import io
import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, datetime
from typing import Any

Row = Sequence[Any]
PICTURE_WIDTH = 520
"""In pixels."""
CREATED = datetime(2000, 1, 1, tzinfo=UTC)
"""The date in every workbook, so that the same cells give the same file."""
UNWRITABLE = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")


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
    from xlsxwriter import Workbook

    file = io.BytesIO()
    workbook, text = Workbook(file, {"in_memory": True}), {"num_format": "@"}
    workbook.set_properties({"created": CREATED})
    above = workbook.add_format(text)
    heading = workbook.add_format(text | {"bold": True, "text_wrap": True, "valign": "top"})
    below = workbook.add_format(text | {"text_wrap": True, "valign": "vcenter"}) if pictures else above
    for title, rows in sheets.items():
        sheet = workbook.add_worksheet(title)
        sheet.freeze_panes(header + 1, frozen_columns)
        for n, column in enumerate(zip(*rows[header : header + 50], strict=False)):
            longest = max(len(line) for value in column for line in str(value).split("\n"))
            sheet.set_column(n, n, min(24 if pictures else 60, max(10, longest + 3)))
        if pictures:
            _add_pictures(sheet, pictures[0], header + 1, pictures[1])
        for position, row in enumerate(rows):
            style = above if position < header else heading if position == header else below
            for n, value in enumerate(row):
                if value == "":
                    sheet.write_blank(position, n, None, style)
                elif isinstance(value, str):
                    sheet.write_string(position, n, _cell_text(value), style)
                elif value is not None:
                    sheet.write_number(position, n, value)
    workbook.close()
    return file.getvalue()


def _cell_text(text: str) -> str:
    """Some versions of XlsxWriter take a text that is wrapped in this tag for their own XML."""
    return UNWRITABLE.sub(" ", text) + " " * text.endswith("</r>")


def _add_pictures(sheet: Any, column: int, first_row: int, pictures: Sequence[bytes]) -> None:
    from PIL import Image

    sheet.set_column_pixels(column, column, PICTURE_WIDTH + 7)
    for row, data in enumerate(pictures, first_row):
        width, height = Image.open(io.BytesIO(data)).size
        scale = min(0.5, PICTURE_WIDTH / width)
        sheet.set_row_pixels(row, round(height * scale) + 12)
        sheet.insert_image(row, column, "box.png", {"image_data": io.BytesIO(data), "x_scale": scale, "y_scale": scale})
