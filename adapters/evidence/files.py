"""Writes evidence whole or not at all, for its owner's eyes alone."""

import os
import secrets
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import BinaryIO

from adapters.evidence.report import write_report
from adapters.evidence.text import write_csv, write_json_lines
from adapters.evidence.workbook import write_workbook
from application.audit.export import Export, Format
from application.audit.report.report import Report
from application.audit.rulebook import Rule
from application.errors import SyncError
from application.ports.system import Advance


class Files:
    """The `EvidenceFiles` port. `rules` is called only for a file that shows their titles."""

    def __init__(self, rules: Callable[[], list[Rule]]) -> None:
        self._rules = rules

    def create(self, path: Path) -> AbstractContextManager[BinaryIO]:
        return create_whole(path)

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
def create_whole(path: Path) -> Iterator[BinaryIO]:
    """The file appears only if the block ends well."""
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
