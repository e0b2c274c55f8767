"""The overview, and the two pages behind it: every open problem, and the runs of one day."""

import threading
from collections.abc import Callable
from dataclasses import replace
from datetime import date

from flask import Response, render_template

from adapters.console.background import Background
from adapters.console.chart import charts_of
from adapters.console.paging import part_of_list
from application.audit.outcomes import JobOutcomes, Outcomes, runs_of_day
from application.errors import ArgumentError, JournalError
from application.operations.status import Level, Status
from application.ports.journal import JournalInspector, JournalReader, OpenReader, Search
from application.ports.system import Advance
from application.sentences.runs import work_of
from application.views.gaps import gaps_in
from application.views.runs import RunViews

ReadStatus = Callable[[JournalReader], Status]

_RUNS_SHOWN = 10


class OverviewPages:
    """How the jobs stand. Only the live journal is judged by today's clock.

    In a copy that is weeks old, every job would be overdue and every warning critical. So a copy is
    shown as it stood at its last event, and what the clock says is only a remark.
    """

    def __init__(self, open_journal: OpenReader, read_status: ReadStatus, *, is_live: bool) -> None:
        self._open_journal = open_journal
        self._read_status = read_status
        self._is_live = is_live
        self._counting = _Counting(open_journal)

    def overview(self) -> str:
        shown: dict[str, object] = {"gaps": [], "status": None, "runs": [], "damage": None}
        with self._open_journal() as journal:
            try:  # of a damaged journal, as much is shown as could be read
                shown["gaps"] = gaps_in(journal, Search())
                by_the_clock = self._read_status(journal)
                last = next(journal.entries(Search(), newest_first=True, limit=1), None)
                shown |= {
                    "status": self._as_shown(by_the_clock),
                    "by_the_clock": by_the_clock,
                    "last_event": last and last.event.timestamp,
                }
                shown["runs"] = RunViews(journal).latest(_RUNS_SHOWN)
            except JournalError as error:
                shown["damage"] = error
        count = self._counting.up_to_date()
        is_counting = count.is_running
        return render_template(
            "overview.html",
            is_live=self._is_live,
            count=count,
            is_counting=is_counting,
            charts=[] if is_counting else charts_of(count.result or []),
            work_of=work_of,
            **shown,
        )

    def problems(self) -> str:
        with self._open_journal() as journal:
            gaps, status = gaps_in(journal, Search()), self._as_shown(self._read_status(journal))
        by_headline = status.by_headline()
        alerts, first, pager = part_of_list([a for group in by_headline.values() for a in group])
        return render_template(
            "problems.html",
            gaps=gaps,
            status=status,
            shown=replace(status, alerts=alerts),
            first=first,
            pager=pager,
        )

    def day(self, day: str) -> Response:
        try:
            asked = date.fromisoformat(day)
        except ValueError:
            raise ArgumentError(f'"{day}" is not a date such as 2026-03-01.') from None
        work = Background(
            self._open_journal, lambda journal, advance: runs_of_day(journal, asked, advance)
        )
        return work.shown_by("day.html", day=asked)

    def _as_shown(self, status: Status) -> Status:
        if self._is_live:
            return status
        alerts = [replace(alert, escalation=None) for alert in status.alerts]
        alerts.sort(key=lambda alert: alert.level is not Level.CRITICAL)
        return replace(status, alerts=alerts, overdue=[])


class _Counting:
    """Keeps the outcomes by day up to date. Only one reading at a time touches them."""

    def __init__(self, open_journal: OpenReader) -> None:
        self._open_journal = open_journal
        self._outcomes = Outcomes()
        self._latest: Background[list[JobOutcomes]] | None = None
        self._turn = threading.Lock()

    def up_to_date(self) -> Background[list[JobOutcomes]]:
        with self._turn:
            if not (self._latest and self._latest.is_running):
                self._latest = Background(self._open_journal, self._read_on)
            return self._latest

    def _read_on(self, journal: JournalInspector, advance: Advance) -> list[JobOutcomes]:
        if not self._outcomes.is_continued_by(journal):
            self._outcomes = Outcomes()
        return self._outcomes.read_on(journal, advance)
