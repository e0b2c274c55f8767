"""The whole report, from one verified reading of the journal."""

from dataclasses import dataclass
from datetime import datetime
from typing import Protocol

from application.audit.evidence import Evidence
from application.audit.filters import Filters
from application.audit.period.dating import Dated, Dating, Period, Place
from application.audit.period.movements import Work
from application.audit.period.roll_forward import RollForward
from application.audit.report.actions import Actions
from application.audit.report.balances import Balances
from application.audit.report.exceptions import Exceptions
from application.audit.report.late_holds import LateHolds
from application.audit.report.readback import ReadBackCounts
from application.audit.report.runs import Runs
from application.audit.report.settings import SettingsChanges
from application.audit.report.tables import Part
from application.audit.report.timeliness import Timeliness
from application.audit.seals import Anchors
from application.ports.journal import JournalInspector
from application.ports.system import Advance, Clock
from application.wording import counted, utc
from domain.keywords.events import RecordEvent


class _Reader(Protocol):
    def add(self, dated: Dated) -> None: ...


@dataclass(frozen=True)
class Report:
    summary: list[tuple[str, str]]
    parts: list[Part]
    roll_forward: RollForward


def make_report(
    journal: JournalInspector,
    dates: Filters,
    clock: Clock,
    advance: Advance,
    anchors: Anchors | None = None,
) -> Report:
    """Raises UnverifiedError. Only the filters' `since` and `until` count."""
    selection, now = dates.selection(), clock.now()
    period = Period(selection.since, selection.before)
    evidence, dating, roll_forward = Evidence(journal, anchors), Dating(period), RollForward()
    balances, timeliness = Balances(roll_forward), Timeliness()
    runs = Runs()
    exceptions, late_holds = Exceptions(runs.account_of), LateHolds(runs.account_of)
    settings, actions, read_back = SettingsChanges(), Actions(), ReadBackCounts()
    of_records: list[_Reader] = [exceptions, actions, read_back]
    of_others: list[_Reader] = [*of_records, balances, settings, late_holds]

    first: datetime | None = None
    last: datetime | None = None
    for entry in evidence.entries(advance):
        dated = dating(entry)
        first, last = first or entry.event.timestamp, entry.event.timestamp
        is_of_record = isinstance(dated.event, RecordEvent)  # as nearly all are
        if not is_of_record:
            runs.add(dated)
        if dated.place is not Place.AFTER:
            timeliness.add(dated, roll_forward.add(dated))
            for part in of_records if is_of_record else of_others:
                part.add(dated)

    exceptions.include(late_holds.cases())
    end = min(period.before or now, now)
    open_, closed = exceptions.counts()
    summary = [
        ("Period", _in_words(dates, is_over=end < now)),
        ("Made", utc(now)),
        ("Journal", f"from {utc(first)} to {utc(last)}" if first and last else "empty"),
        *evidence.summary_lines(),
        *((work.title(), str(roll_forward.balance(work))) for work in Work),
        ("Exceptions", f"{open_:,} open at the end, {closed:,} closed"),
        ("Runs", runs.in_words()),
        ("Settings", counted(len(settings.rows), "change")),
        ("Actions", f"{len(actions.rows):,} by operators"),
    ]
    parts = [
        balances.part(),
        timeliness.part(end),
        exceptions.part(end),
        runs.part(period.since, end),
        settings.part(),
        actions.part(),
        read_back.part(),
    ]
    return Report(summary, parts, roll_forward)


def _in_words(dates: Filters, *, is_over: bool) -> str:
    since = dates.since or "the journal's start"
    if not dates.until:
        return f"from {since} until now (UTC)"
    return f"from {since} through {dates.until} (UTC){'' if is_over else ', which is not over yet'}"
