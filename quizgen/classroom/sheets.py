"""Read CSV, TSV and xlsx files as rows of text, and find the header among them."""

import csv
import io
import re
import unicodedata
import warnings
import zipfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, time, timedelta
from itertools import islice
from typing import Any

from quizgen.errors import InputError
from quizgen.files import MEGABYTE

LARGEST_FILE = 50
LARGEST_UNPACKED = 300
"""In megabytes."""
MOST_ROWS = 20_000
MOST_COLUMNS = 2000
MOST_TITLE_ROWS = 30

JOINERS = "\u200c\u200d"
"""Invisible, but part of how some names are spelt."""

Rows = list[list[str]]


class DateText(str):
    """A cell that the spreadsheet holds as a date or a time."""


@dataclass(frozen=True)
class Table:
    """The header, and each row under it that is not empty, with its number in the file."""

    sheet: str
    header: list[str]
    rows: list[tuple[int, list[str]]]


def read_tables(data: bytes, fit: Callable[[Sequence[str]], int]) -> list[Table]:
    """The table of each sheet that has one. `fit` counts the columns that it knows in a header: 0 if it is none."""
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError("this is an old .xls or a password-protected workbook; save it as .xlsx or CSV")
    if data.startswith(b"PK"):
        return [table for name, rows in _sheets(data) if (table := _table(name, rows, fit))]
    from charset_normalizer import from_bytes

    decoded = from_bytes(data, cp_isolation=["utf_8", "utf_16", "gb18030", "cp1252"], threshold=1).best()
    if decoded is None:
        raise InputError("this is neither text nor an xlsx workbook")
    text = str(decoded).removeprefix("\ufeff")
    fits = {separator: max(map(fit, _records(text, separator, MOST_TITLE_ROWS)), default=0) for separator in ",\t;|"}
    table = _table("", _records(text, max(fits, key=fits.__getitem__), MOST_ROWS + 1, strict=True), fit)
    return [table] if table else []


def _records(text: str, separator: str, limit: int, *, strict: bool = False) -> Rows:
    reader = csv.reader(io.StringIO(text.replace("\0", ""), newline=""), delimiter=separator, skipinitialspace=True)
    try:
        rows = list(islice(reader, limit))
    except csv.Error as error:
        if strict:
            raise InputError(f"this cannot be read as CSV: {error}", f"line {reader.line_num}") from None
        return []
    if strict and rows and rows[-1] and rows[-1][-1].count("\n") > 1 and text.count('"') % 2:
        raise InputError("a quotation mark is opened and never closed", f"row {len(rows)}")
    return rows


def _table(sheet: str, rows: Rows, fit: Callable[[Sequence[str]], int]) -> Table | None:
    fits = [fit(row) for row in rows[:MOST_TITLE_ROWS]]
    if not any(fits):
        return None
    if len(rows) > MOST_ROWS or max(map(len, rows)) > MOST_COLUMNS:
        raise InputError(f"a table may have {MOST_ROWS} rows and {MOST_COLUMNS} columns at most")
    top = fits.index(max(fits))
    header = [cleaned(cell) for cell in rows[top]]
    body = [(number, row + [""] * (len(header) - len(row))) for number, row in enumerate(rows[top + 1 :], top + 2)]
    return Table(
        sheet,
        header,
        [(n, row) for n, row in body if any(cell.strip(" \t\r\n\xa0\x1a`-=") for cell in row) and row != rows[top]],
    )


def cleaned(text: str) -> str:
    """Text on one line, without invisible characters or the apostrophe that guards a cell against Excel."""
    visible = "".join(
        c for c in " ".join(text.split()) if c in JOINERS or unicodedata.category(c) not in ("Cc", "Cf", "Cs")
    )
    return unicodedata.normalize("NFC", re.sub(r"""^="(.*)"$|^'(?=[-+=@\d])""", r"\1", visible.strip()))


def open_zip(data: bytes) -> zipfile.ZipFile:
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
    except (zipfile.BadZipFile, ValueError, OSError, NotImplementedError):
        raise InputError("this zip or xlsx file is damaged") from None
    if sum(member.file_size for member in archive.infolist()) > LARGEST_UNPACKED * MEGABYTE:
        raise InputError(f"unpacked, this is larger than the limit of {LARGEST_UNPACKED} MB")
    return archive


def _sheets(data: bytes) -> Iterator[tuple[str, Rows]]:
    if "xl/workbook.xml" not in open_zip(data).namelist():
        raise InputError("this is not an xlsx workbook; save it as .xlsx or CSV")
    written = _cells(data, computed=False)
    has_formulas = any(text.startswith("=") for rows in written.values() for row in rows for text in row)
    computed = _cells(data, computed=True) if has_formulas else written
    for name, rows in written.items():
        pairs = [zip(row, results, strict=True) for row, results in zip(rows, computed[name], strict=True)]
        yield name, [[_meant(text, result) for text, result in row] for row in pairs]


def _meant(text: str, result: str) -> str:
    """What was typed, where Excel took an answer such as -x1+1 for a formula; else the formula's result."""
    return text if not text.startswith("=") else result if result and not result.startswith("#") else text[1:]


def _cells(data: bytes, *, computed: bool) -> dict[str, Rows]:
    from openpyxl import load_workbook

    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # About styles and extensions, which do not matter here.
            sheets = load_workbook(io.BytesIO(data), read_only=True, data_only=computed).worksheets
            for sheet in sheets:
                sheet.reset_dimensions()
            return {
                sheet.title: _trimmed(
                    [[_text(cell) for cell in row[: MOST_COLUMNS + 1]] for row in islice(sheet.rows, 3 * MOST_ROWS)]
                )
                for sheet in sheets
            }
    except Exception as error:  # openpyxl raises whatever its XML parser does.
        raise InputError(f"this workbook is damaged ({type(error).__name__})") from None


def _trimmed(rows: Rows) -> Rows:
    return rows if len(rows) <= MOST_ROWS or any(map(any, rows[MOST_ROWS:])) else rows[:MOST_ROWS]


def _text(cell: Any) -> str:
    value = cell.value
    if isinstance(value, date | time | timedelta):
        return DateText(value)
    if isinstance(value, bool) or not isinstance(value, int | float):
        return "" if value is None else str(value)
    if value == int(value) and abs(value) < 1e21:
        return str(int(value)).zfill(len(cell.number_format) if re.fullmatch("0+", cell.number_format) else 0)
    return f"{value:.15g}"
