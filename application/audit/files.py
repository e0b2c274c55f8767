"""The port through which exports and reports are written to files."""

from contextlib import AbstractContextManager
from pathlib import Path
from typing import BinaryIO, Protocol

from application.audit.export import Export, Format
from application.audit.report.report import Report
from application.ports.system import Advance


class EvidenceFiles(Protocol):
    """Writes the files that an auditor takes away."""

    def create(self, path: Path) -> AbstractContextManager[BinaryIO]:
        """Opens a file that only its owner can read. It appears whole or, after an error, never."""

    def write_export(
        self, export: Export, kind: Format, file: BinaryIO, advance: Advance
    ) -> None: ...

    def write_report(self, report: Report, file: BinaryIO) -> None: ...
