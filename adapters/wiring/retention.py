"""This module wires the retention job."""

from datetime import date
from pathlib import Path

from dependency_injector.providers import Factory, Resource, Singleton

from adapters.http.connection import Connection, connect
from adapters.settings.remotes import remote_of
from adapters.settings.sections import RetentionSection
from adapters.tables import read_tables
from adapters.wiring import ContainerPart
from adapters.wiring.imaging import ImagingPart
from adapters.wiring.journal import JournalPart
from adapters.wiring.process import ProcessPart
from application.operations.legal_holds import ChangeLegalHolds
from application.ports.remotes import ArchiveService
from application.retention.hold_list import HoldFile, HoldList, read_hold_list
from application.retention.plan import Planner
from application.retention.preview import PreviewRetention
from application.retention.queued_renumberings import QueuedRenumberings
from application.retention.run import ProcessRetention


class RetentionPart(ContainerPart):
    """This provides the run, the dry run and the legal holds.

    As in the keyword job, OnBase is connected only after the run has started.
    """

    def __init__(self, process: ProcessPart, journal: JournalPart, imaging: ImagingPart) -> None:
        super().__init__()
        self._process = process
        self.settings = Singleton(lambda: process.settings().section(RetentionSection))
        self.connection: Resource[Connection] = Resource(
            lambda: connect(remote_of(self.settings()))
        )
        self.onbase = Factory(self._onbase)
        self.planner = Factory(
            lambda: Planner(
                self.settings().max_claims,
                QueuedRenumberings(imaging.api(), process.has_keyword_job, process.retries()),
                process.shutdown(),
            )
        )
        self.legal_holds = Factory(
            lambda: ChangeLegalHolds(journal.runs(), self.hold_file, journal.trust(), process.log())
        )
        self.run = Factory(
            lambda: ProcessRetention(
                runs=journal.runs(),
                planner=self.planner(),
                hold_file=self.hold_file(),
                imaging=imaging.api(),
                connect_onbase=self.onbase,
                batch_size=self.batch_size,
                audit_user=self.settings().audit_user,
                settings={
                    "imaging": imaging.settings().for_journal(),
                    "retention": self.settings().for_journal(),
                },
                log=process.log(),
                shutdown=process.shutdown(),
            )
        )
        self.dry_run = Factory(
            lambda: PreviewRetention(
                open_journal=journal.store().read,
                planner=self.planner(),
                hold_file=self.hold_file(),
                due_claims=imaging.api().due_claims,
                connect_onbase=self.onbase,
                batch_size=self.batch_size,
                retries=process.retries(),
                log=process.log(),
            )
        )

    def is_configured(self) -> bool:
        return self._process.settings().has(RetentionSection)

    def today(self) -> date:
        """Returns the date on this computer's clock, in its own time zone."""
        return self._process.clock().now().astimezone().date()

    def check(self, today: date) -> str:
        return self.dry_run().check(today)

    def hold_file(self) -> HoldFile | None:
        path = self.settings().legal_hold_file if self.is_configured() else None
        return HoldFile(path, read_tables) if path else None

    def hold_list(self, file: Path) -> HoldList:
        return read_hold_list(file, read_tables)

    def batch_size(self) -> str:
        return self._process.settings().batch_size(self._process.ask_environment)

    def _onbase(self) -> ArchiveService:
        from adapters.onbase.archive import OnBaseArchive

        settings = self.settings()
        return OnBaseArchive(
            self.connection(),
            settings.wsdl_location,
            self._process.retries(),
            claim_keyword=settings.claim_keyword,
            fixed_keywords=settings.keywords,
        )
