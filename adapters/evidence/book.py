"""This module has what every workbook shares: the styles, a Summary sheet, and safe cells.

Text is always written as text, so a value such as `=1+1` or `007` is never taken for a formula or a
number.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime, timedelta
from textwrap import wrap
from typing import Any, BinaryIO

from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError

from application.audit.report.tables import text_of
from application.wording import visible

ROWS_PER_SHEET = 1_048_576  # Excel's limit
_LONGEST_CELL = 32_767
_CUT = " [cut at Excel's limit; the JSON Lines export is whole]"
_LARGEST_EXACT = 10**15
_LINE_HEIGHT, _TALLEST_ROW = 15, 409
_WIDEST_PORTRAIT = 120  # in characters; a wider sheet is printed in landscape
_FOOTER = "&L&A&RPage &P of &N"  # the sheet's name on the left

_LABEL_WIDTH, _TEXT_WIDTH = 30, 90  # the Summary's two columns, in characters
_TO_SIGN = f"Name {'_' * 26}   Signature {'_' * 26}   Date {'_' * 12}"


@contextmanager
def open_book(file: BinaryIO) -> Iterator["Book"]:
    try:
        with Workbook(file, {"constant_memory": True, "use_zip64": True}) as workbook:
            yield Book(workbook)
    except FileCreateError as error:
        raise error.args[0] from error


def fit_row(sheet: Any, line: int, cells: Iterable[tuple[object, int]]) -> None:
    """Makes a row tall enough for its wrapped text, which not every spreadsheet does by itself.

    `cells` gives each value with its column's width.
    """
    texts = (wrap(value, width - 3) for value, width in cells if isinstance(value, str))
    if (lines := max(map(len, texts), default=1)) > 1:
        sheet.set_row(line, min(lines * _LINE_HEIGHT, _TALLEST_ROW))


class Book:
    """This is a workbook being written. To save memory, each sheet is written from the top down."""

    def __init__(self, workbook: Any) -> None:
        def style(**details: object) -> Any:
            return workbook.add_format({"valign": "top", "align": "left", **details})

        self._workbook = workbook
        self.title = style(bold=True, font_size=14)
        self.heading = style(bold=True, bg_color="#DDE5EE", bottom=1, text_wrap=True)
        self.note = style(font_color="#566173", text_wrap=True)
        self.text = style(num_format="@", text_wrap=True)
        self.strong = style(num_format="@", text_wrap=True, bold=True)
        self._number = style(num_format="0")
        self._time = style(num_format="yyyy-mm-dd hh:mm:ss")

    def sheet(self, name: str, number: int, widths: Sequence[int]) -> Any:
        """`number` counts from 1, for a table that takes several sheets."""
        sheet = self._workbook.add_worksheet(name if number == 1 else f"{name} {number}")
        for column, width in enumerate(widths):
            sheet.set_column(column, column, width)
        if sum(widths) > _WIDEST_PORTRAIT:
            sheet.set_landscape()
        sheet.set_margins(left=0.4, right=0.4)
        sheet.fit_to_pages(1, 0)
        sheet.set_footer(_FOOTER)
        return sheet

    def put(self, sheet: Any, line: int, column: int, value: object, style: Any = None) -> None:
        """Writes one cell according to its value's type. `style` applies only to text."""
        if isinstance(value, datetime):
            sheet.write_datetime(line, column, value.replace(tzinfo=None), self._time)
        elif isinstance(value, int) and abs(value) < _LARGEST_EXACT:
            sheet.write_number(line, column, value, self._number)
        elif value is not None:
            # No number format shows a length of time in days and hours: "d" is a day of the month.
            text = text_of(value) if isinstance(value, timedelta) else visible(str(value))
            if len(text) > _LONGEST_CELL:
                text = text[: _LONGEST_CELL - len(_CUT)] + _CUT
            style = style or self.text
            if text.startswith("<r>"):  # XlsxWriter would take it for its own markup
                sheet.write_rich_string(line, column, text[0], text[1], text[2:], style)
            else:
                sheet.write_string(line, column, text, style)


class SummarySheet:
    """This is a workbook's first sheet: a title, and then lines with a label and a text."""

    def __init__(self, book: Book, title: str) -> None:
        self._book = book
        self._sheet = book.sheet("Summary", 1, (_LABEL_WIDTH, _TEXT_WIDTH))
        self._sheet.hide_gridlines(2)
        self._sheet.write_string(0, 0, title, book.title)
        self._line = 1

    def add(self, lines: Iterable[tuple[str, str]], *, is_strong: bool = False) -> None:
        book, sheet = self._book, self._sheet
        for label, text in lines:
            self._line += 1
            fit_row(sheet, self._line, [(label, _LABEL_WIDTH), (text, _TEXT_WIDTH)])
            book.put(sheet, self._line, 0, label, book.heading)
            book.put(sheet, self._line, 1, text, book.strong if is_strong else None)

    def skip_line(self) -> None:
        self._line += 1

    def add_place_to_sign(self, role: str) -> None:
        self._line += 2
        self._sheet.write_string(self._line, 0, role, self._book.strong)
        self._sheet.write_string(self._line, 1, _TO_SIGN)
