"""The console as a web application: the address of every page, and what an error shows instead.

Each request opens the journal afresh, to read only. A page's name here is what templates link to.
"""

from collections.abc import Callable

from flask import Flask, render_template, url_for
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge

from adapters.console.evidence import EvidencePages
from adapters.console.forms import LARGEST_FORM, TOO_LARGE
from adapters.console.history import HistoryPages
from adapters.console.overview import OverviewPages, ReadStatus
from adapters.console.rendering import STYLESHEET, set_up_templates
from adapters.console.rules import RulePages
from application.audit.files import EvidenceFiles
from application.audit.rulebook import Rule
from application.errors import ArgumentError, JournalError, as_error
from application.ports.journal import OpenReader
from application.ports.system import Clock


def create_app(
    open_journal: OpenReader,
    read_status: ReadStatus,
    book: list[Rule],
    files: EvidenceFiles,
    clock: Clock,
    *,
    is_live: bool,
) -> Flask:
    """`is_live` says that the jobs write this journal. Otherwise it may be an old copy."""
    with open_journal():  # a wrong path is an error now, not on every page
        pass

    overview = OverviewPages(open_journal, read_status, is_live=is_live)
    history = HistoryPages(open_journal)
    rules = RulePages(open_journal, book)
    evidence = EvidencePages(open_journal, files, clock)
    pages: dict[str, Callable[..., ResponseReturnValue]] = {
        "/": overview.overview,
        "/problems": overview.problems,
        "/day/<day>": overview.day,
        "/search": history.search,
        "/record/<int(signed=True):record_id>": history.record,
        "/batch/<name>": history.batch,
        "/run/<name>": history.run,
        "/rules": rules.rules,
        "/rules/<rule_id>": rules.rule,
        "/seals": evidence.seals,
        "/report/<ticket>": evidence.reported,
        "/report/<ticket>/workbook": evidence.reported_workbook,
        "/export": evidence.export,
        "/export/<ticket>": evidence.exported,
        "/export/<ticket>/file": evidence.exported_file,
        "/style.css": stylesheet,
    }
    # A pasted log is too long for an address, so these forms are posted. They change nothing.
    forms = {
        "/seals/verify": evidence.verify,
        "/report": evidence.report,
        "/export/download": evidence.download,
    }

    app = Flask(__name__, static_folder=None)
    app.config.update(MAX_CONTENT_LENGTH=LARGEST_FORM, MAX_FORM_MEMORY_SIZE=LARGEST_FORM)
    set_up_templates(app.jinja_env, url_for, book, has_journal=True)
    for address, page in pages.items():
        app.add_url_rule(address, view_func=page)
    for address, form in forms.items():
        app.add_url_rule(address, view_func=form, methods=["GET", "POST"])
    app.register_error_handler(Exception, _explain)
    return app


def stylesheet() -> ResponseReturnValue:
    return STYLESHEET.read_bytes(), {"Content-Type": "text/css; charset=utf-8"}


def _explain(error: Exception) -> ResponseReturnValue:
    """The page that stands in for any other when something goes wrong."""
    match error:
        case RequestEntityTooLarge():
            title, messages, status = "That is too much text", [TOO_LARGE], 413
        case HTTPException():
            title, messages, status = error.name, [error.description or ""], error.code or 500
        case ArgumentError():
            title, messages, status = "That cannot be looked up", error.messages, 400
        case JournalError():  # the fault is in the journal, and not in this server
            title, messages, status = "The journal cannot be read", error.messages, 409
        case _:
            title, messages, status = "This page cannot be shown", as_error(error).messages, 500
    is_of_journal = isinstance(error, JournalError)
    page = render_template(
        "error.html", title=title, messages=messages, is_of_journal=is_of_journal
    )
    return page, status
