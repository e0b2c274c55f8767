"""This module wires the commands that read OnBase back."""

from contextlib import AbstractContextManager

from dependency_injector.providers import Factory, Singleton

from adapters.settings.remotes import hyland_secrets, remote_of
from adapters.settings.sections import ReadBackSection
from adapters.tables import read_tables
from adapters.wiring import ContainerPart
from adapters.wiring.journal import JournalPart
from adapters.wiring.keywords import KeywordPart
from adapters.wiring.process import ProcessPart
from application.errors import SettingsError
from application.keywords.confirm.run import Confirm
from application.keywords.documents import check_documents
from application.keywords.reconcile.run import Reconcile
from application.ports.remotes import Documents


class ReadBackPart(ContainerPart):
    """This provides `confirm` and `reconcile`, which sign in only if there is something to read."""

    def __init__(self, process: ProcessPart, journal: JournalPart, keywords: KeywordPart) -> None:
        super().__init__()
        self._process = process
        self._journal = journal
        self._keywords = keywords
        self.settings = Singleton(self._settings)
        self.secrets = Singleton(lambda: hyland_secrets(self.settings()))
        self.documents = Factory(self._documents)
        self.confirm = Factory(self._confirm)
        self.reconcile = Factory(self._reconcile)

    def check(self) -> str:
        return check_documents(self.documents, self._keywords.settings().decision_settings)

    def _confirm(self) -> Confirm:
        self.secrets()  # a missing secret is an error even on a day with nothing to read
        return Confirm(
            runs=self._journal.runs(),
            open_journal=self._journal.store().read,
            open_documents=self.documents,
            resend=self._keywords.resend,
            after_s=self.settings().after_s,
            settings={"readback": self.settings().for_journal()},
            log=self._process.log(),
            clock=self._process.clock(),
            shutdown=self._process.shutdown(),
        )

    def _reconcile(self) -> Reconcile:
        from adapters.evidence.files import create_table

        self.secrets()  # so that missing settings are named before anything else is done
        return Reconcile(
            read_tables=read_tables,
            create_table=create_table,
            open_documents=self.documents,
            settings=self._keywords.settings().decision_settings,
            masking=self._journal.masking_for(None),
            retries=self._process.retries(),
            log=self._process.log(),
            shutdown=self._process.shutdown(),
        )

    def _settings(self) -> ReadBackSection:
        if not self._process.reads_back():
            raise SettingsError(
                "the settings have no [readback] section, which says where OnBase's Document API "
                "is. See docs/settings.md."
            )
        return self._process.settings().section(ReadBackSection)

    def _documents(self) -> AbstractContextManager[Documents]:
        from adapters.documents.api import open_documents
        from adapters.documents.session import Account, DocumentApiSession

        settings, (client_secret, password) = self.settings(), self.secrets()
        auth = settings.auth
        account = Account(
            auth.token_url, auth.tenant, auth.client_id, client_secret, auth.username, password
        )
        session = DocumentApiSession(
            remote_of(settings), account, self._process.clock(), settings.licence_type
        )
        return open_documents(session, settings.max_documents, self._process.log())
