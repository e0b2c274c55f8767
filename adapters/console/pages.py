"""What each page shows. Each request opens the journal afresh, to read only."""

from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from flask import Flask, Response, abort, redirect, request, url_for
from werkzeug.exceptions import HTTPException

from adapters.console.chart import Chart
from adapters.console.paging import Page, number_argument, page_of
from adapters.console.rendering import STYLESHEET, templates
from adapters.console.verification import BackgroundVerification
from application.audit.export import Export, Format, Sample
from application.audit.filters import Filters
from application.audit.history import rows
from application.audit.outcomes import OUTCOMES, outcomes_by_day
from application.audit.rulebook import Rule
from application.audit.sentences import standing
from application.audit.verify import parse_seal
from application.errors import ArgumentError, as_error
from application.index import rule_tag
from application.operations.status import read_status
from application.ports.journal import OpenReader, Selection
from application.ports.system import Advance
from domain.journal.history import Subject
from domain.journal.run import Finished, Run
from domain.keywords.sync import KeywordSync
from domain.retention.batch import RetentionBatch
from domain.rules import SEALS

WriteEvidence = Callable[[Export, Format, Path, Advance], None]

_DAYS = 30


def create_app(open_journal: OpenReader, rules: list[Rule], write_evidence: WriteEvidence) -> Flask:
    with open_journal():  # a wrong path is an error now, not on every page
        pass
    app, pages = Flask(__name__, static_folder=None), _Pages(open_journal, rules, write_evidence)
    views: dict[str, Callable[..., Any]] = {
        "/": pages.overview,
        "/search": pages.search,
        "/record/<int(signed=True):record_id>": pages.record,
        "/batch/<name>": pages.batch,
        "/run/<name>": pages.run,
        "/rules": pages.rules,
        "/rules/<rule_id>": pages.rule,
        "/seals": pages.seals,
        "/seals/verify": pages.verify,
        "/export": pages.export,
        "/export/download": pages.download,
        "/style.css": pages.stylesheet,
    }
    for path, view in views.items():
        app.get(path)(view)
    app.register_error_handler(Exception, pages.problem)
    return app


class _Pages:
    def __init__(self, open_journal: OpenReader, rules: list[Rule], write: WriteEvidence) -> None:
        self._open = open_journal
        self._rules = {rule.id: rule for rule in rules}
        self._write_evidence = write
        self._templates = templates(url_for, has_journal=True)
        self._verification: BackgroundVerification | None = None

    def overview(self) -> str:
        with self._open() as journal:
            status, days = read_status(journal), outcomes_by_day(journal, _DAYS)
            ends = journal.entries(Selection(topic=Finished.TOPIC), newest_first=True, limit=10)
            runs = Page(list(rows(journal, ends)), None, None)
        chart, outcomes = Chart(days) if days else None, list(OUTCOMES)
        return self._render("overview", status=status, chart=chart, outcomes=outcomes, runs=runs)

    def search(self) -> str:
        filters = _filters()
        with self._open() as journal:
            page = page_of(journal, filters.selection(), start_at_end=not filters.given())
        return self._render("search", filters=filters.given(), page=page)

    def record(self, record_id: int) -> str:
        return self._timeline(f"Record {record_id}", KeywordSync(record_id), record=record_id)

    def batch(self, name: str) -> str:
        return self._timeline(f"Batch {name}", RetentionBatch(name), batch=name)

    def run(self, name: str) -> str:
        return self._timeline(f"Run {name}", Run(name), run=name)

    def rules(self) -> str:
        return self._render("rules", rules=list(self._rules.values()))

    def rule(self, rule_id: str) -> str:
        rule = self._rules.get(rule_id) or abort(404)
        selection = Selection(tag=rule_tag(rule_id))
        with self._open() as journal:
            page, count = page_of(journal, selection, start_at_end=True), journal.count(selection)
        return self._render("rule", rule=rule, page=page, count=count)

    def seals(self) -> str:
        with self._open() as journal:
            last = journal.last_seal()
            tail = Selection(first_position=last.stored.position + 1 if last else None)
            unsealed = journal.count(tail)
            page = page_of(journal, Selection(tag=rule_tag(SEALS)), start_at_end=True)
        seal, check = last and last.event, self._verification
        return self._render("seals", seal=seal, unsealed=unsealed, page=page, check=check)

    def verify(self) -> Any:
        text = request.args.get("seal", "").strip()
        if not (self._verification and self._verification.is_running):
            self._verification = BackgroundVerification(
                self._open, parse_seal(text) if text else None
            )
        return redirect(url_for("seals"))

    def export(self) -> str:
        return self._render("export", filters=_filters().given())

    def download(self) -> Response:
        kind = next((f for f in Format if f == request.args.get("format")), Format.XLSX)
        sample = Sample.asked(number_argument("sample"), number_argument("seed"))
        folder = TemporaryDirectory()
        path = Path(folder.name, f"onbase-sync-evidence.{kind}")
        with self._open() as journal:
            self._write_evidence(Export(journal, _filters(), sample), kind, path, lambda _: None)

        def stream() -> Any:
            with folder, path.open("rb") as file:
                yield from iter(lambda: file.read(2**16), b"")

        headers = {"Content-Disposition": f'attachment; filename="{path.name}"'}
        return Response(stream(), headers=headers, mimetype="application/octet-stream")

    def stylesheet(self) -> Response:
        return Response(STYLESHEET.read_bytes(), mimetype="text/css")

    def problem(self, error: Exception) -> tuple[str, int]:
        if isinstance(error, HTTPException):
            return self._render(
                "problem", title=error.name, messages=[error.description]
            ), error.code or 500
        is_typo = isinstance(error, ArgumentError)
        title = "That cannot be looked up" if is_typo else "The journal cannot be read"
        page = self._render("problem", title=title, messages=as_error(error).messages)
        return page, 400 if is_typo else 500

    def _timeline(self, title: str, blank: Subject, **filters: Any) -> str:
        with self._open() as journal:
            page = page_of(journal, Filters(**filters).selection())
            subject = journal.recall(blank)
        if not subject.version:
            abort(404, f"The journal has no {title[0].lower()}{title[1:]}.")
        started = subject.started if isinstance(subject, Run) else None
        values = {"title": title, "standing": standing(subject), "started": started}
        return self._render("timeline", page=page, filters=filters, **values)

    def _render(self, name: str, /, **values: Any) -> str:
        template = self._templates.get_template(f"{name}.html")
        return template.render(section=request.endpoint, **values)


def _filters() -> Filters:
    names = ("batch", "key", "run", "since", "until")
    texts = {name: request.args.get(name, "").strip() or None for name in names}
    return Filters(record=number_argument("record"), **texts)
