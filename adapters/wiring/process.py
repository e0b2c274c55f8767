"""This module wires what every command has: its log, account, clock and settings."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from dependency_injector.providers import Object, Resource, Singleton

from adapters.settings.remotes import remote_of
from adapters.settings.sections import EnvironmentSection, ReadBackSection
from adapters.settings.settings import Settings
from adapters.system import SystemClock, identify
from adapters.wiring import ContainerPart
from application.ports.system import Clock, Log, Shutdown
from application.retries import Retries

if TYPE_CHECKING:
    from adapters.environment import EnvironmentApi


class ProcessPart(ContainerPart):
    """This provides the services that need no journal."""

    def __init__(self, version: str, config: Path | None, log: Log, shutdown: Shutdown) -> None:
        super().__init__()
        self.log = Object(log)
        self.shutdown = Object(shutdown)
        self.clock: Singleton[Clock] = Singleton(lambda: SystemClock())
        self.identity = Singleton(lambda: identify(version))
        self.retries = Singleton(lambda: Retries(self.log(), self.shutdown()))
        self.settings = Singleton(lambda: Settings(config))
        self.environment: Resource[EnvironmentApi] = Resource(lambda: self._environment())

    def reads_back(self) -> bool:
        """Whether the site has set up read-back."""
        return self.settings().has(ReadBackSection)

    def has_keyword_job(self) -> bool:
        """Whether the site has set up the keyword job."""
        return self.settings().has_keyword_job(self.ask_environment)

    def ask_environment(self, key: str) -> str | None:
        """Returns a legacy setting from the Environment API, if the site has one."""
        return self.environment().get(key) if self.settings().has(EnvironmentSection) else None

    @contextmanager
    def _environment(self) -> Iterator["EnvironmentApi"]:
        from adapters.environment import EnvironmentApi
        from adapters.http.connection import connect

        with connect(remote_of(self.settings().section(EnvironmentSection))) as connection:
            yield EnvironmentApi(connection, self.retries())
