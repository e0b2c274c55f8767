"""The three stand-ins, running together, with a settings file that points at them."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Self

from adapters.sandbox.backlog import Backlog
from adapters.sandbox.documents import Documents
from adapters.sandbox.environment import Environment
from adapters.sandbox.imaging import Imaging
from adapters.sandbox.onbase import KEYWORD_SERVICE, RETENTION_SERVICE, OnBase, claim_numbers
from adapters.sandbox.server import Request, Response, Server, json_response

_HEADER = "# Written by onbase-sync sandbox, and written again each time it starts."
_SETTINGS = """{header}

[journal]
url = "journal.db"

[imaging]
url = "{imaging}/api/"

[keywords]
url = "{onbase}{keyword_service}/SOAP11"
asynchronous = false
count_documents = true
sleep_ms = 20
custom_queries = {queries}

[retention]
url = "{onbase}{retention_service}/SOAP11"
audit_user = "OB3P"
keywords = {{ OnBaseDocumentType = "Retention Request" }}

[environment]  # supplies retention.batch_size
url = "{environment}/api/settings/{{key}}"
"""


class Sandbox:
    def __init__(self, backlog: Backlog, folder: Path, batch_size: int = 100) -> None:
        self.settings_file = folder / "settings.toml"
        self.imaging = Imaging(backlog)
        self.onbase = OnBase(Documents(backlog.records))
        self.environment = Environment({"processob3pretention.processbatchsize": str(batch_size)})
        self.servers = {
            "Imaging": Server(self.imaging),
            "OnBase": Server(self.onbase),
            "Environment API": Server(self.environment),
            "State": Server(self._state),
        }

    def __enter__(self) -> Self:
        self._write_settings()
        for server in self.servers.values():
            server.start()
        return self

    def __exit__(self, *_: object) -> None:
        for server in self.servers.values():
            server.stop()

    @property
    def urls(self) -> dict[str, str]:
        return {name: server.url for name, server in self.servers.items()}

    @property
    def fault_on(self) -> set[str]:
        return self.onbase.fault_on

    @property
    def drop_reply_on(self) -> set[str]:
        return self.onbase.drop_reply_on

    def pace(self, *, onbase_ms: float, imaging_ms: float, min_gap_ms: float) -> None:
        self.onbase.latency_s, self.onbase.min_gap_s = onbase_ms / 1000, min_gap_ms / 1000
        self.imaging.latency_s = imaging_ms / 1000

    def documents(self) -> dict[int, dict[str, str]]:
        return {d.handle: dict(d.keywords) for d in self.onbase.documents.all}

    def retention_document_of(self, claim: str) -> int | None:
        return next((c.result for c in self.onbase.archives if claim in claim_numbers(c)), None)

    def _state(self, _: Request) -> Response:
        return json_response(
            {
                "unprocessed": len(self.imaging.records),
                "marks": self.imaging.marks,
                "last_mark_at": self.imaging.last_mark_at,
                "retention_marks": self.imaging.retention_marks,
                "updates": [asdict(call) for call in self.onbase.updates],
                "archives": [asdict(call) for call in self.onbase.archives],
                "documents": self.documents(),
            }
        )

    def _write_settings(self) -> None:
        file = self.settings_file
        if file.exists() and not file.read_bytes().startswith(_HEADER.encode()):
            raise FileExistsError(f"{file} was not written by the sandbox, so it is left alone.")
        queries = self.onbase.documents.queries or {"CLAIMS": "Claims Query"}
        settings = _SETTINGS.format(
            header=_HEADER,
            imaging=self.urls["Imaging"],
            onbase=self.urls["OnBase"],
            environment=self.urls["Environment API"],
            keyword_service=KEYWORD_SERVICE,
            retention_service=RETENTION_SERVICE,
            queries=json.dumps(
                "~".join(map("|".join, sorted(queries.items()))), ensure_ascii=False
            ),
        )
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(settings, encoding="utf-8", errors="replace")
