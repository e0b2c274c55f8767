"""Writes a plain table for a spreadsheet, as CSV or as a workbook. Every cell stays text."""

import csv
import io
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import BinaryIO

from adapters.evidence.book import open_book
from adapters.evidence.files import create_whole
from adapters.evidence.text import csv_cell
from application.ports.tables import AddRow

_COLUMN_WIDTH = 22


@contextmanager
def create_table(file: Path, headings: Sequence[str]) -> Iterator[AddRow]:
    """The `CreateTable` port."""
    write = _as_workbook if file.suffix.lower() == ".xlsx" else _as_csv
    with create_whole(file) as stream, write(stream, headings) as add_row:
        yield add_row


@contextmanager
def _as_csv(stream: BinaryIO, headings: Sequence[str]) -> Iterator[AddRow]:
    # The byte order mark tells Excel that this is UTF-8.
    with io.TextIOWrapper(stream, encoding="utf-8-sig", newline="") as text:
        writer = csv.writer(text)
        writer.writerow(headings)
        yield lambda cells: writer.writerow(map(csv_cell, cells))


@contextmanager
def _as_workbook(stream: BinaryIO, headings: Sequence[str]) -> Iterator[AddRow]:
    with open_book(stream) as book:
        sheet, lines = book.sheet("Rows", 1, [_COLUMN_WIDTH] * len(headings)), count(1)
        for column, heading in enumerate(headings):
            sheet.write_string(0, column, heading, book.heading)
        sheet.freeze_panes(1, 0)

        def add_row(cells: Sequence[str]) -> None:
            line = next(lines)
            for column, cell in enumerate(cells):
                book.put(sheet, line, column, cell or None)

        yield add_row
