"""CSV and JSON Lines. Each ends with its summary, so a file cut short shows."""

import codecs
import csv
import io
import json
from functools import lru_cache
from typing import BinaryIO, TextIO

from application.audit.export import Export
from application.audit.history import COLUMNS
from application.ports.system import Advance
from application.wording import spreadsheet_text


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
        writer.writerow([csv_cell(cell) if isinstance(cell, str) else cell for cell in row.cells()])
    for label, value in export.summary_lines():
        cells = {"event": "Summary", "description": csv_cell(f"{label}: {value}")}
        writer.writerow(map(cells.get, COLUMNS))


def write_json_lines(export: Export, file: BinaryIO, advance: Advance) -> None:
    file.writelines(json.dumps(row.as_json()).encode() + b"\n" for row in export.rows(advance))
    file.write(json.dumps({"event": "Summary", **export.summary()}).encode() + b"\n")


@lru_cache(maxsize=1024)  # most cells repeat one from a few rows before
def csv_cell(text: str) -> str:
    return spreadsheet_text(text)
