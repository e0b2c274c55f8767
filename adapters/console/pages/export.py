"""The export's form, and its file."""

from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from flask import Flask, Response, request

from adapters.console.request import asked_filters, number_argument, render
from application.audit.export import Export, Format, Sample
from application.ports.journal import OpenReader
from application.ports.system import Advance

WriteEvidence = Callable[[Export, Format, Path, Advance], None]


def add_to(app: Flask, open_journal: OpenReader, write_evidence: WriteEvidence) -> None:
    @app.get("/export")
    def export() -> str:
        return render("export", filters=asked_filters().given())

    @app.get("/export/download")
    def download() -> Response:
        kind = next((f for f in Format if f == request.args.get("format")), Format.XLSX)
        sample = Sample.asked(number_argument("sample"), number_argument("seed"))
        folder = TemporaryDirectory()
        path = Path(folder.name, f"onbase-sync-evidence.{kind}")
        with open_journal() as journal:
            write_evidence(Export(journal, asked_filters(), sample), kind, path, lambda _: None)

        def stream() -> Iterator[bytes]:
            with folder, path.open("rb") as file:
                yield from iter(lambda: file.read(2**16), b"")

        headers = {"Content-Disposition": f'attachment; filename="{path.name}"'}
        return Response(stream(), headers=headers, mimetype="application/octet-stream")
