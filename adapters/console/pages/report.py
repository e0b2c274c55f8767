"""The control report for any dates, and the same report as a workbook."""

from datetime import datetime, timedelta
from typing import BinaryIO

from flask import Flask, redirect, request, url_for
from flask.typing import ResponseReturnValue

from adapters.console.prepared import Preparations
from adapters.console.request import asked_filters, render
from application.audit.filters import Filters
from application.audit.report.report import Report, make_report
from application.audit.report.tables import Cell, Named
from application.errors import ArgumentError
from application.ports.evidence import EvidenceFiles
from application.ports.journal import JournalInspector, OpenReader
from application.ports.system import Advance, Clock

_ROWS_SHOWN = 200  # of each table; the workbook has them all
_UNITS = {"d": 86_400, "h": 3600, "min": 60, "s": 1}


def add_to(app: Flask, open_journal: OpenReader, files: EvidenceFiles, clock: Clock) -> None:
    reports = Preparations[Report](open_journal)

    @app.get("/report")
    def report() -> ResponseReturnValue:
        if not request.args:
            return render("report", typed={}, mistakes=(), work=None)
        try:
            asked = asked_filters()
            dates = Filters(since=asked.since, until=asked.until)
            dates.check()
        except ArgumentError as mistake:
            return render("report", typed=request.args, mistakes=mistake.messages, work=None), 400

        def make(journal: JournalInspector, file: BinaryIO, advance: Advance) -> Report:
            made = make_report(journal, dates, clock, advance)
            files.write_report(made, file)
            return made

        ticket = reports.start("onbase-sync-report.xlsx", make)
        return redirect(url_for("reported", ticket=ticket, since=dates.since, until=dates.until))

    @app.get("/report/<ticket>")
    def reported(ticket: str) -> str:
        form = {"section": "report", "typed": request.args, "mistakes": ()}
        cells = {"most": _ROWS_SHOWN, "text_of": _text_of, "address_of": _address_of}
        return render("report", ticket=ticket, work=reports[ticket], **form, **cells)

    @app.get("/report/<ticket>/workbook")
    def reported_workbook(ticket: str) -> ResponseReturnValue:
        return reports[ticket].download()


def _text_of(cell: Cell) -> str:
    match cell:
        case datetime():
            return f"{cell:%Y-%m-%d %H:%M:%S}"
        case timedelta():
            return _length_of(cell)
        case int():
            return f"{cell:,}"
    return "" if cell is None else str(cell)


def _length_of(time: timedelta) -> str:
    """In its two largest units, such as "3 d 4 h"."""
    seconds, parts = round(time.total_seconds()), list[str]()
    for unit, size in _UNITS.items():
        count, seconds = divmod(seconds, size)
        if count or parts:
            parts.append(f"{count:,} {unit}")
    return " ".join(parts[:2]) or "under 1 s"


def _address_of(cell: Cell) -> str | None:
    match cell:
        case Named("record", name):
            return url_for("record", record_id=int(name))
        case Named("batch" | "run" as kind, name):
            return url_for(kind, name=name)
        case Named("claim" | "key", name):
            return url_for("search", key=name)
    return None
