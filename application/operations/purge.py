"""`purge` removes old histories from a journal that passes verification (OPS-030)."""

from collections import Counter
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from datetime import UTC, date, datetime, time

from application.dry_run import DRY_RUN
from application.errors import ArgumentError, DifferenceError, ExitCode, JournalError
from application.ports.journal import JournalInspector, JournalReader, Lock, Store
from application.ports.system import Clock, Log
from application.retention.brake import brake_counts
from application.retention.hold_list import HoldFile
from application.runs import Runs
from application.sentences.runs import describe_removed
from application.trust.tracing import Tracing
from application.trust.trust import Trust
from application.verification.verify import VerifiedReading
from application.views.holds import CurrentHolds
from application.wording import utc
from domain.catalogue import outcome_of
from domain.claim_numbers import ClaimNumbers
from domain.journal.history import NewEvents
from domain.journal.purge import Purge, Purged, is_a_year_back
from domain.journal.run import Job, Run
from domain.purging import Kept, PurgeSurvey, Removal
from domain.retention.holds import LegalHolds, Lifted

# Every run takes one of these, so nothing is written and no hold is placed during a purge.
_LOCKS = (Job.KEYWORDS, Job.RETENTION, Job.CONFIRM, Job.LEGAL_HOLD)


@dataclass(frozen=True)
class _Plan:
    """This is what one purge will remove. `earlier` is the previous purge, if there was one."""

    before: date
    cut_time: datetime
    removal: Removal
    brake_counts: dict[str, int]
    earlier: Purged | None

    @property
    def highest_record(self) -> int | None:
        ids = self.removal.highest_record, self.earlier.highest_record if self.earlier else None
        return max((each for each in ids if each is not None), default=None)

    @property
    def has_removed_archives(self) -> bool:
        by_earlier = self.earlier is not None and self.earlier.has_removed_archives
        return by_earlier or bool(self.removal.retention_ids)


@dataclass(frozen=True)
class PurgeJournal:
    """Unlike other runs, a purge is stored in one write. If it is refused, it stores nothing."""

    store: Store
    trust: Trust
    runs: Runs
    hold_file: Callable[[], HoldFile | None]
    reads_back: Callable[[], bool]
    clock: Clock
    log: Log

    def __call__(self, before: date, reason: str) -> None:
        self._require_a_year_back(before)
        # Stops, like retention, if the journal may lack legal holds.
        self.runs.make_ready(Job.RETENTION)
        with ExitStack() as stack:
            locks = [stack.enter_context(self.store.lock(job)) for job in _LOCKS]
            with self.store.read() as journal:
                plan = self._plan(journal, before)
            if plan:
                self._carry_out(plan, reason, locks)
            # This is done even with nothing to remove, in case the last purge was killed here.
            self._compact()

    def dry_run(self, before: date) -> None:
        self._require_a_year_back(before)
        with self.trust.dry_run(Job.RETENTION), self.store.read() as journal:
            if plan := self._plan(journal, before):
                self._tell(plan, "Would remove")
            self.log.info("This was a dry run, so nothing was changed.")

    def _require_a_year_back(self, before: date) -> None:
        if not is_a_year_back(before, self.clock.now().date()):
            raise ArgumentError(f"--before must be at least a year back, and {before} is not.")

    def _plan(self, journal: JournalInspector, before: date) -> _Plan | None:
        """Returns None, and says why, if there is nothing to remove."""
        midnight, earlier = datetime.combine(before, time.min, UTC), journal.last_purge()
        cut = journal.last_seal_before(midnight, self.clock.now())
        if cut is None:
            why = "no run had ended by then"
            if earlier:
                why = f"the journal is already purged up to {utc(earlier.cut_time)}"
            self.log.info(f"There is nothing to purge before {before}: {why}.")
            return None

        removal = self._survey(journal, cut.stored.position).removal()
        if not removal.removed.events:
            self.log.info(f"There is nothing to purge before {before}.")
            self._tell_kept(removal.kept)
            return None
        counts = brake_counts(journal, removal.brake_runs)
        return _Plan(before, cut.event.timestamp, removal, counts, earlier)

    def _survey(self, journal: JournalInspector, cut: int) -> PurgeSurvey:
        mark = journal.read_back_up_to() if self.reads_back() else None
        read_up_to = mark.position if mark else None
        survey = PurgeSurvey(cut, self._holds(journal), _lifted_since(journal, cut), read_up_to)
        reading = VerifiedReading(journal)
        with self.log.progress("Verifying", journal.last_position()) as advance:
            for step in reading.steps(advance):
                survey.add(step.stored.position, step.event, step.after.is_outstanding)
        if reading.result.findings:
            raise DifferenceError(
                *reading.result.findings,
                "nothing was purged, since the journal fails verification and a purge would hide "
                "that. Keep a plain copy of the journal for its auditor.",
            )
        return survey

    def _holds(self, journal: JournalReader) -> LegalHolds:
        """Returns the legal holds, including any in the hold file that no run has placed yet."""
        holds = CurrentHolds(journal)
        if hold_file := self.hold_file():
            hold_file.place(holds, DRY_RUN, self.runs.identity.account, self.log)
        return holds()

    def _carry_out(self, plan: _Plan, reason: str, locks: list[Lock]) -> None:
        with self.store.write() as journal:
            # Carried over from the purged runs.
            sensitive = tuple(sorted(journal.sensitive_keywords()))
            run = Run.begin(
                Job.PURGE, self.runs.identity, {}, database=journal.database, sensitive=sensitive
            )
            self.log.info(f"Run: {run.name}", run=run.name, job=Job.PURGE)
            for lock in locks:
                lock.confirm()
            seal = journal.purge(
                run.name,
                plan.removal.kept_positions,
                lambda kept_digest: self._events(run, plan, reason, kept_digest),
            )
            self._tell(plan, "Removed")
            self.log.info(f"Seal: {seal.digest}", run=run.name, seal=seal.digest)
            Tracing(self.trust.traces, journal, self.store.name, self.log).sealed()

    def _events(self, run: Run, plan: _Plan, reason: str, kept_digest: str) -> list[NewEvents]:
        """The run's start, what takes the place of the removed histories, and the run's end."""
        removal, purge = plan.removal, Purge(run.name)
        start = run.new_events()
        purge.keep_seals(removal.seals)
        purge.keep_retention_ids(removal.retention_ids)
        purge.complete(
            account=self.runs.identity.account,
            reason=reason,
            before=plan.before,
            cut_position=removal.kept_positions[-1],
            cut_time=plan.cut_time,
            removed=removal.removed,
            kept_events=len(removal.kept_positions),
            kept_digest=kept_digest,
            highest_record=plan.highest_record,
            brake_counts=plan.brake_counts,
            has_removed_archives=plan.has_removed_archives,
        )
        remains = purge.new_events()
        run.finish(dict(Counter(map(outcome_of, remains.events))), ExitCode.DONE)
        return [start, remains, run.new_events()]

    def _compact(self) -> None:
        try:
            self.store.compact()
        except JournalError as error:
            raise JournalError(
                *error.lines,
                "the journal is whole, but what was purged may still be in the database's free "
                "space. Run the same purge again to clear it.",
            ) from error

    def _tell(self, plan: _Plan, removed: str) -> None:
        what = describe_removed(plan.removal.removed)
        self.log.info(f"{removed} {what} that had ended by {utc(plan.cut_time)}.")
        self._tell_kept(plan.removal.kept)
        if plan.highest_record is not None:
            self.log.info(
                f"After this purge, a record with an id up to {plan.highest_record} is not sent: "
                "it fails until it is dismissed."
            )

    def _tell_kept(self, kept: Counter[Kept]) -> None:
        lines = [f"  {kept[reason]:,} {reason}" for reason in Kept if kept[reason]]
        self.log.info("Older histories that stay:", *lines)


def _lifted_since(journal: JournalReader, cut: int) -> ClaimNumbers:
    events = (event for _, event in journal.legal_hold_events(cut))
    numbers = [event.number for event in events if isinstance(event, Lifted)]
    return journal.connected_numbers(numbers).claims_of(numbers)
