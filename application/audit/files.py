"""The files that an auditor takes away."""

from contextlib import AbstractContextManager
from pathlib import Path
from typing import BinaryIO, Protocol

from application.audit.export import Export, Format
from application.audit.report.report import Report
from application.ports.system import Advance


class EvidenceFiles(Protocol):
    def create(self, path: Path) -> AbstractContextManager[BinaryIO]:
        """The file appears whole, for its owner alone; after an error, nothing has changed."""

    def write_export(
        self, export: Export, kind: Format, file: BinaryIO, advance: Advance
    ) -> None: ...

    def write_report(self, report: Report, file: BinaryIO) -> None: ...
