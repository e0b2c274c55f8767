"""`retention.legal_hold_file`: a list, kept elsewhere, whose claims are held before every run.

It brings back the holds that a restore or a rollback has lost. It only ever adds holds, since a row
that has gone from a spreadsheet may have gone by mistake.
"""

from dataclasses import dataclass
from pathlib import Path

from application.errors import ArgumentError, ErrorLine, SyncError
from application.ports.system import Log
from application.ports.tables import ReadTables
from application.retention.hold_list import HoldList, read_hold_list
from application.views.holds import CurrentHolds
from domain.retention.holds import LegalHold

FILE_REASON = "legal hold file"


@dataclass(frozen=True)
class HoldFile:
    """Each method reads the file anew, and raises SyncError if it is missing or refused."""

    path: Path
    read_tables: ReadTables

    def read(self) -> HoldList:
        try:
            return read_hold_list(self.path, self.read_tables, may_be_empty=True)
        except ArgumentError as error:
            lines = (f"retention.legal_hold_file: {message}" for message in error.messages)
            raise SyncError(*(ErrorLine(line, "legal-hold-file") for line in lines)) from error

    def place(self, holds: CurrentHolds, run: str, account: str, log: Log) -> list[LegalHold]:
        """Returns the new holds. A run saves them, and a dry run does not."""
        listed = self.read()
        for warning in listed.warnings:
            log.warning(warning)
        return holds.place(listed.numbers, run, account, FILE_REASON)
