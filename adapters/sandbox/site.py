"""This module runs all the stand-ins together, and writes a settings file that points at them."""

import json
from dataclasses import asdict
from itertools import count
from pathlib import Path
from typing import Self
from urllib.parse import unquote

from adapters.sandbox.backlog import Backlog
from adapters.sandbox.document_api import (
    API_PATH,
    CLIENT,
    TENANT,
    TOKEN_PATH,
    USERNAME,
    SandboxDocumentApi,
)
from adapters.sandbox.documents import SandboxDocuments
from adapters.sandbox.imaging import Imaging
from adapters.sandbox.onbase import KEYWORD_SERVICE, RETENTION_SERVICE, OnBase, claim_numbers
from adapters.sandbox.server import ReceivedRequest, Response, Server, json_response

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

[readback]
url = "{document_api}{api_path}"
after_s = 0

[readback.auth]
type = "hyland"
token_url = "{document_api}{token_path}"
tenant = "{tenant}"
client_id = "{client}"
client_secret_file = "sandbox-client-secret.txt"
username = "{username}"
password_file = "sandbox-password.txt"

[environment]  # supplies retention.batch_size
url = "{environment}/api/settings/{{key}}"
"""


class Environment:
    """This stands in for the Environment API, which serves legacy settings by name."""

    def __init__(self, values: dict[str, str]) -> None:
        self.values = values
        self.asked: list[str] = []

    def __call__(self, request: ReceivedRequest) -> Response:
        key = unquote(request.path.removeprefix("/api/settings/"))
        self.asked.append(key)
        return json_response(self.values[key]) if key in self.values else Response(404)


class Sandbox:
    """This serves the stand-ins while it is entered. Its methods tell them how to misbehave."""

    def __init__(self, backlog: Backlog, folder: Path, batch_size: int = 100) -> None:
        self.settings_file = folder / "settings.toml"
        self.imaging = Imaging(backlog)
        self.onbase = OnBase(SandboxDocuments(backlog.records, backlog.documents))
        self.document_api = SandboxDocumentApi(self.onbase.documents)
        self.environment = Environment({"processob3pretention.processbatchsize": str(batch_size)})
        self.servers = {
            "Imaging": Server(self.imaging),
            "OnBase": Server(self.onbase),
            "Document API": Server(self.document_api),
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

    @property
    def lose_on(self) -> set[str]:
        return self.onbase.lose_on

    @property
    def claims(self) -> int:
        return len(self.imaging.claims)

    def configure_queues(self, *, exact_dates: bool, ignore_marks_of: list[int]) -> None:
        self.imaging.lists_exact_date = exact_dates
        self.imaging.ignores_marks_of.update(ignore_marks_of)

    def configure_workflow(self, *, lose_every: int, apply_ms: float, adds_beside: bool) -> None:
        """Sets what becomes of a keyword call after OnBase has accepted it."""
        self.onbase.lose_every = lose_every
        self.onbase.documents.delay_s = apply_ms / 1000
        self.onbase.documents.adds_beside = adds_beside

    def configure_searches(
        self, *, hidden: list[str], refused: list[str], most_results: int | None
    ) -> None:
        """Sets how the Document API falls short when it is asked for a key's documents."""
        self.document_api.hidden.update(hidden)
        self.document_api.refused.update(refused)
        self.document_api.most_results = most_results

    def pace(self, *, onbase_ms: float, imaging_ms: float, min_gap_ms: float) -> None:
        self.onbase.latency_s, self.onbase.min_gap_s = onbase_ms / 1000, min_gap_ms / 1000
        self.imaging.latency_s = imaging_ms / 1000

    def set_journal_aside(self) -> Path | None:
        """Moves an earlier journal into a subfolder, and returns its new path.

        Each start of the sandbox uses the same ids again, so the earlier journal does not describe
        it.
        """
        folder = self.settings_file.parent
        files = [*folder.glob("journal.db*"), *folder.glob(".journal.db*")]
        if not files:
            return None
        earlier = next(f for n in count(1) if not (f := folder / f"earlier-{n}").exists())
        earlier.mkdir()
        for file in files:
            file.rename(earlier / file.name)
        return earlier / "journal.db"

    def documents(self) -> dict[int, dict[str, str]]:
        self.onbase.documents.catch_up()
        return {
            document.handle: {name: " + ".join(document.values(name)) for name in document.keywords}
            for document in self.onbase.documents.all
        }

    def retention_document_of(self, claim: str) -> int | None:
        return next((c.result for c in self.onbase.archives if claim in claim_numbers(c)), None)

    def _state(self, _: ReceivedRequest) -> Response:
        return json_response(
            {
                "unprocessed": len(self.imaging.records),
                "marks": self.imaging.marks,
                "last_mark_at": self.imaging.last_mark_at,
                "retention_marks": self.imaging.retention_marks,
                "updates": [asdict(call) for call in self.onbase.updates],
                "archives": [asdict(call) for call in self.onbase.archives],
                "licences": len(self.document_api.sessions),
                "documents": self.documents(),
            }
        )

    def _write_settings(self) -> None:
        file = self.settings_file
        if file.exists() and not file.read_bytes().startswith(_HEADER.encode()):
            raise FileExistsError(f"{file} was not written by the sandbox, so it is left alone.")
        queries = self.onbase.documents.queries
        if not queries:  # the settings must name one, and check asks OnBase for it
            queries["CLAIMS"] = "Claims Query"
        settings = _SETTINGS.format(
            header=_HEADER,
            imaging=self.urls["Imaging"],
            onbase=self.urls["OnBase"],
            environment=self.urls["Environment API"],
            document_api=self.urls["Document API"],
            api_path=API_PATH,
            token_path=TOKEN_PATH,
            tenant=TENANT,
            client=CLIENT,
            username=USERNAME,
            keyword_service=KEYWORD_SERVICE,
            retention_service=RETENTION_SERVICE,
            queries=json.dumps(
                "~".join(map("|".join, sorted(queries.items()))), ensure_ascii=False
            ),
        )
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(settings, encoding="utf-8", errors="replace")
        identity = self.document_api.identity
        file.with_name("sandbox-client-secret.txt").write_text(identity.client_secret, "utf-8")
        file.with_name("sandbox-password.txt").write_text(identity.password, "utf-8")
