"""The stretches of time that a restored journal may know nothing about."""

from dataclasses import dataclass
from datetime import datetime

from application.ports.journal import JournalReader, Search
from application.wording import utc
from domain.journal.run import Started


@dataclass(frozen=True)
class Gap:
    """From the last run that the restored journal has, until an operator adopted it."""

    since: datetime | None  # None if the journal that was adopted had no run
    until: datetime

    def __str__(self) -> str:
        when = f"between {utc(self.since)} and" if self.since else "before"
        return (
            f"The journal was restored or replaced, so it may lack what happened {when} "
            f"{utc(self.until)}. Changes, deletions and legal holds of that time may be missing."
        )


def gaps_in(journal: JournalReader, period: Search) -> list[Gap]:
    """Those that lie in the period, wholly or in part. Whatever spans one must say so first."""
    gaps = [
        Gap(_last_run_before(journal, stored.position), adoption.timestamp)
        for stored, adoption in journal.restores()
    ]
    return [
        gap
        for gap in gaps
        if not (period.since and gap.until < period.since)
        and not (period.before and gap.since and period.before <= gap.since)
    ]


def _last_run_before(journal: JournalReader, position: int) -> datetime | None:
    """An operator's action does not count, since it may have been made after the restore."""
    earlier = journal.entries(Search(kinds=(Started,), last_position=position), newest_first=True)
    starts = (event for _, event in earlier if isinstance(event, Started))
    return next((start.timestamp for start in starts if start.job.stops_with), None)
