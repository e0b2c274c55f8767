"""How the jobs stand, what is stuck, and the outcomes by day."""

import threading
from collections.abc import Callable

from flask import Flask

from adapters.console.background import Background
from adapters.console.chart import charts_of
from adapters.console.request import render
from application.audit.outcomes import JobOutcomes, Outcomes
from application.audit.sentences.runs import work_of
from application.errors import DamagedJournalError
from application.operations.status import Status
from application.ports.journal import JournalInspector, JournalReader, OpenReader
from application.ports.system import Advance
from application.views.runs import RunViews

_RUNS_SHOWN = 10


def add_to(
    app: Flask, open_journal: OpenReader, status_of: Callable[[JournalReader], Status]
) -> None:
    counting = _Counting(open_journal)

    @app.get("/")
    def overview() -> str:
        status, runs, damage = None, [], None
        with open_journal() as journal:
            try:
                status = status_of(journal)
                runs = RunViews(journal).latest(_RUNS_SHOWN)
            except DamagedJournalError as error:
                damage = str(error)
        count = counting.up_to_date()
        is_counting = count.is_running
        charts = [] if is_counting else charts_of(count.result or [])
        counts = {"count": count, "is_counting": is_counting, "charts": charts}
        return render(
            "overview", status=status, runs=runs, damage=damage, work_of=work_of, **counts
        )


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
