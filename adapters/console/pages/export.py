"""The export's form, the wait while it is verified, and its file."""

from typing import BinaryIO

from flask import Flask, redirect, request, url_for
from flask.typing import ResponseReturnValue

from adapters.console.prepared import Preparations
from adapters.console.request import asked_filters, number_argument, render
from application.audit.export import Export, Format, Sample
from application.errors import ArgumentError
from application.ports.evidence import EvidenceFiles
from application.ports.journal import JournalInspector, OpenReader
from application.ports.system import Advance, Clock


def add_to(app: Flask, open_journal: OpenReader, files: EvidenceFiles, clock: Clock) -> None:
    exports = Preparations[list[tuple[str, str]]](open_journal)

    @app.get("/export")
    def export() -> str:
        return render("export", typed=request.args, mistakes=())

    @app.get("/export/download")
    def download() -> ResponseReturnValue:
        kind = next((f for f in Format if f == request.args.get("format")), Format.XLSX)
        try:
            filters = asked_filters()
            filters.check()
            sample = Sample.asked(number_argument("sample"), number_argument("seed"))
        except ArgumentError as mistake:
            return render("export", typed=request.args, mistakes=mistake.messages), 400

        def make(
            journal: JournalInspector, file: BinaryIO, advance: Advance
        ) -> list[tuple[str, str]]:
            made = Export(journal, filters, sample, clock)
            files.write_export(made, kind, file, advance)
            return made.summary_lines()

        ticket = exports.start(f"onbase-sync-evidence.{kind}", make)
        return redirect(url_for("exported", ticket=ticket))

    @app.get("/export/<ticket>")
    def exported(ticket: str) -> str:
        return render("exported", section="export", ticket=ticket, work=exports[ticket])

    @app.get("/export/<ticket>/file")
    def exported_file(ticket: str) -> ResponseReturnValue:
        return exports[ticket].download()
