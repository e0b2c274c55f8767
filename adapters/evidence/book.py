"""What every workbook shares: a summary sheet, and cells in which text stays text."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from textwrap import wrap
from typing import Any, BinaryIO

from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError

from application.wording import visible

ROWS_PER_SHEET = 1_048_576  # Excel's limit
_LONGEST_CELL = 32_767
_CUT = " [cut at Excel's limit; the JSON Lines export is whole]"
_LARGEST_EXACT = 10**15
_SUMMARY_WIDTH = 90
_LINE_HEIGHT, _TALLEST_ROW = 15, 409


@contextmanager
def open_book(file: BinaryIO, *, has_summary: bool = True) -> Iterator["Book"]:
    try:
        with Workbook(file, {"constant_memory": True, "use_zip64": True}) as workbook:
            yield Book(workbook, has_summary=has_summary)
    except FileCreateError as error:
        raise error.args[0] from error


def fit_row(sheet: Any, line: int, cells: Iterable[tuple[object, int]]) -> None:
    """Takes each value with its width. Not every spreadsheet makes room for wrapped text itself."""
    texts = (wrap(value, width - 3) for value, width in cells if isinstance(value, str))
    if (lines := max(map(len, texts), default=1)) > 1:
        sheet.set_row(line, min(lines * _LINE_HEIGHT, _TALLEST_ROW))


class Book:
    """Each sheet is written from its top down."""

    def __init__(self, workbook: Any, *, has_summary: bool) -> None:
        def style(**details: object) -> Any:
            return workbook.add_format({"valign": "top", "align": "left", **details})

        self._workbook = workbook
        self._summary: Any = workbook.add_worksheet("Summary") if has_summary else None
        self.heading = style(bold=True, bg_color="#DDE5EE", bottom=1, text_wrap=True)
        self.title = style(bold=True, font_size=13)
        self.note = style(font_color="#566173", text_wrap=True)
        self._text = style(num_format="@", text_wrap=True)
        self._number = style(num_format="0")
        self._time = style(num_format="yyyy-mm-dd hh:mm:ss")
        self._duration = style(num_format="[h]:mm:ss")

    def sheet(self, name: str, number: int, widths: Iterable[int]) -> Any:
        sheet = self._workbook.add_worksheet(name if number == 1 else f"{name} {number}")
        for column, width in enumerate(widths):
            sheet.set_column(column, column, width)
        sheet.set_landscape()
        sheet.fit_to_pages(1, 0)
        return sheet

    def summarise(self, lines: Iterable[tuple[str, str]]) -> None:
        self._summary.fit_to_pages(1, 0)
        self._summary.set_column(0, 0, 18)
        self._summary.set_column(1, 1, _SUMMARY_WIDTH)
        for line, (label, text) in enumerate(lines):
            fit_row(self._summary, line, [(text, _SUMMARY_WIDTH)])
            self._summary.write_string(line, 0, label, self.heading)
            self.put(self._summary, line, 1, text)

    def put(self, sheet: Any, line: int, column: int, value: object) -> None:
        if isinstance(value, datetime):
            sheet.write_datetime(line, column, value.replace(tzinfo=None), self._time)
        elif isinstance(value, timedelta):
            sheet.write_number(line, column, value / timedelta(days=1), self._duration)
        elif isinstance(value, int) and abs(value) < _LARGEST_EXACT:
            sheet.write_number(line, column, value, self._number)
        elif value is not None:
            text = visible(str(value))
            if len(text) > _LONGEST_CELL:
                text = text[: _LONGEST_CELL - len(_CUT)] + _CUT
            if text.startswith("<r>"):  # XlsxWriter would take it for its own markup
                sheet.write_rich_string(line, column, text[0], text[1], text[2:], self._text)
            else:
                sheet.write_string(line, column, text, self._text)
