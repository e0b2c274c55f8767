"""The events that match an auditor's question."""

from flask import Flask

from adapters.console.paging import page_of
from adapters.console.request import asked_filters, render
from application.ports.journal import OpenReader


def add_to(app: Flask, open_journal: OpenReader) -> None:
    @app.get("/search")
    def search() -> str:
        filters = asked_filters()
        with open_journal() as journal:
            page = page_of(journal, filters.selection(), start_at_end=not filters.given())
        return render("search", filters=filters.given(), page=page)
