"""This module wires the journal, and the runs that write it."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from dependency_injector.providers import Factory, Singleton

from adapters.settings.sections import ImagingSection, JournalSection, RetentionSection
from adapters.settings.settings import journal_location
from adapters.store.database import LoadKey
from adapters.store.masked import MaskedReader
from adapters.store.sqlite import SqliteStore
from adapters.store.trace_file import further_traces, is_part_of
from adapters.wiring import ContainerPart
from adapters.wiring.process import ProcessPart
from application.errors import SettingsError
from application.ports.journal import JournalInspector, JournalReader, Store, TraceFile
from application.runs import Runs, Upgrade
from application.trust.trust import Trust
from domain.journal.run import Job
from domain.journal.seal import Sign
from domain.journal.trust import Addresses
from domain.masking import Masking


class JournalPart(ContainerPart):
    """This provides the journal. If `option` (--journal) names it, no settings are read."""

    def __init__(self, process: ProcessPart, option: str | None) -> None:
        super().__init__()
        self._process, self._has_settings = process, option is None
        self.location = Singleton(lambda: journal_location(option, process.settings))
        self.store = Singleton(lambda: store_at(self.location(), self._signing_key))
        self.trust = Factory(
            lambda: Trust(
                self.store(), self._traces(), self._addresses_of, process.clock(), process.log()
            )
        )
        self.upgrade = Factory(
            lambda: Upgrade(self.store(), process.identity(), process.log(), process.shutdown())
        )
        self.runs = Factory(
            lambda: Runs(
                self.store(),
                self.trust(),
                self.upgrade(),
                process.identity(),
                process.log(),
                process.retries(),
                self._sensitive_in_settings,
            )
        )

    @contextmanager
    def read_masked(self) -> Iterator[JournalInspector]:
        """Opens the journal for anything that shows it to people."""
        is_behind = self.trust().comparison()
        with self.store().read() as journal:
            yield MaskedReader(journal, self.masking_for(journal), lambda: is_behind(journal))

    def masking_for(self, journal: JournalReader | None) -> Masking:
        """Masks the keywords that the settings call sensitive now, or did in any earlier run."""
        earlier = journal.sensitive_keywords() if journal else frozenset()
        return Masking(earlier | self._sensitive_in_settings())

    def _sensitive_in_settings(self) -> frozenset[str]:
        return self._process.settings().sensitive() if self._has_settings else frozenset()

    def trace_file(self) -> Path | None:
        settings = self._process.settings().section(JournalSection) if self._has_settings else None
        return settings.trace_file if settings else None

    def keeps(self, file: Path) -> bool:
        """Whether the journal uses this name, for itself or for a trace, a lock or SQLite's log."""
        location = self.location()
        if isinstance(location, Path) and is_part_of(location, file):
            return True
        trace = self.trace_file()
        return trace is not None and trace.resolve() == file.resolve()

    def files_in_settings(self) -> list[Path]:
        return self._process.settings().possible_files() if self._has_settings else []

    def _traces(self) -> list[TraceFile]:
        return [self.store().trace, *further_traces(self.location(), self.trace_file())]

    def _signing_key(self) -> Sign | None:
        file = self._process.settings().section(JournalSection).signing_key_file
        if file is None:
            return None
        from adapters.signing import signer

        return signer(file)

    def _addresses_of(self, job: Job) -> Addresses:
        if not self._has_settings:
            return Addresses()
        settings = self._process.settings()
        sections = {"imaging": settings.section(ImagingSection).for_journal()}
        if job is Job.RETENTION or (job is Job.ADOPT and settings.has(RetentionSection)):
            sections["retention"] = settings.section(RetentionSection).for_journal()
        return Addresses.in_settings(sections)


def store_at(location: Path | str, load_key: LoadKey = lambda: None) -> Store:
    if isinstance(location, Path):
        return SqliteStore(location, load_key)
    try:
        from adapters.store.postgres import PostgresStore
    except ImportError as error:
        raise SettingsError(
            'a PostgreSQL journal needs its extra: pip install ".[postgres]"'
        ) from error
    return PostgresStore(location, load_key)
