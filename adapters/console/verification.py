"""The check that the Seals page runs."""

from adapters.console.background import Background
from application.audit.verify import Verification, verify
from application.ports.journal import OpenReader


class BackgroundVerification(Background[Verification]):
    def __init__(self, open_journal: OpenReader, expected_seal: str | None) -> None:
        self.expected_seal = expected_seal
        super().__init__(
            open_journal, lambda journal, advance: verify(journal, expected_seal, advance)
        )
