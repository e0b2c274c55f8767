"""The journal, and the runs that write it."""

from pathlib import Path

from dependency_injector.providers import Factory, Singleton

from adapters.settings.settings import journal_location
from adapters.store.sqlite import SqliteStore
from adapters.wiring import Part
from adapters.wiring.process import ProcessPart
from application.errors import SettingsError
from application.ports.journal import Store
from application.runs import Runs
from application.upgrade import Upgrade


class JournalPart(Part):
    def __init__(self, process: ProcessPart, option: str | None) -> None:
        super().__init__()
        self.location = Singleton(lambda: journal_location(option, process.settings))
        self.store = Singleton(lambda: store_at(self.location()))
        self.upgrade = Factory(
            lambda: Upgrade(self.store(), process.identity(), process.log(), process.shutdown())
        )
        self.runs = Factory(
            lambda: Runs(
                self.store(), self.upgrade(), process.identity(), process.log(), process.retries()
            )
        )


def store_at(location: Path | str) -> Store:
    if isinstance(location, Path):
        return SqliteStore(location)
    try:
        from adapters.store.postgres import PostgresStore
    except ImportError as error:
        raise SettingsError(
            'a PostgreSQL journal needs its extra: pip install ".[postgres]"'
        ) from error
    return PostgresStore(location)
