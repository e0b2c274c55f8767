"""This module holds what all commands share during one invocation of the program."""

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
    """This turns Ctrl-C and the like into a request to stop, while `listening` is entered."""

    def listening(self) -> AbstractContextManager[None]: ...


def _config_from_environment() -> Path | None:
    path = os.environ.get(CONFIG_VARIABLE)
    return Path(path) if path else None


@dataclass
class Session:
    """This is one invocation: its shared options, its terminal, and the way to its services."""

    version: str
    wire: Callable[["Session", str | None], AbstractContextManager[Services]]
    signals: Signals
    terminal: Terminal = field(default_factory=Terminal)
    config: Path | None = field(default_factory=_config_from_environment)
    verbose: bool = False

    def services(self, journal: str | None = None) -> AbstractContextManager[Services]:
        """Builds a new container. `journal` is the --journal option, if it was given."""
        self.terminal.run = None  # under --every, an error must not carry the previous run's name
        return self.wire(self, journal)

    def report(self, error: Exception) -> ExitCode:
        """Prints an error, and returns the exit code for it."""
        if self.verbose:
            for line in "".join(traceback.format_exception(error)).splitlines():
                self.terminal.trace(line)
        failure = as_error(error)
        for error_line in failure.lines:
            self.terminal.error(error_line)
        return failure.exit_code
