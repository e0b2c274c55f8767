"""Seals form a hash chain over the journal, so that any edit to it shows (AUD-003).

`docs/journal.md` gives the same recipe in words.
"""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import NamedTuple

from domain import rules
from domain.journal.history import Event, stream_id

SEAL_STREAM = stream_id("seal", "chain")

Sign = Callable[[str], str]  # from a digest to its signature, both in hex


class Stored(NamedTuple):
    """An event exactly as the store holds it."""

    position: int
    stream: str
    version: int
    topic: str
    state: bytes


@dataclass(frozen=True)
class Sealed(Event):
    """A seal hashes the previous seal and every event since.

    Its `originator_version` is its number in the chain.
    """

    TOPIC = "Journal.Sealed"

    digest: str
    signature: str | None = None

    @property
    def rules(self) -> tuple[str, ...]:
        return (rules.SEALS, rules.SIGNED_SEALS) if self.signature else (rules.SEALS,)


class Span:
    """A span hashes the stored events that one seal covers. They are added in order."""

    def __init__(self) -> None:
        self._hash = hashlib.sha256()
        self.first = self.last = self.count = 0

    def add(self, stored: Stored) -> None:
        position, stream, version, topic, state = stored
        self._hash.update(f"{position} {stream} {version} {topic} {len(state)}\n".encode() + state)
        self.first = self.first or position
        self.last = position
        self.count += 1

    @property
    def digest(self) -> str:
        """The hash of the events alone. A purge records this for the old events that it keeps."""
        return self._hash.hexdigest()

    def seal(self, number: int, run: str, sign: Sign | None = None) -> Sealed:
        now = Sealed.create_timestamp()
        digest = self._digest(number, run, now)
        return Sealed(SEAL_STREAM, number, now, run, digest, sign(digest) if sign else None)

    def matches(self, seal: Sealed) -> bool:
        expected = self._digest(seal.originator_version, seal.run, seal.timestamp)
        return seal.originator_id == SEAL_STREAM and seal.digest == expected

    def _digest(self, number: int, run: str, time: datetime) -> str:
        # The seal's own fields count too, or the newest seal could be edited unseen.
        utc = time.astimezone(UTC).isoformat(timespec="microseconds")
        closed = self._hash.copy()
        closed.update(f"{number} {run} {utc}".encode(errors="backslashreplace"))
        return closed.hexdigest()
