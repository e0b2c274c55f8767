"""Whether a journal is the right one to act on (OPS-011)."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from enum import StrEnum
from typing import Self

from domain.journal.addresses import Addresses, is_same_address
from domain.journal.clock import ClockReading
from domain.journal.run import Job, Started
from domain.journal.seal import Stored


class Mismatch(StrEnum):
    MISSING = "missing"
    BEHIND = "behind"  # restored, emptied, rewritten or exchanged
    WENT_AWAY = "went away"  # beneath a run
    UNREADABLE_TRACE = "unreadable trace"
    OTHER_DATABASE = "other database"
    OTHER_IMAGING = "other Imaging"
    OTHER_ONBASE = "other OnBase"


@dataclass(frozen=True)
class Written:
    """An event that this host saw in the journal, which must hold it for ever."""

    position: int
    fingerprint: str
    time: datetime
    subject: str


@dataclass(frozen=True)
class StoppedRun:
    """Kept for `status`, since a run writes nothing to a journal that may be the wrong one."""

    addresses: Addresses
    since: datetime


@dataclass(frozen=True)
class Trace:
    """What a host remembers of a journal, outside it. A blank trace asks nothing of it."""

    seal: Written | None = None
    attempt: Written | None = None  # to archive
    database: str | None = None
    # A file that is copied over during a run keeps its newest events, and loses older ones.
    went_away: bool = False
    stopped: dict[Job, StoppedRun] = field(default_factory=dict)
    clock: ClockReading | None = None  # as a run last read it

    @property
    def written(self) -> list[Written]:
        """Oldest first."""
        return sorted(filter(None, (self.seal, self.attempt)), key=lambda event: event.position)

    def stopping(self, job: Job, addresses: Addresses, since: datetime) -> Self:
        return replace(self, stopped=self.stopped | {job: StoppedRun(addresses, since)})

    def running(self, *jobs: Job) -> Self:
        return replace(self, stopped={j: run for j, run in self.stopped.items() if j not in jobs})


@dataclass(frozen=True)
class Found:
    """What a journal says of itself. A database is PostgreSQL's identity; a file has none."""

    fingerprints: Mapping[int, str]  # at the trace's positions
    database: str | None = None
    last_database: str | None = None  # where a job last ran on it, or it was last adopted
    adoption: Started | None = None  # the newest
    addresses: Addresses | None = None  # that it was last used with


def mismatches(trace: Trace | None, found: Found | None, addresses: Addresses) -> list[Mismatch]:
    """Why a job may not act on the journal. `trace` is None if it cannot be read."""
    if trace is None:
        verdict = [Mismatch.UNREADABLE_TRACE]
    elif found is not None and continues(trace, found):
        verdict = []
    elif trace.went_away:
        verdict = [Mismatch.WENT_AWAY]
    elif found is None:
        verdict = [Mismatch.MISSING] if trace.written else []
    else:
        verdict = [Mismatch.BEHIND]
    if found is None:
        return verdict

    if found.database and found.last_database not in (None, found.database):
        verdict.append(Mismatch.OTHER_DATABASE)
    if last := found.addresses:
        if _differ(last.imaging, addresses.imaging):
            verdict.append(Mismatch.OTHER_IMAGING)
        if _differ(last.onbase, addresses.onbase):
            verdict.append(Mismatch.OTHER_ONBASE)
    return verdict


def continues(trace: Trace, found: Found) -> bool:
    return _holds(trace, found) or _was_adopted_elsewhere(trace, found)


def advanced(trace: Trace, found: Found, seal: Written | None, attempt: Written | None) -> Trace:
    """The trace once the journal has grown. Whatever is added to a wrong journal leaves it be."""
    if _holds(trace, found):
        seal, attempt = seal or trace.seal, attempt or trace.attempt
        return replace(trace, seal=seal, attempt=attempt, database=found.database)
    if _was_adopted_elsewhere(trace, found):
        return Trace(seal, attempt, found.database)
    return trace


def fingerprint(stored: Stored) -> str:
    return hashlib.sha256(stored.state).hexdigest()


def _holds(trace: Trace, found: Found) -> bool:
    is_whole = all(found.fingerprints.get(e.position) == e.fingerprint for e in trace.written)
    return is_whole and not trace.went_away


def _was_adopted_elsewhere(trace: Trace, found: Found) -> bool:
    """One adoption of a restored database serves every host that last saw the old one."""
    adoption = found.adoption
    return (
        adoption is not None
        and trace.database != found.database == adoption.database
        and all(event.time < adoption.timestamp for event in trace.written)
    )


def _differ(last: str | None, now: str | None) -> bool:
    return last is not None and now is not None and not is_same_address(last, now)
