"""The retention job. OnBase is connected inside a run, so that its being down is journaled."""

from datetime import date
from pathlib import Path

from dependency_injector.providers import Factory, Resource, Singleton

from adapters.http.connection import Connection, connect
from adapters.settings.remotes import remote_of
from adapters.settings.sections import RetentionSection
from adapters.tables import read_tables
from adapters.wiring import Part
from adapters.wiring.imaging import ImagingPart
from adapters.wiring.journal import JournalPart
from adapters.wiring.process import ProcessPart
from application.operations.legal_holds import ChangeLegalHolds
from application.ports.remotes import ArchiveService
from application.retention.check import check_next_run
from application.retention.dry_run import PreviewRetention
from application.retention.hold_list import HoldList, read_hold_list
from application.retention.plan import Planner
from application.retention.run import ProcessRetention


class RetentionPart(Part):
    def __init__(self, process: ProcessPart, journal: JournalPart, imaging: ImagingPart) -> None:
        super().__init__()
        self._process, self._journal, self._imaging = process, journal, imaging
        self.settings = Singleton(lambda: process.settings().section(RetentionSection))
        self.link: Resource[Connection] = Resource(lambda: connect(remote_of(self.settings())))
        self.onbase = Factory(self._onbase)
        self.planner = Factory(lambda: Planner(self.settings().max_claims, process.shutdown()))
        self.legal_holds = Factory(
            lambda: ChangeLegalHolds(
                journal.runs(), journal.store().read, journal.trust(), process.log()
            )
        )
        self.run = Factory(
            lambda: ProcessRetention(
                runs=journal.runs(),
                planner=self.planner(),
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
        """On this computer's clock, in its own time zone."""
        return self._process.clock().now().astimezone().date()

    def check(self, today: date) -> str:
        due_claims, open_journal = self._imaging.api().due_claims, self._journal.store().read
        return check_next_run(self.planner(), due_claims, open_journal, today)

    def hold_list(self, file: Path) -> HoldList:
        return read_hold_list(file, read_tables)

    def batch_size(self) -> str:
        return self._process.settings().batch_size(self._process.ask_environment)

    def _onbase(self) -> ArchiveService:
        from adapters.onbase.archive import OnBaseArchive

        settings = self.settings()
        return OnBaseArchive(
            self.link(),
            settings.wsdl_location,
            self._process.retries(),
            claim_keyword=settings.claim_keyword,
            fixed_keywords=settings.keywords,
        )
