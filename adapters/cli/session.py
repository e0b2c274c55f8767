"""One invocation: its shared options, and the services that the composition root builds for it."""

import os
import traceback
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from adapters.cli.services import Services
from adapters.cli.terminal import Terminal
from application.errors import ExitCode, as_error
from application.ports.system import Shutdown

CONFIG_VARIABLE = "ONBASE_SYNC_CONFIG"


class Signals(Shutdown, Protocol):
    def listening(self) -> AbstractContextManager[None]: ...


def _config_from_environment() -> Path | None:
    path = os.environ.get(CONFIG_VARIABLE)
    return Path(path) if path else None


@dataclass
class Session:
    version: str
    wire: Callable[["Session", str | None], AbstractContextManager[Services]]
    signals: Signals
    terminal: Terminal = field(default_factory=Terminal)
    config: Path | None = field(default_factory=_config_from_environment)
    verbose: bool = False

    def services(self, journal: str | None = None) -> AbstractContextManager[Services]:
        self.terminal.run = None  # under --every, an error must not bear the previous run's name
        return self.wire(self, journal)

    def report(self, error: Exception) -> ExitCode:
        if self.verbose:
            for line in "".join(traceback.format_exception(error)).splitlines():
                self.terminal.trace(line)
        failure = as_error(error)
        for error_line in failure.lines:
            self.terminal.error(error_line)
        return failure.exit_code
