"""Everything that is stuck, by cause, a page at a time."""

from collections.abc import Callable
from itertools import groupby

from flask import Flask, request

from adapters.console.paging import PAGE_SIZE, Page, here
from adapters.console.request import number_argument, render
from application.operations.status import Status
from application.ports.journal import JournalReader, OpenReader


def add_to(
    app: Flask, open_journal: OpenReader, status_of: Callable[[JournalReader], Status]
) -> None:
    @app.get("/stuck")
    def stuck() -> str:
        with open_journal() as journal:
            by_cause = status_of(journal).by_headline()
        items = [item for of_cause in by_cause.values() for item in of_cause]
        last = max(len(items) - 1, 0) // PAGE_SIZE * PAGE_SIZE
        start = last if request.args.get("page") == "last" else number_argument("after") or 0
        start = min(start, last)
        shown = items[start : start + PAGE_SIZE]
        earlier = here(after=max(start - PAGE_SIZE, 0)) if start else None
        later = here(after=start + PAGE_SIZE) if start < last else None
        groups = [
            (cause, len(by_cause[cause]), list(of_cause))
            for cause, of_cause in groupby(shown, lambda item: item.headline)
        ]
        place = {"start": start + 1, "end": start + len(shown), "total": len(items)}
        return render("stuck", groups=groups, page=Page([], earlier, later), **place)
