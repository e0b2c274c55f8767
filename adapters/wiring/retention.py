"""The retention job. OnBase is connected inside a run, so that its being down is journaled."""

from dependency_injector.providers import Factory, Resource, Singleton

from adapters.http.connection import Connection, connect
from adapters.settings.remotes import remote_of
from adapters.settings.sections import RetentionSection
from adapters.wiring import Part
from adapters.wiring.imaging import ImagingPart
from adapters.wiring.journal import JournalPart
from adapters.wiring.process import ProcessPart
from application.ports.remotes import ArchiveService
from application.retention.dry_run import PreviewRetention
from application.retention.run import ProcessRetention


class RetentionPart(Part):
    def __init__(self, process: ProcessPart, journal: JournalPart, imaging: ImagingPart) -> None:
        super().__init__()
        self._process = process
        self.settings = Singleton(lambda: process.settings().section(RetentionSection))
        self.link: Resource[Connection] = Resource(lambda: connect(remote_of(self.settings())))
        self.onbase = Factory(self._onbase)
        self.run = Factory(
            lambda: ProcessRetention(
                runs=journal.runs(),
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
                due_claims=imaging.api().due_claims,
                connect_onbase=self.onbase,
                batch_size=self.batch_size,
                retries=process.retries(),
                log=process.log(),
            )
        )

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
