"""What every command has: its log, its account, its clock and its settings."""

from pathlib import Path

from dependency_injector.providers import Object, Resource, Singleton

from adapters.environment import EnvironmentApi
from adapters.http.connection import Connection, connect
from adapters.settings.remotes import remote_of
from adapters.settings.sections import EnvironmentSection
from adapters.settings.settings import Settings
from adapters.system import SystemClock, identify
from adapters.wiring import ContainerPart
from application.ports.system import Clock, Log, Shutdown
from application.retries import Retries


class ProcessPart(ContainerPart):
    def __init__(self, version: str, config: Path | None, log: Log, shutdown: Shutdown) -> None:
        super().__init__()
        self.log = Object(log)
        self.shutdown = Object(shutdown)
        self.clock: Singleton[Clock] = Singleton(lambda: SystemClock())
        self.identity = Singleton(lambda: identify(version))
        self.retries = Singleton(lambda: Retries(self.log(), self.shutdown()))
        self.settings = Singleton(lambda: Settings(config))
        self.environment_link: Resource[Connection] = Resource(
            lambda: connect(remote_of(self.settings().section(EnvironmentSection)))
        )

    def ask_environment(self, key: str) -> str | None:
        if not self.settings().has(EnvironmentSection):
            return None
        return EnvironmentApi(self.environment_link(), self.retries()).get(key)
