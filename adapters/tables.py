"""This module reads a CSV file or an .xlsx workbook into rows of text."""

import csv
import io
import json
import re
import warnings
from collections.abc import Callable, Iterator
from contextlib import closing
from datetime import datetime, time
from itertools import islice
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from application.errors import ArgumentError
from application.ports.tables import FileRow, Table
from domain.text import trim

MOST_MB = 10
MOST_UNPACKED_MB = 50
MOST_ROWS = 100_000
MOST_CELLS = 1_000_000

_SEPARATORS = ",;\t"
_LINES_SAMPLED = 1000
_ZIP_SIGNATURE = b"PK\x03\x04"
_EXACT_BELOW = 10**15  # a spreadsheet keeps 15 digits of a number
_KEPT_AS_TEXT = re.compile(r"""="([^"]*)"|'(.*?)'?""")  # Excel's two ways to keep a leading zero


def read_tables(file: Path, is_heading: Callable[[str], bool]) -> list[Table]:
    """This is the `ReadTables` port."""
    try:
        with file.open("rb") as stream:
            data = stream.read(MOST_MB * 10**6 + 1)
    except OSError as error:
        raise ArgumentError(f"{file} cannot be read: {error.strerror}.") from error
    if len(data) > MOST_MB * 10**6:
        raise _too_large(file, f"{MOST_MB} MB")

    tables = _Tables(file)
    if data.startswith(_ZIP_SIGNATURE):
        _read_workbook(data, tables)
    else:
        _read_text(data, is_heading, tables)
    return list(tables.by_sheet.values())


class _Tables:
    """This collects the rows that are not empty, and refuses the file once there are too many."""

    def __init__(self, file: Path) -> None:
        self.file = file
        self.by_sheet: dict[str, Table] = {}
        self._rows = self._cells = 0

    def add(self, place: str, texts: list[str], sheet: str = "") -> None:
        self._cells += len(texts)
        if self._cells > MOST_CELLS:
            raise _too_large(self.file, f"{MOST_CELLS:,} cells")
        cells = tuple(map(_unwrapped, texts))
        if any(cells):
            self._rows += 1
            if self._rows > MOST_ROWS:
                raise _too_large(self.file, f"{MOST_ROWS:,} rows")
            multi_line = tuple(text for text in texts if "\n" in text or "\r" in text)
            self.by_sheet.setdefault(sheet, []).append(FileRow(place, cells, multi_line))


def _too_large(file: Path, limit: str) -> ArgumentError:
    return ArgumentError(
        f"{file} is over the limit of {limit}. Remove the columns that are not needed, or split it."
    )


def _unwrapped(text: str) -> str:
    match = _KEPT_AS_TEXT.fullmatch(trim(text))
    return trim(match[1] or match[2] if match else text)


# Text


def _read_text(data: bytes, is_heading: Callable[[str], bool], tables: _Tables) -> None:
    text = data.decode(json.detect_encoding(data), "replace")
    if "\0" in text:
        raise ArgumentError(
            f"{tables.file} is neither text nor an .xlsx workbook. Save it as one of those, "
            "without a password."
        )
    reader = csv.reader(
        io.StringIO(text, newline=""),
        delimiter=_separator(text, is_heading),
        skipinitialspace=True,
        strict=True,  # or a quotation mark that is never closed would swallow the later lines
    )
    line = 1
    try:
        for texts in reader:
            if texts:
                tables.add(f"line {line}", texts)
            line = reader.line_num + 1
    except csv.Error as error:
        raise ArgumentError(
            f"{tables.file}, line {line}: a quotation mark is misplaced, or a cell is far too long "
            f"({error})."
        ) from error


def _separator(text: str, is_heading: Callable[[str], bool]) -> str:
    """Picks the separator that divides the row of headings, or else the one that is used most."""
    lines = list(islice(io.StringIO(text[:100_000], newline=""), _LINES_SAMPLED))

    def fit(separator: str) -> tuple[int, int]:
        rows = (line.split(separator) for line in lines)
        headings = (row for row in rows if any(is_heading(cell.strip('"\r\n ')) for cell in row))
        return max(map(len, headings), default=0), text.count(separator)

    return max(_SEPARATORS, key=fit)


# Workbooks


def _read_workbook(data: bytes, tables: _Tables) -> None:
    try:
        with ZipFile(io.BytesIO(data)) as archive:
            if sum(part.file_size for part in archive.infolist()) > MOST_UNPACKED_MB * 10**6:
                raise _too_large(tables.file, f"{MOST_UNPACKED_MB} MB when it is unpacked")
        with warnings.catch_warnings(action="ignore"):  # about formatting, which is not read
            _read_sheets(data, tables)
    except ArgumentError:
        raise
    except Exception as error:  # openpyxl passes on whatever a damaged part makes it raise
        raise ArgumentError(
            f"{tables.file} is not a whole .xlsx workbook ({error}). Save it again as .xlsx or CSV."
        ) from error


def _read_sheets(data: bytes, tables: _Tables) -> None:
    """Hidden sheets, rows and columns are read like any others.

    openpyxl gives either the formulas or their saved results, so the workbook is read twice.
    """
    from openpyxl import load_workbook  # slow to import, and most lists are text

    with (
        closing(load_workbook(io.BytesIO(data), read_only=True, data_only=True)) as results,
        closing(load_workbook(io.BytesIO(data), read_only=True)) as formulas,
    ):
        for sheet, twin in zip(results.worksheets, formulas.worksheets, strict=True):
            for number, rows in enumerate(zip(_rows(sheet), _rows(twin), strict=True), start=1):
                place = f'sheet "{sheet.title}", row {number}'
                tables.add(place, list(map(_text_of, *rows)), sheet.title)


def _rows(sheet: Any) -> Iterator[Any]:
    sheet.reset_dimensions()  # some programs state too small a size, which would hide later rows
    yield from sheet.iter_rows()


def _text_of(result: Any, formula: Any) -> str:
    value = result.value
    if value is None:
        # A formula that no spreadsheet has calculated must not pass for an empty cell.
        is_uncalculated = formula.data_type == "f" and result.data_type == "n"
        return str(formula.value) if is_uncalculated else ""
    if isinstance(value, datetime) and value.time() == time.min:
        return value.date().isoformat()
    if type(value) in (int, float):
        # Excel takes a typed 5000012E1 for a number, and shows it in this way.
        if abs(value) >= _EXACT_BELOW or "E+" in result.number_format:
            return f"{value:.2E}"
        return str(int(value) if value == int(value) else value)
    return str(value)
