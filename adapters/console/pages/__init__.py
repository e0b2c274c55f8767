"""The console's pages, a module for each. A view's function name is what templates link to."""

from collections.abc import Callable

from flask import Flask

from adapters.console.pages import (
    export,
    overview,
    problems,
    report,
    rules,
    seals,
    search,
    stuck,
    timelines,
)
from adapters.console.rendering import STYLESHEET
from application.audit.rulebook import Rule
from application.operations.status import Status, read_status
from application.ports.evidence import EvidenceFiles
from application.ports.journal import JournalReader, OpenReader
from application.ports.system import Clock
from application.trust.stop import Stop


def create_app(
    open_journal: OpenReader,
    standing_stops: Callable[[], list[Stop]],
    book: list[Rule],
    files: EvidenceFiles,
    clock: Clock,
) -> Flask:
    """Each request opens the journal afresh, to read only."""
    with open_journal():  # a wrong path is an error now, not on every page
        pass

    def status_of(journal: JournalReader) -> Status:
        return read_status(journal, clock.now(), standing_stops())

    app = Flask(__name__, static_folder=None)
    overview.add_to(app, open_journal, status_of)
    stuck.add_to(app, open_journal, status_of)
    search.add_to(app, open_journal)
    timelines.add_to(app, open_journal)
    rules.add_to(app, open_journal, book)
    seals.add_to(app, open_journal)
    report.add_to(app, open_journal, files, clock)
    export.add_to(app, open_journal, files, clock)
    app.register_error_handler(Exception, problems.explain)

    @app.get("/style.css")
    def stylesheet() -> tuple[bytes, dict[str, str]]:
        return STYLESHEET.read_bytes(), {"Content-Type": "text/css; charset=utf-8"}

    return app
