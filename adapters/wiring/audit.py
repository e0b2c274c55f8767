"""This module wires what auditors and analysts use."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from dependency_injector.providers import Singleton

from adapters.settings.settings import what_if
from adapters.wiring import ContainerPart
from adapters.wiring.journal import JournalPart
from adapters.wiring.process import ProcessPart
from application.audit.files import EvidenceFiles
from application.audit.rulebook import Rule
from application.operations.status import Status, read_status
from application.ports.journal import JournalReader
from domain.journal.seal import Sealed

if TYPE_CHECKING:
    from adapters.console.server import ConsoleServer


class AuditPart(ContainerPart):
    """This provides the rules, the evidence files and the console."""

    def __init__(self, process: ProcessPart, journal: JournalPart, features: Path) -> None:
        super().__init__()
        self._journal = journal
        self._process = process
        self.rules = Singleton(lambda: _read_rules(features))

    def what_if(self, assignments: list[str]) -> dict[str, Any]:
        return what_if(assignments)

    def files(self) -> EvidenceFiles:
        from adapters.evidence.files import Files

        return Files(self.rules)

    def signature_check(self, public_keys: list[Path]) -> Callable[[Sealed], bool]:
        from adapters.signing import signature_check

        return signature_check(public_keys)

    def write_rule_pages(self, folder: Path) -> Path:
        from adapters.console.rules import write_rule_pages

        return write_rule_pages(self.rules(), folder)

    def console(self, port: int, *, is_live: bool, reads_back: bool | None) -> "ConsoleServer":
        from adapters.console.app import create_app
        from adapters.console.server import ConsoleServer

        read, trust = self._journal.read_masked, self._journal.trust()
        clock = self._process.clock()

        def status_of(journal: JournalReader) -> Status:
            return read_status(journal, clock.now(), trust.standing_stops(), reads_back=reads_back)

        pages = create_app(read, status_of, self.rules(), self.files(), clock, is_live=is_live)
        return ConsoleServer(pages, port)


def _read_rules(features: Path) -> list[Rule]:
    from adapters.rulebook import read_rules

    return read_rules(features)
