"""Writes an export whole or not at all, for its owner's eyes alone."""

import os
import secrets
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import BinaryIO

from adapters.evidence.text import write_csv, write_json_lines
from adapters.evidence.workbook import write_workbook
from application.audit.export import Export, Format
from application.errors import SyncError
from application.ports.system import Advance

_WRITERS = {Format.CSV: write_csv, Format.JSONL: write_json_lines, Format.XLSX: write_workbook}


def write_evidence(export: Export, format_: Format, path: Path, advance: Advance) -> None:
    with whole_file(path) as file:
        _WRITERS[format_](export, file, advance)


@contextmanager
def whole_file(path: Path) -> Iterator[BinaryIO]:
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
