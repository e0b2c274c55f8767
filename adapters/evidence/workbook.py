"""A workbook: a Summary sheet, then the events on as many sheets as they need."""

from datetime import datetime
from typing import Any, BinaryIO

from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError

from application.audit.export import Export
from application.audit.history import COLUMNS
from application.ports.system import Advance
from application.wording import visible

ROWS_PER_SHEET = 1_048_576  # Excel's limit, with the heading
_LONGEST_CELL = 32_767
_CUT = " [cut at Excel's limit; the JSON Lines export is whole]"
_LARGEST_EXACT = 10**15
_WIDTHS = {
    "time": 20, "batch": 21, "key_type": 16, "key": 20, "keyword": 23, "prior_value": 16,
    "new_value": 16, "rules": 26, "description": 70, "run": 23,
}  # fmt: skip


def write_workbook(export: Export, file: BinaryIO, advance: Advance) -> None:
    try:
        with Workbook(file, {"constant_memory": True, "use_zip64": True}) as book:
            _Writer(book).write(export, advance)
    except FileCreateError as error:
        raise error.args[0] from error


class _Writer:
    def __init__(self, book: Any) -> None:
        self._book = book
        self._heading = book.add_format({"bold": True, "bg_color": "#DDE5EE", "bottom": 1})
        self._text = book.add_format({"num_format": "@", "valign": "top", "text_wrap": True})
        self._number = book.add_format({"num_format": "0", "valign": "top", "align": "left"})
        self._time = book.add_format({"num_format": "yyyy-mm-dd hh:mm:ss", "valign": "top"})

    def write(self, export: Export, advance: Advance) -> None:
        summary = self._book.add_worksheet("Summary")
        sheet, line = self._event_sheet(), 1
        for row in export.rows(advance):
            if line == ROWS_PER_SHEET:
                sheet, line = self._event_sheet(), 1
            for column, (name, value) in enumerate(zip(COLUMNS, row.cells(), strict=True)):
                self._put(sheet, line, column, row.time if name == "time" else value)
            sheet.autofilter(0, 0, line, len(COLUMNS) - 1)
            line += 1

        summary.fit_to_pages(1, 0)
        summary.set_column(0, 0, 18)
        summary.set_column(1, 1, 90)
        for line, (label, text) in enumerate(export.summary_lines()):
            summary.write_string(line, 0, label, self._heading)
            self._put(summary, line, 1, text)

    def _event_sheet(self) -> Any:
        number = len(self._book.worksheets())
        sheet = self._book.add_worksheet("Events" if number == 1 else f"Events {number}")
        for column, name in enumerate(COLUMNS):
            sheet.set_column(column, column, _WIDTHS.get(name, 12))
            sheet.write_string(0, column, "time (UTC)" if name == "time" else name, self._heading)
        sheet.freeze_panes(1, 0)
        sheet.repeat_rows(0)
        sheet.set_landscape()
        sheet.fit_to_pages(1, 0)
        return sheet

    def _put(self, sheet: Any, line: int, column: int, value: object) -> None:
        if isinstance(value, datetime):
            sheet.write_datetime(line, column, value.replace(tzinfo=None), self._time)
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
