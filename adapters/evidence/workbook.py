"""An export's workbook: a Summary sheet, then the events on as many sheets as they need."""

from itertools import count
from typing import Any, BinaryIO

from adapters.evidence.book import ROWS_PER_SHEET, Book, open_book
from application.audit.export import Export
from application.audit.history import COLUMNS
from application.ports.system import Advance

_WIDTHS = {
    "time": 20, "batch": 21, "key_type": 16, "key": 20, "keyword": 23, "prior_value": 16,
    "new_value": 16, "rules": 26, "description": 70, "run": 23,
}  # fmt: skip


def write_workbook(export: Export, file: BinaryIO, advance: Advance) -> None:
    with open_book(file) as book:
        sheets = (_event_sheet(book, number) for number in count(1))
        sheet, line = next(sheets), 1
        for row in export.rows(advance):
            if line == ROWS_PER_SHEET:
                sheet, line = next(sheets), 1
            for column, (name, value) in enumerate(zip(COLUMNS, row.cells(), strict=True)):
                book.put(sheet, line, column, row.time if name == "time" else value)
            sheet.autofilter(0, 0, line, len(COLUMNS) - 1)
            line += 1
        book.summarise(export.summary_lines())


def _event_sheet(book: Book, number: int) -> Any:
    sheet = book.sheet("Events", number, (_WIDTHS.get(name, 12) for name in COLUMNS))
    for column, name in enumerate(COLUMNS):
        sheet.write_string(0, column, "time (UTC)" if name == "time" else name, book.heading)
    sheet.freeze_panes(1, 0)
    sheet.repeat_rows(0)
    return sheet
