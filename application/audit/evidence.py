"""The one reading from which an export or a report is made: it verifies as it goes (AUD-004)."""

from collections.abc import Iterator

from application.audit.seals import Anchors
from application.audit.verify import VerifiedReading
from application.errors import DifferenceError
from application.ports.journal import Entry, JournalInspector
from application.ports.system import Advance
from application.wording import counted

_NO_OUTSIDE_SEAL = (
    "No seal from the jobs' logs was given, and only one can show that the journal was not cut "
    "short or sealed again."
)


class UnverifiedError(DifferenceError):
    code = "unverified"

    def __init__(self, *findings: str) -> None:
        super().__init__(
            *findings,
            "the journal fails verification, so no evidence was made from it. onbase-sync history "
            "still reads it, and vouches for nothing.",
        )


class Evidence:
    """What is made from `entries` may be kept only once they have been read to their end."""

    def __init__(self, journal: JournalInspector, anchors: Anchors | None) -> None:
        self._reading = VerifiedReading(journal, anchors)
        self._has_outside_seal = bool(anchors and anchors.seals)

    def entries(self, advance: Advance) -> Iterator[Entry]:
        """Raises UnverifiedError after the last of them."""
        yield from self._reading.entries(advance)
        if findings := self._reading.result.findings:
            raise UnverifiedError(*findings)

    @property
    def last_seal(self) -> str | None:
        seal = self._reading.result.last_seal
        return seal.digest if seal else None

    @property
    def unsealed(self) -> int:
        return self._reading.result.unsealed

    @property
    def verdict(self) -> str:
        result = self._reading.result
        if not result.seals:
            return "nothing is sealed, so nothing vouches for these events."
        sealed = counted(result.events - result.unsealed, "event")
        passed = f"passed as it was read: {sealed} under {counted(result.seals, 'seal')}."
        limit = [] if self._has_outside_seal else [_NO_OUTSIDE_SEAL]
        return " ".join([passed, *result.reach, *limit])

    def summary_lines(self) -> list[tuple[str, str]]:
        return [
            ("Last seal", self.last_seal or "none"),
            ("Unsealed events", f"{self.unsealed:,}"),
            ("Verification", self.verdict),
        ]
