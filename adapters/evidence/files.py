"""This module creates the files that people take away: exports, reports and plain tables.

Each file is written whole or not at all, and only its owner may read it.
"""

import csv
import io
import os
import secrets
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from functools import partial
from itertools import count
from pathlib import Path
from typing import BinaryIO

from adapters.evidence.book import open_book
from adapters.evidence.export import csv_cell, write_csv, write_json_lines, write_workbook
from adapters.evidence.report import write_report
from application.audit.export import Export, Format
from application.audit.report.report import Report
from application.audit.rulebook import Rule
from application.errors import SyncError
from application.ports.system import Advance
from application.ports.tables import AddRow

_COLUMN_WIDTH = 22


class Files:
    """This is the `EvidenceFiles` port. It calls `rules` only if a file needs their titles."""

    def __init__(self, rules: Callable[[], list[Rule]]) -> None:
        self._rules = rules

    def create(self, path: Path) -> AbstractContextManager[BinaryIO]:
        return _create_whole(path)

    def write_export(self, export: Export, kind: Format, file: BinaryIO, advance: Advance) -> None:
        match kind:
            case Format.CSV:
                write_csv(export, file, advance)
            case Format.JSONL:
                write_json_lines(export, file, advance)
            case Format.XLSX:
                titles = {rule.id: rule.title for rule in self._rules()}
                write_workbook(export, file, advance, titles)

    def write_report(self, report: Report, file: BinaryIO) -> None:
        write_report(report, file)


@contextmanager
def _create_whole(path: Path) -> Iterator[BinaryIO]:
    """Yields a draft, which takes the file's name only if the block ends without an error."""
    # mkstemp is avoided: on Windows before Python 3.13, it retries a forbidden folder for hours.
    draft = path.parent / f".export-{secrets.token_hex(8)}"
    try:
        with ExitStack() as stack:
            with open(draft, "xb", opener=partial(os.open, mode=0o600)) as file:
                stack.callback(draft.unlink, missing_ok=True)
                yield file
            draft.replace(path)
    except OSError as error:
        raise SyncError(f"{path} cannot be written: {error.strerror}.") from error


# A plain table, in which every cell stays text


@contextmanager
def create_table(file: Path, headings: Sequence[str]) -> Iterator[AddRow]:
    """This is the `CreateTable` port. The file's extension chooses a workbook or CSV."""
    write = _as_workbook if file.suffix.lower() == ".xlsx" else _as_csv
    with _create_whole(file) as stream, write(stream, headings) as add_row:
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
