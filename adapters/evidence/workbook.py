"""An export's workbook: a Summary sheet, the events, and the titles of the rules that they cite."""

from collections.abc import Mapping
from itertools import count
from typing import Any, BinaryIO

from adapters.evidence.book import ROWS_PER_SHEET, Book, SummarySheet, open_book
from application.audit.export import Export
from application.audit.history import COLUMNS
from application.ports.system import Advance

_TITLE = "Events from the journal of onbase-sync"
_RETIRED = "This release no longer has the rule."
_WIDTHS = {
    "time": 20, "batch": 21, "key_type": 16, "key": 20, "keyword": 23, "prior_value": 16,
    "new_value": 16, "rules": 26, "description": 70, "run": 23,
}  # fmt: skip


def write_workbook(
    export: Export, file: BinaryIO, advance: Advance, rule_titles: Mapping[str, str]
) -> None:
    with open_book(file) as book:
        summary, cited = SummarySheet(book, _TITLE), set[str]()
        sheets = (_event_sheet(book, number) for number in count(1))
        sheet, line = next(sheets), 1
        for row in export.rows(advance):
            if line == ROWS_PER_SHEET:
                sheet, line = next(sheets), 1
            for column, (name, value) in enumerate(zip(COLUMNS, row.cells(), strict=True)):
                book.put(sheet, line, column, row.time if name == "time" else value)
            sheet.autofilter(0, 0, line, len(COLUMNS) - 1)
            cited.update(row.rules)
            line += 1
        summary.add(export.summary_lines())
        _write_rules(book, {rule: rule_titles.get(rule, _RETIRED) for rule in sorted(cited)})


def _write_rules(book: Book, titles: Mapping[str, str]) -> None:
    sheet = book.sheet("Rules", 1, (16, 100))
    sheet.write_row(0, 0, ("rule", "title"), book.heading)
    for line, (rule, title) in enumerate(titles.items(), start=1):
        book.put(sheet, line, 0, rule)
        book.put(sheet, line, 1, title)


def _event_sheet(book: Book, number: int) -> Any:
    sheet = book.sheet("Events", number, [_WIDTHS.get(name, 12) for name in COLUMNS])
    for column, name in enumerate(COLUMNS):
        sheet.write_string(0, column, "time (UTC)" if name == "time" else name, book.heading)
    sheet.freeze_panes(1, 0)
    sheet.repeat_rows(0)
    return sheet
