"""Whether a journal is the right one to act on (OPS-011)."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from enum import StrEnum
from typing import Any, Self
from urllib.parse import urlsplit

from domain.journal.run import Job
from domain.journal.seal import Stored

_USUAL_PORTS = {"http": 80, "https": 443}


@dataclass(frozen=True)
class Addresses:
    imaging: str | None = None
    onbase: str | None = None  # where retention archives

    @classmethod
    def in_settings(cls, settings: Mapping[str, Any]) -> Self:
        """From settings as a run journals them, in any format."""
        return cls(*(settings.get(section, {}).get("url") for section in ("imaging", "retention")))

    def as_settings(self) -> dict[str, Any]:
        urls = {"imaging": self.imaging, "retention": self.onbase}
        return {section: {"url": url} for section, url in urls.items() if url}


def is_same_address(one: str, other: str) -> bool:
    """As IIS sees it: letter case, a closing slash and the usual port make no difference."""
    return _parts(one) == _parts(other)


def _parts(url: str) -> tuple[object, ...]:
    parts = urlsplit(url.lower())
    port = parts.port or _USUAL_PORTS.get(parts.scheme)
    return parts.scheme, parts.hostname, port, parts.path.rstrip("/")


class Mismatch(StrEnum):
    MISSING = "missing"
    BEHIND = "behind"  # restored, emptied, rewritten or exchanged
    WENT_AWAY = "went away"  # beneath a run
    UNREADABLE_TRACE = "unreadable trace"
    UNREACHABLE_TRACE = "unreachable trace"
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

    def is_among(self, fingerprints: Mapping[int, str]) -> bool:
        return fingerprints.get(self.position) == self.fingerprint


@dataclass(frozen=True)
class StoppedRun:
    """Kept for `status`, since a run writes nothing to a journal that may be the wrong one.

    A monitor may have no settings, and so not know of the trace that showed the mismatches.
    """

    addresses: Addresses
    since: datetime
    mismatches: tuple[Mismatch, ...] = ()
    trace_file: str | None = None
    seal: Written | None = None  # these two as that trace had them
    attempt: Written | None = None


@dataclass(frozen=True)
class Trace:
    """What a host remembers of a journal, outside it. A blank trace asks nothing of it.

    Each host answers for its own. An adoption on one host frees no other, which may know of
    batches and legal holds that the first never saw.
    """

    seal: Written | None = None
    attempt: Written | None = None  # to archive
    # A file that is copied over during a run keeps its newest events, and loses older ones.
    went_away: bool = False
    stopped: dict[Job, StoppedRun] = field(default_factory=dict)

    @property
    def written(self) -> list[Written]:
        """Oldest first."""
        return sorted(filter(None, (self.seal, self.attempt)), key=lambda event: event.position)

    def is_continued_by(self, fingerprints: Mapping[int, str]) -> bool:
        """Takes those of a journal's events at this trace's positions."""
        return not self.went_away and all(event.is_among(fingerprints) for event in self.written)

    def stopping(self, job: Job, run: StoppedRun) -> Self:
        return replace(self, stopped=self.stopped | {job: run})

    def running(self, *jobs: Job) -> Self:
        return replace(self, stopped={j: run for j, run in self.stopped.items() if j not in jobs})


@dataclass(frozen=True)
class JournalFacts:
    """What a journal says of itself. A database is PostgreSQL's identity; a file has none."""

    fingerprints: Mapping[int, str]  # at the trace's positions
    database: str | None = None
    last_database: str | None = None  # where a job last ran on it, or it was last adopted
    addresses: Addresses | None = None  # that it was last used with


def mismatches(
    trace: Trace | None, found: JournalFacts | None, addresses: Addresses
) -> list[Mismatch]:
    """Why a job may not act on the journal. `trace` is None if it cannot be read."""
    if trace is None:
        verdict = [Mismatch.UNREADABLE_TRACE]
    elif found is not None and trace.is_continued_by(found.fingerprints):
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


def fingerprint(stored: Stored) -> str:
    return hashlib.sha256(stored.state).hexdigest()


def _differ(last: str | None, now: str | None) -> bool:
    return last is not None and now is not None and not is_same_address(last, now)
