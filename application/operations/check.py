"""`check`: tries each dependency in a way that changes nothing."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import date
from itertools import chain

from application.errors import NoJournalError, SyncError
from application.operations.check_imaging import ImagingCheck
from application.operations.findings import CheckResult, Grade, failure, tried
from application.ports.journal import Store
from application.trust.trust import Trust
from domain.retention.claims import DEFAULT_BATCH_SIZE, parse_batch_size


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
    trust: Callable[[], Trust]
    imaging: ImagingCheck
    batch_size: Callable[[], str]
    survives_a_rollback: Callable[[], bool]
    next_retention_run: Callable[[date], str]
    keywords: JobProbes
    retention: JobProbes
    reads_back: Callable[[], bool]
    try_read_back: Callable[[], str]

    def __call__(self, today: date) -> Iterator[CheckResult]:
        for finding in self._findings(today):
            yield finding
            if finding.ends_check:
                return

    def _findings(self, today: date) -> Iterator[CheckResult]:
        yield (settings := tried("settings", self.load_settings, "read, with no unknown key"))
        if not settings.is_ok:
            return
        yield (journal := tried("journal", self._journal))
        jobs = []
        for finding in chain(
            _job("keywords", self.keywords, self.imaging.keywords()),
            _job("retention", self.retention, self._retention(today)),
        ):
            jobs.append(finding)
            yield finding
        if not jobs:
            yield CheckResult("jobs", Grade.FAIL, "Add [keywords] or [retention] to the settings.")
        if journal.is_ok and any(job.name == "retention Imaging" and job.is_ok for job in jobs):
            yield tried("retention run", lambda: self.next_retention_run(today))
        if self.reads_back():
            yield tried("readback", self.try_read_back)

    def _journal(self) -> str:
        store = self.store()
        store.check_writable()
        self.trust().check()
        try:
            with store.read() as journal:
                return f"writable, at event {journal.last_position():,}"
        except NoJournalError:
            return "none yet; the first run creates it"

    def _retention(self, today: date) -> Iterator[CheckResult]:
        yield from self.imaging.retention(today)
        yield tried("retention batches", self._size)
        if not self.survives_a_rollback():
            yield CheckResult(
                "legal holds",
                Grade.NOTE,
                "If this machine is rolled back, its newest holds are lost and nothing notices. "
                "Set journal.trace_file or retention.legal_hold_file, on another machine.",
            )

    def _size(self) -> str:
        text = self.batch_size()
        size = parse_batch_size(text)
        return f"up to {size}" if size else f'up to {DEFAULT_BATCH_SIZE}, since "{text}" is no size'


def _job(job: str, probes: JobProbes, own: Iterator[CheckResult]) -> Iterator[CheckResult]:
    try:
        if not probes.is_configured():
            return
        probes.load_settings()
    except SyncError as error:  # nothing else can be tried
        yield failure(f"{job} settings", error)
        return
    yield CheckResult(f"{job} settings", Grade.OK, "complete")
    yield tried(f"{job} OnBase", probes.reach_onbase, "reachable")
    yield tried(f"{job} WSDL", probes.load_wsdl, "has every field that is sent")
    yield from own
