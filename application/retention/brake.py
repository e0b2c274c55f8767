"""This module reads the brake from earlier runs, and words commands with the approval they need."""

from collections.abc import Iterable, Iterator
from datetime import date
from functools import cached_property
from itertools import islice
from typing import TypeVar

from application.ports.journal import JournalReader, Search
from application.remedies import retention_command
from domain.journal.history import Event
from domain.journal.run import Job
from domain.retention.batch import Archived, BatchAttempted, RetentionBatch
from domain.retention.brake import RUNS_REMEMBERED, Brake
from domain.retention.dates import Approved

E = TypeVar("E", bound=Event)


def read_brake(journal: JournalReader | None, max_claims: int | None, run: str) -> Brake:
    """Returns the brake for the run of this name, which does not count towards its own limit."""
    if journal is None:
        return Brake(False, max_claims, ())
    earlier = (each.name for each in journal.runs_of(Job.RETENTION) if each.name != run)
    recent = brake_counts(journal, islice(earlier, RUNS_REMEMBERED))
    return Brake(journal.has_archived(), max_claims, list(recent.values()))


def brake_counts(journal: JournalReader, runs: Iterable[str]) -> dict[str, int]:
    """Returns the claims that each run counts towards the brake. A purge saves these counts."""
    purge = journal.last_purge()
    kept = purge.brake_counts if purge else {}
    return {
        run: kept[run] if run in kept else _archived_without_approval(journal, run) for run in runs
    }


def _archived_without_approval(journal: JournalReader, run: str) -> int:
    if any(_events_of(journal, run, Approved)):
        return 0
    archived = {event.batch for event in _events_of(journal, run, Archived)}
    attempts = _events_of(journal, run, BatchAttempted)
    return sum(len(event.claim_numbers) for event in attempts if event.batch in archived)


def _events_of(journal: JournalReader, run: str, kind: type[E]) -> Iterator[E]:
    entries = journal.entries(Search(run=run, kinds=(kind,)))
    return (event for _, event in entries if isinstance(event, kind))


class Reruns:
    """This words the command that runs a date again, with `--approve` if the brake will need it."""

    def __init__(self, journal: JournalReader) -> None:
        self._journal = journal

    def of_batch(self, batch: RetentionBatch) -> str:
        return self._command(batch.day, max(self._left.get(batch.day, 0), len(batch.claims)))

    def of_date(self, day: date, freed: int = 0) -> str:
        """`freed` counts the claims that a legal hold had kept out of the date."""
        return self._command(day, self._left.get(day, 0) + freed)

    def catch_up(self) -> str:
        approve = self._brake.approval_for(sum(self._left.values()))
        return retention_command(catch_up=True, approve=approve)

    def _command(self, day: date, claims: int) -> str:
        return retention_command(day, approve=self._brake.approval_for(claims))

    @cached_property
    def _left(self) -> dict[date, int]:
        return {each.day: each.claims_left for each in self._journal.open_dates()}

    @cached_property
    def _brake(self) -> Brake:
        """Takes `max_claims` from the last run, since `status` may have no settings."""
        last = next(self._journal.runs_of(Job.RETENTION), None)
        settings = last.started.settings if last and last.started else {}
        most = settings.get("retention", {}).get("max_claims")
        return read_brake(self._journal, most if isinstance(most, int) else None, run="")
