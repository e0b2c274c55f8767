"""Whether the journal is the right one for a job to act on (OPS-011).

This reads the facts from the journal and from each of this host's traces. The rule that judges
them is `domain.journal.trust.mismatches`.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from application.dry_run import journal_if_any
from application.errors import SettingsError, SyncError, TraceError
from application.ports.journal import JournalReader, Store, TraceFile, TraceUnreachableError
from application.ports.system import Clock, Log
from application.trust.stop import Stop
from application.trust.tracing import fingerprints
from domain.journal.run import Job, Run, Started
from domain.journal.trust import Addresses, JournalFacts, Mismatch, StoppedRun, Trace, mismatches

_MOST_FRUITLESS_RUNS = 100  # so that a long outage does not slow each start


class _Traces(NamedTuple):
    """This host's traces at one moment, by their files' names."""

    read: dict[str, Trace | None]  # None for one that cannot be read
    unreachable: list[TraceFile]


@dataclass(frozen=True)
class Trust:
    """Asked before a job sends anything. Each `job` is keywords or retention."""

    store: Store
    traces: Sequence[TraceFile]  # the store's own comes first
    addresses_of: Callable[[Job], Addresses]  # raises SettingsError if they are not set
    clock: Clock
    log: Log

    def require(self, job: Job) -> None:
        """Leaves a wrong journal as it is, and creates no missing one."""
        if stop := self._stop(job, self._addresses(job), self._read_traces()):
            with suppress(TraceError):  # the stop itself matters more
                self.store.trace.change(lambda t: t.stopping(job, stop.remembered()))
            raise stop.error()

    @contextmanager
    def dry_run(self, job: Job) -> Iterator[None]:
        """Lets a dry run show its plan first, which an operator needs to see before adopting."""
        stop = self._stop(job, self._addresses(job), self._read_traces())
        if stop:
            self.log.warning("A run would stop at once. This is what it would do otherwise.")
        try:
            yield
        except SyncError as error:
            if stop:
                raise SyncError(*error.lines, *stop.error().lines) from error
            raise
        if stop:
            raise stop.error()

    def check(self) -> None:
        """Raises SyncError if the journal or a trace would stop a run. Changes nothing."""
        if stops := self.stops():
            raise SyncError(*(line for stop in stops for line in stop.error().lines))
        for file in self.traces:
            if file.place.is_required_by(Job.RETENTION):
                file.check_writable()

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
        traces, stops = self._read_traces(), list[Stop]()
        own = traces.read[self.store.trace.name]
        for job in (Job.RETENTION, Job.KEYWORDS):
            stopped = own.stopped.get(job) if own and as_last_run else None
            stop = self._stop(job, stopped.addresses if stopped else self._addresses(job), traces)
            if stopped and not stop:
                stop = self._stop_by_another_trace(stopped)
            if stop and not any(set(stop.causes) <= set(other.causes) for other in stops):
                stops.append(stop)
        return stops

    def _stop_by_another_trace(self, run: StoppedRun) -> Stop | None:
        """A reader that lacks the trace takes the last run's word, until the job starts again."""
        if run.trace_file is None or run.trace_file in (file.name for file in self.traces):
            return None
        why, trace = list(run.mismatches), Trace(run.seal, run.attempt)
        return Stop(
            why, self.store.name, run.trace_file, trace, JournalFacts({}), run.addresses, run.since
        )

    def _addresses(self, job: Job) -> Addresses:
        try:
            return self.addresses_of(job)
        except SettingsError:  # the job is not set up, or the reader has no settings
            return Addresses()

    def _read_traces(self) -> _Traces:
        traces = _Traces({}, [])
        for file in self.traces:
            try:
                traces.read[file.name] = file.read()
            except TraceUnreachableError:
                traces.unreachable.append(file)
            except TraceError:
                traces.read[file.name] = None
        return traces

    def _stop(self, job: Job, addresses: Addresses, traces: _Traces) -> Stop | None:
        """The traces were read first, so the right journal holds all that they name."""
        readable = [trace for trace in traces.read.values() if trace]
        with journal_if_any(self.store.read) as journal:
            found = _find(journal, readable, job) if journal else None
        own = traces.read[self.store.trace.name]
        since = own.stopped[job].since if own and job in own.stopped else self.clock.now()
        stop = partial(Stop, journal=self.store.name, found=found, addresses=addresses, since=since)
        stops = [
            stop(verdict, trace_file=name, trace=trace)
            for name, trace in traces.read.items()
            if (verdict := mismatches(trace, found, addresses))
        ] or [
            stop([Mismatch.UNREACHABLE_TRACE], trace_file=file.name, trace=None)
            for file in traces.unreachable
            if file.place.is_required_by(job)
        ]
        return max(stops, key=_how_much_it_knows, default=None)


def _how_much_it_knows(stop: Stop) -> tuple[int, int]:
    written = stop.trace.written if stop.trace else []
    return len(stop.mismatches), written[-1].position if written else 0


# What the journal says of itself


class _Start(NamedTuple):
    position: int
    event: Started


def _find(journal: JournalReader, traces: list[Trace], job: Job) -> JournalFacts:
    adoption = _newest_start(journal, Job.ADOPT, only_succeeded=True)
    runs = [_newest_start(journal, each) for each in (Job.KEYWORDS, Job.RETENTION)]
    newest = max(filter(None, (adoption, *runs)), key=lambda start: start.position, default=None)
    return JournalFacts(
        fingerprints(journal, traces),
        database=journal.database,
        last_database=newest.event.database if newest else None,
        addresses=_last_addresses(journal, job, adoption),
    )


def _newest_start(
    journal: JournalReader, job: Job, *, only_succeeded: bool = False
) -> _Start | None:
    run = next(journal.runs_of(job, only_succeeded=only_succeeded), None)
    position = journal.position_of(run, 1) if run else None
    return _Start(position, run.started) if run and run.started and position else None


def _last_addresses(journal: JournalReader, job: Job, adoption: _Start | None) -> Addresses | None:
    """The job's own, as each may have its settings file; the other job's until it has run."""
    for each in (job, Job.KEYWORDS if job is Job.RETENTION else Job.RETENTION):
        is_adopted = adoption and (each is Job.KEYWORDS or Job.RETENTION in adoption.event.settings)
        if started := _last_use(journal, each, adoption if is_adopted else None):
            return Addresses.in_settings(started.settings)
    return None


def _last_use(journal: JournalReader, job: Job, adoption: _Start | None) -> Started | None:
    runs = journal.runs_of(job, after=adoption.position if adoption else None)
    # One that its settings stopped names no address, so it cannot stand in for those before it.
    with_settings = (run for run in runs if run.started and run.started.settings)
    for number, run in enumerate(with_settings, start=1):
        if not _failed_before_any_work(run) or number == _MOST_FRUITLESS_RUNS:
            return run.started
    return adoption.event if adoption else None


def _failed_before_any_work(run: Run) -> bool:
    """As at a mistyped address. Placing the hold file's holds uses no other system."""
    end = run.finished
    return bool(end and end.exit_code and set(end.counts) <= {"placed"})
