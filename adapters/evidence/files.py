"""Writes evidence whole or not at all, for its owner's eyes alone."""

import os
import secrets
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import BinaryIO

from adapters.evidence.report import write_report
from adapters.evidence.text import write_csv, write_json_lines
from adapters.evidence.workbook import write_workbook
from application.audit.export import Export, Format
from application.audit.report.report import Report
from application.errors import SyncError
from application.ports.system import Advance

_WRITERS = {Format.CSV: write_csv, Format.JSONL: write_json_lines, Format.XLSX: write_workbook}


class Files:
    @contextmanager
    def create(self, path: Path) -> Iterator[BinaryIO]:
        # Not mkstemp, which on Windows before Python 3.13 tries a forbidden folder for hours.
        draft = path.parent / f".export-{secrets.token_hex(8)}"
        try:
            with ExitStack() as stack:
                with open(draft, "xb", opener=partial(os.open, mode=0o600)) as file:
                    stack.callback(draft.unlink, missing_ok=True)
                    yield file
                draft.replace(path)
        except OSError as error:
            raise SyncError(f"{path} cannot be written: {error.strerror}.") from error

    def write_export(self, export: Export, kind: Format, file: BinaryIO, advance: Advance) -> None:
        _WRITERS[kind](export, file, advance)

    def write_report(self, report: Report, file: BinaryIO) -> None:
        write_report(report, file)
