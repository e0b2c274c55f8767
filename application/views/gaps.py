"""The stretches of time that a restored or purged journal may know nothing about."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from application.errors import ArgumentError
from application.ports.journal import JournalReader, Search
from application.wording import utc
from domain.journal.run import Started


@dataclass(frozen=True)
class Gap:
    """The time that a restore may have lost: from the backup's last run until the adoption."""

    since: datetime | None  # None if the journal that was adopted had no run
    until: datetime | None  # None if it has not ended

    def __str__(self) -> str:
        assert self.until
        when = f"between {utc(self.since)} and" if self.since else "before"
        return (
            f"The journal was restored or replaced, so it may lack what happened {when} "
            f"{utc(self.until)}. Changes, deletions and legal holds of that time may be missing."
        )


class OpenGap(Gap):
    """The time since the last run of a restored journal that nobody has adopted yet."""

    def __str__(self) -> str:
        when = f" since {utc(self.since)}" if self.since else ""
        return (
            "The journal was restored or replaced, and has not been adopted. It lacks some of what "
            f"happened{when}. Changes, deletions and legal holds of that time may be missing."
        )


class PurgedGap(Gap):
    """The time that a purge removed: from the journal's beginning until the last purge's cut."""

    def __str__(self) -> str:
        assert self.until
        return (
            f"The journal was purged, so it lacks most of what happened up to {utc(self.until)}. "
            "Changes, deletions and lifted legal holds of that time may be missing."
        )


def gaps_in(journal: JournalReader, period: Search) -> list[Gap]:
    """Returns the gaps that overlap the period. A view of that period must name them first."""
    gaps = [
        Gap(_last_run_before(journal, stored.position), adoption.timestamp)
        for stored, adoption in journal.restores()
    ]
    if purge := journal.last_purge():
        gaps.insert(0, PurgedGap(None, purge.cut_time))
    if journal.is_behind_a_trace():
        gaps.append(OpenGap(_last_run_before(journal, journal.last_position()), None))
    return [
        gap
        for gap in gaps
        if not (period.since and gap.until and gap.until < period.since)
        and not (period.before and gap.since and period.before <= gap.since)
    ]


def refuse_a_purged_period(journal: JournalReader, period: Search) -> None:
    """Raises ArgumentError if the period begins in what was purged.

    Its totals would be wrong. A period with no start is taken to begin after the cut.
    """
    purge, start = journal.last_purge(), period.since or period.before
    if purge and start and start <= purge.cut_time:
        raise ArgumentError(
            f"the journal was purged up to {utc(purge.cut_time)}, so it cannot account for a "
            f"period that begins before then. Begin on {purge.cut_time.date() + timedelta(days=1)} "
            "or later, or use a backup from before the purge."
        )


def _last_run_before(journal: JournalReader, position: int) -> datetime | None:
    """An operator's action does not count, since it may have been made after the restore."""
    earlier = journal.entries(Search(kinds=(Started,), last_position=position), newest_first=True)
    starts = (event for _, event in earlier if isinstance(event, Started))
    return next((start.timestamp for start in starts if start.job.stops_with), None)
