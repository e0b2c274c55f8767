"""What the brake and the missed dates need to know of earlier runs, of any release."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from typing import TypeVar

from application.index import COMPLETED_TAG, rule_tag, started_tag, succeeded_tag
from application.ports.journal import JournalReader, Selection
from domain import rules
from domain.journal.history import Event
from domain.journal.run import Job, Run, Started
from domain.retention.brake import RUNS_REMEMBERED, Brake
from domain.retention.dates import Approved, Completed
from domain.retention.events import Archived, Attempted, Resolved

E = TypeVar("E", bound=Event)


def read_brake(journal: JournalReader | None, max_claims: int | None, run: str) -> Brake:
    """As it stands for the run of this name."""
    if journal is None:
        return Brake(False, max_claims, ())
    starts = Selection(tag=started_tag(Job.RETENTION))
    latest = journal.entries(starts, newest_first=True, limit=RUNS_REMEMBERED + 1)
    earlier = [event.run for _, event in latest if event.run != run][:RUNS_REMEMBERED]
    recent = [_archived_without_approval(journal, name) for name in earlier]
    return Brake(_has_archived(journal), max_claims, recent)


def read_max_claims(journal: JournalReader) -> int | None:
    """As the last run had it set."""
    starts = Selection(tag=started_tag(Job.RETENTION))
    for _, event in journal.entries(starts, newest_first=True, limit=1):
        if isinstance(event, Started):
            most = event.settings.get("retention", {}).get("max_claims")
            return most if isinstance(most, int) else None
    return None


def read_completed(journal: JournalReader | None, since: date) -> set[date]:
    """The dates completed since this one, and an earlier one if there is any."""
    return set(_completed(journal, since)) if journal else set()


def _has_archived(journal: JournalReader) -> bool:
    if any(journal.entries(Selection(tag=rule_tag(rules.PLACEHOLDER)), limit=1)):
        return True
    resolved = _events(journal, Resolved, Selection(tag=rule_tag(rules.AT_MOST_ONCE)))
    return any(event.document_id for event in resolved)


def _archived_without_approval(journal: JournalReader, run: str) -> int:
    of_run = Selection(run=run)
    if any(_events(journal, Approved, of_run)):
        return 0
    archived = {event.batch for event in _events(journal, Archived, of_run)}
    attempts = _events(journal, Attempted, of_run)
    return sum(len(event.claim_numbers) for event in attempts if event.batch in archived)


def _completed(journal: JournalReader, since: date) -> Iterator[date]:
    """Format 1 has no Completed events: there, a run that succeeded completed its date."""
    for tag in (COMPLETED_TAG, succeeded_tag(Job.RETENTION)):
        for _, event in journal.entries(Selection(tag=tag), newest_first=True):
            day = event.day if isinstance(event, Completed) else _date_of(journal, event.run)
            if day:
                yield day
            if day and max(day, event.timestamp.date()) < since:
                break  # no run is for a date in its own future


def _date_of(journal: JournalReader, run: str) -> date | None:
    started = journal.load(Run(run), version=1).started
    return date.fromisoformat(started.settings["date"]) if started else None


def _events(journal: JournalReader, kind: type[E], among: Selection) -> Iterator[E]:
    entries = journal.entries(replace(among, topic=kind.TOPIC))
    return (event for _, event in entries if isinstance(event, kind))
