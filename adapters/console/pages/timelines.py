"""All that happened to one record or batch, or in one run."""

from typing import Any

from flask import Flask, abort

from adapters.console.paging import page_of
from adapters.console.request import render
from application.audit.filters import Filters
from application.audit.sentences import standing
from application.ports.journal import OpenReader
from domain.journal.history import Subject
from domain.journal.run import Run
from domain.keywords.sync import KeywordSync
from domain.retention.batch import RetentionBatch


def add_to(app: Flask, open_journal: OpenReader) -> None:
    @app.get("/record/<int(signed=True):record_id>")
    def record(record_id: int) -> str:
        return timeline(f"Record {record_id}", KeywordSync(record_id), record=record_id)

    @app.get("/batch/<name>")
    def batch(name: str) -> str:
        return timeline(f"Batch {name}", RetentionBatch(name), batch=name)

    @app.get("/run/<name>")
    def run(name: str) -> str:
        return timeline(f"Run {name}", Run(name), run=name)

    def timeline(title: str, blank: Subject, **filters: Any) -> str:
        with open_journal() as journal:
            page = page_of(journal, Filters(**filters).selection())
            subject = journal.recall(blank)
        if not subject.version:
            abort(404, f"The journal has no {title[0].lower()}{title[1:]}.")
        started = subject.started if isinstance(subject, Run) else None
        values = {"title": title, "standing": standing(subject), "started": started}
        return render("timeline", page=page, filters=filters, **values)
