"""How the jobs stand, what is stuck, and the outcomes by day."""

from flask import Flask

from adapters.console.chart import Chart
from adapters.console.paging import Page
from adapters.console.request import render
from application.audit.history import rows
from application.audit.outcomes import OUTCOMES, outcomes_by_day
from application.operations.status import read_status
from application.ports.journal import OpenReader, Selection
from domain.journal.run import Finished

_DAYS = 30


def add_to(app: Flask, open_journal: OpenReader) -> None:
    @app.get("/")
    def overview() -> str:
        with open_journal() as journal:
            status, days = read_status(journal), outcomes_by_day(journal, _DAYS)
            ends = journal.entries(Selection(topic=Finished.TOPIC), newest_first=True, limit=10)
            runs = Page(list(rows(journal, ends)))
        chart, outcomes = Chart(days) if days else None, list(OUTCOMES)
        return render("overview", status=status, chart=chart, outcomes=outcomes, runs=runs)
