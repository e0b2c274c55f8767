"""These rules decide whether a journal is the right one to act on (OPS-011).

A journal that was lost, or restored from a backup, has forgotten batches and legal holds. Acting on
it could delete a held claim. So each host keeps a "trace": a small file, outside the journal, that
names the newest events which the host wrote. A journal that lacks them stops the jobs. So does one
that was last used with other systems, where the same ids mean other claims.
"""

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
    """These are the URLs of the systems whose ids a journal holds."""

    imaging: str | None = None
    onbase: str | None = None  # the service that the retention job calls

    @classmethod
    def in_settings(cls, settings: Mapping[str, Any]) -> Self:
        """Reads them from the settings in a Started event, of any journal format."""
        return cls(*(settings.get(section, {}).get("url") for section in ("imaging", "retention")))

    def as_settings(self) -> dict[str, Any]:
        urls = {"imaging": self.imaging, "retention": self.onbase}
        return {section: {"url": url} for section, url in urls.items() if url}


def is_same_address(one: str, other: str) -> bool:
    """Compares URLs as IIS does, ignoring letter case, a closing slash and the default port."""
    return _parts(one) == _parts(other)


def _parts(url: str) -> tuple[object, ...]:
    parts = urlsplit(url.lower())
    port = parts.port or _USUAL_PORTS.get(parts.scheme)
    return parts.scheme, parts.hostname, port, parts.path.rstrip("/")


class Mismatch(StrEnum):
    """A mismatch is a reason to think that the journal is the wrong one."""

    MISSING = "missing"
    BEHIND = "behind"  # it lacks an event that the trace names
    WENT_AWAY = "went away"  # it was moved or replaced during a run
    UNREADABLE_TRACE = "unreadable trace"
    UNREACHABLE_TRACE = "unreachable trace"
    OTHER_DATABASE = "other database"
    OTHER_IMAGING = "other Imaging"
    OTHER_ONBASE = "other OnBase"


@dataclass(frozen=True)
class Written:
    """This identifies an event that the host saw in the journal. The right journal still has it."""

    position: int
    fingerprint: str
    time: datetime
    subject: str

    def is_among(self, fingerprints: Mapping[int, str]) -> bool:
        return fingerprints.get(self.position) == self.fingerprint


@dataclass(frozen=True)
class StoppedRun:
    """A stopped run is one that refused to use the journal. The trace keeps it for `status`.

    It is kept there because the run must not write to a journal that may be the wrong one. Nor can
    `status` always find the reason itself: without settings, it cannot read `journal.trace_file`.
    """

    addresses: Addresses
    since: datetime
    mismatches: tuple[Mismatch, ...] = ()
    trace_file: str | None = None
    seal: Written | None = None  # `seal` and `attempt` are copied from `trace_file`
    attempt: Written | None = None


@dataclass(frozen=True)
class Trace:
    """A trace is what a host remembers of a journal. A blank trace accepts any journal.

    Each host has its own. Adopting the journal on one host does not restart the jobs on another,
    which may know of batches and legal holds that the first never saw.
    """

    seal: Written | None = None
    attempt: Written | None = None  # the newest attempt to archive a batch
    # This is set if the journal vanished or changed during a run. The events above cannot show
    # that: a file that is overwritten during a run may keep its newest events and lose older ones.
    went_away: bool = False
    stopped: dict[Job, StoppedRun] = field(default_factory=dict)

    @property
    def written(self) -> list[Written]:
        """The events that the trace names, oldest first."""
        return sorted(filter(None, (self.seal, self.attempt)), key=lambda event: event.position)

    def is_continued_by(self, fingerprints: Mapping[int, str]) -> bool:
        """Whether a journal has this trace's events, given its fingerprints by position."""
        return not self.went_away and all(event.is_among(fingerprints) for event in self.written)

    def stopping(self, job: Job, run: StoppedRun) -> Self:
        return replace(self, stopped=self.stopped | {job: run})

    def running(self, *jobs: Job) -> Self:
        return replace(self, stopped={j: run for j, run in self.stopped.items() if j not in jobs})


@dataclass(frozen=True)
class JournalFacts:
    """These are the facts that are read from a journal, to compare with a trace and the settings.

    A `database` identifies a PostgreSQL database. It is None for a SQLite file.
    """

    fingerprints: Mapping[int, str]  # of the events at the positions that the trace names
    database: str | None = None
    last_database: str | None = None  # the database at the journal's last job run or adoption
    addresses: Addresses | None = None  # the systems that it was last used with


def mismatches(
    trace: Trace | None, found: JournalFacts | None, addresses: Addresses
) -> list[Mismatch]:
    """Returns the reasons why a job may not act on the journal.

    `trace` is None if it cannot be read, and `found` is None if there is no journal.
    """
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
