"""One invocation: its shared options, and the services that the composition root builds for it."""

import os
import traceback
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol

from adapters.cli.terminal import Terminal
from application.audit.export import Export, Format
from application.audit.rulebook import Rule
from application.errors import ExitCode, as_error
from application.keywords.dry_run import PreviewKeywords
from application.keywords.run import SyncKeywords
from application.operations.check import Check
from application.operations.mend import Mend
from application.ports.journal import Store
from application.ports.system import Advance, Shutdown
from application.retention.dry_run import PreviewRetention
from application.retention.run import ProcessRetention

CONFIG_VARIABLE = "ONBASE_SYNC_CONFIG"


class Signals(Shutdown, Protocol):
    def listening(self) -> AbstractContextManager[None]: ...


class Console(Protocol):
    url: str

    def serve(self) -> None: ...


class Sandbox(Protocol):
    settings_file: Path

    @property
    def urls(self) -> dict[str, str]: ...

    @property
    def fault_on(self) -> set[str]: ...

    @property
    def drop_reply_on(self) -> set[str]: ...

    def pace(self, *, onbase_ms: float, imaging_ms: float, min_gap_ms: float) -> None: ...

    def documents(self) -> dict[int, dict[str, str]]: ...

    def retention_document_of(self, claim: str) -> int | None: ...


class Services(Protocol):
    """Each is built when it is asked for, so a command needs only its own settings."""

    def sync_keywords(self) -> SyncKeywords: ...
    def preview_keywords(self) -> PreviewKeywords: ...
    def process_retention(self) -> ProcessRetention: ...
    def preview_retention(self) -> PreviewRetention: ...
    def mend(self) -> Mend: ...
    def check(self) -> Check: ...
    def store(self) -> Store: ...
    def journal_location(self) -> Path | str: ...
    def policy_changes(self, assignments: list[str], /) -> dict[str, Any]: ...
    def write_evidence(
        self, export: Export, kind: Format, to: Path, advance: Advance, /
    ) -> None: ...
    def rules(self) -> list[Rule]: ...
    def write_rule_pages(self, *, folder: Path) -> Path: ...
    def console(self, *, port: int) -> Console: ...
    def sandbox(self, **options: Any) -> AbstractContextManager[Sandbox]: ...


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
        for message in failure.messages:
            self.terminal.error(message)
        return failure.exit_code
