"""Writes an export whole or not at all, for its owner's eyes alone."""

import os
import tempfile
from pathlib import Path

from adapters.evidence.text import write_csv, write_json_lines
from adapters.evidence.workbook import write_workbook
from application.audit.export import Export, Format
from application.errors import SyncError
from application.ports.system import Advance

_WRITERS = {Format.CSV: write_csv, Format.JSONL: write_json_lines, Format.XLSX: write_workbook}


def write_evidence(export: Export, format_: Format, path: Path, advance: Advance) -> None:
    try:
        handle, draft = tempfile.mkstemp(dir=path.parent, prefix=".export-")  # mode 0600
        try:
            with os.fdopen(handle, "wb") as file:
                _WRITERS[format_](export, file, advance)
            Path(draft).replace(path)
        finally:
            Path(draft).unlink(missing_ok=True)
    except OSError as error:
        raise SyncError(f"{path} cannot be written: {error.strerror}.") from error
