"""All that happened to one record or batch, or in one run. Each opens with its result."""

from dataclasses import replace
from typing import Any

from flask import Flask, abort, request

from adapters.console.paging import page_of
from adapters.console.request import render
from application.audit.filters import ANY_FAILURE, Filters
from application.audit.history import standing_in_words
from application.audit.sentences.records import change
from application.audit.sentences.runs import work_of
from application.ports.journal import OpenReader
from application.views.runs import NOW, RunViews
from domain.journal.history import JournaledAggregate
from domain.journal.run import Run
from domain.keywords.sync import KeywordSync
from domain.retention.batch import RetentionBatch


def add_to(app: Flask, open_journal: OpenReader) -> None:
    @app.get("/record/<int(signed=True):record_id>")
    def record(record_id: int) -> str:
        return timeline(f"Record {record_id}", KeywordSync(record_id), Filters(record=record_id))

    @app.get("/batch/<name>")
    def batch(name: str) -> str:
        return timeline(f"Batch {name}", RetentionBatch(name), Filters(batch=name))

    @app.get("/run/<name>")
    def run(name: str) -> str:
        return timeline(f"Run {name}", Run(name), Filters(run=name))

    def timeline(title: str, blank: JournaledAggregate, whole: Filters) -> str:
        filters = replace(whole, outcome=ANY_FAILURE) if "failures" in request.args else whole
        with open_journal() as journal:
            page = page_of(journal, filters.search(journal), filters)
            subject = journal.load(blank)
            if not subject.version:
                abort(404, f"The journal has no {title[0].lower()}{title[1:]}.")
            result: dict[str, Any] = {}
            if isinstance(subject, Run):
                view = RunViews(journal).view_of(subject)
                result |= {"run": subject, "standing": view.status, "work_of": work_of}
            else:
                name = whole.batch if whole.record is None else whole.record
                assert name is not None
                result["standing"], _ = standing_in_words(journal, name, NOW)
            if isinstance(subject, KeywordSync) and subject.state.record:
                result["change"] = change(subject.state.record)
        return render("timeline", title=title, page=page, filters=filters.given(), **result)
