"""Asks whether the journal is the right one for a job to act on."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from application.dry_run import journal_if_any
from application.errors import SettingsError, SyncError, TraceError
from application.ports.journal import Store
from application.ports.system import Clock, Log
from application.trust.reading import find
from application.trust.stop import Stop
from domain.journal.addresses import Addresses
from domain.journal.run import Job
from domain.journal.trust import Trace, mismatches


@dataclass(frozen=True)
class Trust:
    """Each `job` is keywords or retention."""

    store: Store
    addresses_of: Callable[[Job], Addresses]  # raises SettingsError if they are not set
    clock: Clock
    log: Log

    def require(self, job: Job) -> None:
        """Leaves a wrong journal as it is, and creates no missing one."""
        if stop := self._stop(job, self._addresses(job), self._trace()):
            with suppress(TraceError):  # the stop itself matters more
                self.store.trace.change(lambda t: t.stopping(job, stop.addresses, stop.since))
            raise stop.error()

    @contextmanager
    def dry_run(self, job: Job) -> Iterator[None]:
        """Lets a dry run show its plan first, which an operator needs to see before adopting."""
        stop = self._stop(job, self._addresses(job), self._trace())
        if stop:
            self.log.warning("A run would stop at once. This is what it would do after adopt.")
        try:
            yield
        except SyncError as error:
            if stop:
                raise SyncError(*error.problems, *stop.error().problems) from error
            raise
        if stop:
            raise stop.error()

    def stops(self) -> list[Stop]:
        """What would stop either job under the settings."""
        return self._stops(as_last_run=False)

    def standing_stops(self) -> list[Stop]:
        """For `status`, which may lack the scheduler's settings. Raises if the journal is lost."""
        stops = self._stops(as_last_run=True)
        if lost := next((stop for stop in stops if stop.found is None), None):
            raise lost.error()
        return stops

    def _stops(self, *, as_last_run: bool) -> list[Stop]:
        trace, stops = self._trace(), list[Stop]()
        for job in (Job.RETENTION, Job.KEYWORDS):
            stopped = trace.stopped.get(job) if trace and as_last_run else None
            stop = self._stop(job, stopped.addresses if stopped else self._addresses(job), trace)
            if stop and not any(set(stop.causes) <= set(other.causes) for other in stops):
                stops.append(stop)
        return stops

    def _addresses(self, job: Job) -> Addresses:
        try:
            return self.addresses_of(job)
        except SettingsError:  # the job is not set up, or the reader has no settings
            return Addresses()

    def _trace(self) -> Trace | None:
        try:
            return self.store.trace.read()
        except TraceError:
            return None

    def _stop(self, job: Job, addresses: Addresses, trace: Trace | None) -> Stop | None:
        """The trace was read first, so the right journal holds all that it names."""
        with journal_if_any(self.store.read) as journal:
            found = find(journal, trace, job) if journal else None
        if not (verdict := mismatches(trace, found, addresses)):
            return None
        since = trace.stopped[job].since if trace and job in trace.stopped else self.clock.now()
        return Stop(verdict, self.store.name, self.store.trace.name, trace, found, addresses, since)
