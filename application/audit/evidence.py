"""Reads the journal once for an export or a report, and verifies it on the way (AUD-004)."""

from array import array
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, cast

from application.errors import DifferenceError
from application.ports.journal import A, Entry, JournalInspector, JournalReader, Search
from application.ports.system import Advance
from application.verification.seals import Anchors
from application.verification.verify import VerifiedReading
from application.views.fold import Transition, view_of
from application.wording import counted
from domain.journal.seal import Stored

_NO_OUTSIDE_SEAL = (
    "No seal from the jobs' logs was given, and only one can show that the journal was not cut "
    "short or sealed again."
)


class UnverifiedError(DifferenceError):
    """The journal failed verification, so no export or report may be made from it."""

    code = "unverified"

    def __init__(self, *findings: str) -> None:
        super().__init__(
            *findings,
            "the journal fails verification, so no evidence was made from it. onbase-sync history "
            "still reads it, and vouches for nothing.",
        )


class Evidence:
    """A verified reading of the journal, from which one export or report is made.

    A seal comes after the events that it covers, so keep what you make from `steps` only once you
    have read them to their end. A row also shows things that other events hold, such as its run's
    account. Look those up in `journal`, and call `require_look_ups_verified` last.
    """

    def __init__(self, journal: JournalInspector, anchors: Anchors | None) -> None:
        self._look_ups = _LookUps(journal)
        self.journal = cast(JournalReader, self._look_ups)
        self._reading = VerifiedReading(journal, anchors, self.journal)
        self._verified = _Fingerprints()
        self._has_outside_seal = bool(anchors and anchors.seals)

    def steps(self, advance: Advance) -> Iterator[Transition]:
        """Yields every event. After the last, raises UnverifiedError if any check failed."""
        for step in self._reading.steps(advance):
            self._verified.add(step.stored)
            yield step
        if findings := self._reading.result.findings:
            raise UnverifiedError(*findings)

    def require_look_ups_verified(self) -> None:
        """Raises UnverifiedError unless each event that was looked up is one that was verified."""
        read, verified = self._look_ups.read, self._verified
        for position, fingerprint in zip(read.positions, read.hashes, strict=True):
            at = bisect_left(verified.positions, position)
            if at == len(verified.hashes) or verified.hashes[at] != fingerprint:
                raise UnverifiedError(f"Event {position} changed while it was being read.")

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


class _LookUps:
    """A reader of the journal as it stood when the reading began, which notes what it gives out."""

    # These only say where to look, or which run has a lock. What they find is then read as events.
    _FINDERS = (
        "position_of",
        "is_locked",
        "runs_of",
        "restores",
        "is_behind_a_trace",
        "last_purge",
        "connected_numbers",
        "batches_with_claims",
    )

    def __init__(self, journal: JournalReader) -> None:
        self.read = _Fingerprints()
        self._whole = journal
        self._last = journal.last_position()

    def last_position(self) -> int:
        return self._last

    def entries(self, search: Search, **order: Any) -> Iterator[Entry]:
        last = self._last if search.last_position is None else min(search.last_position, self._last)
        for entry in self._whole.entries(replace(search, last_position=last), **order):
            self.read.add(entry.stored)
            yield entry

    def load(self, blank: A) -> A:
        return view_of(cast(JournalReader, self), blank, Search())

    def __getattr__(self, name: str) -> Any:
        if name not in self._FINDERS:
            raise AttributeError(f"evidence cannot check what {name} reads")
        return getattr(self._whole, name)


class _Fingerprints:
    """The position and a hash of each event that was read, in 16 bytes for each.

    Python's own hash is enough. It is keyed afresh in each process, so nobody can prepare a match.
    """

    def __init__(self) -> None:
        self.positions, self.hashes = array("q"), array("q")

    def add(self, stored: Stored) -> None:
        self.positions.append(stored.position)
        self.hashes.append(hash(stored))
