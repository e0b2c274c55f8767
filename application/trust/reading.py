"""Reads from a journal the facts on which it is trusted or not."""

from contextlib import suppress

from application.errors import DamagedJournalError
from application.ports.journal import Entry, JournalReader, Search
from domain.journal.addresses import Addresses
from domain.journal.run import Job, Started
from domain.journal.trust import Found, Trace, Written, fingerprint

_MOST_FRUITLESS_RUNS = 100  # so that a long outage does not slow each start


def find(journal: JournalReader, trace: Trace | None, job: Job | None = None) -> Found:
    """The addresses are looked up only for a job: keywords, or retention."""
    adoption = _newest_start(journal, Job.ADOPT, only_succeeded=True)
    runs = [_newest_start(journal, j) for j in (Job.KEYWORDS, Job.RETENTION)]
    newest = max(filter(None, (adoption, *runs)), key=_position, default=None)
    return Found(
        _fingerprints(journal, trace.written if trace else []),
        database=journal.database,
        last_database=newest[1].database if newest else None,
        adoption=adoption[1] if adoption else None,
        addresses=_last_addresses(journal, job, adoption) if job else None,
    )


def written(entry: Entry) -> Written:
    stored, event = entry
    return Written(stored.position, fingerprint(stored), event.timestamp, event.subject)


_Start = tuple[int, Started]


def _position(start: _Start) -> int:
    return start[0]


def _fingerprints(journal: JournalReader, events: list[Written]) -> dict[int, str]:
    found = {}
    for position in (event.position for event in events):
        with suppress(DamagedJournalError):  # then it is not the event that was written
            for entry in journal.entries(Search(first_position=position, last_position=position)):
                found[position] = fingerprint(entry.stored)
    return found


def _last_addresses(journal: JournalReader, job: Job, adoption: _Start | None) -> Addresses | None:
    """The job's own, as each may have its settings file; the other job's until it has run."""
    for each in (job, Job.KEYWORDS if job is Job.RETENTION else Job.RETENTION):
        is_adopted = adoption and (each is Job.KEYWORDS or Job.RETENTION in adoption[1].settings)
        since = adoption if is_adopted else None
        if started := _last_use(journal, each, since):
            return Addresses.in_settings(started.settings)
    return None


def _last_use(journal: JournalReader, job: Job, adoption: _Start | None) -> Started | None:
    """A run that failed before it did anything, as at a mistyped address, used nothing."""
    runs = journal.runs_of(job, after=adoption[0] if adoption else None)
    # One that its settings stopped names no address, so it cannot stand in for those before it.
    with_settings = (run for run in runs if run.started and run.started.settings)
    for number, run in enumerate(with_settings, start=1):
        failed_before_any_work = run.finished and run.finished.exit_code and not run.finished.counts
        if not failed_before_any_work or number == _MOST_FRUITLESS_RUNS:
            return run.started
    return adoption[1] if adoption else None


def _newest_start(
    journal: JournalReader, job: Job, *, only_succeeded: bool = False
) -> _Start | None:
    run = next(journal.runs_of(job, only_succeeded=only_succeeded), None)
    position = journal.position_of(run, 1) if run else None
    return (position, run.started) if run and run.started and position else None
