"""Every job and every operator's action writes the journal inside the frame that `Runs` provides.

A run checks that the journal is the right one, upgrades it if need be, takes its lock and stores
Started. It then does its work through an `ActiveRun`. However that ends, it stores Finished and a
seal.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any, TypeVar

from application.dry_run import DRY_RUN
from application.errors import (
    AlreadyRunningError,
    ExitCode,
    JournalError,
    JournalGoneError,
    NoJournalError,
    OutdatedJournalError,
    SettingsError,
    SyncError,
    as_error,
)
from application.ports.journal import FORMAT, Journal, JournalReader, Lock, Store
from application.ports.system import Log, Shutdown
from application.retries import Retries
from application.trust.tracing import Tracing
from application.trust.trust import Trust
from domain.catalogue import outcome_of, records_counted_as
from domain.journal.history import JournaledAggregate, NewEvents
from domain.journal.run import SCHEDULED_JOBS, Identity, Job, Run
from domain.keywords.sync import KeywordSync
from domain.masking import Masking
from domain.retention.batch import BatchAttempted

T = TypeVar("T")
Summary = Callable[[Counter[str]], str]  # words a run's counts for its `Summary:` line

# An upgrade needs both jobs' locks, and waits for them for ten minutes in all. Both jobs may start
# together, and the one that has to wait must not miss its night.
_UPGRADE_PAUSES_S = (1, 2, 4, 8, 15, 30, 60, 120, 120, 240)


@dataclass(frozen=True)
class Upgrade:
    """This brings an outdated journal up to the current format and index. It changes no event."""

    store: Store
    identity: Identity
    log: Log
    shutdown: Shutdown

    def __call__(self) -> None:
        for pause_s in (*_UPGRADE_PAUSES_S, None):
            try:
                if self._is_due():
                    self._upgrade()
                return
            except AlreadyRunningError:
                if pause_s is None or self.shutdown.requested:
                    raise
            self.log.info("Waiting for another run to end, to upgrade the journal.")
            self.shutdown.sleep(pause_s)

    def _is_due(self) -> bool:
        try:
            return self.store.is_outdated()
        except NoJournalError:
            return False

    def _upgrade(self) -> None:
        store = self.store
        with store.lock(Job.KEYWORDS), store.lock(Job.RETENTION), store.write() as journal:
            if not self._is_due():  # the other job got there first
                return
            if journal.format == FORMAT:
                self.log.info("Rebuilding the journal's index for this release.")
                journal.reindex()
                return
            self.log.info(f"Upgrading the journal from format {journal.format} to {FORMAT}.")
            run = Run.begin(Job.UPGRADE, self.identity, {})
            run.upgrade(journal.format, FORMAT)
            run.finish({}, ExitCode.DONE)
            seal = journal.upgrade(run.name, [run.new_events()])
            self.log.info(f"Seal: {seal.digest}", run=run.name, seal=seal.digest)


class ActiveRun:
    """An active run holds its lock. A use case saves events and makes remote calls through it."""

    def __init__(
        self, history: Run, journal: Journal, lock: Lock, tracing: Tracing, retries: Retries
    ) -> None:
        self.history = history
        self.name = history.name
        self.journal = journal
        self.masking = Masking(history.started.sensitive if history.started else ())
        self.counts: Counter[str] = Counter()
        self._unsaved: list[NewEvents] = []
        self._lock = lock
        self._tracing = tracing
        self._retries = retries

    def save(self, *aggregates: JournaledAggregate) -> None:
        """Stores the aggregates' new events in one transaction, and counts them."""
        changes, self._unsaved = self._unsaved, []
        changes += [each.new_events() for each in aggregates if each.pending_events]
        events = [event for change in changes for event in change.events]
        if events:
            self.journal.append(changes)
            self.counts.update(outcome_of(e) for e in events if e.originator_id != self.history.id)
            of_records = (c for c in changes if c.endings and c.events[0].kind == KeywordSync.KIND)
            self.counts.update(records_counted_as(e) for c in of_records for e in c.endings)
        for event in events:
            if isinstance(event, BatchAttempted):
                self._tracing.attempted(event)

    def save_with_next(self, aggregate: JournaledAggregate) -> None:
        """Keeps the events until the next `save`, which spares one write to disk."""
        self._unsaved.append(aggregate.new_events())

    def call(self, call: Callable[[], T]) -> T:
        """Makes a call that must not be repeated once it may have arrived."""
        return self._retries.if_undelivered(lambda: self._under_lock(call))

    def call_while_unavailable(self, call: Callable[[], T]) -> T:
        return self._retries.while_unavailable(lambda: self._under_lock(call))

    def call_repeatable(self, call: Callable[[], T]) -> T:
        return self._retries.repeatable(lambda: self._under_lock(call))

    def _under_lock(self, call: Callable[[], T]) -> T:
        # The attempt is stored before this check, so any run that takes the lock later sees it.
        self._lock.confirm()
        return call()


class Runs:
    """This starts and finishes runs."""

    def __init__(
        self,
        store: Store,
        trust: Trust,
        upgrade: Upgrade,
        identity: Identity,
        log: Log,
        retries: Retries,
        sensitive: Callable[[], frozenset[str]],
    ) -> None:
        self.identity = identity
        self._sensitive = sensitive
        self._store = store
        self._trust = trust
        self._upgrade = upgrade
        self._log = log
        self._retries = retries

    def prepare(self, job: Job, build: Callable[[], T], is_set_up: Callable[[], bool]) -> T:
        """Builds a job. If its settings are wrong, a failed run is recorded for `status` to show.

        That is done only in a journal that already exists. `is_set_up` says whether the job has any
        settings at all. If it has none, the site does not use the job, and the failure raises no
        alert.
        """
        try:
            return build()
        except SyncError as error:
            has_wrong_settings = True
            with suppress(SyncError):
                has_wrong_settings = is_set_up()
            with suppress(SyncError):
                # Raises if there is no journal, which `start` would create.
                self._store.is_outdated()
                with self.start(job, {}, has_wrong_settings=has_wrong_settings):
                    raise error
            raise

    @contextmanager
    def start(
        self,
        job: Job,
        settings: dict[str, Any],
        summary: Summary | None = None,
        *,
        has_wrong_settings: bool = False,
    ) -> Iterator[ActiveRun]:
        self.make_ready(job)
        with self._store.lock(job.lock) as lock, self._store.write() as journal:
            tracing = Tracing(self._trust.traces, journal, self._store.name, self._log)
            if job.stops_with:
                tracing.starting(job.stops_with)
            run = Run.begin(
                job,
                self.identity,
                settings,
                database=journal.database,
                has_wrong_settings=has_wrong_settings,
                sensitive=self._sensitive_keywords(journal),
            )
            is_new = journal.last_position() == 0
            journal.append([run.new_events()])
            self._log.info(f"Run: {run.name}", run=run.name, job=job)
            # Lets an operator notice that this is not the jobs' journal.
            if job not in SCHEDULED_JOBS:
                created = " (there was none, so this command created it)" if is_new else ""
                self._log.info(f"Journal: {self._store.name}{created}")

            active = ActiveRun(run, journal, lock, tracing, self._retries)
            try:
                yield active
            except Exception as error:
                self._finish(active, tracing, summary, as_error(error))
                raise
            self._finish(active, tracing, summary, None)

    @contextmanager
    def start_after_trying(
        self,
        job: Job,
        attempt: Callable[[JournalReader], object],
        settings: dict[str, Any],
        summary: Summary | None = None,
    ) -> Iterator[ActiveRun]:
        """Starts an operator's run, unless `attempt` raises on a read-only journal.

        So a mistyped id neither creates a journal nor leaves a failed run in one. The run must
        check its arguments again, since the journal may change before it has the lock.
        """
        with self._store.read() as journal:
            attempt(journal)
        with self.start(job, settings, summary) as run:
            yield run

    @contextmanager
    def act(
        self,
        job: Job,
        action: Callable[[JournalReader, str], T],
        *,
        skip_trial_if_locked: bool = False,
    ) -> Iterator[tuple[ActiveRun, T]]:
        """Tries an operator's action on a read-only journal, and then repeats it in a run.

        `action` is given the journal and the run's name. It stores nothing, and returns what the
        caller needs to save and to report. `skip_trial_if_locked` is for an action that a running
        job could make look mistaken: the operator is then told of that job instead.
        """

        def attempt(journal: JournalReader) -> None:
            if not (skip_trial_if_locked and journal.is_locked(job.lock)):
                action(journal, DRY_RUN)

        with self.start_after_trying(job, attempt, {}) as run:
            yield run, action(run.journal, run.name)

    def make_ready(self, job: Job) -> None:
        """Stops the job if the journal may be the wrong one, and otherwise upgrades it."""
        if job.stops_with:
            self._require_the_right_journal(job.stops_with)
        self._upgrade()

    def _sensitive_keywords(self, journal: Journal) -> tuple[str, ...]:
        """A keyword that was once named stays sensitive, since its values stay in the journal."""
        names = journal.sensitive_keywords()
        with suppress(SettingsError):  # wrong keyword settings must not stop the other jobs
            names |= self._sensitive()
        return tuple(sorted(names))

    def _require_the_right_journal(self, job: Job) -> None:
        """Checks before the journal is created or upgraded, unless reading needs an upgrade."""
        try:
            self._trust.require(job)
        except OutdatedJournalError:
            self._upgrade()
            self._trust.require(job)

    def _finish(
        self,
        active: ActiveRun,
        tracing: Tracing,
        summary: Summary | None,
        error: SyncError | None,
    ) -> None:
        run, counts = active.history, dict(active.counts)
        if summary:
            self._log.info(f"Summary: {summary(active.counts)}", run=run.name, counts=counts)
        try:
            # The write that failed may have had the run's own events.
            if isinstance(error, JournalError):
                stored = active.journal.load(Run(run.name))
                # If the journal is gone, sealing reports it.
                run = stored if stored.started else run
            if error:
                run.finish(counts, error.exit_code, error.lines[0].text, error.lines[0].code)
            else:
                run.finish(counts, ExitCode.DONE)
            seal = active.journal.seal(run.name, [run.new_events()])
        except JournalError as unwritten:
            if isinstance(unwritten, JournalGoneError):
                tracing.went_away()
            lines = [*(error.lines if error else ()), *unwritten.lines]
            raise JournalError(*dict.fromkeys(lines)) from unwritten
        self._log.info(f"Seal: {seal.digest}", run=run.name, seal=seal.digest)
        if run.started and run.started.job is Job.ADOPT and not error:
            tracing.adopted()
        else:
            tracing.sealed()
