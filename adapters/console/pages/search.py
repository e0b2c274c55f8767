"""The events that match an auditor's question, and how the key in it stands."""

from flask import Flask

from adapters.console.paging import page_of
from adapters.console.request import asked_filters, render, typed_filters
from application.audit.one_key import standing_of_key
from application.errors import ArgumentError
from application.ports.journal import OpenReader


def add_to(app: Flask, open_journal: OpenReader) -> None:
    @app.get("/search")
    def search() -> tuple[str, int]:
        typed = typed_filters()
        try:
            filters = asked_filters()
            with open_journal() as journal:
                page = page_of(journal, filters.search(journal), filters, start_at_end=not typed)
                standing = standing_of_key(journal, filters)
        except ArgumentError as error:
            return render("search", filters=typed, mistakes=error.messages, standing=None), 400
        hint = filters.why_nothing_matches() if not (page.rows or standing) else None
        return render("search", filters=typed, page=page, standing=standing, hint=hint), 200
