"""The pages that verify the journal as they read it: the seals, the report and the export.

Each takes the seals that an auditor brings. No verdict is kept for the next visitor, so none can be
out of date.
"""

from typing import BinaryIO, NamedTuple

from flask import redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from adapters.console.background import Background, Preparations
from adapters.console.forms import asked_filters, asked_number, pasted_seals
from adapters.console.paging import page_of
from application.audit.export import Export, Format, Sample
from application.audit.files import EvidenceFiles
from application.audit.filters import Filters
from application.audit.report.report import Report, make_report
from application.errors import ArgumentError, JournalError
from application.ports.journal import JournalInspector, OpenReader, Search
from application.ports.system import Advance, Clock
from application.verification.seals import Anchors
from application.verification.verify import verify as verify_journal
from application.views.gaps import gaps_in
from domain.rules import SEALS


class _MadeReport(NamedTuple):
    """This is a finished report, with the seals that it was checked against."""

    report: Report
    anchors: Anchors


class _MadeExport(NamedTuple):
    """This is what the page says about a finished export, whose file is kept for download."""

    caveats: list[str]
    facts: list[tuple[str, str]]
    is_empty: bool
    anchors: Anchors


class EvidencePages:
    """A form that cannot be meant comes back with its mistakes, and with all that was typed."""

    def __init__(self, open_journal: OpenReader, files: EvidenceFiles, clock: Clock) -> None:
        self._open_journal = open_journal
        self._files = files
        self._clock = clock
        self._reports = Preparations[_MadeReport](open_journal)
        self._exports = Preparations[_MadeExport](open_journal)

    # Seals

    def seals(self) -> str:
        try:
            with self._open_journal() as journal:
                last = journal.last_seal()
                tail = Search(first_position=last.stored.position + 1 if last else None)
                return render_template(
                    "seals.html",
                    gaps=gaps_in(journal, Search()),
                    last_seal=last and last.event,
                    unsealed=journal.count(tail),
                    page=page_of(journal, Search(rule=SEALS), start_at_end=True),
                )
        except JournalError as error:  # which is when an auditor most needs to verify it
            return render_template("seals.html", damage=error)

    def verify(self) -> ResponseReturnValue:
        try:
            anchors = pasted_seals()
        except ArgumentError as error:
            return render_template("seals.html", mistakes=error.messages), 400
        work = Background(
            self._open_journal, lambda journal, advance: verify_journal(journal, anchors, advance)
        )
        return work.shown_by("seals.html", anchors=anchors)

    # The report

    def report(self) -> ResponseReturnValue:
        if not request.values:
            return render_template("report.html")
        try:
            asked, anchors = asked_filters(), pasted_seals()
        except ArgumentError as error:
            return render_template("report.html", mistakes=error.messages), 400
        dates = Filters(since=asked.since, until=asked.until)

        def make(journal: JournalInspector, file: BinaryIO, advance: Advance) -> _MadeReport:
            report = make_report(journal, dates, self._clock, advance, anchors)
            self._files.write_report(report, file)
            return _MadeReport(report, anchors)

        ticket = self._reports.start("onbase-sync-report.xlsx", make)
        address = url_for("reported", ticket=ticket, since=dates.since, until=dates.until)
        return redirect(address, 303)

    def reported(self, ticket: str) -> str:
        work = self._reports[ticket]
        return render_template(
            "reported.html", ticket=ticket, work=work, is_running=work.is_running
        )

    def reported_workbook(self, ticket: str) -> ResponseReturnValue:
        return self._reports[ticket].download()

    # The export

    def export(self) -> str:
        return render_template("export.html")

    def download(self) -> ResponseReturnValue:
        kind = next((f for f in Format if f == request.values.get("format")), Format.XLSX)
        try:
            filters, anchors = asked_filters(), pasted_seals()
            sample = Sample.asked(asked_number("sample"), asked_number("seed"))
        except ArgumentError as error:
            return render_template("export.html", mistakes=error.messages), 400

        def make(journal: JournalInspector, file: BinaryIO, advance: Advance) -> _MadeExport:
            export = Export(journal, filters, sample, self._clock, anchors)
            self._files.write_export(export, kind, file, advance)
            summary = export.summary()
            facts = [line for line in export.summary_lines() if line[1] not in summary["caveats"]]
            return _MadeExport(summary["caveats"], facts, not summary["events"], anchors)

        ticket = self._exports.start(f"onbase-sync-evidence.{kind}", make)
        return redirect(url_for("exported", ticket=ticket), 303)

    def exported(self, ticket: str) -> str:
        work = self._exports[ticket]
        return render_template(
            "exported.html", ticket=ticket, work=work, is_running=work.is_running
        )

    def exported_file(self, ticket: str) -> ResponseReturnValue:
        return self._exports[ticket].download()
