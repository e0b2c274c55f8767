"""Outcomes by day, for the console's chart."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta

from application.ports.journal import JournalReader, Selection
from domain.keywords import events as keyword_events
from domain.retention import events as retention_events

OUTCOMES = {
    "Sent": (keyword_events.Sent,),
    "Skipped": (keyword_events.Skipped,),
    "Archived": (retention_events.Archived,),
    "Failed": (keyword_events.Failed, retention_events.Failed),
}
_DAY = timedelta(days=1)


@dataclass(frozen=True)
class Day:
    day: date
    outcomes: dict[str, int]

    @property
    def total(self) -> int:
        return sum(self.outcomes.values())


def outcomes_by_day(journal: JournalReader, days: int) -> list[Day]:
    """The UTC days up to that of the last event, since an auditor's copy may be months old."""
    for newest in journal.entries(Selection(), newest_first=True, limit=1):
        last = newest.event.timestamp.astimezone(UTC).date()
        return [_day(journal, last - back * _DAY) for back in reversed(range(days))]
    return []


def _day(journal: JournalReader, day: date) -> Day:
    start = datetime.combine(day, time.min, UTC)

    def count(topic: str) -> int:
        return journal.count(Selection(topic=topic, since=start, before=start + _DAY))

    return Day(day, {name: sum(count(k.TOPIC) for k in kinds) for name, kinds in OUTCOMES.items()})
