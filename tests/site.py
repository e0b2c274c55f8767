"""The whole product against the sandbox, over real HTTP."""

import subprocess
import sys
import tomllib

import bootstrap
from adapters.sandbox.backlog import Backlog
from adapters.sandbox.server import Response
from adapters.sandbox.site import Sandbox
from tests.program import approved, invoke, write_settings

SIGN_IN_PAGE = Response(
    body=b"<!DOCTYPE html><html><p>Sign in<br></html>", content_type="text/html"
)


def listed(record_id, **fields):
    """A record as Imaging lists it."""
    claim = fields.get("ClaimNumber", f"7{record_id:06}A")
    return {
        "Id": record_id,
        "DocTypeGroup": "CLAIMS",
        "OnBaseKeyword": "ADJUSTER",
        "PriorValue": "Lee",
        "NewValue": "Okafor",
        "ClaimNumber": claim,
        "KeywordUpdates": [{"ClaimNumber": claim, "DocumentCount": 2}],
    } | fields


def backlog(records=0, claims=0):
    return Backlog(
        [listed(n) for n in range(1, records + 1)],
        [{"Id": n, "ClaimNumber": f"05{n:06}B", "CloseDate": None} for n in range(1, claims + 1)],
    )


class Site(Sandbox):
    def __init__(self, folder, contents, journal=None, batch_size=100):
        super().__init__(contents, folder, batch_size)
        self.journal = journal or folder / "journal.db"
        self.requests = []
        self.approves_first_runs = True
        for system in self.servers:
            self.intercept(system, self._note)

    def __enter__(self):
        super().__enter__()
        self.settings = tomllib.loads(self.settings_file.read_text())
        self.settings["journal"]["url"] = str(self.journal)
        self.settings["keywords"]["sleep_ms"] = 0
        return self

    def intercept(self, system, handler, when=lambda request: True):
        """`handler(request, app)` answers in place of `app`, for the requests that `when` picks."""
        server = self.servers[system]
        app = server.app
        server.app = lambda request: handler(request, app) if when(request) else app(request)

    def answer(self, system, response, when=lambda request: True):
        self.intercept(system, lambda *_: response, when)

    def restore(self):
        for system, app in (("Imaging", self.imaging), ("OnBase", self.onbase)):
            self.servers[system].app = app
            self.intercept(system, self._note)
        self.servers["Environment API"].app = self.environment

    def run(self, *arguments, **options):
        return invoke(*self._as_typed(arguments), "--config", self._config(), **options)

    def spawn(self, *arguments):
        arguments = self._as_typed(arguments)
        command = [sys.executable, bootstrap.__file__, *arguments, "--config", self._config()]
        return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)

    def history(self, *filters):
        return self.run("history", "--json", *filters).ok().objects

    @property
    def keys_called(self):
        return [call.one("INS_QueryKeywordValue") for call in self.onbase.updates]

    @property
    def archived(self):
        return [call.fields["ClaimNumber_Collection"] for call in self.onbase.archives]

    @property
    def retained(self):
        return [claim_id for mark in self.imaging.retention_marks for claim_id in mark["Ids"]]

    def _as_typed(self, arguments):
        return approved(arguments) if self.approves_first_runs and not self.retained else arguments

    def _config(self):
        return write_settings(self.settings_file.with_name("site.toml"), self.settings)

    def _note(self, request, app):
        self.requests.append(request)
        return app(request)


def is_post(request):
    return request.method == "POST"


def is_listing(request):
    return request.method == "GET"


def is_mark(request):
    return "mark" in request.path.lower()
