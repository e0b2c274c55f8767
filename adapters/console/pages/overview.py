"""How the jobs stand, what is stuck, and the outcomes by day."""

import threading
from collections.abc import Callable

from flask import Flask

from adapters.console.background import Background
from adapters.console.chart import charts_of
from adapters.console.paging import Page
from adapters.console.request import render
from application.audit.history import rows
from application.audit.outcomes import JobOutcomes, Outcomes
from application.operations.status import Status
from application.ports.journal import JournalInspector, JournalReader, OpenReader, Selection
from application.ports.system import Advance
from domain.journal.run import Finished


def add_to(
    app: Flask, open_journal: OpenReader, status_of: Callable[[JournalReader], Status]
) -> None:
    counting = _Counting(open_journal)

    @app.get("/")
    def overview() -> str:
        with open_journal() as journal:
            status = status_of(journal)
            ends = journal.entries(Selection(topic=Finished.TOPIC), newest_first=True, limit=10)
            runs = Page(list(rows(journal, ends)))
        count = counting.up_to_date()
        is_counting = count.is_running
        charts = [] if is_counting else charts_of(count.result or [])
        counts = {"count": count, "is_counting": is_counting, "charts": charts}
        return render("overview", status=status, runs=runs, **counts)


class _Counting:
    """Only one reading at a time touches the outcomes."""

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
