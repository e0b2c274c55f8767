"""`Trust` checks that the journal is the right one for a job to act on (OPS-011).

It reads the facts from the journal and from each of this host's traces. The rule that judges
them is `domain.journal.trust.mismatches`.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from application.dry_run import journal_if_any
from application.errors import DamagedJournalError, SettingsError, SyncError, TraceError
from application.ports.journal import JournalReader, Store, TraceFile, TraceUnreachableError
from application.ports.system import Clock, Log
from application.trust.stop import Stop
from application.trust.tracing import fingerprints
from domain.journal.run import Job, Run, Started
from domain.journal.trust import Addresses, JournalFacts, Mismatch, StoppedRun, Trace, mismatches

_MOST_FAILED_RUNS_SKIPPED = 100  # so that a long outage does not slow each start


class _Traces(NamedTuple):
    """This host's traces at one moment, by their files' names."""

    read: dict[str, Trace | None]  # None for one that cannot be read
    unreachable: list[TraceFile]


@dataclass(frozen=True)
class Trust:
    """The jobs ask this before they send anything. Each `job` here is keywords or retention."""

    store: Store
    traces: Sequence[TraceFile]  # the store's own comes first
    addresses_of: Callable[[Job], Addresses]  # raises SettingsError if they are not set
    clock: Clock
    log: Log

    def require(self, job: Job) -> None:
        """Raises if the job must stop. It neither changes the journal nor creates one."""
        if stop := self._stop(job, self._addresses(job), self._read_traces()):
            with suppress(TraceError):  # report the stop even if it cannot be noted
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
        """Returns what would stop either job under the current settings."""
        return self._stops(as_last_run=False)

    def standing_stops(self) -> list[Stop]:
        """Returns the stops for `status` to show, and raises if the journal is missing.

        `status` may lack the scheduler's settings, so this goes by those that a stopped run noted.
        """
        stops = self._stops(as_last_run=True)
        if lost := next((stop for stop in stops if stop.found is None), None):
            raise lost.error()
        return stops

    def comparison(self) -> Callable[[JournalReader], bool]:
        """Returns a test of whether a journal lacks an event that a trace names.

        Call this before opening the journal, so that the traces name nothing newer than it.
        """
        traces = [trace for trace in self._read_traces().read.values() if trace]
        return partial(_is_behind, traces)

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
        """Repeats a stop that a run found in a trace file which these settings do not name."""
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
        """Read the traces before calling this, so that they name nothing newer than the journal."""
        readable = [trace for trace in traces.read.values() if trace]
        with journal_if_any(self.store.read) as journal:
            found = _facts_of(journal, readable, job) if journal else None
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
        return max(stops, key=_informativeness, default=None)


def _informativeness(stop: Stop) -> tuple[int, int]:
    """Ranks stops: first by their number of mismatches, and then by how recent their trace is."""
    written = stop.trace.written if stop.trace else []
    return len(stop.mismatches), written[-1].position if written else 0


# What the journal says of itself


class _Start(NamedTuple):
    """The start of a run, with its place in the journal."""

    position: int
    event: Started


def _is_behind(traces: list[Trace], journal: JournalReader) -> bool:
    if not traces:
        return False
    try:
        found = _facts_of(journal, traces, Job.KEYWORDS)
    except DamagedJournalError:  # `verify` reports that, and `history` must still read the rest
        return False
    return any(Mismatch.BEHIND in mismatches(trace, found, Addresses()) for trace in traces)


def _facts_of(journal: JournalReader, traces: list[Trace], job: Job) -> JournalFacts:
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
    """Returns the addresses that the job last used, or the other job's if it has never run.

    The job's own come first because each job may have a settings file of its own.
    """
    for each in (job, Job.KEYWORDS if job is Job.RETENTION else Job.RETENTION):
        is_adopted = adoption and (each is Job.KEYWORDS or Job.RETENTION in adoption.event.settings)
        if started := _last_use(journal, each, adoption if is_adopted else None):
            return Addresses.in_settings(started.settings)
    return None


def _last_use(journal: JournalReader, job: Job, adoption: _Start | None) -> Started | None:
    """Returns the start of the job's last run that reached its systems, or else the adoption's."""
    runs = journal.runs_of(job, after=adoption.position if adoption else None)
    # A run whose settings were wrong recorded no address, so it is skipped.
    with_settings = (run for run in runs if run.started and run.started.settings)
    for number, run in enumerate(with_settings, start=1):
        if not _failed_before_any_work(run) or number == _MOST_FAILED_RUNS_SKIPPED:
            return run.started
    return adoption.event if adoption else None


def _failed_before_any_work(run: Run) -> bool:
    """Whether the run failed without having used its systems, as it would at a mistyped address.

    Placing the hold file's holds does not count as work, since it uses no other system.
    """
    end = run.finished
    return bool(end and end.exit_code and set(end.counts) <= {"placed"})
