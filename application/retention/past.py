"""What the brake and the missed dates need to know of earlier runs, of any release."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import TypeVar

from application.ports.journal import JournalReader, Search
from domain.journal.history import Event
from domain.journal.run import Job
from domain.retention.brake import RUNS_REMEMBERED, Brake
from domain.retention.dates import Approved
from domain.retention.events import Archived, Attempted

E = TypeVar("E", bound=Event)


def read_brake(journal: JournalReader | None, max_claims: int | None, run: str) -> Brake:
    """As it stands for the run of this name."""
    if journal is None:
        return Brake(False, max_claims, ())
    earlier = (each.name for each in journal.runs_of(Job.RETENTION) if each.name != run)
    recent = [_archived_without_approval(journal, n) for n in islice(earlier, RUNS_REMEMBERED)]
    return Brake(journal.has_archived(), max_claims, recent)


def read_max_claims(journal: JournalReader) -> int | None:
    """As the last run had it set."""
    last = next(journal.runs_of(Job.RETENTION), None)
    settings = last.started.settings if last and last.started else {}
    most = settings.get("retention", {}).get("max_claims")
    return most if isinstance(most, int) else None


def _archived_without_approval(journal: JournalReader, run: str) -> int:
    of_run = Search(run=run)
    if any(_events(journal, Approved, of_run)):
        return 0
    archived = {event.batch for event in _events(journal, Archived, of_run)}
    attempts = _events(journal, Attempted, of_run)
    return sum(len(event.claim_numbers) for event in attempts if event.batch in archived)


def _events(journal: JournalReader, kind: type[E], among: Search) -> Iterator[E]:
    entries = journal.entries(replace(among, kinds=(kind,)))
    return (event for _, event in entries if isinstance(event, kind))
