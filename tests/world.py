"""The real container and command line, with fakes at the remote ports."""

from contextlib import contextmanager
from dataclasses import replace
from unittest.mock import patch

import bootstrap
from adapters.store.sqlite import SqliteStore
from domain.journal.history import Event
from domain.journal.run import Identity
from domain.keys import Keys
from domain.keywords.records import KeywordUpdate, Record
from domain.retention.claims import DueClaim
from tests.fake_documents import FakeDocuments
from tests.fake_survey import FakeSurvey
from tests.fakes import FakeClock, FakeImaging, FakeOnBase, FakeShutdown, Faults, FaultyStore
from tests.program import approved, invoke, write_settings

NEVER_CALLED = "http://127.0.0.1:1/"


def change(record_id, keyword="ADJUSTER", to="Okafor", documents=2, dtg="CLAIMS", **keys):
    keys = Keys(**keys or {"claim": f"7{record_id:06}A"})
    return Record(record_id, dtg, keyword, "Lee", to, keys, (KeywordUpdate(keys, documents),))


def renumbering(record_id, old, new):
    return replace(change(record_id, "CLAIM NUMBER", to=new, claim=old), prior_value=old)


def due(*numbers):
    return [DueClaim(n, number, "2019-03-01") for n, number in enumerate(numbers, start=1)]


class World:
    def __init__(self, folder, journal=None):
        self.folder = folder
        self.journal = journal or folder / "journal.db"
        self.faults = Faults()
        self.imaging = FakeImaging(self.faults)
        self.clock = FakeClock()
        self.onbase = FakeOnBase(self.faults, self.clock)
        self.shutdown = FakeShutdown(self.clock)
        self.documents = FakeDocuments(self.onbase)
        self.account = "night_operator"
        self.approves_first_runs = True
        self.outcome = None
        self.last_trace = []
        self.settings = {
            "journal": {"url": str(self.journal)},
            "imaging": {"url": NEVER_CALLED},
            "keywords": {
                "url": NEVER_CALLED,
                "asynchronous": False,
                "count_documents": True,
                "sleep_ms": 0,
                "custom_queries": "CLAIMS|Claims Query",
            },
            "retention": {"url": NEVER_CALLED, "audit_user": "retention_job", "batch_size": 100},
        }

    @property
    def store(self):
        return SqliteStore(self.journal)

    @property
    def instructions(self):
        return [update.instruction for update in self.onbase.updates]

    def queue(self, *records):
        self.imaging.records |= {record.id: record for record in records}

    def run(self, *arguments):
        config = write_settings(self.folder / "settings.toml", self.settings)
        self.shutdown.requested = False
        if self.approves_first_runs and not self.imaging.retained:
            arguments = approved(arguments)
        arguments, start = (*arguments, "--config", config), len(self.faults.trace)
        with patch.object(Event, "create_timestamp", self.clock.now):
            self.outcome = invoke(*arguments, wire=self._wire, shutdown=self.shutdown)
        self.last_trace = self.faults.trace[start:]
        return self.outcome

    def read(self, *arguments):
        """As an auditor would: with the journal and nothing else."""
        return invoke(*arguments, "--journal", self.journal)

    def events(self, *filters):
        return [row["event"] for row in self.read("history", "--json", *filters).ok().objects]

    def status_text(self, *options):
        return invoke("status", *options, "--journal", self.journal, wire=self._clocked).stdout

    def status(self):
        return (
            invoke("status", "--json", "--journal", self.journal, wire=self._clocked)
            .ok()
            .objects[0]
        )

    @contextmanager
    def _clocked(self, session, journal):
        with bootstrap.wire(session, journal) as container:
            container.process.clock.override(self.clock)
            yield container

    @contextmanager
    def _wire(self, session, journal):
        with bootstrap.wire(session, journal) as container:
            keywords, store = container.keywords, container.journal.store
            if self.settings["imaging"]["url"].startswith(NEVER_CALLED):
                container.imaging.api.override(self.imaging)
                container.imaging.survey.override(FakeSurvey(self.imaging))
            keywords.onbase.set_provides(
                lambda: self.onbase.keyword_service(asynchronous=keywords.settings().asynchronous)
            )
            if self.settings.get("retention", {}).get("url", "").startswith(NEVER_CALLED):
                container.retention.onbase.set_provides(self.onbase.archive_service)
            readback = container.readback
            readback.documents.set_provides(
                lambda: self.documents.open(readback.settings().max_documents)
            )
            identity = Identity(self.account, "batch01", bootstrap.VERSION)
            container.process.identity.override(identity)
            container.process.clock.override(self.clock)
            real_store = store.provides
            store.set_provides(lambda: FaultyStore(real_store(), self.faults))
            yield container
