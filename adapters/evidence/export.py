"""This module writes an export of events as CSV, as JSON Lines or as a workbook.

CSV and JSON Lines end with the summary, so a reader can tell when a file was cut short. The
workbook has a Summary sheet, the events, and the titles of the rules that they cite.
"""

import codecs
import csv
import io
import json
from collections.abc import Mapping
from functools import lru_cache
from itertools import count
from typing import Any, BinaryIO, TextIO

from adapters.evidence.book import ROWS_PER_SHEET, Book, SummarySheet, open_book
from application.audit.export import Export
from application.audit.history import COLUMNS
from application.ports.system import Advance
from application.wording import spreadsheet_text

_TITLE = "Events from the journal of onbase-sync"
_UNKNOWN_RULE = "This release no longer has the rule."
_WIDTHS = {
    "time": 20, "batch": 21, "key_type": 16, "key": 20, "keyword": 23, "prior_value": 16,
    "new_value": 16, "rules": 26, "description": 70, "run": 23,
}  # fmt: skip


# CSV and JSON Lines


def write_csv(export: Export, file: BinaryIO, advance: Advance) -> None:
    # The byte order mark tells Excel that this is UTF-8.
    file.write(codecs.BOM_UTF8)
    text = io.TextIOWrapper(file, encoding="utf-8", newline="")
    try:
        _write_rows(export, text, advance)
    finally:
        text.detach()  # the file is the caller's to close


def _write_rows(export: Export, text: TextIO, advance: Advance) -> None:
    writer = csv.writer(text)
    writer.writerow(COLUMNS)
    for row in export.rows(advance):
        position, time, *others = row.cells()
        writer.writerow([position, time, *map(csv_cell, others)])
    for label, value in export.summary_lines():
        cells = {"event": "Summary", "description": csv_cell(f"{label}: {value}")}
        writer.writerow(map(cells.get, COLUMNS))


def write_json_lines(export: Export, file: BinaryIO, advance: Advance) -> None:
    file.writelines(json.dumps(row.as_json()).encode() + b"\n" for row in export.rows(advance))
    file.write(json.dumps({"event": "Summary", **export.summary()}).encode() + b"\n")


@lru_cache(maxsize=1024)  # most cells repeat one from a few rows before
def csv_cell(cell: str | int | None) -> str | int | None:
    return spreadsheet_text(cell) if isinstance(cell, str) else cell


# The workbook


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
        _write_rules(book, {rule: rule_titles.get(rule, _UNKNOWN_RULE) for rule in sorted(cited)})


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
