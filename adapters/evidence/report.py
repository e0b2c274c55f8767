"""The report's workbook: a Summary sheet, then a sheet for each part."""

from datetime import datetime, timedelta
from itertools import count
from math import ceil
from typing import Any, BinaryIO

from adapters.evidence.book import ROWS_PER_SHEET, Book, fit_row, open_book
from application.audit.report.report import Report
from application.audit.report.tables import Cell, Part, Table

_NARROWEST, _WIDEST = 11, 48  # a column, in characters
_NOTE_WIDTH = 100
_UNITS = "Times are UTC, and lengths of time are hours:minutes:seconds."


def write_report(report: Report, file: BinaryIO) -> None:
    with open_book(file) as book:
        book.summarise([*report.summary, ("Units", _UNITS)])
        for part in report.parts:
            sheets = _Sheets(book, part)
            for table in part.tables:
                sheets.write(table)


class _Sheets:
    """A part's tables, one below the other, on as many sheets as they need."""

    def __init__(self, book: Book, part: Part) -> None:
        self._book = book
        self._widths = _widths(part)
        self._sheets = (book.sheet(part.title, number, self._widths) for number in count(1))
        self._sheet: Any = next(self._sheets)
        self._line = -1
        self._is_one_table = len(part.tables) == 1

    def write(self, table: Table) -> None:
        book, last_column = self._book, len(table.columns) - 1
        self._next_line(table.title, style=book.title)
        if table.note:
            self._note(table.note)
        self._next_line(*table.columns, style=book.heading)
        if self._is_one_table:
            self._sheet.freeze_panes(self._line + 1, 0)
            self._sheet.repeat_rows(self._line)
            last_line = min(self._line + len(table.rows), ROWS_PER_SHEET - 1)
            self._sheet.autofilter(self._line, 0, last_line, last_column)
        for row in table.rows or [("None.",)]:
            self._next_line(*row)
        self._line += 1

    def _note(self, text: str) -> None:
        self._next_line()
        spare = max(ceil((_NOTE_WIDTH - sum(self._widths)) / _NARROWEST), 0)
        width = sum(self._widths) + spare * 8  # a column that nobody set is narrower still
        fit_row(self._sheet, self._line, [(text, width)])
        last_column = len(self._widths) + spare - 1
        self._sheet.merge_range(self._line, 0, self._line, last_column, text, self._book.note)

    def _next_line(self, *cells: Cell, style: Any = None) -> None:
        self._line += 1
        if self._line >= ROWS_PER_SHEET:
            self._sheet, self._line = next(self._sheets), 0
        if not style:
            fit_row(self._sheet, self._line, zip(cells, self._widths, strict=False))
        for column, cell in enumerate(cells):
            if style:
                self._sheet.write_string(self._line, column, cell, style)
            else:
                self._book.put(self._sheet, self._line, column, cell)


def _widths(part: Part) -> list[int]:
    widths = [_NARROWEST] * max(len(table.columns) for table in part.tables)
    for table in part.tables:
        for row in (table.columns, *table.rows):
            for column, cell in enumerate(row):
                widths[column] = min(max(widths[column], _length(cell) + 3), _WIDEST)
    return widths


def _length(cell: Cell) -> int:
    if isinstance(cell, datetime):
        return len("2026-03-01 14:30:00")
    return 0 if cell is None or isinstance(cell, timedelta) else len(str(cell))
