"""`check`: tries each dependency in a way that changes nothing."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import date
from typing import Protocol

from application.errors import NoJournalError, SyncError
from application.ports.journal import Store
from application.ports.remotes import KeywordQueue, RetentionQueue
from application.wording import counted, sentence
from domain.errors import RuleError
from domain.keywords.decision import DecisionSettings, decide
from domain.retention.claims import DEFAULT_BATCH_SIZE, parse_batch_size


class Imaging(KeywordQueue, RetentionQueue, Protocol): ...


@dataclass(frozen=True)
class Finding:
    name: str
    is_ok: bool
    detail: str


@dataclass(frozen=True)
class JobProbes:
    """Each builds or reaches one thing, and raises SyncError with the remedy if it cannot."""

    is_configured: Callable[[], bool]
    load_settings: Callable[[], object]
    reach_onbase: Callable[[], object]
    load_wsdl: Callable[[], object]


@dataclass(frozen=True)
class Check:
    load_settings: Callable[[], object]
    store: Callable[[], Store]
    imaging: Callable[[], Imaging]
    decision_settings: Callable[[], DecisionSettings]
    batch_size: Callable[[], str]
    next_retention_run: Callable[[date], str]
    keywords: JobProbes
    retention: JobProbes
    reads_back: Callable[[], bool]
    try_read_back: Callable[[], str]

    def __call__(self, today: date) -> Iterator[Finding]:
        yield (settings := _try("settings", self.load_settings, "read, with no unknown key"))
        if not settings.is_ok:
            return
        yield (journal := _try("journal", self._journal))
        jobs = [
            *_job("keywords", self.keywords, Imaging=self._records),
            *_job(
                "retention", self.retention, Imaging=lambda: self._claims(today), batches=self._size
            ),
        ]
        yield from jobs or [
            Finding("jobs", False, "Add [keywords] or [retention] to the settings.")
        ]
        if journal.is_ok and any(job.name == "retention Imaging" and job.is_ok for job in jobs):
            yield _try("retention run", lambda: self.next_retention_run(today))
        if self.reads_back():
            yield _try("readback", self.try_read_back)

    def _journal(self) -> str:
        store = self.store()
        store.check_writable()
        try:
            with store.read() as journal:
                return f"writable, at event {journal.last_position():,}"
        except NoJournalError:
            return "none yet; the first run creates it"

    def _records(self) -> str:
        decision_settings = self.decision_settings()
        records = self.imaging().unprocessed(count_documents=decision_settings.count_documents)
        found = counted(len(records), "unprocessed record")
        for record in sorted(records, key=lambda record: record.id):
            try:
                decide(record, decision_settings)
            except RuleError as error:
                problem = f"{found}, but record {record.id} would fail: {sentence(str(error))}"
                raise SyncError(
                    f"{problem} keywords --dry-run --keep-going lists all such."
                ) from error
        return found

    def _claims(self, today: date) -> str:
        return f"{counted(len(self.imaging().due_claims(today)), 'claim')} due today"

    def _size(self) -> str:
        text = self.batch_size()
        size = parse_batch_size(text)
        return f"up to {size}" if size else f'up to {DEFAULT_BATCH_SIZE}, since "{text}" is no size'


def _job(job: str, probes: JobProbes, **own: Callable[[], str]) -> Iterator[Finding]:
    try:
        if not probes.is_configured():
            return
        probes.load_settings()
    except SyncError as error:  # nothing else can be tried
        yield Finding(f"{job} settings", False, sentence(str(error)))
        return
    yield Finding(f"{job} settings", True, "complete")
    yield _try(f"{job} OnBase", probes.reach_onbase, "reachable")
    yield _try(f"{job} WSDL", probes.load_wsdl, "has every field that is sent")
    yield from (_try(f"{job} {name}", attempt) for name, attempt in own.items())


def _try(name: str, attempt: Callable[[], object], success: str | None = None) -> Finding:
    try:
        found = attempt()
    except SyncError as error:
        return Finding(name, False, sentence(str(error)))
    return Finding(name, True, success or str(found))
