"""This module wires the keyword job."""

from typing import Any

from dependency_injector.providers import Factory, Resource, Singleton

from adapters.http.connection import Connection, connect
from adapters.settings.remotes import remote_of
from adapters.wiring import ContainerPart
from adapters.wiring.imaging import ImagingPart
from adapters.wiring.journal import JournalPart
from adapters.wiring.process import ProcessPart
from application.keywords.dispatch import Dispatcher
from application.keywords.lanes import Pacing
from application.keywords.resend import Resend
from application.keywords.run import PreviewKeywords, SyncKeywords
from application.ports.remotes import KeywordService


class KeywordPart(ContainerPart):
    """This provides the run, the dry run and `resend`.

    Each is given a function that connects to OnBase, and calls it after its run has started. The
    journal therefore records a run that failed because OnBase was down.
    """

    def __init__(self, process: ProcessPart, journal: JournalPart, imaging: ImagingPart) -> None:
        super().__init__()
        self._process = process
        self._imaging = imaging
        self.settings = Singleton(lambda: process.settings().keywords(process.ask_environment))
        self.connection: Resource[Connection] = Resource(
            lambda: connect(remote_of(self.settings()))
        )
        self.onbase = Factory(self._onbase)
        self.run = Factory(
            lambda: SyncKeywords(
                runs=journal.runs(),
                imaging=imaging.api(),
                connect_onbase=self.onbase,
                dispatcher=self._dispatcher(),
                decision_settings=self.settings().decision_settings,
                urgent=self.settings().urgent,
                settings=self._for_journal(),
                log=process.log(),
            )
        )
        self.dry_run = Factory(
            lambda: PreviewKeywords(
                open_journal=journal.store().read,
                masking_for=journal.masking_for,
                list_unprocessed=imaging.api().unprocessed,
                connect_onbase=self.onbase,
                decision_settings=self.settings().decision_settings,
                urgent=self.settings().urgent,
                retries=process.retries(),
                log=process.log(),
            )
        )
        self.resend = Factory(
            lambda: Resend(
                runs=journal.runs(),
                open_journal=journal.store().read,
                masking_for=journal.masking_for,
                connect_onbase=self.onbase,
                dispatcher=self._dispatcher(),
                decision_settings=self.settings().decision_settings,
                settings=self._for_journal(),
                log=process.log(),
            )
        )

    def is_configured(self) -> bool:
        return self._process.has_keyword_job()

    def _for_journal(self) -> dict[str, Any]:
        return {
            "imaging": self._imaging.settings().for_journal(),
            "keywords": self.settings().for_journal(),
        }

    def _dispatcher(self) -> Dispatcher:
        s = self.settings()
        pacing = Pacing(s.asynchronous, s.sleep_ms, s.max_in_flight, s.timeout_s)
        return Dispatcher(pacing, self._process.clock(), self._process.shutdown())

    def _onbase(self) -> KeywordService:
        from adapters.onbase.keywords import OnBaseKeywords

        settings = self.settings()
        return OnBaseKeywords(
            self.connection(),
            settings.wsdl_location,
            self._process.retries(),
            username=settings.username or self._process.identity().account,
            asynchronous=settings.asynchronous,
        )
